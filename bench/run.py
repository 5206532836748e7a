"""Measures mapview against its peers and its limits, and prints Markdown. `make bench` runs this.

SEED varies the workloads, and SCALE multiplies their length. The exit status is 1 if a limit is missed.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from inputs import HERE, Inputs
from measure import Command, Failed, Tables, count_lines, ms, peak_megabytes, race, seconds
from shapes import SHAPES

# How many times as fast as the fastest peer: the limit, and the aim.
WORKLOADS = {"build": (5, 10), "prefork": (5, 10), "samples": (5, 10), "jit": (2, 5)}
RULES = ("kernel", "perf", "perf-2015", "perf-2010")
REPORTS = ("summary", "tasks", "events", "maps", "maps all", "who {ip}", "history {ip}", "lineage",
           "splits all", "diff 1", "files", "samples", "stack", "top", "top symbols", "top tasks",
           "top data", "findings", "compare perf")
PERFS = [perf for perf in ("perf", "perf-6.12") if shutil.which(perf)]
MANY_ROWS = 100_000


def perf_scripts(recording: str, fields: str, *more: str) -> dict[str, Command]:
    return {f"{perf} script": [perf, "script", "-f", "-G", "-F", fields, *more, "-i", recording]
            for perf in PERFS}


def perf_reports(recording: str, key: str) -> dict[str, Command]:
    return {f"{perf} report": [perf, "report", "-f", "--stdio", "--no-children", "-g", "none", "--sort", key,
                               "-i", recording] for perf in PERFS}


def piped(recording: str, command: Command) -> Command:
    return ["bash", "-c", 'exec "$@" < <(cat "$0")', recording, *command]


def megabytes_allowed(maps: int, samples: int) -> float:
    return (100 * maps + 24 * samples) / 1e6 + 10


class Bench:
    def __init__(self, mapview: str, inputs: Inputs) -> None:
        self.program = mapview
        self.inputs = inputs
        self.tables = Tables()

    def mapview(self, recording: str, *commands: str, option: str = "--batch") -> Command:
        return [self.program, option, *(word for command in commands for word in ("-c", command)), recording]

    def rows(self, recording: str, *commands: str) -> list[dict[str, Any]]:
        done = subprocess.run(self.mapview(recording, *commands, option="--json"), capture_output=True)
        if done.returncode:
            raise Failed(done.stderr.decode(errors="replace"))
        return [json.loads(line) for line in done.stdout.splitlines()]

    def counts(self, recording: str) -> tuple[int, int, int]:
        """Of map events, samples and forks."""
        records = self.rows(recording, "summary")[0]["records"]
        return records.get("MMAP", 0) + records.get("MMAP2", 0), records.get("SAMPLE", 0), records.get("FORK", 0)

    def file_peers(self, recording: str) -> dict[str, Command]:
        """Every installed way to give each sample its file."""
        peers = perf_scripts(recording, "ip,dso") | perf_reports(recording, "dso")
        if shutil.which("samply"):
            peers["samply"] = ["samply", "import", "--save-only", "-o", f"{self.inputs.folder}/samply.json",
                               recording]
        return peers

    def begin_race(self, caption: str, *more: str) -> None:
        self.tables.begin(caption, "Recording", "Events", "mapview, ms", "Fastest peer", "Peer, ms",
                          "Times as fast", "Limit", *more)

    def race(self, name: str, recording: str, ours: Command, peers: dict[str, Command], limit: int,
             *more: str) -> None:
        events = self.rows(recording, "summary")[0]["events"]
        our_time, times = race(ours, peers)
        against = ["none reads it", "", ""]
        if times:
            peer = min(times, key=times.__getitem__)
            ratio = times[peer] / our_time
            against = [peer, ms(times[peer]), self.tables.judged(f"{ratio:.1f}", ratio >= limit)]
        self.tables.row(name, f"{events:,}", ms(our_time), *against, str(limit), *more)

    def peers(self) -> None:
        self.begin_race("Every sample given its file (`top`), whole process:", "Aim")
        for name, (limit, aim) in WORKLOADS.items():
            recording = self.inputs.recorded(name)
            samples = self.rows(recording, "summary")[0]["records"].get("SAMPLE", 0)
            if sum(row["samples"] for row in self.rows(recording, "top")) != samples:
                raise Failed(f"top does not count the {samples} samples of {recording}")
            self.race(name, recording, self.mapview(recording, "top"), self.file_peers(recording), limit,
                      str(aim))

    def memory(self) -> None:
        self.tables.begin("Peak memory of `top`, without the mapped file. The limit is 100 bytes for each "
                          "map event, 24 for each sample, and 10 MB:",
                          "Recording", "Map events", "Samples", "MB", "Limit")
        for name in WORKLOADS:
            recording = self.inputs.recorded(name)
            maps, samples, _ = self.counts(recording)
            limit = megabytes_allowed(maps, samples)
            peak = peak_megabytes(self.mapview(recording, "top"))
            self.tables.row(name, f"{maps:,}", f"{samples:,}",
                            self.tables.judged(f"{peak:.1f}", peak <= limit), f"{limit:.1f}")
        self.tables.begin("The same on generated events, under the worst rules. The limit leaves nothing for "
                          "tasks, so where they are many, this gives what each takes beyond it:",
                          "Shape", "Map events", "Samples", "Tasks", "MB", "Limit", "Bytes a task")
        for shape in SHAPES:
            recording = self.inputs.generated(shape, 1_000_000 * self.inputs.scale)
            maps, samples, forks = self.counts(recording)
            limit = megabytes_allowed(maps, samples)
            peak = max(peak_megabytes([*self.mapview(recording, "top"), "--rules", rules]) for rules in RULES)
            self.tables.row(shape, f"{maps:,}", f"{samples:,}", f"{forks + 1:,}",
                            self.tables.judged(f"{peak:.0f}", peak <= limit), f"{limit:.0f}",
                            f"{(peak - limit) * 1e6 / forks:.0f}" if forks else "")

    def growth(self) -> None:
        events = 100_000 * self.inputs.scale
        self.tables.begin(f"What `top` costs on {10 * events:,} generated events, and how many times its "
                          f"cost on {events:,} that is. The limit is 12:",
                          "Shape", "Rules", "ms", "Times", "MB", "Times")
        for shape in SHAPES:
            recordings = [self.inputs.generated(shape, count) for count in (events, 10 * events)]
            for rules in RULES:
                commands = [[*self.mapview(recording, "top"), "--rules", rules] for recording in recordings]
                short, long = map(seconds, commands)
                little, much = map(peak_megabytes, commands)
                self.tables.row(shape, rules,
                                ms(long), self.tables.judged(f"{long / short:.1f}", long <= 12 * short),
                                f"{much:.0f}", self.tables.judged(f"{much / little:.1f}", much <= 12 * little))

    def reports(self) -> None:
        for name in ("small", "build", "samples", "jit"):
            recording = self.inputs.recorded(name)
            loading = seconds(self.mapview(recording, "last"))
            place = ("last", "prev sample")
            ip = self.rows(recording, *place, "maps")[0]["start"]
            self.tables.begin(f"Each report on {name}, whole process. Of that, loading takes {ms(loading)} "
                              "ms; the rate leaves it out, and its limit is 1:",
                              "Report", "Rows", "Text, ms", "JSON, ms", "Million rows of text a second")
            for report in REPORTS:
                as_text, as_json = (self.mapview(recording, *place, report.format(ip=ip), option=option)
                                    for option in ("--batch", "--json"))
                rows = count_lines(as_text)
                runs = 1 if rows >= MANY_ROWS else 3
                text_time, json_time = seconds(as_text, runs), seconds(as_json, runs)
                rate = rows / max(text_time - loading, 1e-3) / 1e6
                self.tables.row(f"`{report.format(ip='ADDR')}`", f"{rows:,}", ms(text_time), ms(json_time),
                                self.tables.judged(f"{rate:.1f}", rate >= 1) if rows >= MANY_ROWS else "")

    def listing(self) -> None:
        self.begin_race("Listings, against `perf script` printing the same fields:")
        for report, name, form in (("samples", "small", "cached"), ("samples", "small", "file"),
                                   ("samples", "samples", "file"), ("events", "build", "file")):
            recording = self.inputs.recorded(name, form)
            prefix = self.inputs.with_cache(form)
            peers = perf_scripts(recording, "comm,pid,tid,time,event,period,ip,sym,symoff,dso",
                                 *(["--show-mmap-events", "--show-task-events"] if report == "events" else []))
            peers = {peer: [*prefix, *command] for peer, command in peers.items()}
            title = f"`{report}` of {name}{', cached' if form == 'cached' else ''}"
            for suffix, option in (("", "--batch"), (", JSON", "--json")):
                self.race(title + suffix, recording, [*prefix, *self.mapview(recording, report, option=option)],
                          peers, 2)
        print(f"\nThe kernel takes {ms(seconds(['cat', '/proc/kallsyms']))} ms to print /proc/kallsyms.")

    def forms(self) -> None:
        self.begin_race("`top` on the other forms of input:")
        for name in ("small", "build"):
            recording = self.inputs.recorded(name, "pipe")
            peers = {peer: piped(recording, command) for peer, command in self.file_peers("-").items()}
            self.race(f"{name}, pipe", recording, piped(recording, self.mapview("-", "top")), peers, 2)
            for form in ("zstd", "directory"):
                recording = self.inputs.recorded(name, form)
                peers = self.file_peers(recording)
                peers.pop("samply", None)  # It reads neither, but succeeds on zstd with an empty profile.
                self.race(f"{name}, {form}", recording, self.mapview(recording, "top"), peers, 2)

    def symbols(self) -> None:
        self.begin_race("`top symbols` on a C++ compiler at work:")
        for name in ("compile-small", "compile"):
            recording = self.inputs.recorded(name)
            self.race(name, recording, self.mapview(recording, "top symbols"),
                      perf_reports(recording, "sym") | perf_scripts(recording, "ip,sym"), 2)

    def startup(self) -> None:
        self.tables.begin("From start to exit:", "Command", "ms", "Limit")
        for name, command in {
            "`--version`": [self.program, "--version"],
            "`summary` of the demo": self.mapview("--demo", "summary"),
            "`summary` of a small file": self.mapview(self.inputs.recorded("small"), "summary"),
        }.items():
            duration = seconds(command, 51)
            self.tables.row(name, self.tables.judged(ms(duration), duration < 0.010), "10")

    def delegate(self, script: str, *arguments: str) -> None:
        print(flush=True)
        done = subprocess.run([sys.executable, "-B", HERE / script, self.program, *arguments],
                              env={**os.environ, "LOAD": self.inputs.load()})
        self.tables.missed += bool(done.returncode)

    def keys(self) -> None:
        self.delegate("keys.py", *map(self.inputs.recorded, [*WORKLOADS, "threads"]),
                      self.inputs.generated("100,000 maps in a group", 1_000_000 * self.inputs.scale),
                      self.inputs.generated("a fork after every map", 400_000))

    def capture(self) -> None:
        self.delegate("capture.py")


SECTIONS = {section.__name__: section for section in (
    Bench.peers, Bench.memory, Bench.growth, Bench.reports, Bench.listing, Bench.forms, Bench.symbols,
    Bench.startup, Bench.keys, Bench.capture)}


def describe_run(seed: int, scale: int) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    peers = [subprocess.check_output([peer, "--version"], text=True).strip()
             for peer in (*PERFS, "samply") if shutil.which(peer)]
    return (f"{model[1] if model else os.uname().machine}, {os.cpu_count()} CPUs, "
            f"Linux {os.uname().release.split('-')[0]}; SEED={seed} SCALE={scale}; {', '.join(peers)}.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mapview", type=Path)
    parser.add_argument("folder", type=Path, help="where the recordings are kept")
    parser.add_argument("sections", nargs="*", help=f"any of: {' '.join(SECTIONS)}; by default, all")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - SECTIONS.keys():
        parser.error(f"no section is called {min(unknown)}; there are: {' '.join(SECTIONS)}")

    seed, scale = (int(os.environ.setdefault(name, "1")) for name in ("SEED", "SCALE"))
    folder = arguments.folder.resolve() / f"seed-{seed}-scale-{scale}"
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["HOME"] = str(folder)  # perf's cache is empty there
    bench = Bench(str(arguments.mapview.resolve()), Inputs(folder, seed, scale))
    print(describe_run(seed, scale))
    for name in arguments.sections or SECTIONS:
        print(f"\n## {name.capitalize()}", flush=True)
        try:
            SECTIONS[name](bench)
        except Failed as failure:
            print("\n" + bench.tables.judged(str(failure).strip(), False))
    return 1 if bench.tables.missed else 0


if __name__ == "__main__":
    sys.exit(main())
