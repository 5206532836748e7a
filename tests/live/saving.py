"""-o and the write command."""

import os
import stat
import struct

from harness import MAPVIEW, Case
from perfdata import PerfData
from watching import LiveCase

REPORTS = ("tasks", "events", "maps all", "samples", "splits")
PIPE_LAYOUT = 16
FILE_LAYOUT = 104


def layout(path):
    return struct.unpack_from("=Q", path.read_bytes(), 8)[0]


class Captures(LiveCase):
    def perf(self, *argv):
        self.need("perf")
        return self.run_program("perf", *argv).stdout.decode(errors="replace")

    def test_saved_file_gives_the_same_answers(self):
        patient = self.start_patient("threads 2")
        watcher = self.watch("-p", patient.pid, commands=(*REPORTS, "write again.data"))
        self.order(patient, "maps 5", "churn 3000", "fork", "spin 30")
        live = self.answers(watcher)
        for name in ("live.data", "again.data"):
            self.assertEqual(self.rows(name, *REPORTS), live)
            self.assertEqual(layout(self.dir / name), FILE_LAYOUT)
            self.assertEqual(stat.S_IMODE((self.dir / name).stat().st_mode), 0o600)
        self.assertCountEqual(os.listdir(self.dir), ["patient", "live.data", "again.data"])

    def test_perf_reads_it(self):
        program = self.compile("patient.c", "-Wl,--build-id=0x" + "5a" * 20)
        self.mapview("-o", "live.data", "--", program, input=b"spin 100\n")
        self.assertIn("spin", self.perf("report", "--stdio", "-i", "live.data"))
        self.assertIn("PERF_RECORD_MMAP2", self.perf("script", "--show-mmap-events", "-i", "live.data"))
        self.assertIn(f"{'5a' * 20} {program}", self.perf("buildid-list", "-i", "live.data"))

    def test_perf_decodes_its_tracepoints(self):
        self.need_tracepoints()
        self.mapview("-o", "live.data", "--", "true")
        self.assertRegex(self.perf("script", "-i", "live.data"), "sys_enter_munmap: addr: 0x")

    def test_replaced_program_gets_no_build_id(self):
        self.compile("patient.c")
        self.compile("restless.c")
        self.mapview("-o", "live.data", "--", "sh", "-c", "./patient; cp restless patient")
        listed = self.perf("buildid-list", "-i", "live.data")
        self.assertIn("libc", listed)
        self.assertNotIn("patient", listed)

    def test_killed_capture_can_be_read(self):
        (self.dir / "marker").write_text("x")
        patient = self.start_patient()
        watcher = self.watch("-p", patient.pid)
        self.order(patient, "load marker")
        self.wait_until(lambda: b"/marker" in (self.dir / "live.data").read_bytes(), "the record")
        self.end(watcher)
        self.assertEqual(layout(self.dir / "live.data"), PIPE_LAYOUT)
        self.assertIn("/marker", self.text("live.data", f"pid {patient.pid}", "maps"))
        self.assertIn("/marker", self.perf("script", "--show-mmap-events", "-i", "live.data"))

    def test_older_file_is_kept(self):
        (self.dir / "live.data").write_text("precious")
        self.assertIn("nonesuch", self.refusal("-o", "live.data", "--", "./nonesuch"))
        self.assertEqual(os.listdir(self.dir), ["live.data"])
        self.mapview("-o", "live.data", "--", "true")
        self.assertEqual((self.dir / "live.data.old").read_text(), "precious")

    def test_file_that_takes_the_name_meanwhile_is_kept(self):
        watcher = self.watch("-p", self.start_patient().pid)
        (self.dir / "live.data").unlink()
        (self.dir / "live.data").write_text("precious")
        self.answers(watcher)
        self.assertEqual((self.dir / "live.data.old").read_text(), "precious")
        self.assertIn("patient", self.text("live.data", "tasks"))

    def test_bad_file_is_refused_before_the_command_runs(self):
        os.mkfifo(self.dir / "fifo")
        (self.dir / "folder").mkdir()
        for name in ("fifo", "folder", "missing/live.data"):
            self.assertIn(name, self.refusal("-o", name, "--", "touch", "ran"))
        self.assertCountEqual(os.listdir(self.dir), ["fifo", "folder"])

    def check_full_disk(self, options):
        self.need_root("to mount a small disk")
        self.need("unshare")
        if self.run_program("unshare", "--mount", "true", status=None).returncode:
            self.skipTest("mount namespaces are not permitted")
        self.compile("patient.c")
        self.env["MAPVIEW"] = MAPVIEW
        done = self.run_program("unshare", "--mount", "sh", "-ec", f"""
            mkdir small; mount -t tmpfs -o size=40m none small
            yes churn 100 | {options} -- ./patient >/dev/null
            df --output=avail small | tail -n 1; "$MAPVIEW" -c tasks "$(find . -name live.data)" """)
        self.assertIn(b"nearly full", done.stderr)
        self.assertGreater(int(done.stdout.split()[0]), 0)
        self.assertIn(b"patient", done.stdout)

    def test_capture_stops_before_the_file_fills_its_disk(self):
        self.check_full_disk('"$MAPVIEW" -o small/live.data')

    def test_capture_stops_before_the_spool_fills_its_disk(self):
        self.check_full_disk('TMPDIR=small "$MAPVIEW" -o live.data')


