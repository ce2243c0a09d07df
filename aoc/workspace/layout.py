"""Where a puzzle's files are. `days/yYYYY/dayNN.py` is the default, and settings can say other."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from aoc.puzzles.calendar import Puzzle
from aoc.storage.files import names_in
from aoc.workspace.default_names import DAY_FILE, year_folders
from aoc.workspace.patterns import Match, Pattern
from aoc.workspace.settings import FILE_NAME, Settings, read_settings

INPUTS_VARIABLE = "AOC_INPUTS"
_DEFAULT_INPUTS = Pattern("inputs/{year}/day{day:02}.txt")


class Package(NamedTuple):
    """A folder laid out like `days/`, and the name under which it is imported."""

    name: str
    folder: Path


class Layout:
    """The default layout: solutions and examples in a package, and inputs in a folder."""

    def __init__(
        self,
        root: Path,
        settings: Settings | None = None,
        private_inputs: Path | None = None,
        package: Package | None = None,
    ) -> None:
        self.root, self.settings = root, settings or Settings()
        self.package: Package | None = package or Package("days", root / "days")
        self.private_inputs = private_inputs
        self.inputs_folder = private_inputs or root / "inputs"
        self.baselines = root / ".aoc" / "baselines"
        self._days = self.package.folder

    def solution_files(self) -> Iterator[Match]:
        """Each has a year and a day."""
        for year, folder in year_folders(self._days).items():
            for name in names_in(folder):
                if name.endswith(".py") and (day := DAY_FILE.fullmatch(name)):
                    yield Match(folder / name, year, int(day[1]), None, day[2])

    def new_solution_files(self, puzzle: Puzzle, slug: str = "") -> dict[int | None, Path]:
        """Where a day that is not written would go: by part, or under None if in one file."""
        return {None: self.examples_path(puzzle).with_suffix(".py")}

    @property
    def template_path(self) -> Path:
        return self._days / "template.py"

    def examples_path(self, puzzle: Puzzle) -> Path:
        return self._days / f"y{puzzle.year}" / f"{puzzle.stem}.toml"

    def input_path(self, puzzle: Puzzle) -> Path:
        return self.inputs_folder / str(puzzle.year) / f"{puzzle.stem}.txt"

    def usual_input_paths(self, puzzle: Puzzle) -> list[Path]:
        """Return the paths by which a solution may open its input, wherever that is kept."""
        return [_DEFAULT_INPUTS.path(self.root, puzzle)]

    def answers_path(self, puzzle: Puzzle) -> Path:
        return self.input_path(puzzle).with_suffix(".toml")

    def named_input_folders(self, puzzle: Puzzle) -> list[Path]:
        """Where the day's named inputs are looked for. New ones go in the first."""
        return [self.inputs_folder / str(puzzle.year)]

    def folder_to_hide(self, path: Path) -> Path | None:
        """The folder whose .gitignore keeps `path` out of git, if one may be put there."""
        # A folder that is named by the variable is as private as its owner wants it.
        return None if self.private_inputs else self.inputs_folder

    def year_of(self, folder: Path) -> int | None:
        """The year whose folder holds `folder`."""
        if folder == self.root:
            return None
        inside = folder.relative_to(self.root).as_posix()
        match = re.match(r"(?:days/y|inputs/)([0-9]{4})(?:/|$)", inside)
        return int(match[1]) if match else None


