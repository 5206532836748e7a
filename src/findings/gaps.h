/* Why an address of a sample has no owner: the likeliest cause that the recording supports. */
#pragma once

#include "findings/findings.h"
#include "findings/survey.h"
#include "model/sample.h"

struct gap {
	enum finding_kind kind; /* FINDING_NONE if there is an owner */
	event_id proof;         /* the record that shows the cause, or 0 */
};

/* Whether an instruction or a frame can lie in @map. */
bool map_is_code(const struct model *model, map_id map);

/*
 * @record is the sample at @event. For an address that was executed, which a map of data cannot
 * own either.
 */
struct gap gap_of_instruction(struct survey *survey, event_id event, const struct record *record,
			      const struct location *location);

/* For a return address, which may be garbage. @resumes: the next frame is in code again. */
struct gap gap_of_return(struct survey *survey, event_id event, const struct record *record,
			 const struct location *location, bool resumes);

struct gap gap_of_data(struct survey *survey, event_id event, const struct record *record,
		       const struct location *location);
