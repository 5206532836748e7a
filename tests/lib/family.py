"""A small constructed recording for the tests of the commands. Event N is at 1 s + N ms."""

from harness import Case
from perfdata import PerfData


def family():
    data = PerfData()
    steps = [
        lambda **at: data.comm(100, "shell", is_exec=True, **at),                   # 1
        lambda **at: data.mmap(100, 0x10000, 0x4000, "/opt/shell", 0x1000, **at),   # 2
        lambda **at: data.fork(200, 100, **at),                                     # 3
        lambda **at: data.sample(200, 0x10010, **at),                               # 4
        lambda **at: data.comm(200, "app", is_exec=True, **at),                     # 5
        lambda **at: data.mmap(200, 0x20000, 0x6000, "/opt/app", 0x1000, **at),     # 6
        lambda **at: data.fork(200, 200, tid=201, **at),                            # 7
        lambda **at: data.comm(200, "io worker", tid=201, **at),                    # 8
        lambda **at: data.mmap(200, 0x30000, 0x1000, "//anon", **at),               # 9
        lambda **at: data.mmap(200, 0x30000, 0x2000, "//anon", **at),               # 10: grows
        lambda **at: data.mmap(200, 0x22000, 0x1000, "//anon", tid=201, **at),      # 11: splits
        lambda **at: data.sample(200, 0x10010, tid=201, **at),                      # 12: no owner
        lambda **at: data.exit(200, tid=201, **at),                                 # 13
        lambda **at: data.mmap(200, 0x40000, 0x1000, "/opt/late.so", **at),         # 14
        lambda **at: data.exit(200, **at),                                          # 15
        lambda **at: data.fork(200, 100, **at),                                     # 16: id reused
        lambda **at: data.sample(100, 0x10020, **at),                               # 17
    ]
    for number, step in enumerate(steps, 1):
        step(time=1_000_000_123 + number * 1_000_000)
    return data


class FamilyCase(Case):
    def setUp(self):
        super().setUp()
        self.recording = self.dir / "family.data"
        family().write(self.recording)

    def ask(self, *commands, options=()):
        return self.rows(self.recording, *commands, options=options)

    def refusal(self, *commands):
        words = [word for command in commands for word in ("-c", command)]
        return self.mapview(*words, self.recording, status=2).stderr.decode()

    def place(self, *moves):
        """The cursor and the selected thread after the moves, as the title of `diff` has them."""
        title = self.text(self.recording, *moves, "diff first").splitlines()[0]
        task, event = title.removesuffix(" (+)").split(" and of ")[1].split(" at #")
        return int(event), int(task.split()[0].split("/")[-1])
