/* What the libFuzzer targets share. */
#pragma once

#include "query/session.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* @bytes must outlive the session. NULL if they cannot be read. */
struct session *fuzz_open(const void *bytes, size_t size, enum rules_id rules);

/* Runs @line and draws its report. Aborts if what it would show holds a control code. */
void fuzz_run(struct session *session, const char *line);
