"""One result, as every command shows it."""

from aoc.cli.terminal.lines import Line, Span, bold, dim
from aoc.cli.terminal.screen import Screen
from aoc.puzzles.answer import shortened
from aoc.puzzles.units import format_ns
from aoc.running.interpreter import Python
from aoc.running.results import Result, Status
from aoc.storage.text import shown
from aoc.workspace.solution import NO_PUZZLE, Solution


def heading(solution: Solution, python: Python | None = None) -> Line:
    title = solution.title()
    name = shown(solution.path) if solution.puzzle == NO_PUZZLE else str(solution.puzzle)
    tags = [
        solution.variant and f"variant {solution.variant}",
        solution.plugin and f"plugin {solution.plugin}",
        python and not python.is_own and python_label(python),
    ]
    return [bold(f"{name}: {title}" if title else name), [dim(f"  ({tag})") for tag in tags if tag]]


def python_label(python: Python) -> str:
    return f"{python}, {shown(python.path)}"


def verdict(result: Result) -> Line:
    """The answer with its mark, or what came in place of one."""
    status = result.status
    if result.answer is None:
        if status == Status.UNSOLVED:
            return dim(status)
        return Span(f"{status} ✗", "red") if result.failed else Span(status, "yellow")
    answer = one_line(result.answer)
    if result.ruled_out:
        return Span(f"{answer} ✗ {result.ruled_out.replace('_', ' ')}", "red")
    if status == Status.UNCHECKED:
        return bold(answer)
    if status == Status.WRONG:
        return Span(f"{answer} ✗", "red")
    return [answer, Span(" ✓", "green"), dim(" as recorded" if result.task.is_recorded else "")]


def one_line(answer: str) -> str:
    """Return an answer as it is shown in a row of a table."""
    return "(drawing)" if "\n" in answer else shortened(answer) or '""'


def duration(nanoseconds: float | None) -> Span:
    return dim("" if nanoseconds is None else format_ns(nanoseconds))


def part_time(result: Result) -> Span:
    return duration(None if result.status == Status.UNSOLVED else result.outcome.part_ns)


def explain_times(screen: Screen, results: list[Result]) -> None:
    """Say so where a time is not one part's own."""
    kinds = {result.outcome.timed for result in results if result.outcome.part_ns is not None}
    if "script" in kinds:
        screen.say("A script's time is the whole script's, without Python's start-up.", "dim")
    if "both" in kinds:
        screen.say("Where one call gives both parts, the time is that whole call's.", "dim")


def explain_failure(screen: Screen, result: Result, prefix: str = "") -> None:
    fault, colour = result.fault().split("\n"), "red" if result.failed else "yellow"
    label = Span(f"{prefix}{result.task}:", f"{colour} bold")
    if len(fault) == 1:
        screen.print("")
        screen.say(f"{label.text} {fault[0]}", colour)
    else:
        screen.print("", label)
        for line in fault:  # source lines and their markers stay unfolded
            (screen.print if line.startswith(" ") else screen.say)(f"  {line}")
    for hint in result.hints():
        screen.say(hint, "yellow")


def explain_drawing(screen: Screen, result: Result) -> None:
    if (answer := result.outcome.answer) and answer.art:
        rows = answer.art.split("\n")
        screen.print("", dim(f"{result.task} drew:"), *(f"  {row}" for row in rows))
