/*
 * The requests that a step of chaos_test is to lose.  These have been judged
 * already, and get no more than an error: nothing is sent, and no body given.
 */
#include "common/includes.h"

#include "monitor/session/monitor.h"

/* Whether the URL has, in order, the parts between one pattern's asterisks. */
static bool
fault_matches(const char *list, const char *url)
{
	char *pattern, *rest, *part;
	const char *at = NULL;

	while (at == NULL && (rest = pattern = call_item(&list)) != NULL) {
		for (at = url;
		     at != NULL && (part = strsep(&rest, "*")) != NULL;)
			if ((at = strstr(at, part)) != NULL)
				at += strlen(part);
		free(pattern);
	}
	return at != NULL;
}

/* Returns whether it has answered the paused request. */
bool
fault_answer(const char *id, const char *url)
{
	const struct call *c = &action.call;
	int status = call_number(c, ARG_FAIL_STATUS, 0);

	if (!action.running || c->via != TOOL_CHAOS_TEST ||
	    c->tool != TOOL_TAB_NEW)
		return false;
	if (fault_matches(c->arg[ARG_BLOCK_URLS], url))
		browser_send("", "Fetch.failRequest",
		    "'requestId':%s,'errorReason':'BlockedByClient'", id);
	else if (fault_matches(c->arg[ARG_FAIL_URLS], url))
		browser_send("", "Fetch.fulfillRequest",
		    "'requestId':%s,'responseCode':%d,'responsePhrase':'Chaos',"
		    "'body':''",
		    id, status >= 400 && status <= 599 ? status : 500);
	else
		return false;
	return true;
}
