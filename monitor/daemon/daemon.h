/* bridled: the one process that keeps capabilities. */
#ifndef DAEMON_H
#define DAEMON_H

#include "common/proto.h"

/* privilege.c */
void privilege_init(void);
void privilege_cut(void);
void privilege_adopt(int dir);
int privilege_become(enum role role);

/* spawn.c */
#define SPAWN_FDS 4
void spawn_init(void);
pid_t spawn(
    enum role role, const char *const *argv, const int *fds, size_t nfds);
int spawn_pair(int *theirs);
int spawn_wait(pid_t pid);

/* place.c */
struct place {
	char *audit_path;
	int audit, run;
	int agents, operators; /* listening sockets, or -1 */
};
void place_open(struct place *p, enum mode mode);
void place_close(const struct place *p);

#endif
