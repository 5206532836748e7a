"""Forms that no perf here can write. Each tells the same story."""

import gzip
import struct

from perfdata import (ARCH, CONTEXT_KERNEL, CONTEXT_USER, HOSTNAME, KERNEL, MMAP, MMAP2, SAMPLE,
                      Attr, Flag, PerfData, Sample, padded, tracing_data)
from reading import STORY_EVENTS, ReadingCase, pick, story

TRACING_DATA, AUXTRACE, COMPRESSED, FORK_USER, COMPRESSED2 = 66, 71, 81, 81, 83
DECLARES_COMPRESSION = 27
GUEST_KERNEL, GUEST_USER = 4, 5
PLAIN = Attr().sample_type
# What would read as a record of no size, if a payload were taken for records.
PAYLOAD = struct.pack("<IHH", SAMPLE, 0, 0) * 8


def replaced(content, offset, new):
    return content[:offset] + new + content[offset + len(new):]


class Layouts(ReadingCase):
    def assert_both_layouts(self, data):
        self.assert_tells_story(self.save(data))
        self.assert_tells_story("-", input=data.as_pipe())

    def test_either_byte_order(self):
        for order in "<>":
            data = story(PerfData(order=order))
            data.text_feature(HOSTNAME, "box")
            self.assert_both_layouts(data)
            self.assertEqual(self.summary["host"], "box")
            self.assertEqual(set(pick(self.rows(self.save(data), "maps"), "perms")), {"r-xp"})

    def test_32_bit_big_endian_feature_bits(self):
        data = story(PerfData(order=">"))
        data.text_feature(HOSTNAME, "box")
        data.text_feature(ARCH, "ppc")
        self.assert_tells_story(self.save(replaced(data.as_file(), 72, struct.pack(">II", 0x48, 0))))
        self.assertEqual((self.summary["host"], self.summary["arch"]), ("box", "ppc"))

    def test_version_1_headers(self):
        for order, magic in (("<", b"PERFFILE"), (">", b"PERFFILE"), (">", b"ELIFFREP")):
            content = story(PerfData(Attr(size=64), order=order), kind=MMAP).as_file()
            for header_size in (72, 104):
                self.assert_tells_story(self.save(
                    replaced(content, 0, magic + struct.pack(order + "Q", header_size))))

    def test_attrs_of_any_size(self):
        for size in (0, 64, 72, 96, 136, 144, 1024):
            self.assert_both_layouts(story(PerfData(Attr(size=size))))

    def test_attrs_after_the_data(self):
        content = story().as_file()
        offset, size = struct.unpack_from("<QQ", content, 24)
        moved = replaced(content, offset, bytes(size)) + content[offset:offset + size]
        self.assert_tells_story(self.save(replaced(moved, 24, struct.pack("<Q", len(content)))))

    def test_no_timestamps(self):
        self.assert_both_layouts(story(PerfData(Attr(Sample.IP | Sample.TID))))

    def test_times_on_samples_only(self):
        self.assert_both_layouts(story(PerfData(Attr(flags=Flag.MMAP | Flag.COMM))))

    def test_mixed_sample_types(self):
        for key, other in ((Sample.IDENTIFIER, Sample.ADDR | Sample.CPU), (Sample.ID, Sample.CALLCHAIN)):
            data = story(PerfData(Attr(PLAIN | key), Attr(PLAIN | key | other, config=2)))
            data.mmap(11, 0x9000, 0x1000, "/opt/other", attr=1, cpu=1)
            data.sample(11, 0x9800, attr=1, period=7)
            [samples] = self.reports([self.save(data)], ["samples"])
            self.assertEqual(pick(samples, "event_name", "path", "period")[-2:],
                             [("cpu-clock", None, 1), ("page-faults", "/opt/other", 7)])

    def test_shorter_mmap2_of_rhel_7_0(self):
        data = story()
        for index, record in enumerate(data.records):
            if record[0] == MMAP2:
                data.records[index] = data.framed(MMAP2, record[8:64] + record[72:], record[4])
        self.assert_both_layouts(data)

    def test_payloads_outside_their_records(self):
        data = story()
        data.records.insert(3, data.framed(AUXTRACE, data.pack("Q32x", len(PAYLOAD))) + PAYLOAD)
        self.assert_both_layouts(data)

    def test_unknown_records_are_skipped_by_size(self):
        data = story()
        for kind in (40, 84, 200, 5000):
            data.records.insert(3, data.framed(kind, bytes(20)))
        self.assert_both_layouts(data)

    def test_fork_user_is_a_synthesized_fork(self):
        data = PerfData()
        data.mmap(10, 0x1000, 0x1000, "/bin/bash", time=0)
        data.event(FORK_USER, data.pack("iiiiQ", 11, 10, 11, 10, 0), 0, {"time": 0})
        data.mmap(11, 0x4000, 0x1000, "/bin/emacs", time=0)
        for rules, paths in (("kernel", ["/bin/emacs"]), ("perf", ["/bin/emacs"]),
                             ("perf-2015", ["/bin/bash", "/bin/emacs"])):
            maps, tasks = self.reports([self.save(data)], ["pid 11", "maps"], ["tasks"],
                                       options=("--rules", rules))
            self.assertEqual(pick(maps, "path"), paths)
            self.assertIn((11, 10), pick(tasks, "tid", "ptid"))

    def test_perfs_closing_lines_in_a_pipe(self):
        self.assert_tells_story("-", input=story().as_pipe() + b"[ perf record: Woken up 1 times ]\n" * 2)

    def test_folder_of_kcore(self):
        (self.dir / "folder" / "kcore_dir").mkdir(parents=True)
        self.save(story(), "folder/data")
        self.assert_tells_story("folder")
        self.assert_tells_story("folder/data")

    def test_concatenated_gzip_members(self):
        content = story().as_file()
        self.assert_tells_story(self.save(gzip.compress(content[:500]) + gzip.compress(content[500:])))

    def test_files_are_ordered_by_time_and_not_by_name(self):
        first, second = story(), story()
        first.records, second.records = first.records[:6], second.records[6:]
        self.assert_tells_story(self.save(gzip.compress(second.as_pipe()), "a"), self.save(first, "b"))


