"""The reports on tasks, events, maps and fixups."""

from family import FamilyCase, family


def picked(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


class Reports(FamilyCase):
    def test_summary(self):
        [summary] = self.ask()
        self.assertEqual(summary["records"],
                         {"MMAP": 0, "COMM": 3, "EXIT": 2, "FORK": 3, "SAMPLE": 3, "MMAP2": 6})
        self.assertEqual(picked([summary], "events", "tasks", "maps_cloned", "fixups", "start"),
                         [(17, 4, 2, 2, "1.001000123")])
        self.assertIn("munmap", summary["cannot_tell"])

    def test_tasks_in_order_of_birth_with_their_names_at_the_cursor(self):
        self.assertEqual(picked(self.ask("tasks"), "pid", "tid", "ptid", "comm", "names"),
                         [(100, 100, None, "shell", ["shell"]), (200, 200, 100, "app", ["shell", "app"]),
                          (200, 201, 200, "io worker", ["app", "io worker"]), (200, 200, 100, "shell", ["shell"])])
        self.assertEqual(self.ask("goto 4", "tasks")[1]["comm"], "shell")

    def test_tasks_as_a_tree(self):
        lines = self.text(self.recording, "tasks").splitlines()[2:]
        self.assertEqual([line[:18].rstrip() for line in lines],
                         ["100 shell", "├ 200 app", "│ └ 201 io worker", "└ 200 shell"])

    def test_events_and_their_effects(self):
        effects = {row["event"]: row["effect"] for row in self.ask("events")}
        self.assertEqual([effects[n] for n in (3, 4, 5, 7, 8, 10, 11, 13)],
                         ["clones 1 map", None, "exec, drops 1 map", "shares group 4", "renames app",
                          "covers anonymous (merge or growth)", "splits app in two", "ends the task"])

    def test_filters(self):
        for text, events in {"fork": [3, 7, 16], "kind=exec,exit": [1, 5, 13, 15], "100": [1, 2, 17],
                             "pid 100": [1, 2, 17], "pid = 100 and kind != map": [1, 17],
                             "file=late": [14], "addr=0x22800": [6, 11], "split": [11],
                             'comm="io worker" sample': [12], "fixup=merge": [10], "LATE.SO": [14],
                             "pid=200/201 sample": [12], "200/201 sample": [12]}.items():
            with self.subTest(text):
                self.assertEqual([row["event"] for row in self.ask(f"filter {text}", "events")], events)
        self.assertEqual(len(self.ask("filter fork", "filter", "events")), 17)
        self.assertEqual(len(self.ask("filter pid=100", "samples")), 1)
        self.assertIn('did you mean "pid"', self.refusal("filter pdi=1"))

    def test_maps_keep_the_pieces_with_their_offsets(self):
        self.assertEqual(picked(self.ask("goto 11", "maps"), "start", "end", "offset", "path", "event")[:3],
                         [("0x20000", "0x22000", "0x1000", "/opt/app", 6),
                          ("0x22000", "0x23000", "0x0", "//anon", 11),
                          ("0x23000", "0x26000", "0x4000", "/opt/app", 6)])

    def test_an_ended_thread_shows_its_last_maps(self):
        self.assertNotIn(("/opt/late.so",), picked(self.ask("pid 201", "maps"), "path"))
        self.assertIn(("/opt/late.so",), picked(self.ask("pid app", "maps"), "path"))

    def test_maps_of_every_group(self):
        self.assertEqual(len(self.ask("maps all")), 8)
        self.assertEqual(len(self.ask("goto 3", "maps all")), 2)

    def test_maps_after_a_loss_are_doubtful(self):
        data = family()
        data.lost(5, time=2_000_000_000)
        data.write(self.recording)
        self.assertIn("doubtful", self.text(self.recording, "maps"))
        self.assertNotIn("doubtful", self.text(self.recording, "goto 4", "maps"))

    def test_lineage(self):
        self.assertEqual(picked(self.ask("pid 201", "lineage"), "event", "tid", "kind"),
                         [(1, 100, "unseen"), (1, 100, "exec"), (3, 200, "fork"), (5, 200, "exec"), (7, 201, "thread")])

    def test_splits(self):
        self.assertEqual(picked(self.ask("splits"), "event", "victim_path", "before_end", "after_start", "after_offset"),
                         [(11, "/opt/app", "0x22000", "0x23000", "0x4000")])
        self.assertEqual(picked(self.ask("splits all"), "kind"), [("merge",), ("replacement",)])
        self.assertEqual(picked(self.ask("splits merge"), "event"), [(10,)])
        self.assertIn("1 harmless fixup is left out", self.text(self.recording, "splits"))

    def test_diff_of_two_moments(self):
        wanted = [("removed", "0x22000", "0x23000", "0x3000", "/opt/app"), ("added", "0x22000", "0x23000", "0x0", "//anon")]
        for moves in (["goto 11", "diff 10"], ["pid app", "diff #10 #12"], ["pid app", "diff +9ms +10ms"]):
            self.assertEqual(picked(self.ask(*moves), "change", "start", "end", "offset", "path"), wanted)

    def test_diff_of_two_tasks(self):
        self.assertEqual(self.ask("pid 100", "diff pid 200"), [])
        self.assertEqual(picked(self.ask("goto 6", "diff 100"), "change", "path"),
                         [("added", "/opt/shell"), ("removed", "/opt/app")])

    def test_samples(self):
        self.assertEqual(picked(self.ask("samples"), "tid", "time", "ip", "mode", "path", "event_name", "addr")[:2],
                         [(200, "1.004000123", "0x10010", "user", "/opt/shell", "cpu-clock", None),
                          (201, "1.012000123", "0x10010", "user", None, "cpu-clock", None)])

    def test_compare(self):
        rows = self.ask("pid app", "compare perf")
        self.assertEqual(picked(rows, "what", "path", "other_path", "samples", "rules"),
                         [("samples", None, "/opt/shell", 1, None), ("map", "/opt/shell", None, None, "perf")])
        self.assertIn(("process", 200, 5, 6), picked(self.ask("compare perf"), "what", "pid", "maps", "other_maps"))
        self.assertEqual(picked(self.ask("goto 11", "rules perf", "compare perf-2015"), "offset"), [("0x4000",), ("0x1000",)])
        self.assertEqual(self.ask("compare kernel"), [])
