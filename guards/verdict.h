/* What a guard or a zone rule decided, and why. */
#ifndef VERDICT_H
#define VERDICT_H

#include "common/tool.h"

struct verdict {
	enum zone zone;
	char rule[64];
	char message[1024];
	char remedy[1024]; /* what would really work */
};

int verdict_set(struct verdict *v, enum zone zone, const char *rule,
    const char *fmt, ...) PRINTF(4, 5);
int verdict_remedy(struct verdict *v, const char *fmt, ...) PRINTF(2, 3);

#endif
