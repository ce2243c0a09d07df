"""Real inputs on disk, and the TOML files of their expected answers."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from aoc.core import files
from aoc.core.case import Case, CaseKind, answer_of
from aoc.core.formatting import display_path
from aoc.core.puzzle import PARTS, Puzzle
from aoc.core.text import editable, read_file, read_toml, require_known_keys, text_fingerprint
from aoc.errors import SetupError
from aoc.worker.answers import NotAnAnswer
from aoc.workspace import git
from aoc.workspace.layout import Layout

_PART_KEYS = ("part1", "part2")
SHRUNK = "shrunk"
"""The prefix of shrunk inputs' names. Unlike other named inputs, they are part of every run."""
_NO_INPUTS = {
    # A bare "<" is not among these, because some real inputs are strings of arrows.
    "is a web page or an error message": (
        r"<(!doctype|html|head|body|\?xml)|404 not found|(500 )?internal server error"
        r"|puzzle inputs differ by user|please don't repeatedly request"
    ),
    "is rich text (RTF), as TextEdit saves by default, and not plain text": r"\{\\rtf",
    "is only a Git LFS pointer, whose file `git lfs pull` brings": r"version https://git-lfs\.",
    "is only a git-annex pointer, whose file `git annex get` brings": r"\S*/annex/objects/",
}
"""The reasons why a text is no input, each with how such a text begins."""


class Expected(NamedTuple):
    """The content of an answers file."""

    accepted: Mapping[int, str] = {}
    """The answers that the site accepted, or that the user typed."""
    recorded: Mapping[int, str] = {}
    """The answers of an earlier run. They win no star, and yield to accepted ones."""
    sha256: str | None = None
    """The fingerprint of the text that they belong to. Without one, that is the input file's."""
    only_part: int | None = None

    @property
    def answers(self) -> dict[int, str]:
        return {**self.recorded, **self.accepted}

    def rules_out(self, text: str) -> bool:
        """Return whether it has a fingerprint, which is that of another text."""
        # The text with its newline counts too, since that is what sha256sum prints for the file.
        fitting = map(text_fingerprint, (text, f"{text}\n"))
        return bool(self.sha256 and self.sha256.lower() not in fitting)


