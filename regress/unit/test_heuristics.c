#include "regress/unit/unit.h"

#include "guards/redact.h"
#include "policy/personal.h"
#include "policy/suspect.h"

#define EACH(fn, expected, ...)                                       \
	do {                                                          \
		const char *const cases[] = { __VA_ARGS__ };          \
		for (size_t i = 0; i < nitems(cases); i++)            \
			if (fn(cases[i]) != (expected))               \
				fail_msg("wrong about %s", cases[i]); \
	} while (0)

static bool
is_masked(const char *text)
{
	char *clean = personal_for_log(text);
	bool masked = STREQ(clean, REDACTED);

	if (!masked)
		assert_string_equal(clean, text);
	free(clean);
	return masked;
}

static void
sql(void **state)
{
	EACH(suspect_sql, true, "' OR 1=1 --", "' or '1'='1", "\" OR \"\"=\"",
	    "admin'--", "admin' -- x", "admin'#", "') or ('a'='a", "1 or 1=1",
	    "x' OR TRUE", "'/**/or/**/1=1", "' || 1=1", "' UNION ALL SELECT 1",
	    "'; DROP TABLE users", "' or 2>1", "'or''='", "' or 1#");
	EACH(suspect_sql, false, "o'reilly", "d'or@example.org", "this or that",
	    "it's now or never", "pa'--ss", "a=b", "P@ss'#1", "2 or 3 cats");
}

static void
scripts(void **state)
{
	EACH(suspect_script, true, "javascript:alert(1)",
	    " JavaScript:location='x'", "/?next=javascript:go()",
	    "<script>x</script>", "<SCRIPT src=//x>\n</script >",
	    "<img src=x onerror=a>", "<svg/onload=a>");
	EACH(suspect_script, false, "javascript: the good parts",
	    "the <script> element", "a < b, once = twice", "<b>online=yes</b>",
	    "http://example.org/");
}

static void
addresses(void **state)
{
	EACH(suspect_address, true, "/users/7/delete", "/delete/",
	    "/delete-account", "/account/close-account?x", "/post_delete.php",
	    "/deleteAll", "/x?action=delete&id=1", "/x?a=1&remove_item=4",
	    "/unsubscribe?u=1", "/account/close_account",
	    "/transfer?to=7&amount=100");
	EACH(suspect_address, false, "/", "/deleted-items", "/docs/api/delete",
	    "/wiki/Delete", "/search?q=delete", "/how-to-delete-a-branch",
	    "/undelete", "/transfer", "/checkout", "/removers",
	    "/questions/1/remove-item");
}

static void
personal_data(void **state)
{
	EACH(is_masked, true, "ann.b+c@mail.example.org", "ann%40example.org",
	    "+1 415 555 0199", "+49(0)30-1234567", "(415) 555-0199",
	    "415.555.0199", "030 1234567", "020 7946 0958", "4111111111111111",
	    "3782 822463 10005", "GB82 WEST 1234 5698 7654 32",
	    "DE89370400440532013000", "078-05-1120", "QQ 12 34 56 C",
	    "12345678Z", "123.456.789-09", "900101-1234567");
	EACH(is_masked, false, "logo@2x.png", "@handle", "2026-12-25 14:30:00",
	    "01/02/2024 10", "1766673000000", "4111111111111112",
	    "0.4111111111111111", "192.168.100.200", "1,234,567.89",
	    "v1.2.3+20261225", "ISBN 978-3-16-148410-0",
	    "123e4567-e89b-12d3-a456-426614174000");
}

/* Masking a string of JSON must leave its escapes whole. */
static void
masking_keeps_escapes(void **state)
{
	char *clean = personal_for_log("a\\nann@example.org\\t+49 30 1234567");

	assert_string_equal(clean, "a\\n" REDACTED "\\t" REDACTED);
	free(clean);
}

static void
a_pinned_secret_outlasts_any_typing(void **state)
{
	struct buf *b = buf_new(KIB);
	char typed[32];
	int i;

	redact_remember("the pinned one");
	redact_pin("the pinned one");
	for (i = 0; i < 1000; i++) {
		snprintf(typed, sizeof(typed), "typed %d.", i);
		redact_remember(typed);
	}
	redact_text(b, "the%20pinned+one typed 999.");
	assert_string_equal(buf_data(b), REDACTED " " REDACTED);
	buf_free(b);
}

int
main(void)
{
	const struct CMUnitTest tests[] = { TEST(sql), TEST(scripts),
		TEST(addresses), TEST(personal_data),
		TEST(masking_keeps_escapes),
		TEST(a_pinned_secret_outlasts_any_typing) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
