/* UTF-8 text, and JSON written from it. */
#ifndef TEXT_H
#define TEXT_H

#include "common/buf.h"

#define TEXT_INVALID 0xfffd

uint32_t text_next(const char **s);
void text_put(struct buf *b, uint32_t c);
size_t text_length(const char *s);
size_t text_prefix(const char *s, size_t chars);
bool text_is_control(uint32_t c);
bool text_only(const char *s, const char *set, size_t max);
bool text_has_word(const char *list, const char *word);
size_t text_distance(const char *a, const char *b);

/*
 * Appends JSON.  In the format, ' stands for ", and each of these takes an
 * argument: %s a string, quoted (NULL gives null); %d an int; %b a truth
 * value; %r a string that is JSON already.
 */
void text_json(struct buf *b, const char *fmt, ...);
void text_vjson(struct buf *b, const char *fmt, va_list ap);

#define TEXT_DIGITS "0123456789"
#define TEXT_LOWER  "abcdefghijklmnopqrstuvwxyz"
#define TEXT_UPPER  "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define TEXT_ALNUM  TEXT_DIGITS TEXT_LOWER TEXT_UPPER

#endif
