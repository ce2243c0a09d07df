"""The `[tool.aoc]` table while it is being worked out. What it already says is never changed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from copy import deepcopy
from pathlib import Path
from typing import Any

from aoc.adoption.roles import Day
from aoc.workspace.layout import AdoptedLayout
from aoc.workspace.settings import FILE_NAME, settings_from

Table = dict[str, Any]
_LISTS = ("solutions", "inputs", "ignore", "import_path")
_FEW_EXCEPTIONS = 2


class Draft:
    def __init__(self, root: Path, stated: Table) -> None:
        self.root, self.table = root, deepcopy(stated)
        self.is_rerun = self.layout().settings.is_adopted

    def layout(self) -> AdoptedLayout:
        return AdoptedLayout(self.root, settings_from(self.table, self.root / FILE_NAME))

    def add(self, settings: Table, scope: str | None = None) -> None:
        """Lists grow at their end, and any other setting is only made if it is missing."""
        if not any(settings.values()):
            return
        table = self.table.setdefault("days", {}).setdefault(scope, {}) if scope else self.table
        for key, value in settings.items():
            if key not in _LISTS:
                table.setdefault(key, value)
            elif new := [each for each in as_list(value) if each not in as_list(table.get(key))]:
                merged = [*as_list(table.get(key)), *dict.fromkeys(new)]
                table[key] = merged[0] if len(merged) == 1 else merged

    def settle(
        self,
        days: list[Day],
        usual: Callable[[list[Day]], Table],
        exact: Callable[[Day], Table],
        wrong: Callable[[list[Day]], list[Day]],
    ) -> None:
        """Add as few settings as make every day right: the repository's, a year's, then a day's.

        `usual` gives the settings that fit most of a year's days, `exact` those of one day, and
        `wrong` picks the days that the table does not get right yet.
        """
        by_year: dict[int, list[Day]] = defaultdict(list)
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


def as_list(value: str | list[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


def customary(patterns: Iterable[str]) -> list[str]:
    """The commonest pattern and any that is used more than once, if they say the day."""
    counted = Counter(pattern for pattern in patterns if "{day" in pattern).most_common()
    return [pattern for rank, (pattern, count) in enumerate(counted) if count > 1 or rank == 0]


def with_slug(template: str) -> str:
    """The template with `*` for the free words in its file's name."""
    folder, slash, name = template.rpartition("/")
    stem, dot, suffix = name.rpartition(".") if "." in name else (name, "", "")
    fixed = r"(^.*\{day(?::02)?\}[ _.-]*|[ _.-]?(?:part|pt|p)?[_-]?\{(?:part|letter)\}[ _.-]*)"
    pieces = re.split(fixed, stem, flags=re.I)
    stem = "".join(piece if place % 2 else piece and "*" for place, piece in enumerate(pieces))
    return folder + slash + stem + dot + suffix
