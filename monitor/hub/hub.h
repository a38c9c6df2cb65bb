/* The hub: what spans sessions. */
#ifndef HUB_H
#define HUB_H

#include "common/loop.h"
#include "common/proto.h"

#define SESSION_NAME_MAX 64

/* A policy as the loader sent it. */
struct rules {
	char *whole; /* NULL: the instance's */
	char *extra;
	int files[FILE_COUNT];
};

struct front {
	struct chan *chan;
	char *user, *groups;
};

struct session {
	TAILQ_ENTRY(session) entry;
	char id[17];
	char name[SESSION_NAME_MAX + 1];
	char *user;
	struct front *owner; /* of a session without a name */
	struct rules rules;
	struct chan *chan; /* to its monitor, while that runs */
	struct watch *expiry;
	pid_t pid;
	char *obituary; /* how it crashed, until a caller has been told */
	bool ended;     /* its monitor said that it was leaving */
};

TAILQ_HEAD(sessions, session);

struct hub {
	enum mode mode;
	pid_t pid; /* of bridled */
	struct chan *daemon;
	struct rules rules;
	struct sessions sessions;
	size_t fronts, operators;
	int64_t started;
};

extern struct hub hub;

/* sessions.c */
void rules_init(struct rules *r);
void rules_clear(struct rules *r);
int sessions_configure(const char *name, struct rules *r);
void sessions_attach(struct front *f, const char *name);
void sessions_leave(const struct front *f);
void sessions_quit(void);

/* control.c */
void control_add(int fd);
void control_listen(void);

#endif
