"""The `[tool.aoc]` table while it is worked out, and writing it into pyproject.toml."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, InlineTable

from aoc.compat.init.roles import DayFiles
from aoc.compat.layout import AdoptedLayout
from aoc.core import files
from aoc.core.formatting import display_path
from aoc.core.puzzle import Puzzle
from aoc.core.text import editable
from aoc.errors import SetupError
from aoc.registry.registry import Registry
from aoc.workspace.settings import FILE_NAME, read_table, settings_from

Table = dict[str, Any]
_Edit = Callable[[str], str]
INFERRED_COMMENT = "guessed: part 2 is the longer file"
_LISTS = ("solutions", "inputs", "ignore", "import_path")
_FEW_EXCEPTIONS = 2
_WIDEST_LIST = 80


class Draft:
    """A `[tool.aoc]` table under construction, which starts as the stated one and only grows."""

    def __init__(self, root: Path, stated: Table) -> None:
        self.root, self.table = root, deepcopy(stated)
        self.is_rerun = self.layout().settings.is_adopted

    def layout(self) -> AdoptedLayout:
        return AdoptedLayout(self.root, settings_from(self.table, self.root / FILE_NAME))

    def registry(self) -> Registry:
        return Registry([(self.layout(), None)])

    def add(self, settings: Table, scope: str | None = None) -> None:
        """Add settings, under a year or day if `scope` names one. Lists grow, and the rest stay."""
        if not any(settings.values()):
            return
        table = self.table.setdefault("days", {}).setdefault(scope, {}) if scope else self.table
        for key, value in settings.items():
            if key not in _LISTS:
                table.setdefault(key, value)
            elif new := [each for each in _as_list(value) if each not in _as_list(table.get(key))]:
                merged = [*_as_list(table.get(key)), *dict.fromkeys(new)]
                table[key] = merged[0] if len(merged) == 1 else merged

    def settle(
        self,
        days: list[DayFiles],
        usual: Callable[[list[DayFiles]], Table],
        exact: Callable[[DayFiles], Table],
        wrong: Callable[[list[DayFiles]], list[DayFiles]],
    ) -> None:
        """Add as few settings as make every day right: the repository's, a year's, then a day's.

        `usual` gives the settings that fit most of a year's days, `exact` those of one day, and
        `wrong` picks the days that the table does not get right yet.
        """
        by_year: dict[int, list[DayFiles]] = defaultdict(list)
        for day in days:
            by_year[day.puzzle.year].append(day)
        proposals = {year: usual(listed) for year, listed in sorted(by_year.items(), reverse=True)}
        votes = Counter(repr(proposal) for proposal in proposals.values() if proposal)
        commonest = max(proposals.values(), key=lambda each: votes[repr(each)], default={})
        if not any(key in self.table for key in commonest) and wrong(days):
            self.add(commonest)
        missed = Counter(day.puzzle.year for day in wrong(days))
        for year, count in sorted(missed.items()):
            if count > _FEW_EXCEPTIONS or count == len(by_year[year]):
                before = deepcopy(self.table)
                self.add(proposals[year], str(year))
                if len(wrong(by_year[year])) >= count:
                    self.table = before
        for day in wrong(days):
            self.add(exact(day), day.puzzle.selector)


def common_patterns(patterns: Iterable[str]) -> list[str]:
    """Return the commonest pattern and any that is used more than once, of those with a day."""
    counted = Counter(pattern for pattern in patterns if "{day" in pattern).most_common()
    return [pattern for rank, (pattern, count) in enumerate(counted) if count > 1 or rank == 0]


def with_slug(template: str) -> str:
    """Return the template with `*` for the free words in its file's name."""
    folder, slash, name = template.rpartition("/")
    stem, dot, suffix = name.rpartition(".") if "." in name else (name, "", "")
    fixed = r"(^.*\{day(?::02)?\}[ _.-]*|[ _.-]?(?:part|pt|p)?[_-]?\{(?:part|letter)\}[ _.-]*)"
    pieces = re.split(fixed, stem, flags=re.I)
    stem = "".join(piece if place % 2 else piece and "*" for place, piece in enumerate(pieces))
    return folder + slash + stem + dot + suffix


