"""seeds.py FOLDER: writes FOLDER/reader/*, FOLDER/commands/* and FOLDER/commands.data."""

import struct
import subprocess
import sys
from pathlib import Path

from perfdata import (CONTEXT_KERNEL, CONTEXT_USER, HOSTNAME, KERNEL, MMAP, OSRELEASE, Attr, Flag,
                      PerfData, Sample, padded, tracing_data)
from reading import story

COMMANDS = """goto #5|first|last|peak|at 1.000005|at +2us|at -1.5ms|at 50%|next fork|prev split
pid 11/12|pid app|parent|watch 0x5800|next watch|rules perf-2015|summary|tasks|maps all|help who
who /opt/app+0x2100|who main+3|history 5000|lineage|splits|diff 2 1,204|diff pid 10|files|samples
filter pid=11 map|events|filter /opt/ !sample|events|stack|top symbols|findings|compare perf"""

CALLS = {"mmap": "addr len", "munmap": "addr len", "mremap": "addr old_len new_len flags",
         "madvise": "start len_in behavior", "brk": "brk", "shmdt": "shmaddr"}


def varied(order="<"):
    fields = Attr().sample_type | Sample.IDENTIFIER | Sample.CALLCHAIN
    data = PerfData(Attr(fields), Attr(fields | Sample.ADDR | Sample.CPU, config=2), order=order)
    data.mmap(-1, 0xf000, 0x1000, "[kernel.kallsyms]_text", kind=MMAP, mode=KERNEL, time=0)
    data.fork(10, 1, time=0)
    story(data, inode=7)
    for index, path in enumerate(("//anon", "[stack]", "[vdso]", "/j/jitted-11-1.so", "//unmapped")):
        data.mmap(11, 0x4000 + 0x800 * index, 0x1000, path, build_id=b"id" * index)
        data.sample(11, 0x4400 + 0x800 * index, addr=0x9000, attr=1)
    data.lost(3)
    data.event(17, data.pack("QIHH", 0xe000, 0x100, 1, 0) + padded("bpf_prog"), 0, {})
    data.sample(11, 0xe010, mode=KERNEL, callchain=[CONTEXT_KERNEL, 0xf010, CONTEXT_USER, 0x4100, 1])
    data.mmap(11, 0x8000, 0x1000, "/at/the/end", time=0)
    data.text_feature(HOSTNAME, "box")
    data.text_feature(OSRELEASE, "6.1.0")
    data.build_id("/opt/app", b"b" * 20)
    return data


def traced():
    formats = {"task:task_newtask": "clone_flags"}
    for call, fields in CALLS.items():
        formats |= {f"syscalls:sys_enter_{call}": fields, f"syscalls:sys_exit_{call}": "ret"}
    fields = Sample.IDENTIFIER | Sample.TID | Sample.TIME | Sample.RAW
    data = PerfData(*(Attr(fields, Attr().flags | Flag.MMAP_DATA, 2, index, 64) for index in range(len(formats))))
    data.features[1] = tracing_data(formats)

    def call(index, result, *arguments):
        for attr, values in ((1 + 2 * index, arguments), (2 + 2 * index, [result])):
            data.sample(11, 0, attr=attr, raw=struct.pack(f"<{len(values) + 1}Q", 0, *values))

    story(data)
    data.mmap(11, 0x20000, 0x3000, "/SYSV00")
    call(0, 0x20000, 0, 0x3000)
    call(2, 0x10000, 0x4000, 0x1000, 0x2000, 1)
    call(3, 0, 0x10000, 0x1000, 10)
    call(4, 0x6000, 0)
    call(5, 0, 0x20000)
    call(1, 0, 0x5000, 0x1000)
    for pid, flags in ((13, 0), (14, 0x100)):
        data.fork(pid, 11)
        data.sample(11, 0, raw=struct.pack("<QQ", 0, flags))
    return data


def compressed():
    data = story()
    stream = subprocess.run(["zstd", "-c", "--no-check"], input=b"".join(data.records), capture_output=True,
                            check=True).stdout
    data.records = [data.framed(81, stream[:50]), data.framed(83, data.pack("Q", len(stream) - 50) + stream[50:])]
    return data


def main(folder):
    old = story(PerfData(Attr(Sample.IP | Sample.TID, Flag.MMAP, size=64)), kind=MMAP)
    recordings = {"story": story(), "old": old, "varied": varied(), "swapped": varied(">"),
                  "traced": traced(), "compressed": compressed()}
    for name in ("reader", "commands"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name, data in recordings.items():
        data.write(folder / "reader" / f"{name}.file")
        data.write(folder / "reader" / f"{name}.pipe", pipe=True)
    for index, line in enumerate(COMMANDS.splitlines()):
        (folder / "commands" / str(index)).write_text(line.replace("|", "\n"))
    varied().write(folder / "commands.data")


main(Path(sys.argv[1]))
