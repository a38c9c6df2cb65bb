/* Redaction and personal data: a secret survives in no surroundings. */
#include "regress/fuzz/fuzz.h"

#include "guards/redact.h"
#include "policy/personal.h"

#define SECRET "Hunter 2/7!Z"

static bool
admit_some(const char *item, size_t len, void *arg)
{
	return item[len - 1] % 2;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_text(data, size), *logged,
	     *both = xasprintf("%s" SECRET "%s", text, text);
	struct buf *out = buf_new(SIZE_MAX);

	redact_pin(SECRET);
	redact_text(out, both);
	REQUIRE(strstr(buf_data(out), SECRET) == NULL);
	logged = personal_for_log(both);
	REQUIRE(strstr(logged, SECRET) == NULL && strlen(logged) < 8 * KIB);
	buf_reset(out);
	personal_mask(out, text, admit_some, NULL);
	REQUIRE(!fuzz_is_utf8(text) || fuzz_is_utf8(buf_data(out)));
	buf_free(out);
	free(logged);
	free(both);
	free(text);
	return 0;
}
