"""Times whole processes, watches their memory, and prints tables."""

import contextlib
import os
import select
import statistics
import subprocess
import time
from collections.abc import Mapping, Sequence

Command = Sequence[str]
TIMEOUT = 120
RUNS = 5


class Failed(Exception):
    """A command ended with an error, or did not end."""


def start(command: Command) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                            stderr=subprocess.DEVNULL)


def seconds_once(command: Command, timeout: float = TIMEOUT) -> float:
    began = time.perf_counter()
    with start(command) as child:
        # Popen.wait() with a timeout would sleep in steps, and round the time up to one.
        handle = os.pidfd_open(child.pid)
        if not select.select([handle], [], [], timeout)[0]:
            child.kill()
        elapsed = time.perf_counter() - began
        os.close(handle)
    if child.returncode:
        raise Failed(f"status {child.returncode} after {elapsed:.1f} s: {' '.join(command)}")
    return elapsed


def seconds(command: Command, runs: int = RUNS) -> float:
    return statistics.median(seconds_once(command) for _ in range(runs))


def race(ours: Command, peers: Mapping[str, Command]) -> tuple[float, dict[str, float]]:
    """Medians of runs made in turn. A peer that fails, or falls far behind another, is left out."""
    times: dict[str, list[float]] = {}
    best = float(TIMEOUT)
    for name, command in peers.items():
        with contextlib.suppress(Failed):
            times[name] = [seconds_once(command, 3 * best + 1)]
            best = min(best, times[name][0])
    our_times = [seconds_once(ours)]
    for _ in range(RUNS - 1):
        for name, runs in times.items():
            if runs[0] < 2 * best:
                runs.append(seconds_once(peers[name]))
        our_times.append(seconds_once(ours))
    return statistics.median(our_times), {name: statistics.median(runs) for name, runs in times.items()}


def peak_megabytes(command: Command) -> float:
    """Anonymous memory, which leaves out the mapped recording.

    The kernel keeps no peak of that, so it is polled; a short command runs again and again.
    """
    kilobytes = 0
    enough = time.monotonic() + 0.5
    while time.monotonic() < enough:
        with start(command) as child, open(f"/proc/{child.pid}/status", "rb", buffering=0) as status:
            while fields := os.pread(status.fileno(), 4096, 0).partition(b"RssAnon:")[2]:
                kilobytes = max(kilobytes, int(fields.split(None, 1)[0]))
    return kilobytes * 1024 / 1e6


def count_lines(command: Command) -> int:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        return int(subprocess.check_output(["wc", "-l"], stdin=child.stdout))


def ms(duration: float) -> str:
    return f"{duration * 1000:,.{1 if duration < 0.1 else 0}f}"


class Tables:
    """Markdown, printed row by row. Remembers whether a figure missed its limit."""

    def __init__(self) -> None:
        self.missed = 0

    def begin(self, caption: str, *titles: str) -> None:
        print(f"\n{caption}\n")
        self.row(*titles)
        self.row("---", *["--:"] * (len(titles) - 1))

    def row(self, *cells: str) -> None:
        print("|", " | ".join(cells), "|", flush=True)

    def judged(self, figure: str, holds: bool) -> str:
        self.missed += not holds
        return figure if holds else f"**{figure} (missed)**"
