"""The built-in recording tells the story of demo/README.md, and nothing of any machine."""

import re

import harness

DEMO = harness.TESTS.parent / "demo"


class Demo(harness.Case):
    def files(self, task, rules="kernel"):
        maps = self.rows("--demo", f"pid {task}", "maps", options=["--rules", rules])
        return [row["path"].removeprefix("/opt/demo/") for row in maps]

    def test_is_the_file_in_the_source_tree(self):
        self.assertEqual(self.rows("--demo", "events"), self.rows(DEMO / "demo.data", "events"))

    def test_threads_share_a_group_and_processes_do_not(self):
        group = {task["comm"]: task["group"] for task in self.rows("--demo", "tasks")}
        self.assertEqual(group["editor"], group["spell"])
        self.assertEqual({group["audio"], group["physics"]}, {group["game"]})
        self.assertEqual(len({group[name] for name in ("shell", "editor", "game", "replay")}), 4)

    def test_only_older_perf_gives_the_editor_the_shell(self):
        self.assertNotIn("bin/shell", self.files("editor") + self.files("editor", "perf"))
        self.assertIn("bin/shell", self.files("editor", "perf-2015"))

    def test_the_child_inherits_the_split_program(self):
        self.assertEqual(self.files("replay")[:4], ["bin/game", "//anon", "bin/game", "lib/castle.so"])

    def test_only_its_own_programs_can_be_found_by_build_id(self):
        known = {row["path"].rpartition("/")[2] for row in self.rows("--demo", "files") if row["build_id"]}
        self.assertEqual(known, {"shell", "editor", "game", "forest.so", "castle.so"})

    def test_the_commands_of_its_story_answer(self):
        rows = re.findall(r"^\|.*\| (`.*) \|$", (DEMO / "README.md").read_text(), re.M)
        self.assertTrue(rows)
        for row in rows:
            self.assertTrue(self.rows("--demo", *re.findall("`(.*?)`", row)), row)

    def test_names_no_other_path(self):
        paths = re.findall(rb"(?:/[\w.-]{2,}){2,}", (DEMO / "demo.data").read_bytes())
        self.assertEqual({path for path in paths if not path.startswith(b"/opt/demo/")},
                         {b"/usr/bin/perf"})
