"""Seeded runs of random keys, clicks and resizes. SEED chooses others; they tell most under ASan."""

import os
from random import Random

from browsing import BrowserCase

STEPS = 120
KEYS = ([bytes([letter]) for letter in b"!LcCrT1234567890$hlsSfFeExXvVuUiIbB][}{wW,P+-= )(.jkgG<>nN"
                                       b"oRzZO\t\t\t\r\r\r\x7f\x7f\x7f\x7f\x7f\x7f\x0c"]
        + [b"\033[" + code for code in (b"A", b"B", b"C", b"D", b"5~", b"6~", b"H", b"F", b"Z",
                                        b"1;2C", b"1;2D")]
        # Enter in the help could quit, suspend or save, and q on the main screen would quit.
        + [b"?Gq", b"#5\r", b"t70%\r", b":cancel\r", b":cancel\r"])
QUESTIONS = b"aHpd@#t/&:m'"
ANSWERS = ["", "1", "7", "100", "200", "game", "50%", "+1ms", "7f0000000000", "0", "a", "so", "g\t",
           "ffffffffffffffff", "kind=map", "pid 100", "rules perf-2010", "日\x12", "sort start",
           "compare perf-2015", "splits all", "top data", "play 1000", "\033[A"]
LETTERS = ["a", "b", "7"]


class Monkey(BrowserCase):
    def burst(self, random):
        keys = b""
        for _ in range(random.randint(1, 25)):
            question = bytes([random.choice(QUESTIONS)])
            if random.random() > 0.15:
                keys += random.choice(KEYS)
            elif question in b"m'":
                keys += question + random.choice(LETTERS).encode()
            else:
                keys += question + random.choice(ANSWERS).encode() + b"\r"
        return keys

    def play(self, *source):
        random = Random(f"{os.environ.get('SEED', 1)} {self.id()}")
        terminal = self.browse(*source)
        for _ in range(STEPS):
            choice = random.random()
            if choice < 0.15:
                terminal.resize(random.choice([1, 3, 20, 55, 80, 250]),
                                random.choice([1, 4, 12, 24, 70]))
            elif choice < 0.3:
                # Above the row of keys, at whatever size, there is nothing that quits.
                height = int(terminal.property("pane_height"))
                terminal.mouse(random.randrange(90), random.choice([0, 1, 2, 4, 5, 6, 7, 8, 9]),
                               random.choice([0, 0, 64, 65] if height > 4 else [64, 65]))
            else:
                terminal.send(self.burst(random))
        terminal.resize(80, 24)
        terminal.send(b":the end")
        terminal.wait_for(":the end")
        terminal.press("C-c", "Q")
        self.assert_ends_well(terminal)
        self.assertEqual(terminal.errors(), "")

    def test_demo(self):
        self.play()

    def test_crowd(self):
        self.play(self.shape("crowd"))

    def test_fixups(self):
        self.play(self.shape("fixups"))

    def test_names(self):
        self.play(self.shape("names"))

    def test_no_events(self):
        self.play(self.shape("nothing"))
