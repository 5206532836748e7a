"""who, files and top, as people and scripts read them."""

import sys

import harness
import naming
import perfdata

TRACED = f"cpu-clock:u,{harness.TRACEPOINTS}"


class Who(naming.Case):
    def setUp(self):
        super().setUp()
        data = perfdata.PerfData()
        data.comm(7, "first", is_exec=True)
        data.mmap(7, 0x9000, 0x1000, "/nowhere/first")
        data.comm(7, "app", is_exec=True)
        data.mmap(7, 0x1000, 0x3000, "/nowhere/app", 0x5000)
        data.mmap(7, 0x2000, 0x1000, "/nowhere/patch")
        data.fork(8, 7)
        data.sample(8, 0x3010)
        data.sample(8, 0x3020)
        data.mmap(8, 0xB000, 0x1000, "/nowhere/high")
        data.mmap(8, 0x9000, 0x1000, "/nowhere/later")
        self.data = data

    def said(self, *commands):
        return " ".join(self.text(self.save(self.data), *commands).split())

    def test_an_owner(self):
        who = self.who(self.save(self.data), "3010", "pid 8")
        self.assertEqual([who[key] for key in ("path", "file_offset", "event", "origin_pid", "samples")],
                         ["/nowhere/app", "0x7010", 4, 7, 2])
        self.assertEqual(who["forks"], [{"pid": 8, "event": 6}])
        self.assertNotIn("perf says", self.said("pid 8", "who 3010"))
        self.assertIn("0x7010 = 0x3010 - 0x3000 + 0x7000", self.said("pid 8", "who 3010"))
        self.assertIn("/nowhere/app does not exist", self.said("pid 8", "who 3010"))

    def test_what_it_covered(self):
        who = self.who(self.save(self.data), "2010", "pid 8")
        self.assertEqual((who["covered_path"], who["covered_offset"]), ("/nowhere/app", "0x6010"))
        self.assertIn("in two pieces", self.said("pid 8", "who 2010"))

    def test_data_addresses_are_counted_apart(self):
        self.data = perfdata.PerfData(perfdata.Attr(sample_type=perfdata.Attr().sample_type | perfdata.Sample.ADDR))
        self.data.mmap(7, 0x1000, 0x1000, "/nowhere/app")
        self.data.mmap(7, 0x5000, 0x1000, "/nowhere/table")
        self.data.sample(7, 0x1010)
        self.assertIn("(no data address)", self.said("top data"))
        for address in (0x5000, 0x5FFF, 0x1000, 0x6000):
            self.data.sample(7, 0x1010, addr=address)
        self.data.mmap(7, 0x5000, 0x1000, "/nowhere/later")
        self.data.sample(7, 0x1010, addr=0x5008)
        rows = self.rows(self.save(self.data), "who 1000", "who 5000", "history 5000")
        self.assertEqual([(row["samples"], row["data_samples"]) for row in rows], [(6, 1), (0, 1), (0, 2), (0, 1)])
        self.assertIn("6 samples in this map, 1 sample with its data address here", self.said("who 1000"))
        self.assertNotIn("(no data address)", self.said("top data"))

    def test_names_as_other_tools_print_them(self):
        recording = self.save(self.describe(self.build()))
        for typed in ("hot()", "hot(void (*)(int), char const*) const &", "hot@@APP_1.2", "hot(int)+0x1"):
            self.assertEqual(self.who(recording, typed)["symbol"], "hot", typed)
        self.mapview("-c", "who hot@plt", recording, status=2)

    def test_parameters_choose_among_overloads(self):
        typed = {"ns::f(int)": "_ZN2ns1fEi", "ns::f(long)": "_ZN2ns1fEl", "ns::f(long) const": "_ZNK2ns1fEl",
                 "int g<int>(int)": "_Z1gIiET_S0_", "g<long>(long)": "_Z1gIlET_S0_", "h$plt": "_Z1hv$plt"}
        (self.dir / "more.c").write_text("".join(f"void {raw}(void) {{}}\n" for raw in typed.values()))
        recording = self.save(self.describe(self.build("hot", self.dir / "more.c")))
        for name, raw in typed.items():
            self.assertEqual(self.who(recording, name)["linkage_name"], raw)
        for name in ("ns::f(char)", "h"):
            self.mapview("-c", f"who {name}", recording, status=2)

    def test_a_name_that_is_gone_is_said_to_be(self):
        self.data = self.describe(self.build())
        asked = ["who hot", f"who app+{self.who(self.save(self.data), 'hot')['file_offset']}"]
        self.assertNotIn("no longer mapped", self.said(*asked))
        self.data.mmap(7, naming.BASE, 0x100000, "/nowhere/successor")
        self.assertIn("where hot was", self.said(asked[0]))
        self.assertIn("where app was", self.said(asked[1]))

    def test_a_name_is_remembered_however_its_code_went(self):
        program = self.build()
        (self.dir / "jit.map").write_text("70000010 20 compiled\n")
        self.data = self.describe(program)
        address = self.who(self.save(self.data), "hot")["address"]
        self.data.mmap(7, naming.BASE - 0x1000, 0x1000, "//anon")
        self.data.mmap(7, naming.BASE - 0x1000, 0x100000, "/nowhere/data", perms="r--p")
        self.data.mmap(7, 0x70000000, 0x1000, "//anon")
        for plugin in range(40):
            self.data.mmap(7, 0x70000000, 0x1000, f"/nowhere/plugin{plugin}.so")
        self.data.fork(8, 7)
        options = ("--perf-map", f"7={self.dir / 'jit.map'}")
        for task in ("pid 7", "pid 8"):
            found = [self.who(self.save(self.data), name, task, options=options) for name in ("hot", "compiled")]
            self.assertEqual([who["address"] for who in found], [address, "0x70000010"])

    def test_code_that_may_no_longer_run_has_not_gone(self):
        program = self.build()
        self.data = self.describe(program)
        (code,) = self.rows(self.save(self.data), "maps")
        start, end, offset = (int(code[key], 16) for key in ("start", "end", "offset"))
        self.data.mmap(7, start, end - start, str(program), offset, perms="r--p",
                       build_id=bytes.fromhex(self.build_id(program)))
        self.assertNotIn("no longer mapped", self.said("who hot"))

    def test_an_address_of_another_process(self):
        for pid, path in ((20, "/nowhere/busy"), (21, "/nowhere/idle")):
            self.data.comm(pid, "other", is_exec=True)
            self.data.mmap(pid, 0x70000, 0x1000, path)
        self.data.sample(20, 0x70010)
        self.assertIn('/nowhere/busy r-xp 70000-71000 in 20 other; "goto 12" and "pid 20"', self.said("pid 8", "who 70010"))
        self.assertEqual(self.who(self.save(self.data), "70010", "pid 8", "goto 12", "pid 20")["path"], "/nowhere/busy")
        self.assertIsNone(self.who(self.save(self.data), "71000", "pid 8")["elsewhere"])

    def test_no_owner(self):
        who = self.who(self.save(self.data), "9010", "goto 9", "pid 8")
        self.assertEqual([who[key] for key in ("path", "file_offset", "symbol", "event", "origin_pid")], [None] * 5)
        self.assertEqual([who[key]["path"] for key in ("previous", "below", "above", "later")],
                         ["/nowhere/first", "/nowhere/app", "/nowhere/high", "/nowhere/later"])
        self.assertEqual((who["previous"]["until"], who["perf_path"]), (3, "/nowhere/first"))
        self.assertIn("until the exec at #3", self.said("goto 9", "pid 8", "who 9010"))

    def test_lost_records_make_an_owner_doubtful(self):
        self.assertFalse(self.who(self.save(self.data), "3010", "pid 8")["doubtful"])
        self.data.lost(5)
        self.assertTrue(self.who(self.save(self.data), "3010", "pid 8")["doubtful"])

    def test_a_sample_with_no_owner_gives_the_cause(self):
        self.data.sample(8, 0x7000)
        self.data.lost(5)
        who = self.who(self.save(self.data), "7000", "pid 8")
        self.assertEqual((who["cause"], who["perf_path"]), ("lost-records", None))
        self.assertNotIn("Data may lie here", self.said("pid 8", "who 7000"))

    def test_it_needs_an_address(self):
        self.mapview("-c", "who", self.save(self.data), status=2)
        self.mapview("-c", "who no_such_name", self.save(self.data), status=2)


