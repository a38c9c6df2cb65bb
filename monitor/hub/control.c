/* The control socket.  Its mode is what keeps agents out. */
#include "common/includes.h"

#include "monitor/hub/hub.h"

struct desk {
	struct chan *chan;
	struct rules rules; /* on their way in */
};

static int
control_file(struct desk *op, struct msg *m)
{
	uint32_t which;

	if (msg_unpack(m, "u", &which) == -1 || which >= FILE_COUNT ||
	    op->rules.files[which] != -1)
		return -1;
	op->rules.files[which] = msg_take_fd(m);
	return 0;
}

static int
control_policy(struct desk *op, struct msg *m)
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
on_operator(void *arg, struct msg *m)
{
	struct desk *op = arg;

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
	case M_ORDER:
		return order_serve(op->chan, m, false);
	default:
		return -1;
	}
}

void
control_add(int fd)
{
	struct desk *op = xcalloc(1, sizeof(*op));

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
