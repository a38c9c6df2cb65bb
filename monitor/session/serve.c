/* One call, from its arguments to its reply. */
#include "common/includes.h"

#include "guards/input.h"
#include "guards/redact.h"
#include "monitor/session/monitor.h"

/* After the deadline, the driver has this long to say what went wrong. */
#define GRACE_MS 5000

struct action action;

/* What the driver made of the call.  None of it is trusted. */
struct result {
	const char *tab, *code, *message, *members, *origin, *text, *image;
};

/* The first thing to go wrong is what the caller is told. */
int
action_fail(const char *code, const char *fmt, ...)
{
	va_list ap;

	if (action.outcome != OUTCOME_DONE)
		return -1;
	action.outcome = OUTCOME_FAILED;
	strlcpy(action.verdict.rule, code, sizeof(action.verdict.rule));
	va_start(ap, fmt);
	vsnprintf(
	    action.verdict.message, sizeof(action.verdict.message), fmt, ap);
	va_end(ap);
	return -1;
}

int
action_refuse(const struct verdict *v)
{
	if (action.outcome == OUTCOME_DONE) {
		action.outcome = OUTCOME_REFUSED;
		action.verdict = *v;
	}
	return -1;
}

/* Turns the loop once.  Returns -1 if the call is not to wait any longer. */
int
action_wait(int64_t until)
{
	if (session.end != NULL || action.cancelled)
		return -1;
	return loop_once(MINIMUM(until, action.deadline));
}

void
action_pause(int ms)
{
	int64_t until = loop_now() + ms;

	while (action_wait(until) == 0)
		continue;
}

/* Comes before every effect: verifies what is red, and writes "started". */
int
action_begin(void)
{
	if (action.cancelled)
		return action_fail("cancelled", "The call was cancelled.");
	if (action.verdict.zone == ZONE_RED && action.verified_by == NULL) {
		if (grant_verify(&action.verdict, action.url,
			call_flag(&action.call, ARG_FORCE, false)) == -1)
			return action_refuse(&action.verdict);
		action.verified_by = "force";
	}
	action.begun = record_action("started") == 0;
	return action.begun ? 0 : -1;
}

/* The parse child proposes a URL; what it proposes is checked like any other.
 */
static int
serve_url(const char *text)
{
	const char *rule, *answer, *remedy;
	struct verdict v;
	struct dest d;
	struct msg *m;
	int rv = -1;

	if (child_start(ROLE_PARSE) == -1)
		return -1;
	chan_send(session.child[ROLE_PARSE], M_URL, -1, "s", text);
	if ((m = child_wait(ROLE_PARSE, loop_now() + GRACE_MS)) == NULL)
		return -1;
	if (m->type != M_PARSED ||
	    msg_unpack(m, "sss", &rule, &answer, &remedy) == -1) {
		session_end("The session's parse child broke the protocol.");
	} else if (*rule != '\0') {
		verdict_set(&v, ZONE_BLACK, rule, "%s", answer);
		verdict_remedy(&v, "%s", remedy);
		action_refuse(&v);
	} else if ((rv = dest_check_url(&d, answer, &v)) == 0) {
		strlcpy(action.url, answer, sizeof(action.url));
		if ((rv = egress_check_name(&session.egress, &d, &v)) == -1)
			action_refuse(&v);
	} else {
		action_refuse(&v);
	}
	msg_free(m);
	return rv;
}

/* Has the driver run the call, and returns its last message. */
static struct msg *
serve_driver(void)
{
	const struct call *c = &action.call;
	int ms = policy_number(session.policy, KW_ACTION_TIMEOUT, NULL) * 1000;
	struct call theirs = *c;
	struct msg *m;
	struct buf *b;

	if (child_start(ROLE_DRIVER) == -1 || browser_start() == -1)
		return NULL;
	/* The driver does these itself, with commands that cannot do more.
	 */
	if ((c->tool == TOOL_SCROLL || (tools[c->tool].flags & T_EMULATES)) &&
	    action_begin() == -1)
		return NULL;
	if (tools[c->tool].flags & T_EMULATES)
		command_permit_emulation();
	action.deadline = loop_now() + ms + call_number(c, ARG_TIME, 0) +
	    call_number(c, ARG_WAIT_AFTER_LOAD, 0);
	theirs.arg[ARG_FILE_DATA] = NULL;
	call_put(b = buf_new(MSG_LARGE), &theirs);
	chan_send(session.child[ROLE_DRIVER], M_CALL, -1, "u*", ms, b);
	buf_free(b);
	while (
	    (m = child_wait(ROLE_DRIVER, action.deadline + GRACE_MS)) != NULL &&
	    m->type == M_ACT) {
		if (act_perform(m) == -1)
			session_end("The session's driver broke the protocol.");
		msg_free(m);
	}
	return m;
}

