"""Paths with fields in them, such as `{year}/day{day:02}/part{part}.py`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from aoc.core.files import names_in
from aoc.core.puzzle import Puzzle

# Each field has the name of its group, and the regular expression that it matches.
_FIELDS = {
    "{year}": ("year", "[0-9]{4}"),
    "{yy}": ("yy", "[0-9]{2}"),
    "{day}": ("day", "[1-9][0-9]?"),
    "{day:02}": ("padded", "[0-9]{2}"),
    "{part}": ("part", "[12]"),
    "{letter}": ("letter", "[ab]"),
    "{variant}": ("variant", r"\w[\w-]*"),
}
_PARTS = {"1": 1, "a": 1, "2": 2, "b": 2}
_PIECE = re.compile(r"(\{[^{}]*\}|[{}*])")
FIELD_NAMES = tuple(_FIELDS)


class Match(NamedTuple):
    """A path that fits a pattern, with what its fields say. A field that it lacks is None."""

    path: Path
    year: int | None
    day: int | None
    part: int | None
    variant: str | None


class Pattern:
    """A path below a root, with `/` between its folders. `*` stands for any text in a name.

    Raises ValueError, with the field, if it has one that is not known.
    """

    def __init__(self, text: str) -> None:
        self.text = text.replace("\\", "/").removeprefix("./")
        for piece in _PIECE.findall(self.text):
            if piece != "*" and piece not in _FIELDS:
                raise ValueError(piece)
        self.has_year = "{year}" in text or "{yy}" in text
        self.has_day = "{day" in text
        self.has_part = "{part}" in text or "{letter}" in text
        self.has_variant = "{variant}" in text

    def __repr__(self) -> str:
        return f"Pattern({self.text!r})"

    def find(self, root: Path) -> Iterator[Match]:
        """Yield the files and folders under `root` that fit the pattern, in order."""
        names = [""]
        for segment in self.text.split("/"):
            if _PIECE.search(segment):
                fits = re.compile(_regex(segment)).fullmatch
                names = [
                    f"{name}{entry}/"
                    for name in names
                    for entry in names_in(os.path.join(root, name))
                    if fits(entry)
                ]
            else:
                names = [f"{name}{segment}/" for name in names]
        for name in names:
            if (match := self.match(root, name[:-1])) and os.path.exists(match.path):
                yield match

    def match(self, root: Path, name: str) -> Match | None:
        """Return the match for `name`, a path relative to `root` with `/` in it, if it fits."""
        found = re.fullmatch(_regex(self.text), name)
        if found is None:
            return None
        fields = found.groupdict()
        years = {int(fields[key]) % 100 + 2000 for key in ("year", "yy") if key in fields}
        days = {int(fields[key]) for key in ("day", "padded") if key in fields}
        if len(years) > 1 or len(days) > 1:
            return None
        year = int(fields["year"]) if "year" in fields else min(years, default=None)
        part = _PARTS.get(fields.get("part") or fields.get("letter", ""))
        return Match(root / name, year, min(days, default=None), part, fields.get("variant"))

    def path(self, root: Path, puzzle: Puzzle, part: int = 1, slug: str = "") -> Path:
        """Return the puzzle's path. A `*` becomes what exists there already, or else `slug`."""
        path = root
        for segment in Path(os.path.expanduser(fill(self.text, puzzle, part))).parts:
            if "*" in segment:
                fits = re.compile(_regex(segment)).fullmatch
                new = segment.replace("*", slug or puzzle.stem)
                segment = next(filter(fits, names_in(path)), new)
            path /= segment
        return path


def fill(text: str, puzzle: Puzzle | None, part: int = 1, variant: str = "") -> str:
    """Return any text, which need not be a path, with a pattern's fields filled in."""
    date = {**puzzle._asdict(), "yy": f"{puzzle.year % 100:02}"} if puzzle else {}
    return text.format(**date, part=part, letter="ab"[part - 1], variant=variant)


def _regex(text: str) -> str:
    pieces: list[str] = []
    for piece in filter(None, _PIECE.split(text)):
        if piece in ("*", "{variant}") and pieces and pieces[-1].startswith("(?P"):
            pieces.append("(?![0-9])")  # so that `day{day}*` does not read day 12 as day 1
        if piece == "*":
            pieces.append("[^/]*")
        elif piece in _FIELDS:
            name, expression = _FIELDS[piece]
            group = f"(?P<{name}>{expression})"
            pieces.append(f"(?P={name})" if group in pieces else group)
        else:
            pieces.append(re.escape(piece))
    return "".join(pieces)
