"""The examples on a puzzle's page, and the values that it gives as their results."""

from aoc.core.case import Case, CaseKind
from aoc.core.puzzle import PARTS, Puzzle
from aoc.core.text import normalise
from aoc.extract import guess
from aoc.site.client import reference_examples
from aoc.site.pages import PuzzlePage, parse_html

# aocd-example-parser gives these as the answer where an example draws a picture and no letters.
_PLACEHOLDERS = ("□", "⟋", "CRT")


def example_answers(puzzle: Puzzle, page: PuzzlePage) -> set[str]:
    """Return the values that the page gives, or seems to give, as the results of its examples."""
    html = "".join(page.articles)
    answers = {answer for case in examples_on(puzzle, page) for answer in case.expected.values()}
    answers |= {each for example in guess(html) for each in example[1:] if each}
    # The site emphasises a result as code. In a block, emphasis only points at something.
    emphasised = parse_html(html).select(":not(pre) > code > em, em > code")
    return answers | {tag.get_text().strip() for tag in emphasised}


def examples_on(puzzle: Puzzle, page: PuzzlePage) -> list[Case]:
    """Return the examples that aocd-example-parser knows, or else those of `aoc.extract`."""
    html = "".join(page.articles)
    rows = reference_examples(puzzle, html)
    if rows is None:
        rows = [(example.input, example.part1, example.part2, None) for example in guess(html)]
    blank = Case(CaseKind.EXAMPLE, name="", text="", guessed=frozenset(PARTS))
    return [
        blank._replace(text=normalise(text), expected=_expected(first, second), params=params or {})
        for text, first, second, params in rows
    ]


def _expected(*answers: str | None) -> dict[int, str]:
    by_part = enumerate(answers, start=1)
    return {part: answer for part, answer in by_part if answer and answer not in _PLACEHOLDERS}
