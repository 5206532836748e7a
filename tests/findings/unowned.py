"""Addresses with no owner: each gets its true cause."""

import json
import signal
import time
from pathlib import Path

from harness import PERF_RECORD, TRACEPOINTS
from perfdata import CONTEXT_USER, KERNEL, VERSION, Attr, Flag, PerfData, Sample
from scenes import APP, CHAINS, LIBC, Scene, started, with_chains, with_data

NRCPUS = 7
FAULTS = "page-faults/period=1/u"


class Recorded(Scene):
    def test_lost_map_record(self):
        recording = self.record(self.troubles(), "lose", self.plugin(), options=("-m", "1"))
        found = self.only_warning(recording, "lost-records")
        self.assertGreaterEqual(found["samples"], len(self.samples_in(recording, None)))
        self.assertIn("have no owner. The likely cause is lost records", found["message"])
        self.assertIn("-m", found["remedy"])

    def test_perf_gave_up_reading_proc(self):
        process = self.start(self.troubles(), "crowd", self.plugin())
        recording = self.attach(process.pid, "--proc-map-timeout", "1")
        found = self.only_warning(recording, "truncated-snapshot")
        last = self.rows(recording, f"pid {process.pid}", "maps")[-1]
        self.assertEqual((found["pid"], found["event"]), (process.pid, last["event"]))
        self.assertIn(f"stops at {last['end']}", found["message"])
        self.assertIn("--proc-map-timeout", found["remedy"])

    def test_leader_has_exited(self):
        process = self.start(self.troubles(), "zombie")
        while "zombie" not in Path(f"/proc/{process.pid}/status").read_text():
            time.sleep(0.01)
        recording = self.attach(process.pid)
        if not self.samples_in(recording, None):
            self.skipTest("this perf finds the maps of such a process")
        found = self.only_warning(recording, "leader-exited")
        self.assertEqual(found["pid"], process.pid)
        self.assertEqual(found["samples"], len(self.samples_in(recording, None)))

    def test_broken_unwind(self):
        program = self.troubles()
        recording = self.record(program, "derail", options=CHAINS)
        found = self.only_warning(recording, "broken-unwind")
        self.assertIn(f"The last good frame is in {program}", found["message"])
        self.assertIn("-fno-omit-frame-pointer", found["remedy"])

    def test_chain_that_breaks_in_the_c_library_after_a_callback(self):
        recording = self.record(self.troubles(), "call-back", options=CHAINS)
        libc = next(row["path"] for row in self.rows(recording, "maps") if "/libc" in row["path"])
        self.assertIn(f"last good frame is in {libc}",
                      self.only_warning(recording, "broken-unwind")["message"])

    def test_moved_code(self):
        recording = self.record(self.troubles(), "move")
        found = self.only_warning(recording, "likely-mremap")
        self.assertEqual(found["samples"], len(self.samples_in(recording, None)))

    def test_moved_data(self):
        recording = self.record(self.troubles(), "resize", events=FAULTS, options=("-d",))
        found = self.only_warning(recording, "likely-mremap")
        self.assertIn("data addresses have no owner", found["message"])
        unowned = [row for row in self.rows(recording, "top data") if row["name"] is None]
        self.assertEqual([row["samples"] for row in unowned], [found["samples"]])

    def test_tracepoints_give_moved_data_its_owner(self):
        recording = self.record(self.troubles(), "resize", events=f"{FAULTS},{TRACEPOINTS}",
                                options=("-d", "-m", "1024"))
        self.assertNotIn("likely-mremap", self.findings(recording))
        self.assertNotIn(None, [row["name"] for row in self.rows(recording, "top data")])

    def test_faults_on_purpose_are_a_note(self):
        recording = self.record(self.troubles(), "probe", events=FAULTS, options=("-d",))
        self.assertEqual(self.note(recording, "stray-access")["samples"], 500)

    def test_killed_recorder(self):
        self.need_perf()
        self.run_program(*PERF_RECORD, "-e", "cpu-clock:u", "-m", "1", "-o", "perf.data", "sh", "-c",
                         f"{self.troubles()} plain; kill -KILL $PPID", status=-signal.SIGKILL)
        self.assertIn("cut-short", self.findings(self.dir / "perf.data"))

    def test_copy_cut_short(self):
        recording = self.record(self.troubles(), "plain")
        recording.write_bytes(recording.read_bytes()[:4001])
        self.assertRegex(self.note(recording, "cut-short")["message"], r"at byte (39\d\d|4000)")


class Live(Scene):
    def watch(self, *argv):
        self.need_perf()
        printed = self.mapview("--json", "-c", "findings", *argv).stdout.decode()
        return {row["kind"]: row for row in map(json.loads, printed.splitlines())}

    def test_timeout(self):
        process = self.start(self.troubles(), "crowd", self.plugin())
        found = self.watch("--proc-map-timeout", "1", "--duration", "0.3", "-p", process.pid)
        self.assertEqual(found["truncated-snapshot"]["pid"], process.pid)

    def test_leader_has_exited_and_nothing_is_missing(self):
        process = self.start(self.troubles(), "zombie")
        self.assertEqual(self.watch("--duration", "0.3", "-p", process.pid), {})

    def test_remedy_for_a_loss_is_an_option_of_ours(self):
        data = started()
        data.text_feature(VERSION, "mapview 0.1")
        data.lost(500)
        data.sample(100, APP)
        self.assertIn("--frequency", self.note(self.saved(data), "lost-records")["remedy"])


