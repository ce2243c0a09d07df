"""The `inputs/` folder: real inputs and their accepted answers."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from aoc.errors import SetupError
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.case import Case, CaseKind
from aoc.storage import files
from aoc.storage.text import fingerprint, read_file, shown
from aoc.storage.toml import editable, read_toml, require_known_keys
from aoc.workspace.answers import answers_in

# Not any "<": some real inputs are strings of arrows.
_ERROR_PAGES = (
    "<!doctype",
    "<html",
    "<head",
    "<body",
    "<?xml",
    "puzzle inputs differ by user",
    "please don't repeatedly request",
    "404 not found",
    "500 internal server error",
    "internal server error",
)


def flaw_in(text: str) -> str | None:
    """Why `text` cannot be a puzzle input, if it cannot."""
    start = text.lstrip()[:100].lower()
    if not start:
        return "is empty"
    return "is a web page or an error message" if start.startswith(_ERROR_PAGES) else None


class Accepted(NamedTuple):
    answers: dict[int, str]
    sha256: str | None


class InputStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def input_path(self, puzzle: Puzzle) -> Path:
        return self.folder / str(puzzle.year) / f"{puzzle.stem}.txt"

    def answers_path(self, puzzle: Puzzle) -> Path:
        return self.input_path(puzzle).with_suffix(".toml")

    def read(self, puzzle: Puzzle) -> str | None:
        path = self.input_path(puzzle)
        if not path.exists():
            return None
        text = read_file(path)
        if flaw := flaw_in(text):
            raise SetupError(
                f"{shown(path)} {flaw}.",
                f"Paste your input into it, or run `aoc fetch {puzzle.selector} --refresh`.",
            )
        return text

    def holds(self, puzzle: Puzzle, text: str) -> bool:
        """Whether the stored input is `text`."""
        return self._read_if_sound(puzzle) == text

    def add(self, puzzle: Puzzle, text: str) -> bool:
        """Store the input, unless a file is there. Returns whether it was stored."""
        files.hide_from_git(self.folder)
        return files.create(self.input_path(puzzle), f"{text}\n".encode())

    def repair(self, puzzle: Puzzle, text: str) -> Path:
        """Replace the stored input. Returns the copy of what was there."""
        if old := self.answered_input(puzzle):
            self.accept(puzzle, old, {})  # answers typed with no hash must not pass to the new text
        copy = files.keep_copy(self.input_path(puzzle))
        files.replace(self.input_path(puzzle), f"{text}\n".encode())
        return copy

    def accepted(self, puzzle: Puzzle) -> Accepted:
        path = self.answers_path(puzzle)
        table = read_toml(path)
        require_known_keys(table, ("part1", "part2", "sha256"), shown(path))
        sha256 = table.get("sha256")
        if not isinstance(sha256, str | None):
            raise SetupError(f"{shown(path)} has a wrong `sha256`.", "Quote it, or leave it out.")
        return Accepted(answers_in(table, shown(path)), sha256)

    def case(self, puzzle: Puzzle, text: str) -> Case:
        """`text`, with the accepted answers if they are this very text's."""
        accepted = self.accepted(puzzle)
        if accepted.sha256:
            # With the newline too, which is what sha256sum prints for the file.
            applies = any(accepted.sha256.lower() == fingerprint(text + end) for end in ("", "\n"))
        else:
            applies = bool(accepted.answers) and self.holds(puzzle, text)
        return Case(CaseKind.INPUT, "", text, accepted.answers if applies else {})

    def answered_input(self, puzzle: Puzzle) -> str | None:
        """The stored input, if it is sound and the stored answers are its own."""
        text = self._read_if_sound(puzzle)
        return text if text and self.case(puzzle, text).expected else None

    def accept(self, puzzle: Puzzle, text: str, answers: Mapping[int, str]) -> Path | None:
        """Store what the site accepted for `text`. Returns a copy of any answers it displaced."""
        path = self.answers_path(puzzle)
        stored, valid = self.accepted(puzzle).answers, self.case(puzzle, text).expected
        merged = {**valid, **answers}

        def update(old: str) -> str:
            document = editable(old)
            for part in stored.keys() - merged.keys():
                document.pop(f"part{part}", None)
            for part, answer in sorted(merged.items()):
                if stored.get(part) != answer or f"part{part}" not in document:
                    document[f"part{part}"] = answer
            document["sha256"] = fingerprint(text)
            return document.as_string()

        files.hide_from_git(self.folder)
        if files.create(path, update("").encode()):
            return None
        copy = None if stored.items() <= merged.items() else files.keep_copy(path)
        files.edit(path, update)
        return copy

    def _read_if_sound(self, puzzle: Puzzle) -> str | None:
        try:
            return self.read(puzzle)
        except SetupError:
            return None
