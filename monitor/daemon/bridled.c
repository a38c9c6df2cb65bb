/*
 * bridled accepts connections and spawns processes.  It reads no byte from an
 * agent or a page: its only input is a role's number, from the hub or a
 * monitor.
 */
#include "common/includes.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <grp.h>
#include <pwd.h>

#include "common/log.h"
#include "common/loop.h"
#include "common/paths.h"
#include "monitor/daemon/daemon.h"

#define PROCS_MAX 4096

struct proc {
	TAILQ_ENTRY(proc) entry;
	pid_t pid;
	enum role role;
	struct proc *owner; /* it dies with this one */
	unsigned int may;   /* the roles that it may still ask for */
	struct chan *chan;
	struct watch *watch;
};

static TAILQ_HEAD(, proc) procs = TAILQ_HEAD_INITIALIZER(procs);
static size_t nprocs;
static struct proc *hub;
static struct place place;
static int exit_status = -1;

static peer_fn on_request;

static struct proc *
proc_add(enum role role, pid_t pid, struct proc *owner, int fd)
{
	struct proc *p = xcalloc(1, sizeof(*p));

	*p = (struct proc){ .pid = pid, .role = role, .owner = owner };
	if (fd != -1) {
		p->may = role == ROLE_HUB ? 1U << ROLE_MONITOR :
					    1U << ROLE_DRIVER |
			1U << ROLE_PARSE | 1U << ROLE_DNS | 1U << ROLE_BROWSER;
		p->chan = chan_new(fd, MSG_SMALL, CHAN_NO_FDS);
		p->watch = loop_peer(p->chan, on_request, p);
	}
	TAILQ_INSERT_TAIL(&procs, p, entry);
	nprocs++;
	return p;
}

/* Starts a role, and returns the other end of its first descriptor, or -1. */
static int
proc_start(enum role role, struct proc *owner, int second, pid_t *pid)
{
	int fds[2] = { -1, second }, ours = spawn_pair(&fds[0]), requests = -1;

	if (role == ROLE_MONITOR)
		requests = spawn_pair(&fds[1]);
	*pid = spawn(role, NULL, fds, fds[1] == -1 ? 1 : 2);
	if (*pid != -1)
		proc_add(role, *pid, owner, requests);
	else if (requests != -1)
		close(requests);
	return ours;
}

static int
on_request(void *arg, struct msg *m)
{
	struct proc *p = arg;
	uint32_t role;
	pid_t pid;
	int fd;

	if (m == NULL) {
		p->chan = NULL;
		p->watch = NULL;
		return kill(p->pid, SIGKILL);
	}
	if (m->type == M_PERMISSIONS && p == hub) {
		fd = place_permissions(&place);
		chan_send(p->chan, M_PERMISSIONS, fd, "u", errno);
		return 0;
	}
	if (m->type != M_SPAWN || msg_unpack(m, "u", &role) == -1 ||
	    role >= ROLE_COUNT || !(p->may & 1U << role))
		return -1;
	if (p != hub)
		p->may &= ~(1U << role);
	fd = proc_start(role, p, -1, &pid);
	chan_send(p->chan, M_SPAWNED, fd, "u", pid);
	return 0;
}

static void
proc_reaped(pid_t pid, int status)
{
	struct proc *p, *child;

	TAILQ_FOREACH(p, &procs, entry)
		if (p->pid == pid)
			break;
	if (p == NULL)
		return;
	if (WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL)
		log_warn("process %d ended on signal %d%s", pid,
		    WTERMSIG(status),
		    WTERMSIG(status) == SIGSYS ?
			": it made a system call that its jail forbids" :
			"");
	TAILQ_FOREACH(child, &procs, entry) {
		if (child->owner == p) {
			kill(child->pid, SIGKILL);
			child->owner = NULL;
		}
	}
	if (p == hub) {
		exit_status = status == 0 ? EXIT_DONE : EXIT_FAILED;
		hub = NULL;
	}
	loop_cancel(p->watch);
	TAILQ_REMOVE(&procs, p, entry);
	nprocs--;
	free(p);
}

static void
on_signal(void *fd, int revents)
{
	struct signalfd_siginfo si;
	int status;
	pid_t pid;

	if (read(*(int *)fd, &si, sizeof(si)) == sizeof(si) &&
	    si.ssi_signo != SIGCHLD && hub != NULL && hub->chan != NULL)
		chan_send(hub->chan, M_QUIT, -1, "");
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
		proc_reaped(pid, status);
}

/* Gives a connection its front, and tells the hub whose it is. */
static void
front_start(int conn, uid_t uid)
{
	const struct passwd *pw = getpwuid(uid);
	char *user = pw ? xstrdup(pw->pw_name) : xasprintf("%u", uid);
	struct buf *groups = buf_new(MSG_SMALL / 2);
	const struct group *gr;
	gid_t gids[1024];
	int i, n = nitems(gids), fd;
	pid_t pid;

	if (pw == NULL)
		n = 0;
	else if (getgrouplist(user, pw->pw_gid, gids, &n) == -1)
		n = -1;
	for (i = 0; i < n; i++)
		if ((gr = getgrgid(gids[i])) != NULL)
			buf_addf(groups, "%s ", gr->gr_name);
	/* A group left out could be one that a Match block restricts. */
	if (n == -1 || buf_failed(groups) || nprocs >= PROCS_MAX ||
	    hub == NULL || hub->chan == NULL)
		close(conn);
	else if ((fd = proc_start(ROLE_FRONT, hub, conn, &pid)) != -1)
		chan_send(hub->chan, M_FRONT, fd, "ss", user, buf_data(groups));
	buf_free(groups);
	free(user);
}

