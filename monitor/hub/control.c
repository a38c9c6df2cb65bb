/* The control socket.  Its mode is what keeps agents out. */
#include "common/includes.h"

#include "common/log.h"
#include "common/text.h"
#include "monitor/hub/hub.h"

struct operator
{
	struct chan *chan;
	struct rules rules; /* on their way in */
};

static int
control_file(struct operator* op, struct msg *m)
{
	uint32_t which;

	if (msg_unpack(m, "u", &which) == -1 || which >= FILE_COUNT ||
	    op->rules.files[which] != -1)
		return -1;
	op->rules.files[which] = msg_take_fd(m);
	return 0;
}

static int
control_policy(struct operator* op, struct msg *m)
{
	const char *session, *whole, *extra;

	if (msg_unpack(m, "sss", &session, &whole, &extra) == -1)
		return -1;
	op->rules.whole = xstrdup(whole);
	op->rules.extra = xstrdup(extra);
	if (hub.rules.whole == NULL) {
		hub.rules = op->rules;
		rules_init(&op->rules);
	} else if (*session == '\0' ||
	    sessions_configure(session, &op->rules) == -1) {
		chan_send(op->chan, M_ANSWER, -1, "us", EXIT_USAGE,
		    "-f and --allow are for personal mode; a service's policy "
		    "is its operator's");
		return 0;
	}
	rules_clear(&op->rules);
	chan_send(op->chan, M_ANSWER, -1, "us", EXIT_DONE, "");
	return 0;
}

static int
control_status(struct operator* op, struct msg *m)
{
	static const char *const modes[] = { "service", "personal", "private" };
	const struct session *s;
	const char *comma = "";
	struct buf *b;

	if (msg_unpack(m, "") == -1)
		return -1;
	b = buf_new(MSG_RULES);
	text_json(b,
	    "{'version':%s,'mode':%s,'pid':%d,'uptime':%d,'connections':%d,"
	    "'sessions':[",
	    PACKAGE_VERSION, modes[hub.mode], hub.pid,
	    (int)((loop_now() - hub.started) / 1000), (int)hub.fronts);
	TAILQ_FOREACH(s, &hub.sessions, entry) {
		if (s->chan == NULL)
			continue;
		text_json(b, "%r{'id':%s,'name':%s,'principal':%s,'pid':%d}",
		    comma, s->id, s->name, s->user, s->pid);
		comma = ",";
	}
	buf_adds(b, "]}");
	chan_send(op->chan, M_ANSWER, -1, "us", EXIT_DONE, buf_data(b));
	buf_free(b);
	return 0;
}

static int
on_operator(void *arg, struct msg *m)
{
	struct operator* op = arg;

	if (m == NULL) {
		rules_clear(&op->rules);
		free(op);
		hub.operators--;
		return 0;
	}
	switch (m->type) {
	case M_POLICY_FILE:
		return control_file(op, m);
	case M_POLICY:
		return op->rules.whole == NULL ? control_policy(op, m) : -1;
	case M_STATUS:
		return control_status(op, m);
	default:
		return -1;
	}
}

void
control_add(int fd)
{
	struct operator* op = xcalloc(1, sizeof(*op));

	rules_init(&op->rules);
	op->chan = chan_new(fd, MSG_RULES, CHAN_FDS);
	loop_peer(op->chan, on_operator, op);
	hub.operators++;
}

static void
on_connection(void *arg, int revents)
{
	int fd = accept4(FD_HUB_CONTROL, NULL, NULL, 0);

	if (fd != -1)
		control_add(fd);
}

void
control_listen(void)
{
	loop_watch(FD_HUB_CONTROL, POLLIN, on_connection, NULL);
}
