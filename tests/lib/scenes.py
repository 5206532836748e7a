"""What the tests of findings share."""

import subprocess

from harness import PERF_RECORD, Case
from perfdata import Attr, Flag, PerfData, Sample

APP, LIBC = 0x550000000000, 0x7F0000000000
CHAINS = ("-g", "--user-callchains")  # the kernel's part needs privileges


def started(*attrs):
    """A recording in which process 100 has just run /opt/app, which has loaded the C library."""
    data = PerfData(*attrs)
    data.comm(100, "app", is_exec=True)
    data.mmap(100, APP, 0x4000, "/opt/app")
    data.mmap(100, LIBC + 0x100000, 0x2000, "[vdso]")
    data.mmap(100, LIBC, 0x4000, "/lib/libc.so.6")
    return data


def with_chains():
    return Attr(Attr().sample_type | Sample.CALLCHAIN)


def with_data():
    return Attr(Attr().sample_type | Sample.ADDR, Attr().flags | Flag.MMAP_DATA)


class Scene(Case):
    def troubles(self):
        return self.compile("troubles.c", "-ldl")

    def plugin(self):
        return self.compile("troubles.c", "-DPLUGIN", "-shared", "-fPIC", output="plugin.so")

    def saved(self, data):
        return data.write(self.dir / "made.data")

    def findings(self, recording, **options):
        """By kind. No kind may come twice, nor a warning without samples or a remedy."""
        rows = self.rows(recording, "findings", **options)
        self.assertEqual(len(rows), len({row["kind"] for row in rows}), rows)
        for row in rows:
            if row["severity"] == "warning":
                self.assertTrue(row["samples"] and row["remedy"], row)
        return {row["kind"]: row for row in rows}

    def warnings(self, recording, **options):
        found = self.findings(recording, **options)
        return {kind: row for kind, row in found.items() if row["severity"] == "warning"}

    def only_warning(self, recording, kind):
        found = self.warnings(recording)
        self.assertEqual(list(found), [kind], found)
        return found[kind]

    def note(self, recording, kind):
        self.assertEqual(self.warnings(recording), {})
        return self.findings(recording)[kind]

    def samples_in(self, recording, path):
        rows = self.rows(recording, "samples")
        return [row for row in rows if row["mode"] == "user" and row["path"] == path]

    def start(self, *command):
        """Starts a program of ours, and waits until it says that it is ready."""
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        self.assertEqual(process.stdout.readline(), b"ready\n")
        return process

    def attach(self, pid, *options):
        self.need_perf()
        self.run_program(*PERF_RECORD, "-e", "cpu-clock:u", *options, "-o", "perf.data",
                         "-p", pid, "sleep", "0.5")
        return self.dir / "perf.data"
