"""Live capture in a real terminal. The browser's own tests cover its keys."""

from terminal import Terminal
from watching import NOBODY, LiveCase


class InTerminal(LiveCase):
    def open_terminal(self, *argv):
        self.need("tmux")
        terminal = Terminal(argv, self.dir / "terminal", self.env, (120, 40))
        self.addCleanup(terminal.close)
        return terminal

    def test_command_reads_the_terminal_and_ctrl_c_brings_the_answer(self):
        as_a_job = ["sh", "-mc", '"$@"; echo "status $?"; read word', "-"]
        terminal = self.open_terminal(*as_a_job, self.program, "-b", "-c", "tasks", "--", "sh", "-c",
                                      'echo ready; read word; echo "got $word"; read word')
        terminal.wait_for("ready")
        terminal.press("hello", "Enter")
        terminal.wait_for("got hello")
        terminal.press("C-c")
        terminal.wait_for("Tasks", " sh ", "status 0")

    def test_header_tells_an_ordinary_user_that_unmaps_are_unseen(self):
        self.drop_privileges()
        self.need("setpriv")
        as_user = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        terminal = self.open_terminal(*(as_user if self.as_user else []), self.program, "--", "true")
        terminal.wait_for("unmaps unseen", "status 0")
