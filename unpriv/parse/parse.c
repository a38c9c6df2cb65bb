/* The parse child: a URL, a script or a file of rules in, a plain answer out.
 */
#include "common/includes.h"

#include "common/log.h"
#include "common/loop.h"
#include "guards/dest.h"
#include "guards/script/script.h"
#include "guards/url.h"
#include "unpriv/jail.h"
#include "unpriv/parse/parse.h"

static void
parse_url(struct chan *monitor, const char *text)
{
	struct buf *url = buf_new(MIB);
	struct verdict v;
	struct dest d;

	if (url_parse_typed(url, text, &v) == 0 &&
	    dest_check_url(&d, buf_data(url), &v) == 0)
		chan_send(monitor, M_PARSED, -1, "sss", "", buf_data(url), "");
	else
		chan_send(
		    monitor, M_PARSED, -1, "sss", v.rule, v.message, v.remedy);
	buf_free(url);
}

static void
parse_script(struct chan *monitor, const char *text)
{
	struct buf *tree = buf_new(SCRIPT_TREE_MAX);
	struct verdict v;

	if (script_translate(tree, text, &v) == 0)
		chan_send(monitor, M_PARSED, -1, "sss", "", buf_data(tree), "");
	else
		chan_send(
		    monitor, M_PARSED, -1, "sss", v.rule, v.message, v.remedy);
	buf_free(tree);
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
		parse_script(monitor, text);
	else if (m->type == M_ROBOTS)
		parse_robots(monitor, text);
	else if (m->type == M_TOOL_ZONES)
		parse_permissions(monitor, text);
	else
		parse_url(monitor, text);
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
