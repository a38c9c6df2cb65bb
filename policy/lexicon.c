#include "common/includes.h"

#include "common/log.h"
#include "policy/lexicon.h"
#include "policy/phrase.h"

/* Every file of policy/lexicon, embedded by the build. */
extern const char lexicon_text[];

struct entry {
	TAILQ_ENTRY(entry) entry;
	char kind[16];
	bool red;
	struct phrase *phrase;
};

static TAILQ_HEAD(, entry) entries = TAILQ_HEAD_INITIALIZER(entries);

/* A line is "KIND REGEX", or "red:NAME REGEX"; it matches whole words. */
static void
lexicon_add(char *line)
{
	struct entry *e = xcalloc(1, sizeof(*e));
	const char *kind = strsep(&line, " \t"), *why = "it is empty";
	char *regex;

	e->red = STARTS(kind, "red:");
	strlcpy(e->kind, kind + (e->red ? strlen("red:") : 0), sizeof(e->kind));
	if (line != NULL) {
		regex = xasprintf(
		    "(?<![^ ])(?:%s)(?![^ ])", line + strspn(line, " \t"));
		e->phrase = phrase_compile(regex, &why);
		free(regex);
	}
	if (e->phrase == NULL)
		fatal(EXIT_FAILED, "bad \"%s\" line in the lexicon: %s", kind,
		    why);
	TAILQ_INSERT_TAIL(&entries, e, entry);
}

static void
lexicon_load(void)
{
	char *copy, *rest, *line;

	if (!TAILQ_EMPTY(&entries))
		return;
	for (copy = rest = xstrdup(lexicon_text);
	     (line = strsep(&rest, "\n")) != NULL;)
		if (*line != '\0' && *line != '#')
			lexicon_add(line);
	free(copy);
}

/*
 * Names the risk in a caption, or returns NULL.  Harmless phrases are struck
 * out first, so that "Order history" is not red and cannot excuse "Order
 * history: delete" either.  A search that fails counts as a risk.
 */
const char *
lexicon_risk(const char *text)
{
	char *words = phrase_normalize(text);
	const char *risk = NULL;
	const struct entry *e;
	size_t span[2];

	lexicon_load();
	TAILQ_FOREACH(e, &entries, entry)
		while (STREQ(e->kind, "harmless") &&
		    phrase_find(e->phrase, words, span) == 1 &&
		    span[1] > span[0])
			memset(words + span[0], '-', span[1] - span[0]);
	TAILQ_FOREACH(e, &entries, entry)
		if (risk == NULL && e->red &&
		    phrase_find(e->phrase, words, span) != 0)
			risk = e->kind;
	free(words);
	return risk;
}

/* Whether a caption has a phrase of one of the kinds that are not red. */
bool
lexicon_is(const char *kind, const char *text)
{
	char *words = phrase_normalize(text);
	const struct entry *e;
	bool found = false;
	size_t span[2];

	lexicon_load();
	TAILQ_FOREACH(e, &entries, entry)
		if (!found && !e->red && STREQ(e->kind, kind))
			found = phrase_find(e->phrase, words, span) == 1;
	free(words);
	return found;
}
