"""Where perf departs from the kernel, and what makes it slow."""

from harness import TRACEPOINTS
from perfdata import MISC_BIT_13, PerfData
from scenes import APP, LIBC, Scene, started


class PerfErrors(Scene):
    def snapshot(self, misc=0):
        """init, sshd and a shell, as a system-wide recording describes them."""
        data = PerfData()
        for pid, parent, maps in ((1, 0, 5), (20, 1, 3), (30, 20, 2)):
            data.fork(pid, parent, time=0, misc=misc)
            data.comm(pid, f"p{pid}", time=0)
            for index in range(maps):
                data.mmap(pid, (pid << 24) + (index << 12), 0x1000, f"/opt/{pid}", time=0)
        return data

    def test_counts_the_maps_that_perf_clones(self):
        recording = self.saved(self.snapshot())
        found = self.note(recording, "perf-cloned-maps")
        self.assertEqual([(each["pid"], each["count"]) for each in found["processes"]],
                         [(30, 8), (20, 5)])
        self.assertIn("13 maps", found["message"])
        self.assertEqual(len(self.rows(recording, "pid 30", "maps")), 2)
        self.assertEqual(len(self.rows(recording, "rules perf", "pid 30", "maps")), 10)

    def test_flagged_forks_clone_nothing(self):
        self.assertEqual(self.findings(self.saved(self.snapshot(MISC_BIT_13))), {})

    def test_sample_in_a_cloned_map(self):
        data = self.snapshot()
        data.sample(30, 1 << 24)
        self.assertIn("/opt/1", self.warnings(self.saved(data))["perf-wrong-file"]["message"])

    def test_leftovers_are_a_note_until_a_sample_falls_in_one(self):
        data = started()
        data.comm(100, "next", is_exec=True)
        data.mmap(100, APP, 0x1000, "/opt/next")
        data.sample(100, APP)
        self.assertIn("keeps 3 maps", self.note(self.saved(data), "perf-leftover-maps")["message"])
        data.sample(100, APP + 0x2000)
        self.assertEqual(self.warnings(self.saved(data))["perf-wrong-file"]["samples"], 1)

    def test_a_leftover_counts_once_however_many_execs_it_outlives(self):
        data = started()
        for _ in range(3):
            data.comm(100, "next", is_exec=True)
        self.assertIn("keeps 3 maps", self.note(self.saved(data), "perf-leftover-maps")["message"])

    def test_code_moved_onto_a_dead_library(self):
        plugin = self.plugin()
        recording = self.record(self.troubles(), "move-onto", plugin,
                                events=f"cpu-clock:u,{TRACEPOINTS}", options=("-d",))
        found = self.warnings(recording)["perf-wrong-file"]
        self.assertIn(f"It names {plugin}", found["message"])
        self.assertEqual(found["samples"], len(self.samples_in(recording, "//anon")))

    def test_moved_code_that_perf_cannot_place(self):
        recording = self.record(self.troubles(), "move", events=f"cpu-clock:u,{TRACEPOINTS}")
        self.assertEqual(self.warnings(recording)["perf-no-owner"]["samples"],
                         len(self.samples_in(recording, "//anon")))

    def test_id_reuse(self):
        data = started()
        for _ in range(3):
            data.fork(101, 100)
            data.exit(101)
        found = self.note(self.saved(data), "id-reuse")
        self.assertEqual((found["pid"], found["event"]), (101, 7))
        self.assertIn("2 tasks", found["message"])

    def test_task_born_during_the_snapshot_reuses_nothing(self):
        data = self.snapshot(MISC_BIT_13)
        data.fork(30, 20)
        self.assertEqual(self.findings(self.saved(data)), {})

    def test_preforking_server_causes_the_churn(self):
        recording = self.record(self.troubles(), "prefork", options=("-m", "128"))
        server = self.rows(recording, "tasks")[0]["pid"]
        self.assertEqual(self.findings(recording)["fork-churn"]["pid"], server)

    def test_who_causes_the_fixups(self):
        data = started()
        data.fork(101, 100)
        for _ in range(1500):
            data.mmap(101, LIBC, 0x1000, "//anon")
        found = self.note(self.saved(data), "fixup-churn")
        self.assertEqual(found["pid"], 101)
        self.assertIn("1,500 times", found["message"])
