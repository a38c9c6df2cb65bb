/* Messages between processes, and a peer that gets them wrong. */
#include "regress/unit/unit.h"

#include "common/call.h"
#include "common/chan.h"

static struct chan *ours, *theirs;

static void
connect_pair(enum chan_fds fds)
{
	int pair[2];

	assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, pair), 0);
	ours = chan_new(pair[0], 64, fds);
	theirs = chan_new(pair[1], 64, fds);
}

static int
disconnect(void **state)
{
	chan_free(ours);
	chan_free(theirs);
	return 0;
}

static void
a_descriptor_stays_with_its_message(void **state)
{
	struct msg *first, *second;
	const char *text;
	uint32_t n;

	connect_pair(CHAN_FDS);
	chan_send(theirs, 1, -1, "us", 7, "seven");
	chan_send(theirs, 2, dup(STDERR_FILENO), "");
	assert_non_null(second = chan_await(ours, 2, 100));
	assert_non_null(first = chan_next(ours));
	assert_true(first->fd == -1 && second->fd != -1);
	assert_int_equal(msg_unpack(first, "us", &n, &text), 0);
	assert_int_equal(n, 7);
	assert_string_equal(text, "seven");
	msg_free(first);
	msg_free(second);
}

static void
a_stray_descriptor_breaks_it(void **state)
{
	connect_pair(CHAN_NO_FDS);
	chan_send(theirs, 1, dup(STDERR_FILENO), "");
	assert_null(chan_await(ours, 1, 100));
	assert_true(chan_broken(ours));
}

static void
an_oversized_message_breaks_it(void **state)
{
	char text[61] = "";

	connect_pair(CHAN_NO_FDS);
	chan_send(theirs, 1, -1, "s", memset(text, 'x', 60));
	assert_null(chan_await(ours, 1, 100));
	assert_true(chan_broken(ours));
}

static void
bytes_left_over_or_missing_are_errors(void **state)
{
	static const char *const formats[] = { "", "uu", "s" };
	union {
		uint32_t n;
		const char *text;
	} a, b;
	struct msg *m;
	size_t i;

	connect_pair(CHAN_NO_FDS);
	for (i = 0; i < nitems(formats); i++) {
		chan_send(theirs, 1, -1, "u", UINT32_MAX);
		assert_non_null(m = chan_await(ours, 1, 100));
		assert_int_equal(msg_unpack(m, formats[i], &a, &b), -1);
		msg_free(m);
	}
}

static int
call_with(uint32_t tool, uint32_t arg, const char *value, int times)
{
	struct buf *b = buf_new(KIB);
	struct call c;
	int rv;

	buf_put_u32(b, tool);
	buf_put_u32(b, TOOL_CLICK);
	while (times-- > 0) {
		buf_put_u32(b, arg);
		buf_put_str(b, value);
	}
	rv = call_get(b, &c);
	call_clear(&c);
	buf_free(b);
	return rv;
}

static void
a_call_is_typed(void **state)
{
	assert_int_equal(call_with(TOOL_CLICK, ARG_FORCE, "true", 1), 0);
	assert_int_equal(call_with(TOOL_CLICK, ARG_FORCE, "true", 2), -1);
	assert_int_equal(call_with(TOOL_CLICK, ARG_FORCE, "1,\"x\":1", 1), -1);
	assert_int_equal(call_with(TOOL_CLICK, ARG_TIME, "-1", 1), -1);
	assert_int_equal(call_with(TOOL_CLICK, ARG_COUNT, "", 1), -1);
	assert_int_equal(call_with(TOOL_COUNT, ARG_FORCE, "true", 1), -1);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(
		    a_descriptor_stays_with_its_message, disconnect),
		cmocka_unit_test_teardown(
		    a_stray_descriptor_breaks_it, disconnect),
		cmocka_unit_test_teardown(
		    an_oversized_message_breaks_it, disconnect),
		cmocka_unit_test_teardown(
		    bytes_left_over_or_missing_are_errors, disconnect),
		TEST(a_call_is_typed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
