"""A day's examples, and its page's code blocks."""

import json
from pathlib import Path
from typing import Any

from aoc.cli.terminal.lines import Line, Span, bold, clipped, dim
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.results import one_line
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.case import Case
from aoc.puzzles.units import counted
from aoc.storage.text import shown

_MOST_LINES = 4


def show(
    screen: Screen, puzzle: Puzzle, path: Path, examples: list[Case], blocks: list[str]
) -> None:
    screen.print([bold(str(puzzle)), dim(f"  {shown(path)}")])
    for case in examples:
        facts = [f"part {part}: {one_line(answer)}" for part, answer in case.expected.items()]
        facts = [*(facts or ["no answer"]), *(f"{k}={v!r}" for k, v in case.params.items())]
        guess = Span("  guessed" * case.guessed, "yellow")
        screen.print("", [bold(case.label), "  ", "  ".join(facts), guess])
        screen.print(*_start_of(case.text, screen.width))
    if not examples:
        screen.print("", "There is no example yet.")
    for number, text in enumerate(blocks, 1):
        uses = ", ".join(case.label for case in examples if case.text == text)
        screen.print("", [Span(f"block {number}", "cyan"), dim(f"  in use as {uses}" * bool(uses))])
        screen.print(*_start_of(text, screen.width))
    if blocks or not examples:
        source = "BLOCK" if blocks else "FILE"
        screen.print("")
        screen.say(f"Add one with `aoc example {puzzle.selector} --add {source} --part1 X`.", "dim")


def as_json(puzzle: Puzzle, path: Path, examples: list[Case], blocks: list[str]) -> dict[str, Any]:
    return {
        "year": puzzle.year,
        "day": puzzle.day,
        "path": str(path),
        "examples": [
            {
                "number": number,
                "text": case.text,
                "part1": case.expected.get(1),
                "part2": case.expected.get(2),
                "params": json.loads(json.dumps(case.params, default=str)),  # TOML has dates
                "guessed": case.guessed,
            }
            for number, case in enumerate(examples, 1)
        ],
        "blocks": [{"number": number, "text": text} for number, text in enumerate(blocks, 1)],
    }


def _start_of(text: str, width: int) -> list[Line]:
    if not text:
        return [dim("    (empty)")]
    lines = text.split("\n")
    count = len(lines) if len(lines) <= _MOST_LINES else _MOST_LINES - 1
    start: list[Line] = []
    for line in lines[:count]:
        cut = clipped(line, width - 6)
        start.append([f"    {cut}", dim("…" * (cut != line))])
    if count < len(lines):
        start.append(dim(f"    … {counted(len(lines) - count, 'more line')}"))
    return start
