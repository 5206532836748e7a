#include "config.h"

#include <stdalign.h>
#include <stdint.h>

#include "ui/demo.h"

/* Aligned as a mapped file would be. */
static alignas(uint64_t) const unsigned char bytes[] = {
#include "demo/bytes.inc"
};

const void *demo_recording(size_t *size)
{
	*size = sizeof bytes;
	return bytes;
}