class Files(naming.Case):
    def test_which_version_of_a_library_was_loaded(self):
        if self.run_program(sys.executable, "-c", "import ssl", status=None).returncode:
            self.skipTest("this Python has no ssl module")
        for options, origins, verdict in (((), ("header", "file"), "unverified"),
                                          (("--buildid-mmap",), ("record",), "proved")):
            rows = self.rows(self.record(sys.executable, "-c", "import ssl", options=options), "files")
            libraries = [row for row in rows if ".so" in row["path"]]
            self.assertTrue([row for row in libraries if "ssl" in row["path"]])
            for row in libraries:
                self.assertEqual((row["build_id"], row["on_disk"]), (self.build_id(row["path"]), verdict))
                self.assertIn(row["build_id_from"], origins)

    def test_a_snapshot_and_the_kernel_describe_one_file(self):
        data = perfdata.PerfData()
        data.mmap(7, 0x1000, 0x1000, "/nowhere/lib", inode=5, time=0)
        for pid, generation in ((8, 1), (9, 2)):
            data.mmap(pid, 0x1000, 0x1000, "/nowhere/lib", inode=5, generation=generation)
        self.assertEqual([(row["generation"], row["pids"]) for row in self.rows(self.save(data), "files")],
                         [(1, [7, 8]), (2, [9])])

    def test_two_files_with_one_path(self):
        app = self.build("ran")
        second = self.build_id(self.build("oth", output="other"))
        recording = self.record("sh", "-c", "./app; mv other app; ./app")
        pids = [int(line.split()[0]) for line in self.printed.splitlines()]
        rows = sorted(self.file_rows(recording, app), key=lambda row: row["event"])
        self.assertEqual([(row["on_disk"], row["build_id"], row["pids"]) for row in rows],
                         [("different", None, pids[:1]), ("unverified", second, pids[1:])])


