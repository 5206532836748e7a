"""Commands, options and files of commands as people really type and save them."""

from family import FamilyCase
from perfdata import PerfData

SCRIPT = "# the split\ngoto 11\n\npid 201\nmaps\n"


class Commands(FamilyCase):
    def test_spellings_of_one_command(self):
        for line in ("goto #8", "  GOTO\t8 ", ":goto 8", "goto 8;", "goto 8 # the rename", "goto\u00a08\u200b"):
            with self.subTest(line):
                self.assertEqual(self.place(line)[0], 8)

    def test_printed_numbers_are_accepted_back(self):
        data = PerfData()
        for _ in range(1300):
            data.sample(1234, 0x10)
        data.write(self.recording)
        self.assertEqual(self.place("goto 1,204", "pid 1,234"), (1204, 1234))
        self.assertIn("no event number", self.refusal("goto 1,2"))
        self.assertIn("comma", self.refusal("at +1,204ms"))

    def test_spellings_of_one_address(self):
        for text in ("2300a", "0x2300A", "0X2300a", "000000000002300a", "app+0x400a", "/opt/app+400a", "23000+a"):
            with self.subTest(text):
                [row] = self.ask("goto 11", f"who {text}")
                self.assertEqual((row["address"], row["file_offset"]), ("0x2300a", "0x400a"))
        self.assertIn("no address", self.refusal("who 10000000000000000"))

    def test_a_slip_gets_the_nearest_right_word(self):
        for line, meant in {"mpas": "maps", "sumary": "summary", "task": "tasks", "previous": "prev",
                            "next frok": "fork", "rules perf2015": "perf-2015", "maps al": "all"}.items():
            with self.subTest(line):
                self.assertIn(f'did you mean "{meant}"', self.refusal(line))
        self.assertIn('"help" lists them', self.refusal("xyzzy"))

    def test_a_bad_name_stops_everything_and_a_bad_argument_what_follows(self):
        self.assertEqual(self.mapview("-c", "maps", "-c", "mpas", self.recording, status=2).stdout, b"")
        printed = self.mapview("--json", "-c", "maps", "-c", "pid 9", "-c", "maps", self.recording, status=2).stdout
        self.assertEqual(printed.count(b"\n"), 1)


class Scripts(FamilyCase):
    def test_however_it_was_saved(self):
        wanted = self.text(self.recording, "goto 11", "pid 201", "maps").encode()
        for saved in (SCRIPT.encode(), SCRIPT.strip().encode(), SCRIPT.encode("utf-8-sig"), SCRIPT.encode("utf-16"),
                      SCRIPT.replace("\n", "\r\n").encode(), SCRIPT.replace("\n", "\r").encode(),
                      "# größe\n".encode("latin-1") + SCRIPT.encode()):
            with self.subTest(saved):
                (self.dir / "script").write_bytes(saved)
                self.assertEqual(self.mapview("-x", "script", self.recording).stdout, wanted)
        self.assertEqual(self.mapview("-x", "-", self.recording, input=SCRIPT.encode()).stdout, wanted)

    def test_an_error_names_its_line(self):
        (self.dir / "script").write_bytes(b"first\r\n\r\ngoto 99\r\n")
        self.assertIn(b"script:3: there is no event 99", self.mapview("-x", "script", self.recording, status=2).stderr)

    def test_what_is_no_script(self):
        self.assertIn(b"no file of commands", self.mapview("-x", self.recording, self.recording, status=1).stderr)
        self.assertIn(b"missing", self.mapview("-x", "missing", self.recording, status=1).stderr)


class Options(FamilyCase):
    def test_without_a_recording_it_says_how_to_get_one(self):
        said = self.mapview(status=1).stderr
        self.assertIn(b"perf record", said)
        self.assertIn(b"--demo", said)

    def test_perf_data_is_the_default(self):
        self.recording.rename(self.dir / "perf.data")
        self.assertIn(b'"events":17', self.mapview("--json").stdout)

    def test_help_needs_no_recording(self):
        self.assertIn(b"lineage", self.mapview("-c", "help").stdout)

    def test_bad_usage(self):
        for argv in (["--nonsense"], ["--rules", "linux"], ["--demo", self.recording], ["-p", "x"], ["--"],
                     ["--duration", "soon", "-a"], ["-o", "out", self.recording], ["--symfs", "missing"]):
            with self.subTest(argv):
                self.assertTrue(self.mapview(*argv, status=2).stderr)
