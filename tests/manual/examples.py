"""The manual's examples run, and print what it shows, but for numbers and spacing."""

import os
import platform
import re
import shutil

import manual
from harness import MAPVIEW, Case

NUMBER = re.compile(r"\b(?:0x[0-9a-f]+|[0-9a-f]*[0-9][0-9a-f]*|[0-9a-f]{8,})\b(?:[.,][0-9]+)*")


def shape(line):
    return " ".join(NUMBER.sub("N", line).split())


class Examples(Case):
    def follow(self, page):
        self.need("bash", "jq")
        self.env["PATH"] = os.path.dirname(MAPVIEW) + os.pathsep + self.env["PATH"]
        examples = list(manual.examples(page))
        self.assertTrue(examples)
        for command, shown in examples:
            printed = self.run_program("bash", "-o", "pipefail", "-c", command).stdout.decode()
            shapes = "\n".join(map(shape, printed.splitlines()))
            for line in shown:
                pattern = "(?m)^" + ".*".join(map(re.escape, shape(line).split("…"))) + "$"
                self.assertRegex(shapes, pattern, f"{command}\n{printed}")

    def test_the_guide(self):
        self.need("cc")
        self.need_perf()
        if platform.machine() != "x86_64":
            self.skipTest("the example of a broken unwind is for x86-64")
        for source in (manual.DOC / "examples").iterdir():
            shutil.copy(source, self.dir)
        self.follow("guide.md")

    def test_the_reference(self):
        self.follow("reference.md")
