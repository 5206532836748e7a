"""mapview -p. ATTACHES in the environment repeats the races: 100 is the full test."""

import os
import resource
import signal
import time
from pathlib import Path

from watching import LiveCase, is_running, true_pages

ATTACHES = int(os.environ.get("ATTACHES", 3))


class Races(LiveCase):
    def check_attaches(self, threads, kinds, *options):
        program = self.compile("restless.c")
        for seed in range(ATTACHES):
            with self.subTest(seed=seed):
                target = self.start(program, threads, kinds, seed)
                try:
                    target.stdout.readline()
                    watcher = self.watch(*options, "-p", target.pid,
                                         commands=[f"pid {target.pid}", "maps"])
                    time.sleep(seed % 5 / 100)  # an early end hides the fewest mistakes
                    self.freeze(target)
                    self.assert_same_pages(self.answers(watcher), true_pages(target.pid))
                finally:
                    self.end(target)

    def test_one_thread_maps_and_unmaps(self):
        self.need_tracepoints()
        self.check_attaches(1, "m")

    def test_three_threads_remap(self):
        self.need_tracepoints()
        self.check_attaches(3, "mr")

    def test_every_kind_of_change(self):
        self.need_tracepoints()
        self.check_attaches(3, "mmrrpbft")

    def test_without_tracepoints_the_end_is_right(self):
        self.check_attaches(3, "mr", "--no-tracepoints")

    def test_without_privileges_the_end_is_right(self):
        self.drop_privileges()
        self.check_attaches(3, "mrt")

    def check_thread_births(self):
        target = self.start(self.compile("restless.c"), 4, "t")
        target.stdout.readline()
        for _ in range(ATTACHES):
            watcher = self.watch("-p", target.pid, commands=["tasks"])
            time.sleep(0.02)
            self.freeze(target)
            tids = [row["tid"] for row in self.answers(watcher) if row["pid"] == target.pid]
            self.assertLessEqual({int(tid) for tid in os.listdir(f"/proc/{target.pid}/task")}, set(tids))
            self.assertEqual(len(tids), len(set(tids)), "a thread was born twice")
            target.send_signal(signal.SIGCONT)

    def test_threads_born_meanwhile_are_followed_once(self):
        self.check_thread_births()

    def test_threads_born_meanwhile_are_followed_once_without_privileges(self):
        self.drop_privileges()
        self.check_thread_births()


class Snapshots(LiveCase):
    def attach(self, target, *commands, options=()):
        return self.answers(self.watch(*options, "-p", target.pid, commands=commands))

    def test_exited_leader(self):
        patient = self.start_patient("leave")
        self.wait_until(lambda: not Path(f"/proc/{patient.pid}/maps").read_text(), "the leader's end")
        [survivor] = set(os.listdir(f"/proc/{patient.pid}/task")) - {str(patient.pid)}
        watcher = self.watch("-p", patient.pid, commands=[f"pid {patient.pid}/{survivor}", "maps"])
        self.order(patient, "maps 3")
        self.assert_same_pages(self.answers(watcher), true_pages(patient.pid, survivor))

    def test_many_threads_within_the_usual_limit_on_files(self):
        self.need_root("for CPU-wide events")
        patient = self.start_patient("threads 10000")
        watcher = self.watch("-p", patient.pid, commands=["tasks"],
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024)))
        tasks = [row for row in self.answers(watcher) if row["pid"] == patient.pid]
        self.assertEqual(len(tasks), 10001)
        self.assertEqual(len({row["group"] for row in tasks}), 1)

    def test_fork_names_the_real_parent_and_clones_nothing(self):
        patient = self.start_patient("fork")
        child = int(Path(f"/proc/{patient.pid}/task/{patient.pid}/children").read_text())
        self.order(patient, "maps 10")
        tasks = self.answers(self.watch("-p", f"{patient.pid},{child}", commands=["tasks"]))
        parents = {row["tid"]: row["ptid"] for row in tasks}
        self.assertEqual((parents[patient.pid], parents[child]), (os.getpid(), patient.pid))
        for rules in ("kernel", "perf"):
            rows = self.rows("live.data", f"pid {child}", "maps", options=("--rules", rules))
            self.assert_same_pages(rows, true_pages(child))

    def test_thread_id_stands_for_its_process(self):
        patient = self.start_patient("threads 1")
        tids = {int(tid) for tid in os.listdir(f"/proc/{patient.pid}/task")}
        tasks = self.answers(self.watch("-p", f"{max(tids)},{min(tids)}", commands=["tasks"]))
        self.assertCountEqual([row["tid"] for row in tasks if row["pid"] == patient.pid], tids)

    def test_odd_file_name(self):
        odd = self.dir / "two  words\nand a line"
        odd.write_text("x")
        (self.dir / "link").symlink_to(odd)
        patient = self.start_patient("load link")
        paths = [row["path"] for row in self.attach(patient, f"pid {patient.pid}", "maps")]
        self.assertEqual(sum("two  words" in path and "012" not in path for path in paths), 1, paths)

    def test_proc_map_timeout_yields_a_finding(self):
        patient = self.start_patient("maps 50000")
        rows = self.attach(patient, "findings", options=("--proc-map-timeout", 1))
        self.assertEqual([row["pid"] for row in rows if row["kind"] == "truncated-snapshot"],
                         [patient.pid])
        self.assertGreater(len(self.attach(patient, f"pid {patient.pid}", "maps")), 50000)

    def test_idle_process_is_described_once(self):
        patient = self.start_patient()
        self.attach(patient, "summary", options=["--no-tracepoints"])
        saved = (self.dir / "live.data").read_bytes()
        self.assertEqual((saved.count(b"[stack]"), saved.count(b"//unmapped")), (1, 0))


