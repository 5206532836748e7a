"""capture.py MAPVIEW: what a live capture costs, against perf record; and how long attaching takes.

LOAD in the environment names the workload program, and SCALE multiplies its length. Needs root.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness import TRACEPOINTS
from measure import RUNS, Command, Failed, Tables, ms, seconds_once

FREQUENCY = "499"
THREADS = 10_000
USUAL_FILE_LIMIT = 1024


@dataclass
class Cost:
    """CPU seconds."""

    workload: float
    total: float  # with the recorder's own
    printed: str


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(recorder: Command, workload: Command, folder: Path) -> Cost:
    timed = ["bash", "-c", 'TIMEFORMAT="%3U %3S"; { time "$@"; } 2>times', "-", *workload]
    before = children_seconds()
    done = subprocess.run([*recorder, *timed], cwd=folder, capture_output=True, text=True,
                          env={**os.environ, "LC_ALL": "C"})
    total = children_seconds() - before
    if done.returncode:
        raise Failed(done.stderr)
    (folder / "out.data").unlink(missing_ok=True)
    return Cost(sum(map(float, (folder / "times").read_text().split()[-2:])), total, done.stdout)


def overhead(tables: Tables, mapview: str, load: str) -> None:
    workload = [load, "build", "20", str(20_000 * int(os.environ.get("SCALE", 1)))]
    recorders: dict[str, Command] = {
        "none": [],
        "perf record": ["perf", "record", "-q", "-N", "-B", "-d", "-m", "1024", "-k", "monotonic", "-e",
                        f"cpu-clock/freq={FREQUENCY}/,{TRACEPOINTS}", "-o", "out.data", "--"],
        "mapview": [mapview, "--json", "--frequency", FREQUENCY, "--"],
    }
    costs: dict[str, list[Cost]] = {name: [] for name in recorders}
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(RUNS):
            for name, recorder in recorders.items():
                costs[name].append(run(recorder, workload, Path(folder)))

    own = {name: statistics.median(cost.workload for cost in runs) for name, runs in costs.items()}
    total = {name: statistics.median(cost.total for cost in runs) for name, runs in costs.items()}
    added = {name: own[name] / own["none"] - 1 for name in own}
    losses = sum(json.loads(cost.printed)["records"].get("LOST", 0) for cost in costs["mapview"])
    tables.begin(f"CPU time of `load {' '.join(workload[1:])}` under capture, with the same events; "
                 f"medians of {RUNS} runs in turn.",
                 "recorder", "workload, s", "added", "added, with the recorder's own", "losses")
    for name in recorders:
        is_ours = name == "mapview"
        tables.row(name, f"{own[name]:.2f}",
                   tables.judged(f"{added[name]:.0%}", not is_ours or added[name] <= added["perf record"] / 2),
                   f"{total[name] / total['none'] - 1:.0%}",
                   tables.judged(str(losses), not losses) if is_ours else "")


def attach_once(mapview: str, pid: int) -> float:
    time.sleep(1)  # for the kernel to take down the last run's tracepoints
    return seconds_once([mapview, "-b", "--duration", "0.001", "-p", str(pid)])


def attach_time(tables: Tables, mapview: str, load: str) -> None:
    tables.begin(f"Attaching, answering and exiting, within {USUAL_FILE_LIMIT} open files.", "threads", "ms")
    resource.setrlimit(resource.RLIMIT_NOFILE, (USUAL_FILE_LIMIT, USUAL_FILE_LIMIT))
    for threads in (1, THREADS):
        with subprocess.Popen([load, "idle", str(threads), "600"], stdout=subprocess.PIPE) as target:
            try:
                assert target.stdout and target.stdout.readline()
                took = statistics.median(attach_once(mapview, target.pid) for _ in range(RUNS))
            finally:
                target.kill()
        tables.row(f"{threads:,}", tables.judged(ms(took), took < 0.5))


def main() -> int:
    if len(sys.argv) != 2 or "LOAD" not in os.environ or os.geteuid():
        sys.exit(__doc__)
    mapview, load = os.path.abspath(sys.argv[1]), os.path.abspath(os.environ["LOAD"])
    tables = Tables()
    overhead(tables, mapview, load)
    attach_time(tables, mapview, load)
    return int(tables.missed > 0)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failed as problem:
        sys.exit(str(problem))
