"""An account on the site, and the files that aocd and we keep for it."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from aoc.core import records
from aoc.core.files import names_in
from aoc.core.puzzle import Puzzle
from aoc.core.text import read_file
from aoc.errors import SetupError
from aoc.site.token import Folders, Token

Stars = dict[Puzzle, int]


class Account(NamedTuple):
    aocd_id: str
    """`provider.name.number`, which names aocd's folder."""
    folders: Folders

    @classmethod
    def known(cls, token: Token, folders: Folders) -> "Account | None":
        """The token's account, if we or aocd have seen the token before."""
        aocd_id = _owners(folders).get(token.fingerprint)
        if aocd_id is None:
            with suppress(OSError, ValueError, AttributeError):
                aocd_id = json.loads((folders.config / "token2id.json").read_bytes()).get(
                    token.secret
                )
        return cls._of(aocd_id, folders) if isinstance(aocd_id, str) else None

    @classmethod
    def remember(cls, token: Token, aocd_id: str, folders: Folders) -> "Account":
        # By hash, and not in aocd's token2id.json, which shows every token to every user.
        path = folders.ours / "tokens.json"
        with records.locked(path):
            records.save(path, {"owners": _owners(folders) | {token.fingerprint: aocd_id}})
        return cls._of(aocd_id, folders)

    @classmethod
    def _of(cls, aocd_id: str, folders: Folders) -> "Account":
        return cls(re.sub(r"[/\\\0]", "_", aocd_id), folders)

    @property
    def number(self) -> str:
        return self.aocd_id.rpartition(".")[2]

    @property
    def name(self) -> str:
        name = self.aocd_id.partition(".")[2].rpartition(".")[0]
        return f"anonymous user #{self.number}" if name in ("", "unknown") else name

    @property
    def folder(self) -> Path:
        """Ours. By number, so that a renamed account keeps its guesses."""
        return self.folders.ours / "accounts" / self.number

    def aocd_input_path(self, puzzle: Puzzle) -> Path:
        return self.folders.data / self.aocd_id / f"{puzzle.year}_{puzzle.day:02}_input.txt"

    def aocd_guess_files(self) -> list[tuple[Puzzle, Path]]:
        """aocd's records of guesses, under every name that the account has had."""
        paths = self.folders.data.glob(f"*.{self.number}/2[0-9][0-9][0-9]_[0-9][0-9]_post.json")
        return [(Puzzle(int(path.name[:4]), int(path.name[5:7])), path) for path in sorted(paths)]

    def stars(self) -> Stars:
        """The stars that the site has shown us."""
        return records.load_cache(self.folder / "stars.json", _stars_from) or {}

    def note_stars(self, seen: Stars) -> None:
        path = self.folder / "stars.json"
        with records.locked(path):
            stars = self.stars()
            if news := {puzzle: n for puzzle, n in seen.items() if n != stars.get(puzzle, 0)}:
                record = {puzzle.selector: n for puzzle, n in sorted((stars | news).items())}
                records.save(path, {"stars": record})


def _owners(folders: Folders) -> dict[str, str]:
    path = folders.ours / "tokens.json"
    return records.load_cache(path, lambda record: records.expect(record["owners"], dict)) or {}


def _stars_from(record: dict[str, Any]) -> Stars:
    return {
        Puzzle(*map(int, selector.split("/"))): records.expect(count, int)
        for selector, count in record["stars"].items()
    }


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
