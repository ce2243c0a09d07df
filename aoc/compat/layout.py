"""The layout of an adopted repository, whose settings say where its files are."""

import os
from collections.abc import Iterator
from pathlib import Path

from aoc.core.puzzle import Puzzle
from aoc.workspace.layout import DEFAULT_INPUTS, Layout
from aoc.workspace.patterns import Match, Pattern
from aoc.workspace.settings import Settings


class AdoptedLayout(Layout):
    """A layout in which the settings locate solutions and inputs. Our own files go in `.aoc/`."""

    def __init__(self, root: Path, settings: Settings, private_inputs: Path | None = None) -> None:
        super().__init__(root, settings, private_inputs)
        self.package = None
        self._ours = root / ".aoc"

    def solution_files(self) -> Iterator[Match]:
        return (match for _, match in self._patterns_and_files())

    def new_solution_files(self, puzzle: Puzzle, slug: str = "") -> dict[int | None, Path]:
        """Return where a new day's files go, by the pattern of the nearest day that is written."""
        stated: list[Pattern] = []
        for scope in reversed(self.settings.scopes):
            is_its_year = puzzle.year == (scope.year or self.settings.year)
            files = [
                (n, each) for n, each in scope.part_files.items() if each.has_year or is_its_year
            ]
            if scope.covers(puzzle) and len(files) == 2:
                return {part: each.path(self.root, puzzle, part, slug) for part, each in files}
            for pattern in scope.solutions:
                applies = scope.covers(puzzle) or (pattern.has_year and pattern.has_day)
                if applies and (pattern.has_year or is_its_year) and not pattern.has_variant:
                    stated.append(pattern)
        if not stated:
            return {}
        used = sorted(self._patterns_and_files(), key=lambda each: _distance(each[1], puzzle))
        nearest = [pattern for pattern, match in used if pattern in stated and not match.variant]
        pattern = (nearest or stated)[0]
        if pattern.has_part:
            return {part: pattern.path(self.root, puzzle, part, slug) for part in (1, 2)}
        return {None: pattern.path(self.root, puzzle, slug=slug)}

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
        """Yield each solution file with its pattern. The first pattern and narrowest scope win."""
        seen: set[Path] = set()
        settled: dict[tuple[int, int], str] = {}  # each day's suffix in a narrower scope
        for scope in reversed(self.settings.scopes):
            found: dict[tuple[int, int], str] = {}
            patterns = [*scope.part_files.items(), *((None, each) for each in scope.solutions)]
            for part, pattern in patterns:
                for match in pattern.find(self.root):
                    year = match.year or scope.year or self.settings.year
                    day = match.day or scope.day
                    if not (year and day and scope.covers(Puzzle(year, day))):
                        continue
                    name = Path(os.path.relpath(match.path, self.root)).as_posix()
                    if match.path in seen or is_ignored(name, self):
                        continue
                    suffix = match.path.suffix
                    is_rewrite = suffix != settled.get((year, day)) and self._has_command(suffix)
                    if (year, day) in settled and not (match.variant or is_rewrite):
                        continue
                    seen.add(match.path)
                    if not match.variant:
                        found.setdefault((year, day), suffix)
                    yield pattern, match._replace(year=year, day=day, part=part or match.part)
            settled = found | settled

    def _has_command(self, suffix: str) -> bool:
        return bool(self.settings.language(suffix).run)

    def _stated_input_paths(self, puzzle: Puzzle, root: Path) -> list[Path]:
        """Return the paths that the settings give for the puzzle's input, the likeliest first."""
        scopes = [scope for scope in self.settings.scopes if scope.inputs and scope.covers(puzzle)]
        patterns = list(scopes[-1].inputs) if scopes else [DEFAULT_INPUTS]
        if len(patterns) > 1 and not any(p.path(root, puzzle).is_file() for p in patterns):
            # A missing input belongs where the year's other inputs are.
            patterns.sort(key=lambda p: not any(m.year == puzzle.year for m in p.find(root)))
        return [pattern.path(root, puzzle) for pattern in patterns]


def is_ignored(name: str, layout: Layout) -> bool:
    """Return whether the setting `ignore` covers this path, which is relative to the root."""
    return any(pattern.match(layout.root, name) for pattern in layout.settings.ignore)


def _distance(match: Match, puzzle: Puzzle) -> tuple[int, int, int]:
    return abs(puzzle.year - (match.year or 0)), abs(puzzle.day - (match.day or 0)), match.part or 0
