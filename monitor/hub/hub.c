/*
 * The hub keeps the audit log and the list of sessions, introduces fronts to
 * monitors, and answers the operator.
 */
#include "common/includes.h"

#include "common/filter.h"
#include "monitor/hub/hub.h"

/* How long a personal instance waits for the verb that started it. */
#define FIRST_CALL_MS 10000

struct hub hub;

static bool served, quitting;

static int
on_front(void *arg, struct msg *m)
{
	struct front *f = arg;
	const char *name;

	if (m == NULL) {
		sessions_leave(f);
		free(f->user);
		free(f->groups);
		free(f);
		hub.fronts--;
		return 0;
	}
	if (m->type == M_STORE && chan_backlog(f->chan) == 0)
		return store_serve(f->chan, m, f->user, SHELF_CAMPAIGNS);
	if (quitting || m->type != M_ATTACH ||
	    msg_unpack(m, "s", &name) == -1 || chan_backlog(f->chan) > 0 ||
	    (*name != '\0' && !text_only(name, NAME_SET, SESSION_NAME_MAX)))
		return -1;
	sessions_attach(f, name);
	return 0;
}

static int
on_daemon(void *arg, struct msg *m)
{
	const char *user, *groups;
	struct front *f;

	if (m == NULL)
		exit(EXIT_FAILED);
	if (m->type == M_QUIT) {
		quitting = true;
		return 0;
	}
	if (m->type != M_FRONT || m->fd == -1 ||
	    msg_unpack(m, "ss", &user, &groups) == -1)
		return -1;
	f = xcalloc(1, sizeof(*f));
	f->user = xstrdup(user);
	f->groups = xstrdup(groups);
	f->chan = chan_new(msg_take_fd(m), 2 * MIB, CHAN_NO_FDS);
	loop_peer(f->chan, on_front, f);
	hub.fronts++;
	served = true;
	return 0;
}

static bool
hub_is_done(void)
{
	if (hub.mode == MODE_SERVICE || hub.fronts > 0)
		return false;
	if (!served)
		return loop_now() >= hub.started + FIRST_CALL_MS;
	return hub.mode == MODE_PRIVATE ||
	    (TAILQ_EMPTY(&hub.sessions) && hub.operators == 0);
}

int
main(void)
{
	const char *audit_path;
	uint32_t mode, pid;
	int64_t deadline;
	struct msg *m;

	log_init("bridle-hub");
	hub.daemon = chan_new(FD_PARENT, MSG_SMALL, CHAN_FDS);
	if ((m = chan_await(hub.daemon, M_START, -1)) == NULL ||
	    msg_unpack(m, "uus", &mode, &pid, &audit_path) == -1)
		fatal(EXIT_USAGE, "this program is started by bridled");
	hub.mode = mode;
	hub.pid = (pid_t)pid;
	hub.started = loop_now();
	TAILQ_INIT(&hub.sessions);
	rules_init(&hub.rules);
	if (audit_init(FD_HUB_AUDIT, audit_path) == -1 ||
	    filter_load(ROLE_HUB) == -1)
		fatal(EXIT_FAILED, "cannot load the seccomp filter: %m");
	msg_free(m);

	/* Nobody is served before the loader has delivered a policy. */
	control_add(FD_HUB_POLICY);
	while (hub.rules.whole == NULL) {
		if (hub.operators == 0)
			return EXIT_USAGE;
		loop_once(NEVER);
	}
	control_listen();
	loop_peer(hub.daemon, on_daemon, NULL);
	while (!quitting && !hub_is_done())
		loop_once(served || hub.mode == MODE_SERVICE ?
			NEVER :
			hub.started + FIRST_CALL_MS);

	/* The monitors have a moment to record how their calls ended. */
	quitting = true;
	sessions_quit();
	for (deadline = loop_now() + 2000;
	     !TAILQ_EMPTY(&hub.sessions) && loop_once(deadline) == 0;)
		continue;
	return EXIT_DONE;
}
