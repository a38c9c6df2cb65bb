/* Reading the audit log, straight from its files. */
#include "common/includes.h"

#include <sys/file.h>

#include <glob.h>
#include <sodium.h>

#include "client/bridlectl.h"
#include "common/auditfmt.h"
#include "common/text.h"

#define FIELDS                                                               \
	"sessionId requestId tool zone result principal rule url timestamp " \
	"verifiedBy"

#define PICTURES "audit/" AUDIT_PICTURES "/"

struct line {
	const char *file;
	size_t number;
	const char *text; /* without the comma and the newline that end it */
	bool comma, last;
};

typedef void visit_fn(const struct line *, void *);

static bool as_html;

/* Reads a file under the writers' lock, so that it never ends in mid-record. */
static char *
trail_read(int dir, const char *name, size_t *len)
{
	struct buf *b = buf_new(SIZE_MAX);
	char *text;

	flock(dir, LOCK_SH);
	if (buf_load(b, openat(dir, name, O_RDONLY | O_CLOEXEC)) == -1)
		fatal(EXIT_FAILED, "%s: %m", name);
	flock(dir, LOCK_UN);
	*len = buf_len(b);
	text = memcpy(xcalloc(1, *len + 1), buf_data(b), *len);
	buf_free(b);
	return text;
}

static void
trail_file(int dir, const char *name, visit_fn *visit, void *arg)
{
	struct line line = { name };
	size_t len, i;
	char *text = trail_read(dir, name, &len), *rest = text, *s;

	/* A NUL must not hide what follows it. */
	for (i = 0; i < len; i++)
		if (text[i] == '\0')
			text[i] = '?';
	while (
	    (s = strsep(&rest, "\n")) != NULL && (rest != NULL || *s != '\0')) {
		if ((line.comma = *s != '\0' && s[strlen(s) - 1] == ','))
			s[strlen(s) - 1] = '\0';
		line.text = s;
		line.number++;
		line.last = rest == NULL || *rest == '\0';
		visit(&line, arg);
	}
	free(text);
}

/* Visits every line of the latest so many files, oldest first. */
static void
trail_walk(size_t files, visit_fn *visit, void *arg)
{
	static int dir = -1;
	glob_t g = { 0 };
	char *path;
	size_t i;

	if (dir == -1) {
		path = xasprintf("%s/audit", data_directory());
		if ((dir = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) ==
			-1 ||
		    fchdir(dir) == -1)
			fatal(errno == EACCES ? EXIT_REFUSED : EXIT_FAILED,
			    "%s: %m; set BRIDLE_DATA_DIR if the log is "
			    "elsewhere",
			    path);
		free(path);
	}
	glob(AUDIT_GLOB, 0, NULL, &g);
	for (i = g.gl_pathc - MINIMUM(files, g.gl_pathc); i < g.gl_pathc; i++)
		trail_file(dir, g.gl_pathv[i], visit, arg);
	globfree(&g);
}

static json_t *
trail_record(const struct line *line)
{
	return STARTS(line->text, AUDIT_START) ?
	    jsonx_parse(line->text, strlen(line->text)) :
	    NULL;
}

/*
 * Reads a record's picture, "before" or "after", from the log's directory,
 * which is the working one.  Returns NULL, or what is wrong with the picture.
 */
const char *
trail_picture(const json_t *r, const char *which, struct buf *jpeg)
{
	const json_t *pictures = jsonx_get(r, "screenshots");
	const char *path = jsonx_str(pictures, which);
	uint8_t hash[crypto_hash_sha256_BYTES];
	char hex[AUDIT_HEX + 1], name[16];
	int fd, rv;

	buf_reset(jpeg);
	if (*path == '\0')
		return NULL;
	if (!STARTS(path, PICTURES) || strstr(path, "..") != NULL)
		return "is outside the log";
	if ((fd = open(path + strlen("audit/"),
		 O_RDONLY | O_NONBLOCK | O_CLOEXEC)) == -1)
		return errno == ENOENT ? "was removed" : "cannot be read";
	rv = buf_load(jpeg, fd);
	crypto_hash_sha256(
	    hash, (const uint8_t *)buf_data(jpeg), buf_len(jpeg));
	sodium_bin2hex(hex, sizeof(hex), hash, sizeof(hash));
	snprintf(name, sizeof(name), "%sHash", which);
	return rv == 0 && STREQ(hex, jsonx_str(pictures, name)) ? NULL :
								  "was edited";
}