class Write(Case):
    def test_refuses_unless_forced(self):
        (self.dir / "copy.data").write_text("precious")
        done = self.mapview("--demo", "-c", "write copy.data", status=1)
        self.assertIn(b"write!", done.stderr)
        self.assertEqual((self.dir / "copy.data").read_text(), "precious")
        self.mapview("--demo", "-c", "write! copy.data")
        self.assertEqual((self.dir / "copy.data.old").read_text(), "precious")
        self.assertEqual(self.rows("copy.data", *REPORTS), self.rows("--demo", *REPORTS))

    def test_recording_over_itself(self):
        self.mapview("--demo", "-c", "write demo.data")
        before = self.rows("demo.data", "events")
        self.assertEqual(self.rows("demo.data", "write! demo.data", "events"), before)
        self.assertEqual(self.rows("demo.data", "events"), before)

    def test_late_events_keep_their_numbers_in_either_byte_order(self):
        for order in "<>":
            with self.subTest(order):
                data = PerfData(order=order)
                data.comm(100, "app", is_exec=True)
                data.mmap(100, 0x1000, 0x1000, "/opt/test/early", time=9_000_000_000)
                data.round()
                data.round()
                data.mmap(100, 0x1000, 0x1000, "/opt/test/late", time=8_000_000_000)
                data.sample(100, 0x1000, time=8_500_000_000)
                original = data.write(self.dir / "original.data", pipe=True)
                self.text(original, "write! copy.data")
                self.assertEqual(self.rows("copy.data", *REPORTS), self.rows(original, *REPORTS))
                self.assertEqual(self.rows("copy.data", "maps")[0]["path"], "/opt/test/late")

    def test_link_is_followed(self):
        (self.dir / "target").write_text("precious")
        (self.dir / "link").symlink_to("target")
        self.mapview("--demo", "-c", "write! link")
        self.assertTrue((self.dir / "link").is_symlink())
        self.assertEqual((self.dir / "target.old").read_text(), "precious")

    def test_forms_that_perf_records(self):
        forms = {"plain": [], "zstd": ["-z"], "tail": ["--tail-synthesize"], "untimed": ["--per-thread"]}
        for name, options in forms.items():
            with self.subTest(name):
                recording = self.record("sh", "-c", "ls; ls", options=["-d", *options], output=name)
                self.text(recording, f"write {name}.copy")
                self.assertEqual(self.rows(f"{name}.copy", *REPORTS), self.rows(recording, *REPORTS))
                self.run_program("perf", "script", "-i", f"{name}.copy")
