"""Every form that perf can write here, each checked against /proc/self/maps."""

import os
import random
import shutil
import signal
import subprocess

from harness import PERF_RECORD, TRACEPOINTS
from reading import ReadingCase, pick


class Forms(ReadingCase):
    def record_pipe(self, *options, events="page-faults/period=20/u", changes="announced"):
        self.need_perf(events)
        return self.run_program(*PERF_RECORD, "-d", "-k", "CLOCK_MONOTONIC", "-e", events, *options,
                                "-o", "-", self.compile("churn.c", "-ldl"), changes, 1).stdout

    def need_option(self, *options):
        self.need_perf()
        probe = self.run_program(*PERF_RECORD, "-B", "-e", "cpu-clock:u", *options, "-o", "probe",
                                 "true", status=None)
        if probe.returncode:
            self.skipTest(f"perf record {options[0]} does not work here")

    def assert_counts_as_perf_does(self, recording):
        listed = self.run_program("perf", "script", "-F", "event", "-i", recording).stdout.split()
        self.assertEqual(self.summary["records"]["SAMPLE"], len(listed))

    def test_file_on_standard_input(self):
        recording = self.record_churn()
        self.assert_true_maps("-", input=recording.read_bytes())
        with recording.open() as redirected:
            self.assert_true_maps("-", stdin=redirected)

    def test_pipe_saved_or_piped(self):
        piped = self.record_pipe()
        self.assert_true_maps(self.save(piped, "named-like.txt"))
        self.assert_true_maps("-", input=piped)

    def test_pipe_with_tracepoints(self):
        piped = self.record_pipe("-m", 1024, events=TRACEPOINTS, changes="all")
        self.assert_true_maps("-", input=piped, traced=True)

    def test_compressed(self):
        self.need_option("-z")
        recording = self.record_churn("-z", "--call-graph", "dwarf,1024")
        self.assert_true_maps(recording)
        self.assert_counts_as_perf_does(recording)

    def test_compressed_pipe(self):
        self.need_option("-z")
        self.assert_true_maps("-", input=self.record_pipe("-z"))

    def test_directory_of_threads(self):
        for options in (["--threads"], ["--threads", "-z"]):
            self.need_option(*options)
            folder = self.record_churn(*options, output="".join(options))
            for given in (folder, f"{folder}/", folder / "data"):
                self.assert_true_maps(given)
            self.assert_counts_as_perf_does(folder)

    def test_directory_with_kcore(self):
        self.need_option("--kcore")
        folder = self.record_churn("--kcore")
        self.assert_true_maps(folder)
        self.assert_true_maps(folder / "data")

    def test_header_of_a_directory_alone_warns(self):
        self.need_option("--threads")
        alone = shutil.copy(self.record_churn("--threads") / "data", self.dir)
        self.reports([alone], [])
        self.assertIn("data.0", self.warnings)

    def test_wrapped(self):
        recording = self.record_churn()
        for tool in ("gzip", "xz", "bzip2", "zstd"):
            with self.subTest(tool):
                self.need(tool)
                wrapped = self.run_program(tool, "-c", recording).stdout
                self.assert_true_maps(self.save(wrapped, "wrapped.data"))
                self.assert_true_maps("-", input=wrapped)

    def test_switched_outputs_in_any_order(self):
        self.compile("churn.c", "-ldl")
        # perf names each file by the hundredth of a second, and would write one over another.
        script = """for done in 1 2 3; do
                        ./churn announced $done
                        kill -USR2 $PPID
                        until [ $(ls | grep -c '^part[.][0-9]') = $done ]; do sleep 0.01; done
                        sleep 0.02
                    done"""
        self.record("sh", "-c", script, output="part",
                    options=("-B", "-d", "-k", "CLOCK_MONOTONIC", "--switch-output=signal"))
        parts = sorted(self.dir.glob("part.*"))
        self.assertEqual(len(parts), 4)
        self.assert_true_maps(*reversed(parts))
        [events] = self.reports(parts, ["events"])
        random.Random(1).shuffle(parts)
        self.assertEqual(self.reports([*parts, parts[0]], ["events"]), [events])

    def test_mixed_sample_types(self):
        recording = self.record_churn(events="page-faults/period=3,call-graph=fp/u,cpu-clock/period=50000/u")
        self.assert_true_maps(recording)
        [samples] = self.reports([recording], ["samples"])
        listed = self.run_program("perf", "script", "-G", "-F", "event,ip", "-i", recording).stdout
        self.assertEqual(pick(samples, "event_name", "ip"),
                         [(name.rstrip(":"), f"0x{ip}")
                          for name, ip in map(str.split, listed.decode().splitlines())])

    def test_leader_sampling(self):
        recording = self.record("ls", events="{page-faults/period=2/u,task-clock:u}:S", options=("-g",))
        samples, frames = self.reports([recording], ["samples"], ["prev sample", "stack"])
        self.assertNotIn(None, pick(samples, "path"))
        self.assertEqual(frames[0]["path"], samples[-1]["path"])

    def test_no_timestamps(self):
        recording = self.record("ls", events="page-faults/period=2/u", options=("--per-thread",))
        [samples] = self.reports([recording], ["samples"])
        self.assertEqual(set(pick(samples, "time")), {None})
        self.assertNotIn(None, pick(samples, "path"))

    def test_injected_build_ids(self):
        injected = self.run_program("perf", "inject", "-b", "-i", self.record_churn(), "-o", "-")
        self.assert_true_maps("-", input=injected.stdout)


class Busy(ReadingCase):
    """Recordings of a shell that spins until it is killed."""

    def setUp(self):
        super().setUp()
        self.need_perf()
        self.shell = os.path.realpath(shutil.which("sh"))
        self.target = self.start("sh", "-c", "echo; while :; do :; done")
        self.target.stdout.readline()

    def start(self, *argv):
        process = subprocess.Popen([str(word) for word in argv], cwd=self.dir, env=self.env,
                                   stdout=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def test_snapshot_at_the_end_is_an_inference(self):
        for options in (["--tail-synthesize"], ["--overwrite", "-m", 4]):
            recording = self.record("sleep", 0.5, options=("-B", "-p", self.target.pid, *options))
            [samples] = self.reports([recording], ["samples"])
            self.assertNotIn(None, pick(samples, "path"))
            self.assertIn(self.shell, pick(samples, "path"))
            self.assertEqual(set(pick(samples, "inferred")), {True})
            self.assertIn("inferred", self.text(recording, f"pid {self.target.pid}", f"who {samples[0]['ip']}"))

    def test_killed_recorder(self):
        for name, options in (("plain", []), ("compressed", ["-z"])):
            recording = self.dir / name
            recorder = self.start(*PERF_RECORD, "-e", "cpu-clock:u", "-m", 1, *options, "-o", recording,
                                  "-p", self.target.pid)
            while not recording.exists() or recording.stat().st_size < 20_000:
                self.assertRaises(subprocess.TimeoutExpired, recorder.wait, 0.01)
            recorder.send_signal(signal.SIGKILL)
            recorder.wait()
            [samples] = self.reports([recording], ["samples"])
            self.assertRegex(self.warnings, r"cut short.* byte \d+")
            self.assertGreater(len(samples), 100)
            self.assertIn(self.shell, pick(samples, "path"))
