#include "config.h"

#include "findings/findings.h"

struct findings {
	GArray *list;
};

struct findings *findings_build(G_GNUC_UNUSED struct model *kernel,
				G_GNUC_UNUSED struct model *perf,
				G_GNUC_UNUSED struct symbols *symbols,
				G_GNUC_UNUSED const struct progress *progress,
				G_GNUC_UNUSED GError **error)
{
	struct findings *findings = g_new0(struct findings, 1);

	findings->list = g_array_new(FALSE, FALSE, sizeof(struct finding));
	return findings;
}

void findings_free(struct findings *findings)
{
	if (!findings)
		return;
	g_array_unref(findings->list);
	g_free(findings);
}

unsigned findings_count(const struct findings *findings)
{
	return findings->list->len;
}

unsigned findings_warning_count(const struct findings *findings)
{
	unsigned count = 0;

	while (count < findings->list->len && findings_get(findings, count)->is_warning)
		count++;
	return count;
}

const struct finding *findings_get(const struct findings *findings, unsigned index)
{
	return &g_array_index(findings->list, struct finding, index);
}

const char *finding_kind_key(enum finding_kind kind)
{
	static const char *const keys[] = { [FINDING_CUT_SHORT] = "cut-short" };

	return keys[kind];
}
