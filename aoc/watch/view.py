"""The display of `aoc watch`: a run with its folded output, and the footer below it."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from aoc.core.formatting import display_path, format_bounds, format_ns, format_wait, pluralize
from aoc.engine.check import DayReport
from aoc.engine.context import Context
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.program import Program
from aoc.engine.report import Progress
from aoc.engine.results import Result, Task
from aoc.errors import AocError
from aoc.terminal.frames import FramesView
from aoc.terminal.results import explain_missing_input, heading, params_tag, python_label
from aoc.terminal.screen import Line, Screen, Span, bold, clipped, dim
from aoc.watch.day import Watch
from aoc.watch.folding import Fold

_ROWS_FOR_EXAMPLE, _ROWS_FOR_INPUT = 20, 5
_INPUT_LINES_SHOWN = 5
_WORTH_COMPARING_NS = 10_000_000
Times = dict[tuple[str, int | None], int]
"""The time of each part on each text."""
_LEDGER_SECONDS = 2.0
"""The time between two looks at the ledger, which another terminal may add to."""


def times_in(report: DayReport) -> Times:
    """Return the times of the parts that gave an answer, for a later run to be compared with."""
    timed = (each for each in report.results if each.answer and not each.outcome.was_paused)
    return {_key_of(each): each.outcome.part_ns or 0 for each in timed}


def _key_of(result: Result) -> tuple[str, int | None]:
    case = result.task.case
    return f"{case.params} {case.text}" if case else "", result.task.part


def key_hints(**actions: str) -> Line:
    """Return the line that names a few keys, each with what it does."""
    return [[bold(key), dim(f" {does}   ")] for key, does in actions.items()]


def time_of_day(context: Context) -> str:
    return time.strftime("%H:%M:%S", time.localtime(context.clock.now()))


class RunView(FramesView):
    """The display of a run under watch. It keeps calling `check`, which may raise to cancel.

    With no `footer`, the solution has the keyboard, and so its output is passed on as it comes.
    """

    def __init__(
        self,
        screen: Screen,
        check: Callable[[Task], None],
        footer: Callable[[], list[Line]] | None,
        folds: bool = True,
    ) -> None:
        super().__init__(screen)
        self._check, self._footer, self._folds = check, footer, folds
        self._fold: Fold | None = None
        self._folded: list[tuple[Task, Fold]] = []
        self.earlier_ns: Times = {}

    @property
    def folded_text(self) -> str:
        """The whole output of each part that had some of it folded."""
        return "".join(f"── {task} ──\n{fold.whole}" for task, fold in self._folded)

    def unfold(self, task: Task) -> None:
        """Show all that the running task has printed so far, and fold nothing more of this run."""
        self._folds = False
        self._show_output(task, self._fold.unfold() if self._fold else "")

    def solving(self, task: Task, program: Program) -> None:
        self._check(task)  # so that a part which would be cancelled at once never starts
        super().solving(task, program)

    def running(self, task: Task, job: Progress | None) -> None:
        self._check(task)
        if self._footer is None:  # Live lines would be drawn over what the user types.
            return
        latest = self._fold.latest if self._fold else ""
        self.footer = [f"  {latest}"] if latest.strip() else []
        self.footer += self._footer()
        super().running(task, job)

    def _remark_on_time(self, result: Result) -> str:
        if result.from_cache:
            return " reused"
        old, new = self.earlier_ns.get(_key_of(result)), result.outcome.part_ns
        if not (old and new and result.answer) or max(old, new) < _WORTH_COMPARING_NS:
            return ""
        return f" (was {format_ns(old)})" if abs(new - old) >= old / 2 else ""

    def _rows_for(self, task: Task) -> int:
        return _ROWS_FOR_EXAMPLE if task.on_example else _ROWS_FOR_INPUT

    def _rows_of_printed_grids(self) -> float:
        return float("inf")  # They are folded like any other output.

    def _way_to_play(self, task: Task) -> str:
        return "Press `v` to play."

    def _relay(self, task: Task, text: str, to_stderr: bool = False) -> None:
        if not (text and self._footer and self._screen.is_terminal):
            return super()._relay(task, text, to_stderr)
        if self._fold is None:
            rows = self._rows_for(task) if self._folds else float("inf")
            self._fold = Fold(rows, self._screen.width)
        return self._show_output(task, self._fold.add(text))

    def _end_output(self, task: Task) -> None:
        fold, self._fold = self._fold, None
        text, count, last_lines = fold.end() if fold else ("", 0, [])
        self._show_output(task, text)
        if fold and count:
            self._folded.append((task, fold))
            self._name_output(task)
            self._screen.print(dim(f"… {pluralize(count, 'more line')}, which `o` shows, ending:"))
            self._screen.print(*(clipped(line, self._screen.width - 1) for line in last_lines))

    def _show_output(self, task: Task, text: str) -> None:
        super()._relay(task, text)


class Footer:
    """The line that keeps the bounds of the due part's answer, and any cooldown, in view."""

    def __init__(self, watch: Watch) -> None:
        self._watch, self._read_at = watch, -_LEDGER_SECONDS
        self._bounds, self._cooldown_end = "", 0.0

    def lines(self) -> list[Line]:
        """Return the line, or none if there is nothing to say."""
        wait = self._cooldown_end - self._watch.context.clock.now()
        cooldown = f"cooldown {format_wait(wait)}" if wait > 0 else ""
        text = "   ".join(filter(None, [self._bounds, cooldown]))
        return [Span(text, "yellow")] if text else []

    def update(self, at_once: bool = False) -> None:
        """Read the ledger again, if that is due."""
        if not at_once and time.monotonic() - self._read_at < _LEDGER_SECONDS:
            return

        from aoc.site.ledger import all_guesses, bounds, cooldown_end

        context, puzzle = self._watch.context, self._watch.solution.puzzle
        self._read_at, part = time.monotonic(), self._watch.due_part
        with suppress(AocError):  # A submit says what is wrong with the token or the ledger.
            account = context.known_account()
            guesses = all_guesses(account) if account else []
            self._cooldown_end = cooldown_end(guesses, context.clock.now())
            own = [each for each in guesses if (each.puzzle, each.part) == (puzzle, part)]
            limits = format_bounds(*bounds(own))
            is_open = limits and not any(each.verdict == "right" for each in own)
            self._bounds = f"part {part} is {limits}" if is_open else ""


