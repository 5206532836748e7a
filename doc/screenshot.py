#!/usr/bin/env python3
"""Runs mapview in tmux, presses some keys, and draws the screen with its colours as a PNG."""

import argparse
import os
import re
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parent.parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "tests" / "lib"))
from terminal import Terminal  # noqa: E402

Colour = tuple[int, int, int]
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, BORDER = 9, 18, 15, 8
DARK: Colour = (24, 25, 30)
LIGHT: Colour = (250, 250, 248)
BASIC: list[Colour] = [(0, 0, 0), (205, 49, 49), (13, 160, 90), (200, 170, 16),
                       (36, 90, 200), (188, 63, 188), (17, 168, 205), (229, 229, 229)]
BLOCKS = "▁▂▃▄▅▆▇█"


@dataclass(frozen=True)
class Style:
    ink: Colour | None = None
    paper: Colour | None = None
    bold: bool = False
    dim: bool = False
    underline: bool = False
    reverse: bool = False


def palette(number: int) -> Colour:
    if number < 16:
        return BASIC[number % 8]
    if number >= 232:
        grey = 8 + 10 * (number - 232)
        return grey, grey, grey
    levels = [0, 95, 135, 175, 215, 255]
    number -= 16
    return levels[number // 36], levels[number // 6 % 6], levels[number % 6]


def restyle(style: Style, parameters: str) -> Style:
    """Applies one SGR sequence."""
    codes = iter(int(code or 0) for code in parameters.split(";"))
    for code in codes:
        if code == 0:
            style = Style()
        elif code in (1, 2, 4, 7):
            style = replace(style, bold=style.bold or code == 1, dim=style.dim or code == 2,
                            underline=style.underline or code == 4,
                            reverse=style.reverse or code == 7)
        elif 30 <= code <= 49:
            if code % 10 == 8:
                next(codes)
            colour = None if code % 10 == 9 else palette(next(codes) if code % 10 == 8 else code % 10)
            style = replace(style, ink=colour) if code < 40 else replace(style, paper=colour)
    return style


def cells(capture: str) -> Iterator[tuple[int, int, str, Style]]:
    style = Style()
    for line, text in enumerate(capture.splitlines()):
        column = 0
        for match in re.finditer(r"\x1b\[([0-9;]*)m|(.)", text):
            if match[2] is None:
                style = restyle(style, match[1])
            elif not unicodedata.combining(match[2]):
                yield column, line, match[2], style
                column += 2 if unicodedata.east_asian_width(match[2]) in "WF" else 1


def render(capture: str, columns: int, lines: int, light: bool) -> Image.Image:
    own_paper, own_ink = (LIGHT, DARK) if light else (DARK, (220, 220, 220))
    fonts = [ImageFont.truetype(f"DejaVuSansMono{face}.ttf", FONT_SIZE) for face in ("", "-Bold")]
    size = (columns * CELL_WIDTH + 2 * BORDER, lines * CELL_HEIGHT + 2 * BORDER)
    image = Image.new("RGB", size, own_paper)
    draw = ImageDraw.Draw(image)
    for column, line, character, style in cells(capture):
        ink, paper = style.ink or own_ink, style.paper or own_paper
        if style.reverse:
            ink, paper = paper, ink
        if style.dim:
            ink = ((ink[0] + paper[0]) // 2, (ink[1] + paper[1]) // 2, (ink[2] + paper[2]) // 2)
        left, top = BORDER + column * CELL_WIDTH, BORDER + line * CELL_HEIGHT
        right, bottom = left + CELL_WIDTH - 1, top + CELL_HEIGHT - 1
        draw.rectangle((left, top, right, bottom), paper)
        if character in BLOCKS:
            height = CELL_HEIGHT * (BLOCKS.index(character) + 1) // len(BLOCKS)
            draw.rectangle((left, bottom + 1 - height, right, bottom), ink)
        else:
            draw.text((left, top), character, ink, fonts[style.bold])
        if style.underline:
            draw.line((left, bottom - 1, right, bottom - 1), ink)
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mapview", type=Path, default=ROOT / "build" / "mapview")
    parser.add_argument("--output", type=Path, default=ROOT / "doc" / "browser.png")
    parser.add_argument("--size", default="120x30", metavar="COLUMNSxLINES")
    parser.add_argument("--keys", default="s s", help="by tmux's names, with spaces between")
    parser.add_argument("--light", action="store_true", help="on a light background")
    parser.add_argument("recording", type=Path, nargs="?", help="by default, the demo")
    options = parser.parse_args()
    columns, lines = (int(number) for number in options.size.split("x"))
    source = options.recording.resolve() if options.recording else "--demo"

    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, "HOME": home, "XDG_STATE_HOME": home, "LC_ALL": "C.UTF-8"}
        terminal = Terminal([options.mapview.resolve(), source], Path(home) / "terminal", env,
                            (columns, lines))
        try:
            terminal.wait_until(lambda screen: " of " in screen and "Loading" not in screen,
                                "the recording to load")
            terminal.wait_for_rest()
            terminal.press(*options.keys.split())
            terminal.wait_for_rest()
            capture = terminal.screen(colours=True)
        finally:
            terminal.close()
    render(capture, columns, lines, options.light).save(options.output, optimize=True)


if __name__ == "__main__":
    main()
