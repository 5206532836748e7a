"""mapview(1), as man shows it."""

import re
import shlex
from pathlib import Path

import harness


class ManualPage(harness.Case):
    def setUp(self):
        super().setUp()
        self.need("man")
        page = Path(harness.MAPVIEW).resolve().parent / "data/mapview.1"
        shown = self.run_program("man", "--warnings", "-l", page,
                                 env={**self.env, "MANWIDTH": "400"})
        self.assertEqual(shown.stderr, b"")
        self.page = shown.stdout.decode()

    def test_has_every_option_and_command(self):
        options = re.findall(r"^ +((?:-., )?--\S+)", self.mapview("--help").stdout.decode(), re.M)
        self.assertIn("-c, --command=COMMAND", options)
        commands = [f"{row['command']} {row['arguments']} {row['description']}"
                    for row in self.rows("--demo", "help")]
        for text in options + commands:
            self.assertIn(" ".join(text.split()), " ".join(self.page.split()))

    def test_examples_run(self):
        examples = re.findall(r"^ +mapview (--demo .*)", self.page.partition("EXAMPLES")[2], re.M)
        self.assertTrue(examples)
        for example in examples:
            self.assertTrue(self.mapview(*shlex.split(example)).stdout)
