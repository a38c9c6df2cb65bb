/* A snapshot: each frame's outline, put beneath the line of its <iframe>. */
#include "common/includes.h"

#include "cdp/driver.h"

struct view {
	const char *find;
	bool interactive;
	int depth;
	struct buf *out;
};

static int snapshot_frame(const struct view *v, struct frame *f,
    const char *ref, int depth, int nesting);

/* Ends the <iframe>'s line with its origin, and goes on inside. */
static void
snapshot_child(const struct view *v, struct frame *f, json_t *place, int depth,
    int nesting)
{
	struct frame *child = frame_child(f, jsonx_str(place, "ref"));
	size_t mark;

	if (child != NULL)
		buf_addf(v->out, " [origin=%s]", child->origin);
	mark = buf_len(v->out);
	buf_addc(v->out, '\n');
	if (child == NULL || nesting == ACT_FRAMES_MAX ||
	    snapshot_frame(v, child, NULL, depth + jsonx_int(place, "depth"),
		nesting + 1) == -1) {
		buf_truncate(v->out, mark);
		buf_adds(v->out, " [unavailable]\n");
		fail_clear();
	}
}

static int
snapshot_frame(const struct view *v, struct frame *f, const char *ref,
    int depth, int nesting)
{
	json_t *answer, *line, *place;
	size_t i, next = 0;

	if (v->depth > 0 && depth >= v->depth)
		return 0;
	probe_frame(f);
	answer = frame_call(f, "snapshot",
	    json_pack("{ss* so sb si}", "ref", ref, "find", jsonx_text(v->find),
		"interactive", v->interactive, "depth",
		v->depth > 0 ? v->depth - depth : 0));
	json_array_foreach(jsonx_get(answer, "lines"), i, line) {
		buf_addf(v->out, "%*s%s", 2 * depth, "",
		    json_is_string(line) ? json_string_value(line) : "");
		place = json_array_get(jsonx_get(answer, "frames"), next);
		if (place != NULL && jsonx_int(place, "line") == (int)i) {
			snapshot_child(v, f, place, depth, nesting);
			next++;
		} else {
			buf_addc(v->out, '\n');
		}
	}
	return answer == NULL ? -1 : 0;
}

static int
snapshot_take(struct view *v, struct frame *f, const char *ref)
{
	int rv = -1;

	v->out = buf_new(SIZE_MAX);
	if (f != NULL && snapshot_frame(v, f, ref, 0, 1) == 0) {
		if (buf_len(v->out) == 0)
			jsonx_set(driver.members, "note",
			    *v->find ? "No line matches." :
				       "There is nothing to show.");
		rv = pager_start(
		    keep(jsonx_text(buf_data(v->out))), NULL, f->origin);
	}
	buf_free(v->out);
	return rv;
}

int
snapshot_page(void)
{
	return snapshot_take(
	    &(struct view){ .find = "" }, frame_refresh(driver.tab), NULL);
}

int
tool_snapshot(void)
{
	const struct call *c = &driver.call;
	struct view v = { call_text(c, ARG_FIND),
		call_flag(c, ARG_INTERACTIVE, false),
		call_number(c, ARG_DEPTH, 0) };
	struct aim a;

	if (driver_target() != NULL)
		return aim_ready(&a, driver_target(), NULL, NULL) == -1 ?
		    -1 :
		    snapshot_take(&v, a.frame, a.ref);
	/* A page that is just replacing itself deserves a second look. */
	if (snapshot_take(&v, frame_refresh(driver.tab), NULL) == 0 ||
	    !STREQ(driver.code, "page_changed"))
		return *driver.code == '\0' ? 0 : -1;
	fail_clear();
	settle(driver.tab);
	return snapshot_take(&v, frame_refresh(driver.tab), NULL);
}
