"""`aoc example`: listing a day's examples beside the page's code blocks, and changing them."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from aoc.core import files
from aoc.core.case import Case, CaseKind
from aoc.core.formatting import display_path, pluralize
from aoc.core.puzzle import Puzzle
from aoc.core.text import normalise, read_file
from aoc.engine.context import Context
from aoc.engine.fetching import page_to_read
from aoc.engine.selection import select_puzzle
from aoc.errors import AocError, SetupError, contradiction
from aoc.examples import editor
from aoc.examples.from_page import code_blocks
from aoc.terminal import options
from aoc.terminal.flags import parse_params
from aoc.terminal.paste import read_pasted
from aoc.terminal.results import one_line
from aoc.terminal.screen import Line, Screen, Span, bold, clipped, dim
from aoc.workspace.examples import read_examples

_MAX_LINES = 4
# A name with a suffix, or a path from a folder. If it is missing, that is a mistake and no example.
_LIKE_A_PATH = re.compile(r".*\w\.[A-Za-z]{2,5}|(?:~|\.\.?|[A-Za-z]:|[A-Za-z][\w.-]*)?[/\\]\w.*")


def command(
    call: typer.Context,
    day: options.Day = None,
    year: options.Year = None,
    add: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BLOCK|FILE|TEXT|-", help="Add a code block, a file, a text or standard input."
        ),
    ] = None,
    part1: Annotated[str | None, typer.Option(metavar="X", help="Its answer to part 1.")] = None,
    part2: Annotated[str | None, typer.Option(metavar="X", help="Its answer to part 2.")] = None,
    params: Annotated[
        list[str] | None,
        typer.Option("--param", metavar="K=V", help="A parameter of it. May be repeated."),
    ] = None,
    confirm: Annotated[
        list[int] | None,
        typer.Option(min=1, metavar="N", help="Vouch for this example, with any answers given."),
    ] = None,
    skip: Annotated[
        list[int] | None,
        typer.Option(min=1, metavar="N", help="Keep this example, but do not run it."),
    ] = None,
    drop: Annotated[
        list[int] | None, typer.Option(min=1, metavar="N", help="Remove this example.")
    ] = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Download the page again.")] = False,
    as_json: options.Json = False,
) -> int:
    """List a day's examples and its page's code blocks, or change the examples.

    \b
    Examples:
      aoc example 8
      aoc example 8 --drop 1 --add 3 --part2 6
      aoc example 21 --confirm 1 --param steps=6
      aoc example 24 --skip 2 --skip 3
    """
    screen, context = options.begin(call, day, as_json=as_json, empty_json={"examples": []})
    workspace = context.require_workspace("Keeping examples")
    puzzle = select_puzzle(context, day, year)
    path = workspace.examples_path(puzzle)
    changes = _Changes(
        answers=_parse_answers(part1, part2),
        params=parse_params(params or ()),
        texts=[_text_to_add(screen, context, puzzle, word, refresh) for word in add or ()],
        confirm=sorted(set(confirm or ())),
        skip=sorted(set(skip or ())),
        drop=sorted(set(drop or ())),
    )
    with files.locked(path):
        sentences = _apply(path, changes)
    for sentence in sentences:
        screen.say(sentence, "green")
    examples = read_examples(path)
    blocks = [] if sentences else _blocks_to_list(context, puzzle, refresh)
    if not as_json:
        _show(screen, puzzle, path, examples, blocks)
    return screen.conclude(context.notes.take(), record=_json_of(puzzle, path, examples, blocks))


class _Changes(NamedTuple):
    """The changes that the flags ask for. Examples are numbered as they are before any change."""

    texts: Sequence[str]
    """The texts of the examples to add."""
    answers: Mapping[int, str]
    params: Mapping[str, Any]
    confirm: Sequence[int]
    skip: Sequence[int]
    drop: Sequence[int]


def _parse_answers(first: str | None, second: str | None) -> dict[int, str]:
    answers = {part: text.strip() for part, text in ((1, first), (2, second)) if text is not None}
    for part, answer in answers.items():
        if not answer or not answer.replace("\n", "").isprintable():
            raise SetupError(f"--part{part} is empty, or not text.", "Give the example's answer.")
    return answers


def _text_to_add(screen: Screen, context: Context, puzzle: Puzzle, word: str, refresh: bool) -> str:
    """Return the text that `--add` names: standard input, a code block, a file or itself."""
    if word == "-":
        return read_pasted(screen, "example")
    if not re.fullmatch("[0-9]{1,9}", word):
        path = context.folder / os.path.expanduser(word)
        if os.path.lexists(path):
            return read_file(path)
        if _LIKE_A_PATH.fullmatch(word):
            remedy = "Check the path. If that is the example's text, paste it after `--add -`."
            raise SetupError(f"Cannot read {word}: there is no such file.", remedy)
        if word.isidentifier():
            context.notes.add(f"There is no file `{word}`, so that word is the example's text.")
        return normalise(word)
    blocks = code_blocks(page_to_read(context, puzzle, None, refresh))
    if not 1 <= int(word) <= len(blocks):
        raise SetupError(
            f"There is no block {word}: the page has {pluralize(len(blocks), 'code block')}.",
            f"`aoc example {puzzle.selector} --refresh` lists them anew. For a file, "
            f"write ./{word}.",
        )
    return blocks[int(word) - 1]


def _apply(path: Path, changes: _Changes) -> list[str]:
    """Make the changes, or none if one is wrong, and return a sentence for each."""
    before = read_examples(path)
    amended = _check(path, before, changes)
    done = []
    if amended:
        editor.amend_example(path, amended, changes.answers, changes.params)
        done.append(f"Changed example {amended}.")
    for number in changes.confirm:
        editor.confirm_example(path, number)
        case = before[number - 1]
        state = "is confirmed" if case.guessed else "runs again" if case.skip else "was no guess"
        done.append(f"Example {number} {state}.")
    for number in changes.skip:
        editor.skip_example(path, number)
        done.append(f"Example {number} is skipped, until you confirm it.")
    for number in reversed(changes.drop):
        editor.drop_example(path, number)
    done += [f"Dropped example {number}." for number in changes.drop]
    if changes.drop and changes.drop[0] <= len(before) - len(changes.drop):
        done[-1] += " Those after it have moved up."
    for text in changes.texts:
        case = Case(CaseKind.EXAMPLE, "", text, changes.answers, params=changes.params)
        present = read_examples(path)
        number = editor.add_example(path, case)
        if number <= len(present) and present[number - 1].text:
            done.append(f"Example {number} had that text already, and is now as you gave it.")
        else:
            done.append(f"Added example {number}.")
    return done


def _check(path: Path, examples: list[Case], changes: _Changes) -> int | None:
    """Raise if a change is wrong. Return the number of the existing example to amend, if any."""
    flags: dict[int, str] = {}
    for name in ("confirm", "skip", "drop"):
        for number in getattr(changes, name):
            editor.require_example(path, number)
            if number in flags:
                raise contradiction(flags[number], f"--{name} {number}")
            flags[number] = f"--{name} {number}"
    if not all(text.strip() for text in changes.texts):
        raise SetupError("The example to add is empty.", "Give its text in a file, or a block.")
    if len(changes.texts) == 1 or not (changes.answers or changes.params):
        return None
    if len(changes.confirm) == 1 and not changes.texts:
        return changes.confirm[0]
    if len(examples) == 1 and examples[0].text and not (changes.drop or changes.texts):
        return 1
    raise SetupError(
        f"It is not clear which example of {display_path(path)} that is for.",
        "Give one `--add BLOCK` for a new one, or one `--confirm N` for one that is there.",
    )


def _blocks_to_list(context: Context, puzzle: Puzzle, refresh: bool) -> list[str]:
    """Return the page's code blocks, or none, with a note, if the page cannot be had."""
    try:
        return code_blocks(page_to_read(context, puzzle, None, refresh))
    except AocError as error:
        context.notes.add(f"The page's code blocks cannot be listed. {error}")
        return []


