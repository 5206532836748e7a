"""Reads the pages of the manual, and makes the tables of the reference from the program."""

import json
import re
import subprocess

from harness import MAPVIEW, TESTS

DOC = TESTS.parent / "doc"


def printed(*argv):
    env = {"LC_ALL": "C", "ARGP_HELP_FMT": "rmargin=1000,opt-doc-col=50"}
    return subprocess.run([MAPVIEW, *argv], env=env, capture_output=True, text=True, check=True).stdout


def table(titles, rows):
    lines = [titles, ["---"] * len(titles), *[[cell.replace("|", "\\|") for cell in row] for row in rows]]
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)


def options_table():
    found = re.findall(r"^ +(-\S+(?: --\S+)?) {2,}(.*)$", printed("--help"), re.MULTILINE)
    return table(["Option", "What it does"], [[f"`{names}`", text] for names, text in found])


def commands():
    return [json.loads(line) for line in printed("--json", "-c", "help").splitlines()]


def commands_table():
    rows = [[f"`{row['command']} {row['arguments']}`".replace(" `", "`"), row["description"]] for row in commands()]
    return table(["Command", "What it does"], rows)


def examples(page):
    """Each command of the page's console blocks, with the lines that it is shown to print."""
    for block in re.findall(r"^```console\n(.*?)^```", (DOC / page).read_text(), re.MULTILINE | re.DOTALL):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = example.splitlines()
            yield command, shown
