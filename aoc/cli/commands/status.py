"""`aoc status`."""

from typing import Annotated

import typer

from aoc.actions.choosing import default_year
from aoc.actions.status import active_years, survey
from aoc.cli import options
from aoc.cli.invocation import begin
from aoc.cli.terminal.progress import show_progress
from aoc.cli.views import status as view
from aoc.errors import AocError, worst
from aoc.puzzles.calendar import Puzzle


def command(
    call: typer.Context,
    year: Annotated[
        int | None, typer.Option("--year", "-y", metavar="YEAR", help="Only this year.")
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Ask the site for your stars, once for each year.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Show each year as a calendar: stars, days written and times.

    \b
    Examples:
      aoc status
      aoc status --year 2023 --refresh
    """
    invocation = begin(call, as_json, years=[])
    screen, context = invocation.screen, invocation.context()
    years = (active_years(context) if year is None else []) or [default_year(context, year)]
    notes: list[str] = []
    problems: list[AocError] = []
    if context.workspace is None:
        notes.append("There is no workspace here: the days marked as written are plugins'.")
    try:
        for done, each in enumerate(years if refresh else []):
            if context.calendar.is_open(Puzzle(each, 1)):
                show_progress(screen, done, len(years), str(each))
                context.site.stars(each)
    except AocError as error:  # what is known is still worth showing
        problems.append(error)
    seasons = survey(context, years, notes)
    if not as_json:
        for each, days in seasons.items():
            view.show_year(screen, each, days)
        view.show_legend(screen)
    errors = screen.conclude(notes, problems)
    if as_json:
        screen.print_json(
            {"years": [view.as_json(*item) for item in seasons.items()], "errors": errors}
        )
    raise typer.Exit(worst(problem.exit_code for problem in problems))
