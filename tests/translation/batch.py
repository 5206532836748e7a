"""Help, tables and JSON in German."""

import json
import re

from german import LATIN1, SAMPLES, GermanCase, words_of

REPORTS = ["summary", "tasks", "events", "maps", "maps all", "who 400000", "history 401000",
           "lineage", "splits", "diff first last", "compare perf", "files", "top", "top symbols",
           "samples", "stack", "findings", "help"]
SENTENCES = {"can_tell", "cannot_tell", "description", "detail", "effect", "explanation", "message",
             "origin", "remedy"}


def without_sentences(row):
    return {key: bool(value) if key in SENTENCES else value for key, value in row.items()}


class Batch(GermanCase):
    def test_help_is_german_but_for_the_options(self):
        german = self.mapview("--help").stdout.decode()
        english = self.mapview("--help", env=self.english).stdout.decode()
        self.assertTrue(german.startswith("Aufruf: mapview [OPTION...] [DATEI...]"), german)
        self.assertEqual(set(re.findall(r"--[a-z-]+", german)), set(re.findall(r"--[a-z-]+", english)))
        self.assertEqual(set(german.splitlines()) & set(english.splitlines()), {""})

    def test_help_lines_up(self):
        lines = self.mapview("--help").stdout.decode().splitlines()
        self.assertLess(max(map(len, lines)), 80)
        options = [re.match(r"  (-., |    )--\S+ +| {20,}", line) for line in lines]
        self.assertEqual({option.end() for option in options if option}, {29})

    def test_columns_line_up_under_titles_with_umlauts(self):
        _, titles, row = self.text(self.recording, "splits").splitlines()[:3]
        self.assertEqual(titles.index("BETROFFEN"), row.index("app #2"))
        self.assertLess(row.index("größe.so"), row.index("app #2"))
        self.assertEqual(titles.index("RESTSTÜCKE"), row.index("davor"))

        lines = self.text(self.recording, "summary").splitlines()[1:]
        values = [words_of(line)[1][0] for line in lines
                  if line.startswith(("Aufzeichnung", "Datensätze", "Ereignisse"))]
        self.assertEqual(values, values[:1] * 3)

    def test_printed_times_and_event_numbers_are_accepted_back(self):
        line = self.text(self.recording, "events").splitlines()[1 + 1234]
        number, time = line.split()[:2]
        for move in (f"goto {number}", f"at {time}", f"at {time.replace('.', ',')}"):
            self.assertIn("bei #1234", self.text(self.recording, move, "maps"), move)

    def test_a_count_has_no_comma_to_be_read_as_a_decimal_one(self):
        self.assertRegex(self.text(self.recording, "summary"), rf"\nSamples +{SAMPLES}\n")

    def test_json_differs_only_in_its_sentences(self):
        for report in REPORTS:
            argv = ["--json", "-c", "last", "-c", report, self.recording]
            german, english = (
                [json.loads(line, parse_float=str, object_hook=without_sentences)
                 for line in self.mapview(*argv, env=env).stdout.splitlines()]
                for env in (self.env, self.english))
            self.assertEqual(len(german), len(english), report)
            for rows in zip(german, english):
                self.assertEqual(*rows, report)
        self.assertEqual([row["share"] for row in self.rows(self.recording, "top")], [66.67, 33.33])

    def test_every_report_has_a_german_heading(self):
        for report in set(REPORTS) - {"samples", "splits"}:
            argv = ["-c", "last", "-c", report, self.recording]
            self.assertNotEqual(self.mapview(*argv).stdout.splitlines()[0],
                                self.mapview(*argv, env=self.english).stdout.splitlines()[0])

    def test_commands_are_english(self):
        done = self.mapview("-c", "sumary", self.recording, status=2)
        self.assertIn("es gibt keinen Befehl »sumary«; meinten Sie »summary«?", done.stderr.decode())

    def test_latin_1_gets_the_same_text_in_its_own_bytes(self):
        self.make_locale(LATIN1)
        for argv in (["--help"], ["-F", "x"], ["--no-such-option"], ["-c", "sumary"],
                     ["-c", "summary", "-c", "splits", self.recording]):
            texts = []
            for locale, charset in ((self.env["LC_ALL"], "utf-8"), (LATIN1, "latin-1")):
                done = self.mapview(*argv, status=None, env={**self.env, "LC_ALL": locale})
                texts.append((done.stdout + done.stderr).decode(charset).split())
            self.assertFalse("".join(texts[0]).isascii(), argv)
            self.assertEqual(*texts)