def _json_of(puzzle: Puzzle, path: Path, examples: list[Case], blocks: list[str]) -> dict[str, Any]:
    return {
        **puzzle._asdict(),
        "path": str(path),
        "examples": [
            {
                "number": number,
                "text": case.text,
                "part1": case.expected.get(1),
                "part2": case.expected.get(2),
                "params": json.loads(json.dumps(case.params, default=str)),  # TOML has dates
                "guessed": bool(case.guessed),
                "skip": case.skip,
            }
            for number, case in enumerate(examples, 1)
        ],
        "blocks": [{"number": number, "text": text} for number, text in enumerate(blocks, 1)],
    }


def _show(
    screen: Screen, puzzle: Puzzle, path: Path, examples: list[Case], blocks: list[str]
) -> None:
    screen.print([bold(str(puzzle)), dim(f"  {display_path(path)}")])
    for case in examples:
        facts = [f"part {part}: {one_line(answer)}" for part, answer in case.expected.items()]
        facts = [*(facts or ["no answer"]), *(f"{k}={v!r}" for k, v in case.params.items())]
        guessed = "  part 2 guessed" if case.guessed == {2} else "  guessed" * bool(case.guessed)
        marks = Span(guessed + "  skipped" * case.skip, "yellow")
        screen.print("", [bold(case.label), "  ", "  ".join(facts), marks])
        screen.print(*_preview(case.text, screen.width))
    if not examples:
        screen.print("", "There is no example yet.")
    for number, text in enumerate(blocks, 1):
        uses = ", ".join(case.label for case in examples if case.text == text)
        in_use = dim(f"  in use as {uses}") if uses else ""
        screen.print("", [Span(f"block {number}", "cyan"), in_use])
        screen.print(*_preview(text, screen.width))
    if blocks or not examples:
        source = "BLOCK" if blocks else "FILE"
        screen.print("")
        screen.say(f"Add one with `aoc example {puzzle.selector} --add {source} --part1 X`.", "dim")


def _preview(text: str, width: int) -> list[Line]:
    if not text:
        return [dim("    (empty)")]
    lines = text.split("\n")
    count = len(lines) if len(lines) <= _MAX_LINES else _MAX_LINES - 1
    start: list[Line] = []
    for line in lines[:count]:
        cut = clipped(line, width - 6)
        start.append([f"    {cut}", dim("…") if cut != line else ""])
    if count < len(lines):
        start.append(dim(f"    … {pluralize(len(lines) - count, 'more line')}"))
    return start
