"""Code that no file on disk holds: moved text, perf map files and injected files."""

import os
from pathlib import Path

import naming
import perfdata


class RemappedText(naming.Case):
    def test_it_is_named_as_the_text_that_it_covered(self):
        program = self.compile("remapped_text.c")
        for options in ((), ("-d",)):
            with self.subTest(options):
                recording = self.record(program, options=options)
                first, child, grandchild, address = self.printed.split()
                who = self.who(recording, address, f"pid {grandchild}")
                self.assertEqual((who["path"], who["origin_pid"]), ("//anon", int(first)))
                self.assertEqual((who["symbol"], who["trust"]), ("hot", "inferred"))
                self.assertEqual((who["covered_path"], who["elf_address"]),
                                 (str(program), hex(self.symbol_value(program, "hot"))))
                self.assertEqual([fork["pid"] for fork in who["forks"]], [int(child), int(grandchild)])
                self.assertEqual(who["perf_path"], f"/tmp/perf-{first}.map")
                top = self.rows(recording, "top symbols")[0]
                self.assertEqual((top["name"], top["trust"]), ("hot", "inferred"))
                self.assertRegex(self.text(recording, f"pid {grandchild}", "who hot"),
                                 r"inferred +remapped text: .*remapped_text offset 0x")


class PerfMapFiles(naming.Case):
    def run_jit(self, *argv, options=()):
        recording = self.record(self.compile("jit_code.c"), *argv, options=options)
        self.parent, self.child, self.code, self.view = self.printed.split()
        self.file = Path(f"/tmp/perf-{self.parent}.map")
        if argv[1:]:
            self.addCleanup(self.file.unlink, missing_ok=True)
        return recording

    def ask(self, recording, *options):
        return self.who(recording, self.code, f"pid {self.child}", options=options)

    def test_a_child_uses_the_file_of_the_process_that_mapped_the_code(self):
        recording = self.run_jit("anonymous", "JS:*fib app.js:1", "JS:*fib app.js:1")
        who = self.ask(recording)
        self.assertEqual((who["symbol"], who["trust"], who["symbol_file"]),
                         ("JS:*fib app.js:1", "unverified", str(self.file)))
        self.assertEqual(self.sampled(recording)[0], "JS:*fib app.js:1")

    def test_one_address_named_twice(self):
        recording = self.run_jit("anonymous", "older", "newer")
        who = self.ask(recording)
        self.assertEqual((who["symbol"], who["other_names"], who["trust"]), ("newer", ["older"], "ambiguous"))
        self.assertRegex(self.text(recording, f"pid {self.child}", "who newer"), r"(?s)newer.*ambiguous.*older")
        self.assertEqual(self.rows(recording, "top symbols")[0]["trust"], "ambiguous")

    def test_code_in_a_memfd(self):
        recording = self.run_jit("memfd", "compiled", options=["-d"])
        who = self.ask(recording)
        self.assertEqual((who["symbol"], who["path"]), ("compiled", "/memfd:code (deleted)"))
        self.assertEqual(who["views"], [{"address": self.view, "perms": "rw-s"}])
        self.assertEqual(self.sampled(recording)[0], "compiled")

    def test_a_missing_file_is_named_and_another_can_be_given(self):
        recording = self.run_jit("anonymous", "compiled")
        (self.dir / "kept.map").write_bytes(self.file.read_bytes())
        self.file.unlink()
        self.assertEqual(self.ask(recording)["no_symbol"], "no-perf-map")
        self.assertIn(str(self.file), self.text(recording, f"pid {self.child}", f"who {self.code}"))
        self.assertEqual(self.ask(recording, "--perf-map", f"{self.parent}=kept.map")["symbol"], "compiled")

    def test_the_file_of_an_earlier_process_is_refused(self):
        recording = self.run_jit("anonymous", "compiled")
        earlier = self.file.stat().st_mtime - 3600
        os.utime(self.file, (earlier, earlier))
        self.assertIsNone(self.ask(recording)["symbol"])


class Spellings(naming.Case):
    def ask(self, content, *addresses):
        data = perfdata.PerfData()
        data.comm(7, "app", is_exec=True)
        data.mmap(7, 0x10000, 0x10000, "//anon", perms="rwxp")
        if content is not None:
            (self.dir / "names").write_bytes(content)
        return self.rows(self.save(data), *[f"who {address:x}" for address in addresses],
                         options=["--perf-map", "7=names"])

    def test_as_runtimes_and_editors_write_them(self):
        clean = "10000 20 first one\n100a0 1f zweite größe\n"
        for content in (clean.encode(), clean.replace("\n", "\r\n").encode(), clean.encode("utf-8-sig"),
                        clean.encode("utf-16"), clean.rstrip().encode(), f"junk\n\n{clean}10".encode(),
                        "0x100A0\t0x1F  zweite größe \n  0x0000000000010000 0x20 first one".encode()):
            with self.subTest(content):
                rows = self.ask(content, 0x10000, 0x10020, 0x100BE)
                self.assertEqual([row["symbol"] for row in rows], ["first one", None, "zweite größe"])

    def test_overlaps_are_ambiguous_only_where_they_overlap(self):
        rows = self.ask(b"10080 100 old\n10000 100 new\n", 0x10010, 0x10090, 0x10110)
        self.assertEqual([(row["symbol"], row["other_names"]) for row in rows],
                         [("new", []), ("new", ["old"]), ("old", [])])

    def test_a_fifo_is_not_waited_for(self):
        os.mkfifo(self.dir / "names")
        self.assertEqual(self.ask(None, 0x10000)[0]["no_symbol"], "no-perf-map")

    def test_a_bad_option(self):
        self.assertIn(b"PID=FILE", self.mapview("--perf-map", "names", "--demo", status=2).stderr)


class Injected(naming.Case):
    def test_node(self):
        self.need("node")
        script = "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) } fib(35)"
        recording = self.record("node", "--perf-prof", "-e", script, options=["-k", "mono"])
        if self.run_program("perf", "inject", "--jit", "-i", recording, "-o", "injected.data",
                            status=None).returncode:
            self.skipTest("this perf cannot inject JIT code")
        self.assertTrue([name for name in self.sampled("injected.data")[:5] if name and "fib" in name])
        self.assertRegex(self.text("injected.data", "top"), r"jitted-\d+-\*\.so")
