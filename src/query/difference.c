#include "config.h"

#include "query/difference.h"

struct walk {
	const struct model *model;
	GArray *pieces;
	unsigned next;
	unsigned last_row; /* of this side, plus one */
};

static const struct piece *piece_from(struct walk *walk, uint64_t address)
{
	const struct piece *pieces = (struct piece *)walk->pieces->data;

	while (walk->next < walk->pieces->len &&
	       (pieces[walk->next].end <= address ||
		pieces[walk->next].start == pieces[walk->next].end))
		walk->next++;
	return walk->next < walk->pieces->len ? &pieces[walk->next] : NULL;
}

static uint64_t offset_at(const struct model *model, const struct piece *piece, uint64_t address)
{
	return model_piece_offset(model, piece) + (address - piece->start);
}

static bool is_same(const struct walk *walks, const struct piece *const *pieces, uint64_t address)
{
	const struct map *maps[2];
	const struct file *files[2];

	for (int side = 0; side < 2; side++) {
		maps[side] = model_map(walks[side].model, pieces[side]->map);
		files[side] = model_file(walks[side].model, maps[side]->file);
	}
	if (maps[0]->perms != maps[1]->perms || files[0]->kind != files[1]->kind)
		return false;
	return files[0]->kind == FILE_ANONYMOUS ||
	       (files_may_be_same(files[0], files[1]) &&
		offset_at(walks[0].model, pieces[0], address) ==
			offset_at(walks[1].model, pieces[1], address));
}

static void add_range(GArray *rows, struct walk *walk, const struct piece *piece,
		      struct difference row)
{
	struct difference *last =
		walk->last_row ? &g_array_index(rows, struct difference, walk->last_row - 1) : NULL;

	if (last && last->piece.map == piece->map && last->piece.end == row.piece.start) {
		last->piece.end = row.piece.end;
		return;
	}
	row.piece.map = piece->map;
	row.offset = offset_at(walk->model, piece, row.piece.start);
	g_array_append_val(rows, row);
	walk->last_row = rows->len;
}

GArray *difference_find(struct side first, struct side second)
{
	g_autoptr(GArray) first_pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
	g_autoptr(GArray) second_pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
	struct walk walks[2] = { { first.model, first_pieces, 0, 0 },
				 { second.model, second_pieces, 0, 0 } };
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct difference));

	model_pieces(first.model, first.group, first.event, first_pieces);
	model_pieces(second.model, second.group, second.event, second_pieces);

	/* From each boundary of either side to the next. */
	for (uint64_t start = 0, end; start < UINT64_MAX; start = end) {
		const struct piece *here[2];

		end = UINT64_MAX;
		for (int side = 0; side < 2; side++) {
			const struct piece *piece = piece_from(&walks[side], start);

			here[side] = piece && piece->start <= start ? piece : NULL;
			if (piece)
				end = MIN(end, here[side] ? piece->end : piece->start);
		}
		if (here[0] && here[1] && is_same(walks, here, start))
			continue;
		for (int side = 0; side < 2; side++)
			if (here[side])
				add_range(rows, &walks[side], here[side],
					  (struct difference){ { start, end, 0 }, 0, side });
	}
	return rows;
}
