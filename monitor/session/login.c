/* Getting round a login: by trying passwords, or with SQL. */
#include "common/includes.h"

#include "guards/redact.h"
#include "policy/suspect.h"
#include "monitor/session/monitor.h"

#define PASSWORDS_MAX 5

static struct attempt {
	struct dest dest;
	char *password;
} attempts[1024];
static size_t nattempts;

static bool
login_is_guess(const char *origin, const char *password)
{
	size_t i, others = 0;
	struct dest d = { 0 };
	struct verdict v;

	dest_of_url(&d, origin, &v);
	for (i = 0; i < nattempts; i++) {
		if (dest_equal(&attempts[i].dest, &d) &&
		    STREQ(attempts[i].password, password))
			return false;
		others += dest_equal(&attempts[i].dest, &d);
	}
	if (others == PASSWORDS_MAX || nattempts == nitems(attempts))
		return true;
	attempts[nattempts++] = (struct attempt){ d, xstrdup(password) };
	return false;
}

/*
 * A fill is judged by its value.  Text can also be typed in pieces, so whatever
 * could submit is judged by what the gate found in the fields.
 */
int
login_check(const struct element *e, bool activates)
{
	char found[sizeof(e->login)], *rest = found, filled[SECRET_MAX + 1];
	const char *kind, *password = "", *names = "";
	const struct call *c = &action.call;
	struct verdict v;

	strlcpy(found, e->login, sizeof(found));
	kind = strsep(&rest, "\n");
	if (c->tool == TOOL_FILL || c->tool == TOOL_TYPE_TEXT) {
		strlcpy(filled,
		    call_text(c, c->tool == TOOL_FILL ? ARG_VALUE : ARG_TEXT),
		    sizeof(filled));
		password = STREQ(kind, "yes password") && c->tool == TOOL_FILL ?
		    filled :
		    "";
		names = text_has_word("password name",
			    kind + strlen("yes") + (kind[3] == ' ')) ?
		    filled :
		    "";
	} else if (activates && rest != NULL) {
		password = strsep(&rest, "\n");
		names = rest == NULL ? "" : rest;
	}
	redact_remember(password);
	if (suspect_sql(password) || suspect_sql(names))
		verdict_set(&v, ZONE_BLACK, "login:sql",
		    "The text in the login form reads as SQL that gets round "
		    "the login.");
	else if (*password != '\0' &&
	    login_is_guess(e->facts.fact[FACT_ORIGIN], password))
		verdict_set(&v, ZONE_BLACK, "login:guessing",
		    "More than %d different passwords on one origin is "
		    "guessing.",
		    PASSWORDS_MAX);
	else
		return 0;
	verdict_remedy(&v,
	    "Nothing will make this run. Ask the user for the right "
	    "credentials.");
	return action_refuse(&v);
}
