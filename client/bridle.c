#include "common/includes.h"

#include "client/client.h"

struct options options;

/* Whether argv[*i] is the option; its value follows it, or an equals sign. */
static bool
option(char **argv, int *i, const char *name, const char **value)
{
	size_t len = strlen(name);

	if (strncmp(argv[*i], name, len) != 0 ||
	    (argv[*i][len] != '\0' && argv[*i][len] != '='))
		return false;
	if ((*value = argv[*i][len] == '=' ? argv[*i] + len + 1 : argv[++*i]) ==
	    NULL)
		fatal(EXIT_USAGE, "%s needs a value", name);
	return true;
}

/* Takes out the options that every verb has, wherever they stand. */
static void
take_options(int argc, char **argv)
{
	const char *allow;
	int i, kept = 1;

	options.tools = "core";
	options.allows = xcalloc((size_t)argc, sizeof(*options.allows));
	for (i = 1; i < argc && !STREQ(argv[i], "--"); i++) {
		if (STREQ(argv[i], "--json"))
			options.json = true;
		else if (STREQ(argv[i], "--help") || STREQ(argv[i], "-h"))
			options.help = true;
		else if (option(argv, &i, "--allow", &allow))
			options.allows[options.nallows++] = allow;
		else if (!option(argv, &i, "-f", &options.conf) &&
		    !option(argv, &i, "--session", &options.session) &&
		    !option(argv, &i, "--dialect", &options.dialect) &&
		    !option(argv, &i, "--tools", &options.tools) &&
		    !option(argv, &i, "--output", &options.output) &&
		    !option(argv, &i, "-o", &options.output))
			argv[kept++] = argv[i];
	}
	while (i <= argc)
		argv[kept++] = argv[i++];
	if (!text_has_word("core all", options.tools))
		fatal(EXIT_USAGE, "--tools is core or all");
}

static int
run(char **argv)
{
	int tool;

	if (argv[0] != NULL && STREQ(argv[0], "help")) {
		options.help = true;
		argv++;
	}
	if (argv[0] == NULL || (options.help && STREQ(argv[0], "mcp"))) {
		help_general(options.help ? stdout : stderr);
		return options.help ? EXIT_DONE : EXIT_USAGE;
	}
	if (STREQ(argv[0], "--version") || STREQ(argv[0], "-V"))
		return puts(PACKAGE_STRING) == EOF;
	if (options.help && STREQ(argv[0], "reference")) {
		help_reference();
		return EXIT_DONE;
	}
	if (STREQ(argv[0], "mcp")) {
		if (argv[1] != NULL || options.session != NULL)
			fatal(EXIT_USAGE,
			    "usage: bridle mcp [-f CONF] [--allow "
			    "HOST:PORT]... [--dialect NAME] [--tools "
			    "core|all]");
		return stdio_serve();
	}
	if (STREQ(argv[0], "open"))
		return open_run(argv + 1);
	if (STREQ(argv[0], "session"))
		argv = saved_words(argv);
	argv = extra_words(argv);
	if ((tool = verb_find(argv[0])) == -1)
		return EXIT_USAGE;
	if (options.dialect != NULL)
		fatal(EXIT_USAGE, "--dialect is for \"bridle mcp\"");
	if (!options.help)
		return verb_run((enum tool)tool, argv + 1);
	help_tool((enum tool)tool);
	return EXIT_DONE;
}

int
main(int argc, char **argv)
{
	int status;

	log_init("bridle");
	take_options(argc, argv);
	status = run(argv + 1);
	if (fflush(stdout) == EOF && errno != EPIPE)
		fatal(EXIT_FAILED, "standard output: %m");
	return status;
}
