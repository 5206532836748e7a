"""The default rules against /proc/self/maps, page by page. SEED picks other changes."""

import struct

from perfdata import COMM, MISC_BIT_13, OSRELEASE, Flag
from reading import SEED, ReadingCase


def without_exec_flags(content):
    """The recording as a kernel before 3.16 would have made it."""
    content = bytearray(content)
    attr_size, attrs, attrs_size, at, size, _, _, features = struct.unpack_from("=8Q", content, 16)
    for flags in range(attrs + 40, attrs + attrs_size, attr_size):
        struct.pack_into("=Q", content, flags, struct.unpack_from("=Q", content, flags)[0] & ~int(Flag.COMM_EXEC))
    struct.pack_into("=Q", content, 72, features & (1 << OSRELEASE) - 1)
    end = at + size
    while at < end:
        kind, misc, size = struct.unpack_from("=IHH", content, at)
        if kind == COMM:
            struct.pack_into("=H", content, at + 4, misc & ~MISC_BIT_13)
        at += size
    return content


class Truth(ReadingCase):
    def test_announced_changes(self):
        for seed in range(3 * SEED, 3 * SEED + 3):
            self.assert_true_maps(self.record_churn(seed=seed))

    def test_every_change_with_tracepoints(self):
        for seed in range(2 * SEED, 2 * SEED + 2):
            self.assert_true_maps(self.record_churn("-m", 1024, traced=True, seed=seed), traced=True)

    def test_inferred_execs(self):
        recording = self.save(without_exec_flags(self.record_churn().read_bytes()), "old.data")
        self.assert_true_maps(recording)
        self.assertEqual(self.text(recording, "events").count("inferred"), 3)

    def test_perf_is_not_the_truth(self):
        self.assertTrue(self.wrong_pages(self.record_churn(), options=("--rules", "perf")))
