"""The expected answers of an input, in a TOML file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from aoc.errors import SetupError
from aoc.puzzles.answer import answer_of
from aoc.puzzles.calendar import PARTS
from aoc.storage import files
from aoc.storage.text import fingerprint, shown
from aoc.storage.toml import editable, read_toml, require_known_keys
from aoc.worker.answers import NotAnAnswer

_PART_KEYS = ("part1", "part2")


class Expected(NamedTuple):
    accepted: Mapping[int, str] = {}
    """The site's, or typed by the user."""
    recorded: Mapping[int, str] = {}
    """An earlier run's. They win no star, and yield to accepted ones."""
    sha256: str | None = None
    """Of the text that they belong to. Without one, that is the text in the input's file."""
    only_part: int | None = None

    @property
    def answers(self) -> dict[int, str]:
        return {**self.recorded, **self.accepted}

    def fits(self, text: str) -> bool:
        # With the newline too, which is what sha256sum prints for the file.
        return any((self.sha256 or "").lower() == fingerprint(text + end) for end in ("", "\n"))


def answers_in(table: dict[str, Any], where: str) -> dict[int, str]:
    """The table's `part1` and `part2`, as text. An empty one is not known yet."""
    answers = {}
    for part in PARTS:
        if (value := table.get(f"part{part}")) is not None:
            try:
                answers[part] = answer_of(value).text
            except NotAnAnswer:
                raise SetupError(
                    f"{where} has `part{part} = {value!r}`, which is not an answer.",
                    "Write a whole number, or text in quotes.",
                ) from None
    return {part: answer for part, answer in answers.items() if answer}


def read_expected(path: Path) -> Expected:
    """Nothing, if there is no such file."""
    table, where = read_toml(path), shown(path)
    require_known_keys(table, (*_PART_KEYS, "sha256", "recorded", "only_part"), where)
    sha256, recorded = table.get("sha256"), table.get("recorded", {})
    if not isinstance(sha256, str | None):
        raise SetupError(f"{where} has a wrong `sha256`.", "Quote it, or leave it out.")
    if not isinstance(recorded, dict):
        raise SetupError(f"{where} has a wrong `recorded`.", "Write `recorded = { part1 = 13 }`.")
    if table.get("only_part") not in (None, *PARTS):
        raise SetupError(f"{where} has a wrong `only_part`.", "Write 1 or 2, or leave it out.")
    require_known_keys(recorded, _PART_KEYS, where)
    return Expected(
        answers_in(table, where), answers_in(recorded, where), sha256, table.get("only_part")
    )


def write_expected(path: Path, new: Expected) -> Path | None:
    """The file keeps its comments. Returns a copy of it, if it had accepted answers that go."""
    import tomlkit

    old = read_expected(path)
    recorded = {f"part{p}": a for p, a in sorted(new.recorded.items()) if p not in new.accepted}

    def update(text: str) -> str:
        document = editable(text)
        for part in old.accepted.keys() - new.accepted.keys():
            document.pop(f"part{part}", None)
        for part, answer in sorted(new.accepted.items()):
            if old.accepted.get(part) != answer:
                document[f"part{part}"] = answer
        if new.only_part:
            document["only_part"] = new.only_part
        document["sha256"] = new.sha256
        if not recorded:
            document.pop("recorded", None)
        elif new.answers != old.answers or new.accepted != old.accepted:
            table = tomlkit.inline_table()
            table.update(recorded)
            document["recorded"] = table
        return document.as_string()

    if files.create(path, update("").encode()):
        return None
    copy = None if old.accepted.items() <= new.accepted.items() else files.keep_copy(path)
    files.edit(path, update)
    return copy
