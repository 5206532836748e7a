"""Runs a program in a real terminal, a tmux of its own, and presses its keys."""

import os
import shlex
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

PATIENCE = 60  # seconds; only a failing test waits that long

CONFIGURATION = """
set -g status off
set -s escape-time 0
set -g default-terminal tmux-256color
set -g default-shell /bin/sh
"""

# Keeps the pane open after the program, and notes how the program left the terminal.
WRAPPER = """
stty -g > {folder}/modes-before
sh -c 'echo $$ > "$0"; exec "$@"' {folder}/pid {command} 2> {folder}/stderr
status=$?
trap '' INT QUIT TSTP
stty -g > {folder}/modes-after
echo $status > {folder}/status.new && mv {folder}/status.new {folder}/status
exec cat > /dev/null
"""


class Terminal:
    """`folder` is a new one for its own files. The program runs in the folder above."""

    def __init__(self, argv: Sequence[object], folder: Path, env: Mapping[str, str],
                 size: tuple[int, int] = (80, 24)) -> None:
        folder.mkdir()
        self.folder = folder
        self.env = {name: value for name, value in env.items() if name != "TMUX"}
        self.env.setdefault("INPUTRC", os.devnull)
        (folder / "tmux.conf").write_text(CONFIGURATION)
        (folder / "run").write_text(WRAPPER.format(
            folder=shlex.quote(str(folder)), command=shlex.join(str(word) for word in argv)))
        self.tmux("-f", folder / "tmux.conf", "new-session", "-d", "-x", size[0], "-y", size[1],
                  "-c", folder.parent, "sh", folder / "run")

    def tmux(self, *words: object, check: bool = True) -> str:
        # The socket is named from its folder, because its whole path may be too long.
        argv = ["tmux", "-u", "-S", "socket", *(str(word) for word in words)]
        done = subprocess.run(argv, cwd=self.folder, env=self.env, check=check,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=None if check else subprocess.DEVNULL)
        return done.stdout.decode(errors="replace")

    def close(self) -> None:
        """Hangs up."""
        self.tmux("kill-server", check=False)

    def press(self, *keys: str) -> None:
        """By tmux's names: Enter, Left, C-r. Any other word is typed letter by letter."""
        self.tmux("send-keys", "--", *(key.replace(";", r"\;") for key in keys))

    def send(self, data: bytes) -> None:
        self.tmux("send-keys", "-H", *(f"{byte:02x}" for byte in data))

    def command(self, line: str) -> None:
        self.send(f":{line}\r".encode())

    def paste(self, text: str) -> None:
        self.tmux("set-buffer", "--", text)
        self.tmux("paste-buffer", "-p")

    def mouse(self, x: int, y: int, button: int = 0) -> None:
        """Counts from 0. Button 0 is the left one; 64 and 65 turn the wheel up and down."""
        if self.property("mouse_sgr_flag") == "1":
            press = f"\033[<{button};{x + 1};{y + 1}".encode()
            self.send(press + b"M" + (press + b"m" if button < 64 else b""))
        else:
            place = bytes([33 + x, 33 + y])
            self.send(b"\033[M" + bytes([32 + button]) + place
                      + (b"\033[M#" + place if button < 64 else b""))

    def resize(self, columns: int, lines: int) -> None:
        self.tmux("resize-window", "-x", columns, "-y", lines)

    def property(self, name: str) -> str:
        return self.tmux("display-message", "-p", f"#{{{name}}}").strip()

    def screen(self, colours: bool = False) -> str:
        return self.tmux("capture-pane", "-p", *(["-e", "-N"] if colours else []))

    def wait_until(self, condition: Callable[[str], object], what: str) -> str:
        """Returns the first screen that meets the condition."""
        deadline = time.monotonic() + PATIENCE
        while not condition(screen := self.screen()):
            if time.monotonic() > deadline or self.has_ended():
                if condition(screen := self.screen()):
                    break
                raise AssertionError(f"waited in vain for {what}:\n{screen}{self.errors()}")
            time.sleep(0.01)
        return screen

    def wait_for(self, *texts: str) -> str:
        return self.wait_until(lambda screen: all(text in screen for text in texts), repr(texts))

    def wait_without(self, text: str) -> str:
        return self.wait_until(lambda screen: text not in screen, f"{text!r} to go")

    def wait_for_rest(self, seconds: float = 0.4) -> str:
        """The screen once it has stopped changing. For making pictures, not for tests."""
        earlier, screen = None, self.screen()
        while screen != earlier:
            time.sleep(seconds)
            earlier, screen = screen, self.screen()
        return screen

    def pid(self) -> int:
        return int((self.folder / "pid").read_text())

    def errors(self) -> str:
        """What the program has written to standard error."""
        path = self.folder / "stderr"
        return path.read_text(errors="replace") if path.exists() else ""

    def has_ended(self) -> bool:
        return (self.folder / "status").exists()

    def status(self) -> int:
        """Waits for the program to end."""
        self.wait_until(lambda _: self.has_ended(), "the program to end")
        return int((self.folder / "status").read_text())

    def is_restored(self) -> bool:
        """Whether the program, which has ended, left the terminal as it found it."""
        before, after = ((self.folder / f"modes-{when}").read_text() for when in ("before", "after"))
        flags = [self.property(name) for name in ("alternate_on", "mouse_any_flag", "cursor_flag")]
        return before == after and flags == ["0", "0", "1"]
