/*
 * A size-capped byte buffer.  Errors are sticky: after one, writes do
 * nothing and reads give zero or "", so a caller checks once, at the end.
 * The contents are always followed by a NUL.
 */
#ifndef BUF_H
#define BUF_H

struct buf;

struct buf *buf_new(size_t max);
void buf_free(struct buf *b);
void buf_reset(struct buf *b);

const char *buf_data(const struct buf *b);
size_t buf_len(const struct buf *b);
bool buf_failed(const struct buf *b);

void buf_add(struct buf *b, const void *p, size_t len);
void buf_adds(struct buf *b, const char *s);
void buf_addc(struct buf *b, int c);
void buf_addf(struct buf *b, const char *fmt, ...) PRINTF(2, 3);
void buf_truncate(struct buf *b, size_t len);
const char *buf_take(struct buf *b, size_t len);
ssize_t buf_read(struct buf *b, int fd);
int buf_load(struct buf *b, int fd);
int buf_write(struct buf *b, int fd);

/* The wire format: integers in host order, strings counted and terminated. */
void buf_put_u32(struct buf *b, uint32_t v);
void buf_put_str(struct buf *b, const char *s);
uint32_t buf_get_u32(struct buf *b);
const char *buf_get_str(struct buf *b);
int buf_end(const struct buf *b);

#endif
