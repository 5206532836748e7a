"""Presses Tab in real shells."""

import os
from pathlib import Path

import harness
from terminal import Terminal

DATA = harness.TESTS.parent / "data"


class Completing:
    def setUp(self):
        super().setUp()
        self.need("tmux", self.shell[0])
        (self.dir / "server.data").touch()
        (self.dir / "sysroot").mkdir()
        self.env["PATH"] = f"{Path(harness.MAPVIEW).resolve().parent}:{self.env['PATH']}"
        argv = ["sh", "-c", 'exec "$@" 2>&1', "-", *self.shell]
        self.terminal = Terminal(argv, self.dir / "terminal", self.env, size=(200, 60))
        self.addCleanup(self.terminal.close)
        self.terminal.send(f"{self.preparation}; PS1='ready''> '\r".encode())
        self.terminal.wait_for("ready>")

    def completes(self, typed, result):
        self.terminal.send(f"mapview {typed}\t".encode())
        self.terminal.wait_for(f"ready> mapview {result}")
        self.terminal.press("C-e", "C-u", "C-l")
        self.terminal.wait_without("mapview")

    def test_options(self):
        self.completes("--js", "--json")
        self.completes("--proc", "--proc-map-timeout")

    def test_rules(self):
        self.completes("--rules k", "--rules kernel")
        self.completes("--rules=k", "--rules=kernel")

    def test_commands_and_their_words(self):
        self.completes("-c lin", "-c lineage")
        self.completes("--command=lin", "--command=lineage")
        self.completes("-b -c first -c 'next spl", "-b -c first -c 'next split")
        self.completes(r"-c compare\ k", r"-c compare\ kernel")

    def test_files_and_folders(self):
        self.completes("--json se", "--json server.data")
        self.completes("-o se", "-o server.data")
        self.completes("--symfs s", "--symfs sysroot/")

    def test_a_program_to_watch(self):
        self.completes("-- mkfif", "-- mkfifo")

    def test_every_command_is_offered(self):
        self.terminal.send(b"mapview -c \t\t")
        self.terminal.wait_for(*(row["command"] for row in self.rows("--demo", "help")))


class Bash(Completing, harness.Case):
    shell = ["bash", "--norc"]
    preparation = f". '{DATA}/mapview.bash'"

    def test_pids(self):
        self.terminal.send(f"mapview -p {os.getpid() // 10 or ''}\t\t".encode())
        self.terminal.wait_for(str(os.getpid()))


class Zsh(Completing, harness.Case):
    shell = ["zsh", "-f"]
    preparation = f"bindkey -e; fpath=('{DATA}' $fpath); autoload compinit; compinit -u -D"
