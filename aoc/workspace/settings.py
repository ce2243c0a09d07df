"""The optional `[tool.aoc]` table of a workspace's pyproject.toml."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from aoc.errors import SetupError
from aoc.puzzles.calendar import is_year
from aoc.storage.text import shown
from aoc.storage.toml import read_toml, require_known_keys


class Settings(NamedTuple):
    year: int | None = None
    contact: str | None = None
    leaderboard: str | None = None
    event_days: Mapping[int, int] = {}


def read_settings(path: Path) -> Settings:
    tools = read_toml(path).get("tool")
    table = tools.get("aoc", {}) if isinstance(tools, dict) else {}
    where = f"[tool.aoc] in {shown(path)}"
    if not isinstance(table, dict):
        raise SetupError(f"{where} is not a table.", "Write `[tool.aoc]` on a line of its own.")
    require_known_keys(table, Settings._fields, where)

    def wrong(key: str, example: str) -> SetupError:
        # Without the value: a leaderboard's link is a secret.
        return SetupError(f"{where} has a wrong `{key}`.", f"Write it as `{key} = {example}`.")

    year, contact, board, lengths = map(table.get, Settings._fields)
    if year is not None and not is_year(year):
        raise wrong("year", "2023")
    if not isinstance(contact, str | None):
        raise wrong("contact", '"how to reach you"')
    if board is not None and type(board) not in (int, str):
        raise wrong("leaderboard", "123456")
    lengths = {} if lengths is None else lengths
    if not isinstance(lengths, dict) or not all(
        is_year(key) and type(days) is int and 1 <= days <= 25 for key, days in lengths.items()
    ):
        raise wrong("event_days", "{ 2027 = 25 }")
    return Settings(
        year=None if year is None else int(year),
        contact=contact,
        leaderboard=None if board is None else str(board),
        event_days={int(key): days for key, days in lengths.items()},
    )
