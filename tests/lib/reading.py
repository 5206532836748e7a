"""What the tests of the reader and the model share."""

import json
import mmap
import os
import random

from harness import TRACEPOINTS, Case
from perfdata import CONTEXT_USER, PerfData
from watching import listed_pages, reported_pages

SEED = int(os.environ.get("SEED", "1"))


def story(data=None, **map_options):
    """Adds a shell that starts a program, which splits a map and starts a thread."""
    data = data or PerfData()
    data.comm(10, "sh")
    data.mmap(10, 0x1000, 0x1000, "/bin/sh", **map_options)
    data.fork(11, 10)
    data.sample(11, 0x1800)
    data.round()
    data.comm(11, "app", is_exec=True)
    data.mmap(11, 0x4000, 0x3000, "/opt/app", 0x2000, **map_options)
    data.mmap(11, 0x5000, 0x1000, "/opt/patch", **map_options)
    data.fork(11, 11, tid=12)
    data.round()
    data.sample(11, 0x6800, tid=12, callchain=[CONTEXT_USER, 0x6800, 0x5801])
    data.sample(11, 0x1800)
    data.exit(11, 10, tid=12)
    return data


STORY_EVENTS = 11
STORY_ANSWERS = {
    "maps": [("0x1000", "0x2000", "0x0", "/bin/sh"), ("0x4000", "0x5000", "0x2000", "/opt/app"),
             ("0x5000", "0x6000", "0x0", "/opt/patch"), ("0x6000", "0x7000", "0x4000", "/opt/app")],
    "samples": [(11, "/bin/sh"), (12, "/opt/app"), (11, None)],
    "tasks": [(10, "sh"), (11, "app"), (12, "app")],
}


def long_recording(samples=20_000):
    data = story()
    rng = random.Random(1)
    for _ in range(samples):
        data.sample(11, rng.randrange(0x4000, 0x7000))
    return data


def pick(rows, *keys):
    return [tuple(row[key] for key in keys) if keys[1:] else row[keys[0]] for row in rows]


class ReadingCase(Case):
    def save(self, content, name="perf.data"):
        path = self.dir / name
        path.write_bytes(content.as_file() if isinstance(content, PerfData) else content)
        return path

    def reports(self, recordings, *batches, options=(), **run_options):
        """The rows of each batch of commands, from one run. Its warnings are left in self.warnings."""
        words = [word for batch in batches for command in (*batch, "summary") for word in ("-c", command)]
        done = self.mapview("--json", *options, *words, *recordings, **run_options)
        self.warnings = done.stderr.decode()
        reports = [[]]
        for line in done.stdout.splitlines():
            row = json.loads(line)
            if "records" in row:
                self.summary = row
                reports.append([])
            else:
                reports[-1].append(row)
        return reports[:-1]

    def assert_tells_story(self, *recordings, warning=None, **run_options):
        shell, app, samples, tasks = self.reports(
            recordings, ["pid 10", "maps"], ["pid 11", "maps"], ["samples"], ["tasks"], **run_options)
        self.assertEqual({"maps": pick(shell + app, "start", "end", "offset", "path"),
                          "samples": pick(samples, "tid", "path"),
                          "tasks": pick(tasks, "tid", "comm")}, STORY_ANSWERS)
        self.assertRegex(self.warnings, warning or r"\A\Z")

    def refusal(self, *recordings, **run_options):
        done = self.mapview("-b", *recordings, status=1, **run_options)
        self.assertEqual(done.stdout, b"")
        return done.stderr.decode()

    def record_churn(self, *options, traced=False, seed=SEED, events=None, output="perf.data"):
        for old in self.dir.glob("maps-*"):
            old.unlink()
        program = self.dir / "churn"
        return self.record(
            program if program.exists() else self.compile("churn.c", "-ldl"),
            "all" if traced else "announced", seed, output=output,
            events=events or (TRACEPOINTS if traced else "page-faults/period=20/u"),
            options=("-B", "-d", "-k", "CLOCK_MONOTONIC", *options))

    def wrong_pages(self, *recordings, traced=False, **run_options):
        """Where mapview departs from what churn's processes saw in /proc/self/maps."""
        listings = sorted(self.dir.glob("maps-*"))
        self.assertGreaterEqual(len(listings), 8)
        moments = [[f"at {time}", f"pid {pid}", "maps"]
                   for _, pid, time in (listing.name.split("-") for listing in listings)]
        wrong = []
        for listing, rows in zip(listings, self.reports(recordings, *moments, **run_options), strict=True):
            ours = reported_pages(rows)
            truth = listed_pages("".join(line for line in listing.read_text().splitlines(True)
                                         if "[vsyscall]" not in line))
            for page in sorted(ours.keys() | truth.keys()):
                # The loader and malloc unmap these, which only tracepoints show.
                excused = not traced and page not in truth and ours[page][1] in (None, "/etc/ld.so.cache")
                if ours.get(page) != truth.get(page) and not excused:
                    wrong.append((listing.name, hex(page * mmap.PAGESIZE), ours.get(page), truth.get(page)))
        return wrong

    def assert_true_maps(self, *recordings, **options):
        self.assertEqual(self.wrong_pages(*recordings, **options)[:5], [])
        self.assertEqual(self.warnings, "")
