"""doc/browser.md says what the program does, and every key has a test."""

import json
import re

from browsing import BrowserCase
from harness import TESTS

PAGE = TESTS.parent / "doc" / "browser.md"

# The help's names for keys, and tmux's.
TMUX_NAMES = {"←": "Left", "→": "Right", "↑": "Up", "↓": "Down", "Shift-←": "S-Left",
              "Shift-→": "S-Right", "PgDn": "NPage", "PgUp": "PPage", "Backspace": "BSpace",
              "Shift-Tab": "BTab", "Esc": "Escape"}

# These have tests of their own, in terminals.py and prompt.py.
WITHOUT_SCREENS = {"Space", "(", ")", ":", "y", "C-c", "C-l", "C-z", "Q"}


class Manual(BrowserCase):
    def actions(self):
        """The rows of the help that give keys for a command."""
        terminal = self.browse()
        terminal.send(b"?yhelp.json\r")
        terminal.wait_for("Saved")
        rows = [json.loads(line) for line in (self.dir / "help.json").read_text("utf-8").splitlines()]
        return [row for row in rows if row["keys"] and row["command"] is not None]

    def test_the_tables_of_keys_are_the_help(self):
        def table_row(action):
            keys = " ".join(f"`{key}`" for key in action["keys"].split())
            command = action["command"] and f"`{action['command']}`"
            return f"| {keys} | {command} | {action['help']} |"

        section = PAGE.read_text("utf-8").partition("\n## Keys\n")[2].partition("\n## ")[0]
        self.assertEqual(re.findall(r"^\| `.*", section, re.MULTILINE),
                         [table_row(action) for action in self.actions()])

    def test_every_key_is_pressed_in_some_script(self):
        scripts = "".join(path.read_text("utf-8") for path in (TESTS / "browser/screens").iterdir())
        pressed = set(" ".join(re.findall(r"^press (.*)", scripts, re.MULTILINE)).split())
        keys = {TMUX_NAMES.get(key) or re.sub("^Ctrl-(.)", lambda m: "C-" + m[1].lower(), key)
                for action in self.actions() for key in action["keys"].split()}
        self.assertEqual(keys - pressed - WITHOUT_SCREENS, set())
