/* What a capture says about the machine that it runs on. */
#pragma once

#include "live/stream.h"

/* Fills in @info, which info_init() has prepared. */
void host_describe(struct recording_info *info);

/* Announces the kernel's text and modules. */
void host_announce_kernel(struct stream *stream);
