"""One way of solving a puzzle: a file, a file for each part, or an aocd plugin."""

import re
from pathlib import Path
from typing import NamedTuple

from aoc.core.files import content_of
from aoc.core.formatting import display_path
from aoc.core.puzzle import PARTS, Puzzle
from aoc.core.text import unify
from aoc.errors import SetupError
from aoc.registry.kinds import Kind
from aoc.workspace.layout import Layout
from aoc.workspace.settings import RunConfig

_TITLE = re.compile(r"""^(?:\"{3}|'{3})\s*(?:\d{4} )?[Dd]ay \d+: (.+?)\.?(?:\"{3}|'{3}|$)""", re.M)


class Solution(NamedTuple):
    """One way of solving a puzzle: the day's main solution, or a variant."""

    kind: Kind
    puzzle: Puzzle | None
    """The puzzle, or None for a file that was given by its path and that no layout knows."""
    variant: str | None
    files: tuple[Path | None, Path | None]
    """The file of part 1 and that of part 2, which are most often the same."""
    layout: Layout
    plugin: str | None = None
    entry_point: str | None = None
    """The function of an aocd plugin, which has no file, as `module:name`."""
    is_standalone: bool = False
    """Whether it is a file that was given by its path, and is none of the layout's."""

    def __str__(self) -> str:
        if self.puzzle is None:
            return display_path(self.path)
        return f"{self.puzzle} ({self.variant})" if self.variant else str(self.puzzle)

    @property
    def paths(self) -> list[Path]:
        return list(dict.fromkeys(file for file in self.files if file))

    @property
    def path(self) -> Path:
        """The first file, or for an aocd plugin its name."""
        return next(iter(self.paths), Path(self.plugin or ""))

    def require_puzzle(self) -> Puzzle:
        """Return the puzzle. Raises SetupError for a file that belongs to none."""
        if self.puzzle is None:
            raise SetupError(
                f"{self} is not known as the solution of a day.",
                "Run `aoc init` to have such files found.",
            )
        return self.puzzle

    def stated_run_config(self) -> RunConfig:
        """Return what the workspace's settings say about how to run this solution."""
        if self.puzzle is None or self.is_standalone:
            return RunConfig()
        return self.layout.settings.run_config(self.puzzle)

    def file_for(self, part: int) -> Path | None:
        return self.files[part - 1]

    def parts_in(self, file: Path | None) -> tuple[int, ...]:
        return tuple(part for part in PARTS if self.file_for(part) == file)

    @property
    def examples_path(self) -> Path:
        return self.layout.examples_path(self.require_puzzle())

    def title(self) -> str | None:
        """Return the puzzle's name, from a docstring that begins `Day 4: Scratchcards`."""
        match = _TITLE.search(unify(content_of(self.path).decode(errors="replace"))[:1000])
        return match[1] if match else None