class Top(naming.Case):
    def test_every_kind_adds_up_for_each_event(self):
        recording = self.record("sh", "-c", f"{self.build()}; ./app", options=["-d"],
                                events="cpu-clock:u,page-faults:u")
        samples = self.rows(recording, "samples")
        for kind in ("", "files", "symbols", "tasks", "data"):
            rows = self.rows(recording, f"top {kind}")
            for event in {sample["event_name"] for sample in samples}:
                with self.subTest((kind, event)):
                    own = [row for row in rows if row["event_name"] == event]
                    periods = [s["period"] for s in samples if s["event_name"] == event]
                    self.assertEqual((sum(row["samples"] for row in own), sum(row["period"] for row in own)),
                                     (len(periods), sum(periods)))

    def test_tasks_and_a_filter(self):
        data = perfdata.PerfData()
        data.comm(7, "app", is_exec=True)
        data.mmap(7, 0x1000, 0x1000, "/nowhere/app")
        data.fork(8, 7)
        data.comm(8, "worker")
        for pid, address in ((7, 0x1010), (8, 0x1010), (8, 0x5000)):
            data.sample(pid, address)
        recording = self.save(data)
        self.assertEqual([(row["name"], row["tid"], row["samples"]) for row in self.rows(recording, "top tasks")],
                         [("worker", 8, 2), ("app", 7, 1)])
        self.assertEqual([(row["name"], row["samples"]) for row in self.rows(recording, "filter pid=7", "top")],
                         [("/nowhere/app", 1)])
        self.mapview("-c", "top nothing", recording, status=2)


class History(naming.Case):
    def test_growth_is_one_owner_and_ancestors_count_until_the_fork(self):
        data = perfdata.PerfData()
        data.comm(7, "app", is_exec=True)
        for size in (0x1000, 0x2000, 0x3000):
            data.mmap(7, 0x1000, size, "//anon", perms="rwxp")
            data.sample(7, 0x1010)
        data.fork(8, 7)
        data.mmap(7, 0x1000, 0x1000, "/nowhere/of_the_parent")
        data.comm(8, "next", is_exec=True)
        data.mmap(8, 0x1000, 0x1000, "/nowhere/next")
        recording = self.save(data)
        keys = ("path", "event", "until", "ended", "origin_pid", "samples")
        for cursor in ("goto 8", "last"):
            self.assertEqual([[row[key] for key in keys] for row in self.rows(recording, cursor, "pid 8", "history 1010")],
                             [["//anon", 2, 10, "exec", 7, 3], ["/nowhere/next", 11, None, None, 8, 0]])
        self.assertEqual(self.rows(recording, "history 9000"), [])


class Plugins(naming.Case):
    def run_plugins(self, *argv, events="cpu-clock:u"):
        self.first, self.second = (str(self.build(name, "-shared", "-fPIC", output=f"{name}.so"))
                                   for name in ("one", "two"))
        recording = self.record(self.compile("plugin_host.c", "-ldl"), *argv, events=events, options=["-d"])
        self.address = self.printed.split()[1]
        return recording

    def code_owners(self, recording):
        return [row for row in self.rows(recording, f"history {self.address}")
                if row["samples"] and "x" in row["perms"]]

    def test_one_takes_the_place_of_another(self):
        recording = self.run_plugins("./one.so", "./two.so")
        self.assertEqual(self.printed.splitlines()[1].split()[1], self.address)
        first, second = self.code_owners(recording)
        self.assertEqual([(row["path"], row["symbol"]) for row in (first, second)],
                         [(self.first, "one"), (self.second, "two")])
        self.assertLessEqual(first["until"], second["event"])
        counts = {row["name"]: row["samples"] for row in self.rows(recording, "top")}
        self.assertEqual([first["samples"], second["samples"]], [counts[self.first], counts[self.second]])

    def test_an_address_after_its_plugin_was_unloaded(self):
        recording = self.run_plugins("./one.so", events=TRACED)
        who = self.who(recording, self.address)
        (owner,) = self.code_owners(recording)
        self.assertEqual((who["path"], who["perf_path"], owner["ended"]), (None, self.first, "unmap"))
        self.assertEqual((who["previous"]["path"], who["previous"]["until"]), (self.first, owner["until"]))
        self.assertEqual(self.who(recording, "one")["address"], self.address)

    def test_code_moved_onto_a_dead_plugin(self):
        recording = self.run_plugins("./one.so", "mremap", events=TRACED)
        who = self.who(recording, self.address)
        self.assertEqual((who["path"], who["symbol"], who["last_announced"]), ("//anon", None, False))
        self.assertEqual(who["perf_path"], self.first)
        self.assertIn("mremap", self.text(recording, f"who {self.address}"))

    def test_without_tracepoints_the_owner_is_only_the_last_announced(self):
        recording = self.run_plugins("./one.so", "mremap")
        who = self.who(recording, self.address)
        self.assertEqual((who["path"], who["last_announced"]), (self.first, True))
        self.assertRegex(self.text(recording, f"who {self.address}"),
                         r"(?s)last announced.*perf record.*sys_enter_mremap")
