"""The default rules against /proc/self/maps, page by page. SEED picks other changes."""

from reading import SEED, ReadingCase


class Truth(ReadingCase):
    def test_announced_changes(self):
        for seed in range(3 * SEED, 3 * SEED + 3):
            self.assert_true_maps(self.record_churn(seed=seed))

    def test_every_change_with_tracepoints(self):
        for seed in range(2 * SEED, 2 * SEED + 2):
            self.assert_true_maps(self.record_churn("-m", 1024, traced=True, seed=seed), traced=True)

    def test_perf_is_not_the_truth(self):
        self.assertTrue(self.wrong_pages(self.record_churn(), options=("--rules", "perf")))
