/* From what a cause has done to the finding that says so. */
#pragma once

#include "findings/survey.h"
#include "findings/tolls.h"

/* Fills in all of @finding but its kind and severity, which are set. */
void wording_compose(struct survey *survey, struct symbols *symbols, const struct toll *toll,
		     struct finding *finding);

/* @heap is one of the finding's processes. */
struct finding_share finding_share_of(const struct finding *finding, const struct heap *heap);
