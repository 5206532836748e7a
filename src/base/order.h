/* For comparators. */
#pragma once

#include <stdint.h>

/* Below, at or above 0, for numbers of any one type. Each is evaluated twice. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* For arrays of uint32_t, such as the numbers of tasks. */
static inline int order_uint32(const void *first, const void *second)
{
	const uint32_t a = *(const uint32_t *)first;
	const uint32_t b = *(const uint32_t *)second;

	return ORDER(a, b);
}
