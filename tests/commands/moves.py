"""The commands that move the cursor and select a task."""

from family import FamilyCase
from perfdata import Attr, PerfData, Sample


class Cursor(FamilyCase):
    def test_commands_start_on_the_last_event(self):
        self.assertEqual(self.place(), (17, 100))

    def test_by_number(self):
        self.assertEqual(self.place("first"), (1, 100))
        self.assertEqual(self.place("first", "last"), (17, 100))
        self.assertEqual(self.place("goto 8"), (8, 201))
        self.assertIn("from 1 to 17", self.refusal("goto 18"))
        self.assertIn("from 1 to 17", self.refusal("goto 0"))

    def test_by_time(self):
        for time, event in {"1.005000123": 5, "1.005000122": 4, "1.005": 4, "+4ms": 5, "+3.9 ms": 4,
                            "-2ms": 15, "50%": 9, "0%": 1, "100%": 17, "99": 17, "0.5": 1,
                            "+1min": 17, "1,0055": 5}.items():
            with self.subTest(time):
                self.assertEqual(self.place(f"at {time}")[0], event)

    def test_a_time_as_perf_prints_it_finds_its_event(self):
        self.assertEqual(self.place("at 1.005000")[0], 5)
        self.assertEqual(self.place("at 1.005000:")[0], 5)

    def test_a_late_event_counts_as_the_newest_time_before_it(self):
        data = PerfData()
        for time in (10, 30, None, 40, None, 20, 50):
            data.sample(1, 0x10, time=time * 1_000_000_000) if time else data.round()
        data.write(self.recording)
        self.assertEqual([row["time"][:2] for row in self.ask("events")], ["10", "30", "20", "40", "50"])
        self.assertEqual(self.place("at 25")[0], 1)
        self.assertEqual(self.place("at 30")[0], 3)

    def test_a_recording_without_times_says_so(self):
        data = PerfData(Attr(sample_type=Sample.IP | Sample.TID))
        data.sample(1, 0x10)
        data.write(self.recording)
        self.assertIn("no times", self.refusal("at 50%"))


class Steps(FamilyCase):
    def stops(self, start, step, count):
        return [self.place(start, *[step] * n)[0] for n in range(1, count + 1)]

    def test_by_kind_both_ways(self):
        self.assertEqual(self.stops("first", "next", 2), [2, 3])
        self.assertEqual(self.stops("first", "next fork", 3), [3, 7, 16])
        self.assertEqual(self.stops("last", "prev exec", 2), [5, 1])
        self.assertEqual(self.stops("last", "prev sample", 2), [12, 4])
        self.assertEqual(self.stops("first", "next exit", 2), [13, 15])

    def test_splits_leave_out_the_harmless_and_say_so(self):
        self.assertEqual(self.place("first", "next split")[0], 11)
        self.assertEqual(self.place("first", "next split all")[0], 10)
        done = self.mapview("-c", "first", "-c", "next split", self.recording)
        self.assertEqual(done.stdout, b"")
        self.assertIn(b"left out 1 event", done.stderr)
        self.assertIn("left out 1 event", self.refusal("goto 11", "prev split"))

    def test_within_a_group(self):
        self.assertEqual(self.place("goto 2", "next sample group"), (17, 100))

    def test_under_a_filter(self):
        self.assertEqual(self.place("filter tid=201", "first", "next map")[0], 11)
        self.assertIn("tid=201", self.refusal("filter tid=201", "next"))

    def test_a_watched_address(self):
        watch = ("goto 6", "watch 22800", "first")
        self.assertEqual(self.place(*watch, "next watch")[0], 6)
        self.assertEqual(self.place(*watch, "next watch", "next watch")[0], 11)
        self.assertEqual(self.place("goto 4", "watch 10010", "next watch")[0], 5)
        self.assertIn("watch ADDR", self.refusal("next watch"))

    def test_a_step_past_the_end_is_refused(self):
        self.assertIn("no later event", self.refusal("next"))
        self.assertIn('no earlier event of kind "lost"', self.refusal("prev lost"))


class Selection(FamilyCase):
    def group(self, *moves):
        return {row["group"] for row in self.ask(*moves, "maps")}

    def test_the_living_else_the_latest_earlier_else_the_birth(self):
        first_life, second_life = self.group("goto 6"), self.group("goto 16")
        self.assertNotEqual(first_life, second_life)
        self.assertEqual(self.group("pid 200"), second_life)
        self.assertEqual(self.group("goto 15", "pid 200"), first_life)
        self.assertEqual(self.place("first", "pid 200"), (3, 200))

    def test_threads_and_names(self):
        for text in ("201", "200/201", "io worker", '"io worker"', "IO Worker", "200/201 io worker"):
            with self.subTest(text):
                self.assertEqual(self.place(f"pid {text}"), (17, 201))
        self.assertEqual(self.place("pid app"), (17, 200))
        self.assertIn('did you mean "shell"', self.refusal("pid shlel"))
        self.assertIn("no task", self.refusal("pid 100/201"))

    def test_parent(self):
        self.assertEqual(self.place("pid 201", "parent"), (7, 200))
        self.assertEqual(self.place("pid 201", "parent", "parent"), (3, 100))
        self.assertIn("does not say who created", self.refusal("pid 100", "parent"))

    def test_other_rules_keep_the_cursor_and_the_task(self):
        self.assertEqual(self.place("goto 12", "pid 200", "rules perf"), (12, 200))
        paths = [row["path"] for row in self.ask("goto 6", "pid 200", "rules perf", "maps")]
        self.assertEqual(paths, ["/opt/shell", "/opt/app"])
