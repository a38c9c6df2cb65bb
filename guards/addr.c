#include "common/includes.h"

#include "common/text.h"
#include "guards/addr.h"

static const struct addr mapped = { { [10] = 0xff, [11] = 0xff } };

/* The first range that holds an address decides. */
static const struct {
	const char *range;
	enum addr_class class;
} classes[] = {
	{ "0.0.0.0/8", ADDR_NEVER },
	{ "169.254.0.0/16", ADDR_NEVER },
	{ "224.0.0.0/4", ADDR_NEVER },
	{ "255.255.255.255", ADDR_NEVER },
	{ "10.0.0.0/8", ADDR_PRIVATE },
	{ "100.64.0.0/10", ADDR_PRIVATE },
	{ "127.0.0.0/8", ADDR_PRIVATE },
	{ "168.63.129.16", ADDR_PRIVATE }, /* Azure's host agent */
	{ "172.16.0.0/12", ADDR_PRIVATE },
	{ "192.0.0.0/24", ADDR_PRIVATE },
	{ "192.0.2.0/24", ADDR_PRIVATE },
	{ "192.88.99.0/24", ADDR_PRIVATE },
	{ "192.168.0.0/16", ADDR_PRIVATE },
	{ "198.18.0.0/15", ADDR_PRIVATE },
	{ "198.51.100.0/24", ADDR_PRIVATE },
	{ "203.0.113.0/24", ADDR_PRIVATE },
	{ "240.0.0.0/4", ADDR_PRIVATE },
	{ "0.0.0.0/0", ADDR_PUBLIC },

	{ "::", ADDR_NEVER },
	{ "fe80::/10", ADDR_NEVER },
	{ "ff00::/8", ADDR_NEVER },
	{ "64:ff9b::a9fe:0/112", ADDR_NEVER }, /* link-local through NAT64 */
	{ "2001::/23", ADDR_PRIVATE },
	{ "2001:db8::/32", ADDR_PRIVATE },
	{ "2002::/16", ADDR_PRIVATE },
	{ "3fff::/20", ADDR_PRIVATE },
	{ "2000::/3", ADDR_PUBLIC },
};

/* Takes only the one standard spelling of IPv4; see host.c for the others. */
int
addr_parse(struct addr *a, const char *text)
{
	*a = mapped;
	if (inet_pton(AF_INET, text, a->bytes + 12) == 1)
		return 0;
	return inet_pton(AF_INET6, text, a->bytes) == 1 ? 0 : -1;
}

bool
addr_is_v4(const struct addr *a)
{
	return memcmp(a, &mapped, 12) == 0;
}

const char *
addr_text(const struct addr *a, char text[ADDR_TEXT])
{
	if (addr_is_v4(a))
		return inet_ntop(AF_INET, a->bytes + 12, text, ADDR_TEXT);
	return inet_ntop(AF_INET6, a->bytes, text, ADDR_TEXT);
}

int
addr_from_sockaddr(struct addr *a, const struct sockaddr *sa)
{
	const union sockaddr_any *su = (const void *)sa;

	*a = mapped;
	if (sa != NULL && sa->sa_family == AF_INET)
		memcpy(a->bytes + 12, &su->in.sin_addr, 4);
	else if (sa != NULL && sa->sa_family == AF_INET6)
		memcpy(a->bytes, &su->in6.sin6_addr, 16);
	else
		return -1;
	return 0;
}

socklen_t
addr_to_sockaddr(const struct addr *a, uint16_t port, union sockaddr_any *su)
{
	if (addr_is_v4(a)) {
		su->in = (struct sockaddr_in){ .sin_family = AF_INET,
			.sin_port = htons(port) };
		memcpy(&su->in.sin_addr, a->bytes + 12, 4);
		return sizeof(su->in);
	}
	su->in6 = (struct sockaddr_in6){ .sin6_family = AF_INET6,
		.sin6_port = htons(port) };
	memcpy(&su->in6.sin6_addr, a->bytes, 16);
	return sizeof(su->in6);
}

enum addr_class
addr_classify(const struct addr *a)
{
	struct cidr c;
	size_t i;

	for (i = 0; i < nitems(classes); i++)
		if (cidr_parse(&c, classes[i].range) == 0 && cidr_has(&c, a))
			return classes[i].class;
	return ADDR_PRIVATE;
}

/* ADDRESS or ADDRESS/BITS. */
int
cidr_parse(struct cidr *c, const char *text)
{
	char copy[ADDR_TEXT + 4], *bits = copy;

	if (strlcpy(copy, text, sizeof(copy)) >= sizeof(copy) ||
	    addr_parse(&c->base, strsep(&bits, "/")) == -1)
		return -1;
	c->bits = 128;
	if (bits == NULL)
		return 0;
	if (!text_only(bits, TEXT_DIGITS, 3))
		return -1;
	c->bits = (unsigned int)strtoul(bits, NULL, 10) +
	    (strchr(copy, ':') ? 0 : 96);
	return c->bits <= 128 ? 0 : -1;
}

/* An IPv6 range holds no IPv4 address, though ::/0 spans the mapped ones. */
bool
cidr_has(const struct cidr *c, const struct addr *a)
{
	unsigned int whole = c->bits / 8, rest = c->bits % 8;

	if (addr_is_v4(a) != addr_is_v4(&c->base) ||
	    memcmp(&c->base, a, whole) != 0)
		return false;
	return rest == 0 ||
	    (c->base.bytes[whole] ^ a->bytes[whole]) >> (8 - rest) == 0;
}
