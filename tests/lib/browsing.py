"""What the browser's tests share: starting it in a terminal, and recordings of awkward shapes."""

import re

from harness import MAPVIEW, Case
from perfdata import PerfData
from terminal import Terminal

PAGE = 4096
BASE = 0x7F00_0000_0000
KEY_ROW = "←→ step s split f fork p pid a address , parent / search : command ? help q quit"


def position(screen):
    """The header's (N, M) of "event N of M", or None."""
    found = re.search(r"event ([\d,]+) of ([\d,]+)", screen.partition("\n")[0])
    return found and tuple(int(number.replace(",", "")) for number in found.groups())


def crowd(data):
    """A server with 10,000 threads, and a chain of forks 100 deep."""
    data.comm(100, "server", is_exec=True)
    data.mmap(100, BASE, 4 * PAGE, "/opt/test/server")
    for tid in range(1001, 11001):
        data.fork(100, 100, tid=tid)
    for pid in range(201, 301):
        data.fork(pid, pid - 1 if pid > 201 else 100)
        data.time += 100_000


def fixups(data):
    """A page out of a gigabyte, and one map over forty."""
    data.comm(100, "app", is_exec=True)
    data.mmap(100, BASE, 1 << 30, "/opt/test/huge.db", perms="r--p")
    data.mmap(100, BASE + (1 << 29), PAGE, "/opt/test/tiny.so", 2 * PAGE)
    for index in range(40):
        data.mmap(100, 0x400000 + 3 * index * PAGE, 2 * PAGE, f"/opt/test/part{index}.so")
    data.mmap(100, 0x401000, 117 * PAGE, "/opt/test/blanket.so")


def names(data):
    """Wide, combining and hostile characters."""
    for pid, name in enumerate(["plain", "日本語の名", "cafe\u0301", b"\x1b[2J\x07\xff"], 100):
        data.comm(pid, name, is_exec=True)
        data.mmap(pid, BASE, PAGE, "/opt/test/図書館.so")
        data.mmap(pid, BASE + PAGE, PAGE, "/opt/test/re\u0301sume\u0301.so")
        data.mmap(pid, BASE + 2 * PAGE, PAGE, b"/opt/test/\x1b]0;title\x07.so")


def two_lives(data):
    """One PID, twice."""
    data.comm(100, "shell", is_exec=True)
    data.mmap(100, BASE, PAGE, "/opt/test/shell")
    for name in ("first", "second"):
        data.fork(200, 100)
        data.comm(200, name, is_exec=True)
        data.mmap(200, BASE, PAGE, f"/opt/test/{name}")
        data.exit(200, 100)


def old_family(data):
    """A parent and a child from before the recording, as perf described them until 2018."""
    for pid, parent, name, program in [(100, 1, "parent", "daemon"), (200, 100, "child", "child")]:
        data.fork(pid, parent, time=0)
        data.comm(pid, name, time=0)
        data.mmap(pid, BASE + pid * PAGE, PAGE, f"/opt/test/{program}", time=0)
    data.sample(200, BASE + 200 * PAGE)


def lost_map(data):
    """The map of the code that runs is among the records that were lost."""
    data.comm(100, "app", is_exec=True)
    data.mmap(100, 0x400000, 4 * PAGE, "/opt/test/app")
    for _ in range(20):
        data.sample(100, 0x401000)
    data.lost(1500, 100)
    for index in range(40):
        data.sample(100, BASE + 16 * index)


def long_run(data):
    data.comm(100, "app", is_exec=True)
    data.mmap(100, BASE, PAGE, "/opt/test/app")
    data.sample(100, BASE)
    data.records += data.records[-1:] * 2_000_000


def nothing(data):
    data.round()


SHAPES = {shape.__name__: shape
          for shape in (crowd, fixups, names, two_lives, old_family, lost_map, long_run, nothing)}


class BrowserCase(Case):
    def setUp(self):
        super().setUp()
        self.need("tmux")
        self.terminals = 0

    def shape(self, name):
        data = PerfData()
        SHAPES[name](data)
        return data.write(self.dir / f"{name}.data")

    def start(self, *argv, size=(80, 24), **env):
        """Any program, in a terminal."""
        self.terminals += 1
        terminal = Terminal(argv, self.dir / f"terminal-{self.terminals}", {**self.env, **env}, size)
        self.addCleanup(terminal.close)
        return terminal

    def browse(self, *arguments, **options):
        """mapview, by default on the demo, once it has drawn a recording that is wholly loaded."""
        terminal = self.start(MAPVIEW, *(arguments or ["--demo"]), **options)
        terminal.wait_until(lambda screen: position(screen) and "help" in screen
                            and "Loading" not in screen, "the first screen")
        return terminal

    def wait_for_event(self, terminal, event):
        return terminal.wait_until(lambda screen: (position(screen) or [0])[0] == event,
                                   f"event {event}")

    def assert_ends_well(self, terminal, status=0):
        self.assertEqual(terminal.status(), status, terminal.errors())
        self.assertTrue(terminal.is_restored())
