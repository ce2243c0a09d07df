"""Finding a workspace and its files: `days/yYYYY/dayNN.py`, unless the settings say otherwise."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from aoc.core.files import names_in
from aoc.core.puzzle import Puzzle
from aoc.workspace.patterns import Match, Pattern
from aoc.workspace.settings import Settings, has_adopted_solutions

DEFAULT_INPUTS = Pattern("inputs/{year}/day{day:02}.txt")
DAY_FILE = re.compile(r"day([0-9]{2})(?:(?:_(\w+))?\.py|\.toml)")
_ANY_DAY_FILE = re.compile(r"day([0-9]{2})(?:_(\w+))?\.(?!toml$)\w+")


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
        self.outputs = root / ".aoc" / "output"
        self._days = self.package.folder

    def solution_files(self) -> Iterator[Match]:
        """Yield the files that are named as solutions, each with its year and day.

        Where a day has several, the main one comes before those in other languages.
        """
        for year, folder in year_folders(self._days).items():
            for name in sorted(names_in(folder), key=_python_first):
                if day := _ANY_DAY_FILE.fullmatch(name):
                    yield Match(folder / name, year, int(day[1]), None, day[2])

    def with_settings(self, settings: Settings) -> "Layout":
        """Return the same layout under other settings."""
        return type(self)(self.root, settings, self.private_inputs)

    def new_solution_files(self, puzzle: Puzzle, slug: str = "") -> dict[int | None, Path]:
        """Return the files for a new day, by part. A file for both parts is under None."""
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
        return [DEFAULT_INPUTS.path(self.root, puzzle)]

    def answers_path(self, puzzle: Puzzle) -> Path:
        return self.input_path(puzzle).with_suffix(".toml")

    def named_input_folders(self, puzzle: Puzzle) -> list[Path]:
        """Return the folders that may hold the day's named inputs. New ones go in the first."""
        return [self.inputs_folder / str(puzzle.year)]

    def folder_to_hide(self, path: Path) -> Path | None:
        """Return the folder whose .gitignore keeps `path` out of git, if one may go there."""
        # A folder that is named by AOC_INPUTS is as private as its owner wants it.
        return None if self.private_inputs else self.inputs_folder

    def year_of(self, folder: Path) -> int | None:
        """Return the year whose folder holds `folder`, if there is one."""
        inside = folder.relative_to(self.root).as_posix()
        match = re.match(r"(?:days/y|inputs/)([0-9]{4})(?:/|$)", inside)
        return int(match[1]) if match else None


def _python_first(name: str) -> tuple[bool, bool]:
    return not name.endswith(".py"), not name.endswith(".ipynb")


def workspace_root(folder: Path) -> Path | None:
    """Return the nearest folder at or above `folder` with days/, or with solutions in settings."""
    with_days = None
    for root in (folder, *folder.parents):
        if has_adopted_solutions(root):
            return root
        if with_days is None and os.path.isdir(root / "days"):
            with_days = root
            # Any other days/ may be a folder of an adopted repository further up.
            if year_folders(root / "days"):
                break
    return with_days


def year_folders(days: Path) -> dict[int, Path]:
    names = (name for name in names_in(days) if len(name) == 5 and name.isascii())
    return {int(name[1:]): days / name for name in names if name[0] == "y" and name[1:].isdigit()}
