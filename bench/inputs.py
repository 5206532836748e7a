"""The benchmark's recordings. Each is made on first need, and kept for its seed and scale."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import shapes
from measure import Command, Failed

HERE = Path(__file__).resolve().parent
# Only the last leaves build-ids in the file, and copies of what they name in perf's cache.
FORMS = {"file": "-NB", "pipe": "-NB", "zstd": "-NBz", "directory": "-NB --threads", "cached": ""}


@dataclass
class Inputs:
    folder: Path
    seed: int
    scale: int

    def load(self) -> str:
        """The workload program."""
        program = self.folder / "load"
        if not program.exists():
            subprocess.run(["cc", "-O2", "-g", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls",
                            "-pthread", "-o", program, HERE / "load.c"], check=True)
        return str(program)

    def workload(self, name: str) -> Command:
        """perf's options, then the command."""
        if name.startswith("compile"):
            # clang does its work in two C++ libraries, with some 70,000 symbols between them.
            compiler = "clang" if shutil.which("clang") else "cc"
            sources = [str(HERE / "load.c")] * (1 if name == "compile-small" else 40 * self.scale)
            return ["-F", "20000", compiler, "-O2", "-S", *sources]
        return {
            "small": "-d @ build 2 20",
            "build": f"-d @ build 20 {20_000 * self.scale}",
            "prefork": f"@ prefork 5000 {2000 * self.scale}",
            "samples": f"-F 50000 -g @ spin 2 {30 * self.scale}",
            "threads": "-d @ idle 10000 1",
            "jit": f"@ jit 100000 {1_000_000 * self.scale}",
        }[name].split()

    def with_cache(self, form: str) -> Command:
        """What goes before a command. perf's cache is kept from the other forms, which it would serve too."""
        if form != "cached":
            return []
        (self.folder / "home").mkdir(exist_ok=True)
        return ["env", f"HOME={self.folder}/home"]

    def recorded(self, name: str, form: str = "file") -> str:
        path = self.folder / (f"{name}.data" if form == "file" else f"{name}.{form}.data")
        if not path.exists():
            partial = path.with_suffix(".partial")
            workload = [self.load() if word == "@" else word for word in self.workload(name)]
            record = [*self.with_cache(form), "perf", "record", "-q", "-e", "cpu-clock", "-m", "4096",
                      *FORMS[form].split(), "-o", "-" if form == "pipe" else str(partial), *workload]
            with open(partial if form == "pipe" else "/dev/null", "wb") as output:
                if subprocess.run(record, cwd=self.folder, stdout=output).returncode:
                    raise Failed(f"cannot record (root is needed for buffers this large): {name}")
            partial.rename(path)
        return str(path)

    def generated(self, shape: str, events: int) -> str:
        path = self.folder / f"{shape.replace(' ', '-').replace(',', '')}-{events}.data"
        if not path.exists():
            shapes.generate(shape, events, self.seed).write(path.with_suffix(".partial")).rename(path)
        return str(path)
