"""What `aoc init` found, passed over and wrote."""

from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import Any

from aoc.actions.init import Adoption, FoundDay
from aoc.cli.terminal.lines import Line, bold, dim
from aoc.cli.terminal.screen import Screen
from aoc.puzzles.units import counted
from aoc.storage.text import shown
from aoc.workspace.habits import FUNCTIONS, SCRIPT

_PATHS_SHOWN = 2
_KIND_WORDS = {SCRIPT: "to run as a script", FUNCTIONS: "to call as functions"}


def show(screen: Screen, adoption: Adoption) -> None:
    years = groupby(adoption.days, lambda day: day.puzzle.year)
    rows = [_year_row(year, list(days)) for year, days in years]
    screen.print(bold("Found"), *screen.columns(rows, "  <  <  <  <  <"))
    if adoption.passed_over:
        passed_over = adoption.passed_over
        room = screen.width - max(map(len, passed_over)) - 4
        rows = [[reason, dim(_some(names, room))] for reason, names in passed_over.items()]
        screen.print(bold("Passed over"), *screen.columns(rows, "  <  <"))
    name = shown(adoption.path)
    if adoption.added:
        heading = f"Added to {name}" if adoption.is_written else f"Would add to {name}"
        screen.print(bold(heading), *(f"  {line}" for line in adoption.added.splitlines()))
    else:
        screen.print(f"Nothing to add to {name}.")
    screen.conclude(adoption.notes, [])
    if adoption.is_written or not adoption.added:
        screen.print("Next: `aoc run --all`.")
        if adoption.settings.keys() & {"solutions", "part1_file", "part2_file", "days"}:
            screen.print("If an answer is not read right, `aoc learn` works out how to.")


def as_json(adoption: Adoption) -> dict[str, Any]:
    root = adoption.path.parent

    def name(path: Path | None) -> str | None:
        if path is None:
            return None
        return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()

    return {
        "path": str(adoption.path),
        "written": adoption.is_written,
        "settings": adoption.settings,
        "added": adoption.added,
        "days": [
            {
                "year": day.puzzle.year,
                "day": day.puzzle.day,
                "part1_file": name(day.files[0]),
                "part2_file": name(day.files[1]),
                "kind": day.kind,
                "variants": day.variants,
                "input": name(day.input),
                "has_input": day.has_input,
            }
            for day in adoption.days
        ],
        "passed_over": adoption.passed_over,
        "notes": adoption.notes,
    }


def _year_row(year: int, days: list[FoundDay]) -> list[Line]:
    kinds = Counter(day.kind for day in days)
    shapes = [f"{kinds[kind]} {word}" for kind, word in _KIND_WORDS.items() if kinds[kind]]
    variants = sum(len(day.variants) for day in days)
    return [
        str(year),
        counted(len(days), "day"),
        ", ".join(shapes),
        counted(sum(day.has_input for day in days), "input"),
        counted(variants, "variant") if variants else "",
    ]


def _some(names: list[str], room: int) -> str:
    """The first few, as far as they fit."""
    for count in range(_PATHS_SHOWN, 0, -1):
        more = f" and {len(names) - count} more" if len(names) > count else ""
        if len(text := ", ".join(names[:count]) + more) <= room:
            break
    return text
