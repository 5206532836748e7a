#!/usr/bin/env python3
"""Times the browser through a pseudo-terminal: keys.py MAPVIEW RECORDING...

A key's time runs from writing it to reading the last byte of the screen that it causes. Prints a
Markdown table for each recording, and exits with 1 if a limit is missed. SEED picks the places.
"""

import fcntl
import json
import os
import pty
import random
import select
import signal
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

COLUMNS, LINES = 160, 50
FIRST_SCREEN_MS, KEY_MS, SLOW_MS = 100, 16, 100
PRESSES = 200
LEFT, RIGHT, DOWN, PAGE_DOWN, SEEK_LEFT = "\033OD", "\033OC", "\033OB", "\033[6~", "\033[1;2D"
PROGRESS = b"Ctrl-C cancels"


@dataclass
class Timing:
    name: str
    limit: int
    times: list[float] = field(default_factory=list)

    def percentile(self, share: float) -> float:
        return sorted(self.times)[max(0, round(share * len(self.times)) - 1)]

    def holds(self) -> bool:
        return self.percentile(0.99) <= self.limit


class Browser:
    def __init__(self, mapview: str, recording: str, home: str) -> None:
        env = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "HOME": home,
               "XDG_STATE_HOME": home, "INPUTRC": os.devnull}
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", LINES, COLUMNS, 0, 0))
        started = time.perf_counter()
        self.process = subprocess.Popen([mapview, recording], stdin=child, stdout=child, env=env,
                                        start_new_session=True)
        os.close(child)
        shown = b""
        while b"quit" not in shown:
            shown += os.read(self.fd, 1 << 16)
        self.first_screen = (time.perf_counter() - started) * 1000

    def close(self) -> None:
        self.process.send_signal(signal.SIGTERM)
        os.close(self.fd)
        self.process.wait()

    def is_asleep(self) -> bool:
        stat = Path(f"/proc/{self.process.pid}/stat").read_text()
        return stat.rpartition(")")[2].split()[0] == "S"

    def read_screen(self, quiet: float, until_asleep: bool) -> tuple[float | None, float | None]:
        """When a progress bar first came, and when the last byte did."""
        bar = last = None
        while True:
            if select.select([self.fd], [], [], quiet)[0]:
                output = os.read(self.fd, 1 << 16)
                last = time.perf_counter()
                bar = bar or (last if PROGRESS in output else None)
            elif self.is_asleep() or (last and not until_asleep):
                return bar, last

    def settle(self, quiet: float = 0.005) -> None:
        self.read_screen(quiet, until_asleep=True)

    def send(self, keys: str) -> None:
        os.write(self.fd, keys.encode())
        self.settle()

    def time(self, timing: Timing, keys: str, until_asleep: bool = True) -> None:
        """Times the last key. Slow work may show a bar in place of its result."""
        typed, key = (keys[:-1], "\r") if keys.endswith("\r") else ("", keys)
        if typed:
            self.send(typed)
        started = time.perf_counter()
        os.write(self.fd, key.encode())
        bar, last = self.read_screen(0.005, until_asleep)
        if shown := (bar if timing.limit == SLOW_MS and bar else last):
            timing.times.append((shown - started) * 1000)


def sample_targets(mapview: str, recording: str) -> tuple[int, list[int], list[str]]:
    """The number of events, and some tids and mapped addresses."""
    argv = [mapview, "--json", "-c", "summary", "-c", "tasks", "-c", "at 50%", "-c", "maps"]
    printed = subprocess.run([*argv, recording], check=True, stdout=subprocess.PIPE).stdout
    rows = [json.loads(line) for line in printed.splitlines()]
    return (rows[0]["events"], [row["tid"] for row in rows if "ptid" in row and row["tid"] > 0],
            [row["start"] for row in rows if "perms" in row] or ["0x1000"])


def measure(mapview: str, recording: str, home: str, pick: random.Random) -> list[Timing]:
    events, tids, addresses = sample_targets(mapview, recording)
    browser = Browser(mapview, recording, home)
    timings = [Timing("first screen", FIRST_SCREEN_MS, [browser.first_screen])]

    def run(name: str, keys: Callable[[], str], before: str = "", after: str = "",
            between: str = "", limit: int = KEY_MS) -> None:
        timings.append(timing := Timing(name, limit))
        browser.send(before)
        for _ in range(PRESSES if limit == KEY_MS else 1):
            browser.time(timing, keys())
            if between:
                browser.send(between)
        browser.send(after)

    def slow(name: str, keys: str, before: str = "", after: str = "") -> None:
        run(name, lambda: keys, before, after, limit=SLOW_MS)

    browser.settle(quiet=0.5)
    run("step back from the end", lambda: LEFT, before=":last\r")
    run("step on from the middle", lambda: RIGHT, before="t50%\r")
    run("next fork", lambda: "f")
    run("seek along the timeline", lambda: SEEK_LEFT, before=":last\r")
    run("go to any event", lambda: f"#{pick.randint(1, events)}\r")
    run("jump to any PID", lambda: f"p{pick.choice(tids)}\r", after=":first\r")
    slow("first `who`", f"a{addresses[0]}\r", before="\033", after="q")
    run("who", lambda: f"a{pick.choice(addresses)}\r", before="t50%\r", between="q")
    run("scroll the tasks", lambda: DOWN, before="\tg")
    run("scroll the maps", lambda: pick.choice([PAGE_DOWN, "k"]), before="t50%\r\tg", after="\t")
    for key, name in [("2", "tasks"), ("4", "events"), ("5", "splits"), ("6", "samples"),
                      ("0", "maps all"), ("c", "the chart")]:
        slow(f"open {name}", key)
        run(f"scroll {name}", lambda: pick.choice([PAGE_DOWN, "k"]), before="g", after="q")
    slow("open top", "7", after="q")
    slow("open findings", "!", after="q")
    slow("search", "/no such text\r")
    slow("filter", "&kind=exec\r", after="&\r")
    slow("sort", ":sort tid\r", before="2", after="q")
    slow("other rules", ":rules perf\r")
    browser.close()
    return [timing for timing in timings if timing.times]


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    mapview, *recordings = sys.argv[1:]
    pick = random.Random(os.environ.get("SEED", "1"))
    missed = False
    for recording in recordings:
        with tempfile.TemporaryDirectory() as home:
            timings = measure(mapview, recording, home, pick)
        print(f"\n| {Path(recording).name}, {COLUMNS}x{LINES} | median ms | 99% ms | limit ms | |")
        print("|---|--:|--:|--:|---|")
        for timing in timings:
            print(f"| {timing.name} | {timing.percentile(0.5):.1f} | {timing.percentile(0.99):.1f} "
                  f"| {timing.limit} | {'' if timing.holds() else 'missed'} |", flush=True)
            missed |= not timing.holds()
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
