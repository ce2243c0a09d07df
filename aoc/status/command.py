"""The command line of `aoc status`."""

from collections.abc import Collection
from typing import Annotated

import typer

from aoc.core.puzzle import Puzzle
from aoc.engine.context import Context
from aoc.engine.selection import default_year, select_puzzles
from aoc.errors import AocError
from aoc.site.ledger import cooldown_end
from aoc.status.survey import active_years, known_guesses, survey
from aoc.status.view import guesses_json, show_day, show_years, years_json
from aoc.terminal import options
from aoc.terminal.screen import Screen, show_progress


def command(
    call: typer.Context,
    days: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[YEAR|DAY]...", help="2023, 2021-2023, 4 or 2022/7. Default: every year."
        ),
    ] = None,
    year: Annotated[
        int | None, typer.Option("--year", "-y", metavar="YEAR", help="Only this year.")
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Ask the site for your stars and your times.")
    ] = False,
    readme: Annotated[
        bool, typer.Option("--readme", help="Put the progress of all years in the README.")
    ] = False,
    as_json: options.Json = False,
) -> int:
    """Show each year as a calendar, or one day's guesses and times.

    \b
    Examples:
      aoc status
      aoc status 2023 --refresh
      aoc status 2023/4
      aoc status --readme
    """
    screen, context = options.begin(call, days, as_json=as_json, empty_json={"years": []})
    selection = select_puzzles(context, days, year) if days else None
    if selection:
        years = {puzzle.year for puzzle in selection.puzzles}
    else:
        years = (active_years(context) if year is None else set()) or {default_year(context, year)}
    page = None
    if readme:
        from aoc.status.readme import ProgressPage

        page = ProgressPage(context)
    if context.workspace is None:
        context.notes.add("There is no workspace here: the days marked as written are plugins'.")
    errors = _refresh(screen, context, years) if refresh else []
    misses = [miss for miss in context.registry.near_misses if miss.year in (None, *years)]
    context.notes.add(*(miss.advice() for miss in misses))

    states = survey(context, years)
    record = years_json(states)
    if page:
        screen.say(page.publish())
    if selection and (puzzle := selection.single):
        day, now = states[puzzle.year][puzzle.day - 1], context.clock.now()
        cooldown = max(0, cooldown_end(known_guesses(context), now) - now)
        record |= guesses_json(day, cooldown)
        if not as_json:
            title = context.title_of(day.solutions[0]) if day.solutions else None
            show_day(screen, day, title or context.cached_title(puzzle), cooldown)
    elif not (as_json or page):
        show_years(screen, states)
    return screen.conclude(context.notes.take(), errors, record)


def _refresh(screen: Screen, context: Context, years: Collection[int]) -> list[AocError]:
    """Ask the site for each year's stars, and for its times if any are new. Returns the errors."""
    try:
        for done, year in enumerate(sorted(years)):
            if not context.calendar.is_open(Puzzle(year, 1)):
                continue
            show_progress(screen, done, len(years), str(year))
            stars, times = context.site.stars(year), context.site.account.times()
            has_all_times = all(len(times.get(puzzle, ())) >= n for puzzle, n in stars.items())
            if not has_all_times and not context.site.refresh_times(year):
                note = f"The site's page of your times in {year} was not understood, and not used."
                context.notes.add(note)
    except AocError as error:  # what is known is still worth showing
        return [error]
    return []
