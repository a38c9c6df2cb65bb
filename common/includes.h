/* The system headers that nearly every file needs. */
#ifndef INCLUDES_H
#define INCLUDES_H

#include "config.h"

#include <sys/types.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <bsd/stdlib.h>
#include <bsd/string.h>
#include <bsd/sys/queue.h>

#define nitems(a)     (sizeof(a) / sizeof((a)[0]))
#define MINIMUM(a, b) ((a) < (b) ? (a) : (b))
#define MAXIMUM(a, b) ((a) > (b) ? (a) : (b))
#define STREQ(a, b)   (strcmp((a), (b)) == 0)
#define STARTS(s, p)  (strncmp((s), (p), strlen(p)) == 0)

#define PRINTF(f, a) __attribute__((format(printf, f, a)))
#define DEAD         __attribute__((noreturn))

#define KIB ((size_t)1024)
#define MIB (KIB * KIB)

#endif
