"""`--record` and `--strict`: keeping a run's answers, and finding those that nothing checked."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from aoc.core.formatting import display_path, pluralize, truncate
from aoc.engine.candidates import Computed
from aoc.engine.check import DayReport
from aoc.engine.context import Context
from aoc.engine.gate import Objection, Override, objections
from aoc.engine.results import Result, Status
from aoc.engine.runner import Runner
from aoc.errors import AocError
from aoc.terminal.questions import ask, can_ask
from aoc.terminal.screen import Screen


def record(screen: Screen, runner: Runner, reports: Sequence[DayReport], force: bool) -> None:
    """Keep the answers that have no expected one yet and pass the gate, and say what was kept."""
    context, kept = runner.context, _answers_to_keep(screen, runner, reports, force)
    store = context.store
    recorded: list[str] = []
    for report in reports:
        puzzle = report.solution.puzzle
        for case in report.cases.inputs if store and puzzle else ():
            results = [each for each in kept if each.task.case is case]
            answers = {r.task.part: r.answer for r in results if r.task.part and r.answer}
            try:
                if answers and store and puzzle:
                    path = store.record(puzzle, case, answers)
                    recorded += map(_as_recorded, results)
            except AocError as error:
                report.problems.append(error)
    if not recorded:
        return screen.say("There was no new answer to record.")
    where = display_path(path if len(reports) == 1 else path.parents[1])
    count = pluralize(len(recorded), "answer")
    summary = f"Recorded {count} in {where}. That is not the site's word."
    return screen.say("\n".join([summary, *recorded]))


def _answers_to_keep(
    screen: Screen, runner: Runner, reports: Sequence[DayReport], force: bool
) -> list[Result]:
    """Return the new answers that the gate passes, and those in doubt if the user wants them."""
    kept, doubtful = [], []
    for report in reports:
        for result in report.results:
            if not (result.task.on_input and result.status == Status.UNCHECKED):
                continue
            try:
                found = _objections(runner, report, result)
            except AocError as error:
                found = {Override.NEVER: Objection(error.cause)}
            objection = found.get(Override.NEVER) or next(iter(found.values()), None)
            if objection is None or (force and Override.NEVER not in found):
                kept.append(result)
                continue
            screen.say(f"{report.solution}, {result.task} was not recorded: {objection.reason}")
            if Override.NEVER not in found:
                doubtful.append(result)
    if doubtful and can_ask(screen):
        screen.say("\n".join(["In doubt:", *map(_as_recorded, doubtful)]))
        if ask(screen, f"Record {'them' if doubtful[1:] else 'it'} anyway? [y/N]"):
            return [*kept, *doubtful]
    elif doubtful:
        screen.say("`--record --force` records what is only in doubt all the same.", "dim")
    return kept


def _objections(runner: Runner, report: DayReport, result: Result) -> dict[Override, Objection]:
    """Return the first objection for each way to override one."""
    context, case, puzzle = runner.context, result.task.case, report.solution.puzzle
    named = context.store.named_paths(puzzle).values() if puzzle and context.store else ()
    if case and not (case.is_own or case.path in named):
        return {Override.NEVER: Objection("it is neither the day's own input nor a named one.")}
    found: dict[Override, Objection] = {}
    for check, objection in objections(Computed.of(context, result, report.results, runner)):
        found.setdefault(check.override, objection)
    return found


def unchecked_parts(
    context: Context, reports: Sequence[DayReport], part: int | None
) -> list[AocError]:
    """Return a problem for each reason why a chosen part had no expected answer to meet."""
    names: dict[str, list[str]] = defaultdict(list)
    for report in (report for report in reports if report.is_loadable):
        for each in [part] if part else context.calendar.computed_parts(report.solution.puzzle):
            if why := _why_unchecked(context, report, each):
                names[why].append(f"{report.solution}, part {each}")
    problems = []
    for why, (first, *others) in names.items():
        more = f" The same holds for {pluralize(len(others), 'more part')}." if others else ""
        problems.append(AocError(f"{first} was not checked: {why}.{more}"))
    return problems


def _as_recorded(result: Result) -> str:
    """Return a recorded answer's line, with the line that it was read from if that is in doubt."""
    line, answer = result.outcome.read_from, truncate(result.answer or "")
    source = f", read from `{truncate(line)}`" if result.outcome.doubts and line else ""
    return f"  {result.task.solution}, {result.task}: {answer}{source if line != answer else ''}"


def _why_unchecked(context: Context, report: DayReport, part: int) -> str | None:
    main = report.on_input(part)
    if report.cases.lacks_input or not report.cases.inputs:
        return "it has no input"
    results = [main] if main else [r for r in report.results if r.task.on_input]
    for result in (result for result in results if result.task.part == part):
        if result.status == Status.UNSOLVED:
            return "it gives no answer"
        if result.status == Status.UNCHECKED:
            return f"it has no expected answer. {_how_to_get_answers(context, result)}"
        if result.status == Status.TIMEOUT and not result.failed:
            return "it timed out"
    return None


def _how_to_get_answers(context: Context, result: Result) -> str:
    with suppress(AocError):  # a bad token is reported where it is needed
        if result.task.case and result.task.case.is_own and context.token:
            return "`aoc fetch --all` brings those that the site has accepted"
    return "`--record` keeps today's, and after `aoc login`, `aoc fetch` brings the site's"
