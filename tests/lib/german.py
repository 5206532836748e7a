"""What the tests of the translation share: real German locales, and the catalogue in the build."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import MAPVIEW, Case
from perfdata import PerfData

UTF8, LATIN1 = "de_DE.UTF-8", "de_DE.ISO-8859-1"
SAMPLES = 1500


class GermanCase(Case):
    """self.env is German, and self.english is not. self.recording has over 1,000 events."""

    @classmethod
    def setUpClass(cls):
        if not shutil.which("localedef"):
            raise unittest.SkipTest("localedef is not installed")
        cls.locales = Path(tempfile.mkdtemp(prefix="mapview-locales-"))
        cls.addClassCleanup(shutil.rmtree, cls.locales)
        cls.make_locale(UTF8)

    @classmethod
    def make_locale(cls, name):
        source, charset = name.split(".")
        argv = ["localedef", "-i", source, "-f", charset, cls.locales / name]
        if subprocess.run(argv, capture_output=True).returncode:
            raise unittest.SkipTest(f"localedef cannot make {name} (Debian: locales)")

    def setUp(self):
        super().setUp()
        self.env["MAPVIEW_LOCALEDIR"] = os.path.abspath(Path(MAPVIEW).parent / "locale")
        self.english = dict(self.env)
        self.env.update(LOCPATH=str(self.locales), LC_ALL=UTF8)

        data = PerfData()
        data.comm(100, "app", is_exec=True)
        data.mmap(100, 0x400000, 0x180000, "/opt/test/app")
        data.mmap(100, 0x401000, 0x1000, "/opt/test/größe.so")
        for index in range(SAMPLES):
            data.time += 1_000_000
            data.sample(100, 0x400000 if index % 3 else 0x401000)
        self.recording = data.write(self.dir / "long.data")


def words_of(line):
    """The (start, end) columns of each word."""
    return [word.span() for word in re.finditer(r"\S+", line)]
