"""Finding day modules by their file names. Nothing here imports one."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from aoc.errors import SetupError, suggest
from aoc.puzzles.calendar import Puzzle
from aoc.storage.text import shown
from aoc.workspace.layout import Workspace

_YEAR_FOLDER = re.compile(r"y([0-9]{4})")
_DAY_FILE = re.compile(r"day([0-9]{2})(?:_(\w+))?\.py")
_LIKE_A_YEAR_FOLDER = re.compile(r"\D*(?:20)?([0-9]{2})")
_LIKE_A_DAY_FILE = re.compile(r"day[-_ ]?0*([0-9]{1,2})(?![0-9])(.*?)\.(py|toml)(?:\.txt)?", re.I)
_TITLE = re.compile(r"""^(?:\"{3}|'{3})\s*(?:\d{4} )?[Dd]ay \d+: (.+?)\.?(?:\"{3}|'{3}|$)""", re.M)


class Source(NamedTuple):
    """A days package: the workspace's own, or a plugin's."""

    package: str
    folder: Path
    plugin: str | None = None

    @classmethod
    def of(cls, workspace: Workspace) -> "Source":
        return cls("days", workspace.days)


class DayModule(NamedTuple):
    puzzle: Puzzle
    variant: str | None
    path: Path
    source: Source

    @classmethod
    def at(cls, path: Path, source: Source) -> "DayModule | None":
        """The day that `path` is, if it is named and placed as one."""
        year, day = _YEAR_FOLDER.fullmatch(path.parent.name), _DAY_FILE.fullmatch(path.name)
        if year and day and path.parent.parent == source.folder:
            return cls(Puzzle(int(year[1]), int(day[1])), day[2], path, source)
        return None

    @property
    def import_name(self) -> str:
        return f"{self.source.package}.{self.path.parent.name}.{self.path.stem}"

    @property
    def examples_path(self) -> Path:
        return self.path.with_name(f"{self.puzzle.stem}.toml")

    def title(self) -> str | None:
        """The puzzle's name, from a docstring that begins `Day 4: Scratchcards`."""
        try:
            with self.path.open(encoding="utf-8-sig", errors="replace") as stream:
                match = _TITLE.search(stream.read(1000))
        except OSError:
            return None
        return match[1] if match else None


class NearMiss(NamedTuple):
    """A file that looks meant as a day or its examples, under a name that is not looked for."""

    path: Path
    year: int | None
    day: int
    right_name: Path

    @classmethod
    def at(cls, path: Path, source: Source) -> "NearMiss | None":
        name = _LIKE_A_DAY_FILE.fullmatch(path.name)
        if not name or DayModule.at(path, source):
            return None
        folder = _LIKE_A_YEAR_FOLDER.fullmatch(path.parent.name)
        if not folder and path.parent != source.folder:
            return None
        year = 2000 + int(folder[1]) if folder else None
        kind = name[3].lower()
        variant = re.sub(r"\W+", "_", name[2]).strip("_") if kind == "py" else ""
        right = f"day{int(name[1]):02}{'_' if variant else ''}{variant}.{kind}"
        miss = cls(path, year, int(name[1]), source.folder / f"y{year or 'YYYY'}" / right)
        return miss if str(miss.right_name) != str(path) else None

    def advice(self, year: int | None = None) -> str:
        right = shown(self.right_name).replace("yYYYY", f"y{year or 'YYYY'}")
        return f"{shown(self.path)} is not picked up under that name: rename it to {right}."


class Registry:
    """The days of some sources. Where two offer the same puzzle, the earlier one has it."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._days: dict[Puzzle, list[DayModule]] = {}
        self.near_misses: list[NearMiss] = []
        self.years: set[int] = set()
        for source in sources:
            self._scan(source)

    @property
    def puzzles(self) -> list[Puzzle]:
        return sorted(self._days)

    def modules(self, puzzle: Puzzle) -> list[DayModule]:
        """The main module first, then the variants."""
        return self._days.get(puzzle, [])

    def find(self, puzzle: Puzzle, variant: str | None = None) -> DayModule | None:
        return next((m for m in self.modules(puzzle) if m.variant == variant), None)

    def saved_last(self, year: int | None = None) -> Puzzle | None:
        saves = (
            (module.path.stat().st_mtime_ns, puzzle)
            for puzzle, modules in self._days.items()
            for module in modules
            if year in (None, puzzle.year)
        )
        return max(saves, default=(0, None))[1]

    def misnamed(self, puzzle: Puzzle, suffix: str) -> list[NearMiss]:
        """The near misses of the puzzle's modules (`.py`) or examples (`.toml`)."""
        return [
            miss
            for miss in self.near_misses
            if (miss.year or puzzle.year, miss.day) == puzzle and miss.right_name.suffix == suffix
        ]

    def why_missing(self, puzzle: Puzzle, variant: str | None) -> SetupError | None:
        """The error for a module that is not there, if something close to it is."""
        wanted = f"{puzzle} has no " + (f"variant `{variant}`." if variant else "main module.")
        if misses := self.misnamed(puzzle, ".py"):
            return SetupError(wanted, misses[0].advice(puzzle.year))
        modules = self.modules(puzzle)
        variants = [module.variant for module in modules if module.variant]
        if variant and variants:
            return SetupError(wanted, suggest(variant, variants))
        if variant and modules:
            path = modules[0].path.with_name(f"{puzzle.stem}_{variant}.py")
            return SetupError(wanted, f"Write it as {shown(path)}.")
        if variants:
            return SetupError(wanted, f"Ask for a variant, as in `--variant {variants[0]}`.")
        return None

    def _scan(self, source: Source) -> None:
        taken = set(self._days)
        for entry in sorted(source.folder.glob("*")):
            if year := _YEAR_FOLDER.fullmatch(entry.name):
                self.years.add(int(year[1]))
            for path in sorted(entry.glob("*")) if entry.is_dir() else [entry]:
                if module := DayModule.at(path, source):
                    if module.puzzle not in taken and path.is_file():
                        self._days.setdefault(module.puzzle, []).append(module)
                elif miss := NearMiss.at(path, source):
                    self.near_misses.append(miss)
