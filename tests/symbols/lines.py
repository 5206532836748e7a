"""Sampled addresses get the function, line and inlined frames that other tools give them."""

import json
import os
import re
import subprocess

import harness
import naming
from terminal import Terminal


class Lines(naming.Case):
    def resolve_samples(self, program):
        recording = self.record(program, options=["-F", "8000"])
        addresses = {row["ip"] for row in self.rows(recording, "samples") if row["path"] == str(program)}
        rows = self.rows(recording, *[f"who {address}" for address in sorted(addresses)[:400]])
        rows = [row for row in rows if row["symbol"] and not row["symbol"].endswith("@plt")]
        self.assertGreater(len(rows), 20)
        self.assertGreater(max(len(row["frames"]) for row in rows), 2)
        return rows

    def compare_with_llvm(self, program, rows):
        self.need("llvm-symbolizer")
        printed = self.run_program("llvm-symbolizer", "--no-demangle", "--output-style=JSON", "-e", program,
                                   *[row["elf_address"] for row in rows]).stdout
        for row, theirs in zip(rows, json.loads(printed), strict=True):
            frames = [frame for frame in theirs["Symbol"] if frame["FileName"]]
            self.assertEqual(
                [(os.path.normpath(f["file"]), f["line"] or 0) for f in row["frames"] if f["file"]],
                [(os.path.normpath(f["FileName"]), f["Line"]) for f in frames], row["elf_address"])
            names = self.demangle([frame["FunctionName"] for frame in theirs["Symbol"]])
            self.assertIn(names[-1], [row["symbol"], *row["other_names"]])
            self.assertEqual([frame["function"] for frame in row["frames"]][:-1], names[:-1])

    def demangle(self, names):
        self.need("c++filt")
        return subprocess.check_output(["c++filt", "-p", "-i", *names], text=True).splitlines()

    def test_ctrl_c_gives_up_waiting_for_slow_debug_information(self):
        self.need("tmux", "objcopy")
        program = self.build()
        with open(self.dir / "zeros", "wb") as zeros:
            zeros.truncate(300 << 20)
        self.run_program("objcopy", "--add-section", f".debug_macinfo={self.dir}/zeros", program)
        self.run_program("objcopy", "--compress-debug-sections=zlib", program)
        terminal = Terminal([harness.MAPVIEW, "-c", "last", self.save(self.describe(program))],
                            self.dir / "terminal", self.env, (200, 40))
        self.addCleanup(terminal.close)
        terminal.wait_for("event 2 of 2")
        terminal.press(":", "who hot", "Enter", "C-c")
        terminal.wait_for("still being read")
        terminal.press(":", "who hot", "Enter")
        terminal.wait_for("named.c:")

    def test_gcc(self):
        program = self.compile("shapes.cpp", "-O2", compiler="g++")
        rows = self.resolve_samples(program)
        self.assertIn("(anonymous namespace)::tally", [row["symbol"] for row in rows])
        self.assertEqual(self.who(self.dir / "perf.data", "shapes::rank")["symbol"], "shapes::rank")
        self.assertRegex(self.text(self.dir / "perf.data", "top symbols"), r" std::__introsort_loop<\.\.\.>  ")
        self.need("eu-addr2line")
        printed = self.run_program("eu-addr2line", "-e", program, *[row["elf_address"] for row in rows])
        self.assertEqual([(os.path.basename(row["source_file"]), str(row["line"])) for row in rows],
                         re.findall(r"([^/\n]+?):(\d+)(?::\d+)?\n", printed.stdout.decode()))
        self.compare_with_llvm(program, rows)

    def test_clang(self):
        self.need("ld.lld")
        program = self.compile("shapes.cpp", "-O2", "-fuse-ld=lld", compiler="clang++")
        self.compare_with_llvm(program, self.resolve_samples(program))

    def test_rust(self):
        self.need("rustc")
        # rustup finds its compilers through the real home.
        self.run_program("rustc", "-O", "-g", harness.TESTS / "programs/shapes.rs", env=os.environ)
        rows = self.resolve_samples(self.dir / "shapes")
        self.assertEqual(self.who(self.dir / "perf.data", "shapes::shapes::rank")["symbol"],
                         "shapes::shapes::rank")
        self.compare_with_llvm(self.dir / "shapes", rows)
