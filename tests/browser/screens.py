"""Plays each script in screens/, and compares what the terminal shows. A script's lines are:

    open SOURCE COLUMNSxLINES [NAME=VALUE...]   the demo, or one of the shapes in browsing.py
    show FIRST-LAST                             from here on, compare only these lines
    press KEY...                                by tmux's names
    |TEXT                                       the screen that must follow
    # TEXT                                      a comment

With UPDATE_SCREENS=1 the scripts are rewritten to match; read the difference before you keep it.
"""

import os
import re
from pathlib import Path

from browsing import BrowserCase

SCRIPTS = sorted((Path(__file__).parent / "screens").glob("*.txt"))


class Screens(BrowserCase):
    def act(self, verb, *words):
        if verb == "open":
            source = "--demo" if words[0] == "demo" else self.shape(words[0]).name
            size = tuple(int(number) for number in words[1].split("x"))
            self.terminal = self.browse(source, size=size, **dict(w.split("=") for w in words[2:]))
        elif verb == "show":
            first, last = words[0].split("-")
            self.shown = slice(int(first) - 1, int(last))
        elif verb == "press":
            self.terminal.press(*words)
        else:
            self.assertEqual(verb, "#")

    def quote(self, screen):
        return "".join(f"|{line}".rstrip() + "\n" for line in screen.splitlines()[self.shown])

    def play(self, script):
        self.shown = slice(None)
        updating = os.environ.get("UPDATE_SCREENS")
        played = ""
        for step in re.findall(r"(?:^\|.*\n)+|.*\n", script.read_text("utf-8"), re.MULTILINE):
            if step.startswith("|") and updating:
                step = self.quote(self.terminal.wait_for_rest())
            elif step.startswith("|"):
                self.terminal.wait_until(
                    lambda screen: self.quote(screen) == step,
                    f"line {len(played.splitlines()) + 1} of {script.name}:\n{step}but saw")
            elif step.strip():
                self.act(*step.split())
            played += step
        if updating:
            script.write_text(played, "utf-8")
        self.terminal.press("Q")
        self.assert_ends_well(self.terminal)


for path in SCRIPTS:
    setattr(Screens, f"test_{path.stem}", lambda self, script=path: self.play(script))
