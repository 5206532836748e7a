/* Running the commands without a screen. Each function prints its own errors. */
#pragma once

#include "query/session.h"
#include "ui/message.h"
#include "ui/options.h"

/* Reads the whole input, and prints its warnings. */
enum exit_status batch_load(struct session *session, const struct options *options);

/* Stops at the first command that fails. With no command it prints the summary. */
enum exit_status batch_run(struct session *session, const struct options *options);
