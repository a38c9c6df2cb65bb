/*
 * The parse child: a URL, a script or a file of rules in, a plain answer out.
 */
#include "common/includes.h"

#include "common/log.h"
#include "common/loop.h"
#include "guards/dest.h"
#include "guards/script/script.h"
#include "guards/url.h"
#include "unpriv/jail.h"
#include "unpriv/parse/parse.h"

static int
parse_url(struct buf *url, const char *text, struct verdict *v)
{
	struct dest d;

	return url_parse_typed(url, text, v) == -1 ?
	    -1 :
	    dest_check_url(&d, buf_data(url), v);
}

static void
parse_text(struct chan *monitor, const char *text, size_t max,
    int (*parse)(struct buf *, const char *, struct verdict *))
{
	struct buf *out = buf_new(max);
	struct verdict v;

	if (parse(out, text, &v) == 0)
		chan_send(monitor, M_PARSED, -1, "sss", "", buf_data(out), "");
	else
		chan_send(
		    monitor, M_PARSED, -1, "sss", v.rule, v.message, v.remedy);
	buf_free(out);
}

static int
on_monitor(void *monitor, struct msg *m)
{
	const char *text;

	if (m == NULL)
		exit(EXIT_DONE);
	if (m->type == M_ROBOTS_FILE)
		return parse_robots_file(monitor, m);
	if (msg_unpack(m, "s", &text) == -1)
		return -1;
	if (m->type == M_SCRIPT)
		parse_text(monitor, text, SCRIPT_TREE_MAX, script_translate);
	else if (m->type == M_ROBOTS)
		parse_robots(monitor, text);
	else if (m->type == M_TOOL_ZONES)
		parse_permissions(monitor, text);
	else
		parse_text(monitor, text, MIB, parse_url);
	return 0;
}

int
main(void)
{
	struct chan *monitor;

	log_init("bridle-parse");
	json_object_seed(0);
	monitor = jail_enter(ROLE_PARSE, MSG_PARSE, CHAN_NO_FDS);
	loop_peer(monitor, on_monitor, monitor);
	for (;;)
		loop_once(NEVER);
}
