"""An account on the site, and the files that aocd and this tool keep for it."""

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
Times = dict[Puzzle, dict[int, int]]
"""The seconds from each puzzle's unlock to the star of each part."""
OVER_A_DAY = 24 * 60 * 60
"""The time that stands for any longer one, since the site gives those only as `>24h`."""


class Account(NamedTuple):
    """A user of the site, with the folders that hold its inputs, guesses and stars."""

    aocd_id: str
    """The name of aocd's folder for it: `provider.name.number`."""
    folders: Folders

    @classmethod
    def known(cls, token: Token, folders: Folders) -> "Account | None":
        """Return the token's account, if this tool or aocd has seen the token before."""
        aocd_id = _known_owners(folders).get(token.fingerprint)
        if aocd_id is None:
            with suppress(OSError, ValueError, AttributeError):
                ids = json.loads((folders.config / "token2id.json").read_bytes())
                aocd_id = ids.get(token.secret)
        return cls._of(aocd_id, folders) if isinstance(aocd_id, str) else None

    @classmethod
    def remember(cls, token: Token, aocd_id: str, folders: Folders) -> "Account":
        """Store which account the token belongs to, and return that account."""
        # Only a fingerprint is stored, since aocd's token2id.json shows every token to every user.
        path = folders.ours / "tokens.json"
        with records.locked(path):
            records.save(path, {"owners": _known_owners(folders) | {token.fingerprint: aocd_id}})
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
        """This tool's folder for it, named by number so that a rename loses no guesses."""
        return self.folders.ours / "accounts" / self.number

    def aocd_input_path(self, puzzle: Puzzle) -> Path:
        return self.folders.data / self.aocd_id / f"{puzzle.year}_{puzzle.day:02}_input.txt"

    def aocd_guess_files(self) -> list[tuple[Puzzle, Path]]:
        """Return aocd's files of guesses, under every name that the account has had."""
        paths = self.folders.data.glob(f"*.{self.number}/2[0-9][0-9][0-9]_[0-9][0-9]_post.json")
        return [(Puzzle(int(path.name[:4]), int(path.name[5:7])), path) for path in sorted(paths)]

    def stars(self) -> Stars:
        """Return the stars that the site has shown so far, without a request."""
        return records.load_cache(self.folder / "stars.json", _stars_from) or {}

    def note_stars(self, seen: Stars) -> None:
        """Store the stars that the site has just shown, and keep those of other puzzles."""
        path = self.folder / "stars.json"
        with records.locked(path):
            stars = self.stars()
            if changed := {puzzle: n for puzzle, n in seen.items() if n != stars.get(puzzle, 0)}:
                record = {puzzle.selector: n for puzzle, n in sorted((stars | changed).items())}
                records.save(path, {"stars": record})

    def times(self) -> Times:
        """Return the personal times that the site has shown so far, without a request."""
        return records.load_cache(self.folder / "times.json", _times_from) or {}

    def note_times(self, seen: Times) -> None:
        """Store the times that the site has just shown, and keep those of other puzzles."""
        path = self.folder / "times.json"
        with records.locked(path):
            times = sorted((self.times() | seen).items())
            records.save(path, {"times": {puzzle.selector: parts for puzzle, parts in times}})


def page_path(puzzle: Puzzle, account: Account | None, folders: Folders) -> Path:
    """Return where the puzzle's page is cached, as the account or else the public sees it."""
    folder = account.folder if account else folders.ours / "public"
    return folder / "pages" / f"{puzzle.year}-{puzzle.day:02}.json"


def cached_title(puzzle: Puzzle, account: Account | None, folders: Folders) -> str | None:
    """Return the title on a cached page. This needs none of the libraries that parse pages."""
    paths = (page_path(puzzle, viewer, folders) for viewer in (account, None))
    titles = (records.load_cache(p, lambda page: records.expect(page["title"], str)) for p in paths)
    return next(filter(None, titles), None)


def accounts_in(folders: Folders) -> list[Account]:
    """Return the accounts that aocd's cache has a folder for, named `provider.name.number`."""
    names = [name for name in names_in(folders.data) if (folders.data / name).is_dir()]
    return [Account(name, folders) for name in names if "." in name]


def owners_of(text: str, puzzle: Puzzle, folders: Folders) -> list[Account]:
    """Return the accounts whose cached input is `text`."""
    accounts = accounts_in(folders)
    return [each for each in accounts if text_or_empty(each.aocd_input_path(puzzle)) == text]


def accepted_answers(account: Account, puzzle: Puzzle) -> dict[int, str]:
    """Return the answers that aocd has cached as right for the account, by part."""
    stem = account.folders.data / account.aocd_id / f"{puzzle.year}_{puzzle.day:02}"
    paths = {1: Path(f"{stem}a_answer.txt"), 2: Path(f"{stem}b_answer.txt")}
    return {part: text for part, path in paths.items() if (text := text_or_empty(path).strip())}


def _known_owners(folders: Folders) -> dict[str, str]:
    """Return the account's id for each token's fingerprint."""
    path = folders.ours / "tokens.json"
    return records.load_cache(path, lambda record: records.expect(record["owners"], dict)) or {}


def _stars_from(record: dict[str, Any]) -> Stars:
    return {
        Puzzle(*map(int, selector.split("/"))): records.expect(count, int)
        for selector, count in record["stars"].items()
    }


def _times_from(record: dict[str, Any]) -> Times:
    return {
        Puzzle(*map(int, selector.split("/"))): {
            int(part): records.expect(seconds, int) for part, seconds in parts.items()
        }
        for selector, parts in record["times"].items()
    }


def text_or_empty(path: Path) -> str:
    """Return a file's normalised text, which is empty if it cannot be read."""
    with suppress(SetupError):
        return read_file(path)
    return ""
