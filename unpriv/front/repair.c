/*
 * Mending a step whose element has changed.  Only one candidate is ever tried,
 * since a wrong click cannot be taken back, and at first without force, so that
 * it is the monitor who says how risky it is.
 */
#include "common/includes.h"

#include "unpriv/front/extra.h"

#define CHANGED "target_not_found ambiguous_target target_not_visible stale_ref"

/* What sort of element the step needs; NULL if it is not one to repair. */
static const char *
repair_need(const struct plain_step *s)
{
	switch (s->op) {
	case PLAIN_SECRET:
		return "secret";
	case PLAIN_FILL:
	case PLAIN_TYPE:
		return strcasestr(s->target, "pass") != NULL ? "secret" :
							       "field";
	case PLAIN_SELECT:
		return "choice";
	case PLAIN_KEY:
		return s->hint != NULL ? "" : "field";
	case PLAIN_CLICK:
	case PLAIN_DOUBLE_CLICK:
	case PLAIN_RIGHT_CLICK:
	case PLAIN_HOVER:
	case PLAIN_APPEAR:
	case PLAIN_VISIBLE:
	case PLAIN_EXISTS:
		return "";
	default:
		return NULL;
	}
}

/* The candidate with the best clues, unless another's are as good. */
static json_t *
repair_choose(json_t *candidates)
{
	json_t *best = NULL, *candidate;
	int most = 0, weight;
	size_t i;

	json_array_foreach(candidates, i, candidate) {
		if ((weight = jsonx_int(candidate, "weight")) >= most)
			best = weight > most ? candidate : NULL;
		most = MAXIMUM(most, weight);
	}
	return best;
}

/*
 * Force was given for one act.  It passes to a caption that means the same, or
 * to a button that submits the same form and is red for no other reason.
 */
static bool
repair_inherits(json_t *candidate, const struct reply *trial)
{
	return jsonx_true(candidate, "sameMeaning") ||
	    (jsonx_true(candidate, "sameForm") &&
		STREQ(jsonx_str(trial->verdict, "rule"), "form:submit"));
}

static void
repair_note(struct reply *r, const char *lead, const char *text)
{
	json_object_set_new(r->verdict, "message",
	    json_sprintf(
		"%s %s%s.", jsonx_str(r->verdict, "message"), lead, text));
}

static void
repair_aim(struct line *l, json_t *candidate, bool force)
{
	plain_retarget(&l->step, jsonx_str(candidate, "target"), force,
	    jsonx_str(candidate, "hint"));
}

/* Runs the step on the candidate.  The line changes only if that worked. */
static int
repair_try(struct job *job, struct line *l, json_t *candidate, struct reply *r)
{
	struct line trial = { .number = l->number };
	const char *text = l->step.line;

	plain_read(&trial.step, &text);
	repair_aim(&trial, candidate, false);
	if (trial.step.op != l->step.op) {
		reply_fail(r, "target_not_found",
		    "Its target cannot be written as a step.");
	} else if (perform(job, &trial, r) == -1 &&
	    r->outcome == OUTCOME_REFUSED && r->zone == ZONE_RED &&
	    l->step.force && repair_inherits(candidate, r)) {
		repair_aim(&trial, candidate, true);
		perform(job, &trial, r);
	}
	if (r->outcome == OUTCOME_DONE) {
		plain_clear(&l->step);
		*l = trial;
		return 0;
	}
	if (r->outcome == OUTCOME_REFUSED && r->zone == ZONE_RED &&
	    !trial.step.force)
		jsonx_set(r->verdict, "howToRun",
		    "A repair never makes a step riskier. If that is the "
		    "element "
		    "you mean, write it into the step yourself, with (force).");
	repair_note(r,
	    "That was the likeliest repair: ", jsonx_str(candidate, "target"));
	plain_clear(&trial.step);
	return -1;
}

static void
repair_undecided(json_t *candidates, struct reply *r)
{
	struct buf *names = buf_new(SIZE_MAX);
	json_t *candidate;
	size_t i;

	json_array_foreach(candidates, i, candidate) {
		buf_adds(names, i == 0 ? "" : ", ");
		plain_quote(names, jsonx_str(candidate, "target"));
	}
	repair_note(r,
	    i == 0 ? "No control on the page is like it" :
		     "None of these is clearly the one it meant: ",
	    buf_data(names));
	buf_free(names);
}

/* The reply is the step's failure, and becomes that of the step repaired. */
int
repair(struct job *job, struct line *l, json_t *changes, struct reply *r)
{
	const struct plain_step *s = &l->step;
	json_t *candidates, *best, *from;
	struct line old = { .number = l->number };
	const char *text = s->line;
	struct reply look;
	int rv = -1;

	if (s->target == NULL || repair_need(s) == NULL ||
	    !text_has_word(CHANGED, jsonx_str(r->verdict, "error")))
		return -1;
	reply_init(&look);
	plain_read(&old.step, &text);
	candidates = extra_collect(job,
	    &(struct order){ TOOL_LIST_CONTROLS, .arg[ARG_LIKE] = s->target,
		.arg[ARG_HINT] = s->hint, .arg[ARG_WHAT] = repair_need(s) },
	    &look);
	if (candidates == NULL) {
		repair_note(r, "No repair was sought: ",
		    jsonx_str(look.verdict, "message"));
	} else if ((best = repair_choose(candidates)) == NULL) {
		repair_undecided(candidates, r);
	} else if ((rv = repair_try(job, l, best, r)) == 0) {
		old.open = l->open;
		from = suite_show(&old);
		json_array_append_new(changes,
		    json_pack("{si so so sO sO sb sO}", "line", l->number,
			"before", from, "after", suite_show(l), "target",
			jsonx_get(best, "target"), "hint",
			jsonx_get(best, "hint"), "force", s->force, "because",
			jsonx_get(best, "clues")));
	}
	plain_clear(&old.step);
	json_decref(candidates);
	reply_clear(&look);
	return rv;
}
