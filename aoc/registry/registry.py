"""The registry, which finds solutions by their file names and imports none of them.

Its sources are a workspace, or else the installed plugins that `plugins.py` lists. Each source is a
layout that says where its files are. `Context.registry` chooses the sources for a command.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from aoc.core.files import names_in
from aoc.core.formatting import display_path
from aoc.core.puzzle import Puzzle
from aoc.errors import SetupError, suggest
from aoc.registry.kinds import DAY_MODULE, PYTHON_FILE, kind_by_suffix
from aoc.registry.solution import Solution
from aoc.workspace.layout import DAY_FILE, Layout, year_folders
from aoc.workspace.patterns import Match

_LIKE_A_YEAR_FOLDER = r"\D*(?:20)?([0-9]{2})"
_LIKE_A_DAY_FILE = r"(?i)day[-_ ]?0*([0-9]{1,2})(?![0-9])(.*?)\.(py|toml)(?:\.txt)?"


class NearMiss(NamedTuple):
    """A file that looks like a day's, but whose name or folder keeps it from being found."""

    path: Path
    year: int | None
    day: int
    right_name: Path

    def advice(self, year: int | None = None) -> str:
        """Return the remedy. `year` is used for a file that is in no year's folder."""
        right = self.right_name
        if year and not self.year:
            right = right.parent.with_name(f"y{year}") / right.name
        name, right_name = display_path(self.path), display_path(right)
        if not right.exists() or right.samefile(self.path):
            return f"{name} is not picked up under that name: rename it to {right_name}."
        remedy = "Move your work there and delete it"
        if right.suffix == ".py":
            remedy += f", or make it a variant by naming it {right.stem}_other.py"
        return f"{name} is not picked up: {right_name} is used. {remedy}."


class Registry:
    """The solutions that a command may run, by puzzle.

    It is made from layouts, each with the name of the plugin that it belongs to, if any. Where two
    offer the same puzzle, the earlier one has it.
    """

    def __init__(self, layouts: Iterable[tuple[Layout, str | None]]) -> None:
        self._solutions: dict[Puzzle, list[Solution]] = {}
        self.near_misses: list[NearMiss] = []
        self.years: set[int] = set()
        for layout, plugin in layouts:
            self._scan(layout, plugin)

    @property
    def puzzles(self) -> list[Puzzle]:
        return sorted(self._solutions)

    @property
    def all_solutions(self) -> list[Solution]:
        """Every solution, in the order of the puzzles."""
        return [solution for puzzle in self.puzzles for solution in self._solutions[puzzle]]

    def add(self, solution: Solution) -> None:
        """Register a solution that has no file to be found by."""
        self._solutions.setdefault(solution.require_puzzle(), []).append(solution)

    def solutions(self, puzzle: Puzzle) -> list[Solution]:
        """Return the puzzle's solutions: the main one first, and then the variants."""
        return self._solutions.get(puzzle, [])

    def find(self, puzzle: Puzzle, variant: str | None = None) -> Solution | None:
        return next((each for each in self.solutions(puzzle) if each.variant == variant), None)

    def at(self, path: Path) -> Solution | None:
        """Return the solution that has this file, if there is one."""
        wanted = os.path.realpath(path)
        for solution in self.all_solutions:
            if any(os.path.realpath(file) == wanted for file in solution.paths):
                return solution
        return None

    def saved_last(self, year: int | None = None) -> Puzzle | None:
        """Return the puzzle whose solution was saved last, in that year or in any."""
        saves = (
            (path.stat().st_mtime_ns, puzzle)
            for puzzle, solutions in self._solutions.items()
            if year in (None, puzzle.year)
            for solution in solutions
            for path in solution.paths
        )
        return max(saves, default=(0, None))[1]

    def misnamed(self, puzzle: Puzzle, suffix: str) -> list[NearMiss]:
        """Return the near misses of the puzzle's modules (`.py`) or examples (`.toml`)."""
        misses = (miss for miss in self.near_misses if miss.right_name.suffix == suffix)
        return [miss for miss in misses if (miss.year or puzzle.year, miss.day) == puzzle]

    def why_missing(self, puzzle: Puzzle, variant: str | None) -> SetupError | None:
        """Return the error for a solution that is not there, if something close to it is."""
        wanted = f"{puzzle} has no " + (f"variant `{variant}`." if variant else "main module.")
        if misses := self.misnamed(puzzle, ".py"):
            return SetupError(wanted, misses[0].advice(puzzle.year))
        solutions = self.solutions(puzzle)
        variants = [solution.variant for solution in solutions if solution.variant]
        if variant and variants:
            return SetupError(wanted, suggest(variant, variants))
        if variant and solutions and not solutions[0].layout.package:
            return SetupError(wanted, "Add a pattern with {variant} to `solutions` in [tool.aoc].")
        if variant and solutions:
            path = solutions[0].path.with_name(f"{puzzle.stem}_{variant}.py")
            return SetupError(wanted, f"Write it as {display_path(path)}.")
        if variants:
            return SetupError(wanted, f"Ask for a variant, as in `--variant {variants[0]}`.")
        return None

    def idle_settings(self, layout: Layout) -> list[str]:
        """Return the names of the settings that are stated, but that `days/` has no use for."""
        if layout.package is None:
            return []
        idle = ["ignore"] if layout.settings.ignore else []
        foreign = [each.require_puzzle() for each in self.all_solutions if each.kind != DAY_MODULE]
        for scope in layout.settings.scopes:
            idle += ["inputs"] if scope.inputs else []
            if not any(map(scope.covers, foreign)):
                stated = scope.run_config._replace(network=None)._asdict()
                idle += [name for name, value in stated.items() if value is not None]
        return list(dict.fromkeys(idle))

    def _scan(self, layout: Layout, plugin: str | None) -> None:
        files: dict[Puzzle, list[Match]] = defaultdict(list)
        for match in layout.solution_files():
            if match.year and match.day and _can_run(match, layout) and match.path.is_file():
                files[Puzzle(match.year, match.day)].append(match)
        for puzzle, matches in files.items():
            self.years.add(puzzle.year)
            self._solutions.setdefault(puzzle, list(_group(puzzle, matches, layout, plugin)))
        if layout.package:
            folder = layout.package.folder
            self.years |= set(year_folders(folder))
            self.near_misses += _near_misses_in(folder)


