/* E-mail addresses, and phone, card, account and ID numbers, in text. */
#ifndef PERSONAL_H
#define PERSONAL_H

#include "common/buf.h"

/* Appends the text with each such item masked, unless the test admits it. */
void personal_mask(struct buf *out, const char *text,
    bool (*admit)(const char *, size_t, void *), void *arg);
char *personal_for_log(const char *text);

#endif
