"""What the tests of live capture share: processes to watch, and mapview watching them."""

import functools
import json
import mmap
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import MAPVIEW, Case

NOBODY = 65534
PATIENCE = 60  # seconds; only a failing test waits that long


@functools.cache
def capture_abilities():
    """The refusal of a capture, or None; and whether a capture sees unmaps."""
    argv = [MAPVIEW, "-b", "-c", "events", "--", "true"]
    done = subprocess.run(argv, capture_output=True, stdin=subprocess.DEVNULL, text=True)
    refused = done.returncode == 1 and ("refuses" in done.stderr or "no perf_event_open" in done.stderr)
    return done.stderr.strip() if refused else None, "munmap" in done.stdout


def pages(maps):
    """Page number to permissions, file and page in the file: where maps meet cannot be known."""
    table = {}
    for start, end, perms, offset, path in maps:
        if path == "[vsyscall]":  # no part of the address space, and in no record of the kernel's
            continue
        is_file = path.startswith("/") and path != "//anon"
        for i in range((end - start) // mmap.PAGESIZE if end - start < 1 << 32 else 1):
            table[start // mmap.PAGESIZE + i] = (
                (perms, path, offset // mmap.PAGESIZE + i) if is_file else (perms, None, 0))
    return table


def listed_pages(listing):
    lines = listing.splitlines()
    return pages((*(int(edge, 16) for edge in span.split("-")), perms, int(offset, 16), "".join(path))
                 for span, perms, offset, _, _, *path in (line.split(None, 5) for line in lines))


def true_pages(pid, tid=None):
    return listed_pages(Path(f"/proc/{pid}/task/{tid or pid}/maps").read_text())


def reported_pages(rows):
    return pages((int(row["start"], 16), int(row["end"], 16), row["perms"], int(row["offset"], 16),
                  row["path"]) for row in rows)


def thread_states(pid):
    return {stat.read_text().rpartition(") ")[2][0] for stat in Path(f"/proc/{pid}/task").glob("*/stat")}


def is_running(pid):
    try:
        return bool(thread_states(pid) - {"Z", "X"})
    except OSError:
        return False


class LiveCase(Case):
    def setUp(self):
        super().setUp()
        self.program = MAPVIEW
        self.as_user = {}
        if refusal := capture_abilities()[0]:
            self.skipTest(refusal)

    def need_tracepoints(self):
        if not capture_abilities()[1]:
            self.skipTest("this user may not trace system calls")

    def drop_privileges(self):
        """All that start() starts from now on runs as an ordinary user."""
        paranoia = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
        if paranoia not in (1, 2):
            self.skipTest(f"perf_event_paranoid is {paranoia}")
        if os.geteuid() == 0:
            os.chown(self.dir, NOBODY, NOBODY)
            self.program = shutil.copy(MAPVIEW, self.dir)
            self.as_user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}

    def wait_until(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, f"waited in vain for {what}")
            time.sleep(0.002)

    def start(self, *argv, **options):
        """The process is killed when the test ends, if not before."""
        pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
        process = subprocess.Popen([str(word) for word in argv], cwd=self.dir, env=self.env,
                                   text=True, **{**pipes, **self.as_user, **options})
        self.addCleanup(self.end, process)
        return process

    def end(self, process):
        with process:
            process.kill()

    def freeze(self, process):
        def is_frozen():
            try:
                return thread_states(process.pid) <= {"T", "Z"}
            except OSError:  # a thread has just ended
                return False

        process.send_signal(signal.SIGSTOP)
        self.wait_until(is_frozen, "the process to stop")

    def start_patient(self, *orders, name="patient"):
        patient = self.start(self.compile("patient.c", output=name))
        self.assertEqual(patient.stdout.readline(), "done\n")
        self.order(patient, *orders)
        return patient

    def order(self, patient, *orders):
        for order in orders:
            print(order, file=patient.stdin, flush=True)
            self.assertEqual(patient.stdout.readline(), "done\n")

    def watch(self, *argv, commands=(), output="live.data", **options):
        """Starts mapview, and returns once it has saved its first events."""
        saved = self.dir / output
        saved.unlink(missing_ok=True)
        words = [word for command in commands for word in ("-c", command)]
        watcher = self.start(self.program, "--json", "-o", saved, *words, *argv, **options)
        self.wait_until(lambda: watcher.poll() is not None or saved.exists() and saved.stat().st_size,
                        "the capture to begin")
        return watcher

    def answers(self, watcher, stop=signal.SIGINT):
        """Ends the capture, or waits for that, and returns the rows that it prints."""
        if stop:
            watcher.send_signal(stop)
        printed, self.complaints = watcher.communicate(timeout=PATIENCE)
        self.assertEqual(watcher.returncode, 0, self.complaints)
        return [json.loads(line) for line in printed.splitlines()]

    def refusal(self, *argv, **options):
        watcher = self.start(self.program, "-b", *argv, **options)
        printed, complaint = watcher.communicate(timeout=PATIENCE)
        self.assertEqual((watcher.returncode, printed), (1, ""), complaint)
        return complaint

    def assert_same_pages(self, rows, truth):
        ours = reported_pages(rows)
        wrong = {hex(page * mmap.PAGESIZE): (ours.get(page), truth.get(page))
                 for page in sorted(ours.keys() | truth.keys()) if ours.get(page) != truth.get(page)}
        self.assertTrue(truth)
        self.assertFalse(wrong, "address: (reported, true)")