static void
on_agent(void *arg, int revents)
{
	int conn = accept4(place.agents, NULL, NULL, SOCK_CLOEXEC);
	struct ucred cred;

	if (conn == -1)
		return;
	if (getsockopt(conn, SOL_SOCKET, SO_PEERCRED, &cred,
		&(socklen_t){ sizeof(cred) }) == -1)
		close(conn);
	else
		front_start(conn, cred.uid);
}

/* Starts the hub and has the policy sent to it.  Any fault so far is final. */
static void
hub_start(enum mode mode, const char *const *loader_argv)
{
	int fds[SPAWN_FDS] = { -1, -1, place.operators }, probe;
	int ours = spawn_pair(&fds[0]), loader = spawn_pair(&fds[1]), status;
	pid_t pid, trial;
	size_t i;

	for (i = 0; i < PLACE_DIRS; i++)
		privilege_adopt(
		    fds[FD_HUB_AUDIT - FD_PARENT + i] = place.dirs[i], true);
	if ((pid = spawn(ROLE_HUB, NULL, fds, nitems(fds))) == -1)
		exit(EXIT_FAILED);
	hub = proc_add(ROLE_HUB, pid, NULL, ours);
	chan_send(
	    hub->chan, M_START, -1, "uus", mode, getpid(), place.audit_path);
	/* A child with nobody to talk to enters its jail and leaves. */
	close(spawn_pair(&probe));
	trial = spawn(ROLE_PARSE, NULL, &probe, 1);
	if ((status = spawn_wait(
		 spawn(ROLE_POLICY, loader_argv, &loader, 1))) != EXIT_DONE ||
	    (status = spawn_wait(trial)) != EXIT_DONE) {
		place_close(&place);
		exit(status);
	}
}

/* Forks, and has the parent report how the start went.  Returns the pipe. */
static int
detach(void)
{
	int ready[2];
	pid_t pid;
	char byte;

	if (pipe2(ready, O_CLOEXEC) == -1 || (pid = fork()) == -1)
		fatal(EXIT_FAILED, "cannot fork: %m");
	close(ready[pid != 0]);
	if (pid != 0)
		exit(read(ready[0], &byte, 1) == 1 ? EXIT_DONE :
						     spawn_wait(pid));
	setsid();
	return ready[1];
}

static void
serve(enum mode mode, bool foreground, const char *const *loader_argv)
{
	int ready = foreground ? -1 : detach(), signals;
	uid_t caller = getuid();
	struct rlimit files;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	sigaddset(&set, SIGTERM);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGHUP);
	signal(SIGCHLD, SIG_DFL);
	if (sigprocmask(SIG_BLOCK, &set, NULL) == -1 ||
	    (signals = signalfd(-1, &set, SFD_CLOEXEC)) == -1 ||
	    prctl(PR_SET_CHILD_SUBREAPER, 1) == -1 ||
	    getrlimit(RLIMIT_NOFILE, &files) == -1)
		fatal(EXIT_FAILED, "cannot start: %m");
	files.rlim_cur = MINIMUM(files.rlim_max, 16384);
	setrlimit(RLIMIT_NOFILE, &files);
	spawn_init();
	place_open(&place, mode);
	privilege_init();
	hub_start(mode, loader_argv);
	privilege_cut();
	loop_watch(signals, POLLIN, on_signal, &signals);
	if (mode == MODE_PRIVATE) {
		front_start(dup(STDIN_FILENO), caller);
		close(STDIN_FILENO);
		open("/dev/null", O_RDONLY);
	} else {
		loop_watch(place.agents, POLLIN, on_agent, NULL);
	}
	if (ready != -1 && chdir("/") == 0 && write(ready, "", 1) == 1)
		close(ready);
	while (exit_status == -1)
		loop_once(NEVER);
	place_close(&place);
	for (int64_t deadline = loop_now() + 2000;
	     nprocs > 0 && loop_once(deadline) == 0;)
		continue;
}

int
main(int argc, char **argv)
{
	const char **loader = xcalloc(2 * (size_t)argc + 8, sizeof(*loader)),
		   *only = NULL;
	enum mode mode = MODE_SERVICE;
	bool foreground = false;
	int ch, n = 0;

	log_init("bridled");
	loader[n++] = "bridle-policy";
	while ((ch = getopt(argc, argv, "df:ino:pTV")) != -1) {
		if (ch == 'f' || ch == 'o') {
			loader[n++] = ch == 'f' ? "-f" : "-o";
			loader[n++] = optarg;
		} else if (ch == 'n' || ch == 'T') {
			only = ch == 'n' ? "-n" : "-T";
		} else if (ch == 'i' || ch == 'p') {
			mode = ch == 'i' ? MODE_PRIVATE : MODE_PERSONAL;
		} else if (ch == 'V') {
			return puts(PACKAGE_STRING) == EOF;
		} else if (ch != 'd') {
			break;
		}
		foreground |= ch == 'd' || ch == 'i';
	}
	if (ch != -1 || optind < argc)
		fatal(
		    EXIT_USAGE, "usage: bridled [-dnpTV] [-f CONF] [-o LINE]");
	loader[n++] = mode == MODE_SERVICE ? "-mservice" : "-mpersonal";
	if ((loader[n] = only) != NULL) {
		execv(paths_program(loader[0], PKGLIBEXECDIR), (char **)loader);
		fatal(EXIT_FAILED, "cannot run %s: %m", loader[0]);
	}
	serve(mode, foreground, loader);
	free(loader);
	return exit_status;
}
