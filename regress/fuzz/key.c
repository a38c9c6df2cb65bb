/* Key names, and the keys that type a text. */
#include "regress/fuzz/fuzz.h"

#include "common/text.h"
#include "guards/key.h"

static void
check(const struct key *k)
{
	REQUIRE(strnlen(k->key, sizeof(k->key)) < sizeof(k->key));
	REQUIRE(strnlen(k->code, sizeof(k->code)) < sizeof(k->code));
	REQUIRE(strnlen(k->text, sizeof(k->text)) < sizeof(k->text));
	/* Only the key that is judged as Enter may act as it. */
	REQUIRE(STREQ(k->key, "Enter") ||
	    (k->number != '\r' && strpbrk(k->text, "\r\n") == NULL));
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_text(data, size);
	const char *s = text, *c;
	struct verdict v;
	struct key k;

	if (key_parse(&k, text, &v) == 0)
		check(&k);
	key_modifier((const char *)data, size);
	while (*(c = s) != '\0' && text_next(&s) >= ' ') {
		key_of_char(&k, c, (size_t)(s - c));
		check(&k);
	}
	free(text);
	return 0;
}
