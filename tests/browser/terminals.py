"""Sizes, colours, signals, the mouse, long work and every way out."""

import os
import re
import shlex
import signal
import time
from pathlib import Path

from browsing import KEY_ROW, BrowserCase, position
from harness import MAPVIEW, TESTS
from terminal import PATIENCE

DEMO = TESTS.parent / "demo" / "demo.data"


def colour_codes(terminal):
    codes = re.findall(r"\x1b\[([34]\d(?:;[\d;]+)?)m", terminal.screen(colours=True))
    return set(codes) - {"39", "49"}


def process_state(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


class WaysOut(BrowserCase):
    def test_q_quits_and_restores_the_terminal(self):
        terminal = self.browse()
        self.assertEqual(terminal.wait_for("quit").splitlines()[-1], KEY_ROW)
        terminal.press("q")
        self.assert_ends_well(terminal)
        self.assertEqual(terminal.errors(), "")

    def test_ctrl_c_quits_only_when_pressed_twice(self):
        terminal = self.browse()
        terminal.press("C-c")
        terminal.wait_for("Ctrl-C again")
        terminal.press("C-c")
        self.assert_ends_well(terminal)

    def test_signals_restore_the_terminal_and_take_their_course(self):
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            with self.subTest(number):
                terminal = self.browse()
                terminal.press(":", "half")
                terminal.wait_for(":half")
                os.kill(terminal.pid(), number)
                self.assert_ends_well(terminal, 128 + number)

    def test_an_abort_restores_the_terminal(self):
        terminal = self.start("sh", "-c", 'ulimit -c 0; exec "$0" --demo', MAPVIEW)
        terminal.wait_for(KEY_ROW)
        os.kill(terminal.pid(), signal.SIGABRT)
        self.assert_ends_well(terminal, 128 + signal.SIGABRT)

    def test_a_hang_up_ends_it(self):
        terminal = self.browse()
        pid = terminal.pid()
        terminal.close()
        deadline = time.monotonic() + PATIENCE
        while process_state(pid) != "Z":
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_ctrl_z_returns_to_the_shell_and_fg_returns_from_it(self):
        self.need("bash")
        terminal = self.start("sh", "-c", "exec bash --norc -i 2>&1", HISTFILE=os.devnull)
        terminal.send(f"{shlex.quote(MAPVIEW)} --demo\r".encode())
        terminal.wait_for(KEY_ROW)
        terminal.press("#", "7", "Enter", "C-z")
        terminal.wait_for("Stopped")
        terminal.send(b"echo in-the-$((1+1))-shell\r")
        terminal.wait_for("in-the-2-shell")
        terminal.send(b"fg\r")
        terminal.wait_for(KEY_ROW, "event 7 of")
        terminal.press("Right")
        self.wait_for_event(terminal, 8)

    def test_input_that_is_no_recording_is_reported_after_the_screen_is_given_back(self):
        os.mkfifo(self.dir / "pipe")
        terminal = self.start("sh", "-c", 'exec "$0" - < pipe', MAPVIEW)
        with open(self.dir / "pipe", "wb") as pipe:
            terminal.wait_for("event 0 of 0")
            pipe.write(b"This is a letter, and no recording at all.\n" * 10)
        self.assert_ends_well(terminal, 1)
        self.assertIn("mapview:", terminal.errors())

    def test_a_terminal_that_cannot_be_drawn_on_is_named(self):
        for name in ("dumb", "no-such-terminal"):
            terminal = self.start("env", f"TERM={name}", MAPVIEW, "--demo")
            self.assert_ends_well(terminal, 2)
            self.assertIn(f'"{name}"', terminal.errors())
            self.assertIn("--batch", terminal.errors())


class Terminals(BrowserCase):
    def open_with(self, *settings):
        terminal = self.start("env", *settings, MAPVIEW, "--demo")
        terminal.wait_for("q quit")
        return terminal

    def test_keys_come_from_the_terminal_when_the_recording_is_on_standard_input(self):
        terminal = self.start("sh", "-c", 'cat "$1" | "$0" -', MAPVIEW, DEMO)
        terminal.wait_for("game")
        terminal.press("#", "9", "Enter")
        self.wait_for_event(terminal, 9)

    def test_damage_is_told(self):
        (self.dir / "cut.data").write_bytes(self.shape("fixups").read_bytes()[:2001])
        self.browse("cut.data").wait_for("cut short")

    def test_256_colours_8_and_none(self):
        self.assertTrue(any(";5;" in code for code in colour_codes(self.open_with())))
        basic = colour_codes(self.open_with("TERM=screen"))
        self.assertTrue(basic and all(len(code) == 2 for code in basic), basic)
        self.assertEqual(colour_codes(self.open_with("NO_COLOR=1")), set())
        self.assertEqual(colour_codes(self.open_with("TERM=vt100")), set())

    def test_every_view_is_ascii_where_the_locale_is(self):
        terminal = self.browse(LC_ALL="C")
        for keys, title in [("s", "before"), ("c", "Chart"), ("L", "Lineage"), ("2", "tasks"),
                            ("C", "under perf"), ("?", "Help")]:
            terminal.press(keys)
            screen = terminal.wait_for(title, "help")
            self.assertTrue(screen.isascii(), screen)
            self.assertNotIn("?", screen.replace("? help", ""))

    def test_every_view_survives_any_size(self):
        terminal = self.browse()
        for keys in (["s"], ["c"], ["L"], ["C"], ["!"], [":", "Tab"]):
            terminal.press(*keys)
            for size in [(1, 1), (2, 3), (9, 2), (20, 5), (51, 13), (250, 70), (1, 40), (200, 1)]:
                terminal.resize(*size)
                terminal.press("Down", "Right", "Up")
        terminal.resize(80, 24)
        terminal.wait_for("event", "Esc cancel")
        terminal.press("C-c", "Q")
        self.assert_ends_well(terminal)

    def test_a_resize_fills_the_new_size_whatever_the_environment_says(self):
        terminal = self.browse(LINES="24", COLUMNS="80")
        terminal.resize(120, 40)
        terminal.wait_until(lambda screen: "q quit" in screen.splitlines()[39], "the last line")

    def test_ctrl_l_repairs_the_screen(self):
        terminal = self.browse()
        terminal.wait_for("finding")
        with open(terminal.property("pane_tty"), "w") as intruder:
            intruder.write("\0337\033[5;5HSMUDGE\0338")
        terminal.wait_for("SMUDGE")
        terminal.press("C-l")
        terminal.wait_until(lambda screen: "SMUDGE" not in screen and KEY_ROW in screen, "repair")

    def test_it_sleeps_while_nothing_happens(self):
        terminal = self.browse()
        status = Path(f"/proc/{terminal.pid()}/status")

        def has_slept(_):
            before = re.findall(r"ctxt_switches.*", status.read_text())
            time.sleep(0.5)
            return (process_state(terminal.pid()) == "S"
                    and before == re.findall(r"ctxt_switches.*", status.read_text()))

        terminal.wait_until(has_slept, "half a second with no wake-up")

    def test_unknown_sequences_and_pasted_text_are_not_commands(self):
        terminal = self.browse()
        event, _ = position(terminal.screen())
        terminal.send(b"\033[99;99Q")
        terminal.paste("quit\nQ")
        terminal.press("Right")
        self.wait_for_event(terminal, event + 1)


class LongWork(BrowserCase):
    def test_ctrl_c_cancels_and_keys_typed_meanwhile_are_kept(self):
        terminal = self.browse(self.shape("long_run"))
        for keys, work in [(b"/nothing\r", "Searching"), (b":sort detail\r", "Reading rows")]:
            terminal.send(keys)
            terminal.wait_for(work, "Ctrl-C cancels")
            terminal.press("C-c")
            terminal.wait_for("cancelled")
        terminal.send(b"/#200000\rll")
        self.wait_for_event(terminal, 200_002)

    def test_a_move_into_the_part_still_loading_waits_for_it(self):
        terminal = self.start(MAPVIEW, self.shape("long_run"))
        terminal.wait_for("event")
        terminal.send(b"#2000001\r")
        self.wait_for_event(terminal, 2_000_001)

    def test_play_runs_to_the_end_and_space_pauses_it(self):
        terminal = self.browse()
        event, count = position(terminal.screen())
        terminal.press("Space", ")")
        terminal.wait_until(lambda screen: "playing 20/s" in screen and position(screen)[0] > event,
                            "play")
        terminal.press("(", "(")
        terminal.wait_for("playing 5/s")
        terminal.press("Space")
        self.assertLess(position(terminal.wait_without("playing"))[0], count)
        terminal.command("play 5000")
        self.wait_for_event(terminal, count)
        terminal.wait_without("playing")


class Mouse(BrowserCase):
    def test_a_click_on_the_timeline_seeks_and_the_wheel_zooms(self):
        terminal = self.browse()
        _, count = position(terminal.screen())
        terminal.mouse(40, 1, button=64)
        terminal.wait_for("zoom 2")
        terminal.mouse(40, 1, button=65)
        terminal.mouse(78, 1)
        self.wait_for_event(terminal, count)

    def test_the_wheel_scrolls_and_a_click_selects_and_then_opens(self):
        terminal = self.browse()
        event, _ = position(terminal.screen())
        terminal.mouse(40, 15, button=65)
        lines = self.wait_for_event(terminal, event + 3).splitlines()
        editor = next(number for number, line in enumerate(lines) if "editor" in line[:24])
        terminal.mouse(8, editor)
        terminal.wait_for("editor (held)")
        terminal.mouse(8, editor)
        terminal.wait_until(lambda screen: position(screen)[0] < event, "the editor's birth")

    def test_headings_and_the_row_of_keys_can_be_clicked(self):
        terminal = self.browse()
        terminal.press("7")
        lines = terminal.wait_for("SAMPLES", "q close").splitlines()
        heading = next(number for number, line in enumerate(lines) if "SAMPLES" in line)
        terminal.mouse(lines[heading].index("SAMPLES"), heading)
        lines = terminal.wait_for("SAMPLES▲").splitlines()
        terminal.mouse(lines[-1].index("q close"), 23)
        terminal.wait_for(KEY_ROW)
