"""Changing an examples file, around the user's own edits and comments. Examples count from 1."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from aoc.core import files
from aoc.core.case import Case
from aoc.core.formatting import display_path, pluralize
from aoc.core.puzzle import PARTS
from aoc.core.text import editable, normalise
from aoc.errors import SetupError
from aoc.workspace.examples import ONLY_PART_2, read_examples

BLANK = """\
# Paste the example between the quotes, and take the # off each answer that you know.
[[example]]
input = '''
'''
# part1 = 0
# part2 = 0
"""
_HEADER = re.compile(r"""\s*\[\[\s*["']?example["']?\s*\]\]""")


def write_examples(path: Path, examples: Sequence[Case]) -> None:
    """Append guessed examples, or merge each into an earlier guessed one with the same input."""
    _extend(path, [case._replace(guessed=frozenset(PARTS)) for case in examples])


def add_example(path: Path, case: Case) -> int:
    """Add an example of the user's own, making the file if need be, and return its number.

    It takes the place of an empty example, or of one with the same input and parameters.
    """
    present = [] if files.content_of(path) == BLANK.encode() else read_examples(path)
    for number, old in enumerate(present, 1):
        is_same = (old.text, old.params) == (case.text, case.params)
        # A guessed answer that is not given again must not come to look like the user's own.
        keeps_guess = (old.guessed & old.expected.keys()) - case.expected.keys()
        if (is_same and not keeps_guess) or not (old.text or old.expected):
            if not is_same:
                _change(path, number, lambda table: table.update(input=_toml_text(case.text)))
            amend_example(path, number, case.expected, case.params)
            confirm_example(path, number)
            return number
    _extend(path, [case])
    return len(present) + 1


def amend_example(
    path: Path, number: int, answers: Mapping[int, str], params: Mapping[str, Any]
) -> None:
    """Set those answers and parameters, and leave the example's others as they are."""

    def amend(table: Any) -> None:
        table.update(_toml_answers(answers))
        if params and "params" not in table:
            table["params"] = tomlkit.inline_table()
        for name, value in params.items():
            table["params"][name] = value

    _change(path, number, amend)


def confirm_example(path: Path, number: int) -> None:
    """Mark an example as neither guessed nor skipped."""

    def confirm(table: Any) -> None:
        for key in ("guessed", "skip"):
            if key in table and table.value.item(key).trivia.comment:
                table[key] = False  # the line stays, for the comment's sake
            else:
                table.pop(key, None)

    _change(path, number, confirm)


def confirm_part_1(path: Path, number: int) -> None:
    """Mark an example as one of which only part 2's answer is a guess."""
    _change(path, number, lambda table: table.update(guessed=ONLY_PART_2))


def skip_example(path: Path, number: int) -> None:
    """Mark an example as one that does not apply."""
    _change(path, number, lambda table: table.update(skip=True))


def drop_example(path: Path, number: int) -> None:
    """Remove an example. Every line that is a comment stays in the file."""
    require_example(path, number)

    def drop(text: str) -> str:
        excerpt = _excerpt_of(text, number)
        if excerpt is None:
            document: Any = editable(text)
            del document["example"][number - 1]
            return tomlkit.dumps(document)
        before = excerpt.before + "".join(filter(_is_comment, excerpt.statements))
        if not excerpt.after.strip():
            return before.rstrip("\n") + "\n" if before.strip() else ""
        has_gap = not before or before.endswith("\n\n")
        return before + (excerpt.after.lstrip("\n") if has_gap else excerpt.after)

    files.edit(path, drop)


def require_example(path: Path, number: int) -> None:
    """Raise unless the file has an example with this number."""
    count = len(read_examples(path))
    if not 1 <= number <= count:
        has = f"{display_path(path)} has {pluralize(count, 'example')}"
        raise SetupError(f"There is no example {number}: {has}.", "`aoc example` lists them.")


def _extend(path: Path, examples: Sequence[Case]) -> None:
    """Add the examples to the file, which starts afresh if it is missing or still BLANK."""

    def add_all(text: str) -> str:
        document = editable("" if text == BLANK else text)
        for case in examples:
            if not (case.guessed and _merge(document, case)):
                _append(document, case)
        return tomlkit.dumps(document)

    if not files.create(path, add_all("").encode()):
        files.edit(path, add_all)


def _change(path: Path, number: int, change: Callable[[Any], None]) -> None:
    """Rewrite the file after calling `change` on that example's table."""
    require_example(path, number)

    def rewrite(text: str) -> str:
        excerpt = _excerpt_of(text, number)
        document: Any = editable("".join(excerpt.statements) if excerpt else text)
        change(document["example"][0 if excerpt else number - 1])
        new = tomlkit.dumps(document)
        return excerpt.before + new + excerpt.after if excerpt else new

    files.edit(path, rewrite)


def _merge(document: tomlkit.TOMLDocument, case: Case) -> bool:
    """Add the answers to a guessed example with the same input. Return whether there was one."""
    answers = _toml_answers(case.expected)
    for table in document.get("example", []):
        same = (normalise(table["input"]), table.get("params", {})) == (case.text, case.params)
        if same and table.get("guessed") is True and not answers.keys() & table.keys():
            table.update(answers)
            return True
    return False


def _append(document: tomlkit.TOMLDocument, case: Case) -> None:
    tables: Any = document.setdefault("example", tomlkit.aot())
    entry: dict[str, object] = {"input": _toml_text(case.text), **_toml_answers(case.expected)}
    if case.params:
        params = tomlkit.inline_table()
        params.update(case.params)
        entry["params"] = params
    if case.guessed:
        entry["guessed"] = True
    if isinstance(tables, tomlkit.items.AoT) and tables and not tables.as_string().endswith("\n\n"):
        tables[-1].add(tomlkit.nl())
    tables.append(entry)


def _toml_text(text: str) -> object:
    if "'''" in text or not text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return tomlkit.value(f"'''\n{text}\n'''")


def _toml_answers(answers: Mapping[int, str]) -> dict[str, int | str]:
    return {
        f"part{part}": int(answer) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", answer) else answer
        for part, answer in answers.items()
    }


class _Excerpt(NamedTuple):
    """A file in three pieces. The middle one goes from `[[example]]` to its last value."""

    before: str
    statements: list[str]
    after: str


def _excerpt_of(text: str, number: int) -> _Excerpt | None:
    """Split the file round an example. Return None if they are inline, as in `example = [...]`."""
    statements = list(_statements(text))
    starts = [n for n, statement in enumerate(statements) if _HEADER.match(statement)]
    if not starts:
        return None
    start, end = starts[number - 1], [*starts, len(statements)][number]
    while _is_comment(statements[end - 1]) or not statements[end - 1].strip():
        end -= 1
    return _Excerpt("".join(statements[:start]), statements[start:end], "".join(statements[end:]))


def _is_comment(statement: str) -> bool:
    return statement.lstrip().startswith("#")


def _statements(text: str) -> Iterator[str]:
    """Yield the file's lines, except that a value of several lines comes in one piece."""
    statement = ""
    for line in text.removesuffix("\n").split("\n"):
        statement += f"{line}\n"
        try:
            tomllib.loads(statement)
        except tomllib.TOMLDecodeError:
            continue
        yield statement
        statement = ""
    if statement:
        yield statement
