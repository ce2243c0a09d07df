"""`aoc init`: writing the settings of a repository, and showing what was found."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from shutil import which
from typing import Annotated

import typer

from aoc.compat.infer import infer_run_config
from aoc.compat.init import draft
from aoc.compat.init.draft import INFERRED_COMMENT, Table, setting_path
from aoc.compat.init.files import has_solutions, is_a_days_folder, top_of
from aoc.compat.init.survey import OTHER_LANGUAGES, Survey, survey
from aoc.compat.syntax import read_source
from aoc.core import files
from aoc.core.formatting import display_path, pluralize
from aoc.engine.context import Context, Notes, layout_at
from aoc.engine.interpreter import HOST_PYTHON, choose_interpreter
from aoc.engine.versions import environments_in, has_module, python_in
from aoc.errors import OK, SetupError
from aoc.registry.kinds import COMMAND, NOTEBOOK
from aoc.registry.registry import Registry
from aoc.registry.solution import Solution
from aoc.terminal import options
from aoc.terminal.screen import Line, Screen, bold, dim
from aoc.workspace.layout import Layout, workspace_root
from aoc.workspace.settings import FILE_NAME, FUNCTIONS, RECIPES, SCRIPT, read_table

EMPTY_JSON: Table = {"days": [], "written": False}
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the settings, and write nothing.")]
_GO_TO = "Run `aoc init` at the top of the repository: {}"
_KIND_WORDS = {
    SCRIPT: "to run as a script",
    FUNCTIONS: "to call as functions",
    "notebook": "to run as a notebook",
    "command": "to run by a command",
}
_OTHER_LANGUAGES_ADVICE = f"Two settings make a file in any language a solution. {RECIPES}"


def command(
    call: typer.Context,
    year: Annotated[
        int | None,
        typer.Option("--year", "-y", metavar="YEAR", help="The year, if the paths do not say it."),
    ] = None,
    dry_run: DryRun = False,
    as_json: options.Json = False,
) -> int:
    """Set up the solutions that you already have, as they are.

    It reads this folder, runs none of its code, and adds a few lines to pyproject.toml.

    \b
    Examples:
      aoc init
      aoc init --year 2022 --dry-run
    """
    screen, context = options.begin(call, as_json=as_json, empty_json=EMPTY_JSON)
    if year is not None:
        context.calendar.require_year(year)
    root = _root(context.folder)
    path = root / FILE_NAME
    with files.locked(path):
        layout = layout_at(root, {})  # which checks the settings that are there
        stated = read_table(root)
        table = stated | _python_setting(context, layout)
        python = _python_for(context, root, table)
        found = _survey(layout, table, year, python, context.notes)
        days = list(_found_days(found.layout, python))
        if not days:
            raise _nothing_found(root, found)
        added = draft.additions(stated, found.table)
        comments = {d.puzzle.selector: INFERRED_COMMENT for d in found.new_days if d.is_inferred}
        is_written = bool(added) and not dry_run
        if is_written:
            draft.write_settings(path, found.table, added, comments)
    _note_inferences(found, context.notes)
    lines, notes = draft.as_text(added, comments) if added else "", context.notes.take()
    if as_json:
        record = {
            "path": str(path),
            "written": is_written,
            "settings": found.table,
            "added": lines,
            "days": days,
            "passed_over": found.passed_over,
            "notes": notes,
        }
        return screen.conclude(notes, record=record)
    _show_found(screen, days, found.passed_over)
    _show_added(screen, display_path(path), lines, is_written)
    screen.conclude(notes)
    if is_written or not added:
        screen.print("Next: `aoc run --all`.")
        if found.table.keys() & {"solutions", "part1_file", "part2_file", "days"}:
            screen.print("If a day fails or is misread, `aoc learn` works out what it needs.")
    return OK


def _root(folder: Path) -> Path:
    """Return the workspace that `folder` is in, or else `folder`. An empty days/ makes none."""
    if root := workspace_root(folder):
        layout = layout_at(root, {})
        if Registry([(layout, None)]).puzzles or layout.settings.is_adopted:
            return root
    return folder


def _python_setting(context: Context, layout: Layout) -> Table:
    """Return the setting that names the repository's environment, if it would not be found."""
    found = [] if layout.settings.python else environments_in(layout.root)
    if layout.root / ".venv" in found:
        return {}
    found = [folder for folder in found if has_module(python_in(folder) or "", "sys", 0)]
    if not found:  # A stale one would only stop every run.
        return {}
    variables = context.environment
    active = Path(variables.get("VIRTUAL_ENV") or variables.get("CONDA_PREFIX", ""))
    chosen, *others = (setting_path(e, layout.root) for e in sorted(found, key=active.__ne__))
    if others:
        context.notes.add(f"`python` names {chosen}. Change it if you use {_listed(others)}.")
    # Where the folder is missing, `env` must not be taken for the command.
    return {"python": f"./{chosen}" if which(chosen) else chosen}


