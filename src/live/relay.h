/* Hands another recorder's stream on to the reader, to save it on the way or to end it in time. */
#pragma once

#include "live/capture.h"

struct relay;

/*
 * Reads a duplicate of @fd. Of @options, which must outlive it, it heeds the file and the duration.
 */
struct relay *relay_start(int fd, const struct capture_options *options, GError **error);

/* The stream, for recording_open_stream(). Call it once; the caller closes the descriptor. */
int relay_take_stream(struct relay *relay);

/* Ends the stream. False if the file lacks some of it. */
bool relay_finish(struct relay *relay, GError **error);

/* Once it is finished: whether the path of its file leads to another, or to none. */
bool relay_file_is_displaced(const struct relay *relay);

/* Finish it first, or close the stream. */
void relay_free(struct relay *relay);