class AdoptedLayout(Layout):
    """Solutions and inputs are where the settings say. All that we add goes under `.aoc/`."""

    def __init__(self, root: Path, settings: Settings, private_inputs: Path | None = None) -> None:
        super().__init__(root, settings, private_inputs)
        self.package = None
        self._ours = root / ".aoc"

    def solution_files(self) -> Iterator[Match]:
        return (match for _, match in self._patterns_and_files())

    def new_solution_files(self, puzzle: Puzzle, slug: str = "") -> dict[int | None, Path]:
        """By the pattern of the nearest day that is written."""
        for scope in reversed(self.settings.scopes):
            is_its_year = puzzle.year == (scope.year or self.settings.year)
            files = [
                (n, each) for n, each in scope.part_files.items() if each.has_year or is_its_year
            ]
            if scope.covers(puzzle) and len(files) == 2:
                return {part: each.path(self.root, puzzle, part, slug) for part, each in files}
        used = [
            (abs(puzzle.year - (m.year or 0)), abs(puzzle.day - (m.day or 0)), m.part or 0, pattern)
            for pattern, m in self._patterns_and_files()
            if not m.variant
        ]
        stated = [
            pattern
            for scope in reversed(self.settings.scopes)
            for pattern in scope.solutions
            if not pattern.has_variant
            and (scope.covers(puzzle) or (pattern.has_year and pattern.has_day))
            and (pattern.has_year or puzzle.year == (scope.year or self.settings.year))
        ]
        nearest = [row[3] for row in sorted(used, key=lambda row: row[:3]) if row[3] in stated]
        for pattern in (*nearest, *stated):
            if pattern.has_part:
                return {part: pattern.path(self.root, puzzle, part, slug) for part in (1, 2)}
            return {None: pattern.path(self.root, puzzle, slug=slug)}
        return {}

    @property
    def template_path(self) -> Path:
        return self._ours / "template.py"

    def examples_path(self, puzzle: Puzzle) -> Path:
        return self._ours / "examples" / str(puzzle.year) / f"{puzzle.stem}.toml"

    def input_path(self, puzzle: Puzzle) -> Path:
        paths = self._stated_input_paths(puzzle, self.root)
        if self.private_inputs:
            paths = [
                super().input_path(puzzle),
                *self._stated_input_paths(puzzle, self.private_inputs),
                # The variable may stand for the pattern's first folder.
                *(
                    self.private_inputs.joinpath(*path.relative_to(self.root).parts[1:])
                    for path in paths
                    if path.parent != self.root and path.is_relative_to(self.root)
                ),
            ]
        return next(filter(os.path.isfile, paths), paths[0])

    def usual_input_paths(self, puzzle: Puzzle) -> list[Path]:
        return self._stated_input_paths(puzzle, self.root)

    def answers_path(self, puzzle: Puzzle) -> Path:
        name = Path(str(puzzle.year), f"{puzzle.stem}.toml")
        if self.private_inputs and (self.private_inputs / name).exists():
            return self.private_inputs / name
        return self._ours / "answers" / name

    def named_input_folders(self, puzzle: Puzzle) -> list[Path]:
        return [self._ours / "inputs" / str(puzzle.year), *super().named_input_folders(puzzle)]

    def folder_to_hide(self, path: Path) -> Path | None:
        if path.is_relative_to(self._ours / "inputs"):
            return self._ours / "inputs"
        is_ours = not any(scope.inputs for scope in self.settings.scopes)
        if is_ours and path.is_relative_to(self.inputs_folder):
            return super().folder_to_hide(path)
        return None

    def year_of(self, folder: Path) -> int | None:
        years = {m.year for m in self.solution_files() if m.path.is_relative_to(folder)}
        return years.pop() if len(years) == 1 and folder != self.root else None

    def _patterns_and_files(self) -> Iterator[tuple[Pattern, Match]]:
        """A file is what its first pattern makes it, and a day is what its narrowest scope does."""
        seen: set[Path] = set()
        settled: set[tuple[int | None, int | None]] = set()
        for scope in reversed(self.settings.scopes):
            found = set()
            patterns = [*scope.part_files.items(), *((None, each) for each in scope.solutions)]
            for part, pattern in patterns:
                for match in pattern.find(self.root):
                    year, day = (
                        match.year or scope.year or self.settings.year,
                        match.day or scope.day,
                    )
                    if not (year and day and scope.covers(Puzzle(year, day))):
                        continue
                    if match.path in seen or self._is_ignored(match.path):
                        continue
                    if (year, day) in settled and not match.variant:
                        continue
                    seen.add(match.path)
                    if not match.variant:
                        found.add((year, day))
                    yield pattern, match._replace(year=year, day=day, part=part or match.part)
            settled |= found

    def _is_ignored(self, path: Path) -> bool:
        name = Path(os.path.relpath(path, self.root)).as_posix()
        return any(pattern.match(self.root, name) for pattern in self.settings.ignore)

    def _stated_input_paths(self, puzzle: Puzzle, root: Path) -> list[Path]:
        """The likeliest first: a missing input belongs where the year's others are."""
        scopes = [scope for scope in self.settings.scopes if scope.inputs and scope.covers(puzzle)]
        patterns = list(scopes[-1].inputs) if scopes else [_DEFAULT_INPUTS]
        if len(patterns) > 1 and not any(p.path(root, puzzle).is_file() for p in patterns):
            patterns.sort(key=lambda p: not any(m.year == puzzle.year for m in p.find(root)))
        return [pattern.path(root, puzzle) for pattern in patterns]


def layout_at(root: Path, environment: Mapping[str, str]) -> Layout:
    settings = read_settings(root / FILE_NAME)
    variable = environment.get(INPUTS_VARIABLE, "").strip()
    private_inputs = root / os.path.expanduser(variable) if variable else None
    if settings.is_adopted:
        return AdoptedLayout(root, settings, private_inputs)
    return Layout(root, settings, private_inputs)


def workspace_root(folder: Path) -> Path | None:
    """The nearest folder, from `folder` upwards, that has days/ or settings with solutions."""
    with_days = None
    for root in (folder, *folder.parents):
        if _mentions_solutions(root / FILE_NAME) and read_settings(root / FILE_NAME).is_adopted:
            return root
        if with_days is None and os.path.isdir(root / "days"):
            with_days = root
            # Any other days/ may be a folder of an adopted repository further up.
            if year_folders(root / "days"):
                break
    return with_days


def _mentions_solutions(path: Path) -> bool:
    """Asked before parsing, so that another project's broken file is no concern of ours."""
    try:
        data = path.read_bytes().replace(b"\0", b"")
    except OSError:
        return False
    return b"aoc" in data and (b"solutions" in data or b"_file" in data)
