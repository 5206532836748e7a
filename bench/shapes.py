"""Generated recordings of the shapes that make a careless map model slow."""

from collections.abc import Callable
from random import Random

from perfdata import PerfData

PAGE = 4096
BASE = 0x7000_0000_0000
PID = 1000
LIBRARY = "/opt/bench/library.so"

# Adds about this many events.
Shape = Callable[[PerfData, int, Random], None]


def place(data: PerfData, pid: int, page: int, pages: int = 1) -> None:
    """One map; now and then a sample in it, and a round marker."""
    data.mmap(pid, BASE + page * PAGE, pages * PAGE, LIBRARY, len(data.records) % 61 * PAGE)
    if data.time // 1000 % 17 == 0:
        data.sample(pid, BASE + page * PAGE + 16)
    if data.time // 1000 % 4099 == 0:
        data.round()


def ascending(data: PerfData, events: int, random: Random) -> None:
    for index in range(events):
        place(data, PID, 2 * index)


def descending(data: PerfData, events: int, random: Random) -> None:
    for index in range(events, 0, -1):
        place(data, PID, 2 * index)


def overlapping(data: PerfData, events: int, random: Random) -> None:
    for _ in range(events):
        place(data, PID, random.randrange(events), random.randint(1, 8))


def crowded(data: PerfData, events: int, random: Random) -> None:
    """Settles at some 100,000 maps."""
    for _ in range(events):
        place(data, PID, random.randrange(280_000), random.randint(1, 8))


def one_address(data: PerfData, events: int, random: Random) -> None:
    for _ in range(events):
        place(data, PID, 0)


def fork_after_each_map(data: PerfData, events: int, random: Random) -> None:
    for index in range(events // 2):
        place(data, PID, 2 * random.randrange(events))
        data.fork(PID + 1 + index, PID)


def fork_chain(data: PerfData, events: int, random: Random) -> None:
    """A generation for every ten events, each of which runs in the first ancestor's map."""
    place(data, PID, 0)
    for pid in range(PID + 1, PID + 1 + events // 10):
        data.fork(pid, pid - 1)
        place(data, pid, 2 + 2 * random.randrange(events))
        for _ in range(8):
            data.sample(pid, BASE + 16)


def fork_tree(data: PerfData, events: int, random: Random) -> None:
    """Each process is the child of one of the twenty before it, and maps something. None exits."""
    for pid in range(PID + 1, PID + 1 + events // 3):
        parent = random.randrange(max(PID, pid - 20), pid)
        data.fork(pid, parent)
        place(data, pid, 2 * random.randrange(events))
        data.sample(parent, BASE + 2 * random.randrange(events) * PAGE)


def scattered_samples(data: PerfData, events: int, random: Random) -> None:
    """A fork after every map, and then a sample in any child so far."""
    for index in range(events // 3):
        place(data, PID, 2 * index)
        data.fork(PID + 1 + index, PID)
        data.sample(PID + 1 + random.randint(0, index), BASE + 2 * random.randint(0, index) * PAGE)


def threads(data: PerfData, events: int, random: Random) -> None:
    for tid in range(PID + 1, PID + 1 + events // 4):
        data.fork(PID, PID, tid=tid)
        data.comm(PID, "worker", tid=tid)
        place(data, PID, 2 * tid)
        data.sample(PID, BASE + 2 * tid * PAGE, tid=tid)


def cpu_buffers(cpus: int, events_per_round: int | None) -> Shape:
    """Events in time order, dealt to the CPUs at random and written a buffer at a time."""

    def shape(data: PerfData, events: int, random: Random) -> None:
        per_round = events_per_round or events
        for _ in range(max(1, events // per_round)):
            buffers: list[list[bytes]] = [[] for _ in range(cpus)]
            for _ in range(per_round):
                page = random.randrange(4096)
                if random.randrange(4):
                    data.sample(PID, BASE + page * PAGE)
                else:
                    data.mmap(PID, BASE + page * PAGE, PAGE, LIBRARY)
                random.choice(buffers).append(data.records.pop())
            data.records += [record for buffer in buffers for record in buffer]
            if events_per_round:
                data.round()

    return shape


SHAPES: dict[str, Shape] = {
    "ascending addresses": ascending,
    "descending addresses": descending,
    "overlapping at random": overlapping,
    "100,000 maps in a group": crowded,
    "one address remapped": one_address,
    "a fork after every map": fork_after_each_map,
    "a chain of forks": fork_chain,
    "a tree of forks": fork_tree,
    "samples in every child": scattered_samples,
    "many threads": threads,
    "no round markers": cpu_buffers(8, None),
    "256 CPUs": cpu_buffers(256, 25_000),
}


def generate(name: str, events: int, seed: int) -> PerfData:
    data = PerfData()
    data.comm(PID, "bench", is_exec=True)
    SHAPES[name](data, events, Random(seed))
    return data
