/* What is done to JSON before jansson reads it, and the JSON that we write. */
#include "regress/fuzz/fuzz.h"

#include "common/jsonx.h"
#include "common/text.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buf *out = buf_new(SIZE_MAX);
	char *text = fuzz_text(data, size);
	json_t *value = jsonx_parse(text, size);

	jsonx_str(value, "params.name");
	json_decref(value);
	json_decref(jsonx_parse_request(text, size));
	REQUIRE((value = jsonx_text(text)) != NULL);
	json_decref(value);
	text_json(out, "{'a':%s}", text);
	REQUIRE(fuzz_is_json(buf_data(out)));
	REQUIRE(strchr(buf_data(out), '\n') == NULL);
	buf_free(out);
	free(text);
	return 0;
}
