/* What Allow, Deny and "Match origin" name. */
#ifndef PATTERN_H
#define PATTERN_H

#include "guards/dest.h"

struct pattern {
	struct dest dest; /* a port of 0 is any */
	bool wildcard;    /* *.DOMAIN */
	bool has_range;   /* an address, a range, or NAME to RANGE */
	struct cidr range;
};

const char *pattern_parse(struct pattern *p, const char *text, bool allow);
bool pattern_names(const struct pattern *p, const struct dest *d);
bool pattern_holds(
    const struct pattern *p, const struct addr *a, uint16_t port);
bool pattern_origin(const char *text, const char *url);

#endif