def additions(old: Table, new: Table) -> Table:
    """Return the settings of `new` that `old` lacks or gives another value."""
    return {
        key: additions(old.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in new.items()
        if old.get(key) != value
    }


def as_text(added: Table, comments: Mapping[str, str]) -> str:
    """Return the settings as TOML. `comments` go beside the days that they are keyed by."""
    return _with_settings("", added, comments)


def write_settings(path: Path, table: Table, added: Table, comments: Mapping[str, str]) -> None:
    """Add to the file's `[tool.aoc]`, so that it becomes `table`."""
    if not files.create(path, as_text(added, comments).encode()):
        attempt = partial(_with_settings, added=added, comments=comments)
        files.edit(path, lambda text: _first_giving(table, [attempt], text, path, "init"))


def with_day_settings(table: Table, puzzle: Puzzle, changes: Table) -> Table:
    """Return `[tool.aoc]` with these changes to one day's settings. None removes a setting."""
    days, key = table.get("days", {}), _key_of(puzzle, table)
    merged = without_removed(days.get(key, {}) | changes)
    return {**table, "days": {**days, key: merged}} if changes else table


def without_removed(changes: Table) -> Table:
    """Return the changes without those that remove a setting, whose value is None."""
    return {name: value for name, value in changes.items() if value is not None}


def write_day_settings(path: Path, puzzle: Puzzle, changes: Table) -> None:
    """Change one day's settings in the file, whose other lines stay as they are."""

    def change(text: str) -> str:
        old = tomllib.loads(text)["tool"]["aoc"]
        key = _key_of(puzzle, old)
        in_place = partial(_with_day_changed, key=key, changes=changes)
        if key in old.get("days", {}):
            attempts = [partial(_changed_up_to, rf"\[tool\.aoc\.days\.[\"']{key}[\"']", in_place)]
        else:
            lines = [setting_line(*each) for each in without_removed(changes).items()]
            section = "\n".join([f'[tool.aoc.days."{key}"]', *lines, ""])
            # A new table goes after the last one of [tool.aoc], if the file's form allows one.
            appended = partial(_changed_up_to, r"\[tool\.aoc\b", lambda head: f"{head}\n{section}")
            attempts = [appended, in_place]
        return _first_giving(with_day_settings(old, puzzle, changes), attempts, text, path, "learn")

    files.edit(path, change)


def write_scope_settings(path: Path, scope: str, changes: Table) -> None:
    """Set some settings of a day or a year, or with an empty `scope` of the whole repository."""
    year, _, day = scope.partition("/")
    if day:
        return write_day_settings(path, Puzzle(int(year), int(day)), changes)
    table = read_table(path.parent)
    (table.setdefault("days", {}).setdefault(year, {}) if year else table).update(changes)
    return write_settings(path, table, {"days": {year: changes}} if year else changes, {})


def setting_line(name: str, value: str | bool | list[str]) -> str:
    """Return the line of TOML for a setting whose value is a text, a switch or a list of texts."""
    return f"{name} = {_text_item(name, value).as_string()}"


def setting_path(path: Path, root: Path) -> str:
    """Return a file's path as a setting gives it: relative to the root, if it is below that."""
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _first_giving(table: Table, edits: Iterable[_Edit], text: str, path: Path, command: str) -> str:
    """Return the first edit of `text` that sets `[tool.aoc]` to `table` and changes no more."""
    old = tomllib.loads(text)
    for edit in edits:
        with suppress(TOMLKitError, ValueError, TypeError):
            expected = {**old, "tool": {**old.get("tool", {}), "aoc": table}}
            if tomllib.loads(changed := edit(text)) == expected:
                return changed
    raise SetupError(
        f"The settings cannot be added to {display_path(path)} as it is laid out.",
        f"Run `aoc {command} --dry-run`, and put the lines that it shows there yourself.",
    )


def _as_list(value: str | list[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


def _text_item(name: str, value: str | bool | list[str]) -> Any:
    """Return a value's TOML. A regular expression is quoted so that it needs no escapes."""
    if not isinstance(value, str):
        return tomlkit.item(value)
    is_literal = name.startswith("answer") and "'" not in value and value.isprintable()
    return tomlkit.string(value, literal=is_literal)


def _key_of(puzzle: Puzzle, table: Table) -> str:
    padded = f"{puzzle.year}/{puzzle.day:02}"
    return padded if padded in table.get("days", {}) else puzzle.selector


def _changed_up_to(heading: str, change: _Edit, text: str) -> str:
    """Change the text up to the end of the last table with that heading, and keep the rest.

    The comments above the next table belong to that table, though tomlkit does not think so.
    """
    headings = list(re.finditer(rf"(?m)^{heading}.*", text))
    next_table = re.compile(r"(?m)^(?:#.*\n)*\[\[?[\w-]+[.\]]")
    found = next_table.search(text, headings[-1].end()) if headings else None
    if found is None:
        return change(f"{text.rstrip()}\n")
    return change(f"{text[: found.start()].rstrip()}\n") + f"\n{text[found.start() :]}"


def _with_day_changed(text: str, key: str, changes: Table) -> str:
    document: Any = editable(text)
    days = document["tool"]["aoc"].setdefault("days", tomlkit.inline_table())
    day = days.setdefault(key, tomlkit.inline_table())
    for name, value in changes.items():
        if value is None:
            day.pop(name, None)
        else:
            day[name] = _text_item(name, value)
    if isinstance(day, InlineTable):  # written anew, since tomlkit spaces its additions unevenly
        days[key] = _inline(day)
        trivia = days[key].trivia
        if INFERRED_COMMENT in trivia.comment and changes.keys() & {"part1_file", "part2_file"}:
            trivia.comment_ws = trivia.comment = ""
    return tomlkit.dumps(document)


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
            days[scope] = line = _inline(scopes[scope])
            if scope in comments:
                line.trivia.comment_ws, line.trivia.comment = "  ", f"# {comments[scope]}"
    return tomlkit.dumps(document)


def _inline(table: Mapping[str, Any]) -> Any:
    """Return the settings as a TOML table on one line, such as `{ a = 1, b = 2 }`."""
    pairs = (f"{key} = {tomlkit.item(value).as_string()}" for key, value in table.items())
    return tomlkit.value(f"{{ {', '.join(pairs)} }}")


def _table_in(parent: Any, key: str, is_implied: bool = False) -> Any:
    """Return a subtable, made if need be. One that `is_implied` gets no heading of its own."""
    return parent.setdefault(key, tomlkit.table(is_super_table=is_implied))


def _update(table: Any, settings: Table) -> None:
    for key, value in settings.items():
        if isinstance(table.get(key), Array) and table[key] == value[: len(table[key])]:
            table[key].extend(value[len(table[key]) :])
        elif isinstance(value, list):
            listed = tomlkit.array().multiline(len(str(value)) > _WIDEST_LIST)
            listed.extend(value)
            table[key] = listed
        else:
            table[key] = value
