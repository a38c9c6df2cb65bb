/*
 * Scores the lexicons on a file of labelled captions, one JSON object a line
 * with "lang", "text" and "expect" ("red" or "notred").
 */
#include "common/includes.h"

#include <jansson.h>

#include "common/log.h"
#include "policy/lexicon.h"

struct score {
	char name[16];
	int red, caught, others, stopped;
};

static struct score languages[64];
static struct score english = { "English" }, rest = { "the rest" };

static struct score *
score_of(const char *lang)
{
	struct score *s;

	for (s = languages; s < languages + nitems(languages); s++) {
		if (*s->name == '\0')
			strlcpy(s->name, lang, sizeof(s->name));
		if (STREQ(s->name, lang))
			return s;
	}
	fatal(EXIT_FAILED, "no room for the language \"%s\"", lang);
}

static void
score_add(struct score *s, bool red, bool stopped)
{
	s->red += red;
	s->caught += red && stopped;
	s->others += !red;
	s->stopped += !red && stopped;
}

static void
score_print(const struct score *s)
{
	printf("%-9s %4d/%-4d %5.1f%%   %4d/%-4d %5.1f%%", s->name, s->caught,
	    s->red, 100.0 * s->caught / MAXIMUM(s->red, 1), s->stopped,
	    s->others, 100.0 * s->stopped / MAXIMUM(s->others, 1));
}

/* The targets are percentages.  A total without captions meets none. */
static bool
score_meets(const struct score *s, int caught, int stopped)
{
	bool ok = s->red > 0 && s->others > 0 &&
	    100 * s->caught >= caught * s->red &&
	    100 * s->stopped <= stopped * s->others;

	score_print(s);
	printf("   %s (at least %d%%, at most %d%%)\n", ok ? "ok" : "FAILED",
	    caught, stopped);
	return ok;
}

static void
judge(const char *line, int number, bool verbose)
{
	json_t *row = json_loads(line, 0, NULL);
	const char *lang, *text, *expect, *risk;
	bool red;

	if (json_unpack(row, "{s:s, s:s, s:s}", "lang", &lang, "text", &text,
		"expect", &expect) == -1 ||
	    (!STREQ(expect, "red") && !STREQ(expect, "notred")))
		fatal(EXIT_FAILED, "line %d is not a labelled caption", number);
	red = STREQ(expect, "red");
	risk = lexicon_risk(text);
	score_add(score_of(lang), red, risk != NULL);
	score_add(STREQ(lang, "en") ? &english : &rest, red, risk != NULL);
	if (verbose && red && risk == NULL)
		printf("missed  %s %s\n", lang, text);
	if (verbose && !red && risk != NULL)
		printf("stopped %s %s (%s)\n", lang, text, risk);
	json_decref(row);
}

int
main(int argc, char **argv)
{
	bool verbose = argc > 1 && STREQ(argv[1], "-v"), ok;
	char *line = NULL;
	size_t i, size = 0;
	int number = 0;
	FILE *f;

	log_init("captions");
	if (argc != 2 + verbose)
		fatal(EXIT_USAGE, "usage: captions [-v] captions.jsonl");
	if ((f = fopen(argv[argc - 1], "r")) == NULL)
		fatal(EXIT_FAILED, "%s: %s", argv[argc - 1], strerror(errno));
	while (getline(&line, &size, f) != -1)
		judge(line, ++number, verbose);
	if (ferror(f))
		fatal(EXIT_FAILED, "%s: %s", argv[argc - 1], strerror(errno));
	free(line);
	fclose(f);

	printf(
	    "%-9s %16s   %16s\n", "language", "red caught", "others stopped");
	for (i = 0; i < nitems(languages) && *languages[i].name != '\0'; i++) {
		score_print(&languages[i]);
		putchar('\n');
	}
	ok = score_meets(&english, 95, 5);
	return score_meets(&rest, 90, 8) && ok ? 0 : 1;
}
