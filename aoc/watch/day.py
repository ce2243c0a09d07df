"""`aoc watch`: what runs after a save, which files count, and what may be sent."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from aoc.core.case import Case
from aoc.engine.cache import ResultCache
from aoc.engine.cases import CaseFilter, CaseLoader, Cases
from aoc.engine.check import DayReport, Schedule, check_day
from aoc.engine.context import Context
from aoc.engine.job import Job
from aoc.engine.pool import WorkerPool
from aoc.engine.results import Result, Task
from aoc.engine.runner import Observer, Runner, RunOptions
from aoc.errors import AocError, SetupError
from aoc.registry.solution import Solution
from aoc.watch.poller import Save, Saves
from aoc.worker.files import file_fingerprint, is_library
from aoc.workspace.examples import read_examples
from aoc.workspace.settings import FILE_NAME

if TYPE_CHECKING:
    from aoc.submit.checks import Objection
    from aoc.submit.submission import Submission


GUESSED_EXAMPLE_TIMEOUT = 3.0
"""The seconds for a guessed example. It is short, since the input's answer waits for it."""


class Watch:
    """One day under watch: it runs the day, follows its files, and knows what is out of date."""

    def __init__(
        self,
        context: Context,
        workers: WorkerPool,
        solution: Solution,
        wanted: CaseFilter,
        part: int | None,
        options: RunOptions,
    ) -> None:
        self.context, self.solution, self.part = context, solution, part
        self.only_examples = not (wanted.own or wanted.given)
        self.report = DayReport(solution)
        self._workers, self._options, self._wanted = workers, options, wanted
        self._saves, self._cache = Saves(), ResultCache()
        self._unanswered: list[Save] = []
        """The saves that no run has taken into account yet."""

    def fetch(self) -> Cases:
        """Bring the input if it is missing. Reruns never ask the site."""
        wanted = CaseFilter(examples=False, own=self._wanted.own, shrunk=False)
        return CaseLoader(self.context, wanted).load(self.solution)

    def toggle_examples(self) -> None:
        self.only_examples = not self.only_examples
        if not self.only_examples:
            own = not self._wanted.given and self.solution.puzzle is not None
            self._wanted = self._wanted._replace(own=own, shrunk=own, example=None)

    def forget(self) -> None:
        """Have the next run import and compute everything again."""
        self._cache.forget()
        self._workers.end_processes()

    def drop_edited_packages(self) -> bool:
        """Have edited packages imported again by the next run. Returns whether there were any."""
        return self._workers.drop_outdated()

    def run(self, observer: Observer) -> None:
        """Fill a new `report`. The observer may cancel it."""
        self.report = DayReport(self.solution)
        wanted = self._wanted._replace(may_fetch=False)
        if self.only_examples:
            wanted = wanted._replace(examples=True, own=False, shrunk=False, given=())
        self._saves.clear()
        self._unanswered = []
        self._take_stock()
        try:
            self._look_again()
            self._take_stock()
            schedule = Schedule(self.part, gated=True, due_first=True, cache=self._cache)
            loader = CaseLoader(self.context, wanted)
            check_day(self._runner(observer), self.report, loader, schedule)
        except AocError as error:
            self.report.problems.append(error)
        self._follow_what_is_missing()

    def look(self, at_once: bool = False) -> None:
        """Take in the saves since the last look."""
        self._unanswered += self._saves.news(at_once)

    @property
    def saved(self) -> str | None:
        """A file that was saved since the last run began."""
        return next((save.path for save in self._unanswered), None)

    @property
    def has_changed(self) -> bool:
        return any(save.differs for save in self._unanswered)

    @property
    def has_new_code(self) -> bool:
        """A new input, answer or example does not count, since a submit itself writes those."""
        return any(save.differs and self._is_code(save) for save in self._unanswered)

    def overlook_all_but_code(self) -> None:
        self.look(at_once=True)
        self._unanswered = [
            each for each in self._unanswered if each.differs and self._is_code(each)
        ]

    def is_run_outdated(self) -> bool:
        """A save that changes nothing is no reason to start a long run again."""
        self.look()
        self._unanswered = [save for save in self._unanswered if save.differs]
        return bool(self._unanswered)

    def may_skip(self, task: Task, is_urgent: bool) -> bool:
        """Whether a waiting submit may cut the task short. An urgent one needs only its answer."""
        own, case = self.report.cases.main_input, task.case
        if case and case.only_part:
            return True
        if own and task.part and own.has_star(task.part):
            # One run of a script gives the due part's answer as well.
            return not self.solution.kind.prints_answers or self.report.on_input(2) is not None
        due = self.part or (2 if own and own.has_star(1) else 1)
        return is_urgent and self.report.on_input(due) is not None

    def _take_stock(self) -> None:
        """Count the day's own files as seen, whoever wrote them."""
        for path in self._data_files():
            self._saves.follow(path)
        for file in self.solution.paths:
            self._saves.follow_from(str(file), file_fingerprint(str(file)))
        puzzle, store = self.solution.puzzle, self.context.store
        if store and puzzle is not None:
            folder = str(store.layout.named_input_folders(puzzle)[0])
            self._saves.follow_listing(folder, lambda: store.named_paths(puzzle))

    def submission(
        self,
        observer: Observer,
        confirm: Callable[["Objection", list[str]], bool],
        countdown: Callable[[float], None],
        before_send: Callable[[], None],
    ) -> "Submission":
        """Return the submit of the due part. A slow answer is reused, and a quick one is not."""
        # Here and not above: the site's libraries would hold up the first run.
        from aoc.submit.submission import Submission, SubmitPolicy, SubmitRequest

        if self._wanted.given:
            raise SetupError(
                "Not sent: this watch is on --input, and only your own input's answers count.",
                "Use `aoc submit`, or watch without --input.",
            )
        self.drop_edited_packages()
        self._look_again()  # the user may have logged in since
        solution, checks = (
            self.solution,
            SubmitPolicy(cache=self._cache, confirm=confirm, is_watch=True),
        )
        order = SubmitRequest(
            solution.require_puzzle(),
            self.part,
            None,
            solution.variant,
            checks,
            countdown,
            before_send,
        )
        return Submission(self.context, lambda: self._runner(observer), order)

    def guessed_examples(self) -> list[Case]:
        return [case for case in read_examples(self.solution.examples_path) if case.guessed]

    def change_example(self, number: int, drop: bool) -> None:
        """Drop a guessed example, or confirm it."""
        from aoc.examples.editor import confirm_example, drop_example

        (drop_example if drop else confirm_example)(self.solution.examples_path, number)
        self._take_stock()

    def _is_code(self, save: Save) -> bool:
        return save.path not in self._data_files() and not os.path.isdir(save.path)

    def _look_again(self) -> None:
        """The settings may have changed, and a second part's file may have come."""
        context = self.context.renewed()
        if context.workspace and not self.solution.is_standalone:  # which raises on bad settings
            found = context.registry.find(self.solution.require_puzzle(), self.solution.variant)
            self.solution = self.report.solution = found or self.solution
        self.context = context

    def _runner(self, observer: Observer) -> Runner:
        observers = _Following(self._saves), observer
        return Runner(self.context, *observers, options=self._options, pool=self._workers)

    def _data_files(self) -> list[str]:
        puzzle, layout = self.solution.puzzle, self.solution.layout
        paths = [layout.root / FILE_NAME]
        paths += [Path(word).absolute() for word in self._wanted.given if isinstance(word, str)]
        if puzzle is not None:
            paths += [self.solution.examples_path, layout.input_path(puzzle)]
            paths += [layout.answers_path(puzzle)]
            with suppress(AocError):
                store = self.context.store
                for named in store.named_paths(puzzle).values() if store else []:
                    paths += [named, named.with_suffix(".toml")]
        return list(map(str, paths))

    def _follow_what_is_missing(self) -> None:
        """After a failed import, a new module or a newly installed package is worth a rerun."""
        for result in self.report.results:
            failure = result.outcome.failure
            if failure and failure.type in ("ModuleNotFoundError", "ImportError"):
                root = self.solution.layout.root
                near = [f for f in self.solution.path.parents if f.is_relative_to(root)]
                for folder in (*near, *(path.parent for path in root.glob("[!.]*/*.py"))):
                    self._saves.follow_listing(str(folder), _modules_in(folder))
                for path, fingerprint in result.outcome.dependencies.items():
                    if is_library(os.path.join(path, "")):
                        self._saves.follow_from(path, fingerprint)
        solution = self.solution
        if solution.puzzle and not (solution.layout.package or solution.is_standalone):
            for file in solution.layout.new_solution_files(solution.puzzle).values():
                if not file.exists():
                    self._saves.follow(str(file))


def _modules_in(folder: Path) -> Callable[[], object]:
    return lambda: sorted(folder.glob("[!.]*.py"))


class _Following(Observer):
    """Has every file that a run uses followed from the moment that it is read."""

    def __init__(self, saves: Saves) -> None:
        self._saves = saves

    def running(self, task: Task, job: Job | None) -> None:
        if job:
            self.ended(task, job)

    def ended(self, task: Task, job: Job) -> None:
        for path in job.written:
            self._saves.ignore(path)
        for path, fingerprint in job.used.items():
            self._saves.follow_from(path, fingerprint)

    def finished(self, result: Result) -> None:
        for path in result.outcome.opened if result.from_cache else ():
            self._saves.follow_from(path, result.outcome.dependencies[path])
