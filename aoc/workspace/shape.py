"""Reading a file's habits from its source."""

from pathlib import Path

from aoc.workspace.habits import SCRIPT, Habits


def habits_of(path: Path, parts: tuple[int, ...], stated: Habits) -> Habits:
    return Habits(kind=SCRIPT).overridden_by(stated)
