"""Adding to an examples file, around the user's own edits and comments."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit

from aoc.puzzles.case import Case
from aoc.storage import files
from aoc.storage.text import normalise
from aoc.storage.toml import editable

BLANK = """\
# Paste the example between the quotes, and take the # off each answer that you know.
[[example]]
input = '''
'''
# part1 = 0
# part2 = 0
"""


def write_examples(path: Path, guesses: Sequence[Case]) -> None:
    """A guess joins an earlier guess with the same input, and is otherwise added at the end."""

    def add_all(text: str) -> str:
        document = editable("" if text == BLANK else text)
        for case in guesses:
            _add(document, case)
        return tomlkit.dumps(document)

    files.edit(path, add_all)


def _add(document: tomlkit.TOMLDocument, case: Case) -> None:
    answers = {f"part{part}": _answer(answer) for part, answer in case.expected.items()}
    tables: Any = document.setdefault("example", tomlkit.aot())
    for table in tables:
        same = (normalise(table["input"]), table.get("params", {})) == (case.text, case.params)
        if same and table.get("guessed") and not answers.keys() & table.keys():
            table.update(answers)
            return
    entry: dict[str, object] = {"input": _text(case.text), **answers}
    if case.params:
        params = tomlkit.inline_table()
        params.update(case.params)
        entry["params"] = params
    if isinstance(tables, tomlkit.items.AoT) and tables and not tables.as_string().endswith("\n\n"):
        tables[-1].add(tomlkit.nl())
    tables.append(entry | {"guessed": True})


def _text(text: str) -> object:
    if "'''" in text or not text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return tomlkit.value(f"'''\n{text}\n'''")


def _answer(answer: str) -> int | str:
    return int(answer) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", answer) else answer


def confirm_example(path: Path, number: int) -> None:
    """Vouch for a guessed example. Numbers begin at 1."""

    def confirm(text: str) -> str:
        document: Any = editable(text)
        document["example"][number - 1].pop("guessed", None)
        return tomlkit.dumps(document)

    files.edit(path, confirm)


def drop_example(path: Path, number: int) -> None:
    def drop(text: str) -> str:
        document: Any = editable(text)
        del document["example"][number - 1]
        return tomlkit.dumps(document)

    files.edit(path, drop)
