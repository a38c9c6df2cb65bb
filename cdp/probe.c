/*
 * Two things that a script cannot see and DevTools can: closed shadow roots,
 * and which elements have listeners.  The page script is told of both.
 */
#include "common/includes.h"

#include "cdp/driver.h"

/* Each costs two round trips, so a look at a page introduces no more. */
#define ROOTS_MAX     500
#define LISTENERS_MAX 100

static void
probe_introduce(struct frame *f, int node, const char *op, int *budget)
{
	char key[32];

	snprintf(key, sizeof(key), "%d", node);
	if (node == 0 || *budget == 0 || json_object_get(f->known, key) != NULL)
		return;
	--*budget;
	json_object_set_new(f->known, key, json_true());
	frame_call_on(f, node, op, json_object());
}

/* Frames within are left out: each is probed in its own world. */
static void
probe_roots(struct frame *f, json_t *node, int *budget)
{
	json_t *child;
	size_t i;

	if (STREQ(jsonx_str(node, "shadowRootType"), "closed"))
		probe_introduce(
		    f, jsonx_int(node, "backendNodeId"), "closedRoot", budget);
	json_array_foreach(jsonx_get(node, "shadowRoots"), i, child)
		if (!STREQ(jsonx_str(child, "shadowRootType"), "user-agent"))
			probe_roots(f, child, budget);
	json_array_foreach(jsonx_get(node, "children"), i, child)
		probe_roots(f, child, budget);
}

/*
 * Frames of one origin share our world.  A node of theirs that is first met
 * from here would get this frame's prototypes, and fail every instanceof at
 * home.
 */
static bool
probe_shares_world(const struct frame *f)
{
	const struct frame *other;

	TAILQ_FOREACH(other, &f->session->tab->frames, entry)
		if (other->present && other->session == f->session &&
		    STREQ(other->parent, f->id))
			return true;
	return false;
}

/*
 * The question is put from the page's own world.  Put from ours, it leaves
 * every element that has a listener with a wrapper of another world.
 */
static void
probe_listeners(struct frame *f)
{
	struct session *s = f->session;
	int budget = LISTENERS_MAX;
	json_t *answer, *listener;
	size_t i;

	answer = link_call(s, CMD_RESOLVE_IN_PAGE, "d", f->document);
	answer = link_call(s, CMD_LISTENERS, "sd",
	    jsonx_str(answer, "object.objectId"), !probe_shares_world(f));
	json_array_foreach(jsonx_get(answer, "listeners"), i, listener)
		if (text_has_word("click dblclick mousedown pointerdown",
			jsonx_str(listener, "type")))
			probe_introduce(f, jsonx_int(listener, "backendNodeId"),
			    "listener", &budget);
}

/* What fails here is only not seen, so it is no error. */
static void
probe(struct frame *f, bool listeners)
{
	const char *document, *markup;
	int roots = ROOTS_MAX;

	if ((f->context != 0 && f->probed == driver.calls &&
		f->heard >= listeners) ||
	    *driver.code != '\0')
		return;
	if ((f->context == 0 || f->document == 0) &&
	    (document = frame_handle(f, "document", json_object())) != NULL)
		f->document = jsonx_int(
		    link_call(f->session, CMD_DESCRIBE, "s", document),
		    "node.backendNodeId");
	if (f->context != 0 && f->document != 0) {
		f->probed = driver.calls;
		f->heard = listeners;
		/* The markup is far cheaper than the tree, and tells if that is
		 * needed. */
		if ((markup = link_raw(
			 f->session, CMD_MARKUP, "d", f->document)) != NULL &&
		    strstr(markup, "shadowrootmode=\\\"closed") != NULL)
			probe_roots(f,
			    jsonx_get(link_call(f->session, CMD_DESCRIBE_DEEP,
					  "d", f->document),
				"node"),
			    &roots);
		if (listeners)
			probe_listeners(f);
	}
	fail_clear();
}

/* Enough to find every element. */
void
probe_frame(struct frame *f)
{
	probe(f, false);
}

/* Enough to say what can be clicked, too. */
void
probe_controls(struct frame *f)
{
	probe(f, true);
}
