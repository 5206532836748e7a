#include "config.h"

#include "base/i18n.h"
#include "query/describe.h"
#include "query/filter.h"
#include "query/reports/reports.h"

struct cell cell_path(const struct row *row, const struct model *model, map_id map)
{
	const file_id file = model_map(model, map)->file;

	if (row->audience == FOR_PEOPLE)
		return cell_text(describe_map_name(model, map));
	return cell_text(file ? model_file(model, file)->path : NULL);
}

struct cell cell_offset(const struct row *row, const struct model *model, const struct piece *piece)
{
	const enum file_kind kind = model_file(model, model_map(model, piece->map)->file)->kind;

	return cell_if(row->audience == FOR_JSON || kind == FILE_REGULAR || kind == FILE_JITTED,
		       cell_address(model_piece_offset(model, piece)));
}

char *filter_note(const struct session *session)
{
	const struct filter *filter = session_filter(session);

	return filter ? g_strdup_printf(_("Narrowed by the filter \"%s\"."), filter_text(filter))
		      : NULL;
}