static void
trail_print(json_t *r)
{
	const char *what = jsonx_str(r, "target"), *rule = jsonx_str(r, "rule"),
		   *by = jsonx_str(r, "verifiedBy");

	if (*what == '\0')
		what = jsonx_str(r, "url");
	if (*what == '\0')
		what = jsonx_str(r,
		    *jsonx_str(r, "parameters.url") ? "parameters.url" :
						      "error");
	if (as_html)
		html_record(r);
	else if (as_json)
		term_json(stdout, "", r);
	else
		term_line(stdout, "%.19s %.8s %-6s %-7s %-10s %s%s%s%s%s%s",
		    jsonx_str(r, "timestamp"), jsonx_str(r, "sessionId"),
		    jsonx_str(r, "zone"), jsonx_str(r, "result"),
		    jsonx_str(r, "tool"), what, *rule ? " [" : "", rule,
		    *rule ? "]" : "", *by ? " by " : "", by);
}

/* A filter's value is the start of the field's: --timestamp 2026-12 will do. */
static void
show_line(const struct line *line, void *arg)
{
	json_t *r = trail_record(line);
	char **filter = arg;

	while (
	    *filter != NULL && STARTS(jsonx_str(r, filter[0] + 2), filter[1]))
		filter += 2;
	if (r != NULL && *filter == NULL)
		trail_print(r);
	json_decref(r);
}

int
trail_show(char **argv)
{
	char **filter, **kept = argv;

	for (filter = argv; *filter != NULL; filter++) {
		if (STREQ(*filter, "--html"))
			as_html = true;
		else
			*kept++ = *filter;
	}
	*kept = NULL;
	for (filter = argv; *filter != NULL; filter += 2)
		if (!STARTS(*filter, "--") ||
		    !text_has_word(FIELDS, *filter + 2) || filter[1] == NULL)
			fatal(EXIT_USAGE,
			    "a filter is --FIELD VALUE, with one of: " FIELDS);
	/* This reads no file, but fails if there is no log. */
	trail_walk(0, show_line, argv);
	if (as_html)
		html_begin();
	trail_walk(SIZE_MAX, show_line, argv);
	if (as_html)
		html_end();
	return fflush(stdout) == 0 ? EXIT_DONE : EXIT_FAILED;
}

struct tail {
	json_t *records;
	size_t count;
	char hash[AUDIT_HEX + 1]; /* of the last one printed */
};

static void
tail_line(const struct line *line, void *arg)
{
	struct tail *t = arg;

	if (!STARTS(line->text, AUDIT_START))
		return;
	json_array_append_new(t->records, json_string_nocheck(line->text));
	if (*t->hash != '\0' && strlen(line->text) > AUDIT_SEAL_LEN &&
	    strstr(strchr(line->text, '\0') - AUDIT_SEAL_LEN, t->hash) != NULL)
		json_array_clear(t->records);
	if (json_array_size(t->records) > t->count)
		json_array_remove(t->records, 0);
}

int
trail_tail(char **argv)
{
	struct tail t = { json_array(), 10, "" };
	json_t *text, *r;
	bool follow = false;
	size_t i;

	for (; *argv != NULL; argv++) {
		if (STREQ(*argv, "-f"))
			follow = true;
		else if (!STREQ(*argv++, "-n") || *argv == NULL ||
		    (t.count = (size_t)strtonum(*argv, 1, 100000, NULL)) == 0)
			fatal(EXIT_USAGE,
			    "usage: bridlectl audit tail [-f] [-n COUNT]");
	}
	do {
		trail_walk(*t.hash != '\0' ? 2 : SIZE_MAX, tail_line, &t);
		json_array_foreach(t.records, i, text) {
			trail_print(r = trail_record(&(struct line){
					.text = json_string_value(text) }));
			strlcpy(t.hash, jsonx_str(r, "hash"), sizeof(t.hash));
			json_decref(r);
		}
		json_array_clear(t.records);
		t.count = SIZE_MAX;
	} while (follow && fflush(stdout) == 0 && poll(NULL, 0, 500) == 0);
	json_decref(t.records);
	return EXIT_DONE;
}

struct chain {
	char hash[AUDIT_HEX + 1];
	const char *anchor; /* a hash that must turn up, until it has */
	size_t records, pictures;
	bool open; /* another record must follow */

	/* Of a log that does not start at its beginning. */
	char start[AUDIT_HEX + 1]; /* cleared by the record of its pruning */
	char first[NAME_MAX + 1];
};

