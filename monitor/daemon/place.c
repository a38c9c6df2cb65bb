/* The data directory and the listening sockets. */
#include "common/includes.h"

#include <sys/file.h>

#include <libgen.h>

#include "common/log.h"
#include "common/paths.h"
#include "monitor/daemon/daemon.h"

#define PERMISSIONS "tool-permissions.json"

static const char *const dirs[PLACE_DIRS] = { "audit", "keys", PATH_TOKENS,
	"personas", "campaigns", "sessions" };
static const char *agent_name = PATH_AGENT, *control_name = PATH_CONTROL;

static int
place_dir(const char *path, mode_t mode)
{
	int fd = paths_open_dir(path, mode);

	if (fd == -1)
		fatal(EXIT_USAGE,
		    "%s: %m; BRIDLE_DATA_DIR must name a directory that you "
		    "can write",
		    path);
	return fd;
}

static int
place_listen(int dir, const char *name, mode_t mode)
{
	struct sockaddr_un sun;
	int fd = paths_socket(&sun, dir, name);
	struct stat st;

	if (fstatat(dir, name, &st, AT_SYMLINK_NOFOLLOW) == 0 &&
	    S_ISSOCK(st.st_mode))
		unlinkat(dir, name, 0);
	umask(0777 & ~mode);
	if (fd == -1 || bind(fd, (struct sockaddr *)&sun, sizeof(sun)) == -1 ||
	    listen(fd, SOMAXCONN) == -1 || fcntl(fd, F_SETFL, O_NONBLOCK) == -1)
		fatal(EXIT_FAILED, "cannot listen on %s: %m", name);
	umask(077);
	return fd;
}

/* An instance that is just leaving holds the lock for a moment more. */
static void
place_lock(int run, const char *path, enum mode mode)
{
	int tries;

	for (tries = 0; flock(run, LOCK_EX | LOCK_NB) == -1; tries++) {
		if (mode == MODE_PERSONAL)
			exit(EXIT_DONE);
		if (tries == 20)
			fatal(EXIT_USAGE, "another bridled is running in %s",
			    path);
		poll(NULL, 0, 50);
	}
}

/*
 * Whether the service manager has passed the agents' socket, as descriptor 3.
 */
static bool
place_activated(void)
{
	const char *pid = paths_env("LISTEN_PID"),
		   *fds = paths_env("LISTEN_FDS");

	if (pid == NULL || fds == NULL || strtol(pid, NULL, 10) != getpid())
		return false;
	if (!STREQ(fds, "1") || fcntl(FD_PARENT, F_SETFL, O_NONBLOCK) == -1)
		fatal(
		    EXIT_USAGE, "LISTEN_FDS must pass one socket, the agents'");
	return true;
}

void
place_open(struct place *p, enum mode mode)
{
	bool system = mode == MODE_SERVICE && geteuid() == 0;
	const char *data = paths_data(system), *run, *socket = NULL,
		   *home = paths_env("HOME");
	size_t i;

	if (mode == MODE_SERVICE &&
	    (socket = paths_env("BRIDLE_SOCKET")) == NULL && system)
		socket = PATH_SYSTEM_SOCKET;
	run = socket ? dirname(xstrdup(socket)) : xasprintf("%s/run", data);
	if (socket != NULL)
		agent_name = basename(xstrdup(socket));
	umask(022);
	p->audit_path = xasprintf("%s/audit", data);
	p->data = place_dir(data, 0700);
	for (i = 0; i < PLACE_DIRS; i++)
		p->dirs[i] = place_dir(xasprintf("%s/%s", data, dirs[i]), 0700);
	if (mode != MODE_SERVICE && home != NULL)
		p->fallback = xasprintf("%s/.cbrowser/" PERMISSIONS, home);
	p->run = place_dir(run, socket ? 0755 : 0700);
	p->activated = mode == MODE_SERVICE && place_activated();
	p->agents = -1;
	if (mode == MODE_PRIVATE) {
		control_name = xasprintf(PATH_PRIVATE_CONTROL, getpid());
	} else {
		place_lock(p->run, run, mode);
		p->agents = p->activated ?
		    FD_PARENT :
		    place_listen(p->run, agent_name, system ? 0666 : 0600);
	}
	p->operators = place_listen(p->run, control_name, 0600);
}

int
place_permissions(const struct place *p)
{
	int flags = O_RDONLY | O_NONBLOCK | O_CLOEXEC;
	int fd = openat(p->data, PERMISSIONS, flags);

	if (fd == -1 && errno == ENOENT && p->fallback != NULL &&
	    (fd = open(p->fallback, flags)) == -1 && errno == ENOTDIR)
		errno = ENOENT;
	return fd;
}

void
place_close(const struct place *p)
{
	unlinkat(p->run, control_name, 0);
	if (p->agents != -1 && !p->activated)
		unlinkat(p->run, agent_name, 0);
}
