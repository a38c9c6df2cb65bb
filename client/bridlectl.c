#include "common/includes.h"

#include <glob.h>
#include <libgen.h>

#include "client/bridlectl.h"
#include "common/chan.h"
#include "common/paths.h"
#include "common/proto.h"

bool as_json;

static bool
has_system_service(void)
{
	return access(PATH_SYSTEM_SOCKET, F_OK) == 0;
}

char *
data_directory(void)
{
	return paths_data(has_system_service() ||
	    (geteuid() == 0 && paths_env("BRIDLE_SOCKET") != NULL));
}

/* Asks one instance.  A socket that nobody listens on was left by a crash. */
static json_t *
ask_status(int dir, const char *name)
{
	struct sockaddr_un sun;
	int fd = paths_socket(&sun, dir, name);
	json_t *status = NULL;
	const char *text;
	struct chan *c;
	struct msg *m;
	uint32_t code;

	if (connect(fd, (struct sockaddr *)&sun, sizeof(sun)) == -1) {
		if (errno == EACCES)
			fatal(EXIT_REFUSED,
			    "%s: %m; only the operator may use the control "
			    "socket",
			    name);
		close(fd);
		return NULL;
	}
	chan_send(c = chan_new(fd, MSG_RULES, CHAN_NO_FDS), M_STATUS, -1, "");
	if ((m = chan_await(c, M_ANSWER, 5000)) != NULL &&
	    msg_unpack(m, "us", &code, &text) == 0)
		status = jsonx_parse(text, strlen(text));
	msg_free(m);
	chan_free(c);
	return status;
}

/* The service has one control socket; in personal mode each instance has one.
 */
static json_t *
ask_all(void)
{
	const char *socket = paths_env("BRIDLE_SOCKET"), *run;
	json_t *all = json_array();
	glob_t g = { 0 };
	size_t i;

	if (socket == NULL && has_system_service())
		socket = PATH_SYSTEM_SOCKET;
	run = socket ? dirname(xstrdup(socket)) :
		       xasprintf("%s/run", data_directory());
	if (chdir(run) == 0 && glob("control*.sock", 0, NULL, &g) == 0)
		for (i = 0; i < g.gl_pathc; i++)
			json_array_append_new(
			    all, ask_status(open(".", O_PATH), g.gl_pathv[i]));
	globfree(&g);
	if (json_array_size(all) == 0)
		fatal(EXIT_NO_SERVICE,
		    "nothing is running: no control socket in %s answers", run);
	return all;
}

static int
show_status(char **argv)
{
	json_t *all = ask_all(), *s;
	size_t i;

	json_array_foreach(all, i, s) {
		if (as_json)
			term_json(stdout, "", s);
		else
			term_line(stdout,
			    "bridled %s is running: %s mode, pid %d, up %d s, "
			    "connections %d, sessions %zu",
			    jsonx_str(s, "version"), jsonx_str(s, "mode"),
			    jsonx_int(s, "pid"), jsonx_int(s, "uptime"),
			    jsonx_int(s, "connections"),
			    json_array_size(jsonx_get(s, "sessions")));
	}
	json_decref(all);
	return EXIT_DONE;
}

static int
show_sessions(char **argv)
{
	json_t *all = ask_all(), *instance, *s;
	size_t i, j;

	if (!as_json)
		printf("%-16s  %-7s  %-12s  %s\n", "ID", "PID", "PRINCIPAL",
		    "NAME");
	json_array_foreach(all, i, instance) {
		json_array_foreach(jsonx_get(instance, "sessions"), j, s) {
			if (as_json)
				term_json(stdout, "", s);
			else
				term_line(stdout, "%-16s  %-7d  %-12s  %s",
				    jsonx_str(s, "id"), jsonx_int(s, "pid"),
				    jsonx_str(s, "principal"),
				    jsonx_str(s, "name"));
		}
	}
	json_decref(all);
	return EXIT_DONE;
}

static const struct {
	const char *word, *second, *rest;
	int (*run)(char **);
} commands[] = {
	{ "status", NULL, NULL, show_status },
	{ "sessions", NULL, NULL, show_sessions },
	{ "audit", "show", "[--FIELD VALUE]...", trail_show },
	{ "audit", "tail", "[-f] [-n COUNT]", trail_tail },
	{ "audit", "verify", "[HASH]", trail_verify },
};

static int
usage(FILE *f)
{
	size_t i;

	for (i = 0; i < nitems(commands); i++)
		fprintf(f, "%s bridlectl [--json] %s%s%s%s%s\n",
		    i == 0 ? "usage:" : "      ", commands[i].word,
		    commands[i].second ? " " : "",
		    commands[i].second ? commands[i].second : "",
		    commands[i].rest ? " " : "",
		    commands[i].rest ? commands[i].rest : "");
	return f == stdout ? EXIT_DONE : EXIT_USAGE;
}

int
main(int argc, char **argv)
{
	char **rest;
	size_t i;
	int kept = 0, n;

	log_init("bridlectl");
	signal(SIGPIPE, SIG_DFL);
	for (n = 1; n <= argc; n++) {
		if (n < argc &&
		    (STREQ(argv[n], "--help") || STREQ(argv[n], "-h")))
			return usage(stdout);
		if (n < argc && STREQ(argv[n], "--json"))
			as_json = true;
		else
			argv[kept++] = argv[n];
	}
	for (i = 0; argv[0] != NULL && i < nitems(commands); i++) {
		if (!STREQ(argv[0], commands[i].word) ||
		    (commands[i].second != NULL &&
			(argv[1] == NULL ||
			    !STREQ(argv[1], commands[i].second))))
			continue;
		rest = argv + 1 + (commands[i].second != NULL);
		if (*rest == NULL || commands[i].rest != NULL)
			return commands[i].run(rest);
	}
	return usage(stderr);
}