class InputStore:
    """The inputs and answers of a layout: each day's own, and its named inputs.

    `note` is told what the user should know about git.
    """

    def __init__(self, layout: Layout, note: Callable[..., None] = lambda *_: None) -> None:
        self.layout, self._note = layout, note

    def input_path(self, puzzle: Puzzle) -> Path:
        return self.layout.input_path(puzzle)

    def answers_path(self, puzzle: Puzzle) -> Path:
        return self.layout.answers_path(puzzle)

    def read(self, puzzle: Puzzle) -> str | None:
        """Return the day's input, or None. Raises SetupError if the file holds no input."""
        path = self.input_path(puzzle)
        remedy = f"Paste your input into it, or run `aoc fetch {puzzle.selector} --refresh`."
        return _read_valid(path, remedy) if path.exists() else None

    def holds(self, puzzle: Puzzle, text: str) -> bool:
        """Return whether the stored input is `text`."""
        return self._read_if_valid(puzzle) == text

    def add(self, puzzle: Puzzle, text: str) -> bool:
        """Store the input unless a file is there, and return whether it was stored."""
        return self._create(self.input_path(puzzle), text)

    def repair(self, puzzle: Puzzle, text: str) -> Path:
        """Replace the stored input, and return the path of the old one's backup."""
        path = self.input_path(puzzle)
        with files.locked(path):
            # Answers that were typed with no fingerprint must not pass to the new text.
            if old := self.answered_input(puzzle):
                self.accept(puzzle, old, {})
            self.hide_input(path)
            copy = files.keep_copy(path)
            files.replace(path, f"{text}\n".encode())
        return copy

    def hide_input(self, path: Path) -> None:
        """Keep an input out of git. Call it before the file is written."""
        self.hide_folder_of(path)
        folder = self.layout.folder_to_hide(path)
        if not (folder and git.is_opened_to_git(folder)):
            self._note(*git.ignore_input(path, self.layout))

    def hide_folder_of(self, path: Path) -> None:
        """Keep the file's folder out of git, if that is one of the tool's own."""
        if folder := self.layout.folder_to_hide(path):
            git.ignore_folder(folder, path, self.layout)

    def near_miss(self, puzzle: Puzzle) -> str | None:
        """Return advice about a file that seems meant as the day's input, but has another name."""
        path = self.input_path(puzzle)
        for name in files.names_in(path.parent):
            if name != path.name and _bare_name(name) == _bare_name(path.name):
                fix = "Save it as plain text in" if ".rtf" in name.lower() else "Rename it to"
                return f"{display_path(path.with_name(name))} is not read. {fix} {path.name}."
        return None

    def expected(self, puzzle: Puzzle) -> Expected:
        """Return all that the day's answers file holds, whichever text it is for."""
        return read_expected(self.answers_path(puzzle))

    def case(self, puzzle: Puzzle, text: str) -> Case:
        """Return `text` as a case, with the day's answers if they belong to that text."""
        return _with_answers(Case(CaseKind.INPUT, "", text), self._expected_of(puzzle, text))

    def answered_input(self, puzzle: Puzzle) -> str | None:
        """Return the stored input, if it is valid and the stored answers are its own."""
        text = self._read_if_valid(puzzle)
        return text if text and self.case(puzzle, text).expected else None

    def accept(self, puzzle: Puzzle, text: str, answers: Mapping[int, str]) -> Path | None:
        """Store what the site accepted for `text`, and return any backup of old answers."""
        path = self.answers_path(puzzle)
        with files.locked(path):
            valid = self._expected_of(puzzle, text)
            new = Expected({**valid.accepted, **answers}, valid.recorded)
            self.hide_folder_of(path)
            return write_expected(path, new, text)

    def record(self, puzzle: Puzzle, case: Case, answers: Mapping[int, str]) -> Path:
        """Store a run's answers to the day's own input or a named one, and return their file."""
        named = None if case.is_own else case.path
        path = named.with_suffix(".toml") if named else self.answers_path(puzzle)
        with files.locked(path):
            old = read_expected(path)
            if old.answers and old.rules_out(case.text):
                raise SetupError(
                    f"{display_path(path)} holds the answers of another text, "
                    "so nothing was recorded.",
                    "Move it away, and record again.",
                )
            self.hide_folder_of(path)
            write_expected(path, old._replace(recorded={**answers, **old.recorded}), case.text)
        return path

    def named_paths(self, puzzle: Puzzle) -> dict[str, Path]:
        """Return the paths of the day's named inputs, by name."""
        paths, prefix = {}, f"{puzzle.stem}_"
        for folder in reversed(self.layout.named_input_folders(puzzle)):
            for name in files.names_in(folder):
                if name.startswith(prefix) and name.endswith(".txt"):
                    paths[name.removeprefix(prefix).removesuffix(".txt")] = folder / name
        own = self.input_path(puzzle)
        return {name: path for name, path in sorted(paths.items()) if path != own}

    def named_case(self, name: str, path: Path) -> Case:
        text = _read_valid(path, "Paste an input into it, or delete it.")
        expected = read_expected(path.with_suffix(".toml"))
        case = Case(CaseKind.INPUT, name, text, path=path, only_part=expected.only_part)
        return case if expected.rules_out(text) else _with_answers(case, expected)

    def new_named_path(self, puzzle: Puzzle, name: str) -> Path:
        name = re.sub(r"[^\w.-]+", "_", name)
        known = self.named_paths(puzzle).get(name)
        return known or self.layout.named_input_folders(puzzle)[0] / f"{puzzle.stem}_{name}.txt"

    def add_named(self, path: Path, text: str, expected: Expected) -> bool:
        """Store a named input unless that name is taken, and return whether it was stored."""
        answers_path = path.with_suffix(".toml")
        if answers_path.exists() or not self._create(path, text):
            return False
        if expected != Expected():
            write_expected(answers_path, expected, text)
        return True

    def _create(self, path: Path, text: str) -> bool:
        if os.path.lexists(path):
            return False
        self.hide_input(path)
        return files.create(path, f"{text}\n".encode())

    def _expected_of(self, puzzle: Puzzle, text: str) -> Expected:
        expected = self.expected(puzzle)
        if expected.sha256:
            return Expected() if expected.rules_out(text) else expected
        return expected if expected.answers and self.holds(puzzle, text) else Expected()

    def _read_if_valid(self, puzzle: Puzzle) -> str | None:
        try:
            return self.read(puzzle)
        except SetupError:
            return None


