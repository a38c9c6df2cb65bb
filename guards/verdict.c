#include "common/includes.h"

#include "guards/verdict.h"

/*
 * Both return -1, so that a guard can refuse and return in one statement.  A
 * caller who needs no reason passes NULL.
 */
int
verdict_set(
    struct verdict *v, enum zone zone, const char *rule, const char *fmt, ...)
{
	va_list ap;

	if (v == NULL)
		return -1;
	v->zone = zone;
	strlcpy(v->rule, rule, sizeof(v->rule));
	strlcpy(v->remedy, "Nothing will make this run.", sizeof(v->remedy));
	va_start(ap, fmt);
	vsnprintf(v->message, sizeof(v->message), fmt, ap);
	va_end(ap);
	return -1;
}

int
verdict_remedy(struct verdict *v, const char *fmt, ...)
{
	va_list ap;

	if (v == NULL)
		return -1;
	va_start(ap, fmt);
	vsnprintf(v->remedy, sizeof(v->remedy), fmt, ap);
	va_end(ap);
	return -1;
}
