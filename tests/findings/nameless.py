"""Owners that yield no name, or a doubtful one: files, and code made at run time."""

import shutil
import socket

from harness import PERF_RECORD, TRACEPOINTS
from perfdata import HOSTNAME, PerfData
from scenes import APP, LIBC, Scene, started

BUSY_SCRIPT = "let s = 0; for (let i = 0; i < 3e8; i++) s = (s + i) | 0; console.log(process.pid)"


class Files(Scene):
    def test_replaced_binary(self):
        program = self.troubles()
        recording = self.record(program, "plain")
        self.plugin().rename(program)
        found = self.only_warning(recording, "file-changed")
        self.assertEqual(found["samples"], len(self.samples_in(recording, str(program))))
        self.assertIn(str(program), found["message"])

    def test_path_of_a_container(self):
        if self.run_program("sh", "-c", "unshare -m true", status=None).returncode:
            self.skipTest("this user may not make namespaces")
        self.troubles()
        host = self.plugin()
        recording = self.record("unshare", "-m", "sh", "-c",
                                f"mount --bind troubles {host} && exec {host} plain")
        self.assertIn(str(host), self.only_warning(recording, "file-changed")["message"])

    def test_missing_binary_until_symfs_supplies_it(self):
        program = self.troubles()
        recording = self.record(program, "plain")
        copy = self.dir / "root" / program.relative_to("/")
        copy.parent.mkdir(parents=True)
        shutil.move(program, copy)
        self.assertIn(f"{program} does not exist",
                      self.only_warning(recording, "file-missing")["message"])
        self.assertEqual(self.warnings(recording, options=("--symfs", self.dir / "root")), {})

    def test_temporary_binary_of_a_build_is_a_note(self):
        data = started()
        data.text_feature(HOSTNAME, socket.gethostname())
        for address in [APP] * 20 + [LIBC + 0x100000] * 980:
            data.sample(100, address)
        self.assertEqual(self.note(self.saved(data), "file-missing")["samples"], 20)

    def test_another_machine_is_one_note(self):
        data = started()
        data.text_feature(HOSTNAME, "not-" + socket.gethostname())
        for address in [APP, LIBC] * 20:
            data.sample(100, address)
        self.assertEqual(self.note(self.saved(data), "other-machine")["samples"], 40)

    def test_code_covered_by_anonymous_memory(self):
        plugin = self.plugin()
        recording = self.record(self.troubles(), "cover", plugin)
        found = self.only_warning(recording, "covered-code")
        self.assertEqual(found["samples"], len(self.samples_in(recording, "//anon")))
        self.assertIn(str(plugin), found["message"])

    def test_covered_code_is_found_through_a_traced_munmap_too(self):
        recording = self.record(self.troubles(), "swap", self.plugin(), options=("-d",),
                                events=f"cpu-clock:u,{TRACEPOINTS}")
        self.only_warning(recording, "covered-code")


