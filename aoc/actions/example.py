"""Listing a day's examples beside the page's code blocks, and changing them."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from aoc.actions.context import Context
from aoc.actions.page_examples import code_blocks
from aoc.actions.read import page_to_read
from aoc.errors import AocError, SetupError, contradiction
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.case import Case, CaseKind
from aoc.puzzles.units import counted
from aoc.storage import files
from aoc.storage.text import read_file, shown
from aoc.workspace.examples import read_examples
from aoc.workspace.examples_writing import (
    add_example,
    amend_example,
    confirm_example,
    drop_example,
    require_example,
)


class Changes(NamedTuple):
    """Numbers are those that the examples have before any change."""

    text: str | None
    """That of an example to add."""
    answers: Mapping[int, str]
    params: Mapping[str, Any]
    confirm: int | None
    drop: int | None

    @property
    def are_none(self) -> bool:
        return self == (None, {}, {}, None, None)


def blocks_of(context: Context, puzzle: Puzzle, refresh: bool, notes: list[str]) -> list[str]:
    """The page's code blocks. A page that cannot be had is only a note."""
    try:
        return code_blocks(page_to_read(context, puzzle, None, refresh, notes))
    except AocError as error:
        notes.append(f"The page's code blocks cannot be listed. {error}")
        return []


def text_to_add(context: Context, puzzle: Puzzle, word: str, refresh: bool) -> str:
    """The text of the block that has this number, or else of the file that has this name."""
    if not re.fullmatch("[0-9]{1,9}", word):
        return read_file(context.folder / os.path.expanduser(word))
    blocks = code_blocks(page_to_read(context, puzzle, None, refresh, []))
    if not 1 <= int(word) <= len(blocks):
        raise SetupError(
            f"There is no block {word}: the page has {counted(len(blocks), 'code block')}.",
            f"`aoc example {puzzle.selector} --refresh` lists them anew. For a file, "
            f"write ./{word}.",
        )
    return blocks[int(word) - 1]


def parse_answers(first: str | None, second: str | None) -> dict[int, str]:
    answers = {part: text.strip() for part, text in ((1, first), (2, second)) if text is not None}
    for part, answer in answers.items():
        if not answer or not answer.replace("\n", "").isprintable():
            raise SetupError(f"--part{part} is empty, or not text.", "Give the example's answer.")
    return answers


def parse_params(words: Sequence[str]) -> dict[str, Any]:
    """A value is what TOML makes of it, and otherwise text."""
    params = {}
    for word in words:
        name, sign, value = word.partition("=")
        if not (sign and name.strip().isidentifier() and value.isprintable()):
            raise SetupError(f"--param cannot be `{word}`.", "Write it as in `--param steps=6`.")
        try:
            params[name.strip()] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            params[name.strip()] = value
    return params


def apply(path: Path, changes: Changes) -> list[str]:
    """Make the changes, or none if one is wrong. Returns a sentence for each."""
    with files.locked(path):
        return _apply(path, changes)


def _apply(path: Path, changes: Changes) -> list[str]:
    before = read_examples(path)
    amended = _check(path, before, changes)
    done = []
    if amended:
        amend_example(path, amended, changes.answers, changes.params)
        done.append(f"Changed example {amended}.")
    if changes.confirm:
        confirm_example(path, changes.confirm)
        is_guess = before[changes.confirm - 1].guessed
        done.append(f"Example {changes.confirm} {'is confirmed' if is_guess else 'was no guess'}.")
    if changes.drop:
        drop_example(path, changes.drop)
        later = " Those after it have moved up." if changes.drop < len(before) else ""
        done.append(f"Dropped example {changes.drop}.{later}")
    if changes.text is not None:
        case = Case(CaseKind.EXAMPLE, "", changes.text, changes.answers, changes.params)
        present = read_examples(path)
        number = add_example(path, case)
        if number <= len(present) and present[number - 1].text:
            done.append(f"Example {number} had that text already, and is now as you gave it.")
        else:
            done.append(f"Added example {number}.")
    return done


def _check(path: Path, examples: list[Case], changes: Changes) -> int | None:
    """Returns the number of the existing example that the answers and parameters are for."""
    for number in filter(None, (changes.confirm, changes.drop)):
        require_example(path, number)
    if changes.confirm and changes.confirm == changes.drop:
        raise contradiction(f"--confirm {changes.confirm}", f"--drop {changes.drop}")
    if changes.text is not None and not changes.text.strip():
        raise SetupError("The example to add is empty.", "Give its text in a file, or a block.")
    if changes.text is not None or not (changes.answers or changes.params):
        return None
    if changes.confirm:
        return changes.confirm
    if len(examples) == 1 and examples[0].text and not changes.drop:
        return 1
    raise SetupError(
        f"It is not clear which example of {shown(path)} that is for.",
        "Give `--add BLOCK` for a new one, or `--confirm N` for one that is there.",
    )
