#include "common/includes.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <utf8proc.h>

#include "common/log.h"
#include "common/text.h"
#include "policy/phrase.h"

struct phrase {
	pcre2_code *code;
};

struct phrase *
phrase_compile(const char *regex, const char **why)
{
	static PCRE2_UCHAR message[128];
	struct phrase *p = xcalloc(1, sizeof(*p));
	PCRE2_SIZE offset;
	int error;

	p->code = pcre2_compile((PCRE2_SPTR)regex, PCRE2_ZERO_TERMINATED,
	    PCRE2_UTF | PCRE2_UCP | PCRE2_CASELESS | PCRE2_DOLLAR_ENDONLY |
		PCRE2_MATCH_INVALID_UTF,
	    &error, &offset, NULL);
	if (p->code != NULL)
		return p;
	pcre2_get_error_message(error, message, sizeof(message));
	*why = (const char *)message;
	free(p);
	return NULL;
}

void
phrase_free(struct phrase *p)
{
	if (p != NULL)
		pcre2_code_free(p->code);
	free(p);
}

/* 1 and where it matched; 0; or -1 if the search ran into a limit. */
int
phrase_find(const struct phrase *p, const char *text, size_t span[2])
{
	pcre2_match_context *limits = pcre2_match_context_create(NULL);
	pcre2_match_data *data = pcre2_match_data_create(1, NULL);
	int rv = -1;

	if (limits != NULL && data != NULL) {
		pcre2_set_heap_limit(limits, 1024);
		pcre2_set_match_limit(limits, 200000);
		rv = pcre2_match(p->code, (PCRE2_SPTR)text,
		    PCRE2_ZERO_TERMINATED, 0, 0, data, limits);
		if (rv >= 0)
			memcpy(span, pcre2_get_ovector_pointer(data),
			    2 * sizeof(*span));
		rv = rv >= 0 ? 1 : rv == PCRE2_ERROR_NOMATCH ? 0 : -1;
	}
	pcre2_match_data_free(data);
	pcre2_match_context_free(limits);
	return rv;
}

static bool
phrase_is_word(uint32_t c)
{
	utf8proc_category_t category = utf8proc_category((int32_t)c);

	return category >= UTF8PROC_CATEGORY_LU &&
	    category <= UTF8PROC_CATEGORY_NO;
}

/*
 * Folds case, width and accents, drops what is invisible and apostrophes, and
 * leaves single spaces between words: "No, DON'T!" is "no dont".
 */
char *
phrase_normalize(const char *text)
{
	struct buf *b = buf_new(SIZE_MAX);
	utf8proc_uint8_t *folded;
	const char *s;
	char *result;
	bool gap = false;
	uint32_t c;

	while (*text != '\0')
		text_put(b, text_next(&text));
	if (utf8proc_map((const uint8_t *)buf_data(b), 0, &folded,
		UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
		    UTF8PROC_CASEFOLD | UTF8PROC_IGNORE | UTF8PROC_STRIPMARK) <
	    0)
		fatal(EXIT_FAILED, "out of memory");
	buf_reset(b);
	for (s = (const char *)folded; *s != '\0';) {
		if (phrase_is_word(c = text_next(&s))) {
			buf_adds(b, gap && buf_len(b) > 0 ? " " : "");
			text_put(b, c);
			gap = false;
		} else if (c != '\'' && c != 0x2019) {
			gap = true;
		}
	}
	result = xstrdup(buf_data(b));
	free(folded);
	buf_free(b);
	return result;
}
