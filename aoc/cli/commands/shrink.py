"""`aoc shrink`."""

from functools import partial
from typing import Annotated

import typer

from aoc.actions.choosing import choose_one
from aoc.actions.disagreement import other_solution
from aoc.actions.one_case import one_case
from aoc.actions.shrink import Finding, Search, keep
from aoc.cli import flags, options
from aoc.cli.invocation import begin
from aoc.cli.views import shrink as view
from aoc.cli.views.results import heading
from aoc.errors import FAILED, OK, AocError, worst
from aoc.puzzles.calendar import PARTS
from aoc.workspace.solution import NO_PUZZLE


def command(
    call: typer.Context,
    day: options.Day = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="OTHER", help="A variant, a plugin or a file. Without one, shrink a crash."
        ),
    ] = None,
    year: options.Year = None,
    part: options.Part = None,
    given: options.Input = None,
    budget: Annotated[
        float, typer.Option(metavar="SECONDS", help="The time to spend on cuts; 0 is no limit.")
    ] = 60,
    variant: options.Variant = None,
    python: options.Python = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="The limit for a part on the whole input."),
    ] = None,
    max_memory: options.MaxMemory = None,
    as_json: options.Json = False,
) -> None:
    """Cut the input down to where two solutions disagree, or one crashes.

    \b
    Examples:
      aoc shrink 7 --against theirs.py
      aoc shrink 4 --against fast --part 2
      aoc shrink 3
    """
    invocation = begin(call, as_json, **view.NOTHING)
    screen, context = invocation.screen, invocation.context([day] if day else None, python=python)
    flags.require_number("--budget", budget, 60)
    how = flags.run_options(timeout, None, max_memory, has_keyboard=False)
    choice = choose_one(context, day, year, variant, any_file=bool(given))
    solution, notes = choice.solutions[0], list(choice.notes)
    other = None if against is None else other_solution(context, solution, against)
    inputs = flags.wanted(screen, [given] if given else None).given
    case = one_case(context, solution, notes, given=inputs)
    only = part or choice.part or case.only_part
    puzzle = solution.puzzle
    parts = PARTS if puzzle == NO_PUZZLE else context.calendar.computed_parts(puzzle)

    screen.print(heading(solution))
    search = Search(context, solution, other, case, how, partial(view.show_progress, screen))
    search.run([only] if only else parts, budget)
    path, problems = None, []
    try:
        path = keep(context, search)
    except AocError as error:  # what was found is still worth showing
        problems.append(error)
    view.show(screen, search, path)
    errors = screen.conclude([*notes, *search.notes], problems)
    if as_json:
        screen.print_json({**view.as_json(search, path), "errors": errors})
    if search.stopped_by == "interrupt":
        raise KeyboardInterrupt
    found = OK if search.finding == Finding.NOTHING else FAILED
    raise typer.Exit(worst([found, *(problem.exit_code for problem in problems)]))
