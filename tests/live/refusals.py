"""What mapview says when the kernel will not let it capture."""

import errno
import os
import shutil

from watching import PATIENCE, LiveCase


class Refusals(LiveCase):
    def confined(self, what, code, *argv):
        watcher = self.start(self.compile("confined.c"), what, code, self.program, "-b", *argv)
        printed, complaint = watcher.communicate(timeout=PATIENCE)
        self.assertEqual((watcher.returncode, printed), (1, ""), complaint)
        self.assertFalse((self.dir / "ran").exists())
        return complaint

    def test_seccomp_is_named(self):
        for target in (["--", "touch", "ran"], ["-p", self.start_patient().pid]):
            self.assertIn("seccomp", self.confined("perf_event_open", errno.EPERM, *target))
            self.assertIn("CONFIG_PERF_EVENTS", self.confined("perf_event_open", errno.ENOSYS, *target))
            for code in (errno.EPERM, errno.ENOSYS):
                self.assertIn("pidfd_open", self.confined("pidfd_open", code, *target))

    def test_locked_memory_is_named(self):
        self.need_root("to spend the budget of a user who runs nothing else")
        self.drop_privileges()
        self.as_user["user"] = 1 << 30 | os.getpid()
        self.dir.chmod(0o777)
        self.assertIn("perf_event_mlock_kb", self.confined("locked-memory", 0, "--", "touch", "ran"))

    def test_set_user_id_command_is_said_to_be_hidden(self):
        self.need_root("to own another user's program")
        os.chmod(shutil.copy("/bin/true", self.dir / "mighty"), 0o4755)
        self.drop_privileges()
        for program, is_hidden in (("./mighty", True), ("true", False)):
            self.answers(self.watch("--", program), stop=None)
            self.assertEqual("the kernel hides it" in self.complaints, is_hidden, self.complaints)
