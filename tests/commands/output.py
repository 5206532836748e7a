"""Text tables and JSON Lines."""

import contextlib
import fcntl
import os
import struct
import subprocess
import termios

from family import FamilyCase
from harness import MAPVIEW
from perfdata import PerfData


class Output(FamilyCase):
    def test_a_table(self):
        self.assertEqual(self.text(self.recording, "goto 11", "maps").splitlines(), [
            "Maps of 200/201 io worker at #11: group 4, 32.0 KiB",
            "START    END  PERM  OFFSET  ORIGIN     FILE",
            "20000  22000  r-xp    1000  #6, split  /opt/app",
            "22000  23000  r-xp          #11        anonymous",
            "23000  26000  r-xp    4000  #6, split  /opt/app",
            "30000  32000  r-xp          #10        anonymous",
        ])

    def on_narrow_terminal(self, *commands):
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 40, 0, 0))
        words = [word for command in commands for word in ("-c", command)]
        subprocess.run([MAPVIEW, "-b", *words, self.recording], stdout=theirs, env=self.env, check=True)
        os.close(theirs)
        printed = b""
        with contextlib.suppress(OSError):
            while block := os.read(ours, 4096):
                printed += block
        return printed.decode().splitlines()

    def test_a_cell_that_would_run_off_the_terminal_starts_a_line(self):
        lines = self.on_narrow_terminal("goto 11", "maps")
        self.assertEqual(lines[2:6], ["START    END  PERM  OFFSET  ORIGIN", "       FILE",
                                      "20000  22000  r-xp    1000  #6, split", "       /opt/app"])

    def test_the_advised_command_stays_on_one_line_of_a_terminal(self):
        [summary] = self.ask("summary")
        self.assertIn(summary["advice"], [line.strip() for line in self.on_narrow_terminal("summary")])

    def test_wide_characters_line_up(self):
        data = PerfData()
        data.comm(1, "日本語")
        data.comm(1, "abcdef")
        data.write(self.recording)
        lines = self.text(self.recording, "events").splitlines()[2:]
        self.assertEqual(lines[0].replace("日本語", "abcdef").index("COMM"), lines[1].index("COMM"))

    def test_values_that_come_and_go_do_not_leak_between_rows(self):
        data = PerfData()
        names = ["/a/rather/long/path/that/is/not/kept/in/place", "", "/b", ""]
        for index, name in enumerate(names):
            data.mmap(1, 0x1000 * (index + 1), 0x1000, name)
        data.write(self.recording)
        self.assertEqual([row["path"] for row in self.ask("maps")], names)

    def write_maps(self, count):
        data = PerfData()
        names = [f"/lib/{index // 3}" for index in range(count)]
        for index, name in enumerate(names):
            data.mmap(1, 0x2000 * (index + 1), 0x1000, name)
        data.write(self.recording)
        return names

    def test_long_reports_keep_every_row_in_order(self):
        for count in (1024, 1025, 2048, 20_001):
            with self.subTest(count):
                names = self.write_maps(count)
                self.assertEqual([row["path"] for row in self.ask("maps")], names)
                lines = self.text(self.recording, "maps").splitlines()[2:]
                self.assertEqual([line.split()[-1] for line in lines], names)

    def test_a_disk_that_fills_during_a_long_report_is_an_error(self):
        self.write_maps(20_001)
        with open("/dev/full", "wb") as full:
            done = subprocess.run([MAPVIEW, "--json", "-c", "maps", self.recording], stdout=full,
                                  stderr=subprocess.PIPE, env=self.env)
        self.assertEqual(done.returncode, 1)
        self.assertEqual(done.stderr.count(b"No space left"), 1)

    def test_every_report_answers_for_a_recording_with_no_events(self):
        PerfData().write(self.recording)
        needs = {"who": "1000", "history": "1000", "diff": "first", "compare": "perf"}
        for command in self.ask("help"):
            name = command["command"]
            if command["kind"] == "report" and name != "stack":
                with self.subTest(name):
                    self.ask(f"{name} {needs.get(name, '')}")
                    self.assertTrue(self.text(self.recording, f"{name} {needs.get(name, '')}"))

    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "wb") as full:
            done = subprocess.run([MAPVIEW, self.recording], stdout=full, stderr=subprocess.PIPE, env=self.env)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"No space left", done.stderr)
