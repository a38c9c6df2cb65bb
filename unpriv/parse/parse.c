/* The parse child: an agent's URL in, its canonical form out. */
#include "common/includes.h"

#include "common/log.h"
#include "guards/dest.h"
#include "guards/url.h"
#include "unpriv/jail.h"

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

int
main(void)
{
	struct chan *monitor;
	const char *text;
	struct msg *m;

	log_init("bridle-parse");
	monitor = jail_enter(ROLE_PARSE, MSG_SMALL, CHAN_NO_FDS);
	while ((m = chan_await(monitor, M_URL, -1)) != NULL) {
		if (msg_unpack(m, "s", &text) == -1)
			return EXIT_FAILED;
		parse_url(monitor, text);
		msg_free(m);
	}
	return EXIT_DONE;
}
