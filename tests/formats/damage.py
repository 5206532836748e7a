"""What is no recording, a damaged one, or one made to hurt."""

import bz2
import gzip
import io
import json
import lzma
import os
import random
import re
import resource
import shutil
import struct
import subprocess
import tarfile

from harness import MAPVIEW
from perfdata import ARCH, BUILD_IDS, HOSTNAME, SAMPLE, VERSION, Attr, Flag, PerfData, Sample, tracing_data
from reading import ReadingCase, long_recording, pick, story

REPORTS = ("summary", "tasks", "events", "maps", "maps all", "who 1800", "history 1800", "lineage",
           "splits", "files", "samples", "top", "top symbols", "top tasks", "findings", "compare perf")


def limited(which, size):
    return {"preexec_fn": lambda: resource.setrlimit(which, (size, size))}


class NoRecording(ReadingCase):
    def test_each_is_told_what_it_is(self):
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w:bz2") as tar:
            tar.addfile(tarfile.TarInfo(".build-id/ab/cdef"))
        for content, says in (
                (b"", "empty"),
                (b"ls 4242 616.445263: 250000 cpu-clock: 7f00 read+0x3 (/lib/libc.so.6)\n", "perf script"),
                (gzip.compress(b"# ========\n# captured on\n"), "perf script"),
                (archive.getvalue(), "perf archive"),
                (b"PK\3\4" + bytes(50), "zip"),
                (b"\x7fELF" + bytes(600), "mapview -- COMMAND"),
                (b"DTiJ" + bytes(50), "perf inject --jit"),
                (b"hello\n" + story().as_pipe(), "other output"),
                (random.Random(1).randbytes(5000), "not a perf recording"),
                (story().as_file()[:50], "cut short in its header")):
            with self.subTest(says):
                self.assertIn(says, self.refusal(self.save(content)))
                self.assertIn(says, self.refusal("-", input=content))

    def test_missing_file_and_plain_folder(self):
        self.assertIn("nowhere.data: No such file", self.refusal("nowhere.data"))
        self.assertIn("no file named data", self.refusal(self.dir))

    def test_file_that_only_root_may_read(self):
        self.need_root("to make a file of root's")
        recording = self.save(story())
        recording.chmod(0o600)
        self.dir.chmod(0o755)
        done = self.run_program(shutil.copy(MAPVIEW, self.dir), "-b", recording, status=1,
                                user=65534, group=65534, extra_groups=[])
        self.assertIn(b"only root may read it", done.stderr)

    def test_bad_file_in_a_sequence_is_named(self):
        self.assertIn("notes.txt", self.refusal(self.save(story()), self.save(b"text\n", "notes.txt")))


