"""Writes perf.data files from records given in code, for the tests and the benchmark.

    data = PerfData()
    data.comm(100, "app", is_exec=True)
    data.mmap(100, 0x1000, 0x3000, "/opt/app")
    data.sample(100, 0x1234)
    data.write(path)

Each record is a microsecond later than the one before, unless it is given a time. Time 0 marks what
perf synthesizes from /proc.
"""

import enum
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MMAP, LOST, COMM, EXIT, FORK, SAMPLE, MMAP2 = 1, 2, 3, 4, 7, 9, 10
ATTR, FINISHED_ROUND, FEATURE, FINISHED_INIT = 64, 68, 80, 82
BUILD_IDS, HOSTNAME, OSRELEASE, VERSION, ARCH = 2, 3, 4, 5, 6

KERNEL, USER = 1, 2
MISC_BIT_13 = 1 << 13  # an exec on COMM, "synthesized" on FORK, "not code" on MMAP
MISC_BUILD_ID = 1 << 14
CONTEXT_KERNEL, CONTEXT_USER = 2**64 - 128, 2**64 - 512
MAGIC = int.from_bytes(b"PERFILE2", "little")


class Sample(enum.IntFlag):
    IP = 1 << 0
    TID = 1 << 1
    TIME = 1 << 2
    ADDR = 1 << 3
    CALLCHAIN = 1 << 5
    ID = 1 << 6
    CPU = 1 << 7
    PERIOD = 1 << 8
    STREAM_ID = 1 << 9
    RAW = 1 << 10
    IDENTIFIER = 1 << 16


class Flag(enum.IntFlag):
    MMAP = 1 << 8
    COMM = 1 << 9
    TASK = 1 << 13
    MMAP_DATA = 1 << 17
    SAMPLE_ID_ALL = 1 << 18
    MMAP2 = 1 << 23
    COMM_EXEC = 1 << 24


# The fields of fixed size, in the order that the kernel writes them.
SAMPLE_FIELDS = "IDENTIFIER IP TID TIME ADDR ID STREAM_ID CPU PERIOD".split()
TRAILER_FIELDS = "TID TIME ID STREAM_ID CPU IDENTIFIER".split()
FIELD_FORMATS = {
    "IDENTIFIER": ("Q", "id"), "ID": ("Q", "id"), "STREAM_ID": ("Q", "id"), "IP": ("Q", "ip"),
    "TID": ("ii", "pid tid"), "TIME": ("Q", "time"), "ADDR": ("Q", "addr"), "CPU": ("I4x", "cpu"),
    "PERIOD": ("Q", "period"),
}


@dataclass
class Attr:
    """One perf event; by default cpu-clock. With several, each needs Sample.IDENTIFIER or ID."""

    sample_type: Sample = Sample.IP | Sample.TID | Sample.TIME | Sample.PERIOD
    flags: Flag = Flag.MMAP | Flag.COMM | Flag.TASK | Flag.SAMPLE_ID_ALL | Flag.MMAP2 | Flag.COMM_EXEC
    type: int = 1
    config: int = 0
    size: int = 128

    def pack(self, order: str) -> bytes:
        # A big-endian compiler fills bit-fields from the top.
        flags = int(f"{int(self.flags):064b}"[::-1], 2) if order == ">" else self.flags
        fields = (self.type, self.size, self.config, 1, self.sample_type, 0, flags)
        return struct.pack(order + "IIQQQQQ", *fields).ljust(self.size or 64, b"\0")


# The keywords that any event takes: tid (default: the pid), time, cpu, attr (an index into
# PerfData.attrs) and misc (bits to add).
Where = dict[str, int]
WHERE_KEYS = {"tid", "time", "cpu", "attr", "misc"}


class Layout:
    """Packs those of the named fields that a sample type holds."""

    def __init__(self, order: str, names: Sequence[str], sample_type: int) -> None:
        present = [FIELD_FORMATS[name] for name in names if sample_type & Sample[name]]
        self.struct = struct.Struct(order + "".join(code for code, _ in present))
        self.keys = [key for _, keys in present for key in keys.split()]

    def pack(self, values: dict[str, int]) -> bytes:
        return self.struct.pack(*[values[key] for key in self.keys])


def padded(text: str | bytes, multiple: int = 8) -> bytes:
    raw = text.encode() if isinstance(text, str) else text
    return raw + bytes(multiple - len(raw) % multiple)


