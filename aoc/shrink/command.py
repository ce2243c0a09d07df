"""`aoc shrink`: its flags, and the display of what it found."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from aoc.core.formatting import display_path, truncate
from aoc.engine.cases import one_case
from aoc.engine.results import Result
from aoc.engine.selection import select_solution
from aoc.errors import FAILED, OK, AocError
from aoc.registry.solution import Solution
from aoc.shrink.search import Finding, Search, Trial, find_other_solution, store_finding
from aoc.terminal import flags, options
from aoc.terminal.options import begin
from aoc.terminal.results import heading, one_line
from aoc.terminal.screen import Line, Screen, Span, bold, dim

if TYPE_CHECKING:
    from aoc.compat.learn.places import Value

_EMPTY_JSON = {**dict.fromkeys(("text", "part", "answer", "other_answer", "path")), "tries": 0}
_MAX_LINES, _MAX_CHARACTERS = 30, 300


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
) -> int:
    """Cut the input down to where two solutions disagree, or one crashes.

    \b
    Examples:
      aoc shrink 7 --against theirs.py
      aoc shrink 4 --against fast --part 2
      aoc shrink 3
    """
    screen, context = begin(call, day, python=python, as_json=as_json, empty_json=_EMPTY_JSON)
    flags.require_number("--budget", budget, 60)
    limits = flags.run_options(timeout, None, max_memory, has_keyboard=False)
    selection = select_solution(context, day, year, variant, any_file=bool(given))
    [solution] = selection.solutions
    others = [] if against is None else [find_other_solution(context, solution, against)]
    inputs = flags.case_filter(screen, [given] if given else None).given
    case = one_case(context, solution, given=inputs)
    only = part or selection.part or case.only_part
    parts = context.calendar.computed_parts(solution.puzzle)

    screen.print(heading(context, solution))
    search = Search(
        context,
        [solution, *others],
        case,
        limits,
        partial(_show_progress, screen),
        partial(_pick, screen),
    )
    search.run([only] if only else parts, budget)
    path, problems = None, []
    try:
        path = store_finding(context, search)
    except AocError as error:  # What was found is still worth showing.
        problems.append(error)
    _show(screen, search, path)
    found = OK if search.finding == Finding.NOTHING else FAILED
    exit_code = screen.conclude(context.notes.take(), problems, _json_of(search, path), found)
    if search.stopped_by == "interrupt":
        raise KeyboardInterrupt
    return exit_code


def _pick(screen: Screen, solution: Solution, part: int, values: "Sequence[Value]") -> str | None:
    from aoc.compat.learn.view import LearnView

    return LearnView(screen, 1).pick(solution, part, values) if values else None


def _show_progress(screen: Screen, search: Search) -> None:
    if search.best is None:
        screen.show_live(dim(f"Running part {search.part} on the whole input …"))
    else:
        size = Span(f"{len(search.best.text):,} characters", "yellow")
        screen.show_live([f"Try {search.tries}: ", size, dim("  Ctrl-C keeps the best so far")])


def _show(screen: Screen, search: Search, path: Path | None) -> None:
    if search.flaky:
        subject, first, second = search.flaky
        screen.say(
            f"{subject.name} gives different answers to part {search.part} on the same text: "
            f"{_describe(first)}, and then {_describe(second)}.",
            "red",
        )
        screen.say("Look for the order of a set, random numbers or the clock. Nothing was kept.")
    elif search.whole and search.is_uncut:
        _show_uncut(screen, search, search.whole)
    elif search.best and search.whole:
        _show_failure(screen, search, search.whole, search.best)
        _show_next_steps(screen, search, path)
    else:
        _show_no_failure(screen, search)


def _show_uncut(screen: Screen, search: Search, whole: Trial) -> None:
    pairs = zip(search.subjects, whole.results, strict=True)
    results = ", and ".join(f"{subject.name} gives {_describe(each)}" for subject, each in pairs)
    screen.say(f"On part {search.part} of the whole input, {results}.")
    if lines := _error_lines(whole):
        screen.print("", *lines, "")
    if search.stopped_by == "budget":
        why = "the budget ran out first. Allow more with --budget"
    elif search.stopped_by:
        why = "the search was interrupted"
    elif search.tries:
        why = f"none of {search.tries:,} smaller texts failed in the same way"
    else:
        why = "it has no blocks, lines, rows or items that can be taken out"
    screen.say(f"The input could not be cut: {why}. Nothing was kept.", "yellow")


def _show_no_failure(screen: Screen, search: Search) -> None:
    for part, answer in search.passing_parts.items():
        verb = "the two agree on" if search.is_comparison else "no crash, and the answer is"
        screen.say(f"Part {part}: {verb} {truncate(answer)}.")
        expected = search.case.expected.get(part, answer)
        if expected != answer:
            screen.say(f"The expected answer is {truncate(expected)}, though.", "yellow")
    hint = " For a wrong answer, name another solution with --against."
    screen.say(f"There is nothing to shrink.{'' if search.is_comparison else hint}")


def _show_failure(screen: Screen, search: Search, whole: Trial, best: Trial) -> None:
    what = "crashes" if search.finding == Finding.CRASH else "differs"
    tries = "1 try" if search.tries == 1 else f"{search.tries} tries"
    screen.say(
        f"Part {search.part} {what} on these {len(best.text):,} of {len(whole.text):,} "
        f"characters ({tries}):"
    )
    lines = best.text.split("\n")
    screen.print("")
    for line in lines[:_MAX_LINES]:
        ellipsis = " …" if len(line) > _MAX_CHARACTERS else ""
        screen.print([f"    {line[:_MAX_CHARACTERS]}", dim(ellipsis)])
    if len(lines) > _MAX_LINES:
        screen.print(dim(f"    … and {len(lines) - _MAX_LINES:,} more"))
    rows: list[list[Line]] = [["", dim("shrunk"), dim("whole input")]]
    for subject, small, large in zip(search.subjects, best.results, whole.results, strict=True):
        is_accepted = large.answer is not None and large.answer == search.accepted
        mark = Span(" ✓" if is_accepted else "", "green")
        rows.append([subject.name, bold(_describe(small)), [_describe(large), mark]])
    screen.print("", *screen.columns(rows, "  <    <    <"), "")
    if lines := _error_lines(best):
        screen.print(*lines, "")
    for subject, small in zip(search.subjects, best.results, strict=True):
        if source := small.outcome.read_from:
            screen.say(f"The answer of {subject.name} was read from `{truncate(source)}`.", "dim")


def _error_lines(trial: Trial) -> list[str]:
    """Return the lines of the day's own error, with the values on its failing lines."""
    failure = trial.results[0].outcome.failure
    return [f"  {line}" for line in (*failure.text.split("\n"), *failure.values)] if failure else []


