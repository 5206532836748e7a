"""The browser on a file that changes under it, and under each set of rules."""

import os

from browsing import BrowserCase, position
from reading import long_recording, story


class Browser(BrowserCase):
    def test_file_changes_while_open(self):
        for change in (lambda path: os.truncate(path, 0),
                       lambda path: path.write_bytes(story().records[1] * 10_000)):
            recording = long_recording().write(self.dir / "perf.data")
            terminal = self.browse(recording, size=(160, 30))
            # Until its findings are in, the browser may warn unasked, and the key would clear that.
            terminal.wait_until(lambda screen: "finding" in screen.split("\n")[0], "the findings")
            change(recording)
            terminal.press("Right")
            terminal.wait_for("while it was open")
            for command in ("last", "samples", "top", "events", "splits all", "findings", "goto 7"):
                terminal.command(command)
            terminal.press("Escape")
            self.wait_for_event(terminal, 7)
            self.assertFalse(terminal.has_ended())

    def test_rules_change_and_the_cursor_stays(self):
        terminal = self.browse("-c", "goto 7", story().write(self.dir / "perf.data"), size=(160, 30))
        for rules, keeps_shell in (("perf", True), ("perf-2010", False), ("perf-2015", True), ("kernel", False)):
            terminal.command(f"rules {rules}")
            screen = terminal.wait_for(f"rules {rules} ")
            self.assertEqual(position(screen)[0], 7)
            self.assertEqual(" /bin/sh" in screen.partition("Events")[0], keeps_shell, screen)
