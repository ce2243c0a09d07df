"""`--record` and `--strict`: keeping a run's answers, and finding those that nothing checked."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from aoc.core.case import Case
from aoc.core.formatting import display_path, pluralize, truncate
from aoc.engine.check import DayReport
from aoc.engine.context import Context
from aoc.engine.results import DoubtCause, Result, Status
from aoc.errors import AocError


def record(context: Context, reports: Sequence[DayReport]) -> list[str]:
    """Keep the answers that have no expected one yet, and return the lines that say so."""
    store = context.store
    refusals: list[str] = []
    recorded: list[str] = []
    for report in reports:
        puzzle = report.solution.puzzle
        named = list(store.named_paths(puzzle).values()) if store and puzzle else []
        by_case: dict[str, tuple[Case, list[Result]]] = {}
        for result in report.results:
            case = result.task.case
            if case is None or case.is_example or result.status != Status.UNCHECKED:
                continue
            if reason := _why_not_recorded(report, result, case.is_own or case.path in named):
                refusals.append(f"{report.solution}, {result.task} was not recorded: {reason}.")
            else:
                by_case.setdefault(case.label, (case, []))[1].append(result)
        if store is None or puzzle is None:
            continue
        for case, results in by_case.values():
            answers = {r.task.part: r.answer for r in results if r.task.part and r.answer}
            try:
                path = store.record(puzzle, case, answers)
            except AocError as error:
                report.problems.append(error)
            else:
                recorded += map(_as_recorded, results)
    if not recorded:
        return [*refusals, "There was no new answer to record."]
    where = display_path(path if len(reports) == 1 else path.parents[1])
    return [
        *refusals,
        f"Recorded {pluralize(len(recorded), 'answer')} in {where}. That is not the site's word.",
        *recorded,
    ]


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


def _why_not_recorded(report: DayReport, result: Result, is_stored: bool) -> str | None:
    assert result.task.part is not None
    if not is_stored:
        return "it is neither the day's own input nor a named one"
    if result.ruled_out:
        return "your earlier guesses rule it out"
    if result.outcome.was_paused:
        return "a debugger had the run, and may have changed it"
    is_own = result.task.case is not None and result.task.case.is_own
    for doubt in result.open_doubts(report.on_examples(result.task.part)):
        may_be_own_inputs = doubt.cause == DoubtCause.UNCLEAR_INPUT and not is_own
        if may_be_own_inputs or doubt.cause in (DoubtCause.LEFTOVER, DoubtCause.FAILURE):
            return doubt.reason
    if any(not each.task.guessed for each in report.unmet_examples(result.task.part)):
        return "an example of that part does not pass"
    return None if result.answer else "it is empty"
