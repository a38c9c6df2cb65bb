/* What every unit test includes. */
#ifndef UNIT_H
#define UNIT_H

#include "common/includes.h"

#include <setjmp.h>
#include <stddef.h>

#include <cmocka.h>

#define TEST(name) cmocka_unit_test(name)

/* The same numbers on every run, so that a failure can be repeated. */
static inline uint32_t
unit_random(uint32_t below)
{
	static uint64_t state = 1;

	state = state * 6364136223846793005ULL + 1442695040888963407ULL;
	return (uint32_t)(state >> 33) % below;
}

/* Fills text with pieces from a list, chosen at random. */
static inline void
unit_babble(char *text, size_t size, const char *const *pieces, size_t n)
{
	uint32_t count = unit_random(12);

	for (*text = '\0'; count > 0; count--)
		strlcat(text, pieces[unit_random((uint32_t)n)], size);
}

#endif
