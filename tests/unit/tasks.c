/* What FORK, COMM and EXIT mean under each set of rules. */
#include "config.h"

#include "tests/unit/builder.h"

#define SHELL_MAPS "1000-2000 /bin/sh+0"

static void put_shell(struct builder *builder)
{
	put_comm(builder, PROCESS(10), "sh");
	put_map(builder, PROCESS(10), 0x1000, 0x2000, RX, "/bin/sh", 0);
}

static const struct task *task_of(const struct model *model, int32_t tid)
{
	return model_task(model, model_find_task(model, tid));
}

static void a_child_inherits_maps_with_their_origin(void **state)
{
	put_shell(*state);
	put_fork(*state, PROCESS(11), PROCESS(10));
	put_map(*state, PROCESS(10), 0x1000, 0x2000, RX, "/later", 0);
	put_fork(*state, PROCESS(12), PROCESS(11));

	const event_id sample = put_sample(*state, PROCESS(12), MODE_USER, 0x1800);

	for (enum rules_id rules = 0; rules < RULES_COUNT; rules++) {
		struct model *model = built_model(*state, rules);

		assert_maps(model, 12, SHELL_MAPS);
		assert_int_equal(model_map_origin(model, model_event_map(model, sample)),
				 model_find_task(model, 10));
		assert_string_equal(model_event_phase(model, sample)->comm, "sh");
		assert_int_equal(model_totals(model)->maps_cloned, 2);
	}
}

static void a_reused_id_is_a_new_task(void **state)
{
	put_shell(*state);
	put_fork(*state, PROCESS(11), PROCESS(10));
	put_map(*state, PROCESS(11), 0x5000, 0x6000, RX, "/first", 0);

	const event_id again = put_fork(*state, PROCESS(11), PROCESS(10));

	for (enum rules_id rules = 0; rules < RULES_COUNT; rules++) {
		struct model *model = built_model(*state, rules);

		assert_maps(model, 11, SHELL_MAPS);
		assert_int_equal(model_task(model, task_of(model, 11)->earlier_life)->ended, again);
	}
}

static void a_lost_fork_misleads_only_perf(void **state)
{
	put_shell(*state);
	put_fork(*state, THREAD(10, 11), PROCESS(10));
	put_map(*state, PROCESS(11), 0x5000, 0x6000, RX, "/other", 0);
	assert_maps(built_model(*state, RULES_KERNEL), 10, SHELL_MAPS);
	assert_maps(built_model(*state, RULES_KERNEL), 11, "5000-6000 /other+0");
	assert_maps(built_model(*state, RULES_PERF), 10, SHELL_MAPS ", 5000-6000 /other+0");
}

static void a_parent_of_another_process_gives_nothing(void **state)
{
	put_shell(*state);
	put_fork(*state, PROCESS(21), THREAD(20, 10));
	for (enum rules_id rules = 0; rules < RULES_COUNT; rules++)
		assert_maps(built_model(*state, rules), 21, "");
}

static void a_synthesized_fork_fills_in_or_replaces(void **state)
{
	put_shell(*state);
	put_synthesized_fork(*state, PROCESS(10), PROCESS(1), true);

	struct model *model = built_model(*state, RULES_KERNEL);

	assert_maps(model, 10, SHELL_MAPS);
	assert_int_equal(task_of(model, 10)->parent, model_find_task(model, 1));
	assert_int_equal(task_of(model, 10)->birth, BIRTH_SYNTHESIZED);
	for (enum rules_id rules = RULES_PERF; rules < RULES_COUNT; rules++)
		assert_maps(built_model(*state, rules), 10, "");
}

static void parents_never_form_a_cycle(void **state)
{
	put_synthesized_fork(*state, PROCESS(1), PROCESS(2), true);
	put_synthesized_fork(*state, PROCESS(2), PROCESS(3), true);
	put_synthesized_fork(*state, PROCESS(3), PROCESS(1), true);
	put_fork(*state, PROCESS(4), PROCESS(4));
	for (enum rules_id rules = 0; rules < RULES_COUNT; rules++) {
		const struct model *model = built_model(*state, rules);

		for (task_id task = 1; task <= model_totals(model)->tasks; task++) {
			task_id ancestor = task;

			for (unsigned steps = 0; steps < model_totals(model)->tasks; steps++)
				ancestor = model_task(model, ancestor)->parent;
			assert_int_equal(ancestor, 0);
		}
	}
}

static void threads_outlive_their_leader(void **state)
{
	put_shell(*state);
	put_fork(*state, THREAD(10, 11), PROCESS(10));
	put_exit(*state, PROCESS(10));
	put_fork(*state, THREAD(10, 12), THREAD(10, 11));
	for (enum rules_id rules = 0; rules < RULES_COUNT; rules++)
		assert_maps(built_model(*state, rules), 12, SHELL_MAPS);
}

