"""The frames of a sample."""

from perfdata import CONTEXT_KERNEL, CONTEXT_USER, KERNEL, PerfData
from scenes import APP, CHAINS, LIBC, Scene, started, with_chains

KERNEL_TEXT = 0xFFFFFFFF81000000


class Stack(Scene):
    def frames(self, data, *keys):
        return [tuple(row[key] for key in keys) for row in self.rows(self.saved(data), "stack")]

    def stacks(self, recording):
        moves = [f"goto {row['event']}" for row in self.rows(recording, "samples")]
        (self.dir / "script").write_text("".join(f"{move}\nstack\n" for move in moves))
        return self.rows(recording, options=("-x", "script"))

    def test_names_of_a_real_chain(self):
        recording = self.record(self.troubles(), "plain", options=CHAINS)
        names = [row["symbol"] for row in self.stacks(recording)]
        self.assertIn(("plain", "main"), list(zip(names, names[1:])))

    def test_kernel_and_user_parts_and_return_addresses(self):
        data = started(with_chains())
        data.mmap(-1, KERNEL_TEXT, 0x1000, "[kernel.kallsyms]_text", KERNEL_TEXT, mode=KERNEL)
        data.mmap(100, APP + 0x4000, 0x1000, "/opt/next.so")
        data.sample(100, KERNEL_TEXT, mode=KERNEL, callchain=(
            CONTEXT_KERNEL, KERNEL_TEXT, CONTEXT_USER, APP + 0x4000, APP + 0x4000))
        self.assertEqual(self.frames(data, "mode", "address", "path"), [
            ("kernel", hex(KERNEL_TEXT), "[kernel.kallsyms]_text"),
            ("user", hex(APP + 0x4000), "/opt/next.so"),
            ("user", hex(APP + 0x4000), "/opt/app")])

    def test_reasons(self):
        data = started(with_chains())
        data.sample(100, KERNEL_TEXT, mode=KERNEL, callchain=(
            CONTEXT_KERNEL, KERNEL_TEXT, CONTEXT_USER, LIBC, 0x1234, 0x5678))
        self.assertEqual(self.frames(data, "reason"), [
            ("no-kernel-map",), ("refused",), ("broken-unwind",), ("broken-unwind",)])
        self.assertIn("frame pointers", self.text(self.saved(data), "stack"))

    def test_sample_without_a_chain_is_its_instruction(self):
        data = started()
        data.sample(100, APP + 5)
        data.exit(100)
        self.assertEqual(self.frames(data, "address", "sample"), [(hex(APP + 5), 5)])
        self.assertIn("perf record -g", self.text(self.saved(data), "stack"))

    def test_no_sample(self):
        self.assertEqual(self.frames(started()), [])
        self.assertIn("no sample", self.text(self.saved(started()), "stack"))

    def test_frames_inside_execve_belong_to_the_old_program(self):
        data = started(with_chains())
        data.comm(100, "next", is_exec=True)
        data.mmap(100, LIBC, 0x4000, "/opt/next")
        data.sample(100, KERNEL_TEXT, mode=KERNEL, callchain=(CONTEXT_USER, LIBC + 1))
        data.mmap(100, LIBC + 0x8000, 0x1000, "[vdso]")
        self.assertEqual(self.frames(data, "path", "before_exec"), [("/lib/libc.so.6", True)])
        data.sample(100, KERNEL_TEXT, mode=KERNEL, callchain=(CONTEXT_USER, APP + 1))
        self.assertEqual(self.frames(data, "path", "before_exec"), [("/opt/app", True)])
        data.sample(100, KERNEL_TEXT, mode=KERNEL, callchain=(CONTEXT_USER, LIBC + 1))
        self.assertEqual(self.frames(data, "path", "before_exec"), [("/opt/next", False)])

    def test_end_of_the_first_exec(self):
        data = PerfData(with_chains())
        data.comm(100, "perf-exec", time=0)
        data.comm(100, "app", is_exec=True)
        data.mmap(100, APP, 0x1000, "/opt/app")
        data.mmap(100, LIBC, 0x1000, "[vdso]")
        data.mmap(100, LIBC - 0x1000, 0x1000, "[vvar]", perms="r--p")
        data.sample(100, KERNEL_TEXT, mode=KERNEL, callchain=(CONTEXT_USER, LIBC - 0x9000))
        self.assertEqual(self.frames(data, "reason"), [("before-start",)])
        self.assertEqual(list(self.findings(self.saved(data))), ["no-kernel-map"])

    def test_real_execs(self):
        self.need("env")
        recording = self.record(*["env"] * 300, "true", events="cpu-clock:k", options=("-g",))
        frames = [row for row in self.stacks(recording) if row["mode"] == "user"]
        first = {row["sample"]: row for row in reversed(frames)}.values()
        old = [row for row in first if row["before_exec"] and row["reason"] != "before-start"]
        self.assertTrue(old)
        self.assertEqual([row for row in old if "libc" not in row["path"]], [])
        self.assertEqual([row for row in first if not row["path"] and not row["before_exec"]], [])

    def test_stack_dump_is_mentioned(self):
        recording = self.record(self.troubles(), "plain",
                                options=("--call-graph", "dwarf,1024", "--user-callchains", "-F", "500"))
        self.assertTrue(any(row["stack_dump"] for row in self.stacks(recording)))
        self.assertIn("stack dump", self.text(recording, "stack"))
