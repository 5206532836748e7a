"""What the script tests share: running mapview, building programs and recording them."""

import functools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parent.parent
MAPVIEW = os.environ.get("MAPVIEW", str(TESTS.parent / "build" / "mapview"))
PERF_RECORD = ["perf", "record", "-q", "-N"]
if os.geteuid():
    # Newer kernels refuse an ordinary user's -g unless it leaves out the kernel's frames.
    PERF_RECORD.append("--user-callchains")
REPLAY_CALLS = ("mmap", "munmap", "mremap", "madvise", "brk", "shmdt")
TRACEPOINTS = ",".join(
    ["task:task_newtask"]
    + [f"syscalls:sys_{edge}_{call}" for call in REPLAY_CALLS for edge in ("enter", "exit")]
)

Words = Sequence[object]  # of a command line
Done = subprocess.CompletedProcess[bytes]


@functools.cache
def perf_refusal(events: str) -> str | None:
    """Why perf cannot record these events here, or None."""
    if not shutil.which("perf"):
        return "perf is not installed"
    with tempfile.TemporaryDirectory() as folder:
        argv = [*PERF_RECORD, "-B", "-e", events, "-o", f"{folder}/probe.data", "true"]
        done = subprocess.run(argv, capture_output=True, stdin=subprocess.DEVNULL)
    what = events.replace(TRACEPOINTS, "system calls")
    return f"this user may not record {what}" if done.returncode else None


class Case(unittest.TestCase):
    """Each test has a scratch folder, self.dir, which is also its home."""

    maxDiff = None

    def setUp(self) -> None:
        self.dir = Path(tempfile.mkdtemp(prefix="mapview-test-")).resolve()
        self.addCleanup(shutil.rmtree, self.dir, ignore_errors=True)
        self.env = {**os.environ, "HOME": str(self.dir), "LC_ALL": "C.UTF-8"}
        for name in ("LANGUAGE", "DEBUGINFOD_URLS", "XDG_STATE_HOME", "XDG_CACHE_HOME", "NO_COLOR"):
            self.env.pop(name, None)

    def need(self, *programs: str) -> None:
        for program in programs:
            if not shutil.which(program):
                self.skipTest(f"{program} is not installed")

    def need_root(self, why: str) -> None:
        if os.geteuid():
            self.skipTest(f"needs root {why}")

    def need_perf(self, events: str = "cpu-clock:u") -> None:
        if refusal := perf_refusal(events):
            self.skipTest(refusal)

    def run_program(self, *argv: object, status: int | None = 0, **options: Any) -> Done:
        """Runs argv in the scratch folder; checks its exit status unless that is None."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options = {"cwd": self.dir, "env": self.env, "timeout": 300, **options}
        done = subprocess.run([str(word) for word in argv], capture_output=True, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr.decode(errors="replace")[-3000:])
        return done

    def mapview(self, *argv: object, **options: Any) -> Done:
        return self.run_program(MAPVIEW, *argv, **options)

    def text(self, recording: Path | str, *commands: str, options: Words = ()) -> str:
        """What the commands print for a person."""
        words = [word for command in commands for word in ("-c", command)]
        return self.mapview("-b", *options, *words, recording).stdout.decode()

    def rows(self, recording: Path | str, *commands: str, options: Words = ()) -> list[Any]:
        """The JSON rows that the commands print."""
        printed = self.text(recording, *commands, options=("--json", *options))
        return [json.loads(line) for line in printed.split("\n") if line]

    def compile(self, source: str, *flags: object, output: str = "", compiler: str = "cc") -> Path:
        """Builds tests/programs/SOURCE into the scratch folder."""
        self.need(compiler)
        program = self.dir / (output or Path(source).stem)
        self.run_program(compiler, "-O1", "-g", "-fno-omit-frame-pointer", "-pthread",
                         "-o", program, TESTS / "programs" / source, *flags)
        return program

    def record(self, *command: object, options: Words = (), events: str = "cpu-clock:u",
               output: str = "perf.data") -> Path:
        """Records the command with real perf. What it printed is left in self.printed."""
        self.need_perf(events)
        recording = self.dir / output
        done = self.run_program(*PERF_RECORD, "-e", events, *options, "-o", recording,
                                "--", *command)
        self.printed = done.stdout.decode(errors="replace")
        return recording
