/* Red actions that wait for an operator: at most one a session. */
#include "common/includes.h"

#include "monitor/hub/hub.h"

void
pending_clear(struct session *s)
{
	buf_free(s->pending.body);
	free(s->pending.picture);
	s->pending = (struct pending){ 0 };
}

bool
pending_waits(const struct session *s)
{
	return s->pending.until > loop_now();
}

int
pending_serve(struct session *s, struct msg *m)
{
	struct pending *p = &s->pending;
	uint32_t ms;

	pending_clear(s);
	if (msg_unpack(m, "susssss", &p->id, &ms, &p->tool, &p->url, &p->target,
		&p->rule, &p->reason) == -1)
		return -1;
	p->until = *p->id == '\0' ? 0 : loop_now() + ms;
	p->picture = xstrdup(s->picture ? s->picture : "");
	p->body = m->body;
	m->body = NULL;
	return 0;
}

/* Returns NULL, or why nothing was decided. */
const char *
pending_decide(struct session *s, bool approved, const char *by)
{
	const struct pending *p = &s->pending;
	const char *error;

	error = audit_note(&(struct note){ approved ? "approve" : "deny", s->id,
			       s->account->user, by, .url = p->url,
			       .target = p->target, .rule = p->rule },
	    "{'id':%s,'tool':%s}", p->id, p->tool);
	if (error != NULL)
		return error;
	chan_send(s->chan, M_DECIDED, -1, "sus", p->id, approved, by);
	pending_clear(s);
	return NULL;
}
