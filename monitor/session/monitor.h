/*
 * The session monitor.  It owns the DevTools pipe and the network; everything
 * that the browser does is judged and recorded here first.
 *
 * One call runs at a time, in a straight line from serve().  Whenever that line
 * waits, it turns the event loop, which keeps requests and connections moving.
 */
#ifndef MONITOR_H
#define MONITOR_H

#include "common/call.h"
#include "common/command.h"
#include "common/facts.h"
#include "common/log.h"
#include "common/loop.h"
#include "common/proto.h"
#include "common/text.h"
#include "monitor/session/scan.h"
#include "policy/egress.h"
#include "policy/zone.h"

#define ID_SIZE   64 /* any of Chromium's ids, with its NUL */
#define LINE_SIZE 1024

#define ACT_ANSWER_MAX (2 * MIB) /* holds a script's result */

struct session {
	struct principal principal;
	struct policy *policy;
	struct egress egress;
	int files[FILE_COUNT];
	int downloads;
	struct chan *hub, *daemon, *child[ROLE_COUNT];
	const char *end; /* set when the session must end: why, or "" */
};

/* A page, or a frame of one that has a process to itself. */
struct target {
	TAILQ_ENTRY(target) entry;
	char session[ID_SIZE], id[ID_SIZE];
	char tab[ID_SIZE]; /* the id of its page */
	unsigned int commits;

	/* For pages only. */
	char opener[ID_SIZE];
	char url[URL_MAX + 1];
	char site[URL_HOST_MAX + 1];
	struct dest loading; /* where its latest navigation was sent */
	bool touched;        /* it has had input since its document came */
	char dialog[16];     /* the kind of dialog that is open, or "" */
	char question[2 * LINE_SIZE], suggestion[2 * LINE_SIZE];
	bool dialog_granted;
};

/* The call in progress. */
struct action {
	bool running, cancelled;
	struct call call;
	char id[17];
	int64_t started, deadline;
	struct verdict
	    verdict; /* for a failure, the rule is the error's code */
	enum outcome outcome;
	const char *verified_by;
	bool begun;       /* "started" is in the log */
	bool acted;       /* its one permit is spent */
	bool navigating;  /* Chromium has not yet answered its navigation */
	bool public_text; /* what it types may be logged */
	char tab[ID_SIZE];
	unsigned int commits;
	char url[URL_MAX + 1]; /* what it opens, or else where it acts */
	char address[ADDR_TEXT];
	char target[LINE_SIZE];
	char trouble[LINE_SIZE]; /* why its page could not be connected to */
};

/* An element, as the driver described it and as the gate holds it. */
struct element {
	struct {
		const char *session, *id;
	} frames[ACT_FRAMES_MAX];
	uint32_t nframes, node, x, y;
	struct facts facts;
	char object[ID_SIZE];
	bool opaque; /* it hosts a closed shadow root */
};

extern struct session session;
extern struct action action;

/* monitor.c */
void session_end(const char *fmt, ...) PRINTF(1, 2);
void random_id(char id[17]);

/* child.c */
int child_start(enum role role);
struct msg *child_wait(enum role role, int64_t deadline);

/* serve.c */
void serve(struct chan *const *caller);
int action_fail(const char *code, const char *fmt, ...) PRINTF(2, 3);
int action_refuse(const struct verdict *v);
int action_wait(int64_t until);
void action_pause(int ms);
int action_begin(void);

/* record.c */
int record_action(const char *result);
int record_request(const char *result, const char *method, const char *url,
    const struct verdict *v);
void record_effect(const char *kind, const char *detail);
void record_refusal(
    const char *method, const char *url, const struct verdict *v);
void record_take_events(struct buf *out);

/* grant.c */
int grant_verify(struct verdict *v, const char *url, bool opted);
void grant_open(
    const struct target *tab, const char *url, bool submit, bool verified);
void grant_wind_down(void);
bool grant_covers(const struct target *tab, const struct dest *d, bool *submit);
bool grant_is_verified(const struct target *tab);

/* browser.c */
int browser_start(void);
bool browser_busy(void);
void browser_write(
    int id, const char *target, const char *method, const struct buf *params);
void browser_send(const char *target, const char *method, const char *fmt, ...);
struct span browser_call(
    const char *target, const char *method, const char *fmt, ...);
bool browser_interrupted(void);

/* command.c */
int command_dispatch(struct msg *m);
void command_permit_emulation(void);

/* target.c */
void target_init(void);
void target_event(struct span method, struct span params, const char *from);
struct target *target_by_session(const char *id);
struct target *target_by_id(const char *id);
struct target *target_of_frame(const char *frame);
size_t target_count_tabs(void);
bool target_any_touched(void);

/* request.c */
void request_paused(struct span params);
void request_unreachable(
    const struct dest *d, const struct verdict *v, const char *why);

/* tunnel.c */
void tunnel_listen(int fd);
void tunnel_resolved(uint32_t id, const char *error, const char *addresses);
void tunnel_recheck(void);
const struct addr *tunnel_address(const struct dest *d);
bool tunnel_is_own(const struct addr *a);

/* relay.c */
struct relay;
struct relay *relay_new(int a, int b, void (*done)(void *), void *arg);
void relay_free(struct relay *r);

/* resolve.c */
void resolve_init(void);
void resolve_ask(uint32_t id, const char *name);
int resolve_dispatch(struct msg *m);

/* act.c */
int act_perform(struct msg *m);
void act_answer(const char *text, int fd);

/* gate.c */
extern const char gate_script[];
const char *gate_world(void);
int gate_read(struct buf *b, struct element *e);
int gate_arm(struct element *e, const char *kind);
const char *gate_ask(
    const struct element *e, const char *op, const char *fmt, ...);
int gate_expect(const char *answer);

/* input.c */
int input_perform(struct buf *b);

/* script.c */
int script_perform(struct buf *b, const char *tab);

/* gesture.c */
int gesture_click(const struct element *e);
int gesture_hover(const struct element *e);
int gesture_drag(const struct element *e);
int gesture_key(const struct element *e);
int gesture_type(const struct element *e);
int gesture_fill(const struct element *e);

/* files.c */
int files_open_download(const char *id);
int files_stage(
    const struct element *e, const char *download, const char *name);

#endif
