"""Readline at the prompts, and the commands that write files."""

import json
import stat

from browsing import KEY_ROW, BrowserCase, position


def typed(terminal, text):
    """Waits until the prompt's line is exactly this."""
    terminal.wait_until(lambda screen: screen.splitlines()[-2].rstrip() == text, repr(text))


class Editing(BrowserCase):
    def test_emacs_keys_arrows_and_meta(self):
        terminal = self.browse()
        terminal.press(":", "oto 1x", "BSpace", "C-a", "g", "End", "3", "Left", "2")
        typed(terminal, ":goto 123")
        terminal.press("M-b", "DC", "C-k")
        typed(terminal, ":goto")
        terminal.press("42", "Enter")
        self.wait_for_event(terminal, 42)

    def test_the_cursor_counts_columns_and_a_long_line_scrolls(self):
        terminal = self.browse()
        terminal.send(":日本e\u0301".encode())
        terminal.wait_until(lambda _: terminal.property("cursor_x") == "6", "column 6")
        terminal.send(b"x" * 100 + b"END")
        typed(terminal, "x" * 76 + "END")

    def test_esc_ctrl_c_ctrl_d_and_erasing_cancel(self):
        terminal = self.browse()
        event, _ = position(terminal.screen())
        for keys in (["goto 5", "Escape"], ["goto 5", "C-c"], ["C-d"], ["x", "BSpace", "BSpace"],
                     ["C-r", "go", "C-c"], ["ab", "C-r", "go", "C-c"], ["ab", "Up", "C-c"],
                     ["C-x", "C-c"], ["C-v", "C-c"]):
            terminal.press(":")
            typed(terminal, ":")
            terminal.press(*keys)
            self.assertEqual(position(terminal.wait_for(KEY_ROW))[0], event)
        terminal.command("goto 6")
        self.wait_for_event(terminal, 6)

    def test_a_pasted_line_waits_for_enter(self):
        terminal = self.browse()
        terminal.press("#")
        terminal.paste("#17\r\n")
        typed(terminal, "event: #17")
        terminal.press("Enter")
        self.wait_for_event(terminal, 17)

    def test_the_users_inputrc_applies(self):
        inputrc = self.dir / "inputrc"
        inputrc.write_text('set editing-mode vi\n$if mapview\n"\\C-g": "goto 310"\n$endif\n')
        terminal = self.browse(INPUTRC=str(inputrc))
        terminal.press(":", "C-g")
        typed(terminal, ":goto 310")
        terminal.press("Escape")
        terminal.wait_until(lambda _: terminal.property("cursor_x") == "8", "command mode")
        terminal.press("x", "Enter")
        self.wait_for_event(terminal, 31)

    def test_history_lasts_between_runs_and_each_prompt_recalls_its_own(self):
        first = self.browse()
        first.send(b"peditor\r:goto 21\r:goto 33\rQ")
        self.assert_ends_well(first)
        history = self.dir / ".local/state/mapview/history"
        self.assertEqual(stat.S_IMODE(history.stat().st_mode), 0o600)

        terminal = self.browse()
        terminal.press(":", "Up")
        typed(terminal, ":goto 33")
        terminal.press("C-r", "21")
        terminal.wait_for("reverse-i-search", "goto 21")
        terminal.press("Enter")
        self.wait_for_event(terminal, 21)
        terminal.press("p", "Up")
        typed(terminal, "pid or name: editor")

    def test_ctrl_r_at_a_prompt_that_has_no_history_of_its_own(self):
        terminal = self.browse()
        terminal.send(b":goto 21\r:goto 22\r:\x03#\x03tx\x12go")
        terminal.wait_for("failed reverse-i-search")
        terminal.send(b"\x07\x03Q")
        self.assert_ends_well(terminal)

    def test_a_mistake_is_told_what_would_work(self):
        terminal = self.browse()
        for line, advice in [("lineag", '"lineage"'), ("chrat", '"chart"'), ("next spilt", '"split"'),
                             ("zoom sideways", "out, all, in"), ("sort colour", "reverse")]:
            terminal.command(line)
            terminal.wait_for(advice)

    def test_commands_from_the_command_line_start_at_the_end_and_may_open_a_view(self):
        screen = self.browse("--demo", "-c", "prev", "-c", "chart").wait_for("Chart")
        event, count = position(screen)
        self.assertEqual(event, count - 1)


class Completion(BrowserCase):
    def completes(self, terminal, keys, line):
        terminal.send(keys.encode() + b"\t")
        typed(terminal, line)
        terminal.press("C-c")

    def test_commands_arguments_tasks_and_files(self):
        (self.dir / "notes-of-today.txt").touch()
        terminal = self.browse(self.shape("two_lives"))
        self.completes(terminal, ":linea", ":lineage")
        self.completes(terminal, ":maxi", ":maximize")
        self.completes(terminal, ":next sp", ":next split")
        self.completes(terminal, ":rules k", ":rules kernel")
        self.completes(terminal, "pse", "pid or name: second")
        self.completes(terminal, "p2", "pid or name: 200")
        self.completes(terminal, "#2\r:who she", ":who shell")
        self.completes(terminal, ":save notes", ":save notes-of-today.txt")
        terminal.send(b":rules p\t")
        terminal.wait_for("3 completions", "perf-2010", "perf-2015")

    def test_symbols(self):
        terminal = self.browse("-c", "prev sample", self.record(self.compile("remapped_text.c")))
        self.completes(terminal, ":who beyo", ":who beyond")


class Saving(BrowserCase):
    def save(self, terminal, name, command="save"):
        terminal.command(f"{command} {name}")
        terminal.wait_for("Saved the view to", name.removeprefix("~") + ".")
        return (self.dir / name.removeprefix("~/")).read_text()

    def test_a_view_is_saved_as_batch_mode_prints_it(self):
        recording = self.shape("two_lives")
        terminal = self.browse("-c", "top", "-c", "tasks", recording)
        self.assertEqual(self.save(terminal, "tasks.txt"), self.text(recording, "tasks"))
        terminal.press("1")
        self.assertEqual([json.loads(self.save(terminal, "~/summary.json"))],
                         self.rows(recording, "summary"))

    def test_narrowed_and_sorted_rows_are_saved_as_shown(self):
        terminal = self.browse("-c", "goto 43", "-c", "maps", self.shape("fixups"))
        terminal.send(b"&part3\r:sort path\rR")
        rows = [json.loads(line) for line in self.save(terminal, "maps.json").splitlines()]
        self.assertEqual([row["path"] for row in rows],
                         [f"/opt/test/part{number}.so" for number in [*range(39, 29, -1), 3]])

    def test_pictures_are_saved_too(self):
        terminal = self.browse(self.shape("fixups"))
        terminal.press("c")
        self.assertRegex(self.save(terminal, "chart.txt"), r"part7\.so, #44 /opt/test/blanket\.so")

    def test_a_file_is_replaced_only_when_told(self):
        (self.dir / "mine.txt").write_text("precious")
        terminal = self.browse()
        terminal.send(b"1ymine.txt\r")
        terminal.wait_for("mine.txt exists")
        self.assertEqual((self.dir / "mine.txt").read_text(), "precious")
        self.assertIn("events", self.save(terminal, "mine.txt", "save!"))
        terminal.command("save no/such/folder")
        terminal.wait_for("cannot write no/such/folder")
