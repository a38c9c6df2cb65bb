#include "common/includes.h"

#include "policy/pattern.h"

static const char *
pattern_host(struct pattern *p, const char *text)
{
	*p = (struct pattern){ .wildcard = STARTS(text, "*.") };
	if (strstr(text, "://") != NULL)
		return "give HOST[:PORT], without a scheme or a path";
	if (strchr(text, '/') != NULL) {
		p->has_range = p->dest.is_addr = true;
		return cidr_parse(&p->range, text) == 0 ?
		    NULL :
		    "give a range such as 10.0.0.0/8, or a host without a path";
	}
	if (dest_parse(&p->dest, text + (p->wildcard ? 2 : 0)) == -1 ||
	    (p->wildcard && p->dest.is_addr))
		return "give HOST[:PORT], *.DOMAIN or a range; an address in "
		       "its usual form, and an international name in its xn-- "
		       "form";
	p->has_range = p->dest.is_addr;
	p->range = (struct cidr){ p->dest.addr, 128 };
	return NULL;
}

/* Returns why the text is no pattern, or NULL. */
const char *
pattern_parse(struct pattern *p, const char *text, bool allow)
{
	const char *to = strcasestr(text, " to "), *why;
	char host[DEST_TEXT + 3];

	snprintf(host, sizeof(host), "%.*s",
	    (int)(to ? (size_t)(to - text) : strlen(text)), text);
	if ((why = pattern_host(p, host)) != NULL)
		return why;
	if (to != NULL) {
		if (!allow || p->dest.is_addr)
			return "\"to\" belongs in \"Allow NAME to RANGE\"";
		if (cidr_parse(&p->range, to + strlen(" to ")) == -1)
			return "give an address or a range after \"to\"";
		p->has_range = true;
	}
	/*
	 * A range that only starts in such space, as 0.0.0.0/0 does, is fine.
	 */
	if (allow && p->has_range &&
	    addr_classify(&p->range.base) == ADDR_NEVER &&
	    p->range.bits >= (addr_is_v4(&p->range.base) ? 104 : 8))
		return "link-local, multicast and unspecified addresses cannot "
		       "be opened";
	return NULL;
}

bool
pattern_holds(const struct pattern *p, const struct addr *a, uint16_t port)
{
	return p->has_range && cidr_has(&p->range, a) &&
	    (p->dest.port == 0 || p->dest.port == port);
}

/* A name matches only URLs that spell a name, an address only an address. */
bool
pattern_names(const struct pattern *p, const struct dest *d)
{
	if (p->dest.is_addr || d->is_addr)
		return p->dest.is_addr && d->is_addr &&
		    pattern_holds(p, &d->addr, d->port);
	return (p->dest.port == 0 || p->dest.port == d->port) &&
	    dest_within(d, p->dest.host) &&
	    p->wildcard != STREQ(d->host, p->dest.host);
}

/*
 * Whether a URL matches [SCHEME://]HOST[:PORT]; without one, whether any can.
 */
bool
pattern_origin(const char *text, const char *url)
{
	const char *scheme = STARTS(text, "https://") ? "https://" :
	    STARTS(text, "http://")                   ? "http://" :
							"";
	struct pattern p;
	struct dest d;

	if (STREQ(text, "*"))
		return true;
	if (pattern_host(&p, text + strlen(scheme)) != NULL)
		return false;
	if (*scheme != '\0' && p.dest.port == 0)
		p.dest.port = STREQ(scheme, "http://") ? 80 : 443;
	return url == NULL ||
	    (STARTS(url, scheme) && dest_of_url(&d, url, NULL) == 0 &&
		pattern_names(&p, &d));
}
