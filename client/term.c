#include "common/includes.h"

#include "client/term.h"
#include "common/text.h"

static void
term_write(FILE *f, const char *s, const char *allowed)
{
	struct buf *b = buf_new(SIZE_MAX);
	uint32_t c;

	while (*s != '\0') {
		c = text_next(&s);
		if (c == '\r' && *allowed != '\0')
			c = *s == '\n' ? text_next(&s) : '\n';
		if (text_is_control(c) &&
		    (c > ' ' || strchr(allowed, (int)c) == NULL))
			buf_addf(b, "\\u%04x", c);
		else
			text_put(b, c);
	}
	fprintf(f, "%s\n", buf_data(b));
	buf_free(b);
}

/* One line, whatever is in the arguments. */
void
term_line(FILE *f, const char *fmt, ...)
{
	va_list ap;
	char *s;

	va_start(ap, fmt);
	if (vasprintf(&s, fmt, ap) != -1) {
		term_write(f, s, "");
		free(s);
	}
	va_end(ap);
}

void
term_text(FILE *f, const char *text)
{
	term_write(f, text, "\n\t");
}

void
term_json(FILE *f, const char *prefix, const json_t *value)
{
	struct buf *b = buf_new(SIZE_MAX);

	jsonx_dump(b, value);
	fprintf(f, "%s%s\n", prefix, buf_data(b));
	buf_free(b);
}
