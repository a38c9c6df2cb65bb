/* Diagnostics, and the allocators that end the process when memory is out. */
#ifndef LOG_H
#define LOG_H

/* Exit statuses, the same in every program. */
enum { EXIT_DONE, EXIT_REFUSED, EXIT_USAGE, EXIT_FAILED, EXIT_NO_SERVICE };

void log_init(const char *name);
void log_mute(void);
void log_warn(const char *fmt, ...) PRINTF(1, 2);
DEAD void fatal(int status, const char *fmt, ...) PRINTF(2, 3);

void *xcalloc(size_t n, size_t size);
char *xstrdup(const char *s);
char *xasprintf(const char *fmt, ...) PRINTF(1, 2);

#endif