class PerfData:
    def __init__(self, *attrs: Attr, order: str = "<") -> None:
        self.attrs = attrs or (Attr(),)
        self.order = order
        self.time = 1_000_000_000
        self.records: list[bytes] = []
        self.features: dict[int, bytes] = {}
        self._samples = [Layout(order, SAMPLE_FIELDS, a.sample_type) for a in self.attrs]
        self._trailers = [
            Layout(order, TRAILER_FIELDS, a.sample_type if a.flags & Flag.SAMPLE_ID_ALL else 0)
            for a in self.attrs
        ]

    def pack(self, codes: str, *values: int | bytes) -> bytes:
        return struct.pack(self.order + codes, *values)

    def framed(self, kind: int, body: bytes = b"", misc: int = 0) -> bytes:
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def raw(self, kind: int, body: bytes = b"", misc: int = 0) -> None:
        """A record with exactly this body."""
        self.records.append(self.framed(kind, body, misc))

    def _values(self, pid: int, where: Where) -> dict[str, int]:
        if not where.keys() <= WHERE_KEYS:
            raise TypeError(f"unknown keywords: {where.keys() - WHERE_KEYS}")
        if "time" not in where:
            self.time += 1000
        return {"pid": pid, "tid": where.get("tid", pid), "time": where.get("time", self.time),
                "cpu": where.get("cpu", 0), "id": where.get("attr", 0) + 1}

    def event(self, kind: int, body: bytes, pid: int, where: Where, misc: int = 0) -> None:
        """A kernel record other than a sample: the body, then the trailer that its attr asks for."""
        trailer = self._trailers[where.get("attr", 0)].pack(self._values(pid, where))
        self.raw(kind, body + trailer, misc | where.get("misc", 0))

    def mmap(self, pid: int, start: int, size: int, path: str | bytes, offset: int = 0, *,
             perms: str = "r-xp", inode: int = 0, generation: int = 0, build_id: bytes = b"",
             mode: int = USER, kind: int = MMAP2, **where: int) -> None:
        body = self.pack("iiQQQ", pid, where.get("tid", pid), start, size, offset)
        if kind == MMAP2:
            prot = (perms[0] == "r") | (perms[1] == "w") << 1 | (perms[2] == "x") << 2
            body += (self.pack("B3x20s", len(build_id), build_id) if build_id
                     else self.pack("IIQQ", 8 if inode else 0, 0, inode, generation))
            body += self.pack("II", prot, 1 if perms[3] == "s" else 2)
        misc = mode | (MISC_BUILD_ID if build_id else 0) | (0 if perms[2] == "x" else MISC_BIT_13)
        self.event(kind, body + padded(path), pid, where, misc)

    def comm(self, pid: int, name: str | bytes, *, is_exec: bool = False,
             **where: int) -> None:
        body = self.pack("ii", pid, where.get("tid", pid)) + padded(name)
        self.event(COMM, body, pid, where, MISC_BIT_13 if is_exec else 0)

    def _task(self, kind: int, pid: int, ppid: int, ptid: int, where: Where) -> None:
        time = where.get("time", self.time + 1000)
        self.event(kind, self.pack("iiiiQ", pid, ppid, where.get("tid", pid), ptid, time), pid, where)

    def fork(self, pid: int, ppid: int, ptid: int | None = None, **where: int) -> None:
        """A new thread has pid == ppid, and a tid."""
        self._task(FORK, pid, ppid, ppid if ptid is None else ptid, where)

    def exit(self, pid: int, ppid: int = 1, **where: int) -> None:
        self._task(EXIT, pid, ppid, ppid, where)

    def lost(self, count: int, pid: int = 0, **where: int) -> None:
        self.event(LOST, self.pack("QQ", where.get("attr", 0) + 1, count), pid, where)

    def sample(self, pid: int, ip: int, *, addr: int = 0, period: int = 1, mode: int = USER,
               callchain: Sequence[int] = (), raw: bytes = b"", **where: int) -> None:
        index = where.get("attr", 0)
        sample_type = int(self.attrs[index].sample_type)
        body = self._samples[index].pack(
            {**self._values(pid, where), "ip": ip, "addr": addr, "period": period})
        if sample_type & Sample.CALLCHAIN.value:
            body += self.pack(f"{len(callchain) + 1}Q", len(callchain), *callchain)
        if sample_type & Sample.RAW.value:
            raw += bytes(-(len(raw) + 4) % 8)
            body += self.pack("I", len(raw)) + raw
        self.raw(SAMPLE, body, mode | where.get("misc", 0))

    def round(self) -> None:
        self.raw(FINISHED_ROUND)

    def text_feature(self, feature: int, text: str | bytes) -> None:
        self.features[feature] = self.pack("I", len(padded(text, 64))) + padded(text, 64)

    def build_id(self, path: str | bytes, build_id: bytes) -> None:
        """An entry of the table that perf adds when it ends."""
        body = self.pack("i20sB3x", -1, build_id, len(build_id)) + padded(path, 64)
        entry = self.framed(0, body, USER | 1 << 15)
        self.features[BUILD_IDS] = self.features.get(BUILD_IDS, b"") + entry

    def as_file(self) -> bytes:
        ids = self.pack(f"{len(self.attrs)}Q", *range(1, len(self.attrs) + 1))
        attrs = b"".join(attr.pack(self.order) + self.pack("QQ", 104 + 8 * index, 8)
                         for index, attr in enumerate(self.attrs))
        data = b"".join(self.records)
        start = 104 + len(ids) + len(attrs)
        bits = sum(1 << feature for feature in self.features)
        header = self.pack("13Q", MAGIC, 104, len(attrs) // len(self.attrs), 104 + len(ids), len(attrs),
                           start, len(data), 0, 0, *(bits >> 64 * word & 2**64 - 1 for word in range(4)))
        sections = [self.features[feature] for feature in sorted(self.features)]
        table = b""
        at = start + len(data) + 16 * len(sections)
        for section in sections:
            table += self.pack("QQ", at, len(section))
            at += len(section)
        return b"".join([header, ids, attrs, data, table, *sections])

    def as_pipe(self) -> bytes:
        attrs = [self.framed(ATTR, attr.pack(self.order) + self.pack("Q", index + 1))
                 for index, attr in enumerate(self.attrs)]
        features = [self.framed(FEATURE, self.pack("Q", feature) + section)
                    for feature, section in sorted(self.features.items())]
        return b"".join([self.pack("QQ", MAGIC, 16), *attrs, *features, *self.records])

    def write(self, path: Path, *, pipe: bool = False) -> Path:
        path.write_bytes(self.as_pipe() if pipe else self.as_file())
        return path
