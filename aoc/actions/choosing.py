"""Which year, which days and which modules a command line means."""

from collections.abc import Sequence
from typing import NamedTuple

from aoc.actions.context import Context
from aoc.errors import AocError, SetupError, contradiction
from aoc.puzzles.calendar import FIRST_YEAR, Puzzle, is_year
from aoc.puzzles.selectors import Selection, parse_selectors
from aoc.storage.text import shown
from aoc.workspace.discovery import DayModule, Registry, Source


class Choice(NamedTuple):
    modules: list[DayModule]
    notes: list[str]
    problems: list[AocError]


def default_year(context: Context, option: int | None) -> int:
    year = option if option is not None else _year_from_surroundings(context)
    context.calendar.require_year(year)
    return year


def select(
    context: Context, words: Sequence[str] | None, year: int | None, every: bool = False
) -> Selection:
    calendar = context.calendar
    if year is not None:
        calendar.require_year(year)
    if every and words:
        raise contradiction("--all", "a list of days")
    if every:
        years = {*range(FIRST_YEAR, calendar.latest_year() + 1), *context.registry.years}
        chosen = [year] if year else sorted(y for y in years if y >= FIRST_YEAR)
        return Selection([puzzle for y in chosen for puzzle in calendar.puzzles(y)], set())
    if words:
        return parse_selectors(words, calendar, lambda: default_year(context, year))
    puzzle = context.registry.saved_last(year)
    if puzzle is None:
        raise _nothing_written(context, "No day was given, and none is written yet.")
    calendar.require_exists(puzzle)
    return Selection([puzzle], {puzzle})


def select_one(context: Context, word: str | None, year: int | None) -> Puzzle:
    if word is None and context.workspace is None:  # a plugin's last save means nothing to the user
        raise SetupError(
            "No day was given, and there is no days/ folder here or above.",
            "Go to your workspace, or name a day, as in 2022/7.",
        )
    puzzle = select(context, None if word is None else [word], year).single
    if puzzle is None:
        raise SetupError(f"`{word}` is several days.", "Give one, as in 4 or 2022/7.")
    return puzzle


def module_for(context: Context, puzzle: Puzzle, variant: str | None) -> DayModule:
    if module := context.registry.find(puzzle, variant):
        return module
    if error := context.registry.why_missing(puzzle, variant):
        raise error
    context.calendar.require_open(puzzle)
    if context.plugin:
        offered = ", ".join(p.selector for p in context.registry.puzzles[-12:]) or "no days"
        raise SetupError(f"The plugin `{context.plugin}` has no {puzzle}.", f"It has {offered}.")
    if context.workspace:
        cause = (
            f"{puzzle} is not written: there is no {shown(context.workspace.module_path(puzzle))}."
        )
    else:
        cause = f"{puzzle} is not written: there is no days/ folder here or above."
    raise SetupError(cause, f"Start it with `aoc new {puzzle.selector}`.")


def modules_for(
    context: Context, selection: Selection, variant: str | None = None, all_variants: bool = False
) -> Choice:
    """The selection's modules. A missing day is a problem only if it was asked for by name."""
    registry, choice = context.registry, Choice([], [], [])
    for puzzle in selection.puzzles:
        if all_variants and registry.modules(puzzle):
            choice.modules.extend(registry.modules(puzzle))
        elif puzzle in selection.named or registry.find(puzzle, variant):
            try:
                choice.modules.append(module_for(context, puzzle, variant))
            except AocError as error:
                if selection.single:
                    raise
                choice.problems.append(error)
    if not choice.modules and not choice.problems:
        context.calendar.require_open(selection.puzzles[0])
        having = f"has a variant `{variant}`" if variant else "is written"
        raise _nothing_written(context, f"None of those days {having}.")
    for puzzle in sorted(set(selection.puzzles) - selection.named):
        choice.notes.extend(miss.advice() for miss in registry.misnamed(puzzle, ".py"))
    return choice


def _nothing_written(context: Context, cause: str) -> SetupError:
    misses = context.registry.near_misses
    return SetupError(cause, misses[0].advice() if misses else "Start one with `aoc new DAY`.")


def _year_from_surroundings(context: Context) -> int:
    if variable := context.environment.get("AOC_YEAR", "").strip():
        if not is_year(variable):
            raise SetupError(
                f"AOC_YEAR is `{variable}`, not a year.", "Set it to one, or unset it."
            )
        return int(variable)
    workspace, registry = context.workspace, context.registry
    years = registry.years
    if workspace and context.plugin:
        years = Registry([Source.of(workspace)]).years or years
    return (
        (workspace and workspace.year_of(context.folder))
        or context.settings.year
        or max(years or {miss.year for miss in registry.near_misses if miss.year}, default=0)
        or context.calendar.latest_year()
    )
