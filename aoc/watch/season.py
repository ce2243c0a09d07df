"""The loop of `aoc watch` on several days, where a save reruns the days that used the file."""

from collections.abc import Sequence

from aoc.core.formatting import display_path
from aoc.engine.check import DayReport
from aoc.engine.observer import Cancelled, Observer
from aoc.engine.report import Progress
from aoc.engine.results import Status, Task
from aoc.engine.runner import Runner
from aoc.running.season import SeasonView
from aoc.terminal.screen import Screen, bold, dim
from aoc.watch.day import Watch
from aoc.watch.keys import ANSWER, QUIT, STOP, SUBMIT, Keys
from aoc.watch.view import key_hints, time_of_day

_POLL_SECONDS = 0.05
_COLOURS = {"Broke": "red", "Fixed": "green", "Other answers": "yellow"}
_HINTS = key_hints(r="rerun all", x="stop a run", q="quit")


class SeasonLoop(Observer):
    """The loop over a `Watch` for each day. They all run once, which shows the files they use."""

    def __init__(self, screen: Screen, watches: Sequence[Watch]) -> None:
        self._screen, self._watches, self._keys = screen, watches, Keys(takes_answers=False)
        self._due, self._cause = list(watches), ""
        self._finished: dict[Watch, DayReport] = {}
        """Each day's report from when it last ran to its end."""

    def run(self) -> None:
        """Watch until the user quits or the output is closed."""
        self._screen.conclude([], [problem for each in self._watches for problem in each.fetch()])
        with self._keys.keyboard:
            while not self._screen.is_output_closed:
                self._keys.poll(wait=0 if self._due else _POLL_SECONDS)
                self._collect_saves()
                if self._keys.waiting:
                    if (key := self._keys.waiting.popleft()) == QUIT:
                        return
                    self._handle_key(key)
                elif self._due:
                    self._rerun()
                else:
                    self._screen.show_live(_HINTS)

    def _handle_key(self, key: str) -> None:
        if key == "r":
            for watch in self._watches:
                watch.clear_caches()
            self._due, self._cause = list(self._watches), ""
        elif key == STOP:
            self._due = []
        elif key in (SUBMIT, ANSWER):
            self._screen.say("Not sent: to submit, watch one day.", "yellow")

    def _collect_saves(self) -> bool:
        """Mark the days whose files were saved as due, and return whether there are any."""
        for watch in self._watches:
            watch.poll()
        if any(watch.saves for watch in self._watches):
            # The days are polled at different moments, so others may use the file and not know yet.
            for watch in self._watches:
                watch.poll(at_once=True)
        saved = [watch for watch in self._watches if watch.saves]
        for watch in saved:
            self._cause, watch.saves = f"{display_path(watch.saves[0].path)} changed", []
        self._due = [watch for watch in self._watches if watch in saved or watch in self._due]
        return bool(saved)

    def _rerun(self) -> None:
        screen, watches, first = self._screen, list(self._due), self._due[0]
        scope = f"{len(watches)} of {len(self._watches)} days"
        screen.print("", [bold(scope), dim(f"  {time_of_day(first.context)}  {self._cause}")])
        python = Runner(first.context, pool=first.pool).python()
        # The prints of many days would bury what broke.
        view = SeasonView(screen, len(watches), python, shows_prints=False)
        try:
            for watch in watches:
                self._due.remove(watch)
                watch.run(self, view, gated=False)
                view.reports.append(watch.report)
        except Cancelled:
            self._due = [each for each in self._watches if each is watch or each in self._due]
        view.show(first.context)
        view.show_footnotes(jobs=1)
        screen.conclude([], [problem for report in view.reports for problem in report.problems])
        self._show_changes(watches[: len(view.reports)])
        if first.pool.drop_outdated():
            self._due, self._cause = list(self._watches), "an installed package changed"
        first.prepare_next_run()

    def running(self, task: Task, job: Progress | None) -> None:
        """Raise Cancelled if a save or a key has made the run pointless."""
        self._keys.poll()
        if self._collect_saves() or self._keys.has_any(QUIT + STOP + "r"):
            raise Cancelled

    def _show_changes(self, watches: Sequence[Watch]) -> None:
        days: dict[str, list[str]] = {word: [] for word in _COLOURS}
        for watch in watches:
            before, now = self._finished.get(watch, watch.report), watch.report
            self._finished[watch] = now
            if _is_sound(now) != _is_sound(before):
                days["Fixed" if _is_sound(now) else "Broke"].append(_name_of(watch))
            elif _answers_in(now) != _answers_in(before):
                days["Other answers"].append(_name_of(watch))
        for word, names in days.items():
            if names:
                self._screen.say(f"{word}: {' '.join(names)}", f"{_COLOURS[word]} bold")


def _is_sound(report: DayReport) -> bool:
    """Return whether nothing failed, and no part has lost an answer that it is known to have."""
    lost = (r for r in report.results if r.task.expected and r.status == Status.UNSOLVED)
    return not (report.failures or report.problems or any(r.task.on_input for r in lost))


def _answers_in(report: DayReport) -> list[str | None]:
    return [result.answer for result in report.results if result.task.on_input]


def _name_of(watch: Watch) -> str:
    return watch.solution.require_puzzle().selector
