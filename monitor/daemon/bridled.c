/*
 * bridled accepts connections and spawns processes.  It reads no byte from an
 * agent or a page: its only input is what the hub and the monitors ask for.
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

/* The roles that each may ask for; a monitor, only once. */
#define HUB_MAY                                                      \
	(1U << ROLE_POLICY | 1U << ROLE_MONITOR | 1U << ROLE_FRONT | \
	    1U << ROLE_HTTP | 1U << ROLE_CONSOLE)
#define MONITOR_MAY                                              \
	(1U << ROLE_DRIVER | 1U << ROLE_PARSE | 1U << ROLE_DNS | \
	    1U << ROLE_BROWSER)

struct proc {
	TAILQ_ENTRY(proc) entry;
	pid_t pid;
	struct budget budget;
	struct proc *owner; /* it dies with this one */
	unsigned int may;   /* the roles that it may still ask for */
	struct chan *chan;
	struct watch *watch;
};

static TAILQ_HEAD(, proc) procs = TAILQ_HEAD_INITIALIZER(procs);
static size_t nprocs;
static struct proc *hub;
static struct place place;
static struct watch *agents;
static enum mode mode = MODE_SERVICE;
static const char **loader; /* its arguments, with room for one more */
static size_t nloader;
static int exit_status = -1;

static peer_fn on_request;

static struct proc *
proc_add(enum role role, pid_t pid, struct proc *owner, int fd)
{
	struct proc *p = xcalloc(1, sizeof(*p));

	*p = (struct proc){ .pid = pid, .owner = owner };
	if (fd != -1) {
		p->may = role == ROLE_HUB ? HUB_MAY : MONITOR_MAY;
		p->chan = chan_new(
		    fd, MSG_SMALL, role == ROLE_HUB ? CHAN_FDS : CHAN_NO_FDS);
		p->watch = loop_peer(p->chan, on_request, p);
	}
	TAILQ_INSERT_TAIL(&procs, p, entry);
	nprocs++;
	return p;
}

/* Starts a role, and sends its owner the other end of its first descriptor. */
static void
proc_start(
    enum role role, struct proc *owner, int second, const struct budget *b)
{
	int fds[2] = { -1, second }, ours = spawn_pair(&fds[0]), requests = -1;
	pid_t pid;

	if (role == ROLE_MONITOR)
		requests = spawn_pair(&fds[1]);
	pid = spawn(role, role == ROLE_POLICY ? loader : NULL, fds,
	    fds[1] == -1 ? 1 : 2);
	if (pid != -1)
		proc_add(role, pid, owner, requests)->budget = *b;
	else if (requests != -1)
		close(requests);
	if (pid != -1 && cgroup_place(b, pid) == -1)
		kill(pid, SIGKILL);
	chan_send(owner->chan, M_SPAWNED, ours, "u", pid);
}

static int
on_request(void *arg, struct msg *m)
{
	struct proc *p = arg;
	struct budget b = p->budget;
	uint32_t role;
	int fd;

	if (m == NULL) {
		p->chan = NULL;
		p->watch = NULL;
		return kill(p->pid, SIGKILL);
	}
	if (m->type == M_FRONT && p == hub) {
		loop_events(agents, POLLIN);
		return 0;
	}
	if (m->type == M_PERMISSIONS && p == hub) {
		fd = place_permissions(&place);
		chan_send(p->chan, M_PERMISSIONS, fd, "u", errno);
		return 0;
	}
	role = buf_get_u32(m->body);
	if (p == hub) {
		snprintf(b.group, sizeof(b.group), "principal-%s",
		    buf_get_str(m->body));
		b.mib = buf_get_u32(m->body);
	}
	if (m->type != M_SPAWN || buf_end(m->body) == -1 ||
	    role >= ROLE_COUNT || !(p->may & 1U << role))
		return -1;
	if (p != hub)
		p->may &= ~(1U << role);
	if (nprocs >= PROCS_MAX)
		chan_send(p->chan, M_SPAWNED, -1, "u", 0);
	else
		proc_start(role, p, msg_take_fd(m), &b);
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
		chan_send(hub->chan,
		    si.ssi_signo == SIGHUP && mode != MODE_PRIVATE ? M_RELOAD :
								     M_QUIT,
		    -1, "");
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
		proc_reaped(pid, status);
}

