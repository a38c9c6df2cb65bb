/*
 * Verification, and what an action lets its page send.  A paused request does
 * not say what caused it, so a grant is for one tab and one site, and ends at
 * the next action or soon after its own.
 */
#include "common/includes.h"

#include "monitor/session/monitor.h"

#define GRANT_MS 3000

static struct {
	char tab[ID_SIZE];
	char site[URL_HOST_MAX + 1];
	struct dest named; /* the form's action, or the URL that is opened */
	bool submit;       /* the action was judged as a submit */
	bool opted;        /* the caller opted in to red */
	int64_t until;
} grant;

/* Whether something red may run.  If not, the verdict says what would do. */
int
grant_verify(struct verdict *v, const char *url, bool opted)
{
	if (policy_number(session.policy, KW_RED_ZONE, url) == RED_DENY)
		return verdict_remedy(v,
		    "The policy says \"RedZone deny\", so force does not help; "
		    "only the operator can change that.");
	if (!opted)
		return verdict_remedy(v,
		    "Re-run with force: true (--force on the command line), if "
		    "the user wants this done.");
	return 0;
}

void
grant_open(
    const struct target *tab, const char *url, bool submit, bool verified)
{
	struct verdict v;

	strlcpy(grant.tab, tab->id, sizeof(grant.tab));
	strlcpy(grant.site, tab->site, sizeof(grant.site));
	if (dest_of_url(&grant.named, url, &v) == -1)
		grant.named = (struct dest){ 0 };
	grant.submit = submit;
	grant.opted = verified || call_flag(&action.call, ARG_FORCE, false);
	grant.until = action.deadline;
}

void
grant_wind_down(void)
{
	grant.until = MINIMUM(grant.until, loop_now() + GRANT_MS);
}

static bool
grant_holds(const struct target *tab)
{
	return tab != NULL && loop_now() < grant.until &&
	    (STREQ(tab->id, grant.tab) || STREQ(tab->opener, grant.tab));
}

bool
grant_is_verified(const struct target *tab)
{
	return grant_holds(tab) && grant.opted;
}

/* Whether a red request is opted in to, and whether a form is expected. */
bool
grant_covers(const struct target *tab, const struct dest *d, bool *submit)
{
	bool covered = grant_holds(tab) &&
	    (dest_equal(d, &grant.named) ||
		(*grant.site != '\0' && dest_within(d, grant.site)));

	*submit = covered && grant.submit;
	return covered && grant.opted;
}
