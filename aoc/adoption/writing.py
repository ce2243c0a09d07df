"""Putting settings into pyproject.toml, with all that it holds kept as it is."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array

from aoc.adoption.draft import Table
from aoc.errors import SetupError
from aoc.storage import files
from aoc.storage.text import shown
from aoc.storage.toml import editable

_WIDEST_LIST = 80


def additions(old: Table, new: Table) -> Table:
    """The settings of `new` that `old` lacks or has otherwise."""
    return {
        key: additions(old.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in new.items()
        if old.get(key) != value
    }


def as_text(added: Table, comments: Mapping[str, str]) -> str:
    """The lines of these settings. `comments` are for some of the days."""
    return _with_settings("", added, comments)


def write_settings(path: Path, table: Table, added: Table, comments: Mapping[str, str]) -> None:
    """Add to the file's `[tool.aoc]`, so that it becomes `table`."""

    def change(text: str) -> str:
        expected = tomllib.loads(text)
        try:
            expected.setdefault("tool", {})["aoc"] = table
            changed = _with_settings(text, added, comments)
            if tomllib.loads(changed) == expected:
                return changed
        except (TOMLKitError, ValueError, TypeError):
            pass
        raise SetupError(
            f"The settings cannot be added to {shown(path)} as it is laid out.",
            "Run `aoc init --dry-run`, and put the lines that it shows there yourself.",
        )

    if not files.create(path, as_text(added, comments).encode()):
        files.edit(path, change)


def _with_settings(text: str, added: Table, comments: Mapping[str, str]) -> str:
    if "aoc" not in tomllib.loads(text).get("tool", {}) and text.strip():
        return f"{text.rstrip()}\n\n{as_text(added, comments)}"
    document = editable(text)
    table = _table_in(_table_in(document, "tool", is_implied=True), "aoc")
    _update(table, {key: value for key, value in added.items() if key != "days"})
    scopes: Table = added.get("days", {})
    for scope in sorted(scopes, key=lambda key: ("/" not in key, *map(int, key.split("/")))):
        days = _table_in(table, "days", is_implied=not any("/" in key for key in scopes))
        if scope in days or "/" not in scope:
            _update(_table_in(days, scope), scopes[scope])
        else:
            pairs = (f"{key} = {tomlkit.item(v).as_string()}" for key, v in scopes[scope].items())
            line = tomlkit.value(f"{{ {', '.join(pairs)} }}")
            days[scope] = line
            if scope in comments:
                line.trivia.comment_ws, line.trivia.comment = "  ", f"# {comments[scope]}"
    return tomlkit.dumps(document)


def _table_in(parent: Any, key: str, is_implied: bool = False) -> Any:
    """`is_implied` leaves out the heading of a table that only holds others."""
    if key not in parent:
        parent[key] = tomlkit.table(is_super_table=is_implied)
    return parent[key]


def _update(table: Any, settings: Table) -> None:
    for key, value in settings.items():
        if isinstance(table.get(key), Array):
            table[key].extend(value[len(table[key]) :])
        elif isinstance(value, list):
            listed = tomlkit.array().multiline(len(str(value)) > _WIDEST_LIST)
            listed.extend(value)
            table[key] = listed
        else:
            table[key] = value
