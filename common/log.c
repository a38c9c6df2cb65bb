#include "common/includes.h"

#include <sys/prctl.h>

#include "common/log.h"

static const char *log_name = "bridle";
static int log_fd = STDERR_FILENO;

void
log_init(const char *name)
{
	log_name = name;
	/* A program run from a descriptor is otherwise named by its number. */
	prctl(PR_SET_NAME, name);
	signal(SIGPIPE, SIG_IGN);
}

/* For a process that has closed its standard error. */
void
log_mute(void)
{
	log_fd = -1;
}

/* One write(2) and no stdio, so that it works under every filter. */
static PRINTF(1, 0) void log_write(const char *fmt, va_list ap)
{
	char line[2048];
	size_t len;

	len = (size_t)snprintf(line, sizeof(line), "%s: ", log_name);
	vsnprintf(line + len, sizeof(line) - len - 1, fmt, ap);
	for (; line[len] != '\0'; len++)
		if (iscntrl((unsigned char)line[len]))
			line[len] = '?';
	line[len++] = '\n';
	if (write(log_fd, line, len) == -1)
		return;
}

void
log_warn(const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	log_write(fmt, ap);
	va_end(ap);
}

void
fatal(int status, const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	log_write(fmt, ap);
	va_end(ap);
	exit(status);
}

static void *
checked(void *p)
{
	if (p == NULL)
		fatal(EXIT_FAILED, "out of memory");
	return p;
}

void *
xcalloc(size_t n, size_t size)
{
	return checked(calloc(n, size));
}

char *
xstrdup(const char *s)
{
	return checked(strdup(s));
}

char *
xasprintf(const char *fmt, ...)
{
	va_list ap;
	char *s;

	va_start(ap, fmt);
	if (vasprintf(&s, fmt, ap) == -1)
		s = NULL;
	va_end(ap);
	return checked(s);
}
