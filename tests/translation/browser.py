"""The browser in German, at 80x24."""

import re

from browsing import BrowserCase
from german import GermanCase
from harness import MAPVIEW

KEY_ROW = "←→ gehen s Split f Fork p PID a Adresse , Eltern / Suche : Befehl ? Hilfe q Ende"


class Browser(GermanCase, BrowserCase):
    def browse(self, source):
        terminal = self.start(MAPVIEW, source)
        terminal.wait_until(lambda screen: "Ereignis " in screen and "Hilfe" in screen
                            and "Laden" not in screen, "the first screen")
        return terminal

    def test_the_main_screen_keeps_its_keys_and_its_frame(self):
        lines = self.browse("--demo").wait_for("! 1 Befund", KEY_ROW).splitlines()
        self.assertRegex(lines[0], r"demo +Regeln kernel +Ereignis \d+ von \d+ +\d+\.\d{6}")
        top = next(index for index, line in enumerate(lines) if "┬" in line)
        bottom = next(index for index, line in enumerate(lines) if "━ Ereignisse" in line)
        divider = lines[top].index("┬")
        self.assertEqual({line[divider] for line in lines[top + 1:bottom]}, {"│"})
        self.assertEqual(len(lines[bottom]), 80)

    def test_before_and_after_line_up_and_are_of_time(self):
        terminal = self.browse("--demo")
        terminal.press("s")
        lines = terminal.wait_for("vorher", "nachher", "überdeckt").splitlines()
        bars = [line.index("[") for line in lines if line.startswith((" vorher", " nachher"))]
        self.assertEqual(bars, bars[:1] * 2)

    def test_a_table_lines_up(self):
        terminal = self.browse(self.recording)
        terminal.command("splits")
        lines = terminal.wait_for("BETROFFEN", "app #2").splitlines()
        titles = next(index for index, line in enumerate(lines) if "BETROFFEN" in line)
        self.assertEqual(lines[titles].index("URSACHE"), lines[titles + 1].index("größe.so"))
        self.assertEqual(lines[titles].index("BETROFFEN"), lines[titles + 1].index("app #2"))

    def test_every_view_says_how_to_get_help_and_to_leave(self):
        terminal = self.browse("--demo")
        for key, title in [("?", "Hilfe · Tasten"), ("1", "Übersicht"), ("2", "Tasks ·"),
                           ("!", "Befunde, die"), ("c", "Diagramm ·"), ("L", "Abstammung von"),
                           ("9", "Gemappte Dateien"), ("r", "Regeln ·")]:
            terminal.press(key)
            terminal.wait_for(f"━ {title}", "? Hilfe  q zu")
            terminal.press("q")
            terminal.wait_for(KEY_ROW)

    def test_the_header_s_number_and_time_are_accepted_back(self):
        terminal = self.browse(self.recording)
        terminal.command("goto 1234")
        screen = terminal.wait_for("Ereignis 1234 von")
        number, time = re.search(r"Ereignis (\S+) von \S+ +(\d+\.\d+)", screen).groups()
        for key, text in (("#", number), ("t", time)):
            terminal.command("first")
            terminal.wait_for("Ereignis 1 von")
            terminal.send(f"{key}{text}\r".encode())
            terminal.wait_for("Ereignis 1234 von")

    def test_a_column_is_named_by_its_title_in_either_language(self):
        terminal = self.browse(self.recording)
        terminal.command("splits")
        for name, title in (("reststücke", "RESTSTÜCKE"), ("kind", "ART")):
            terminal.command(f"sort {name}")
            terminal.wait_for(f"Aufsteigend nach {title} sortiert.")
