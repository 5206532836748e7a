"""Every kind of file that names can come from."""

import http.server
import json
import os
import random
import re
import select
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import naming
import perfdata
from terminal import Terminal
from naming import BASE


class Layouts(naming.Case):
    def test_the_sum_for_each_linker(self):
        for linker, tool in (("bfd", "ld.bfd"), ("lld", "ld.lld"), ("mold", "mold")):
            for kind in ("-pie", "-no-pie"):
                with self.subTest((linker, kind)):
                    self.need(tool)
                    self.check_sum(self.build("hot", f"-fuse-ld={linker}", kind))

    def check_sum(self, app):
        recording = self.record_cached(app, options=["-d"])
        _, function, counter, zeroes = self.printed.split()
        who = self.who(recording, function)
        value = self.symbol_value(app, "hot")
        offset, address = next(s[:2] for s in self.segments(app) if s[3])
        numbers = ("file_offset", "segment_offset", "segment_address", "elf_address", "load_bias")
        self.assertEqual([int(who[key], 16) for key in numbers],
                         [value - address + offset, offset, address, value, int(function, 16) - value])
        self.assertEqual(self.sampled(recording)[0], "hot")
        self.assertRegex(self.text(recording, "who hot"), rf"ELF address +{value:#x} = ")
        for name, where in (("hot", function), ("counter", counter), ("zeroes", zeroes)):
            who = self.who(recording, name)
            self.assertEqual((who["address"], who["symbol"]), (where, name))
        self.assertEqual(self.who(recording, "zeroes+0xff00")["symbol"], "zeroes")
        self.assertEqual(self.who(recording, f"app+{value - address + offset:#x}")["address"], function)

    def check_stubs(self, program, objdump):
        listing = self.run_program(objdump, "-d", program).stdout.decode()
        stubs = re.findall(r"^(\w+) <(\w+)[@$]plt>:", listing, re.MULTILINE)
        self.assertTrue(stubs)
        rows = self.rows(self.save(self.describe(program)),
                         *[f"who {BASE + int(address, 16) + 4:x}" for address, _ in stubs])
        self.assertEqual([row["symbol"] for row in rows], [f"{name}@plt" for _, name in stubs])

    def test_plt_stubs(self):
        self.need("objdump")
        if os.uname().machine != "x86_64":
            self.skipTest("the linkers' options are those of x86-64")
        for tool, *flags in (("ld.bfd",), ("ld.bfd", "-fcf-protection", "-Wl,-z,ibtplt"),
                             ("ld.bfd", "-Wl,-z,now"), ("ld.lld", "-fuse-ld=lld"), ("mold", "-fuse-ld=mold")):
            with self.subTest(flags):
                self.need(tool)
                self.check_stubs(self.build("hot", "-pie", *flags), "objdump")

    def test_other_architectures(self):
        self.need("clang", "ld.lld")
        for target in ("i386-linux-gnu", "aarch64-linux-gnu", "aarch64_be-linux-gnu",
                       "thumbv7-linux-gnueabi", "powerpc-linux-gnu", "powerpc64le-linux-gnu"):
            with self.subTest(target):
                library = self.compile("freestanding.c", f"--target={target}", "-shared", "-fPIC",
                                       "-nostdlib", "-fuse-ld=lld", "-Wl,--build-id", compiler="clang")
                recording = self.save(self.describe(library))
                start = BASE + (self.symbol_value(library, "inner") & ~1)
                who = self.who(recording, hex(start))
                self.assertEqual((who["symbol"], who["symbol_offset"], who["line"]), ("inner", "0x0", 5))
                if target.startswith(("i386", "aarch64")):
                    self.assertEqual(self.who(recording, "elsewhere@plt")["symbol"], "elsewhere@plt")

    def test_damaged_files_are_survived(self):
        app = self.build()
        whole = app.read_bytes()
        address = BASE + self.symbol_value(app, "hot")
        data = self.describe(app)
        code = next(s for s in self.segments(app) if s[3])
        build_id = bytes.fromhex(self.build_id(app))
        chance = random.Random(4)
        for pid in range(100, 250):
            damaged = bytearray(whole[:chance.randrange(len(whole))] if pid % 10 == 0 else whole)
            for _ in range(40):
                damaged[chance.randrange(len(damaged))] = chance.choice((0, 255, chance.randrange(256)))
            (self.dir / str(pid)).write_bytes(damaged)
            data.mmap(pid, BASE + code[1], 4096, f"{self.dir}/{pid}", code[0],
                      build_id=build_id)
        commands = [word for pid in range(100, 250) for word in (f"pid {pid}", f"who {address:x}")]
        self.assertEqual(len(self.rows(self.save(data), *commands)), 150)


