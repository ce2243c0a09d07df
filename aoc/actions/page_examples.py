"""Taking examples from a puzzle's page into its examples file."""

from collections.abc import Iterable
from pathlib import Path

from aoc.extract import guess
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.case import Case, CaseKind
from aoc.site.client import reference_examples
from aoc.site.pages import PuzzlePage
from aoc.storage.text import normalise
from aoc.workspace.examples import read_examples
from aoc.workspace.examples_writing import write_examples


def add_examples(path: Path, puzzle: Puzzle, page: PuzzlePage, parts: Iterable[int]) -> list[Case]:
    """Add the page's examples for those `parts` that the file has none for. Returns them."""
    present = read_examples(path)
    wanted = {part for part in parts if not any(part in case.expected for case in present)}
    found = []
    for case in _examples_on(puzzle, page) if wanted else []:
        if expected := {part: answer for part, answer in case.expected.items() if part in wanted}:
            found.append(case._replace(expected=expected))
    if found:
        write_examples(path, found)
    return found


def _examples_on(puzzle: Puzzle, page: PuzzlePage) -> list[Case]:
    html = "".join(page.articles)
    known = reference_examples(puzzle, html)
    rows = (
        [(example.input, example.part1, example.part2, None) for example in guess(html)]
        if known is None
        else known
    )
    return [
        Case(
            CaseKind.EXAMPLE,
            "",
            normalise(text),
            {part: answer for part, answer in ((1, first), (2, second)) if answer},
            params or {},
            guessed=True,
        )
        for text, first, second, params in rows
    ]