class Constructed(Scene):
    def unowned(self, data, pid=100, count=5):
        for _ in range(count):
            data.sample(pid, LIBC - 0x5000)
        return data

    def test_loss_is_reported_after_the_samples_that_it_spoils(self):
        data = self.unowned(started())
        data.lost(1)
        found = self.only_warning(self.saved(data), "lost-records")
        self.assertEqual((found["event"], found["samples"]), (10, 5))

    def test_loss_that_only_the_closing_count_tells(self):
        data = self.unowned(started())
        data.event(13, data.pack("Q", 7), 0, {"time": 0})
        self.assertIn("dropped 7 records", self.only_warning(self.saved(data), "lost-records")["message"])

    def test_samples_that_hardware_lost_explain_nothing(self):
        data = self.unowned(started())
        data.event(13, data.pack("Q", 7), 100, {})
        self.only_warning(self.saved(data), "likely-mremap")

    def test_loss_before_the_exec_explains_nothing(self):
        data = started()
        data.lost(1)
        data.comm(100, "other", is_exec=True)
        data.mmap(100, APP, 0x1000, "/opt/other")
        self.only_warning(self.saved(self.unowned(data, count=50)), "likely-mremap")

    def test_small_loss_is_a_note_and_heavy_loss_a_warning(self):
        for lost, severity, samples in ((1, "note", 0), (500, "warning", 100)):
            data = started()
            data.lost(lost)
            for _ in range(100):
                data.sample(100, APP)
            found = self.findings(self.saved(data))["lost-records"]
            self.assertEqual((found["severity"], found["samples"]), (severity, samples))

    def test_one_finding_for_many_processes(self):
        data = PerfData()
        for pid in range(200, 210):
            self.unowned(data, pid, count=pid - 199)
        found = self.only_warning(self.saved(data), "no-maps")
        self.assertEqual((found["pid"], found["samples"]), (209, 55))
        self.assertEqual([(each["pid"], each["count"]) for each in found["processes"]],
                         [(pid, pid - 199) for pid in range(209, 199, -1)])

    def test_exec_just_after_the_snapshot(self):
        data = PerfData()
        data.comm(100, "sh", time=0)
        data.mmap(100, APP, 0x1000, "/bin/sh", time=0)
        self.only_warning(self.saved(self.unowned(data)), "unrecorded-map")

    def test_exec_without_its_maps_is_no_mremap(self):
        data = started()
        data.comm(100, "other", is_exec=True)
        self.only_warning(self.saved(self.unowned(data)), "unrecorded-map")

    def test_truncated_snapshot_reaches_a_forked_child(self):
        data = PerfData()
        data.comm(100, "app", time=0)
        data.mmap(100, APP, 0x1000, "/opt/app", time=0, misc=1 << 12)
        self.assertEqual(self.note(self.saved(data), "truncated-snapshot")["pid"], 100)
        data.fork(101, 100)
        found = self.only_warning(self.saved(self.unowned(data, 101)), "truncated-snapshot")
        self.assertIn(f"pid 100 stops at {APP + 0x1000:#x}", found["message"])

    def test_maps_cut_off_the_end(self):
        data = self.unowned(started())
        recording = self.saved(data)
        recording.write_bytes(data.as_file()[:-4])
        self.assertEqual(self.only_warning(recording, "cut-short")["samples"], 4)

    def test_records_without_times(self):
        data = self.unowned(PerfData(Attr(Sample.IP | Sample.TID)))
        data.mmap(100, LIBC - 0x5000, 0x1000, "/opt/app")
        self.only_warning(self.saved(data), "unordered")

    def test_overwritten_ring(self):
        backward = Attr(flags=Attr().flags | 1 << 27)
        self.only_warning(self.saved(self.unowned(PerfData(backward))), "overwritten")

    def test_path_that_is_not_utf8(self):
        data = started()
        data.mmap(100, 0x1000, 0x1000, b"/opt/jit-12345\xf0")
        self.only_warning(self.saved(self.unowned(data)), "likely-mremap")

    def test_only_some_cpus(self):
        data = self.unowned(started(Attr(Attr().sample_type | Sample.CPU)))
        for cpus, kind in ((1, "likely-mremap"), (4, "some-cpus")):
            data.features[NRCPUS] = data.pack("II", cpus, cpus)
            self.only_warning(self.saved(data), kind)

    def test_data_addresses_without_data_maps(self):
        data = started(Attr(with_data().sample_type, with_data().flags & ~Flag.MMAP_DATA))
        for _ in range(20):
            data.sample(100, APP, addr=LIBC - 8)
        self.only_warning(self.saved(data), "no-data-maps")

    def test_data_maps_count_without_the_flag_that_asks_for_them(self):
        data = started(Attr(with_data().sample_type))
        data.mmap(100, 0x10000000, 0x1000, "//anon", perms="rw-p")
        for _ in range(20):
            data.sample(100, APP, addr=0x10001000)
        self.only_warning(self.saved(data), "likely-mremap")

    def test_highest_map_grows_in_place(self):
        data = started(with_data())
        data.mmap(100, LIBC + 0x200000, 0x1000, "//anon", perms="rw-p")
        for _ in range(5):
            data.sample(100, APP, addr=LIBC + 0x201000)
        self.only_warning(self.saved(data), "likely-mremap")

    def test_jump_into_data_is_no_mremap(self):
        data = started(with_data())
        data.mmap(100, 0x10000000, 0x1000, "//anon", perms="rw-p")
        data.sample(100, 0x10000000, addr=0x10000000)
        self.note(self.saved(data), "stray-access")

    def one_among_many(self, attr):
        data = self.unowned(started(attr), 200, count=1)
        for _ in range(1000):
            data.sample(100, APP)
        return self.saved(data)

    def test_one_instruction_with_no_owner_is_a_warning(self):
        self.assertEqual(self.only_warning(self.one_among_many(Attr()), "no-maps")["samples"], 1)

    def test_but_not_a_bystander_on_a_whole_cpu(self):
        found = self.note(self.one_among_many(Attr(Attr().sample_type | Sample.CPU)), "no-maps")
        self.assertIn("Too few samples", found["message"])

    def test_idle_task_is_not_blamed_for_those_out_of_sight(self):
        found = self.note(self.saved(self.unowned(started(), 0)), "out-of-sight")
        self.assertEqual((found["pid"], found["processes"]), (None, []))

    def test_each_perf_event_is_weighed_apart(self):
        attr = Attr(Attr().sample_type | Sample.IDENTIFIER | Sample.CPU)
        data = self.unowned(started(attr, Attr(attr.sample_type, config=2)), 200)
        for _ in range(1000):
            data.sample(100, APP, attr=1)
        self.only_warning(self.saved(data), "no-maps")

    def test_what_no_recorder_can_see_is_a_note(self):
        for kind, pid, address, mode in (("no-kernel-map", 100, 2**64 - 2**30, KERNEL),
                                         ("mode-mismatch", 100, 2**64 - 2**30, 2),
                                         ("mode-mismatch", 100, APP, KERNEL),
                                         ("out-of-sight", 0, APP, 2),
                                         ("out-of-sight", 100, APP, 4)):
            data = started()
            for _ in range(20):
                data.sample(pid, address, mode=mode)
            self.assertEqual(self.note(self.saved(data), kind)["samples"], 20)

    def chains(self, *frames, count=20):
        data = started(with_chains())
        data.mmap(100, APP + 0x8000, 0x1000, "/opt/app", perms="rw-p")
        for _ in range(count):
            data.sample(100, frames[0], callchain=(CONTEXT_USER, *frames))
        return data

    def test_frame_in_data(self):
        self.only_warning(self.saved(self.chains(APP, APP + 0x8010)), "broken-unwind")

    def test_a_few_broken_chains_are_a_note_unless_they_are_most(self):
        data = self.chains(APP, 0x1234, count=3)
        self.only_warning(self.saved(data), "broken-unwind")
        for _ in range(100):
            data.sample(100, APP, callchain=(CONTEXT_USER, APP))
        self.note(self.saved(data), "broken-unwind")

    def test_junk_past_the_outermost_frame_is_nothing(self):
        for frames in ((APP, LIBC + 9, 0x5541F689495641D7), (APP, 0)):
            self.assertNotIn("broken-unwind", self.findings(self.saved(self.chains(*frames))))

    def test_intact_chain_through_a_lost_map(self):
        data = self.chains(LIBC, LIBC - 0x5000, APP + 9)
        data.lost(1)
        self.only_warning(self.saved(data), "lost-records")

    def test_a_few_odd_frames_do_not_make_a_small_loss_a_warning(self):
        data = self.chains(LIBC, LIBC - 0x5000, APP + 9, count=2)
        for _ in range(100):
            data.sample(100, APP)
        data.lost(1)
        self.note(self.saved(data), "lost-records")

    def test_frame_is_owned_once_its_map_is_there(self):
        data = self.chains(APP, APP + 0x9010)
        data.mmap(100, APP + 0x9000, 0x1000, "/opt/late.so")
        data.sample(100, APP, callchain=(CONTEXT_USER, APP, APP + 0x9010))
        data.mmap(100, APP + 0x9000, 0x1000, "//anon", perms="rw-p")
        data.sample(100, APP, callchain=(CONTEXT_USER, APP, APP + 0x9010))
        self.assertEqual(self.only_warning(self.saved(data), "broken-unwind")["samples"], 21)
