"""One day's results: the table, the failures in full, and both while the day still runs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from aoc.actions.context import Context
from aoc.actions.run import DayReport
from aoc.cli.terminal.lines import Line, Span, bar, bold, dim
from aoc.cli.terminal.screen import Screen
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.units import format_ns
from aoc.running.results import Result, Status, Task
from aoc.running.runner import Observer
from aoc.storage.text import shown
from aoc.workspace.discovery import DayModule

if TYPE_CHECKING:
    from aoc.running.profiling import Hotspot

_SLOW = 0.3
_MOST_HOTSPOTS = 8
_WIDEST_IN_A_PIPE = 200


def name_of(module: DayModule) -> str:
    return f"{module.puzzle}" + (f" ({module.variant})" if module.variant else "")


def heading(module: DayModule) -> Line:
    title = module.title()
    tags = [
        module.variant and f"variant {module.variant}",
        module.source.plugin and f"plugin {module.source.plugin}",
    ]
    return [
        bold(f"{module.puzzle}: {title}" if title else str(module.puzzle)),
        [dim(f"  ({tag})") for tag in tags if tag],
    ]


def verdict(result: Result) -> Line:
    """The answer with its mark, or what came in place of one."""
    status = result.status
    if result.answer is None:
        return dim(status) if status == Status.UNSOLVED else Span(f"{status} ✗", "red")
    answer = "(drawing)" if "\n" in result.answer else result.answer or '""'
    if status == Status.UNCHECKED:
        return bold(answer)
    return [answer, Span(" ✓", "green")] if status == Status.CORRECT else Span(f"{answer} ✗", "red")


def duration(nanoseconds: float | None) -> Span:
    return dim("" if nanoseconds is None else format_ns(nanoseconds))


def part_time(result: Result) -> Span:
    return duration(None if result.status == Status.UNSOLVED else result.outcome.part_ns)


def explain_failure(screen: Screen, result: Result, prefix: str = "") -> None:
    fault = result.fault().split("\n")
    label = Span(f"{prefix}{result.task}:", "red bold")
    if len(fault) == 1:
        screen.print("")
        screen.say(f"{label.text} {fault[0]}", "red")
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


def explain_missing_input(screen: Screen, context: Context, puzzle: Puzzle) -> None:
    if context.workspace and context.store:
        paste = f"paste it into {shown(context.store.input_path(puzzle))}"
    else:
        paste = "pass it with `--input FILE`"
    screen.say("No input yet. Run `aoc login` (or set AOC_SESSION) to have it fetched,")
    screen.say(f"or {paste}.")


def as_json(result: Result) -> dict[str, Any]:
    (module, case, part), outcome = result.task, result.outcome
    return {
        "year": module.puzzle.year,
        "day": module.puzzle.day,
        "variant": module.variant,
        "case": case.label if case else None,
        "part": part,
        "status": result.status,
        "answer": result.answer,
        "expected": result.task.expected,
        "parse_ns": outcome.parse_ns,
        "part_ns": outcome.part_ns,
        "error": outcome.error,
        "guessed": result.task.guessed,
        "art": outcome.answer.art if outcome.answer else None,
    }


class QuietView(Observer):
    """Shows what a solution prints and how long a slow part is taking, but no results."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._printing: Task | None = None

    def running(self, task: Task, seconds: float | None) -> None:
        if seconds is None:
            self._screen.clear_live()
        elif seconds >= _SLOW:
            self._still_running(task, Span(f"{seconds:.1f} s …", "yellow"))

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        if self._screen.is_terminal and task is not self._printing:
            self._screen.print(dim(f"── {task} ──"))
        self._printing = task
        self._screen.relay(text, to_stderr)

    def _still_running(self, task: Task, elapsed: Span) -> None:
        self._screen.show_live([f"{task}: ", elapsed])


class DayView(QuietView):
    """Quick days are printed once, when they end. Slow ones show what there is so far."""

    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self._results: list[Result] = []
        self._announced = 0

    def _still_running(self, task: Task, elapsed: Span) -> None:
        if self._screen.show_live(*self._table(task, elapsed)):
            return
        for result in self._results[self._announced :]:
            if result.task.on_input:
                self._screen.print([f"  {result.task}: ", verdict(result), dim(" (more to come)")])
        self._announced = len(self._results)

    def finished(self, result: Result) -> None:
        self._results.append(result)

    def show(self, report: DayReport) -> None:
        screen = self._screen
        self._results = [result for result in report.results if result.task.case]
        screen.print(*self._table())
        for result in self._results:
            explain_drawing(screen, result)
        explained: dict[str, Result] = {}
        for result in report.failures:
            first = explained.setdefault(result.fault(), result)
            if first is result or "\n" not in result.fault():
                explain_failure(screen, result)
            else:
                screen.say(f"{result.task}: the same as {first.task}", "red")
        for note in report.notes:
            screen.say(note, "yellow")

    def _table(self, running: Task | None = None, elapsed: Line = "") -> list[Line]:
        if running and not running.case:
            return [[dim("  importing "), elapsed]]
        parses: dict[str, int | None] = {}
        cases: dict[str, dict[int | None, list[Line]]] = {}
        for result in self._results:
            assert result.task.case is not None
            label = result.task.case.label
            parses[label] = parses.get(label) or result.outcome.parse_ns
            cell = [verdict(result), part_time(result)]
            cases.setdefault(label, {})[result.task.part] = cell
        if running and running.case:
            cases.setdefault(running.case.label, {}).setdefault(running.part, [elapsed, ""])
        if not cases:
            return []
        parts = sorted({part for cells in cases.values() for part in cells if part})
        rows: list[list[Line]] = [["", dim("parse") if any(parses.values()) else ""]]
        rows[0] += [cell for part in parts for cell in (dim(f"part {part}"), "")]
        for label, cells in cases.items():
            rows.append([label, duration(parses.get(label))])
            rows[-1] += [cell for part in parts for cell in cells.get(part, ["", ""])]
        lines = self._screen.columns(rows, "  <   >    <  >    <  >")
        room = self._screen.width if self._screen.is_terminal else _WIDEST_IN_A_PIPE
        if max(map(self._screen.measure, lines)) < room:
            return lines
        # Too wide side by side, and an answer is never cut: one row for each part.
        rows = [["", "", rows[0][1], dim("part"), dim("answer")]]
        rows += [
            [label, f"part {part}", duration(parses.get(label)), time, answer]
            for label, cells in cases.items()
            for part, (answer, time) in cells.items()
        ]
        return self._screen.columns(rows, "  <  <  >  >  <")


def show_profile(screen: Screen, case: str, phase: str, hotspots: "Sequence[Hotspot]") -> None:
    whole = sum(hotspot.own_ns for hotspot in hotspots) or 1
    rows: list[list[Line]] = [[dim(name) for name in ("own", "", "", "total", "calls", "function")]]
    rows += [
        [
            format_ns(hotspot.own_ns),
            f"{hotspot.own_ns / whole:.0%}",
            Span(bar(hotspot.own_ns / whole, 6), "cyan"),
            duration(hotspot.total_ns),
            f"{hotspot.calls:,}",
            [hotspot.function, dim(f"  {hotspot.place}")],
        ]
        for hotspot in hotspots[:_MOST_HOTSPOTS]
    ]
    title = [bold(f"{phase} on {case}"), dim(", slowed by the profiler")]
    screen.print("", title, *screen.columns(rows, "  > > <  >  >  <"))
