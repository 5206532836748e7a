#include "config.h"

#include "findings/findings.h"
#include "findings/notes.h"
#include "findings/sweep.h"
#include "findings/wording.h"

struct findings {
	GArray *list;
};

static void clear_finding(void *data)
{
	struct finding *finding = data;

	g_free(finding->message);
	g_free(finding->remedy);
	g_array_unref(finding->shares);
}

static struct findings *new_findings(void)
{
	struct findings *findings = g_new0(struct findings, 1);

	findings->list = g_array_new(FALSE, FALSE, sizeof(struct finding));
	g_array_set_clear_func(findings->list, clear_finding);
	return findings;
}

static int compare_findings(gconstpointer first, gconstpointer second)
{
	const struct finding *a = first;
	const struct finding *b = second;

	if (a->is_warning != b->is_warning)
		return a->is_warning ? -1 : 1;
	if (a->samples != b->samples)
		return a->samples > b->samples ? -1 : 1;
	return (int)a->kind - (int)b->kind;
}

static struct findings *list_findings(struct survey *survey, struct symbols *symbols,
				      const struct tolls *tolls)
{
	struct findings *findings = new_findings();

	for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
		const struct toll *toll = tolls_get(tolls, kind);

		if (!toll)
			continue;

		struct finding finding = { .kind = kind, .is_warning = tolls_warn(tolls, kind) };

		wording_compose(survey, symbols, toll, &finding);
		g_array_append_val(findings->list, finding);
	}
	g_array_sort(findings->list, compare_findings);
	return findings;
}

struct findings *findings_build(struct model *kernel, struct model *perf, struct symbols *symbols,
				const struct progress *progress, GError **error)
{
	struct survey *survey = survey_new(kernel);
	struct tolls *tolls = tolls_new(kernel);
	struct findings *findings = NULL;

	if (sweep_samples(survey, perf, symbols, tolls, progress, error)) {
		notes_take(survey, perf, tolls);
		findings = list_findings(survey, symbols, tolls);
	}
	tolls_free(tolls);
	survey_free(survey);
	return findings;
}

struct findings *findings_copy(const struct findings *findings)
{
	struct findings *copy = new_findings();

	for (unsigned i = 0; i < findings->list->len; i++) {
		struct finding finding = *findings_get(findings, i);

		finding.message = g_strdup(finding.message);
		finding.remedy = g_strdup(finding.remedy);
		finding.shares = g_array_copy(finding.shares);
		g_array_append_val(copy->list, finding);
	}
	return copy;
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