/* Just after midnight, a record's picture is of the day that may be pruned. */
static void
verify_picture(
    const struct line *line, struct chain *c, json_t *r, const char *which)
{
	const char *path = jsonx_str(jsonx_get(r, "screenshots"), which),
		   *fault;
	struct buf *jpeg = buf_new(64 * MIB);

	if ((fault = trail_picture(r, which, jpeg)) != NULL &&
	    !(*c->first != '\0' && STREQ(fault, "was removed") &&
		strncmp(path + strlen(PICTURES),
		    c->first + strlen(AUDIT_PREFIX), 10) < 0))
		fatal(EXIT_REFUSED, "%s:%zu: the picture %s %s", line->file,
		    line->number, path, fault);
	c->pictures += buf_len(jpeg) > 0;
	buf_free(jpeg);
}

/* What came before the first record must have been pruned, on the record. */
static void
verify_start(const struct line *line, struct chain *c, json_t *r)
{
	if (c->records == 0 && !STREQ(jsonx_str(r, "prev"), c->hash)) {
		strlcpy(c->hash, jsonx_str(r, "prev"), sizeof(c->hash));
		strlcpy(
		    c->start, *c->hash ? c->hash : "none", sizeof(c->start));
		strlcpy(c->first, line->file, sizeof(c->first));
	}
	if (STREQ(jsonx_str(r, "tool"), "prune") &&
	    STREQ(jsonx_str(r, "parameters.hash"), c->start))
		*c->start = '\0';
	if (c->anchor != NULL && strcasecmp(c->anchor, c->hash) == 0)
		c->anchor = NULL;
}

static void
verify_record(const struct line *line, struct chain *c)
{
	uint8_t hash[crypto_hash_sha256_BYTES];
	size_t len = strlen(line->text);
	json_t *r = trail_record(line);
	char seal[AUDIT_SEAL_LEN + 1];

	if (r == NULL || len < AUDIT_SEAL_LEN || !c->open)
		fatal(EXIT_REFUSED,
		    "%s:%zu: this is not a record as Bridle writes them",
		    line->file, line->number);
	if (jsonx_int(r, "version") > AUDIT_VERSION)
		fatal(EXIT_FAILED,
		    "%s:%zu: the record is of a later version of Bridle",
		    line->file, line->number);
	verify_start(line, c, r);
	if (!STREQ(jsonx_str(r, "prev"), c->hash))
		fatal(EXIT_REFUSED,
		    "%s:%zu: the chain is broken: a record before this one was "
		    "removed or moved",
		    line->file, line->number);
	crypto_hash_sha256(
	    hash, (const uint8_t *)line->text, len - AUDIT_SEAL_LEN);
	snprintf(seal, sizeof(seal), AUDIT_HASH "%s\"}",
	    sodium_bin2hex(c->hash, sizeof(c->hash), hash, sizeof(hash)));
	if (!STREQ(line->text + len - AUDIT_SEAL_LEN, seal))
		fatal(EXIT_REFUSED,
		    "%s:%zu: the record was edited: it does not match its hash",
		    line->file, line->number);
	if (c->anchor != NULL && strcasecmp(c->anchor, c->hash) == 0)
		c->anchor = NULL;
	verify_picture(line, c, r, "before");
	verify_picture(line, c, r, "after");
	c->records++;
	c->open = line->comma;
	json_decref(r);
}

static void
verify_line(const struct line *line, void *arg)
{
	struct chain *c = arg;

	if (line->number > 1 && !line->last)
		verify_record(line, c);
	else if (line->comma || !STREQ(line->text, line->last ? "]" : "[") ||
	    c->open || (line->last && line->number == 1))
		fatal(EXIT_REFUSED,
		    "%s:%zu: the file is cut short, or is not Bridle's",
		    line->file, line->number);
	else
		c->open = !line->last;
}

int
trail_verify(char **argv)
{
	struct chain c = { AUDIT_GENESIS, argv[0] };

	if (argv[0] != NULL &&
	    (argv[1] != NULL || strlen(argv[0]) != AUDIT_HEX))
		fatal(EXIT_USAGE,
		    "usage: bridlectl audit verify [HASH], where HASH is a "
		    "record's, kept elsewhere");
	trail_walk(SIZE_MAX, verify_line, &c);
	if (*c.start != '\0')
		fatal(EXIT_REFUSED,
		    "%s:2: the chain is broken: what came before this record "
		    "was removed or moved, and no record says that it was "
		    "pruned",
		    c.first);
	if (c.anchor != NULL)
		fatal(EXIT_REFUSED,
		    "no record has the hash %s: the log was cut short or "
		    "rewritten, or that record is pruned",
		    c.anchor);
	printf(as_json ?
		"{\"records\":%zu,\"pictures\":%zu,\"hash\":\"%s\"}\n" :
		"%zu records verify, with %zu pictures; the last hash is %s\n",
	    c.records, c.pictures, c.hash);
	return EXIT_DONE;
}