def _can_run(match: Match, layout: Layout) -> bool:
    """Return whether the file is a solution. Under `days/`, a day may have notes or data too."""
    if not layout.package or match.path.suffix == ".py":
        return True
    kind, puzzle = kind_by_suffix(match.path), Puzzle(match.year or 0, match.day or 0)
    if kind == PYTHON_FILE:  # the suffix is not known
        return bool(layout.settings.language(match.path.suffix).run)
    return kind.is_python or bool(layout.settings.run_config(puzzle, match.path.suffix).run)


def _group(
    puzzle: Puzzle, matches: list[Match], layout: Layout, plugin: str | None
) -> Iterator[Solution]:
    """Yield a solution for each variant. A part with no file of its own uses the common one."""
    by_variant: dict[str | None, dict[int | None, Path]] = defaultdict(dict)
    for match in matches:
        variant, language = match.variant, _language_of(match.path, layout)
        rivals = [
            path
            for part, path in by_variant[variant].items()
            if part == match.part or None in (part, match.part)
        ]
        if any(_language_of(path, layout) != language for path in rivals):
            variant = f"{variant}_{language}" if variant else language
        if match.part in by_variant[variant]:  # a second file for one place is a second version
            variant = re.sub(r"\W+", "_", match.path.stem)
            if match.part in by_variant[variant]:
                variant = re.sub(r"\W+", "_", f"{match.path.parent.name}_{match.path.stem}")
        by_variant[variant][match.part] = match.path
    # Day modules take no settings, so beside those the settings are for the other files.
    described = {
        _language_of(path, layout)
        for path in by_variant.get(None, {}).values()
        if not (layout.package and path.suffix == ".py")
    }
    for variant, files in sorted(by_variant.items(), key=lambda item: item[0] or ""):
        first, second = (files.get(part, files.get(None)) for part in (1, 2))
        languages = {_language_of(path, layout) for path in files.values()}
        is_rewrite = bool(described) and not languages & described
        yield Solution.of_files(
            (first, second), layout, puzzle, variant, plugin=plugin, is_rewrite=is_rewrite
        )


def _language_of(path: Path, layout: Layout) -> str:
    """Return the file's suffix without its dot. Any that is run as Python counts as `py`."""
    is_python = (
        kind_by_suffix(path) == PYTHON_FILE and not layout.settings.language(path.suffix).run
    )
    return "py" if is_python else path.suffix[1:].lower()


def _near_misses_in(days: Path) -> list[NearMiss]:
    years = set(year_folders(days).values())
    paths = [
        folder / name
        for folder in (days, *(days / name for name in names_in(days)))
        for name in names_in(folder)
        if name[:3].lower() == "day" and not (folder in years and DAY_FILE.fullmatch(name))
    ]
    return [miss for path in paths if (miss := _near_miss(path, days))]


def _near_miss(path: Path, days: Path) -> NearMiss | None:
    name = re.fullmatch(_LIKE_A_DAY_FILE, path.name)
    in_days = path.parent == days
    folder = None if in_days else re.fullmatch(_LIKE_A_YEAR_FOLDER, path.parent.name)
    if not name or not (folder or in_days):
        return None
    year = 2000 + int(folder[1]) if folder else None
    suffix = name[3].lower()
    variant = re.sub(r"\W+", "_", name[2]).strip("_") if suffix == "py" else ""
    day = int(name[1])
    right = f"day{day:02}_{variant}.{suffix}" if variant else f"day{day:02}.{suffix}"
    return NearMiss(path, year, day, days / f"y{year or 'YYYY'}" / right)
