#include "regress/fuzz/fuzz.h"

#include <sys/mman.h>

#include <jansson.h>

#include "policy/file.h"

void
fuzz_fail(const char *what, const char *file, int line)
{
	fprintf(stderr, "%s:%d: not true: %s\n", file, line, what);
	abort();
}

/* A copy with a NUL and no byte more, so that ASan sees a read past it. */
char *
fuzz_text(const uint8_t *data, size_t size)
{
	return memcpy(xcalloc(1, size + 1), data, size);
}

/* The path of a file in memory, which lasts until the next call. */
const char *
fuzz_file(const uint8_t *data, size_t size)
{
	static char path[32];
	static int fd = -1;

	if (fd == -1)
		snprintf(path, sizeof(path), "/proc/self/fd/%d",
		    fd = memfd_create("fuzz", 0));
	REQUIRE(ftruncate(fd, 0) == 0);
	REQUIRE(pwrite(fd, data, size, 0) == (ssize_t)size);
	return path;
}

bool
fuzz_is_json(const char *text)
{
	json_t *value =
	    json_loads(text, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, NULL);
	bool valid = value != NULL;

	json_decref(value);
	return valid;
}

bool
fuzz_is_utf8(const char *text)
{
	json_t *value = json_string(text);
	bool valid = value != NULL;

	json_decref(value);
	return valid;
}

/* The defaults of personal mode, after lines in the loader's own spelling. */
struct policy *
fuzz_policy(const char *lines)
{
	struct policy *p =
	    policy_parse(lines, &(struct principal){ "", "", "" });

	REQUIRE(p != NULL);
	p->current = p->global;
	file_defaults(p, true);
	return p;
}