class Ends(LiveCase):
    def test_process_is_left_running(self):
        patient = self.start_patient()
        self.answers(self.watch("-p", patient.pid), stop=signal.SIGTERM)
        self.order(patient, "maps 1")

    def test_capture_ends_with_the_last_process(self):
        first, second = self.start_patient(), self.start_patient(name="second")
        watcher = self.watch("-p", f"{first.pid},{second.pid}", commands=["summary"])
        self.end(first)
        self.order(second, "threads 2")
        self.end(second)
        [summary] = self.answers(watcher, stop=None)
        self.assertEqual(summary["records"]["EXIT"], 4)

    def test_replaced_program_still_has_its_names_without_privileges(self):
        self.drop_privileges()
        patient = self.start_patient()
        self.compile("named.c", "-DNAME=other", output="new").rename(self.dir / "patient")
        [who] = self.answers(self.watch("-p", patient.pid, commands=[f"pid {patient.pid}", "who spin"]))
        self.assertEqual((who["symbol"], who["symbol_source"]), ("spin", "process"))

    def test_command_says_for_how_long(self):
        patient = self.start_patient()
        tasks = self.answers(self.watch("-p", patient.pid, "--", "true", commands=["tasks"]), stop=None)
        self.assertEqual([row["comm"] for row in tasks if row["comm"]], ["patient"])

    def test_ended_process_is_refused(self):
        ended = self.start("true")
        self.wait_until(lambda: not is_running(ended.pid), "a zombie")
        self.assertIn(f"no running process {ended.pid}", self.refusal("-p", ended.pid))
        ended.wait()
        self.assertIn(f"no running process {ended.pid}", self.refusal("-p", ended.pid))

    def test_process_that_ends_during_the_attach_is_never_passed_over_in_silence(self):
        for milliseconds in range(0, 60, 4):
            brief = self.start("sleep", milliseconds / 1000)
            done = self.mapview("--json", "-p", brief.pid, "-c", "maps all", status=None)
            if b"/sleep" not in done.stdout:
                self.assertIn(f"process {brief.pid}".encode(), done.stderr)


class Losses(LiveCase):
    def check_recovery(self):
        for name in ("early", "late"):
            (self.dir / name).write_text("x")
        patient = self.start_patient()
        watcher = self.watch("-p", patient.pid, commands=["summary"])
        self.order(patient, "maps 2", "load early")
        self.freeze(watcher)
        # One CPU's ring is enough to fill, and stays silent afterwards.
        os.sched_setaffinity(patient.pid, [min(os.sched_getaffinity(0))])
        self.order(patient, "churn 80000", "maps 5", "unload", "load late", "threads 1", "fork")
        watcher.send_signal(signal.SIGCONT)
        [summary] = self.answers(watcher)
        self.assertGreater(summary["records"]["LOST"], 0)

        child = int(Path(f"/proc/{patient.pid}/task/{patient.pid}/children").read_text())
        for pid in (patient.pid, child):
            self.assert_same_pages(self.rows("live.data", f"pid {pid}", "maps"), true_pages(pid))
        tasks = self.rows("live.data", "tasks")
        self.assertEqual(sum(row["pid"] == patient.pid for row in tasks), 2)
        origins = [[row["event"] for row in self.rows("live.data", move, f"pid {patient.pid}", "maps")
                    if row["path"].endswith("/patient")] for move in ("at 1%", "last")]
        self.assertTrue(origins[0])
        self.assertEqual(origins[0], origins[1], "maps that did not change keep their origin")

    def test_what_was_lost_is_read_again(self):
        self.check_recovery()

    def test_what_was_lost_is_read_again_without_privileges(self):
        self.drop_privileges()
        self.check_recovery()