class Damage(ReadingCase):
    def test_cut_in_a_record(self):
        data = story()
        whole = len(data.as_file())
        data.sample(11, 0x4800)
        self.assert_tells_story(self.save(data.as_file()[:-5]), warning=rf"cut short.* byte {whole}\b")

    def test_corrupt_record(self):
        whole = len(story().as_file())
        for junk in (bytes(64), b"\xff" * 64, b"what a program printed\n",
                     struct.pack("<IHH", SAMPLE, 0, 4) + bytes(64)):
            data = story()
            data.records.append(junk)
            self.assert_tells_story(self.save(data), warning=rf"byte {whole}\b")

    def test_record_too_short_for_its_type_costs_only_itself(self):
        data = story()
        data.records.insert(2, data.framed(10, bytes(8)))
        self.assert_tells_story(self.save(data), warning=r"byte \d+ is too short")

    def test_warnings_do_not_flood(self):
        data = story()
        data.records[2:2] = [data.framed(10)] * 5000
        self.assert_tells_story(self.save(data), warning="further damage is not listed")
        self.assertLessEqual(len(self.warnings.splitlines()), 20)

    def test_damaged_feature_costs_only_itself(self):
        for feature in (1, BUILD_IDS, HOSTNAME, 11, 12):
            data = story()
            data.text_feature(ARCH, "arm")
            data.features[feature] = b"\xff" * 24
            self.assert_tells_story(self.save(data), warning=r"feature section at byte \d+")
            self.assertEqual(self.summary["arch"], "arm")

    def test_garbled_tracepoint_formats(self):
        for field in ("a[1/0]", "a[", '"', "(" * 5000, "a;offset:x", "\xff", "a\xaab", "a[(b)]"):
            data = story(PerfData(Attr(type=2)))
            data.features[1] = tracing_data({"sched:sched_switch": field}).replace(b"\xc2", b"a")
            self.assert_tells_story(self.save(data))
            self.assertEqual(self.rows(self.save(data), "samples")[0]["event_name"], "sched:sched_switch")

    def test_cut_wrapper_keeps_its_start(self):
        content = long_recording().as_file()
        for compress in (gzip.compress, lzma.compress, lambda raw: bz2.compress(raw, 1)):
            wrapped = compress(content)
            self.reports([self.save(wrapped[:len(wrapped) * 3 // 4])], [])
            self.assertRegex(self.warnings, r"cut short.* byte \d+")
            self.assertGreater(self.summary["events"], 10_000)

    def test_wrapper_cut_in_its_first_block(self):
        self.assertRegex(self.refusal(self.save(gzip.compress(story().as_pipe())[:-20])), "cut short|truncated")

    def test_corrupt_compressed_payload(self):
        data = story()
        data.features[27] = bytes(20)
        whole = len(data.as_pipe())
        data.raw(81, b"this is no zstd")
        self.assert_tells_story("-", input=data.as_pipe(), warning=rf"byte {whole} is damaged")

    def change_while_open(self, change):
        """Batch mode blocks on its full pipe, in the middle of the first report."""
        recording = self.save(long_recording())
        words = [word for command in ("events", *REPORTS) for word in ("-c", command)]
        with subprocess.Popen([MAPVIEW, "-b", *words, recording], env=self.env, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as process:
            process.stdout.readline()
            change(recording)
            _, complaints = process.communicate()
        self.assertEqual(process.returncode, 0, complaints)
        return complaints.decode()

    def test_file_shrinks_while_open(self):
        for size in (0, 100_000):
            self.assertIn("while it was open", self.change_while_open(lambda path: os.truncate(path, size)))

    def test_file_is_written_over_while_open(self):
        for content in (random.Random(1).randbytes(1 << 20), b"\xff" * (1 << 20),
                        long_recording().as_pipe()[16:] * 2, story().records[1] * 10_000):
            self.assertIn("while it was open", self.change_while_open(lambda path: path.write_bytes(content)))

    def test_file_is_renamed_over_while_open(self):
        self.assertEqual(self.change_while_open(lambda path: self.save(b"new", "new").replace(path)), "")


class Hostile(ReadingCase):
    def survive(self, data, *moves):
        recording = self.save(data)
        for rules in ("kernel", "perf", "perf-2010"):
            for options in ((), ("--json",)):
                self.text(recording, *moves, *REPORTS, options=("--rules", rules, *options))
        return recording

    def test_parent_cycles(self):
        data = story()
        for time in ({"time": 0}, {}):
            for pid, ppid in ((20, 21), (21, 22), (22, 20), (23, 23)):
                data.fork(pid, ppid, **time)
        tids = pick(self.rows(self.survive(data, "pid 22"), "tasks"), "tid")
        self.assertLessEqual({20, 21, 22, 23}, set(tids))

    def test_empty_and_wrapping_maps(self):
        data = story()
        data.mmap(11, 0x4800, 0, "/empty")
        data.mmap(11, 2**64 - 0x1000, 0x6000, "/wraps")
        data.sample(11, 2**64 - 0x800)
        data.sample(11, 0x4800)
        self.assertEqual(pick(self.rows(self.survive(data), "samples"), "path")[-2:], ["/wraps", "/opt/app"])

    def test_names_that_end_inside_a_character(self):
        data = story(PerfData(Attr(flags=Attr().flags & ~Flag.COMM_EXEC)))
        for name in (b"ld", b"ld-", b"jit-", b"libjvm"):
            data.comm(10, name)
            data.mmap(10, 0x1000, 0x1000, b"/" + name + b"0123456789.so.\xf0")
            data.sample(10, 0x9000)
        self.survive(data)

    def test_fork_chain_100000_deep(self):
        data = PerfData()
        data.mmap(1, 0x1000, 0x1000, "/bin/first")
        for pid in range(2, 100_002):
            data.fork(pid, pid - 1)
        data.sample(100_001, 0x1800)
        recording = self.save(data)
        [owner], lineage = self.reports([recording], ["pid 100001", "who 1800"], ["lineage"])
        self.assertEqual((owner["path"], owner["origin_pid"]), ("/bin/first", 1))
        self.assertGreaterEqual(len(lineage), 100_000)
        printed = self.text(recording, "pid 100001", *REPORTS)
        self.assertLess(len(printed), 200 * 100_000 * 6, "indentation must not grow with the depth")

    def test_sizes_are_not_trusted(self):
        if b"__asan_init" in open(MAPVIEW, "rb").read():
            self.skipTest("AddressSanitizer needs more address space than that")
        data = story(PerfData(Attr(Attr().sample_type | Sample.CALLCHAIN)))
        data.text_feature(VERSION, "6.1")
        data.features[11] = data.features[12] = struct.pack("<II", 2**32 - 1, 2**32 - 1)
        content = data.as_file()
        within_4_gb = limited(resource.RLIMIT_AS, 4 << 30)
        self.assert_tells_story(self.save(content), warning="feature", **within_4_gb)
        self.assert_tells_story("-", input=gzip.compress(data.as_pipe()), warning="feature", **within_4_gb)
        for offset in (*range(8, 104, 8), 240, 248):
            for value in (2**31, 2**40, 2**64 - 8):
                damaged = self.save(content[:offset] + struct.pack("<Q", value) + content[offset + 8:])
                self.assertIn(self.mapview("-b", damaged, status=None, **within_4_gb).returncode, (0, 1))

    def test_too_many_attrs(self):
        data = PerfData(*[Attr(size=64)] * 16_385)
        self.assertIn("16384 perf events", self.refusal(self.save(data)))
        self.assertIn("16384 perf events", self.refusal("-", input=data.as_pipe()))

    def test_declared_size_past_the_limit(self):
        content = story().as_file()
        self.assertIn("64 GiB", self.refusal("-", input=content[:48] + struct.pack("<Q", 1 << 40) + content[56:]))

    def test_decompression_bombs(self):
        self.need("zstd")

        def zstd(content):
            return self.run_program("zstd", "-c", input=content).stdout

        for record, limit in ((PerfData().framed(200, bytes(65520)), "10000 times its size"),
                              (PerfData().framed(SAMPLE), "16 events a byte")):
            data = PerfData(Attr(Sample(0)))
            frame = zstd(record * (2**25 // len(record)))
            if len(record) > 8:
                self.assertIn(limit, self.refusal(self.save(zstd(data.as_pipe()) + frame * 1000)))
            data.records = [data.framed(81, frame)] * 1000
            self.assertIn(limit, self.refusal(self.save(data)))
            self.assertRegex(self.refusal(self.save(zstd(data.as_file()))), "which is the limit")

    def test_spool_that_cannot_grow(self):
        piped = long_recording().as_pipe()
        self.assertIn("set TMPDIR", self.refusal("-", input=piped, **limited(resource.RLIMIT_FSIZE, 1 << 16)))
        self.assertIn("/nowhere: No such", self.refusal("-", input=piped, env={**self.env, "TMPDIR": "/nowhere"}))

    def test_full_disk(self):
        self.need("unshare")
        on_small_disk = ("unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=64k none small && "$@"', "sh")
        (self.dir / "small").mkdir()
        if self.run_program(*on_small_disk, "true", status=None).returncode:
            self.skipTest("this user may not have a mount namespace")
        done = self.run_program(*on_small_disk, "env", "TMPDIR=small", MAPVIEW, "-b", "-", status=1,
                                input=long_recording().as_pipe())
        self.assertRegex(done.stderr, rb"No space left on device; set TMPDIR")


class Names(ReadingCase):
    NASTY = b"\x1b]0;x\x07\n\r\xc2\x9b\xff\xe2\x80\xae\"\\"

    def assert_harmless(self, printed):
        self.assertIn("\\x1b]0;x\\x07", printed)
        self.assertIsNone(re.search("[\0-\x09\x0b-\x1f\x7f-\x9f\u202e]", printed))

    def nasty_recording(self):
        data = PerfData()
        for feature in range(HOSTNAME, ARCH + 1):
            data.text_feature(feature, self.NASTY)
        data.comm(10, self.NASTY, is_exec=True)
        data.mmap(10, 0x1000, 0x3000, b"/a" + self.NASTY)
        data.mmap(10, 0x2000, 0x1000, b"/b" + self.NASTY)
        data.fork(11, 10)
        data.sample(11, 0x1800)
        return self.save(data, os.fsdecode(b"f" + self.NASTY))

    def test_text(self):
        recording = self.nasty_recording()
        self.assert_harmless(self.text(recording, *REPORTS))
        self.assertIn("/a\\x1b]0;x\\x07\\x0a\\x0d\\xc2\\x9b\\xff", self.text(recording, "maps"))

    def test_json(self):
        printed = self.text(self.nasty_recording(), *REPORTS, options=("--json",))
        self.assertIsNone(re.search("[\0-\x09\x0b-\x1f\x7f-\x9f\u202e]", printed))
        paths = {row.get("path") for row in map(json.loads, printed.splitlines())}
        self.assertEqual({path[:2] for path in paths if path}, {"/a", "/b"})

    def test_messages(self):
        recording = self.nasty_recording()
        self.assert_harmless(self.refusal(f"{recording}.missing"))
        self.assert_harmless(self.mapview("-b", "-c", os.fsdecode(b"pid x" + self.NASTY[:6]), recording,
                                          status=2).stderr.decode())
        os.truncate(recording, 400)
        self.assert_harmless(self.mapview("-b", recording).stderr.decode())
