#include "config.h"

#include "query/write.h"

#include "perfdata/writer.h"
#include "query/parse.h"

/* A stream is saved as far as it has come, but a file is saved whole. */
static bool finish_loading(struct session *session, GError **error)
{
	const struct recording *recording = session_recording(session);
	const struct place place = session_place(session);

	if (recording_is_complete(recording) || !recording_source(recording)->bytes_total)
		return true;

	const bool loaded = session_load(session, error);

	session_move(session, place);
	return loaded;
}

static bool save(struct session *session, const char *arguments, enum existing_file existing,
		 GError **error)
{
	g_autofree char *path = parse_unquote(arguments);

	return finish_loading(session, error) &&
	       recording_write(session_recording(session), path, existing,
			       session_progress(session), error);
}

bool move_write(struct session *session, const char *arguments, GError **error)
{
	return save(session, arguments, EXISTING_REFUSE, error);
}

bool move_write_over(struct session *session, const char *arguments, GError **error)
{
	return save(session, arguments, EXISTING_KEEP_AS_OLD, error);
}
