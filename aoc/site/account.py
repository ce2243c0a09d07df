"""An account on the site, and the files that aocd and we keep for it."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from aoc.puzzles.calendar import Puzzle
from aoc.site.folders import Folders
from aoc.site.token import Token
from aoc.storage import records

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
