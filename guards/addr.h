/* IP addresses and ranges, and which of them are public. */
#ifndef ADDR_H
#define ADDR_H

#include <arpa/inet.h>

/* IPv4 is kept in its mapped form, so both spellings are one address. */
struct addr {
	uint8_t bytes[16];
};

struct cidr {
	struct addr base;
	unsigned int bits;
};

enum addr_class {
	ADDR_PUBLIC,
	ADDR_PRIVATE, /* closed until an operator opens it */
	ADDR_NEVER    /* link-local, unspecified or multicast */
};

union sockaddr_any {
	struct sockaddr sa;
	struct sockaddr_in in;
	struct sockaddr_in6 in6;
};

#define ADDR_TEXT INET6_ADDRSTRLEN

int addr_parse(struct addr *a, const char *text);
const char *addr_text(const struct addr *a, char text[ADDR_TEXT]);
bool addr_is_v4(const struct addr *a);
int addr_from_sockaddr(struct addr *a, const struct sockaddr *sa);
socklen_t addr_to_sockaddr(
    const struct addr *a, uint16_t port, union sockaddr_any *su);
enum addr_class addr_classify(const struct addr *a);

int cidr_parse(struct cidr *c, const char *text);
bool cidr_has(const struct cidr *c, const struct addr *a);

#endif
