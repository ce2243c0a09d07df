"""What aocd's cache knows of a text: whose input it is, and which answers the site accepted."""

from contextlib import suppress
from pathlib import Path

from aoc.errors import SetupError
from aoc.puzzles.calendar import Puzzle
from aoc.site.account import Account
from aoc.site.folders import Folders
from aoc.storage.files import names_in
from aoc.storage.text import read_file


def accounts_in(folders: Folders) -> list[Account]:
    """Return the accounts that aocd's cache has a folder for, named `provider.name.number`."""
    return [
        Account(name, folders)
        for name in names_in(folders.data)
        if "." in name and (folders.data / name).is_dir()
    ]


def owners_of(text: str, puzzle: Puzzle, folders: Folders) -> list[Account]:
    """Return the accounts whose cached input is `text`."""
    accounts = accounts_in(folders)
    return [account for account in accounts if _content(account.aocd_input_path(puzzle)) == text]


def accepted_answers(account: Account, puzzle: Puzzle) -> dict[int, str]:
    stem = account.folders.data / account.aocd_id / f"{puzzle.year}_{puzzle.day:02}"
    answers = {part: _content(Path(f"{stem}{'ab'[part - 1]}_answer.txt")) for part in (1, 2)}
    return {part: answer.strip() for part, answer in answers.items() if answer.strip()}


def _content(path: Path) -> str:
    with suppress(SetupError):
        return read_file(path)
    return ""
