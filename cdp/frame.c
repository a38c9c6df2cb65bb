/* Frames, and calling the page script (cdp/page/page.js) in one. */
#include "common/includes.h"

#include "cdp/driver.h"

struct frame *
frame_find(const struct tab *tab, const char *id)
{
	struct frame *f;

	TAILQ_FOREACH(f, &tab->frames, entry)
		if (f->present && STREQ(f->id, id))
			break;
	return f;
}

/* Forgets the worlds of a session's frames; or frees them, and absent ones. */
void
frame_forget(struct tab *tab, const struct session *s, bool free_them)
{
	struct frame *f, *next;

	TAILQ_FOREACH_SAFE(f, &tab->frames, entry, next) {
		if (f->session == s)
			f->context = 0;
		if (free_them && (f->session == s || !f->present)) {
			TAILQ_REMOVE(&tab->frames, f, entry);
			json_decref(f->known);
			free(f);
		}
	}
}

static void
frame_note(struct session *s, json_t *tree)
{
	const char *id = jsonx_str(tree, "frame.id"),
		   *loader = jsonx_str(tree, "frame.loaderId");
	struct frame *f;
	json_t *child;
	size_t i;

	TAILQ_FOREACH(f, &s->tab->frames, entry)
		if (STREQ(f->id, id))
			break;
	if (f == NULL) {
		f = xcalloc(1, sizeof(*f));
		f->known = json_object();
		strlcpy(f->id, id, sizeof(f->id));
		TAILQ_INSERT_TAIL(&s->tab->frames, f, entry);
	}
	if (f->session != s || !STREQ(f->loader, loader))
		f->context = 0;
	f->session = s;
	f->present = true;
	strlcpy(f->loader, loader, sizeof(f->loader));
	strlcpy(
	    f->parent, jsonx_str(tree, "frame.parentId"), sizeof(f->parent));
	strlcpy(f->origin, jsonx_str(tree, "frame.securityOrigin"),
	    sizeof(f->origin));
	if (!STARTS(f->origin, "http"))
		strlcpy(f->origin, "about:blank", sizeof(f->origin));
	json_array_foreach(jsonx_get(tree, "childFrames"), i, child)
		frame_note(s, child);
}

/* Asks each of a tab's processes for its frames.  Returns the top one. */
struct frame *
frame_refresh(struct tab *tab)
{
	struct session *s;
	struct frame *f;
	json_t *tree;
	unsigned int activity = tab->activity;

	/* Frames come and go with events, and a world that is lost is noticed.
	 */
	if (tab->refreshed == activity &&
	    (f = frame_find(tab, tab->id)) != NULL && f->context != 0 &&
	    TAILQ_NEXT(TAILQ_FIRST(&tab->frames), entry) == NULL) {
		strlcpy(driver.origin, f->origin, sizeof(driver.origin));
		return f;
	}
	tab->refreshed = activity;
	TAILQ_FOREACH(f, &tab->frames, entry)
		f->present = false;
	TAILQ_FOREACH(s, &driver.sessions, entry) {
		if (s->tab != tab)
			continue;
		if ((tree = link_call(s, CMD_FRAME_TREE, "")) != NULL)
			frame_note(s, jsonx_get(tree, "frameTree"));
		else if (s == tab->session)
			return NULL;
		else
			fail_clear();
	}
	if ((f = frame_find(tab, tab->id)) == NULL)
		link_trouble();
	else
		strlcpy(driver.origin, f->origin, sizeof(driver.origin));
	return f;
}

static int
frame_enter(struct frame *f)
{
	if (f->context != 0)
		return 0;
	if ((f->context =
		    jsonx_int(link_call(f->session, CMD_WORLD, "s", f->id),
			"executionContextId")) == 0)
		return link_trouble();
	f->probed = 0;
	f->document = 0;
	json_object_clear(f->known);
	link_send(f->session, CMD_INSTALL, "d", f->context);
	return 0;
}

/* Takes the options.  Calls on an object if one is given, else in the world. */
static json_t *
frame_invoke(struct frame *f, enum command c, const char *object,
    const char *op, json_t *options)
{
	struct buf *b = buf_new(SIZE_MAX);
	json_t *result = NULL;

	json_object_set_new(keep(options ? options : json_object()), "next",
	    json_integer(driver.next_ref));
	jsonx_dump(b, options);
	if (object != NULL)
		result =
		    link_call(f->session, c, "sss", op, buf_data(b), object);
	else if (frame_enter(f) == 0)
		result = link_call(
		    f->session, c, "ssd", op, buf_data(b), f->context);
	buf_free(b);
	if (result == NULL || jsonx_get(result, "exceptionDetails") != NULL) {
		f->context = 0;
		link_trouble();
		return NULL;
	}
	driver.next_ref =
	    MAXIMUM(driver.next_ref, jsonx_int(result, "result.value.next"));
	json_object_del(jsonx_get(result, "result.value"), "next");
	return jsonx_get(result, "result");
}

static json_t *
frame_checked(json_t *answer)
{
	if (jsonx_get(answer, "error") == NULL)
		return answer;
	fail_with(answer);
	return NULL;
}

/* The script's answer, even if that is an error. */
json_t *
frame_try(struct frame *f, const char *op, json_t *options)
{
	return jsonx_get(frame_invoke(f, CMD_CALL, NULL, op, options), "value");
}

json_t *
frame_call(struct frame *f, const char *op, json_t *options)
{
	return frame_checked(frame_try(f, op, options));
}

/* Calls with one of Chromium's nodes, which may be in a closed shadow root. */
json_t *
frame_call_on(struct frame *f, int node, const char *op, json_t *options)
{
	const char *object = "";

	if (frame_enter(f) == 0)
		object = jsonx_str(
		    link_call(f->session, CMD_RESOLVE, "dd", node, f->context),
		    "object.objectId");
	if (*object != '\0')
		return frame_checked(
		    jsonx_get(frame_invoke(f, CMD_CALL_ON, object, op, options),
			"value"));
	json_decref(options);
	link_trouble();
	return NULL;
}

const char *
frame_handle(struct frame *f, const char *op, json_t *options)
{
	const char *object =
	    jsonx_str(frame_invoke(f, CMD_CALL_FOR_HANDLE, NULL, op, options),
		"objectId");

	if (*object != '\0')
		return object;
	link_trouble();
	return NULL;
}

/* The frame that an <iframe> shows. */
struct frame *
frame_child(struct frame *f, const char *ref)
{
	const char *object =
	    frame_handle(f, "element", json_pack("{ss}", "ref", ref));
	struct frame *child = NULL;

	if (object != NULL)
		child = frame_find(f->session->tab,
		    jsonx_str(link_call(f->session, CMD_DESCRIBE, "s", object),
			"node.frameId"));
	if (child == NULL)
		link_trouble();
	return child;
}

/* Takes a point from a frame's viewport to the tab's. */
int
frame_lift(struct frame *f, double *x, double *y, bool check)
{
	struct frame *parent;
	json_t *owner, *point;

	for (; *f->parent != '\0'; f = parent) {
		if ((parent = frame_find(f->session->tab, f->parent)) == NULL)
			return link_trouble();
		if ((owner = link_call(parent->session, CMD_FRAME_OWNER, "s",
			 f->id)) == NULL ||
		    (point = frame_call_on(parent,
			 jsonx_int(owner, "backendNodeId"), "lift",
			 json_pack("{sf sf sb}", "x", *x, "y", *y, "check",
			     check))) == NULL)
			return -1;
		*x = jsonx_real(point, "x");
		*y = jsonx_real(point, "y");
	}
	return 0;
}
