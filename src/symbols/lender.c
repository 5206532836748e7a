#include "config.h"

#include "base/i18n.h"
#include "symbols/judge.h"

void lender_expect(const struct inquiry *inquiry, const char *key, struct lender *lender)
{
	const struct build_id *own = &inquiry_file(inquiry)->identity.build_id;
	GHashTable *listed = recording_info(model_recording(inquiry->model))->build_ids;
	const struct build_id *header = key && listed ? g_hash_table_lookup(listed, key) : NULL;

	if (own->size) {
		lender->judgement.build_id = *own;
		lender->judgement.build_id_origin = BUILD_ID_OF_RECORD;
	} else if (header && header->size) {
		lender->judgement.build_id = *header;
		lender->judgement.build_id_origin = BUILD_ID_OF_HEADER;
	}
}

void lender_explain(const struct inquiry *inquiry, struct lender *lender, const char *format, ...)
{
	g_autoptr(GString) text = g_string_new(lender->judgement.explanation);
	va_list arguments;

	if (text->len)
		g_string_append_c(text, ' ');
	va_start(arguments, format);
	g_string_append_vprintf(text, format, arguments);
	va_end(arguments);
	lender->judgement.explanation = g_string_chunk_insert_const(inquiry->strings, text->str);
}

void lender_accept(const struct inquiry *inquiry, struct lender *lender, enum name_source source,
		   const char *path, struct binary *binary)
{
	struct judgement *judgement = &lender->judgement;

	judgement->verdict = judgement->build_id_origin == BUILD_ID_OF_RECORD ? VERDICT_PROVED
									      : VERDICT_UNVERIFIED;
	judgement->source = source;
	judgement->opened = g_string_chunk_insert_const(inquiry->strings, path);
	lender->binary = binary;
	if (binary && !build_id_matches(&binary->build_id, &judgement->build_id)) {
		judgement->build_id = binary->build_id;
		judgement->build_id_origin =
			binary->build_id.size ? BUILD_ID_OF_FILE : BUILD_ID_UNKNOWN;
	}
}

void lender_explain_match(const struct inquiry *inquiry, struct lender *lender, const char *path)
{
	if (lender->judgement.build_id_origin == BUILD_ID_OF_RECORD)
		lender_explain(inquiry, lender, _("%s has the build-id in the map's record."),
			       path);
	else
		lender_explain(inquiry, lender,
			       _("%s has the build-id that perf noted when recording ended."),
			       path);
}

bool lender_accept_match(const struct inquiry *inquiry, struct lender *lender,
			 enum name_source source, struct binary *binary)
{
	if (binary) {
		lender_accept(inquiry, lender, source, binary->path, binary);
		lender_explain_match(inquiry, lender, binary->path);
	}
	return binary;
}

struct binary *lender_cached(const struct inquiry *inquiry, const struct lender *lender,
			     const char *leaf)
{
	const struct build_id *id = &lender->judgement.build_id;
	g_autofree char *by_path = library_cache_path(inquiry->library, id, lender->path, leaf);
	struct binary *found = library_open_matching(inquiry->library, by_path, id);

	/* Injected files with equal code share a build-id, whatever the function's name. */
	if (found || inquiry_file(inquiry)->kind == FILE_JITTED)
		return found;

	g_autofree char *by_id = library_cache_path(inquiry->library, id, NULL, leaf);

	return library_open_matching(inquiry->library, by_id, id);
}