class Compression(ReadingCase):
    def compress(self, data, kind, step):
        self.need("zstd")
        stream = self.run_program("zstd", "-c", input=b"".join(data.records)).stdout
        data.records = []
        for start in range(0, len(stream), step):
            payload = stream[start:start + step]
            if kind == COMPRESSED2:
                payload = data.pack("Q", len(payload)) + payload + bytes(-len(payload) % 8)
            data.raw(kind, payload)
        return data

    def test_records_straddle_payloads(self):
        for order in "<>":
            for kind in (COMPRESSED, COMPRESSED2):
                data = self.compress(story(PerfData(order=order)), kind, 13)
                data.features[DECLARES_COMPRESSION] = data.pack("5I", 0, 1, 1, 1, 1 << 20)
                self.assert_tells_story(self.save(data))
                self.assert_tells_story("-", input=data.as_pipe())

    def test_simpleperf_does_not_declare_it(self):
        self.assert_tells_story(self.save(self.compress(story(), COMPRESSED, 40)))


class OtherRecorders(ReadingCase):
    def test_simpleperf(self):
        data = story(PerfData(Attr(PLAIN | Sample.ID), Attr(PLAIN | Sample.ID, config=1)))
        symbols = PAYLOAD * 1100
        size = 8 + len(symbols)
        data.records[2:2] = [
            data.pack("IHH", 32769, size >> 16, size & 0xffff) + symbols,
            data.framed(32772, PAYLOAD), data.framed(32773),  # a split record
            data.framed(TRACING_DATA, data.pack("I", 64) + padded(tracing_data({}), 64)),
            data.framed(32774, data.pack("3Q", 1, 1, 1)),  # id 1 now means the second attr
        ]
        data.features[129] = b"simpleperf_version\0001.2\0event_type_info\0first,1,0\nsecond,1,1\0"
        self.assert_tells_story(self.save(data))
        self.assertEqual(self.summary["writer"], "simpleperf 1.2")
        self.assertEqual(set(pick(self.rows(self.save(data), "samples"), "event_name")), {"second"})

    def test_simpleperfs_initial_maps_in_a_feature(self):
        data = story()
        data.features[134] = b"".join(data.records[:2])
        del data.records[:2]
        self.assert_tells_story(self.save(data))

    def test_hiperf(self):
        data = story(PerfData(Attr(PLAIN | Sample.IDENTIFIER, Flag.MMAP | Flag.COMM)))
        data.records.insert(3, data.framed(2**31 - 1, PAYLOAD))
        data.features[11] = data.pack("I", 14) + b"hiperf record\0"
        data.features[192] = bytes(4)
        self.assert_tells_story(self.save(gzip.compress(data.as_file())))
        self.assertEqual((self.summary["writer"], self.summary["events"]), ("hiperf", STORY_EVENTS))
        self.assertEqual(self.summary["command_line"], "hiperf record")


