"""The keystrokes of doc/guide.md, under "Four problems in the browser", on real recordings."""

from browsing import BrowserCase
from scenes import Scene


class Problems(BrowserCase, Scene):
    def open(self, *source):
        return self.browse(*source, size=(132, 50))

    def test_a_process_older_than_the_recording_has_its_parents_maps(self):
        terminal = self.open(self.shape("old_family"))
        terminal.send(b"p200\r")
        self.assertNotIn("daemon", terminal.wait_for("200 child (held)", "/opt/test/child").partition("Events")[0])
        terminal.press("L")
        terminal.wait_for("synthesized fork from 100 parent")
        terminal.press("C")
        terminal.wait_for("under perf (+)", "/opt/test/daemon")
        terminal.press("!")
        terminal.wait_for("perf shows 1 map")

    def test_one_plugin_takes_the_place_of_another(self):
        plugins = [self.compile("named.c", "-shared", "-fPIC", f"-DNAME={name}", output=f"{name}.so")
                   for name in ("one", "two")]
        terminal = self.open(self.record(self.compile("plugin_host.c", "-ldl"), *plugins))
        terminal.send(f"H{self.printed.split()[1]}\r".encode())
        terminal.wait_for("Owners of", "one.so", "two.so", "SAMPLES")

    def test_code_was_moved_to_anonymous_memory(self):
        terminal = self.open(self.record(self.compile("remapped_text.c")))
        terminal.press("!")
        terminal.wait_for("Anonymous memory took the place")
        terminal.press("Enter")
        terminal.wait_for("before  [ remapped_text", "[ anonymous")
        terminal.press("Enter")
        terminal.wait_for("covered", "inferred", "hot", "perf says")

    def test_the_map_record_was_lost(self):
        terminal = self.open(self.record(self.troubles(), "lose", self.plugin(), options=("-m", "1")))
        terminal.press("!")
        terminal.wait_for("likely cause is lost records", "Remedy", "×")
        terminal.press("7", "Enter", "Enter")
        terminal.wait_for("Address 0x", "lost")
