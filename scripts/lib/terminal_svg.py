"""Turns the output of `tmux capture-pane -e` into an SVG picture."""

import re
import sys
import unicodedata
from collections.abc import Iterator
from html import escape

CELL, LINE, MARGIN, COLUMNS = 8.4, 19, 16, 104
COLOURS = {
    "0": "#d8dee9",
    "39": "#d8dee9",
    "1": "#ffffff",
    "2": "#8892a4",
    "31": "#ef7b85",
    "32": "#a3d48c",
    "33": "#ebcb8b",
    "36": "#7fd1e0",
}


def width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def words(screen: str) -> Iterator[str]:
    """Each word is placed at its own column, so the picture aligns in any font."""
    row, column, colour = 0, 0, COLOURS["0"]
    for codes, text in re.findall(r"\x1b\[([\d;]*)m|(\n| +|[^\x1b\n ]+)", screen):
        if not text:
            for code in codes.split(";"):
                is_reset_of_nothing = code == "39" and colour in (COLOURS["1"], COLOURS["2"])
                colour = colour if is_reset_of_nothing else COLOURS.get(code, colour)
        elif text == "\n":
            row, column = row + 1, 0
        else:
            if text.strip():
                x, y = MARGIN + column * CELL, MARGIN + (row + 0.75) * LINE
                yield f'<text x="{x:.1f}" y="{y:.0f}" fill="{colour}">{escape(text)}</text>'
            column += width(text)


def main() -> None:
    screen = sys.stdin.read().rstrip()
    size = f'width="{COLUMNS * CELL + 2 * MARGIN:.0f}" height="{(screen.count(chr(10)) + 1) * LINE + 2 * MARGIN}"'
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="DejaVu Sans Mono, Menlo, monospace" font-size="14">'
    )
    print(f'<rect {size} rx="8" fill="#1f2430"/>', *words(screen), "</svg>", sep="\n")


if __name__ == "__main__":
    main()
