"""What the tests of symbols share."""

import os
import re
import socket
from pathlib import Path

import harness
import perfdata

BASE = 0x55550000


class Case(harness.Case):
    def build(self, name="hot", *flags, output="app"):
        """A program that spins in a function of this name."""
        return self.compile("named.c", f"-DNAME={name}", "-Wl,--build-id", *flags, output=output)

    def record_cached(self, *command, options=()):
        """Records, and links the sampled files into ~/.debug as perf does by default; but only the
        test's own, because a link changes a file that other tests are looking at."""
        recording = self.record(*command, options=options)
        for line in self.run_program("perf", "buildid-list", "-i", recording).stdout.decode().splitlines():
            if (path := line.split()[-1]).startswith(str(self.dir)):
                self.run_program("perf", "buildid-cache", "-a", path)
        return recording

    def who(self, recording, address, *before, options=()):
        (row,) = self.rows(recording, *before, f"who {address}", options=options)
        return row

    def name_of_run(self, recording, run=0, options=()):
        """What `who` says of the function in which one run of named.c spun."""
        pid, function = self.printed.splitlines()[run].split()[:2]
        return self.who(recording, function, f"pid {pid}", options=options)

    def sampled(self, recording, options=()):
        """The names in `top symbols`, most sampled first."""
        return [row["name"] for row in self.rows(recording, "top symbols", options=options)]

    def file_rows(self, recording, path, options=()):
        rows = self.rows(recording, "files", options=options)
        return [row for row in rows if row["path"] == str(path)]

    def build_id(self, path):
        self.need("readelf")
        notes = self.run_program("readelf", "-n", path).stdout.decode()
        return re.findall(r"Build ID: (\w+)", notes)[0]

    def segments(self, path):
        """Each loaded segment's offset, address and size, and whether it is code."""
        self.need("readelf")
        lines = self.run_program("readelf", "-lW", path).stdout.decode().splitlines()
        fields = [line.split() for line in lines if line.split()[:1] == ["LOAD"]]
        return [(int(f[1], 16), int(f[2], 16), int(f[4], 16), "E" in "".join(f[6:-1])) for f in fields]

    def symbol_value(self, path, name):
        self.need("readelf")
        lines = self.run_program("readelf", "-sW", path).stdout.decode().splitlines()
        return next(int(line.split()[1], 16) for line in lines if line.split()[-1:] == [name])

    def describe(self, program, path=None, host=None, **identity):
        """The records of pid 7 loading the program's code at BASE. It is named by its build-id,
        unless an identity is given."""
        data = perfdata.PerfData()
        data.text_feature(perfdata.HOSTNAME, host or socket.gethostname())
        data.comm(7, "app", is_exec=True)
        identity = identity or {"build_id": bytes.fromhex(self.build_id(program))}
        for offset, address, size, is_code in self.segments(program):
            if is_code:
                slack = offset % 4096
                data.mmap(7, BASE + address - slack, (slack + size + 4095) // 4096 * 4096,
                          os.fsencode(path or program), offset - slack, **identity)
        return data

    def save(self, data) -> Path:
        return data.write(self.dir / "made.data")
