"""The reference says what the program does."""

import re

import manual
from harness import Case

ARGUMENTS = {"who": "game+0x1000", "history": "game+0x1000", "diff": "first", "compare": "perf"}


class Reference(Case):
    page = (manual.DOC / "reference.md").read_text()

    def test_options(self):
        self.assertTrue(manual.options_table() in self.page, "the table should be:\n" + manual.options_table())

    def test_commands(self):
        self.assertTrue(manual.commands_table() in self.page, "the table should be:\n" + manual.commands_table())

    def test_keywords(self):
        for command in manual.commands():
            for word in command["words"]:
                self.assertRegex(self.page, rf"\b{word}\b")

    def test_json_keys(self):
        listed = dict(re.findall(r"^\| `([a-z ]+)` \| (.*) \|$", self.page.split("## JSON")[1], re.MULTILINE))
        reports = {row["command"] for row in manual.commands() if row["kind"] == "report"}
        self.assertEqual(reports, {name.split()[0] for name in listed})
        for name, text in listed.items():
            with self.subTest(name):
                row = self.rows("--demo", "pid replay", "prev sample group", f"{name} {ARGUMENTS.get(name, '')}")[0]
                self.assertEqual(set(row), set(re.findall(r"`(\w+)`", text)) - {"null"})

    def test_links_lead_somewhere(self):
        for page in [manual.DOC.parent / "README.md", *manual.DOC.glob("*.md")]:
            for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_the_readme_lists_every_page(self):
        readme = (manual.DOC.parent / "README.md").read_text()
        for page in manual.DOC.glob("*.md"):
            self.assertIn(f"(doc/{page.name})", readme)
