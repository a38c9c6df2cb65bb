/* bridled.conf.  The monitor must take whatever the loader has accepted. */
#include "regress/fuzz/fuzz.h"

#include "policy/file.h"

static void
pass_on(struct policy *loaded)
{
	struct buf *sent = buf_new(SIZE_MAX), *again = buf_new(SIZE_MAX);
	struct policy *p;

	file_defaults(loaded, true);
	file_dump(sent, loaded, DUMP_FOR_PARSE);
	p = policy_parse(
	    buf_data(sent), &(struct principal){ "ann", "a b", "" });
	REQUIRE(p != NULL);
	file_dump(again, p, DUMP_FOR_PARSE);
	REQUIRE(STREQ(buf_data(sent), buf_data(again)));
	policy_number(p, KW_RED_ZONE, "https://www.a.test/");
	policy_free(p);
	buf_free(sent);
	buf_free(again);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_text(data, size);
	struct policy *p = policy_new();

	/* Include would have us read the machine's own files. */
	if (strcasestr(text, "include") == NULL) {
		if (file_load(p, fuzz_file(data, size)) == 0)
			pass_on(p);
		else
			REQUIRE(*p->error != '\0');
	}
	policy_free(p);
	free(text);
	return 0;
}
