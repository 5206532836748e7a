"""scrub.py PID <IN >OUT: keeps what a system-wide perf.data says of PID and its descendants.

Other processes, the kernel's maps and the description of the hardware go. What stays is unchanged,
except that the kernel's release loses its local suffix.
"""

import re
import struct
import sys
from collections.abc import Iterator

MMAP, COMM, EXIT, FORK, SAMPLE, MMAP2, FINISHED_ROUND, FINISHED_INIT = 1, 3, 4, 7, 9, 10, 68, 82
BUILD_ID, HOSTNAME, OSRELEASE, VERSION, ARCH, NRCPUS, CMDLINE, EVENT_DESC = 2, 3, 4, 5, 6, 7, 11, 12
KEPT_FEATURES = (BUILD_ID, HOSTNAME, OSRELEASE, VERSION, ARCH, NRCPUS, CMDLINE, EVENT_DESC)
PID_OFFSET = {MMAP: 8, MMAP2: 8, COMM: 8, EXIT: 8, FORK: 8, SAMPLE: 16}


def records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data):
        kind, _, size = struct.unpack_from("=IHH", data, at)
        yield kind, data[at:at + size]
        at += size


def family_records(data: bytes, ancestor: int) -> Iterator[bytes]:
    forks = (struct.unpack_from("=II", record, 8) for kind, record in records(data) if kind == FORK)
    parents = {pid: ppid for pid, ppid in forks if pid != ppid}

    def in_family(pid: int) -> bool:
        return pid == ancestor or (pid in parents and in_family(parents[pid]))

    for kind, record in records(data):
        if kind in PID_OFFSET:
            if in_family(struct.unpack_from("=I", record, PID_OFFSET[kind])[0]):
                yield record
        elif kind in (FINISHED_ROUND, FINISHED_INIT):
            yield record


def scrub_feature(feature: int, section: bytes) -> bytes:
    if feature == BUILD_ID:
        # By its build-id, a copy of the system's libc or loader would be found on some machines.
        return b"".join(record for _, record in records(section)
                        if re.search(rb"/opt/demo/(?!lib/(libc|ld)\.so)", record))
    if feature == OSRELEASE:
        return section[:4] + re.sub(rb"(?s)[^0-9.].*", b"", section[4:]).ljust(len(section) - 4, b"\0")
    return section


def main() -> None:
    file = sys.stdin.buffer.read()
    start, size = struct.unpack_from("=QQ", file, 40)
    bits = int.from_bytes(file[72:104], "little")
    sections = {}
    for index, feature in enumerate(bit for bit in range(256) if bits >> bit & 1):
        at, length = struct.unpack_from("=QQ", file, start + size + 16 * index)
        if feature in KEPT_FEATURES:
            sections[feature] = scrub_feature(feature, file[at:at + length])

    out = bytearray(file[:start])
    out += b"".join(family_records(file[start:start + size], int(sys.argv[1])))
    struct.pack_into("=Q", out, 48, len(out) - start)
    out[72:104] = sum(1 << feature for feature in sections).to_bytes(32, "little")
    at = len(out) + 16 * len(sections)
    for section in sections.values():
        out += struct.pack("=QQ", at, len(section))
        at += len(section)
    sys.stdout.buffer.write(out + b"".join(sections.values()))


if __name__ == "__main__":
    main()
