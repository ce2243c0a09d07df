"""The folder that holds a user's days."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from aoc.puzzles.calendar import Puzzle


class Workspace(NamedTuple):
    root: Path

    @classmethod
    def around(cls, folder: Path) -> "Workspace | None":
        """The nearest folder, from `folder` upwards, that has `days/`."""
        roots = (root for root in (folder, *folder.parents) if os.path.isdir(root / "days"))
        return next(map(cls, roots), None)

    @property
    def days(self) -> Path:
        return self.root / "days"

    @property
    def inputs(self) -> Path:
        return self.root / "inputs"

    @property
    def baselines(self) -> Path:
        return self.root / ".aoc" / "baselines"

    def module_path(self, puzzle: Puzzle) -> Path:
        return self.days / f"y{puzzle.year}" / f"{puzzle.stem}.py"

    def examples_path(self, puzzle: Puzzle) -> Path:
        return self.module_path(puzzle).with_suffix(".toml")

    def year_of(self, folder: Path) -> int | None:
        """The year whose folder, under days/ or inputs/, holds `folder`."""
        inside = folder.relative_to(self.root).as_posix()
        match = re.match(r"(?:days/y|inputs/)([0-9]{4})(?:/|$)", inside)
        return int(match[1]) if match else None
