"""Reading the letters in a drawing, whatever its ink and its scale.

A drawing is read only if all of it is known letters: no answer is better than a wrong one.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from math import gcd
from textwrap import dedent

_Pixels = list[str]
"""Rows, or columns, of `#` for ink and `.` for paper."""
_USUAL_PAPER = frozenset(". _-0·░⬛\xa0")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\ufe0e\ufe0f]")  # colours, and an emoji's style
_SMALL_HEIGHT, _SMALL_PITCH = 6, 5
_LARGE_HEIGHT = 10
# A wider gap could be a letter that is missing.
_MAX_GAP = 4
_MIN_MESSAGE_LENGTH = 5
_MAX_PIXELS = 1_000_000


def read_letters(art: str) -> str | None:
    """Return the letters that `art` spells in either of the site's fonts, or None."""
    rows = dedent(_INVISIBLE.sub("", art)).strip("\n").split("\n")
    if not any(row[1::2].strip() for row in rows):  # its pixels were joined with spaces
        rows = [row[::2] for row in rows]
    heights = (_SMALL_HEIGHT, _LARGE_HEIGHT)
    readings = {_read(pixels, height) for pixels in _inkings(rows) for height in heights} - {None}
    return readings.pop() if len(readings) == 1 else None


def read_either_way(art: str) -> tuple[str, str] | None:
    """Return the letters and the upright drawing. Its rows may be columns, or its y go upwards."""
    rows = art.split("\n")
    width = max(map(len, rows))
    if len(rows) * width > _MAX_PIXELS:
        return None
    columns = _transposed([row.ljust(width) for row in rows])
    for lines in (rows, columns, rows[::-1], columns[::-1]):
        if letters := read_letters(upright := "\n".join(lines)):
            return letters, upright
    return None


def _inkings(rows: list[str]) -> Iterator[_Pixels]:
    """Yield the drawing's pixels for each likely choice of the characters that are its paper."""
    counts, width = Counter("".join(rows)), max(map(len, rows))
    for paper in (_USUAL_PAPER, *({symbol} for symbol, _ in counts.most_common(2))):
        # Spaces at the end of a row get trimmed, even where they are the ink.
        filler = " " if " " in counts else min(paper)
        yield [
            "".join("." if c in paper else "#" for c in row.ljust(width, filler)) for row in rows
        ]


def _read(pixels: _Pixels, height: int) -> str | None:
    """Return the letters, if they are in the font of that height."""
    rows = _trimmed(pixels)
    scale, rest = divmod(len(rows), height)
    if rest or not scale or _repeats(rows) % scale:
        return None
    columns = _trimmed(_transposed(rows[::scale]))
    columns = columns[:: _repeats(columns)]
    return _spelt_by(columns) or _spelt_despite_specks(columns)


def _spelt_by(columns: _Pixels) -> str | None:
    letters, at = "", 0
    font = _font(len(columns[0]))
    while at < len(columns):
        glyph = next((g for g in font if tuple(columns[at : at + len(g)]) == g), None)
        if glyph is None:
            return None
        letters += font[glyph]
        end = at + len(glyph)
        at = next((n for n in range(end, len(columns)) if "#" in columns[n]), len(columns))
        # Only a letter that fills its cell, as Y does, may touch the next one.
        touches = at == end < len(columns) and len(glyph) != _SMALL_PITCH
        if touches or at - end > _MAX_GAP:
            return None
    return letters


def _spelt_despite_specks(columns: _Pixels) -> str | None:
    """Read a whole message in which an off-by-one has left ink between the letters."""
    if len(columns[0]) != _SMALL_HEIGHT:
        return None
    blank = "." * _SMALL_HEIGHT
    for cells in (columns, [blank, *columns]):  # the letter I begins with a blank column
        wiped = [blank if n % _SMALL_PITCH == _SMALL_PITCH - 1 else c for n, c in enumerate(cells)]
        letters = _spelt_by(_trimmed(wiped)) or ""
        if len(letters) >= _MIN_MESSAGE_LENGTH and len(letters) * _SMALL_PITCH >= len(cells):
            return letters
    return None


@cache
def _font(height: int) -> dict[tuple[str, ...], str]:
    """Return the font's letters by their columns, the widest first."""
    from advent_of_code_ocr.characters import ALPHABET_6
    from aococr.resources import read_resource

    size = (height, 4 if height == _SMALL_HEIGHT else 6)
    drawn = [(letter, list(map("".join, rows))) for letter, rows in read_resource(size)]
    if height == _SMALL_HEIGHT:  # this one's Y is cut to four columns, as a narrow screen cuts it
        drawn += [(letter, art.split("\n")) for art, letter in ALPHABET_6.items()]
    glyphs = {tuple(_trimmed(_transposed(rows))): letter for letter, rows in drawn}
    return dict(sorted(glyphs.items(), key=lambda item: -len(item[0])))


def _transposed(lines: Sequence[str]) -> _Pixels:
    return ["".join(pixels) for pixels in zip(*lines, strict=True)]


def _trimmed(lines: _Pixels) -> _Pixels:
    inked = [number for number, line in enumerate(lines) if "#" in line]
    return lines[inked[0] : inked[-1] + 1] if inked else []


def _repeats(lines: _Pixels) -> int:
    """Return the scale: the greatest number of times that every line is repeated."""
    return gcd(*(len(list(run)) for _, run in groupby(lines)))
