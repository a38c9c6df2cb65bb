/* The isolated worlds in which the gate and the interpreter run. */
#include "common/includes.h"

#include "monitor/session/monitor.h"

/* Its script is there if this gives an object. */
static int
world_find(const struct world *w, const char *target, char object[ID_SIZE])
{
	return scan_string(
	    scan_get(
		browser_call(target, "Runtime.evaluate",
		    "'expression':%s,'contextId':%d,'objectGroup':'driver'",
		    w->entry, w->context),
		"result.objectId"),
	    object, ID_SIZE);
}

/*
 * Sees that a frame has the world and its script, and sets its context.  The
 * latest frame is not asked again until one of its process's worlds has ended.
 */
int
world_enter(struct world *w, const char *target, const char *frame)
{
	const struct target *t = target_by_session(target);
	char here[sizeof(w->latest)], object[ID_SIZE];

	if (t == NULL || strlen(frame) >= ID_SIZE)
		return -1;
	snprintf(here, sizeof(here), "%s %s %u %u", t->session, frame,
	    t->commits, t->losses);
	if (STREQ(here, w->latest))
		return 0;
	*w->latest = '\0';
	if ((w->context = scan_number(
		 scan_get(browser_call(target, "Page.createIsolatedWorld",
			      "'frameId':%s,'worldName':%s", frame, w->name),
		     "executionContextId"))) == -1)
		return -1;
	if (world_find(w, target, object) != 0)
		browser_send(target, "Runtime.evaluate",
		    "'expression':%s,'contextId':%d", w->script, w->context);
	strlcpy(w->latest, here, sizeof(w->latest));
	return 0;
}

/*
 * Takes hold of what the script defines.  A context's number may mean the
 * page's own world in the next document's process; a handle cannot.
 */
int
world_hold(struct world *w, const char *target, const char *frame,
    char object[ID_SIZE])
{
	const struct target *t = target_by_session(target);
	unsigned int commits = t == NULL ? 0 : t->commits;

	if (world_enter(w, target, frame) == 0 &&
	    world_find(w, target, object) == 0 &&
	    (t = target_by_session(target)) != NULL && t->commits == commits)
		return 0;
	*w->latest = '\0';
	return -1;
}