class Generated(Scene):
    def test_perf_map_file(self):
        recording = self.record(self.troubles(), "jit")
        pid, start = self.printed.split()
        self.assertIn(f"/tmp/perf-{pid}.map",
                      self.only_warning(recording, "jit-no-symbols")["message"])
        for names, expected in ((f"{start} 100 a\n" * 2, []),
                                (f"{start} 100 a\n{start} 100 b\n", ["jit-ambiguous"]),
                                ("1000 100 a\n", ["jit-unlisted"])):
            (self.dir / "names").write_text(names)
            found = self.warnings(recording, options=("--perf-map", f"{pid}=names"))
            self.assertEqual(list(found), expected)

    def test_each_runtime_gets_its_flag(self):
        flags = {"/jdk/libjvm.so": "DumpPerfMapAtExit", "/bin/node": "--perf-basic-prof",
                 "/net/libcoreclr.so": "DOTNET_PerfMapEnabled", "/bin/python3.13": "-X perf",
                 "/tmp/jit-1.dump": "perf inject --jit"}
        for path in flags:
            data = PerfData()
            data.comm(2**30, "runtime", is_exec=True)
            data.mmap(2**30, APP, 0x1000, path)
            data.mmap(2**30, LIBC, 0x1000, "//anon")
            data.sample(2**30, LIBC)
            remedy = self.only_warning(self.saved(data), "jit-no-symbols")["remedy"]
            self.assertEqual([each for each, flag in flags.items() if flag in remedy], [path])

    def test_a_little_generated_code_without_a_runtime_is_a_note(self):
        data = started()
        data.mmap(100, 0x10000, 0x1000, "//anon")
        for address in [0x10000] * 5 + [APP] * 95:
            data.sample(100, address)
        self.assertEqual(self.note(self.saved(data), "jit-no-symbols")["samples"], 5)

    def test_a_short_recording_of_nothing_else_is_a_warning(self):
        data = started()
        data.mmap(100, 0x10000, 0x1000, "//anon")
        data.sample(100, 0x10000)
        self.only_warning(self.saved(data), "jit-no-symbols")

    def injected(self, *command):
        self.record(*command, options=("-k", "1"))
        if self.run_program("perf", "inject", "--jit", "-i", "perf.data", "-o", "jit.data",
                            status=None).returncode:
            self.skipTest("this perf cannot inject JIT code")
        return self.dir / "jit.data"

    def test_growing_region_buries_injected_code(self):
        recording = self.injected(self.troubles(), "grow", "shared")
        buried = self.samples_in(recording, "/dev/zero (deleted)")
        if not buried:
            self.skipTest("this perf drops the region's records")
        found = self.only_warning(recording, "buried-jit")
        self.assertEqual(found["samples"], len(buried))
        before, after = (self.rows(recording, f"goto {event}", f"who {self.printed.strip()}")[0]
                         for event in (found["event"] - 1, found["event"]))
        self.assertRegex(before["path"], r"jitted-\d+-0.so$")
        self.assertEqual(after["path"], "/dev/zero (deleted)")
        self.assertEqual([row["kind"] for row in self.rows(recording, "splits")], ["burial"] * 2)

    def test_growth_that_buries_nothing(self):
        self.assertEqual(self.warnings(self.injected(self.troubles(), "grow")), {})

    def test_buried_or_covered_code_without_samples_is_a_note(self):
        data = started()
        data.mmap(100, 0x10000, 0x1000, "//anon")
        data.mmap(100, 0x10100, 0x40, "/opt/jitted-100-1.so")
        data.mmap(100, 0x10000, 0x2000, "//anon")
        data.mmap(100, APP + 0x1000, 0x1000, "//anon")
        for kind, event in (("buried-jit", 7), ("covered-code", 8)):
            found = self.note(self.saved(data), kind)
            self.assertEqual((found["event"], found["samples"]), (event, 0))

    def test_new_memory_over_injected_code_is_no_burial(self):
        data = started()
        data.mmap(100, 0x10000, 0x4000, "//anon")
        data.mmap(100, 0x11000, 0x40, "/opt/jitted-100-1.so")
        data.mmap(100, 0x11000, 0x1000, "//anon")
        for _ in range(20):
            data.sample(100, 0x11000)
        self.only_warning(self.saved(data), "jit-no-symbols")

    def test_code_that_the_jitdump_leaves_out(self):
        data = started()
        data.mmap(100, 0x11000, 0x40, "/opt/jitted-100-1.so")
        for _ in range(20):
            data.sample(100, 0x12000)
        self.only_warning(self.saved(data), "dropped-by-inject")

    def test_injected_node_is_healthy_and_one_row_of_top(self):
        self.need("node")
        recording = self.injected("node", "--perf-prof", "-e", BUSY_SCRIPT)
        self.assertEqual(self.warnings(recording), {})
        names = [row["name"] or "" for row in self.rows(recording, "top")]
        self.assertEqual(len([name for name in names if "jitted-" in name]), 1, names)

    def test_node_in_a_container(self):
        self.need("node", "unshare")
        self.need_perf()
        if self.run_program("unshare", "-pfm", "true", status=None).returncode:
            self.skipTest("this user may not make namespaces")
        (self.dir / "tmp").mkdir()
        inside = 'mount --bind tmp /tmp && cd /tmp && exec node --perf-basic-prof -e "$0"'
        self.run_program(*PERF_RECORD, "-e", "cpu-clock:u", "-o", "perf.data",
                         "unshare", "-pfm", "sh", "-c", inside, BUSY_SCRIPT)
        recording = self.dir / "perf.data"
        found = self.only_warning(recording, "jit-no-symbols")
        self.assertIn(f"/tmp/perf-{found['pid']}.map", found["message"])
        self.assertRegex(found["remedy"], "--perf-basic-prof.*--perf-map")
        given = ("--perf-map", f"{found['pid']}=tmp/perf-1.map")
        self.assertEqual(self.warnings(recording, options=given), {})
        self.assertIn("[eval]", self.rows(recording, "top symbols", options=given)[0]["name"])
