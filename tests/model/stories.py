"""The four stories of doc/model.md, and execs that a kernel did not flag."""

from perfdata import MISC_BIT_13, MMAP, Attr, Flag, PerfData
from reading import ReadingCase, pick

RULES = ("kernel", "perf", "perf-2015", "perf-2010")


def snapshot_process(data, pid, ppid, name, *, flagged=False):
    data.fork(pid, ppid, time=0, misc=MISC_BIT_13 * flagged)
    data.comm(pid, name, time=0)
    data.mmap(pid, pid << 16, 0x1000, f"/bin/{name}", time=0)


class Stories(ReadingCase):
    def paths(self, data, pid, rules):
        [maps] = self.reports([self.save(data)], [f"pid {pid}", "maps"], options=("--rules", rules))
        return pick(maps, "path")

    def test_2018_emacs_gets_the_maps_of_bash(self):
        for flagged, misled in ((True, {"perf-2015"}), (False, {"perf", "perf-2015"})):
            data = PerfData()
            snapshot_process(data, 10, 1, "bash", flagged=flagged)
            snapshot_process(data, 11, 10, "emacs", flagged=flagged)
            for rules in RULES:
                self.assertEqual(self.paths(data, 11, rules),
                                 ["/bin/bash"] * (rules in misled) + ["/bin/emacs"], rules)

    def test_2015_each_process_clones_its_ancestors(self):
        def costs(parent_of, rules):
            data = PerfData()
            for pid in range(1, 101):
                snapshot_process(data, pid, parent_of(pid), "daemon")
                data.mmap(pid, 0x7f000000, 0x1000, "/lib/libc.so", time=0)
            return len(self.paths(data, 100, rules)), self.summary["maps_cloned"], self.summary["fixups"]

        self.assertEqual(costs(lambda pid: pid - 1, "perf-2015"), (101, sum(range(2, 101)), 99))
        self.assertEqual(costs(lambda pid: -1, "perf-2015"), (2, 0, 0))
        self.assertEqual(costs(lambda pid: pid - 1, "kernel"), (2, 0, 0))

    def test_2010_a_build_carries_its_ancestors_along(self):
        data = PerfData()
        for depth in range(1, 51):
            data.fork(depth + 1, depth)
            data.comm(depth + 1, "make", is_exec=True)
            data.mmap(depth + 1, 0x1000 * depth, 0x2000, f"/bin/make{depth}")
        for rules, count, fixups in (("kernel", 1, 0), ("perf-2010", 1, 0), ("perf", 50, 49)):
            self.assertEqual((len(self.paths(data, 51, rules)), self.summary["fixups"]), (count, fixups))

        data.comm(51, "renamed")
        self.assertEqual(self.paths(data, 51, "kernel"), ["/bin/make50"])
        self.assertEqual(self.paths(data, 51, "perf-2010"), [])

    def test_10000_threads_share_one_group(self):
        data = PerfData()
        data.comm(1, "server")
        for tid in range(2, 10_001):
            data.mmap(1, tid << 16, 0x8000, "//anon", perms="rw-p")
            data.fork(1, 1, tid=tid)
        data.mmap(1, 0x1000, 0x1000, "/lib/late.so", tid=5000)
        recording = self.save(data)
        for rules in RULES:
            tasks, [owner] = self.reports([recording], ["tasks"], ["pid 1/9000", "who 1800"],
                                          options=("--rules", rules))
            copies = rules == "perf-2010"
            self.assertEqual(len(set(pick(tasks, "group"))), 10_000 if copies else 1)
            self.assertEqual(self.summary["maps_cloned"], sum(range(10_000)) * copies)
            self.assertEqual(owner["path"], None if copies else "/lib/late.so")

    def test_an_unflagged_exec_is_inferred_and_labelled(self):
        data = PerfData(Attr(flags=Flag.MMAP | Flag.COMM | Flag.SAMPLE_ID_ALL, size=72))
        data.mmap(10, 0x1000, 0x1000, "/bin/sh", kind=MMAP)
        for pid, name, path in ((11, "ls", "/bin/ls"), (12, "worker", "/lib/plugin.so")):
            data.fork(pid, 10)
            data.comm(pid, name)
            data.mmap(pid, 0x4000, 0x1000, path, kind=MMAP)
        self.assertEqual(self.paths(data, 11, "kernel"), ["/bin/ls"])
        self.assertEqual(self.paths(data, 12, "kernel"), ["/bin/sh", "/lib/plugin.so"])
        self.assertEqual(self.paths(data, 11, "perf"), ["/bin/sh", "/bin/ls"])
        for commands in (["pid 11", "lineage"], ["events"]):
            self.assertIn("inferred", self.text(self.save(data), *commands))
        self.assertNotIn("inferred", self.text(self.save(data), "pid 12", "lineage"))
