/* Downloads: their encoding, and their rows. */
#include "regress/fuzz/fuzz.h"

#include "cdp/csv.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buf *out = buf_new(SIZE_MAX);
	char *text = fuzz_text(data, size);
	json_t *about = json_object();

	if (csv_decode(out, text, size) == 0) {
		REQUIRE(fuzz_is_utf8(buf_data(out)));
		csv_describe(about, buf_data(out));
	}
	json_decref(about);
	buf_free(out);
	free(text);
	return 0;
}
