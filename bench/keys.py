#!/usr/bin/env python3
"""Times the browser through a pseudo-terminal: keys.py MAPVIEW RECORDING...

A key's time runs from writing it to reading the last byte of the screen that it causes; for slow
work, to its progress bar if that comes first. Beside it is the CPU time of the browser's thread,
which a busy machine disturbs less. Prints a Markdown table for each recording, and exits with 1 if
a limit is missed. SEED picks the places, and PRESSES is how often each key is timed.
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
PRESSES = int(os.environ.get("PRESSES", "200"))
LEFT, RIGHT, DOWN, PAGE_DOWN, SEEK_LEFT = "\033OD", "\033OC", "\033OB", "\033[6~", "\033[1;2D"
CTRL_C = "\003"
MOVES = {"sS": "split", "fF": "fork", "eE": "exec", "xX": "exit", "vV": "map", "uU": "unmap",
         "iI": "sample", "bB": "loss", "][": "event of the group", "}{": "finding",
         "wW": "change of an address"}
REPORTS = {"1": "summary", "7": "top", "8": "top symbols", "9": "files", "!": "findings",
           "L": "lineage", "T": "stack", "C": "compare perf", "d1\r": "diff", "H\r": "history"}
PROGRESS = b"Ctrl-C cancels"


def percentile(times: list[float], share: float) -> float:
    return sorted(times)[max(0, round(share * len(times)) - 1)]


@dataclass
class Timing:
    name: str
    limit: int
    times: list[float] = field(default_factory=list)
    cpu_times: list[float] = field(default_factory=list)

    def holds(self) -> bool:
        return percentile(self.times, 0.99) <= self.limit

    def row(self) -> str:
        figures = [percentile(self.times, 0.5), percentile(self.times, 0.99),
                   percentile(self.cpu_times, 0.99)]
        cells = [self.name, *(f"{figure:.1f}" for figure in figures), str(self.limit)]
        return f"| {' | '.join(cells)} | {'' if self.holds() else 'missed'} |"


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
        self.read_until(b"quit")
        self.first_screen = Timing("first screen", FIRST_SCREEN_MS,
                                   [(time.perf_counter() - started) * 1000], [self.cpu_time()])

    def close(self) -> None:
        self.process.send_signal(signal.SIGTERM)
        os.close(self.fd)
        self.process.wait()

    def is_asleep(self) -> bool:
        """In all of its threads, since one may be waiting for another's work."""
        try:
            return all(stat.read_text().rpartition(")")[2].split()[0] == "S"
                       for stat in Path(f"/proc/{self.process.pid}/task").glob("*/stat"))
        except OSError:  # one has just ended
            return False

    def cpu_time(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e6

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("RssAnon:")[2].split()[0]) * 1024 / 1e6

    def time_until_idle(self, timing: Timing) -> None:
        """Opens and closes a prompt until the loading and the findings are done."""
        idle_pauses = 0
        while idle_pauses < 10:
            for key, sign in (("#", b"event:"), (CTRL_C, b"quit")):
                cpu_before, started = self.cpu_time(), time.perf_counter()
                os.write(self.fd, key.encode())
                self.read_until(sign)
                timing.times.append((time.perf_counter() - started) * 1000)
                timing.cpu_times.append(self.cpu_time() - cpu_before)
            time.sleep(0.002)
            cpu_before = self.cpu_time()
            time.sleep(0.008)
            idle_pauses = idle_pauses + 1 if self.cpu_time() == cpu_before and self.is_asleep() else 0

    def read_until(self, sign: bytes) -> None:
        shown = b""
        while sign not in shown:
            shown += os.read(self.fd, 1 << 16)

    def read_screen(self, quiet: float = 0.005) -> tuple[float | None, float | None]:
        """Reads until the browser sleeps. Gives when a progress bar came, and the last byte."""
        bar = last = None
        while True:
            if select.select([self.fd], [], [], quiet)[0]:
                output = os.read(self.fd, 1 << 16)
                last = time.perf_counter()
                bar = bar or (last if PROGRESS in output else None)
            elif self.is_asleep() and not select.select([self.fd], [], [], 0)[0]:
                return bar, last

    def send(self, keys: str) -> None:
        os.write(self.fd, keys.encode())
        self.read_screen()

    def time(self, timing: Timing, keys: str) -> None:
        """Times one key: of a line, its Enter."""
        if keys.endswith("\r"):
            self.send(keys[:-1])
            keys = "\r"
        cpu_before, started = self.cpu_time(), time.perf_counter()
        os.write(self.fd, keys.encode())
        bar, last = self.read_screen()
        if shown := (bar if timing.limit == SLOW_MS and bar else last):
            timing.times.append((shown - started) * 1000)
            timing.cpu_times.append(self.cpu_time() - cpu_before)


