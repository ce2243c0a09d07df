"""`aoc init`: work out the settings of a repository that has solutions, and write them."""

from pathlib import Path
from typing import NamedTuple

from aoc.actions.context import Context
from aoc.adoption.draft import Table
from aoc.adoption.hint import has_solutions, is_a_days_folder, top_of
from aoc.adoption.roles import Day
from aoc.adoption.survey import Survey, survey
from aoc.adoption.writing import GUESSED, additions, as_text, write_settings
from aoc.errors import SetupError
from aoc.puzzles.calendar import Puzzle
from aoc.storage import files
from aoc.storage.text import shown
from aoc.workspace.discovery import Registry
from aoc.workspace.layout import Layout, layout_at, workspace_root
from aoc.workspace.settings import FILE_NAME, read_table
from aoc.workspace.shape import habits_of


class FoundDay(NamedTuple):
    puzzle: Puzzle
    files: tuple[Path | None, Path | None]
    kind: str
    variants: list[str]
    input: Path
    has_input: bool


class Adoption(NamedTuple):
    path: Path
    """The file of the settings."""
    days: list[FoundDay]
    passed_over: dict[str, list[str]]
    settings: Table
    added: str
    """The lines that are new. It is empty if the settings needed nothing."""
    is_written: bool
    notes: list[str]


def adopt(context: Context, year: int | None, dry_run: bool) -> Adoption:
    if year is not None:
        context.calendar.require_year(year)
    root = _root(context.folder)
    with files.locked(root / FILE_NAME):
        return _adopt(root, year, dry_run)


def _adopt(root: Path, year: int | None, dry_run: bool) -> Adoption:
    path = root / FILE_NAME
    layout = layout_at(root, {})  # which checks the settings that are there
    stated: Table = read_table(path)
    if not layout.settings.is_adopted and (days := _found_days(layout)):
        note = "The days are laid out in days/, which needs no settings."
        return Adoption(path, days, {}, stated, "", False, [note])
    if year and layout.settings.year not in (None, year):
        raise SetupError(
            f"--year {year} contradicts `year = {layout.settings.year}` in {shown(path)}.",
            "Correct the year there, or leave out --year.",
        )
    if is_a_days_folder(root) and top_of(root) != root and not layout.settings.is_adopted:
        raise SetupError(f"{root} is one day's folder.", _go_to(top_of(root)))
    found = survey(root, stated, year)
    days = _found_days(found.layout)
    if not days:
        raise _nothing_found(root)
    added = additions(stated, found.table)
    comments = {day.puzzle.selector: GUESSED for day in found.new_days if day.is_guessed}
    if added and not dry_run:
        write_settings(path, found.table, added, comments)
    lines = as_text(added, comments) if added else ""
    is_written = bool(added) and not dry_run
    return Adoption(path, days, found.passed_over, found.table, lines, is_written, _notes(found))


def _root(folder: Path) -> Path:
    """The workspace that `folder` is in, or else `folder`. Not any days/ makes one."""
    root = workspace_root(folder)
    if root and Registry([(layout := layout_at(root, {}), None)]).puzzles:
        return root
    return root if root and layout.settings.is_adopted else folder


def _found_days(layout: Layout) -> list[FoundDay]:
    registry = Registry([(layout, None)])
    days = []
    for puzzle in registry.puzzles:
        first, *_ = solutions = registry.solutions(puzzle)
        stated = layout.settings.habits(puzzle)
        kind = habits_of(first.path, first.parts_in(first.path), stated).kind or ""
        variants = [each.variant for each in solutions if each.variant]
        path = layout.input_path(puzzle)
        days.append(FoundDay(puzzle, first.files, kind, variants, path, path.is_file()))
    return days


def _nothing_found(root: Path) -> SetupError:
    cause = f"No Python file in {root} is named for a day."
    if (top := top_of(root)) != root and has_solutions(top):
        return SetupError(cause, _go_to(top))
    return SetupError(
        cause,
        "Start from nothing with `aoc new DAY`, or say where yours are under [tool.aoc] in "
        f'{FILE_NAME}, as in `solutions = "{{year}}/day{{day:02}}.py"`.',
    )


def _go_to(top: Path) -> str:
    return f"Run `aoc init` at the top of the repository: {top}"


def _notes(found: Survey) -> list[str]:
    notes = []
    if found.year_source:
        notes.append(f"The year {found.table['year']} is taken from {found.year_source}.")
    if guessed := [day for day in found.new_days if day.is_guessed]:
        notes.append(
            f"The names do not say which file is which part in {_listed(guessed)}. The clearly "
            "longer file is guessed to be part 2, in the lines that are marked `guessed`."
        )
    if unsettled := [day for day in found.new_days if day.is_unsettled]:
        notes.append(f"Nothing says which file is which part in {_listed(unsettled)}.")
    return notes


def _listed(days: list[Day], most: int = 6) -> str:
    names = ", ".join(day.puzzle.selector for day in days[:most])
    return names + (f" and {len(days) - most} more" if len(days) > most else "")
