"""The failures of many days, with each cause shown once beside the days that share it."""

from collections.abc import Hashable, Sequence
from itertools import groupby

from aoc.cli.terminal.screen import Screen
from aoc.cli.views.results import explain_failure
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.units import counted
from aoc.running.results import Result
from aoc.storage.text import shown

_IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")


def explain_failures(screen: Screen, failures: Sequence[Result]) -> None:
    """Show the first failure of each cause in full, and name the others."""
    by_cause: dict[Hashable, list[Result]] = {}
    for result in failures:
        by_cause.setdefault(_cause_of(result), []).append(result)
    for first, *others in by_cause.values():
        solution = first.task.solution
        explain_failure(screen, first, f"{solution}, ")
        days = sorted({each.task.solution.puzzle for each in others} - {solution.puzzle})
        if days:
            more = counted(len(days), "more day")
            screen.say(f"  The same in {more}: {as_ranges(days)}.", "red")
        elif others:
            screen.say(f"  The same in {'; '.join(str(each.task) for each in others)}.", "red")


def as_ranges(puzzles: Sequence[Puzzle]) -> str:
    """Return sorted puzzles as a command line takes them, such as `2023/1-4 2023/9`."""
    ranges = []
    for _, run in groupby(enumerate(puzzles), lambda row: (row[1].year, row[1].day - row[0])):
        first, *rest = (puzzle for _, puzzle in run)
        ranges.append(first.selector + (f"-{rest[-1].day}" if rest else ""))
    return " ".join(ranges)


def _cause_of(result: Result) -> Hashable:
    """Return what failures have in common if one fix would mend them all."""
    failure, solution = result.outcome.failure, result.task.solution
    if failure is None:  # a wrong answer
        return str(solution), str(result.task)
    if not failure.type:
        text = failure.text
        for path in solution.paths:
            text = text.replace(shown(path), "")
        return text
    message = failure.text.rpartition(f"{failure.type}:")[2]
    return failure.type, message, None if failure.type in _IMPORT_ERRORS else failure.place
