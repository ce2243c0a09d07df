"""The style and the shapes that the README's pictures share. All measures are in pixels.

A picture has a dark background of its own. An image cannot learn which of GitHub's themes is on,
and this reads well in all of them.
"""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from aoc.core import files
from aoc.core.formatting import display_path
from aoc.errors import SetupError

WIDTH, MARGIN = 820, 14
NIGHT, TILE, EMPTY_TILE, BORDER = "#0f1424", "#1e2742", "#141a2e", "#39446a"
BRIGHT, PLAIN, FAINT = "#f2f4fa", "#c6cde0", "#8792b3"
GOLD, SILVER, GREEN = "#ffd54a", "#b9c3de", "#4cc38a"
BLUE, RED, VIOLET = "#5aa9f0", "#ff7a6b", "#b692f6"


class Picture:
    """A picture's file. Making one checks that a file of that name is this command's own."""

    def __init__(self, path: Path, command: str) -> None:
        self.path = path
        self._signature = f"<!-- Drawn by {command}, which will draw over any change. -->"
        if path.exists() and self._signature.encode() not in files.content_of(path):
            raise SetupError(f"{display_path(path)} was not drawn by {command}.", "Move it away.")

    def write(self, label: str, height: float, shapes: Iterable[str]) -> bool:
        """Draw the shapes on the background, and return whether that changed the file."""
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height:g}" '
            f'viewBox="0 0 {WIDTH} {height:g}" role="img" aria-label="{escape(label)}" '
            f'font-family="Helvetica, Arial, sans-serif" font-size="11" fill="{PLAIN}">'
        )
        card = box(0.5, 0.5, WIDTH - 1, height - 1, NIGHT, rx=8, stroke=BORDER)
        data = "\n".join([opening, self._signature, card, *shapes, "</svg>", ""]).encode()
        if data == files.content_of(self.path).replace(b"\r\n", b"\n"):  # as git may check it out
            return False
        files.replace(self.path, data)
        return True


def element(name: str, content: str = "", **attributes: object) -> str:
    """Return an element around content that is already safe. `_` in a name stands for `-`."""
    pairs = "".join(
        f' {key.replace("_", "-")}="{round(value, 1) if isinstance(value, float) else value}"'
        for key, value in attributes.items()
    )
    return f"<{name}{pairs}>{content}</{name}>" if content else f"<{name}{pairs}/>"


def box(x: float, y: float, width: float, height: float, fill: str, **attributes: object) -> str:
    return element("rect", "", x=x, y=y, width=width, height=height, fill=fill, **attributes)


def text(x: float, y: float, words: str, **attributes: object) -> str:
    return element("text", safe(words), x=x, y=y, **attributes)


def safe(words: str) -> str:
    return escape("".join(filter(str.isprintable, words)), quote=False)


def heading(top: float, year: int, summary: str, remark: str) -> list[str]:
    """Return the line above a year's picture: the year and a summary, and a remark at the right."""
    return [
        text(MARGIN, top + 28, str(year), font_size=20, font_weight="bold", fill=GREEN),
        text(MARGIN + 64, top + 27, summary, font_size=13, fill=BRIGHT),
        text(WIDTH - MARGIN, top + 27, remark, text_anchor="end", fill=FAINT),
    ]
