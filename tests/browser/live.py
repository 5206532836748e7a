"""The browser on events that are still arriving."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

from browsing import BASE, KEY_ROW, PAGE, BrowserCase, position
from harness import MAPVIEW
from perfdata import PerfData
from watching import capture_abilities

RESTLESS = "while :; do /bin/true; sleep 0.02; done"


def count(screen):
    return (position(screen) or (0, 0))[1]


class Pipe(BrowserCase):
    def test_what_has_arrived_can_be_explored(self):
        data = PerfData()
        os.mkfifo(self.dir / "pipe")
        terminal = self.start("sh", "-c", 'exec "$0" - < pipe', MAPVIEW)
        with open(self.dir / "pipe", "wb", buffering=0) as pipe:
            def add_maps(number):
                sent = len(data.as_pipe()) if data.records else 0
                for _ in range(number):
                    data.mmap(100, BASE + len(data.records) * PAGE, PAGE, "/opt/test/app")
                data.round()
                data.round()
                pipe.write(data.as_pipe()[sent:])

            terminal.wait_for("event 0 of 0")
            add_maps(10)
            terminal.wait_for("event 10 of 10", "following")
            terminal.press("Left", "Left", ":")
            terminal.wait_for("event 8 of 10")
            add_maps(5)
            terminal.wait_for("event 8 of 15", "paused, 7 behind", "Esc cancel")
            terminal.press("C-c", ".")
            terminal.wait_for("event 15 of 15", "following")
        terminal.wait_without("following")
        terminal.press("q")
        self.assert_ends_well(terminal)


class Capture(BrowserCase):
    def setUp(self):
        super().setUp()
        if refusal := capture_abilities()[0]:
            self.skipTest(refusal)

    def test_it_follows_until_the_user_moves_and_goes_on_capturing(self):
        terminal = self.browse("--", "sh", "-c", RESTLESS)
        terminal.wait_until(lambda screen: count(screen) > 20 and "following" in screen, "events")
        terminal.press("#", "5", "Enter", ":")
        seen = count(terminal.wait_for("event 5 of", "paused", "Esc cancel"))
        terminal.wait_until(lambda screen: count(screen) > seen, "more events behind the prompt")
        terminal.press("C-c", ".")
        terminal.wait_until(lambda screen: "following" in screen and position(screen)[0] > seen,
                            "the newest event")

    def test_output_stays_off_the_screen_and_the_status_is_shown(self):
        (self.dir / "talk").write_text(
            r"printf '\033[31mred\033[m\ttext\n\033]0;x\007'; echo oops >&2; exit 3")
        terminal = self.browse("--", "sh", "talk")
        self.assertNotIn("oops", terminal.wait_for("status 3"))
        terminal.press("$")
        terminal.wait_for("red     text", r"\x1b]0;x\x07oops")

    def test_a_repeated_hang_up_still_ends_the_command(self):
        stubborn = "trap 'touch asked' TERM; echo $$ $PPID > new; mv new pids; while :; do sleep 0.1; done"
        terminal = self.browse("--", "sh", "-c", stubborn)
        terminal.wait_until(lambda screen: count(screen) and (self.dir / "pids").exists(), "the command")
        command, mapview = map(int, (self.dir / "pids").read_text().split())
        os.kill(mapview, signal.SIGHUP)
        terminal.wait_until(lambda screen: (self.dir / "asked").exists() or terminal.has_ended(), "SIGTERM")
        with contextlib.suppress(ProcessLookupError):
            os.kill(mapview, signal.SIGHUP)
        terminal.wait_until(lambda screen: terminal.has_ended(), "the end")
        with self.assertRaises(ProcessLookupError):
            os.kill(command, signal.SIGKILL)

    def test_quitting_asks_first_and_ends_the_command(self):
        terminal = self.browse("--", "sh", "-c", "echo $$ > new; mv new pid; exec sleep 1000")
        terminal.wait_until(lambda screen: count(screen) and (self.dir / "pid").exists(), "the command")
        terminal.press("q")
        terminal.wait_for("not saved")
        terminal.press("n")
        terminal.wait_without("not saved")
        terminal.press("q", "y")
        self.assert_ends_well(terminal)
        self.assertFalse(Path("/proc", (self.dir / "pid").read_text().strip()).exists())

    def test_quitting_leaves_an_attached_process_alone(self):
        sleeper = subprocess.Popen(["sleep", "1000"])
        self.addCleanup(sleeper.wait)
        self.addCleanup(sleeper.kill)
        terminal = self.browse("-p", sleeper.pid)
        terminal.wait_for("sleep")
        terminal.command("quit!")
        self.assert_ends_well(terminal)
        self.assertIsNone(sleeper.poll())

    def test_a_capture_that_is_written_needs_no_question(self):
        (self.dir / "old.data").write_text("precious")
        terminal = self.browse("--", "true")
        events = count(terminal.wait_until(
            lambda screen: "status 0" in screen and "following" not in screen, "the end"))
        terminal.send(b"qwold.data\r")
        terminal.wait_for("write!")
        self.assertEqual((self.dir / "old.data").read_text(), "precious")
        terminal.command("write new.data")
        terminal.wait_for("Wrote")
        terminal.press("q")
        self.assert_ends_well(terminal)
        self.assertEqual(self.rows("new.data", "summary")[0]["events"], events)

    def test_a_capture_with_an_output_file_needs_no_question(self):
        terminal = self.browse("-o", "saved.data", "--", "true")
        terminal.wait_for(KEY_ROW, "status 0")
        terminal.press("q")
        self.assert_ends_well(terminal)
