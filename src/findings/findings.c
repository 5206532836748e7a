#include "config.h"

#include "base/order.h"
#include "findings/findings.h"
#include "findings/notes.h"
#include "findings/sweep.h"
#include "findings/wording.h"

struct findings {
	GArray *list;
};

struct diagnosis {
	struct symbols *symbols;
	struct survey *survey;
	struct tolls *tolls;
	struct sweep *sweep;
	struct notes notes;
};

static void clear_finding(void *data)
{
	struct finding *finding = data;

	g_free(finding->message);
	g_free(finding->remedy);
	g_array_unref(finding->processes);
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
		return ORDER(b->samples, a->samples);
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

struct diagnosis *diagnosis_new(struct survey *survey, struct model *perf, struct symbols *symbols)
{
	struct diagnosis *diagnosis = g_new0(struct diagnosis, 1);

	diagnosis->symbols = symbols;
	diagnosis->survey = survey;
	diagnosis->tolls = tolls_new(survey_model(survey));
	diagnosis->sweep = sweep_new(diagnosis->survey, perf, symbols, diagnosis->tolls);
	diagnosis->notes = (struct notes){ .survey = diagnosis->survey,
					   .perf = perf,
					   .tolls = diagnosis->tolls };
	return diagnosis;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
	sweep_free(diagnosis->sweep);
	tolls_free(diagnosis->tolls);
	g_free(diagnosis);
}

struct findings *diagnosis_run(struct diagnosis *diagnosis, const struct progress *progress,
			       GError **error)
{
	if (!sweep_run(diagnosis->sweep, progress, error) ||
	    !notes_take(&diagnosis->notes, progress, error))
		return NULL;
	return list_findings(diagnosis->survey, diagnosis->symbols, diagnosis->tolls);
}

GArray *finding_shares(const struct finding *finding)
{
	g_autoptr(GArray) heaps = g_array_copy(finding->processes);
	GArray *shares = g_array_sized_new(FALSE, FALSE, sizeof(struct finding_share), heaps->len);

	g_array_sort(heaps, heap_compare);
	for (unsigned i = 0; i < heaps->len; i++) {
		const struct finding_share share =
			finding_share_of(finding, &g_array_index(heaps, struct heap, i));

		g_array_append_val(shares, share);
	}
	return shares;
}

struct findings *findings_copy(const struct findings *findings)
{
	struct findings *copy = new_findings();

	for (unsigned i = 0; i < findings->list->len; i++) {
		struct finding finding = *findings_get(findings, i);

		finding.message = g_strdup(finding.message);
		finding.remedy = g_strdup(finding.remedy);
		g_array_ref(finding.processes);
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
