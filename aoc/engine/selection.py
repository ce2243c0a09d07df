"""Working out which year, days and solutions a command line means."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from aoc.core.formatting import display_path
from aoc.core.puzzle import FIRST_YEAR, Puzzle, PuzzleSelection, is_year, parse_selectors
from aoc.engine.context import ADOPT, Context, Notes
from aoc.errors import AocError, SetupError, contradiction
from aoc.registry.kinds import SUFFIXES, kind_by_suffix
from aoc.registry.registry import Registry
from aoc.registry.solution import Solution
from aoc.workspace.layout import Layout, workspace_root
from aoc.workspace.settings import RECIPES


class Selection(NamedTuple):
    """The solutions that a command is to run, and the problems with days that have none."""

    solutions: list[Solution]
    problems: list[AocError]
    is_single: bool
    """Whether exactly one day was asked for, by name or by its file."""
    part: int | None = None
    """The part, if the one file that was named solves no other."""

    def without_manual(self, notes: Notes) -> "Selection":
        """Return it without the days that are solved by hand, and add a note that names them."""
        if manual := [each.require_puzzle().selector for each in self.solutions if each.is_manual]:
            notes.add(f"Passed over, since `manual` is set: {', '.join(dict.fromkeys(manual))}.")
        return self._replace(solutions=[each for each in self.solutions if not each.is_manual])


def is_path(word: str) -> bool:
    """Return whether a word that stands for a day is a solution's file."""
    return word.lower().endswith(SUFFIXES) or (os.path.isfile(word) and not word[-1:].isdigit())


def context_for(
    context: Context,
    words: Sequence[str] | None,
    plugin: str | None = None,
    python: str | None = None,
) -> Context:
    """Return the context for these days and flags. A solution's file brings its own workspace."""
    folders = (_path_of(context, word).parent for word in words or () if is_path(word))
    root = next(filter(None, map(workspace_root, folders)), None)
    is_plain = root is None and plugin is None and python is None
    return context if is_plain else context.renewed(root, plugin, python)


def default_year(context: Context, option: int | None) -> int:
    """Return the year for days given without one. `option` is the value of `--year`."""
    year = option if option is not None else stated_year(context) or _newest_year(context)
    context.calendar.require_year(year)
    return year


def newest_plugin_year() -> int | None:
    """Return the year that is the default outside a workspace: the newest that a plugin has."""
    from aoc.registry.plugins import all_plugins

    return max(all_plugins().years, default=None)


def stated_year(context: Context) -> int | None:
    """Return the year that AOC_YEAR, the current folder or the settings name, if any does."""
    if variable := context.environment.get("AOC_YEAR", "").strip():
        if not is_year(variable):
            remedy = "Set it to one, or unset it."
            raise SetupError(f"AOC_YEAR is `{variable}`, not a year.", remedy)
        return int(variable)
    workspace = context.workspace
    if workspace and context.folder.is_relative_to(workspace.root):
        return workspace.year_of(context.folder) or context.settings.year
    return context.settings.year


def select_puzzles(
    context: Context, words: Sequence[str] | None, year: int | None, every: bool = False
) -> PuzzleSelection:
    """Return the puzzles that `words` name, or by default the one that was saved last.

    With `every`, return all the calendar's puzzles, written or not, of `year` if one is given.
    """
    calendar = context.calendar
    if year is not None:
        calendar.require_year(year)
    if every and words:
        raise contradiction("--all", "a list of days")
    if every:
        years = {*range(FIRST_YEAR, calendar.latest_year() + 1), *context.registry.years}
        chosen = [year] if year else sorted(y for y in years if y >= FIRST_YEAR)
        return PuzzleSelection([puzzle for y in chosen for puzzle in calendar.puzzles(y)], set())
    if words:
        words = [
            _known_file(context, w).require_puzzle().selector if is_path(w) else w for w in words
        ]
        return parse_selectors(words, calendar, lambda: default_year(context, year))
    puzzle = context.registry.saved_last(year)
    if puzzle is None:
        raise _nothing_written(context, "No day was given, and none is written yet.")
    calendar.require_exists(puzzle)
    return PuzzleSelection([puzzle], {puzzle})


def select_puzzle(context: Context, word: str | None, year: int | None) -> Puzzle:
    """Return the one puzzle that the word names, or by default the one that was saved last."""
    if word is None and context.workspace is None:  # a plugin's last save means nothing to the user
        context.require_nothing_to_adopt()
        raise SetupError(
            "No day was given, and there is no days/ folder here or above.",
            "Go to your workspace, or name a day, as in 2022/7.",
        )
    puzzle = select_puzzles(context, None if word is None else [word], year).single
    if puzzle is None:
        raise SetupError(f"`{word}` is several days.", "Give one, as in 4 or 2022/7.")
    return puzzle


def select_solutions(
    context: Context,
    words: Sequence[str] | None,
    year: int | None,
    every: bool = False,
    variant: str | None = None,
    all_variants: bool = False,
    any_file: bool = False,
) -> Selection:
    """Return the solutions of the days and files that the words name.

    `any_file` allows a file that is none of the workspace's, because an input was given.
    """
    paths = [word for word in words or () if is_path(word)]
    if paths and (variant or context.plugin or every):
        raise contradiction("A file", "--all" if every else "--variant" if variant else "--plugin")
    named = [solution_at(context, w) if any_file else _known_file(context, w) for w in paths]
    days = [word for word in words or () if word not in paths]
    if len(paths) == 1 and not days:
        file = os.path.realpath(_path_of(context, paths[0]))
        parts = [n for n, path in enumerate(named[0].files, 1) if path and path.samefile(file)]
        return Selection(named, [], True, parts[0] if len(parts) == 1 else None)
    if paths and not days:
        return Selection(list(dict.fromkeys(named)), [], False)
    puzzles = select_puzzles(context, days, year, every)
    selection = _select_days(context, puzzles, variant, all_variants)
    solutions = list(dict.fromkeys([*selection.solutions, *named]))
    return selection._replace(solutions=solutions, is_single=selection.is_single and not paths)


