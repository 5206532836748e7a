"""--rules perf against perf report itself. SEED picks other streams."""

import random
import re
from collections import defaultdict

from perfdata import MISC_BIT_13, PerfData
from reading import SEED, ReadingCase, pick

PAGE = 0x1000


def random_stream(seed):
    """Records that no kernel would write among those that it would: lost forks, late records."""
    rng = random.Random(seed)
    data = PerfData()
    pid_of = {}

    def anyone():
        tid = rng.randrange(100, 130)
        if tid not in pid_of or not rng.randrange(60):
            pid_of[tid] = tid if rng.randrange(3) else pid_of.get(rng.randrange(100, tid + 1), tid)
        return pid_of[tid], tid

    for index in range(600):
        pid, tid = anyone()
        late = rng.randrange(30_000) if not rng.randrange(5) else 0
        data.time += 1000
        when = {"time": 0 if index < 30 else data.time - late}
        what = rng.randrange(20)
        if what < 3 and tid < 129:
            # Children have the higher ids, because perf cannot list a cycle of parents.
            child = rng.randrange(tid + 1, 130)
            pid_of[child] = pid if what == 0 else child
            data.fork(pid_of[child], pid, tid, tid=child, misc=MISC_BIT_13 * (not rng.randrange(4)), **when)
        elif what == 3:
            data.comm(pid, f"name{index}", is_exec=bool(rng.randrange(2)), tid=tid, **when)
        elif what == 4:
            data.exit(pid, tid=tid, **when)
        elif what == 5:
            data.round()
        elif what == 6:
            data.sample(pid, PAGE, tid=tid, **when)
        else:
            data.mmap(pid, rng.randrange(1, 64) * PAGE, rng.randrange(1, 12) * PAGE, f"/no/file{index}",
                      rng.randrange(16) * PAGE, tid=tid, **when)
    return data


class Perf(ReadingCase):
    def perfs_maps(self, recording):
        listing = self.run_program("perf", "report", "--mmaps", "-i", recording).stdout.decode()
        maps, current = {}, None
        for line in listing.splitlines():
            if task := re.match(r" *-?\d+ +(\d+) +-?\d+ \|", line):
                current = maps[int(task[1])] = []
            elif piece := re.match(r" *(\w+)-(\w+) \S{4} (\w+) \d+ (.*)", line):
                current.append((*(hex(int(number, 16)) for number in piece.groups()[:3]), piece[4]))
        return {tid: sorted(pieces) for tid, pieces in maps.items() if tid}

    def our_maps(self, recording):
        maps, tasks = self.reports([recording], ["maps all"], ["tasks"], options=("--rules", "perf"))
        groups = defaultdict(list)
        for group, *piece in pick(maps, "group", "start", "end", "offset", "path"):
            groups[group].append(tuple(piece))
        return {tid: sorted(groups[group]) for tid, group in pick(tasks, "tid", "group") if tid}

    def test_random_streams_end_in_the_same_maps(self):
        self.need("perf")
        for seed in range(20 * SEED, 20 * SEED + 20):
            recording = self.save(random_stream(seed))
            theirs = self.perfs_maps(recording)
            self.assertGreater(sum(map(len, theirs.values())), 50)
            self.assertEqual(self.our_maps(recording), theirs, f"seed {seed}")

    def test_a_real_program_ends_in_the_same_maps(self):
        def of_files(maps):
            return {tid: [piece for piece in pieces if re.match(r"/(?!/anon|tmp/perf-)", piece[3])]
                    for tid, pieces in maps.items()}

        recording = self.record_churn()
        self.assertEqual(of_files(self.our_maps(recording)), of_files(self.perfs_maps(recording)))