class Stripped(naming.Case):
    def setUp(self):
        super().setUp()
        self.need("objcopy", "strip")
        self.prepare()

    def prepare(self, *flags):
        self.app = self.build("hot", *flags)
        self.address = hex(BASE + self.symbol_value(self.app, "hot"))
        self.debug = self.dir / "kept" / "app.debug"
        self.debug.parent.mkdir(exist_ok=True)
        self.run_program("objcopy", "--only-keep-debug", self.app, self.debug)
        self.run_program("strip", self.app)

    def ask(self, *options, **identity):
        return self.who(self.save(self.describe(self.app, **identity)), self.address, options=options)

    def assert_named(self, who, source):
        self.assertEqual((who["symbol"], who["symbol_source"]), ("hot", source))
        self.assertEqual((os.path.basename(who["source_file"]), who["line"]), ("named.c", 15))


class DebugFiles(Stripped):
    def test_no_neighbour_lends_its_name(self):
        self.prepare("-rdynamic")
        who = self.ask()
        self.assertEqual((who["symbol"], who["no_symbol"]), (None, "no-symbol"))
        self.assertEqual(self.who(self.dir / "made.data", "main")["symbol"], "main")

    def test_by_build_id(self):
        build_id = self.build_id(self.app)
        place = self.dir / "root/usr/lib/debug/.build-id" / build_id[:2] / f"{build_id[2:]}.debug"
        place.parent.mkdir(parents=True)
        shutil.copy(self.debug, place)
        who = self.ask("--symfs", "root")
        self.assert_named(who, "debug-file")
        self.assertTrue(who["symbol_file"].endswith(place.name))

    def test_by_debug_link(self):
        self.run_program("objcopy", f"--add-gnu-debuglink={self.debug}", self.app)
        os.mkfifo(self.dir / "app.debug")
        self.assertIsNone(self.ask()["symbol"])
        self.debug.parent.rename(self.dir / ".debug")
        self.assert_named(self.ask(), "debug-file")
        self.build("oth", output=".debug/app.debug")
        self.assertIsNone(self.ask()["symbol"])

    def test_by_checksum_without_a_build_id(self):
        self.prepare("-Wl,--build-id=none")
        self.run_program("objcopy", f"--add-gnu-debuglink={self.debug}", self.app)
        beside = self.debug.rename(self.dir / "app.debug")
        recording = self.record(self.app)
        self.assert_named(self.name_of_run(recording), "debug-file")
        beside.write_bytes(beside.read_bytes() + b"\0")
        self.assertIsNone(self.name_of_run(recording)["symbol"])

    def test_mini_debug_info(self):
        self.need("xz")
        self.run_program("objcopy", "--strip-debug", self.debug, "mini")
        self.run_program("xz", "mini")
        self.run_program("objcopy", "--add-section", ".gnu_debugdata=mini.xz", self.app)
        who = self.ask()
        self.assertEqual((who["symbol"], who["line"]), ("hot", None))

    def test_compressed_and_split_dwarf(self):
        for flag in ("-gz", "-gsplit-dwarf", "-gdwarf-4"):
            with self.subTest(flag):
                self.address = hex(BASE + self.symbol_value(self.build("hot", flag), "hot"))
                self.assert_named(self.ask(), "path")

    def test_a_fifo_in_place_of_split_dwarf(self):
        self.build("hot", "-gsplit-dwarf")
        (split,) = self.dir.glob("*.dwo")
        split.unlink()
        os.mkfifo(split)
        self.assert_named(self.ask(), "path")

    def test_a_dwz_supplement(self):
        self.need("dwz")
        self.run_program("dwz", "-m", self.dir / "common", self.build(), self.build("oth", output="other"))
        self.assert_named(self.ask(), "path")
        (self.dir / "common").unlink()
        os.mkfifo(self.dir / "common")
        who = self.ask()
        self.assertEqual((who["symbol"], who["line"]), ("hot", None))