def read_expected(path: Path) -> Expected:
    """Return the checked content of an answers file. A missing file holds no answers."""
    table, where = read_toml(path), display_path(path)
    require_known_keys(table, (*_PART_KEYS, "sha256", "recorded", "only_part"), where)
    sha256, only_part = table.get("sha256"), table.get("only_part")
    recorded = table.get("recorded", {})
    if not isinstance(sha256, str | None):
        raise SetupError(f"{where} has a wrong `sha256`.", "Quote it, or leave it out.")
    if not isinstance(recorded, dict):
        raise SetupError(f"{where} has a wrong `recorded`.", "Write `recorded = { part1 = 13 }`.")
    if only_part not in (None, *PARTS):
        raise SetupError(f"{where} has a wrong `only_part`.", "Write 1 or 2, or leave it out.")
    require_known_keys(recorded, _PART_KEYS, where)
    return Expected(answers_in(table, where), answers_in(recorded, where), sha256, only_part)


def write_expected(path: Path, new: Expected, text: str) -> Path | None:
    """Write the answers to `text` with its fingerprint, keeping the file's comments.

    Returns a backup if accepted answers go.
    """
    import tomlkit

    old = read_expected(path)
    recorded = {f"part{p}": a for p, a in sorted(new.recorded.items()) if p not in new.accepted}

    def update(source: str) -> str:
        document = editable(source)
        for part in old.accepted.keys() - new.accepted.keys():
            document.pop(f"part{part}", None)
        for part, answer in sorted(new.accepted.items()):
            if old.accepted.get(part) != answer:
                document[f"part{part}"] = answer
        if new.only_part:
            document["only_part"] = new.only_part
        document["sha256"] = text_fingerprint(text)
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


def answers_in(table: dict[str, Any], where: str) -> dict[int, str]:
    """Return the table's `part1` and `part2` as text, without empty ones, which are not known."""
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


def why_not_an_input(text: str) -> str | None:
    """Return the reason why `text` cannot be a puzzle input, or None if it can be one."""
    start = text.lstrip()[:100].lower()
    if not start:
        return "is empty"
    return next((reason for reason, sign in _NO_INPUTS.items() if re.match(sign, start)), None)


def _bare_name(name: str) -> str:
    """Return a file's name without what editors, browsers and slips of the hand add to it."""
    stem = re.sub(r"(?:\.(?:txt|text|rtfd?|docx?|html?|in|input|dat)| \(\d\))+$", "", name.lower())
    return re.sub(r"[ _-]|(?<!\d)0+(?=\d)", "", stem)


def _read_valid(path: Path, remedy: str) -> str:
    text = read_file(path)
    if reason := why_not_an_input(text):
        raise SetupError(f"{display_path(path)} {reason}.", remedy)
    return text


def _with_answers(case: Case, expected: Expected) -> Case:
    recorded = frozenset(expected.recorded.keys() - expected.accepted.keys())
    return case._replace(expected=expected.answers, recorded=recorded)
