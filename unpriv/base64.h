/* Whole files, and their base64.  No trusted program links this. */
#ifndef BYTES_H
#define BYTES_H

#include "common/buf.h"

int bytes_read(struct buf *out, int fd);
char *bytes_base64(const void *data, size_t len);

#endif
