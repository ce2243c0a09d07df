"""Taking examples from a puzzle's page into its examples file."""

from collections.abc import Iterable
from pathlib import Path

from aoc.core import files
from aoc.core.case import Case, CaseKind
from aoc.core.puzzle import Puzzle
from aoc.core.text import normalise
from aoc.examples.editor import write_examples
from aoc.extract import guess
from aoc.site.client import reference_examples
from aoc.site.pages import PuzzlePage, parse_html
from aoc.workspace.examples import read_examples

# aocd-example-parser gives these as the answer where an example draws a picture and no letters.
_PLACEHOLDERS = ("□", "⟋", "CRT")


def add_examples(path: Path, puzzle: Puzzle, page: PuzzlePage, parts: Iterable[int]) -> list[Case]:
    """Add the page's examples for those `parts` that the file has none for, and return them."""
    with files.locked(path):
        present = read_examples(path)
        wanted = {part for part in parts if not any(part in case.expected for case in present)}
        if not wanted:
            return []
        found = []
        for case in _examples_on(puzzle, page):
            if expected := {part: text for part, text in case.expected.items() if part in wanted}:
                found.append(case._replace(expected=expected))
        if found:
            write_examples(path, found)
    return found


def example_answers(puzzle: Puzzle, page: PuzzlePage) -> set[str]:
    """Return the values that the page gives, or seems to give, as the results of its examples."""
    html = "".join(page.articles)
    answers = {answer for case in _examples_on(puzzle, page) for answer in case.expected.values()}
    answers |= {each for example in guess(html) for each in example[1:] if each}
    # The site emphasises a result as code. In a block, emphasis only points at something.
    emphasised = parse_html(html).select(":not(pre) > code > em, em > code")
    return answers | {tag.get_text().strip() for tag in emphasised}


def code_blocks(page: PuzzlePage) -> list[str]:
    """Return the text of the page's <pre> blocks, in order, as a solution would get it."""
    blocks = parse_html("".join(page.articles)).select("pre")
    return [normalise(block.get_text()) for block in blocks]


def _examples_on(puzzle: Puzzle, page: PuzzlePage) -> list[Case]:
    """Return the examples that aocd-example-parser knows, or else those of `aoc.extract`."""
    html = "".join(page.articles)
    rows = reference_examples(puzzle, html)
    if rows is None:
        rows = [(example.input, example.part1, example.part2, None) for example in guess(html)]
    blank = Case(CaseKind.EXAMPLE, name="", text="", guessed=True)
    return [
        blank._replace(text=normalise(text), expected=_expected(first, second), params=params or {})
        for text, first, second, params in rows
    ]


def _expected(*answers: str | None) -> dict[int, str]:
    by_part = enumerate(answers, start=1)
    return {part: answer for part, answer in by_part if answer and answer not in _PLACEHOLDERS}