def show_heading(screen: Screen, watch: Watch, cause: str) -> None:
    """Show the line that begins a run: the day, the time, what is to run, and why."""
    tags = [
        time_of_day(watch.context),
        f"example {watch.focus} only" if watch.focus else watch.only_examples and "examples only",
        watch.part and f"part {watch.part} only",
        cause,
    ]
    name = [heading(watch.context, watch.solution), params_tag(watch.wanted)]
    screen.print("", [name, [dim(f"  {tag}") for tag in tags if tag]])


def show_afterword(screen: Screen, watch: Watch, named: Iterable[InterpreterInfo]) -> None:
    """Show what follows a run's table: a Python that is not yet `named`, and errors."""
    report = watch.report
    for python in watch.pythons.difference(named):
        screen.print(dim(f"  in {python_label(python)}"))
    if any(r.outcome.failure and r.outcome.failure.type == "EOFError" for r in report.results):
        screen.say("If it wants the keyboard, press `i`.", "yellow")
    for problem in report.problems:
        screen.error(problem)
    if report.cases.lacks_input and not report.problems:
        explain_missing_input(screen, watch.context, watch.solution.require_puzzle())


def show_input(screen: Screen, watch: Watch) -> None:
    """Show the size and the first lines of the day's input, if it is there."""
    puzzle, store = watch.solution.require_puzzle(), watch.context.store
    if not (store and (text := store.read(puzzle))):
        return
    lines = text.split("\n")
    lengths = sorted({len(line) for line in lines if line})
    width = f"{lengths[0]:,} to {lengths[-1]:,}" if lengths[1:] else f"{lengths[0]:,}"
    size = f"{len(lines):,} line{'s' * bool(lines[1:])} of {width} characters"
    blocks = f", in {count:,} blocks" if (count := text.count("\n\n") + 1) > 1 else ""
    screen.print("", [bold(display_path(store.input_path(puzzle))), f"  {size}{blocks}"])
    for line in lines[:_INPUT_LINES_SHOWN]:
        cut = clipped(line, screen.width - 4)
        screen.print(["  ", Span(cut, "cyan"), dim("…" if cut != line else "")])
