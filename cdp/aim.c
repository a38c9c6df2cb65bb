/* From a target, as the agent wrote it, to an element that is ready for input.
 */
#include "common/includes.h"

#include "cdp/driver.h"
#include "common/facts.h"

#define RETRY_MS 50

static bool
is_ref(const char *target)
{
	return target[0] == 'e' && text_only(target + 1, TEXT_DIGITS, 9);
}

/* Sleeps a little, unless the failure is final or the time is up. */
static bool
aim_again(int64_t since)
{
	int64_t patience =
	    driver.call.via == TOOL_SMART_CLICK ? PATIENCE_MS / 4 : PATIENCE_MS;
	int64_t until = loop_now() + RETRY_MS;

	if (!text_has_word("target_not_found target_not_visible target_covered "
			   "target_disabled target_moving page_changed",
		driver.code) ||
	    until >= MINIMUM(since + patience, driver.deadline - 500) ||
	    driver.cancelled)
		return false;
	while (link_wait(until) == 0)
		continue;
	fail_clear();
	return true;
}

/* The one match among the frames with the best rank. */
int
aim_find(struct aim *a, const char *target, bool field)
{
	json_t *answer, *matches = keep(json_array());
	int rank, best = INT_MAX, count = 0;
	struct frame *f;

	*a = (struct aim){ 0 };
	if (frame_refresh(driver.tab) == NULL)
		return -1;
	TAILQ_FOREACH(f, &driver.tab->frames, entry) {
		if (!f->present ||
		    (is_ref(target) && (f->context == 0 || count > 0)))
			continue;
		if (!is_ref(target))
			probe_frame(f);
		answer = frame_call(f, "find",
		    json_pack("{so sb sb}", "target", jsonx_text(target),
			"field", field, "loose",
			driver.call.via == TOOL_SMART_CLICK));
		if (answer == NULL && *f->parent == '\0')
			return -1;
		fail_clear();
		if (jsonx_int(answer, "count") == 0 ||
		    (rank = jsonx_int(answer, "rank")) > best)
			continue;
		if (rank < best) {
			json_array_clear(matches);
			count = 0;
		}
		best = rank;
		count += jsonx_int(answer, "count");
		a->frame = f;
		if (json_array_size(matches) < 10)
			json_array_extend(
			    matches, jsonx_get(answer, "matches"));
	}
	if (count == 0 && is_ref(target))
		return fail("stale_ref",
		    "%s is not on this page, or no longer is. Take a new "
		    "snapshot.",
		    target);
	if (count == 0)
		return fail("target_not_found",
		    "Nothing matches \"%s\". Take a snapshot, and use a ref.",
		    target);
	if (count > 1) {
		json_object_set(driver.members, "matches", matches);
		return fail("ambiguous_target",
		    "%d elements match \"%s\". Nothing was done; use the ref "
		    "of the one you mean.",
		    count, target);
	}
	a->ref = jsonx_str(json_array_get(matches, 0), "ref");
	return 0;
}

/* Learns the node that the page script has just aimed at. */
static int
aim_take(struct aim *a, bool pointer)
{
	double x = jsonx_real(a->answer, "x"), y = jsonx_real(a->answer, "y");
	const char *object = frame_handle(a->frame, "aimed", json_object());

	if (object == NULL ||
	    (a->node = jsonx_int(
		 link_call(a->frame->session, CMD_DESCRIBE, "s", object),
		 "node.backendNodeId")) == 0)
		return link_trouble();
	if (pointer && frame_lift(a->frame, &x, &y, true) == -1)
		return -1;
	a->x = (int)MAXIMUM(0, MINIMUM(x + 0.5, UINT16_MAX));
	a->y = (int)MAXIMUM(0, MINIMUM(y + 0.5, UINT16_MAX));
	return 0;
}

/* With no need, it only has to be there.  See aim() in cdp/page/aim.js. */
int
aim_ready(
    struct aim *a, const char *target, const char *need, const char *scroll)
{
	bool field = need != NULL && text_has_word("field file", need);
	int64_t since = loop_now();

	if (target == NULL)
		return fail("invalid_arguments", "There is no target.");
	do {
		/* A button that opens the chooser is a likelier mistake than a
		 * typo. */
		if (aim_find(a, target, field) == -1 &&
		    (!field || !STREQ(driver.code, "target_not_found") ||
			(fail_clear(), aim_find(a, target, false) == -1)))
			continue;
		if (need == NULL)
			return 0;
		a->answer = frame_call(a->frame, "aim",
		    json_pack("{ss ss ss}", "ref", a->ref, "need", need,
			"scroll", scroll));
		if (a->answer != NULL &&
		    aim_take(a, text_has_word("click point", need)) == 0)
			return 0;
	} while (aim_again(since));
	return -1;
}

/* Follows the focus down through the frames. */
int
aim_focus(struct aim *a)
{
	*a = (struct aim){ .frame = frame_refresh(driver.tab) };
	while (a->frame != NULL) {
		probe_frame(a->frame);
		if ((a->answer = frame_call(
			 a->frame, "focus", json_object())) == NULL)
			break;
		if (jsonx_get(a->answer, "frame") == NULL)
			return aim_take(a, false);
		a->frame = frame_child(a->frame, jsonx_str(a->answer, "frame"));
	}
	return -1;
}

/* Writes a target as common/command.h describes it. */
int
aim_put(struct buf *b, const struct aim *a)
{
	const struct frame *chain[ACT_FRAMES_MAX], *f;
	const char *fact;
	uint32_t i, n = 0;

	for (f = a->frame; f != NULL; f = frame_find(driver.tab, f->parent)) {
		if (n == ACT_FRAMES_MAX)
			return fail("target_unreachable",
			    "The target is more than %d frames deep.",
			    ACT_FRAMES_MAX);
		chain[n++] = f;
	}
	buf_put_u32(b, n);
	while (n-- > 0) {
		buf_put_str(b, chain[n]->session->id);
		buf_put_str(b, chain[n]->id);
	}
	buf_put_u32(b, (uint32_t)a->node);
	buf_put_u32(b, (uint32_t)a->x);
	buf_put_u32(b, (uint32_t)a->y);
	for (i = 0; i < FACT_COUNT; i++) {
		fact = json_string_value(
		    json_array_get(jsonx_get(a->answer, "facts"), i));
		buf_put_str(b, fact == NULL ? "" : fact);
	}
	return 0;
}
