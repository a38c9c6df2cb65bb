/* Turns at a host, over all sessions. */
#include "common/includes.h"

#include "monitor/hub/hub.h"

static struct slot {
	char host[320];
	int64_t free_at;
} slots[1024];

/*
 * A new host takes the slot that is free soonest.  In a full table it waits
 * for that one, since forgetting a turn would be impolite.
 */
int
pace_serve(struct chan *c, struct msg *m)
{
	struct slot *s, *best = slots;
	int64_t now = loop_now(), wait;
	uint32_t after, longest;
	const char *host;

	if (msg_unpack(m, "suu", &host, &after, &longest) == -1)
		return -1;
	for (s = slots; s < slots + nitems(slots); s++) {
		if (strncmp(s->host, host, sizeof(s->host) - 1) == 0) {
			best = s;
			break;
		}
		if (s->free_at < best->free_at)
			best = s;
	}
	if ((wait = MAXIMUM(0, best->free_at - now)) <= longest) {
		strlcpy(best->host, host, sizeof(best->host));
		best->free_at = now + wait + after;
	}
	chan_send(c, M_PACED, -1, "u", (uint32_t)MINIMUM(wait, INT_MAX));
	return 0;
}