def sample_targets(mapview: str, recording: str) -> tuple[int, list[int], list[dict[str, str]]]:
    """The number of events, and the tids, and the maps in the middle."""
    argv = [mapview, "--json", "-c", "summary", "-c", "tasks", "-c", "at 50%", "-c", "maps"]
    printed = subprocess.run([*argv, recording], check=True, stdout=subprocess.PIPE).stdout
    rows = [json.loads(line) for line in printed.splitlines()]
    nothing = {"path": "", "perms": "", "start": "0x1000", "end": "0x2000"}
    return (rows[0]["events"], [row["tid"] for row in rows if "ptid" in row and row["tid"] > 0],
            [row for row in rows if "perms" in row] or [nothing])


def measure(mapview: str, recording: str, home: str, pick: random.Random) -> tuple[list[Timing], float]:
    """Also gives the megabytes that the browser holds at the end."""
    events, tids, maps = sample_targets(mapview, recording)
    starts = {int(row["start"], 16) for row in maps}
    unowned = sorted({int(row["end"], 16) for row in maps} - starts)
    browser = Browser(mapview, recording, home)
    timings = [browser.first_screen]

    def run(name: str, keys: Callable[[], str], before: str = "", after: str = "",
            between: Callable[[], str] | None = None, limit: int = KEY_MS) -> None:
        timings.append(timing := Timing(name, limit))
        browser.send(before)
        for _ in range(PRESSES if limit == KEY_MS else 1):
            browser.time(timing, keys())
            if between:
                browser.send(between())
        browser.send(after)

    def anywhere() -> str:
        return f"#{pick.randint(1, events)}\r"

    def slow(name: str, keys: str, before: str = "", after: str = "") -> None:
        run(name, lambda: keys, before, after, limit=SLOW_MS)

    timings.append(loading := Timing("a key while it loads", KEY_MS))
    browser.time_until_idle(loading)
    browser.read_screen(quiet=0.5)
    run("step back from the end", lambda: LEFT, before=":last\r")
    run("step on from the middle", lambda: RIGHT, before="t50%\r")
    run("seek along the timeline", lambda: SEEK_LEFT, before=":last\r")
    run("go to any event", anywhere)
    run("jump to any PID", lambda: f"p{pick.choice(tids)}\r", after=":first\r")
    browser.send(":cancel\rt50%\r")
    timings.append(first_who := Timing("the first who in each file", SLOW_MS))
    for address in {(row["path"], row["perms"]): row["start"] for row in maps}.values():
        browser.time(first_who, f"a{address}\r")
        browser.send("q")
    run("who", lambda: f"a{pick.choice(maps)['start']}\r", between=lambda: "q")
    slow("the first who with no owner", "a10\r", after="q")
    run("who, with no owner", lambda: f"a{pick.choice(unowned):#x}\r", between=lambda: "q")
    browser.send(f"@{pick.choice(maps)['start']}\r")
    for both_ways, kind in MOVES.items():
        run(f"next or previous {kind}", lambda: pick.choice(both_ways), between=anywhere)
    run("go to the parent's fork, or the peak", lambda: pick.choice(",P"),
        between=lambda: ":cancel\r" + anywhere())
    run("zoom the timeline", lambda: pick.choice("++-="), after="=t50%\r")
    run("fold the tasks", lambda: pick.choice("zZ"), before="2", after="q")
    run("scroll the tasks", lambda: DOWN, before="\tg", after=":cancel\r")
    run("scroll the maps", lambda: pick.choice([PAGE_DOWN, "k"]), before="t50%\r\tg", after="\t")
    for key, name in [("2", "tasks"), ("4", "events"), ("5", "splits"), ("6", "samples"),
                      ("0", "maps all"), ("c", "the chart")]:
        slow(f"open {name}", key)
        run(f"scroll {name}", lambda: pick.choice([PAGE_DOWN, "k"]), before="g", after="q")
    for key, name in REPORTS.items():
        slow(f"open {name}", key, before=":cancel\rt50%\r", after="q")
    slow("who, of a symbol that is not there", "ano_such_symbol\r")
    slow("who, of a file and offset", "ano_such_file+0x10\r")
    slow("jump to a name", "pno such name\r")
    slow("search the tasks", "/no such text\r", before="2", after="q")
    slow("search the events", f"/#{min(events, 300_000)} \r", before=":first\r")
    slow("filter", "&kind=exec\r", after="&\r")
    slow("sort", ":sort tid\r", before="2", after="q")
    slow("other rules", ":rules perf\r")
    megabytes = browser.megabytes()
    browser.close()
    return [timing for timing in timings if timing.times], megabytes


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    mapview, *recordings = sys.argv[1:]
    pick = random.Random(os.environ.get("SEED", "1"))
    missed = False
    for recording in recordings:
        with tempfile.TemporaryDirectory() as home:
            timings, megabytes = measure(mapview, recording, home, pick)
        print(f"\n| {Path(recording).name}, {COLUMNS}x{LINES} | median ms | 99% ms "
              "| CPU 99% ms | limit ms | |\n|---|--:|--:|--:|--:|---|")
        print(*(timing.row() for timing in timings), sep="\n")
        print(f"\nIt then holds {megabytes:,.0f} MB, without the mapped file.", flush=True)
        missed |= not all(timing.holds() for timing in timings)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
