"""Real inputs on disk: the day's own and named ones, each with its expected answers."""

import re
from collections.abc import Mapping
from pathlib import Path

from aoc.errors import SetupError
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.case import Case, CaseKind
from aoc.storage import files
from aoc.storage.text import fingerprint, read_file, shown
from aoc.workspace.answers import Expected, read_expected, write_expected
from aoc.workspace.layout import Layout

SHRUNK = "shrunk"
"""How the names of shrunk inputs begin. Unlike other named inputs, they are part of every run."""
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


class InputStore:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def input_path(self, puzzle: Puzzle) -> Path:
        return self.layout.input_path(puzzle)

    def answers_path(self, puzzle: Puzzle) -> Path:
        return self.layout.answers_path(puzzle)

    def read(self, puzzle: Puzzle) -> str | None:
        path = self.input_path(puzzle)
        remedy = f"Paste your input into it, or run `aoc fetch {puzzle.selector} --refresh`."
        return _read_sound(path, remedy) if path.exists() else None

    def holds(self, puzzle: Puzzle, text: str) -> bool:
        """Whether the stored input is `text`."""
        return self._read_if_sound(puzzle) == text

    def add(self, puzzle: Puzzle, text: str) -> bool:
        """Store the input, unless a file is there. Returns whether it was stored."""
        self.hide_from_git(self.input_path(puzzle))
        return files.create(self.input_path(puzzle), f"{text}\n".encode())

    def repair(self, puzzle: Puzzle, text: str) -> Path:
        """Replace the stored input. Returns the copy of what was there."""
        path = self.input_path(puzzle)
        with files.locked(path):
            # Answers that were typed with no hash must not pass to the new text.
            if old := self.answered_input(puzzle):
                self.accept(puzzle, old, {})
            copy = files.keep_copy(path, beside=self._private_name(puzzle))
            files.replace(path, f"{text}\n".encode())
        return copy

    def _private_name(self, puzzle: Puzzle) -> Path:
        """Return the input's path, or another one if git would commit a copy that is beside it."""
        from aoc.workspace.git import would_commit

        path = self.input_path(puzzle)
        self.hide_from_git(path)
        if not self.layout.private_inputs and would_commit(path.with_name(f"{path.name}.1.bak")):
            path = self.layout.named_input_folders(puzzle)[0] / f"{puzzle.stem}.txt"
            self.hide_from_git(path)
        return path

    def hide_from_git(self, path: Path) -> None:
        """Keep the file out of git, where that takes no .gitignore among the user's solutions."""
        if folder := self.layout.folder_to_hide(path):
            files.hide_from_git(folder)

    def git_warnings(self, puzzle: Puzzle) -> list[str]:
        """What to say about a new input that could not be hidden, and that git does not ignore."""
        path = self.input_path(puzzle)
        if self.layout.private_inputs or self.layout.folder_to_hide(path):
            return []

        from aoc.workspace.git import would_commit

        if not would_commit(path):
            return []
        return [
            f"{shown(path)} would be committed: git does not ignore it. The site asks that inputs "
            "are not published."
        ]

    def expected(self, puzzle: Puzzle) -> Expected:
        """All that the day's answers file holds, whichever text it is for."""
        return read_expected(self.answers_path(puzzle))

    def case(self, puzzle: Puzzle, text: str) -> Case:
        """`text`, with the day's answers if they are this very text's."""
        return _with(Case(CaseKind.INPUT, "", text), self._expected_of(puzzle, text))

    def answered_input(self, puzzle: Puzzle) -> str | None:
        """The stored input, if it is sound and the stored answers are its own."""
        text = self._read_if_sound(puzzle)
        return text if text and self.case(puzzle, text).expected else None

    def accept(self, puzzle: Puzzle, text: str, answers: Mapping[int, str]) -> Path | None:
        """Store what the site accepted for `text`. Returns a copy of any answers it displaced."""
        with files.locked(self.answers_path(puzzle)):
            valid = self._expected_of(puzzle, text)
            new = Expected({**valid.accepted, **answers}, valid.recorded, fingerprint(text))
            self.hide_from_git(self.answers_path(puzzle))
            return write_expected(self.answers_path(puzzle), new)

    def record(self, puzzle: Puzzle, case: Case, answers: Mapping[int, str]) -> Path:
        """Keep a run's answers to the day's own input or a named one. Returns their file."""
        path = case.path.with_suffix(".toml") if case.path and not case.is_own else None
        path = path or self.answers_path(puzzle)
        with files.locked(path):
            old = read_expected(path)
            if old.answers and old.sha256 and not old.fits(case.text):
                raise SetupError(
                    f"{shown(path)} holds the answers of another text, so nothing was recorded.",
                    "Move it away, and record again.",
                )
            recorded = {**answers, **old.recorded}
            write_expected(path, old._replace(recorded=recorded, sha256=fingerprint(case.text)))
        return path

    def named_paths(self, puzzle: Puzzle) -> dict[str, Path]:
        """The day's named inputs, by name."""
        paths, prefix = {}, f"{puzzle.stem}_"
        for folder in reversed(self.layout.named_input_folders(puzzle)):
            for name in files.names_in(folder):
                if name.startswith(prefix) and name.endswith(".txt"):
                    paths[name.removeprefix(prefix).removesuffix(".txt")] = folder / name
        return {
            name: paths[name] for name in sorted(paths) if paths[name] != self.input_path(puzzle)
        }

    def named_case(self, name: str, path: Path) -> Case:
        text = _read_sound(path, "Paste an input into it, or delete it.")
        expected = read_expected(path.with_suffix(".toml"))
        case = Case(CaseKind.INPUT, name, text, path=path, only_part=expected.only_part)
        return _with(case, expected) if not expected.sha256 or expected.fits(text) else case

    def new_named_path(self, puzzle: Puzzle, name: str) -> Path:
        name = re.sub(r"[^\w.-]+", "_", name)
        known = self.named_paths(puzzle).get(name)
        return known or self.layout.named_input_folders(puzzle)[0] / f"{puzzle.stem}_{name}.txt"

    def add_named(self, path: Path, text: str, expected: Expected) -> bool:
        """Store a named input, unless that name is taken. Returns whether it was stored."""
        self.hide_from_git(path)
        answers_path = path.with_suffix(".toml")
        if answers_path.exists() or not files.create(path, f"{text}\n".encode()):
            return False
        if expected != Expected():
            write_expected(answers_path, expected._replace(sha256=fingerprint(text)))
        return True

    def _expected_of(self, puzzle: Puzzle, text: str) -> Expected:
        expected = self.expected(puzzle)
        if expected.sha256:
            return expected if expected.fits(text) else Expected()
        return expected if expected.answers and self.holds(puzzle, text) else Expected()

    def _read_if_sound(self, puzzle: Puzzle) -> str | None:
        try:
            return self.read(puzzle)
        except SetupError:
            return None


def _read_sound(path: Path, remedy: str) -> str:
    text = read_file(path)
    if flaw := flaw_in(text):
        raise SetupError(f"{shown(path)} {flaw}.", remedy)
    return text


def _with(case: Case, expected: Expected) -> Case:
    recorded = frozenset(expected.recorded.keys() - expected.accepted.keys())
    return case._replace(expected=expected.answers, recorded=recorded)
