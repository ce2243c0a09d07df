"""Taking examples from a puzzle's page into its examples file."""

from collections.abc import Iterable
from pathlib import Path

from aoc.core import files
from aoc.core.case import Case
from aoc.core.puzzle import Puzzle
from aoc.core.text import normalise
from aoc.engine.page_examples import examples_on
from aoc.examples.editor import write_examples
from aoc.site.pages import PuzzlePage, parse_html
from aoc.workspace.examples import read_examples


def add_examples(path: Path, puzzle: Puzzle, page: PuzzlePage, parts: Iterable[int]) -> list[Case]:
    """Add the page's examples for those `parts` that the file has none for, and return them."""
    with files.locked(path):
        present = read_examples(path)
        wanted = {part for part in parts if not any(part in case.expected for case in present)}
        if not wanted:
            return []
        found = []
        for case in examples_on(puzzle, page):
            if expected := {part: text for part, text in case.expected.items() if part in wanted}:
                found.append(case._replace(expected=expected))
        if found:
            write_examples(path, found)
    return found


def code_blocks(page: PuzzlePage) -> list[str]:
    """Return the text of the page's <pre> blocks, in order, as a solution would get it."""
    blocks = parse_html("".join(page.articles)).select("pre")
    return [normalise(block.get_text()) for block in blocks]