def _python_for(context: Context, root: Path, table: Table) -> str:
    """Return the Python that the solutions will run in. A missing one is no reason to stop here."""
    with suppress(SetupError):
        return choose_interpreter(None, context.environment, table.get("python"), root).path
    return HOST_PYTHON.path


def _survey(layout: Layout, stated: Table, year: int | None, python: str, notes: Notes) -> Survey:
    """Survey the repository, unless it needs no settings. Raise if the request is mistaken."""
    root, settings = layout.root, layout.settings
    if not settings.is_adopted and Registry([(layout, None)]).puzzles:
        notes.add("The days are laid out in days/, which needs no settings.")
        return Survey(stated, layout)
    if year and settings.year not in (None, year):
        name = display_path(root / FILE_NAME)
        raise SetupError(
            f"--year {year} contradicts `year = {settings.year}` in {name}.",
            "Correct the year there, or leave out --year.",
        )
    if is_a_days_folder(root) and top_of(root) != root and not settings.is_adopted:
        raise SetupError(f"{root} is one day's folder.", _GO_TO.format(top_of(root)))
    return survey(root, stated, year, python)


def _found_days(layout: Layout, python: str) -> Iterator[Table]:
    """Yield each day as the JSON gives it, whose keys are public."""
    registry, root = Registry([(layout, None)]), layout.root
    for puzzle in registry.puzzles:
        main, *_ = solutions = registry.solutions(puzzle)
        path = layout.input_path(puzzle)
        first, second = (file and setting_path(file, root) for file in main.files)
        yield {
            **puzzle._asdict(),
            "part1_file": first,
            "part2_file": second,
            "kind": _kind_word(main, python),
            "variants": [each.variant for each in solutions if each.variant],
            "input": setting_path(path, root),
            "has_input": path.is_file(),
        }


def _kind_word(solution: Solution, python: str) -> str | None:
    if solution.kind in (NOTEBOOK, COMMAND):
        return "notebook" if solution.kind == NOTEBOOK else "command"
    parts = solution.parts_in(solution.path)
    source = read_source(solution.path, python)
    return infer_run_config(source, parts, solution.stated_run_config()).kind


def _nothing_found(root: Path, found: Survey) -> SetupError:
    cause = f"No Python file or notebook in {root} is named for a day."
    if OTHER_LANGUAGES in found.passed_over:
        return SetupError(cause, _OTHER_LANGUAGES_ADVICE)
    if (top := top_of(root)) != root and has_solutions(top):
        return SetupError(cause, _GO_TO.format(top))
    return SetupError(
        cause,
        "Start from nothing with `aoc new DAY`, or say where yours are under [tool.aoc] in "
        f'{FILE_NAME}, as in `solutions = "{{year}}/day{{day:02}}.py"`.',
    )


def _note_inferences(found: Survey, notes: Notes) -> None:
    if OTHER_LANGUAGES in found.passed_over:
        notes.add(_OTHER_LANGUAGES_ADVICE)
    if found.year_source:
        notes.add(f"The year {found.table['year']} is taken from {found.year_source}.")
    if inferred := [day.puzzle.selector for day in found.new_days if day.is_inferred]:
        notes.add(
            f"The names do not say which file is which part in {_listed(inferred)}. The clearly "
            "longer file is guessed to be part 2, in the lines that are marked `guessed`."
        )
    if unsettled := [day.puzzle.selector for day in found.new_days if day.is_unsettled]:
        notes.add(f"Nothing says which file is which part in {_listed(unsettled)}.")


def _listed(names: list[str], most: int = 6) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _show_found(screen: Screen, days: list[Table], passed: Mapping[str, list[str]]) -> None:
    years = groupby(days, lambda day: day["year"])
    rows = [_year_row(year, list(its_days)) for year, its_days in years]
    screen.print(bold("Found"), *screen.columns(rows, "  <  <  <  <  <"))
    if passed:
        room = screen.width - max(map(len, passed)) - 4
        rows = [[reason, dim(_first_few(names, room))] for reason, names in passed.items()]
        screen.print(bold("Passed over"), *screen.columns(rows, "  <  <"))


def _show_added(screen: Screen, name: str, lines: str, is_written: bool) -> None:
    if lines:
        heading = f"Added to {name}" if is_written else f"Would add to {name}"
        screen.print(bold(heading), *(f"  {line}" for line in lines.splitlines()))
    else:
        screen.print(f"Nothing to add to {name}.")


def _year_row(year: int, days: list[Table]) -> list[Line]:
    kinds = Counter(day["kind"] for day in days)
    counts = [f"{kinds[kind]} {word}" for kind, word in _KIND_WORDS.items() if kinds[kind]]
    variants = sum(len(day["variants"]) for day in days)
    return [
        str(year),
        pluralize(len(days), "day"),
        ", ".join(counts),
        pluralize(sum(day["has_input"] for day in days), "input"),
        pluralize(variants, "variant") if variants else "",
    ]


def _first_few(names: list[str], room: int) -> str:
    """Return the first two names, or only one if they do not fit in `room` columns."""
    return _listed(names, 2 if len(_listed(names, 2)) <= room else 1)