class Debuginfod(Stripped):
    def test_nothing_is_asked_without_the_option(self):
        requests = []

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                requests.append(self.path)
                self.send_error(404)

            def log_message(self, *_):
                pass

        with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            self.addCleanup(server.shutdown)
            self.use_server(server.server_port)
            self.assertIsNone(self.ask()["symbol"])
            self.assertIsNone(self.ask(path="/nowhere")["symbol"])
            self.rows(self.dir / "made.data", "files", "findings", "top symbols")
            self.assertEqual(requests, [])
            self.assertIsNone(self.ask("--debuginfod")["symbol"])
            self.assertEqual(requests, [f"/buildid/{self.build_id(self.app)}/debuginfo"])

    def test_a_missing_server_is_named(self):
        self.env["DEBUGINFOD_URLS"] = ""
        said = self.mapview("--debuginfod", "-c", f"who {self.address}", self.save(self.describe(self.app)))
        self.assertIn(b"needs a server in DEBUGINFOD_URLS", said.stdout)

    def test_the_browser_shows_a_download_and_ctrl_c_gives_it_up(self):
        self.need("tmux")
        with socket.create_server(("127.0.0.1", 0)) as silent:
            self.use_server(silent.getsockname()[1])
            recording = self.save(self.describe(self.app))
            terminal = Terminal([naming.harness.MAPVIEW, "--debuginfod", recording],
                                self.dir / "terminal", self.env, (200, 40))
            self.addCleanup(terminal.close)
            terminal.wait_for("event 1 of 2")
            terminal.press(":", "last", "Enter", ":", f"who {self.address}", "Enter")
            terminal.wait_for("Downloading symbols")
            terminal.press("C-c")
            terminal.wait_for("cancelled.")

    def use_server(self, port):
        self.env.update(DEBUGINFOD_URLS=f"http://127.0.0.1:{port}", no_proxy="127.0.0.1",
                        DEBUGINFOD_CACHE_PATH=str(self.dir / "downloads"))

    def start_server(self):
        """debuginfod listens on every address, so it gets a network that is loopback alone. Gives
        the words that run a command in that network."""
        self.need("debuginfod", "debuginfod-find", "unshare", "nsenter", "ip")
        script = "ip link set lo up && echo ready && exec debuginfod -F -d :memory: -p 8002 kept"
        server = subprocess.Popen(["unshare", "-rn", "sh", "-c", script], cwd=self.dir, env=self.env,
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(server.communicate)
        self.addCleanup(server.kill)
        if server.stdout.readline() != b"ready\n":
            self.skipTest("network namespaces are not allowed here")
        self.use_server(8002)
        inside = ["nsenter", "-t", server.pid, "-U", "-n", "--preserve-credentials"]
        for kind in ("debuginfo", "executable"):
            for _ in range(600):
                found = self.run_program(*inside, "debuginfod-find", kind, self.build_id(self.app), status=None)
                shutil.rmtree(self.dir / "downloads")
                if not found.returncode:
                    break
                time.sleep(0.05)
        return inside

    def test_a_real_server(self):
        shutil.copy(self.app, self.debug.parent)
        inside = self.start_server()

        def ask(*options, path=None):
            recording = self.save(self.describe(self.app, path))
            return json.loads(self.run_program(*inside, naming.harness.MAPVIEW, "--json", *options,
                                               "-c", f"who {self.address}", recording).stdout)

        self.assertIsNone(ask()["symbol"])
        self.assert_named(ask("--debuginfod"), "debuginfod")
        self.assert_named(ask("--debuginfod", path="/nowhere"), "debuginfod")


class Kernel(naming.Case):
    TEXT = 0xFFFFFFFF9A000000

    def cache(self, build_id, leaf):
        entry = self.dir / ".debug/.build-id" / build_id[:2] / build_id[2:]
        entry.mkdir(parents=True)
        return entry / leaf

    def foreign(self, build_id):
        data = perfdata.PerfData()
        data.text_feature(perfdata.HOSTNAME, "another")
        data.mmap(-1, self.TEXT, 0x100000, "[kernel.kallsyms]_text", self.TEXT,
                  mode=perfdata.KERNEL, kind=perfdata.MMAP, time=0)
        data.comm(7, "app", is_exec=True)
        data.build_id("[kernel.kallsyms]", bytes.fromhex(build_id))
        return data

    def test_the_running_kernel(self):
        self.need_perf("cpu-clock:k")
        with open("/proc/kallsyms") as listing:
            address = next(int(line.split()[0], 16) for line in listing if line.endswith(" vfs_read\n"))
        if not address:
            self.skipTest("kernel addresses are hidden")
        for options in ((), ("-B",), ("--buildid-mmap",)):
            with self.subTest(options):
                recording = self.record("ls", "-lR", "/usr/include", events="cpu-clock:k", options=options)
                who = self.who(recording, hex(address + 1))
                self.assertEqual((who["symbol"], who["symbol_source"]), ("vfs_read", "running-kernel"))
                self.assertEqual(self.who(recording, "vfs_read")["address"], hex(address))

    def test_the_cached_list_serves_only_if_whole_and_of_the_recorded_kernel(self):
        self.need_perf("cpu-clock:k")
        recording = self.record("ls", "-lR", "/usr/include", events="cpu-clock:k", options=("-N",))
        ip = max(row["ip"] for row in self.rows(recording, "samples") if row["path"].startswith("[kernel"))
        usual = self.who(recording, ip)
        if usual["symbol_source"] != "running-kernel":
            self.skipTest("kernel addresses are hidden")
        copy = self.cache(usual["build_id"], "kallsyms")
        listing = Path("/proc/kallsyms").read_bytes()
        no_build_ids = self.record("ls", "-lR", "/usr/include", events="cpu-clock:k", options=("-B",),
                                   output="bare.data")
        for text, source in ((listing, str(copy)), (listing[:50_000], "/proc/kallsyms")):
            copy.write_bytes(text)
            for who in (self.who(recording, ip), self.who(no_build_ids, ip)):
                self.assertEqual((who["symbol"], who["symbol_file"]), (usual["symbol"], source))

        # With no build-id, a kernel at another address may be another kernel.
        copy.write_bytes(listing)
        text = int(self.who(recording, "_text")["address"], 16)
        no_build_ids.write_bytes(no_build_ids.read_bytes().replace(
            text.to_bytes(8, sys.byteorder), (text - 0x200000).to_bytes(8, sys.byteorder)))
        self.assertEqual(self.who(no_build_ids, hex(text))["no_symbol"], "refused")

    def test_the_browser_shows_names_that_come_after_its_first_screen(self):
        self.need("tmux")
        self.need_perf("cpu-clock:k")
        recording = self.record("ls", "-lR", "/usr/include", events="cpu-clock:k", options=("-N", "-B"))
        named = [row for row in self.rows(recording, "samples") if row["symbol"] and row["mode"] == "kernel"]
        if not named:
            self.skipTest("kernel addresses are hidden")
        last_listed = max(named, key=lambda row: row["ip"])
        terminal = Terminal([naming.harness.MAPVIEW, "-c", f"goto {last_listed['event']}", recording],
                            self.dir / "terminal", self.env, (200, 40))
        self.addCleanup(terminal.close)
        terminal.wait_for(f"{last_listed['ip'][2:]} {last_listed['symbol']}")

    def test_the_browser_downloads_no_kernel_until_a_name_is_wanted(self):
        self.need("tmux")
        data = self.foreign("ab" * 20)
        for index in range(200):
            data.comm(7, f"name{index}")
        data.sample(7, self.TEXT + 0x100, mode=perfdata.KERNEL)
        with socket.create_server(("127.0.0.1", 0)) as silent:
            self.env.update(DEBUGINFOD_URLS=f"http://127.0.0.1:{silent.getsockname()[1]}", no_proxy="127.0.0.1",
                            DEBUGINFOD_CACHE_PATH=str(self.dir / "downloads"))
            terminal = Terminal([naming.harness.MAPVIEW, "--debuginfod", self.save(data)],
                                self.dir / "terminal", self.env, (200, 40))
            self.addCleanup(terminal.close)
            terminal.wait_for("of 203")
            self.assertFalse(select.select([silent], [], [], 0)[0])

    def test_a_cached_list_from_another_boot(self):
        recording = self.save(self.foreign("ab" * 20))
        self.assertEqual(self.who(recording, hex(self.TEXT + 0x110))["no_symbol"], "refused")
        self.cache("ab" * 20, "kallsyms").write_text(
            "ffffffff81000000 T _text\nffffffff81000100 t first\nffffffff81000200 T second\n"
            "ffffffff81000300 T _etext\nffffffff81000280 t of_a_module\t[other]\n")
        rows = self.rows(recording, *[f"who {self.TEXT + at:x}" for at in (0x110, 0x290, 0x310)])
        self.assertEqual([row["symbol"] for row in rows], ["first", "second", None])

    def test_a_long_list_names_every_address_by_its_best_alias(self):
        pick = random.Random(os.environ.get("SEED", "1"))
        data, lines, expected = self.foreign("ab" * 20), ["ffffffff81000000 T _text"], []
        for index in range(1, 3000):
            names = [f"t __alias{alias}_{index}" for alias in range(pick.choice([0, 0, 1, 9]))]
            names.insert(pick.randint(0, len(names)), f"T best_{index}")
            lines += [f"{0xFFFFFFFF81000000 + 0x100 * index - 8:x} t $x"] * pick.randint(0, 1)
            lines += [f"{0xFFFFFFFF81000000 + 0x100 * index:x} {name}" for name in names]
            for offset in (0, 0xFF):
                data.sample(7, self.TEXT + 0x100 * index + offset, mode=perfdata.KERNEL)
                expected.append(f"best_{index}")
        self.cache("ab" * 20, "kallsyms").write_text("\n".join([*lines, "ffffffff810bb800 T _etext", ""]))
        recording = self.save(data)
        self.assertEqual([row["symbol"] for row in self.rows(recording, "samples")], expected)
        self.assertEqual(self.who(recording, "best_2999")["address"], hex(self.TEXT + 0x100 * 2999))

    def test_a_list_cut_short_names_nothing_past_its_end(self):
        self.cache("ab" * 20, "kallsyms").write_text(
            "ffffffff81000000 T _text\nffffffff81000100 t first\nffffffff81000200 T second\n"
            "ffffffff81000300 T thi")
        rows = self.rows(self.save(self.foreign("ab" * 20)),
                         *[f"who {self.TEXT + at:x}" for at in (0x110, 0x300, 0x9000)])
        self.assertEqual([row["symbol"] for row in rows], ["first", None, None])

    def test_a_cached_vmlinux(self):
        image = self.compile("freestanding.c", "-shared", "-fPIC", "-Douter=_text", "-Wl,--build-id")
        shutil.copy(image, self.cache(self.build_id(image), "elf"))
        who = self.who(self.save(self.foreign(self.build_id(image))), hex(self.TEXT))
        self.assertEqual((who["symbol"], who["line"]), ("_text", 10))

    def test_a_cached_module(self):
        module = self.compile("freestanding.c", "-r", "-nostdlib", "-Wl,--build-id")
        shutil.copy(module, self.cache(self.build_id(module), "elf"))
        data = self.foreign("ab" * 20)
        start = 0xFFFFFFFFC0100000
        data.mmap(-1, start, 0x4000, "/lib/modules/1.0/some.ko", mode=perfdata.KERNEL, kind=perfdata.MMAP)
        data.build_id("/lib/modules/1.0/some.ko", bytes.fromhex(self.build_id(module)))
        who = self.who(self.save(data), hex(start + self.symbol_value(module, "outer")), "pid 7")
        self.assertEqual(who["symbol"], "outer")

    def test_the_vdso(self):
        for options in ((), ("-B",)):
            with self.subTest(options):
                recording = self.record(self.build(), options=options)
                name = "__kernel_clock_gettime" if os.uname().machine == "aarch64" else "__vdso_clock_gettime"
                who = self.who(recording, name)
                self.assertEqual((who["path"], who["symbol_source"]), ("[vdso]", "running-kernel"))

    def test_the_vdso_of_another_machine(self):
        library = self.compile("freestanding.c", "-shared", "-fPIC", "-Wl,--build-id")
        data = self.foreign("ab" * 20)
        data.mmap(7, 0x7FFF00000000, 0x4000, "[vdso]")
        data.build_id("[vdso]", bytes.fromhex(self.build_id(library)))
        address = hex(0x7FFF00000000 + self.symbol_value(library, "outer"))
        self.assertEqual(self.who(self.save(data), address)["no_symbol"], "refused")
        shutil.copy(library, self.cache(self.build_id(library), "vdso"))
        self.assertEqual(self.who(self.save(data), address)["symbol"], "outer")