def select_solution(
    context: Context,
    word: str | None,
    year: int | None,
    variant: str | None,
    any_file: bool = False,
) -> Selection:
    """Return a selection of the one solution that the word names."""
    if word is None or not is_path(word):
        word = select_puzzle(context, word, year).selector
    return select_solutions(context, [word], year, variant=variant, any_file=any_file)


def solution_for(context: Context, puzzle: Puzzle, variant: str | None) -> Solution:
    """Return the puzzle's main solution or that variant. Raises SetupError if it is missing."""
    if solution := context.registry.find(puzzle, variant):
        return solution
    if error := context.registry.why_missing(puzzle, variant):
        raise _with_adoption(context, error)
    context.calendar.require_open(puzzle)
    if context.plugin:
        offered = ", ".join(p.selector for p in context.registry.puzzles[-12:]) or "no days"
        raise SetupError(f"The plugin `{context.plugin}` has no {puzzle}.", f"It has {offered}.")
    if context.workspace is None:
        lacking = "there is no days/ folder here or above"
    elif paths := list(context.workspace.new_solution_files(puzzle, "*").values()):
        lacking = f"there is no {display_path(paths[0])}"
    else:
        lacking = "no pattern of `solutions` in [tool.aoc] is for it"
    remedy = f"Start it with `aoc new {puzzle.selector}`."
    raise _with_adoption(context, SetupError(f"{puzzle} is not written: {lacking}.", remedy))


def solution_at(context: Context, word: str, puzzle: Puzzle | None = None) -> Solution:
    """Return the workspace's solution that has this file, or else the file alone.

    Such a standalone file is taken for a solution of `puzzle`.
    """
    path = _path_of(context, word)
    if not path.is_file():
        raise SetupError(f"There is no file {word}.", "Check the path.")
    known = context.registry.at(path) if context.workspace and not context.plugin else None
    layout = context.workspace or Layout(context.folder, context.settings)
    return known or Solution.of_files((path, path), layout, puzzle, is_standalone=True)


def _known_file(context: Context, word: str) -> Solution:
    solution = solution_at(context, word)
    if not solution.is_standalone:
        return solution
    misses = context.registry.near_misses if context.workspace else []
    advice = [miss.advice() for miss in misses if miss.path == solution.path]
    if not (kind_by_suffix(solution.path).is_python or solution.stated_run_config().run):
        advice.append(f"Give [tool.aoc.languages{solution.path.suffix}] a `run`. {RECIPES}")
    remedy = "Give its input with `--input FILE`, or run `aoc init` to have such files found."
    raise SetupError(f"{word} is not known as the solution of a day.", [*advice, remedy][0])


def _path_of(context: Context, word: str) -> Path:
    return Path(os.path.normpath(context.folder / os.path.expanduser(word)))


def _select_days(
    context: Context, wanted: PuzzleSelection, variant: str | None, all_variants: bool
) -> Selection:
    """Return the puzzles' solutions. A missing one is a problem only if it was named."""
    registry, selection = context.registry, Selection([], [], wanted.single is not None)
    for puzzle in wanted.puzzles:
        if all_variants and registry.solutions(puzzle):
            selection.solutions.extend(registry.solutions(puzzle))
        elif puzzle in wanted.named or _is_worth_running(context, puzzle, variant):
            try:
                selection.solutions.append(solution_for(context, puzzle, variant))
            except AocError as error:
                if wanted.single:
                    raise
                selection.problems.append(error)
    if not selection.solutions and not selection.problems:
        context.calendar.require_open(wanted.puzzles[0])
        having = f"has a variant `{variant}`" if variant else "is written"
        raise _nothing_written(context, f"None of those days {having}.")
    for puzzle in wanted.puzzles:
        if puzzle not in wanted.named or registry.solutions(puzzle):
            context.notes.add(*(miss.advice() for miss in registry.misnamed(puzzle, ".py")))
    return selection


def _is_worth_running(context: Context, puzzle: Puzzle, variant: str | None) -> bool:
    """Return whether a day in a range has a solution to run.

    An aocd plugin offers every day, so it gets only those whose input is at hand.
    """
    solution = context.registry.find(puzzle, variant)
    if solution is None or solution.entry_point is None:
        return solution is not None
    account, store = context.known_account(), context.store
    is_cached = account is not None and account.aocd_input_path(puzzle).exists()
    return is_cached or (store is not None and store.input_path(puzzle).exists())


def _nothing_written(context: Context, cause: str) -> SetupError:
    misses = context.registry.near_misses
    remedy = misses[0].advice() if misses else "Start one with `aoc new DAY`."
    return _with_adoption(context, SetupError(cause, remedy))


def _with_adoption(context: Context, error: SetupError) -> SetupError:
    if context.plugin or context.workspace is None or not context.has_solutions_to_adopt():
        return error
    return SetupError(error.cause, f"{error.remedy} Or keep your solutions as they are: {ADOPT}")


def _newest_year(context: Context) -> int:
    years = context.registry.years
    if context.workspace and context.plugin:
        years = Registry([(context.workspace, None)]).years or years
    misses = {miss.year for miss in context.registry.near_misses if miss.year}
    return max(years or misses, default=0) or context.calendar.latest_year()
