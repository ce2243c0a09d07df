"""Watch mode: saves and keys come in, runs and submits go out."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from aoc.actions.context import Context
from aoc.actions.run import DayReport, Plan, check_day
from aoc.actions.saves import Saves
from aoc.actions.supply import InputSupply
from aoc.cli.terminal.keyboard import HUNG_UP, key_presses
from aoc.cli.terminal.lines import Line, Span, bold, dim
from aoc.cli.terminal.screen import Screen
from aoc.cli.views import run as day_view
from aoc.errors import AocError
from aoc.running.process import Worker
from aoc.running.results import Result, Task
from aoc.running.runner import Cancelled, Runner
from aoc.storage.text import shown
from aoc.workspace.discovery import DayModule
from aoc.workspace.layout import Workspace

_RERUN, _SUBMIT, _QUIT, _SAVED = "r", "s", "q", "saved"
_KEYS = [bold("s"), dim(" submit   "), bold("r"), dim(" rerun   "), bold("q"), dim(" quit")]


class WatchLoop:
    def __init__(
        self,
        screen: Screen,
        worker: Worker,
        context: Context,
        workspace: Workspace,
        module: DayModule,
        plan: Plan,
        timeout: float | None,
    ) -> None:
        self._screen, self._worker = screen, worker
        self._context, self._module, self._plan, self._timeout = context, module, plan, timeout
        self._arrivals: SimpleQueue[str | set[Path]] = SimpleQueue()
        self._saves = Saves(workspace, module, self._arrivals.put)
        self._orders: deque[str] = deque()
        self._saved: list[Path] = []
        self._on_screen: list[Result] = []

    def run(self) -> None:
        notes: list[str] = []
        problems: list[AocError] = []
        InputSupply(self._context)(self._module.puzzle, notes, problems)  # reruns never fetch
        self._screen.conclude(notes, problems)
        with self._saves, key_presses("srqyn", self._arrivals.put):
            self._rerun()
            while not self._screen.reader_left and (order := self._next_order()) != _QUIT:
                if order == _SUBMIT:
                    self._submit()
                elif order in (_RERUN, _SAVED):
                    self._rerun()

    def _next_order(self, hint: Line = _KEYS) -> str:
        self._worker.start()  # so that the next run need not wait for Python to start
        while not self._orders:
            self._screen.show_live(hint)
            self._take_in(wait=0.5)
        return self._orders.popleft()

    def _take_in(self, wait: float = 0) -> None:
        """Turn what has arrived into orders."""
        with suppress(Empty):
            while True:
                arrival, wait = self._arrivals.get(timeout=wait), 0
                if isinstance(arrival, str):
                    self._orders.append(_QUIT if arrival in (HUNG_UP, "\x03") else arrival.lower())
                elif changed := self._saves.news(arrival):
                    self._saved += changed
                    if _SAVED not in self._orders:
                        self._orders.append(_SAVED)

    def _cancel_on(self, *orders: str) -> None:
        self._take_in()
        if any(order in self._orders for order in orders):
            raise Cancelled

    def _rerun(self) -> None:
        screen, report = self._screen, DayReport(self._module)
        cause = f"  {shown(self._saved[0])} changed" if self._saved else ""
        self._saved, self._on_screen = [], report.results
        self._saves.take_stock()
        now = time.strftime("  %H:%M:%S", time.localtime(self._context.clock.now()))
        screen.print("", [day_view.heading(self._module), dim(now + cause)])
        view = _Cancellable(screen, lambda: self._cancel_on(_SAVED, _RERUN, _SUBMIT, _QUIT))
        plan = self._plan._replace(supply=InputSupply(self._context, fetch=False))
        cancelled = False
        try:
            check_day(self._context, Runner(self._worker, view, self._timeout), report, plan)
        except Cancelled:
            cancelled = True
        view.show(report)
        if cancelled:
            screen.print(Span("  cancelled", "yellow"))
        for problem in report.problems:
            screen.error(problem)
        if report.lacks_input and not report.problems:
            day_view.explain_missing_input(screen, self._context, self._module.puzzle)
        self._saves.note_imports(report.files)
        self._worker.close()  # a new process each time, so that nothing is left of the old code

    def _submit(self) -> None:
        # Here and not above: the site's libraries would hold up the first run.
        from aoc.actions.submit import Order, Submission
        from aoc.cli.views import submit as submission_view
        from aoc.cli.views.read import rendered

        screen, module = self._screen, self._module
        screen.print("")
        screen.show_live(dim("submitting …"))
        context = self._context.renewed()  # the user may have logged in since

        def may_cancel() -> None:
            self._cancel_on(_QUIT)
            # Only code counts: the submit itself may store the input, an answer or an example.
            if any(path.suffix == ".py" for path in self._saved):
                raise Cancelled

        known = [] if self._saved or self._saves.is_stale() else self._on_screen
        runner = Runner(self._worker, _Cancellable(screen, may_cancel), self._timeout, known=known)
        order = Order(
            module.puzzle,
            self._plan.part,
            variant=module.variant,
            confirm=self._confirm,
            last_chance=may_cancel,
        )
        submission = Submission(context, runner, order)
        try:
            submission_view.carry_out(screen, submission)
            page = context.site.cached_page(module.puzzle)
        except Cancelled:
            screen.say("Not sent: a save or `q` came first.", "yellow")
        except AocError as error:
            screen.error(error)
        else:
            if submission.won:
                self._take_in()
                # A second press while part 1 was on its way must not send part 2 unseen.
                self._orders = deque(order for order in self._orders if order != _SUBMIT)
            if submission.won and submission.part == 1 and page and page.articles[1:]:
                screen.write("\n" + rendered(screen, page.articles[1:]), screen.stream)
                self._plan = self._plan._replace(part=None)
        self._worker.close()

    def _confirm(self, unmet: list[Result]) -> bool:
        for result in unmet:
            self._screen.say(f"{result.task} (guessed): {result.fault()}", "yellow")
        self._take_in()
        earlier, self._orders = self._orders, deque()  # keys from before are not the reply
        self._screen.say("Only a guessed example fails. Send the answer anyway? [y/N]", "bold")
        reply = self._next_order(hint="")
        self._orders.extend([*earlier, reply])
        return reply == "y"


class _Cancellable(day_view.DayView):
    def __init__(self, screen: Screen, check: Callable[[], None]) -> None:
        super().__init__(screen)
        self._check = check

    def running(self, task: Task, seconds: float | None) -> None:
        self._check()
        super().running(task, seconds)
