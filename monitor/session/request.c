/*
 * Every request pauses here.  It is continued unchanged or aborted, on what
 * Chromium says of it; the driver never sees it.
 */
#include "common/includes.h"

#include "monitor/session/monitor.h"

struct request {
	char id[ID_SIZE], frame[ID_SIZE], method[32], url[URL_MAX + 1];
	bool document;
	struct target *tab;
	struct dest dest;
};

/* Makes a refusal the running action's own, if it is of what that set off. */
static void
request_blame(const struct target *tab, const struct verdict *v)
{
	struct verdict mine = *v;

	if (!action.running || !action.acted || tab == NULL ||
	    !STREQ(tab->id, action.tab))
		return;
	if (!action.navigating) {
		if (action.verdict.zone == ZONE_GREEN)
			return;
		snprintf(mine.message, sizeof(mine.message),
		    "The %s ran, but its request did not. %.900s",
		    tools[action.call.tool].name, v->message);
	}
	action_refuse(&mine);
}

static int
request_judge(struct request *r, struct verdict *v)
{
	bool opted, submit,
	    touched = r->tab != NULL ? r->tab->touched : target_any_touched();

	if (dest_of_url(&r->dest, r->url, v) == -1 ||
	    egress_check_name(&session.egress, &r->dest, v) == -1)
		return -1;
	opted = grant_covers(r->tab, &r->dest, &submit);
	v->zone = ZONE_GREEN;
	zone_of_request(session.policy, r->method, r->url,
	    r->document && touched && !submit, v);
	if (v->zone < ZONE_RED)
		return 0;
	if (v->zone == ZONE_BLACK || grant_verify(v, r->url, opted) == -1)
		return -1;
	if (record_request("started", r->method, r->url, v) == -1)
		return verdict_set(v, ZONE_BLACK, "audit",
		    "A red request was refused: the audit log cannot be "
		    "written.");
	if (action.running && action.outcome == OUTCOME_DONE &&
	    action.verdict.zone < ZONE_RED) {
		action.verdict = *v;
		action.verified_by = "force";
	}
	return 0;
}

void
request_paused(struct span params)
{
	struct span request = scan_get(params, "request");
	struct request r = { .document =
				 scan_is(scan_get(params, "resourceType"),
				     "Document") };
	struct verdict v;
	bool top;
	int rv;

	if (SCAN(params, "requestId", r.id) != 0)
		return;
	SCAN(params, "frameId", r.frame);
	r.tab = target_of_frame(r.frame);
	top = r.document && r.tab != NULL && STREQ(r.frame, r.tab->id);
	/* A long URL may be cut: its host and path are at the front. */
	if (SCAN(request, "method", r.method) != 0 ||
	    SCAN(request, "url", r.url) == -1)
		rv = verdict_set(&v, ZONE_BLACK, "request:unreadable",
		    "A request could not be read.");
	else
		rv = request_judge(&r, &v);
	if (rv == 0) {
		if (top)
			r.tab->loading = r.dest;
		browser_send(
		    "", "Fetch.continueRequest", "'requestId':%s", r.id);
		return;
	}
	record_refusal(r.method, r.url, &v);
	if (top || (STARTS(v.rule, "writes:") && !action.navigating))
		request_blame(r.tab, &v);
	/* Any other reason would replace the page, and lose what was typed. */
	browser_send("", "Fetch.failRequest",
	    "'requestId':%s,'errorReason':'Aborted'", r.id);
}

/* A connection was refused, with a verdict, or failed, with a reason. */
void
request_unreachable(
    const struct dest *d, const struct verdict *v, const char *why)
{
	const struct target *tab = target_by_id(action.tab);
	char host[DEST_TEXT];

	dest_text(d, host);
	if (v != NULL)
		record_refusal(NULL, host, v);
	if (tab == NULL || tab->commits != action.commits ||
	    !dest_equal(d, &tab->loading))
		return;
	if (v != NULL)
		request_blame(tab, v);
	else
		snprintf(action.trouble, sizeof(action.trouble),
		    "Cannot connect to %s: %s.", host, why);
}
