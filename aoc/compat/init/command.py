"""`aoc init`: writing the settings of a repository, and showing what was found."""

from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from aoc.compat.infer import infer_run_config
from aoc.compat.init.draft import GUESSED, Table, additions, as_text, write_settings
from aoc.compat.init.files import has_solutions, is_a_days_folder, top_of
from aoc.compat.init.roles import Day
from aoc.compat.init.survey import Survey, survey
from aoc.core import files
from aoc.core.formatting import display_path, pluralize
from aoc.core.puzzle import Puzzle
from aoc.engine.context import Context
from aoc.errors import OK, SetupError
from aoc.registry.registry import Registry
from aoc.terminal import options
from aoc.terminal.options import begin
from aoc.terminal.screen import Line, Screen, bold, dim
from aoc.workspace.layout import Layout, layout_at, workspace_root
from aoc.workspace.settings import FILE_NAME, FUNCTIONS, SCRIPT, read_table

_PATHS_SHOWN = 2
_KIND_WORDS = {SCRIPT: "to run as a script", FUNCTIONS: "to call as functions"}


def command(
    call: typer.Context,
    year: Annotated[
        int | None,
        typer.Option("--year", "-y", metavar="YEAR", help="The year, if the paths do not say it."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the settings, and write nothing.")
    ] = False,
    as_json: options.Json = False,
) -> int:
    """Set up the solutions that you already have, as they are.

    It reads this folder, runs none of its code, and adds a few lines to pyproject.toml.

    \b
    Examples:
      aoc init
      aoc init --year 2022 --dry-run
    """
    screen, context = begin(call, as_json=as_json, empty_json={"days": [], "written": False})
    adoption = adopt(context, year, dry_run)
    if as_json:
        return screen.conclude(adoption.notes, record=_json_of(adoption))
    _show(screen, adoption)
    return OK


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
    stated: Table = read_table(root)
    if not layout.settings.is_adopted and (days := _found_days(layout)):
        note = "The days are laid out in days/, which needs no settings."
        return Adoption(path, days, {}, stated, "", False, [note])
    if year and layout.settings.year not in (None, year):
        raise SetupError(
            f"--year {year} contradicts `year = {layout.settings.year}` in {display_path(path)}.",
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
        stated = layout.settings.run_config(puzzle)
        kind = infer_run_config(first.path, first.parts_in(first.path), stated).kind or ""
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


def _show(screen: Screen, adoption: Adoption) -> None:
    years = groupby(adoption.days, lambda day: day.puzzle.year)
    rows = [_year_row(year, list(days)) for year, days in years]
    screen.print(bold("Found"), *screen.columns(rows, "  <  <  <  <  <"))
    if adoption.passed_over:
        passed_over = adoption.passed_over
        room = screen.width - max(map(len, passed_over)) - 4
        rows = [[reason, dim(_some(names, room))] for reason, names in passed_over.items()]
        screen.print(bold("Passed over"), *screen.columns(rows, "  <  <"))
    name = display_path(adoption.path)
    if adoption.added:
        heading = f"Added to {name}" if adoption.is_written else f"Would add to {name}"
        screen.print(bold(heading), *(f"  {line}" for line in adoption.added.splitlines()))
    else:
        screen.print(f"Nothing to add to {name}.")
    screen.conclude(adoption.notes, [])
    if adoption.is_written or not adoption.added:
        screen.print("Next: `aoc run --all`.")
        if adoption.settings.keys() & {"solutions", "part1_file", "part2_file", "days"}:
            screen.print("If an answer is not read right, `aoc learn` works out how to.")


def _json_of(adoption: Adoption) -> dict[str, Any]:
    root = adoption.path.parent

    def name(path: Path | None) -> str | None:
        if path is None:
            return None
        return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()

    return {
        "path": str(adoption.path),
        "written": adoption.is_written,
        "settings": adoption.settings,
        "added": adoption.added,
        "days": [
            {
                "year": day.puzzle.year,
                "day": day.puzzle.day,
                "part1_file": name(day.files[0]),
                "part2_file": name(day.files[1]),
                "kind": day.kind,
                "variants": day.variants,
                "input": name(day.input),
                "has_input": day.has_input,
            }
            for day in adoption.days
        ],
        "passed_over": adoption.passed_over,
        "notes": adoption.notes,
    }


def _year_row(year: int, days: list[FoundDay]) -> list[Line]:
    kinds = Counter(day.kind for day in days)
    shapes = [f"{kinds[kind]} {word}" for kind, word in _KIND_WORDS.items() if kinds[kind]]
    variants = sum(len(day.variants) for day in days)
    return [
        str(year),
        pluralize(len(days), "day"),
        ", ".join(shapes),
        pluralize(sum(day.has_input for day in days), "input"),
        pluralize(variants, "variant") if variants else "",
    ]


def _some(names: list[str], room: int) -> str:
    """The first few, as far as they fit."""
    for count in range(_PATHS_SHOWN, 0, -1):
        more = f" and {len(names) - count} more" if len(names) > count else ""
        if len(text := ", ".join(names[:count]) + more) <= room:
            break
    return text