/* Looks once more at the address that a new document really came from. */
static void
serve_check_address(const struct target *tab)
{
	const struct addr *a;
	struct verdict v;
	struct dest d;

	if (tab == NULL || tab->commits == action.commits ||
	    dest_of_url(&d, tab->url, &v) == -1 ||
	    (a = tunnel_address(&d)) == NULL)
		return;
	addr_text(a, action.address);
	if (egress_check_addr(&session.egress, &d, a, &v) == -1)
		action_refuse(&v);
}

static void
serve_result(struct msg *m, struct result *r)
{
	const struct target *tab;

	if (m->type != M_RESULT ||
	    msg_unpack(m, "sssssss", &r->tab, &r->code, &r->message,
		&r->members, &r->origin, &r->text, &r->image) == -1) {
		session_end("The session's driver broke the protocol.");
		return;
	}
	if (*r->code != '\0')
		action_fail(r->code, "%s", r->message);
	else if (tools[action.call.tool].zone > ZONE_GREEN && !action.acted &&
	    !action.begun)
		action_fail(
		    "not_done", "The driver did not ask for the action.");
	if (*action.url == '\0' && (tab = target_by_session(r->tab)) != NULL)
		strlcpy(action.url, tab->url, sizeof(action.url));
	serve_check_address(target_by_id(action.tab));
}

static void
serve_reply(struct chan *caller, const struct result *r)
{
	struct buf *members = buf_new(MIB), *message = buf_new(MIB);
	const struct verdict *v = &action.verdict;
	bool show = action.outcome == OUTCOME_DONE;

	buf_adds(members, "{\"events\":");
	record_take_events(members);
	text_json(
	    members, *action.address ? ",'address':%s}" : "}", action.address);
	redact_text(message, v->message);
	chan_send(caller, M_REPLY, -1, "uussssssss", action.outcome, v->zone,
	    v->rule, buf_data(message), v->remedy, buf_data(members),
	    r->members, r->origin, show ? r->text : "", show ? r->image : "");
	buf_free(members);
	buf_free(message);
}

/* The caller may leave meanwhile, which clears *caller. */
void
serve(struct chan *const *caller)
{
	static const char *const results[] = { "success", "blocked",
		"failure" };
	struct result r = { "", "", "", "", "", "", "" };
	const struct call *c = &action.call;
	struct msg *m = NULL;
	struct verdict v;

	random_id(action.id);
	action.running = true;
	action.started = loop_now();
	action.verdict.zone = MAXIMUM(tools[c->tool].zone, tools[c->via].zone);
	if (input_check(c, &v) == -1)
		action_refuse(&v);
	else if (tools[c->tool].flags & T_FRONT)
		action_begin();
	else if (c->tool != TOOL_CLOSE &&
	    (c->arg[ARG_URL] == NULL || serve_url(c->arg[ARG_URL]) == 0) &&
	    (m = serve_driver()) != NULL)
		serve_result(m, &r);
	if (session.end != NULL)
		action_fail("session_lost", "%s",
		    *session.end ? session.end : "The session was closed.");
	record_action(results[action.outcome]);
	grant_wind_down();
	action.running = false;
	/* If the session is lost, the caller hears of it from the hub. */
	if (*caller != NULL && session.end == NULL)
		serve_reply(*caller, &r);
	if (c->tool == TOOL_CLOSE)
		session_end("%s", "");
	msg_free(m);
}
