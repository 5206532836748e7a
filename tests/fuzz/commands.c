/* Any text as lines of commands, on the recording that the environment names. */
#include "config.h"

#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static char *recording;
	static size_t recording_size;

	if (!recording &&
	    !g_file_get_contents(g_getenv("RECORDING"), &recording, &recording_size, NULL))
		abort();

	struct session *session = fuzz_open(recording, recording_size, RULES_KERNEL);
	g_autofree char *text = g_strndup((const char *)data, size);
	g_auto(GStrv) lines = g_strsplit(text, "\n", 0);

	for (char **line = lines; *line; line++)
		fuzz_run(session, *line);
	session_free(session);
	return 0;
}
