/* A call as a front sends it, and the limits on its arguments. */
#include "regress/fuzz/fuzz.h"

#include "common/call.h"
#include "guards/input.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buf *in = buf_new(SIZE_MAX), *out = buf_new(SIZE_MAX);
	struct verdict v;
	struct call c;

	buf_add(in, data, size);
	if (call_get(in, &c) == 0) {
		call_put(out, &c);
		REQUIRE(buf_len(out) == size);
		REQUIRE(input_check(&c, &v) == 0 || v.zone == ZONE_BLACK);
		REQUIRE(call_number(&c, ARG_TIME, 0) >= 0);
		buf_reset(out);
		call_list_json(out, c.arg[ARG_VALUES]);
		REQUIRE(fuzz_is_json(buf_data(out)));
	}
	call_clear(&c);
	buf_free(in);
	buf_free(out);
	return 0;
}