/*
 * Hands a connection to the hub, and says whose it is.  The next one waits for
 * the hub's word, so that a flood queues in the kernel and not in the hub.
 */
static void
introduce(int conn, uid_t uid)
{
	const struct passwd *pw = getpwuid(uid);
	char *user = pw ? xstrdup(pw->pw_name) : xasprintf("%u", uid);
	struct buf *groups = buf_new(MSG_SMALL / 2);
	const struct group *gr;
	gid_t gids[1024];
	int i, n = nitems(gids);

	if (pw == NULL)
		n = 0;
	else if (getgrouplist(user, pw->pw_gid, gids, &n) == -1)
		n = -1;
	for (i = 0; i < n; i++)
		if ((gr = getgrgid(gids[i])) != NULL)
			buf_addf(groups, "%s ", gr->gr_name);
	/* A group left out could be one that a Match block restricts. */
	if (n == -1 || buf_failed(groups) || hub == NULL || hub->chan == NULL) {
		close(conn);
	} else {
		chan_send(
		    hub->chan, M_FRONT, conn, "ss", user, buf_data(groups));
		loop_events(agents, 0);
	}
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
		introduce(conn, cred.uid);
}

/* Starts the hub and has the policy sent to it.  Any fault so far is final. */
static void
hub_start(void)
{
	int fds[SPAWN_FDS] = { -1, -1, place.operators }, probe;
	int ours = spawn_pair(&fds[0]), policy = spawn_pair(&fds[1]), status;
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
	if ((status = spawn_wait(spawn(ROLE_POLICY, loader, &policy, 1))) !=
		EXIT_DONE ||
	    (status = spawn_wait(trial)) != EXIT_DONE) {
		place_close(&place);
		exit(status);
	}
	loader[nloader] = "-r";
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
serve(bool foreground)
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
	if (mode == MODE_SERVICE)
		cgroup_init();
	privilege_init();
	hub_start();
	privilege_cut();
	loop_watch(signals, POLLIN, on_signal, &signals);
	agents = loop_watch(place.agents, POLLIN, on_agent, NULL);
	if (mode == MODE_PRIVATE) {
		introduce(dup(STDIN_FILENO), caller);
		close(STDIN_FILENO);
		open("/dev/null", O_RDONLY);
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

/* A reload comes after we have left the working directory. */
static const char *
absolute(const char *path)
{
	char here[PATH_MAX];

	if (*path == '/' || getcwd(here, sizeof(here)) == NULL)
		return path;
	return xasprintf("%s/%s", here, path);
}

int
main(int argc, char **argv)
{
	const char *only = NULL;
	bool foreground = false;
	int ch;

	log_init("bridled");
	loader = xcalloc(2 * (size_t)argc + 8, sizeof(*loader));
	loader[nloader++] = "bridle-policy";
	while ((ch = getopt(argc, argv, "df:ino:pTV")) != -1) {
		if (ch == 'f' || ch == 'o') {
			loader[nloader++] = ch == 'f' ? "-f" : "-o";
			loader[nloader++] =
			    ch == 'f' ? absolute(optarg) : optarg;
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
	loader[nloader++] = mode == MODE_SERVICE ? "-mservice" : "-mpersonal";
	if ((loader[nloader] = only) != NULL) {
		execv(paths_program(loader[0], PKGLIBEXECDIR), (char **)loader);
		fatal(EXIT_FAILED, "cannot run %s: %m", loader[0]);
	}
	serve(foreground);
	return exit_status;
}