static void an_exec_by_another_thread_leaves_only_the_leader(void **state)
{
	put_shell(*state);
	put_fork(*state, THREAD(10, 11), PROCESS(10));
	put_exit(*state, PROCESS(10));

	const event_id exec = put_exec(*state, PROCESS(10), "ls");

	put_map(*state, PROCESS(10), 0x5000, 0x6000, RX, "/bin/ls", 0);

	struct model *model = built_model(*state, RULES_KERNEL);

	assert_int_equal(task_of(model, 11)->ended, exec);
	assert_int_equal(task_of(model, 10)->ended, 0);
	assert_maps(model, 10, "5000-6000 /bin/ls+0");
	assert_maps(model, 11, SHELL_MAPS);
}

static void a_sample_after_exit_has_its_owner(void **state)
{
	put_shell(*state);
	put_exit(*state, PROCESS(10));

	const event_id sample = put_sample(*state, PROCESS(10), MODE_USER, 0x1800);

	for (enum rules_id rules = 0; rules < RULES_COUNT; rules++)
		assert_int_equal(model_event_map(built_model(*state, rules), sample), 1);
}

static void threads_that_lost_their_ids_are_one_task_to_perf(void **state)
{
	put_shell(*state);
	put_map(*state, PROCESS(20), 0x1000, 0x2000, RX, "/other", 0);
	put_sample(*state, THREAD(10, -1), MODE_USER, 0x1800);

	const event_id second = put_sample(*state, THREAD(20, -1), MODE_USER, 0x1800);

	assert_int_equal(model_event_map(built_model(*state, RULES_KERNEL), second), 2);
	assert_int_equal(model_event_map(built_model(*state, RULES_PERF), second), 1);
}

static void the_mode_of_a_sample_picks_its_group(void **state)
{
	put_shell(*state);
	put_kernel_map(*state, 0x1000, 0x2000, "[kernel.kallsyms]_text");

	const event_id user = put_sample(*state, PROCESS(10), MODE_USER, 0x1800);
	const event_id kernel = put_sample(*state, PROCESS(10), MODE_KERNEL, 0x1800);
	const event_id guest = put_sample(*state, PROCESS(10), MODE_GUEST_USER, 0x1800);
	const struct model *model = built_model(*state, RULES_KERNEL);

	assert_int_equal(model_map_group(model, model_event_map(model, user)),
			 final_group(model, 10));
	assert_int_equal(model_map_group(model, model_event_map(model, kernel)),
			 model_kernel_group(model));
	assert_int_equal(model_event_map(model, guest), 0);
}

static void kernel_symbols_come_and_go_but_modules_stay(void **state)
{
	put_kernel_map(*state, 0x1000, 0x2000, "[module]");
	put_ksymbol(*state, 0x1800, 0x10, false);

	const event_id added = put_ksymbol(*state, 0x3000, 0x10, false);

	put_ksymbol(*state, 0x1800, 0x10, true);

	const event_id removed = put_ksymbol(*state, 0x3000, 0x10, true);
	struct model *model = built_model(*state, RULES_KERNEL);

	assert_int_equal(model_piece_count(model, model_kernel_group(model), added), 2);
	assert_int_equal(model_mapped_size(model, model_kernel_group(model), removed), 0x1000);
}

static void an_old_kernels_exec_is_told_from_a_rename(void **state G_GNUC_UNUSED)
{
	struct builder *builder = builder_new(false);

	put_shell(builder);
	put_fork(builder, PROCESS(11), PROCESS(10));

	const event_id rename = put_comm(builder, PROCESS(11), "worker");

	put_map(builder, PROCESS(11), 0x3000, 0x4000, RX, "/lib/plugin.so", 0);

	const event_id exec = put_comm(builder, PROCESS(11), "script");

	/* With -d, the stack and each segment are announced first. */
	for (int i = 0; i < 10; i++)
		put_map(builder, PROCESS(11), 0x5000, 0x6000, RX, "/bin/perl", 0);
	put_map(builder, PROCESS(11), 0x7000, 0x8000, RX, "/lib/ld-2.15.so", 0);

	struct model *model = built_model(builder, RULES_KERNEL);

	assert_int_equal(model_event_phase(model, rename)->cause, PHASE_RENAME);
	assert_int_equal(model_event_phase(model, exec)->cause, PHASE_INFERRED_EXEC);
	assert_maps(model, 11, "5000-6000 /bin/perl+0, 7000-8000 /lib/ld-2.15.so+0");
	assert_int_equal(model_event_kind(built_model(builder, RULES_PERF), exec), EVENT_COMM);
	builder_free(builder);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		builder_test(a_child_inherits_maps_with_their_origin),
		builder_test(a_reused_id_is_a_new_task),
		builder_test(a_lost_fork_misleads_only_perf),
		builder_test(a_parent_of_another_process_gives_nothing),
		builder_test(a_synthesized_fork_fills_in_or_replaces),
		builder_test(parents_never_form_a_cycle),
		builder_test(threads_outlive_their_leader),
		builder_test(an_exec_by_another_thread_leaves_only_the_leader),
		builder_test(a_sample_after_exit_has_its_owner),
		builder_test(threads_that_lost_their_ids_are_one_task_to_perf),
		builder_test(the_mode_of_a_sample_picks_its_group),
		builder_test(kernel_symbols_come_and_go_but_modules_stay),
		cmocka_unit_test(an_old_kernels_exec_is_told_from_a_rename),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