class Contents(ReadingCase):
    def owners(self, data):
        return pick(self.rows(self.save(data), "samples"), "mode", "path")

    def test_guests_are_kept_apart_from_the_host(self):
        data = PerfData()
        data.mmap(10, 0x1000, 0x1000, "/usr/bin/qemu")
        data.mmap(-1, 0x8000, 0x1000, "[kernel.kallsyms]_text", kind=MMAP, mode=KERNEL)
        data.mmap(10, 0x8000, 0x1000, "[guest.kernel.kallsyms]_text", kind=MMAP, mode=GUEST_KERNEL)
        data.sample(10, 0x1800, mode=GUEST_USER)
        data.mmap(10, 0x1000, 0x1000, "/guest/app", mode=GUEST_USER)
        for mode in (2, GUEST_USER, KERNEL, GUEST_KERNEL):
            data.sample(10, 0x8800 if mode in (KERNEL, GUEST_KERNEL) else 0x1800, mode=mode)
        self.assertEqual(self.owners(data), [
            ("guest-user", None), ("user", "/usr/bin/qemu"), ("guest-user", "/guest/app"),
            ("kernel", "[kernel.kallsyms]_text"), ("guest-kernel", "[guest.kernel.kallsyms]_text")])

    def test_modules_and_kernel_symbols(self):
        data = PerfData()
        data.mmap(-1, 0x8000, 0x1000, "/lib/modules/ext4.ko", kind=MMAP, mode=KERNEL, time=0)
        data.sample(10, 0x8800, mode=KERNEL)
        for unregister in (0, 1):
            data.event(17, data.pack("QIHH", 0xa000, 0x100, 1, unregister) + padded("bpf_prog_f"), 0, {})
            data.sample(10, 0xa010, mode=KERNEL)
        self.assertEqual([path for _, path in self.owners(data)], ["/lib/modules/ext4.ko", "bpf_prog_f", None])

    def test_injected_jit_code_is_not_page_aligned(self):
        data = PerfData()
        for index, start in enumerate((0x1010, 0x1016, 0x1010)):
            data.mmap(10, start, 6, f"/j/jitted-10-{index}.so", 0x80, perms="r-xs")
            data.sample(10, 0x1015)
        data.records.reverse()  # perf inject adds its maps out of order, and leaves out the rounds
        self.assertEqual([path[-4] for _, path in self.owners(data)], ["0", "0", "2"])

    def test_deferred_user_frames_are_joined_to_their_sample(self):
        data = story(PerfData(Attr(PLAIN | Sample.CALLCHAIN)))
        data.sample(11, 0x8800, mode=KERNEL, callchain=[CONTEXT_KERNEL, 0x8800, 2**64 - 640, 77])
        data.event(22, data.pack("4Q", 76, 2, CONTEXT_USER, 0x1800), 10, {})
        data.event(22, data.pack("4Q", 77, 2, 0x4800, 0x5801), 11, {})
        frames = self.rows(self.save(data), f"goto {STORY_EVENTS + 1}", "stack")
        self.assertEqual(pick(frames, "path"), [None, "/opt/app", "/opt/patch"])
