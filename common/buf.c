#include "common/includes.h"

#include "common/buf.h"
#include "common/log.h"

#define BUF_CHUNK (64 * KIB)

struct buf {
	char *data;
	size_t off; /* first unread byte */
	size_t end; /* one past the last */
	size_t size;
	size_t max;
	bool failed;
};

struct buf *
buf_new(size_t max)
{
	struct buf *b = xcalloc(1, sizeof(*b));

	b->max = max;
	return b;
}

void
buf_reset(struct buf *b)
{
	free(b->data);
	*b = (struct buf){ .max = b->max };
}

void
buf_free(struct buf *b)
{
	if (b != NULL)
		free(b->data);
	free(b);
}

const char *
buf_data(const struct buf *b)
{
	return b->data == NULL ? "" : b->data + b->off;
}

size_t
buf_len(const struct buf *b)
{
	return b->end - b->off;
}

bool
buf_failed(const struct buf *b)
{
	return b->failed;
}

/* Returns room for len more bytes and a NUL, or NULL past the cap. */
static char *
buf_room(struct buf *b, size_t len)
{
	size_t have = buf_len(b);
	char *data;

	if (b->failed || len > b->max - have) {
		b->failed = true;
		errno = EMSGSIZE;
		return NULL;
	}
	if (b->data == NULL || len >= b->size - b->end) {
		b->size = have * 2 + len + 64;
		data = xcalloc(1, b->size);
		memcpy(data, buf_data(b), have);
		free(b->data);
		b->data = data;
		b->off = 0;
		b->end = have;
	}
	return b->data + b->end;
}

static void
buf_grew(struct buf *b, size_t len)
{
	b->end += len;
	b->data[b->end] = '\0';
}

void
buf_add(struct buf *b, const void *p, size_t len)
{
	char *room = buf_room(b, len);

	if (room != NULL) {
		memcpy(room, p, len);
		buf_grew(b, len);
	}
}

void
buf_adds(struct buf *b, const char *s)
{
	buf_add(b, s, strlen(s));
}

void
buf_addc(struct buf *b, int c)
{
	buf_add(b, &(char){ (char)c }, 1);
}

void
buf_addf(struct buf *b, const char *fmt, ...)
{
	va_list ap;
	char *s;

	va_start(ap, fmt);
	if (vasprintf(&s, fmt, ap) == -1) {
		b->failed = true;
	} else {
		buf_adds(b, s);
		free(s);
	}
	va_end(ap);
}

void
buf_truncate(struct buf *b, size_t len)
{
	if (len < buf_len(b)) {
		b->end = b->off;
		buf_grew(b, len);
	}
}

/* Consumes len bytes.  They stay where they are until the next write. */
const char *
buf_take(struct buf *b, size_t len)
{
	const char *p = buf_data(b);

	if (b->failed || len > buf_len(b)) {
		b->failed = true;
		return NULL;
	}
	b->off += len;
	return p;
}

/* As read(2); a full buffer gives EMSGSIZE. */
ssize_t
buf_read(struct buf *b, int fd)
{
	size_t len = MINIMUM(BUF_CHUNK, b->max - buf_len(b));
	char data[BUF_CHUNK];
	ssize_t n = buf_room(b, buf_len(b) == b->max) == NULL ?
	    -1 :
	    read(fd, data, len);

	if (n > 0)
		buf_add(b, data, (size_t)n);
	return n;
}

/* Reads to the end, and closes.  The -1 of a failed open keeps its errno. */
int
buf_load(struct buf *b, int fd)
{
	ssize_t n;

	if (fd == -1)
		return -1;
	while ((n = buf_read(b, fd)) > 0)
		continue;
	close(fd);
	return (int)n;
}

/* Writes out as much as fd takes without blocking. */
int
buf_write(struct buf *b, int fd)
{
	ssize_t n;

	while (!b->failed && buf_len(b) > 0) {
		if ((n = write(fd, buf_data(b), buf_len(b))) == -1)
			return errno == EAGAIN ? 0 : -1;
		b->off += (size_t)n;
	}
	if (b->failed)
		return -1;
	buf_reset(b);
	return 0;
}

void
buf_put_u32(struct buf *b, uint32_t v)
{
	buf_add(b, &v, sizeof(v));
}

void
buf_put_str(struct buf *b, const char *s)
{
	size_t len = strlen(s);

	buf_put_u32(b, (uint32_t)len);
	buf_add(b, s, len + 1);
}

uint32_t
buf_get_u32(struct buf *b)
{
	uint32_t v = 0;
	const char *p = buf_take(b, sizeof(v));

	if (p != NULL)
		memcpy(&v, p, sizeof(v));
	return v;
}

const char *
buf_get_str(struct buf *b)
{
	size_t len = buf_get_u32(b);
	const char *s = buf_take(b, len + 1);

	if (s != NULL && strnlen(s, len + 1) == len && len < UINT32_MAX)
		return s;
	b->failed = true;
	return "";
}

/* Bytes left over in a message are as wrong as bytes missing. */
int
buf_end(const struct buf *b)
{
	return b->failed || buf_len(b) != 0 ? -1 : 0;
}
