/* One call of a tool, as it goes from the front to the monitor and driver. */
#ifndef CALL_H
#define CALL_H

#include "common/buf.h"
#include "common/tool.h"

/* Between the items of a list. */
#define CALL_SEPARATOR "\x1f"

/* Where the agent sent a NUL. */
#define CALL_NUL '\x1a'

struct call {
	enum tool tool;
	enum tool via;        /* the tool that this is a step of, or the same */
	char *arg[ARG_COUNT]; /* NULL if absent; a flag is "true" or "false" */
};

void call_set(struct call *c, enum arg arg, const char *value);
void call_clear(struct call *c);
void call_put(struct buf *b, const struct call *c);
int call_get(struct buf *b, struct call *c);

const char *call_text(const struct call *c, enum arg arg);
bool call_flag(const struct call *c, enum arg arg, bool otherwise);
int call_number(const struct call *c, enum arg arg, int otherwise);
char *call_item(const char **list);
void call_list_json(struct buf *b, const char *list);

#endif
