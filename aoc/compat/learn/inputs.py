"""Recording where the owner's code was seen to open its input, and putting the input there."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from aoc.compat.init.draft import Table, setting_path, write_scope_settings
from aoc.compat.init.names import locate
from aoc.compat.init.settings import resolved
from aoc.compat.learn.trials import Setup, Trial, Trials
from aoc.core import files
from aoc.core.case import Case
from aoc.core.formatting import pluralize
from aoc.core.puzzle import Puzzle
from aoc.core.text import normalise
from aoc.engine.context import Notes
from aoc.workspace.inputs import InputStore
from aoc.workspace.layout import DEFAULT_INPUTS, Layout
from aoc.workspace.patterns import Pattern
from aoc.workspace.settings import FILE_NAME

_ALL_YEARS = None


class Opened(NamedTuple):
    """The path at which a day's code reads its input, and the file that holds the input so far."""

    path: Path
    stored: Path
    folder: str | None = None
    """The folder to run in, as a pattern, if the path was meant from above the solution's own."""


def opened_input(runs: list[Trial], case: Case) -> Path | None:
    """Return the one other path by which the runs got the input, if it can be kept there."""
    paths = {Path(path) for run in runs for path in run.job.files.text_paths if os.path.isabs(path)}
    if len(paths) != 1 or case.path in (None, *paths):
        return None
    [path], solution = paths, runs[0].program.solution
    return path if _can_hold(path, case, solution.require_puzzle(), solution.layout) else None


def find_opened(trials: Trials, setup: Setup, parts: Iterable[int]) -> Opened | None:
    """Try out where the day reads its input, and return that if it is stored elsewhere."""
    runs, case = trials.runs(setup, parts), setup.case
    path = setup.opened or opened_input(runs, case)
    if path is None or case.path is None:
        return None
    program = runs[0].program
    root, folder = program.solution.layout.root, Path(program.spec["folder"])
    script = locate([setting_path(Path(program.path), root)])
    if program.run_config.folder or path.exists() or not (script and path.is_relative_to(folder)):
        return Opened(path, case.path)
    # A relative path was taken from the solution's folder, but its owner may run it from above.
    [located], puzzle = script.values(), program.solution.require_puzzle()
    meant = resolved(path.relative_to(folder).as_posix(), located, puzzle.year, root)
    if meant and root / meant.name != path:
        moved = setup.changed({"folder": meant.folder})._replace(opened=root / meant.name)
        if opened_input(trials.runs(moved, program.parts[:1]), case) == moved.opened:
            return Opened(root / meant.name, case.path, meant.folder)
    return Opened(path, case.path)


def input_settings(layout: Layout, opened: Mapping[Puzzle, Opened]) -> dict[str, Table]:
    """Return the settings that those paths give, by year or day. The repository's are under ""."""
    names = {
        puzzle: setting_path(each.path, layout.root)
        for puzzle, each in opened.items()
        if each.path not in layout.usual_input_paths(puzzle)
    }
    located = locate(names.values())
    templates = {puzzle: located[name].template for puzzle, name in names.items()}
    changes: dict[str, Table] = {}
    for year in (_ALL_YEARS, *sorted({puzzle.year for puzzle in names})):
        among = [puzzle for puzzle in templates if year in (_ALL_YEARS, puzzle.year)]
        usual = mode(templates[puzzle] for puzzle in among) if among else ""
        days = [puzzle for puzzle in among if templates[puzzle] == usual]
        if len(days) > 1 and (inputs := _shared_inputs(layout, Pattern(usual), days, year)):
            changes[str(year or "")] = {"inputs": inputs}
            templates = {p: each for p, each in templates.items() if p not in days}
    changes |= {puzzle.selector: {"inputs": names[puzzle]} for puzzle in templates}
    for puzzle in names:  # A folder is never shared, since another day may need its own.
        if folder := opened[puzzle].folder:
            changes.setdefault(puzzle.selector, {})["folder"] = folder
    return changes


def record_inputs(layout: Layout, opened: Iterable[Opened], changes: Table, notes: Notes) -> None:
    """Copy each input to where it is opened, and only then have the settings look there."""
    store, copied = InputStore(layout, notes.add_once), 0
    for each in opened:
        if not os.path.lexists(each.path):
            store.hide_input(each.path)
            copied += files.create(each.path, each.stored.read_bytes())
    for scope, settings in changes.items():
        write_scope_settings(layout.root / FILE_NAME, scope, settings)
    if copied:
        notes.add(f"Copied {pluralize(copied, 'input')} to where your code reads them.")


def _shared_inputs(
    layout: Layout, pattern: Pattern, days: list[Puzzle], year: int | None
) -> str | list[str] | None:
    """Return `inputs` for a year, or for all, unless that would change another day's input."""
    scopes = [each for each in layout.settings.scopes if each.inputs]
    if year is _ALL_YEARS and (scopes or not pattern.has_year):
        return None
    if any(scope.day and scope.covers(day) for scope in scopes for day in days):
        return None
    stated = [each.inputs for each in scopes if each.year in (None, year) and not each.day]
    kept = []
    for old in stated[-1] if stated else [DEFAULT_INPUTS]:
        for puzzle, path in _inputs_at(layout.root, old, year):
            new = pattern.path(layout.root, puzzle)
            if new.exists() and not _has_text_of(new, path):
                return None
            if puzzle not in days:
                kept.append(old.text)
    return [pattern.text, *dict.fromkeys(kept)] if kept else pattern.text


def _inputs_at(root: Path, pattern: Pattern, year: int | None) -> Iterator[tuple[Puzzle, Path]]:
    for match in pattern.find(root):
        its_year = match.year or year
        if its_year and match.day and year in (None, its_year):
            yield Puzzle(its_year, match.day), match.path


def _can_hold(path: Path, case: Case, puzzle: Puzzle, layout: Layout) -> bool:
    """Return whether the path is in the workspace, is only this puzzle's, and has no other text."""
    if layout.package or layout.private_inputs or not path.is_relative_to(layout.root):
        return False
    if os.path.lexists(path) and not (case.path and _has_text_of(path, case.path)):
        return False
    name = setting_path(path, layout.root)
    located = locate([name]).get(name)
    if located is None or located.day != puzzle.day:
        return False
    years = {located.year} if located.year else {match.year for match in layout.solution_files()}
    return years == {puzzle.year}


def _has_text_of(path: Path, other: Path) -> bool:
    return normalise(files.loose_text_of(path)) == normalise(files.loose_text_of(other))