def _show_next_steps(screen: Screen, search: Search, path: Path | None) -> None:
    if search.stopped_by:
        why = "The budget ran out" if search.stopped_by == "budget" else "It was interrupted"
        name = path.stem.partition("_")[2] if path else None
        more = f" Add `--input {name}` to go on from here." if name else ""
        screen.say(f"{why}, so a smaller input may exist.{more}", "yellow")
    if path:
        check = "that it does not crash"
        if search.reference and not search.doubt:
            check = f"it against the answer of {search.reference[0].name}, which may be wrong too"
        screen.say(
            f"Kept as {display_path(path)}. From now on run, watch and pytest check {check}."
        )
    advice = ": work the answer out by hand, and delete the file if this is no fair input"
    screen.say(f"A cut may break a promise of the puzzle{advice if path else ''}.", "yellow")


def _describe(result: Result) -> str:
    if failure := result.outcome.failure:
        return failure.type or str(result.status)
    return "no answer" if result.answer is None else one_line(result.answer)


def _json_of(search: Search, path: Path | None) -> dict[str, Any]:
    best = search.best
    return {
        "text": best.text if best else None,
        "part": search.part,
        "answer": best.results[0].answer if best else None,
        "other_answer": best.results[1].answer if best and search.is_comparison else None,
        "path": path and str(path),
        "tries": search.tries,
        "status": search.finding.value,
        "error": best.results[0].outcome.error if best else None,
        "stopped_by": search.stopped_by,
    }
