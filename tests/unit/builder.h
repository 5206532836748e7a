/* Recordings made in code, in pipe layout, and the models of them. */
#pragma once

#include "model/model.h"
#include "tests/unit/unit.h"

enum {
	RW = PERM_READ | PERM_WRITE,
	RX = PERM_READ | PERM_EXEC,
};

struct ids {
	int32_t pid;
	int32_t tid;
};

#define PROCESS(pid) ((struct ids){ pid, pid })
#define THREAD(pid, tid) ((struct ids){ pid, tid })

struct builder {
	GByteArray *bytes;
	uint64_t time;     /* each event adds one to it first */
	bool synthesizing; /* events get the blank trailer of perf's snapshot instead */
	event_id events;
	struct recording *recording;
	struct model *models[RULES_COUNT];
};

/* With one attr, whose samples have an address, ids, a time and a period. */
struct builder *builder_new(bool kernel_flags_exec);
void builder_free(struct builder *builder);

/* A cmocka fixture whose state is a builder. */
int builder_setup(void **state);
int builder_teardown(void **state);
#define builder_test(test) cmocka_unit_test_setup_teardown(test, builder_setup, builder_teardown)

/* Each gives the event's number, which holds as long as times rise. */

event_id put_map(struct builder *builder, struct ids who, uint64_t start, uint64_t end,
		 unsigned perms, const char *path, uint64_t offset);
event_id put_kernel_map(struct builder *builder, uint64_t start, uint64_t end, const char *path);
event_id put_ksymbol(struct builder *builder, uint64_t start, uint32_t length, bool unregister);
event_id put_comm(struct builder *builder, struct ids who, const char *name);
event_id put_exec(struct builder *builder, struct ids who, const char *name);
event_id put_fork(struct builder *builder, struct ids child, struct ids parent);
event_id put_synthesized_fork(struct builder *builder, struct ids child, struct ids parent,
			      bool flagged);
event_id put_exit(struct builder *builder, struct ids who);
event_id put_sample(struct builder *builder, struct ids who, enum cpu_mode mode, uint64_t ip);
void put_round(struct builder *builder);

void wait_for_end(struct recording *recording);

/* The builder owns these. No record may be added afterwards. */
const struct recording *built_recording(struct builder *builder);
struct model *built_model(struct builder *builder, enum rules_id rules);

/* The group of @tid's latest life, at its end. */
group_id final_group(const struct model *model, int32_t tid);

/* @expected has "START-END PATH+OFFSET" for each of that group's pieces, with ", " between. */
void assert_maps(struct model *model, int32_t tid, const char *expected);
