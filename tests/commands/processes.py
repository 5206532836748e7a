"""Questions about real processes, recorded by real perf."""

import shlex

from harness import TRACEPOINTS, Case


class Processes(Case):
    def test_a_child_has_only_inherited_maps_and_each_says_from_whom(self):
        recording = self.record(self.compile("lives.c"), "inherit")
        parent, child = map(int, self.printed.split())
        forks = [row for row in self.rows(recording, f"pid {child}", "lineage") if row["kind"] == "fork"]
        maps = self.rows(recording, f"pid {child}", "maps")
        self.assertEqual([row["pid"] for row in forks], [parent, child])
        self.assertGreaterEqual(len(maps), 3)
        for row in maps:
            self.assertEqual((row["inherited"], row["fork_event"], row["origin_pid"]),
                             (True, forks[1]["event"], forks[0]["ptid"]))
            self.assertIn(f"by {forks[0]['ptid']}, inherited from {parent} at #{forks[1]['event']}", row["origin"])

    def test_the_old_program_does_not_outlive_exec(self):
        large = self.compile("lives.c", "-no-pie", "-DLARGE", output="large")
        small = self.compile("lives.c", "-no-pie", output="small")
        recording = self.record(large, "exec", small)
        address = self.printed.strip()
        last_exec = self.rows(recording, "filter exec", "events")[-1]["event"]
        self.assertIsNone(self.rows(recording, f"who {address}")[0]["path"])
        self.assertRegex(self.text(recording, f"who {address}"), rf"exec.*#{last_exec}|#{last_exec}.*exec")
        leftovers = [row for row in self.rows(recording, "compare perf") if row["rules"] == "perf"]
        self.assertIn(str(large), [row["path"] for row in leftovers])
        self.assertEqual(self.rows(recording, "splits"), [])
        self.assertIn("leftover", [row["kind"] for row in self.rows(recording, "rules perf", "splits")])

    def test_the_arguments_of_an_exec_are_no_map_of_the_old_program(self):
        recording = self.record("env", "true", "x" * 20000, options=["-d"])
        before_exec = ("prev exec", "prev")
        phantoms = [row for row in self.rows(recording, "rules perf", *before_exec, "maps")
                    if (row["path"], row["end"]) == ("//anon", "0x7ffffffff000")]
        if not phantoms:
            self.skipTest("this kernel does not announce them at the top of x86-64's addresses")
        self.assertNotIn(phantoms[0]["start"], [row["start"] for row in self.rows(recording, *before_exec, "maps")])

    def test_a_reused_pid_is_two_tasks(self):
        self.need_root("to choose a child's pid")
        recording = self.record(self.compile("lives.c"), "reuse")
        pid = int(self.printed)
        if pid < 0:
            self.skipTest("clone3 may not choose a pid here")
        lives = [row for row in self.rows(recording, "tasks") if row["tid"] == pid]
        self.assertEqual([row["comm"] for row in lives], ["first-life", "second-life"])
        self.assertEqual(self.rows(recording, "pid first-life", "maps")[0]["group"], lives[0]["group"])
        self.assertEqual(self.rows(recording, f"pid {pid}", "maps")[0]["group"], lives[1]["group"])

    def test_every_name_of_a_thread_finds_it(self):
        recording = self.record(self.compile("lives.c"), "rename")
        threads = [row for row in self.rows(recording, "tasks") if row["birth"] == "thread"]
        self.assertEqual([row["names"] for row in threads],
                         [["lives", f"pool-{n}", "request-handler"] for n in (1, 2)])
        self.assertEqual(self.rows(recording, "pid pool-1", "lineage")[-1]["tid"], threads[0]["tid"])

    def size(self, recording, *moves):
        return sum(int(row["end"], 16) - int(row["start"], 16) for row in self.rows(recording, *moves, "maps"))

    def test_the_line_that_summary_prints_makes_the_peak_exact(self):
        program = self.compile("lives.c")
        plain = self.record(program, "peak", options=["-d"])
        self.assertIn(b"unreliable", self.mapview("-c", "peak", plain).stderr)

        self.need_perf(TRACEPOINTS)
        advice = shlex.split(self.rows(plain, "summary")[0]["advice"])
        self.run_program(*advice[:-1], program, "peak")
        exact = self.dir / "perf.data"
        self.assertIsNone(self.rows(exact, "summary")[0]["advice"])
        self.assertEqual(self.mapview("-c", "peak", exact).stderr, b"")
        self.assertEqual(self.size(exact, "peak") - self.size(exact), 256 << 20)
        self.assertIn("unmaps anonymous", self.text(exact, "filter unmap", "events").replace("part of ", ""))

    def test_sampled_tracepoints_are_used_as_far_as_they_go(self):
        recording = self.record(self.compile("lives.c"), "peak", events=TRACEPOINTS, options=["-d", "-F", "999"])
        if "freq: 1" not in self.run_program("perf", "evlist", "-v", "-i", recording).stdout.decode():
            self.skipTest("this perf records every call whatever the frequency")
        [summary] = self.rows(recording, "summary")
        self.assertFalse(summary["sees_unmaps"])
        self.assertIn("perf record -F", summary["cannot_tell"])
        self.assertIn("ld.so.cache", self.text(recording, "filter unmap", "events"))

    def test_a_healthy_program_makes_only_harmless_fixups(self):
        recording = self.record("sh", "-c", "ls -l / | sort", options=["-d"])
        self.assertIn("loader", {row["kind"] for row in self.rows(recording, "splits all")})
        self.assertEqual(self.rows(recording, "splits"), [])
