"""`aoc learn`."""

import sys
from typing import Annotated

import typer

from aoc.actions.choosing import choose
from aoc.actions.learn import Learning
from aoc.cli import flags, options
from aoc.cli.invocation import begin
from aoc.cli.views.learn import LearnView, as_json
from aoc.errors import FAILED, OK, worst
from aoc.learning.lesson import Verdict


def command(
    call: typer.Context,
    days: Annotated[
        list[str] | None,
        typer.Argument(metavar="[DAYS]...", help="4, 1-4, 2022/7, 2022 or a file. Default: all."),
    ] = None,
    year: options.Year = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="The limit for each run; 0 is none. Default: 60."),
    ] = None,
    python: options.Python = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the settings, and write nothing.")
    ] = False,
    wants_json: options.Json = False,
) -> None:
    """Work out how to read your solutions' answers, from the accepted ones.

    It runs each day on its input, finds the answers that the site accepted in what it gives, and
    adds the settings that read them to pyproject.toml.

    \b
    Examples:
      aoc learn
      aoc learn 2023/4 --dry-run
    """
    invocation = begin(call, wants_json, days=[], written=False)
    screen, context = invocation.screen, invocation.context(days, python=python)
    context.require_workspace("`aoc learn`")
    choice = choose(context, days, year, every=not days)
    solutions = [solution for solution in choice.solutions if solution.is_adopted]
    view = LearnView(screen, len(solutions))
    how = flags.run_options(timeout, flags.SEASON_TIMEOUT, None, has_keyboard=False)
    learning = Learning(context, invocation.runner(context, view, how), solutions, dry_run)
    can_ask = sys.stdin.isatty() and screen.stream.isatty()
    for lesson in learning.lessons(view.pick if can_ask else None):
        view.show(lesson)
    view.show_summary(learning.path, learning.is_written)
    problems = [*choice.problems, *learning.problems]
    notes = list(dict.fromkeys([*choice.notes, *learning.notes]))
    errors = screen.conclude(notes, problems)
    if wants_json:
        record = as_json(view.lessons, learning.path, learning.is_written)
        screen.print_json({**record, "notes": notes, "errors": errors})
    code = FAILED if view.counts[Verdict.NOT_FOUND] else OK
    raise typer.Exit(worst([code, *(problem.exit_code for problem in problems)]))
