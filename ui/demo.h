/* The recording behind --demo. demo/README.md tells its story. */
#pragma once

#include <stddef.h>

/* An ordinary perf.data, in static storage. */
const void *demo_recording(size_t *size);
