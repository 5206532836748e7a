"""Programs with nothing wrong must not look ill."""

import sys
from pathlib import Path

from harness import TESTS, TRACEPOINTS
from scenes import CHAINS, Scene

POOL = """
import multiprocessing
with multiprocessing.get_context("fork").Pool(2) as pool:
    pool.map(sum, [range(2000000)] * 8)
"""
BUSY_CLASS = """
class Busy { public static void main(String[] words) {
    long sum = 0;
    for (int i = 0; i < 3000000; i++) sum += Integer.toString(i).hashCode();
    System.out.println(sum);
} }
"""


class Healthy(Scene):
    def assert_healthy(self, *command, allowed=()):
        for options in ((), ("-d",)):
            recording = self.record(*command, options=(*options, "-F", "1000"))
            self.assertEqual(list(self.warnings(recording)), list(allowed))

    def build(self):
        self.need("make", "cc")
        source = TESTS / "programs" / "troubles.c"
        (self.dir / "Makefile").write_text(f"all: a b\na b:\n\tcc -O2 -c -o $@.o '{source}'\n")
        self.env.pop("MAKEFLAGS", None)
        return "make", "-s", "-j2"

    def test_build(self):
        self.assert_healthy(*self.build())

    def test_tracepoints_do_not_drown_the_compiler(self):
        recording = self.record(*self.build(), events=f"cpu-clock:u,{TRACEPOINTS}",
                                options=("-d", "-m", "1024"))
        top = self.rows(recording, "top")
        self.assertEqual({row["event_name"] for row in top}, {"cpu-clock:u"})
        self.assertRegex(Path(top[0]["name"]).name, "cc1|clang|LLVM")
        self.assertEqual(self.warnings(recording), {})

    def test_python_multiprocessing(self):
        self.assert_healthy(sys.executable, "-c", POOL)

    def test_jvm(self):
        self.need("java", "javac")
        (self.dir / "Busy.java").write_text(BUSY_CLASS)
        self.assert_healthy("java", "Busy.java", allowed=["jit-no-symbols"])

    def test_frame_pointers(self):
        recording = self.record(self.troubles(), "plain", options=CHAINS)
        self.assertEqual(self.warnings(recording), {})

    def test_static_program_with_frame_pointers(self):
        self.need("cc")
        if self.run_program("cc", "-static", "-xc", "-", input=b"int main(void) { return 0; }",
                            status=None).returncode:
            self.skipTest("there is no static C library")
        program = self.compile("troubles.c", "-static", "-ldl")
        self.assertEqual(self.warnings(self.record(program, "plain", options=CHAINS)), {})
        self.only_warning(self.record(program, "derail", options=CHAINS), "broken-unwind")
        stripped = self.compile("troubles.c", "-static", "-s", "-ldl", output="stripped")
        self.assertEqual(self.warnings(self.record(stripped, "plain", options=CHAINS)), {})

    def test_text_says_that_all_is_well_and_json_says_nothing(self):
        recording = self.record(self.troubles(), "plain")
        self.assertEqual(self.rows(recording, "findings"), [])
        self.assertIn("No warnings", self.text(recording, "findings"))

    def test_attach(self):
        self.need("sh")
        process = self.start("sh", "-c", "echo ready; while :; do :; done")
        self.assertEqual(self.warnings(self.attach(process.pid, "-d")), {})
