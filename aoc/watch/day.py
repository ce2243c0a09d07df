"""A day under watch: what runs after a save, which files count, and what may be sent."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from aoc.core.puzzle import PARTS
from aoc.engine.cache import ResultCache
from aoc.engine.cases import CaseFilter, CaseLoader
from aoc.engine.check import DayReport, Schedule, check_day
from aoc.engine.context import Context
from aoc.engine.edits import Edits
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.observer import Observer
from aoc.engine.options import RunOptions
from aoc.engine.pool import WorkerPool
from aoc.engine.report import FileUse, JobReport, Progress
from aoc.engine.results import Result, Task
from aoc.engine.runner import Runner
from aoc.errors import AocError, SetupError
from aoc.registry.solution import Solution
from aoc.watch.poller import FilePoller, Save
from aoc.worker.files import file_fingerprint, is_library
from aoc.worker.wire import FOR_SOLUTION
from aoc.workspace.examples import read_examples
from aoc.workspace.settings import FILE_NAME

if TYPE_CHECKING:
    from aoc.submit.submission import SubmitRequest

_USUAL_JOBS = 4


class Watch:
    """One day under watch, with its latest report and the saves that have come since."""

    def __init__(
        self,
        context: Context,
        pool: WorkerPool,
        solution: Solution,
        wanted: CaseFilter,
        part: int | None,
        options: RunOptions,
    ) -> None:
        self.context, self.solution, self.part = context, solution, part
        self.only_examples = not (wanted.own or wanted.given)
        self._focus: list[int] = []
        """The example in focus, and then those that the next presses of `f` go to."""
        self.report = DayReport(solution)
        self.saves: list[Save] = []
        """The saves that no run has taken into account yet."""
        self.pool, self._options, self.wanted = pool, options, wanted
        self._poller, self._cache = FilePoller(), ResultCache()
        self._changed_in_last_run: set[str] = set()
        self.edits = context.edits = context.edits or Edits()
        self._sources: dict[str, str | None] = {}
        """The fingerprint with which the latest run first read each of its files."""
        self.frames = ""
        """The mode of `aoc.show`. It stays empty when several days are watched, to ignore calls."""

    @property
    def focus(self) -> int | None:
        """The number of the one example that runs, if the user has focused on one."""
        return self._focus[0] if self._focus else None

    @property
    def due_part(self) -> int:
        """The part that a submit would be for, as far as is known without asking the site."""
        own = self.report.cases.main_input
        if own is None:  # Only examples have run.
            account, puzzle = self.context.known_account(), self.solution.puzzle
            return self.part or (2 if account and puzzle and account.stars().get(puzzle) else 1)
        return self.part or (2 if own.has_star(1) else 1)

    @property
    def pythons(self) -> set[InterpreterInfo]:
        """The Pythons that the latest run used, other than the tool's own."""
        pythons = (result.outcome.python for result in self.report.results)
        return {python for python in pythons if python and not python.is_host}

    def fetch(self) -> list[AocError]:
        """Fetch the input if it is missing, and return the problems. Reruns never ask the site."""
        wanted = CaseFilter(examples=False, own=self.wanted.own, shrunk=False)
        return CaseLoader(self.context, wanted).load(self.solution).problems

    def toggle_examples(self) -> None:
        """Switch between running only the examples and running everything."""
        self.solution.require_puzzle()  # Any other file has no examples.
        self.only_examples, self._focus = not (self.only_examples or self._focus), []
        if not self.only_examples:
            own = not self.wanted.given
            self.wanted = self.wanted._replace(own=own, shrunk=own, example=None)

    def move_focus(self) -> None:
        """Focus on the next example, the failing ones first. After the last, focus on none."""
        if self._focus:
            self._focus.pop(0)
            return
        examples = read_examples(self.solution.examples_path)
        failing = {r.task.case.label for r in self.report.results if r.task.case and r.went_wrong}
        examples.sort(key=lambda case: case.label not in failing)
        self._focus = [int(case.name) for case in examples if case.text and not case.skip]
        if not self._focus:
            raise SetupError("There is no example to focus on.", "Add one with `aoc example`.")

    def prepare_next_run(self) -> None:
        """Have a process ready for each job that the next run is likely to need."""
        cases = [*self.report.cases.examples, *self.report.cases.inputs]
        self.pool.reserve(max(_USUAL_JOBS, sum(case.runs(n) for case in cases for n in PARTS)))

    def clear_caches(self) -> None:
        """Have the next run import and compute everything again."""
        self._cache.forget()
        self.pool.close()

    def run(self, *observers: Observer, gated: bool = True, with_keyboard: bool = False) -> None:
        """Run the day into a new `report`. An observer may cancel the run.

        If it is `gated`, a part runs on the input only once its examples pass.
        """
        self.report = DayReport(self.solution)
        wanted = self.wanted._replace(may_fetch=False, example=self.focus or self.wanted.example)
        if self.only_examples or self.focus:
            wanted = wanted._replace(examples=True, own=False, shrunk=False, given=())
        self._poller, self.saves, self._sources = FilePoller(), [], {}
        self._snapshot_files()  # The files must be tracked even if the reload fails.
        try:
            self._reload_context()
            self._snapshot_files()
            # One who focuses on an example wants its output, which the cache does not have.
            cache = None if with_keyboard or self.focus else self._cache
            schedule = Schedule(self.part, gated, due_first=True, cache=cache)
            runner = self._runner(*observers, with_keyboard=with_keyboard)
            runner.options = runner.options._replace(frames=self.frames)
            check_day(runner, self.report, CaseLoader(self.context, wanted), schedule)
            self._track_other_sources(runner)
        except AocError as error:
            self.report.problems.append(error)
        finally:
            self.context.pool.close()  # those that had the keyboard
        self._track_missing_files()

    def poll(self, at_once: bool = False) -> None:
        """Add the latest saves to `saves`."""
        self.saves += self._poller.poll(at_once)

    def has_code_changes(self) -> bool:
        return any(map(self._changes_code, self.saves))

    def discard_data_changes(self) -> None:
        """Poll, and keep only the saves that changed code."""
        self.poll(at_once=True)
        self.saves = [save for save in self.saves if self._changes_code(save)]

    def discard_unchanged_saves(self) -> None:
        """Poll, and keep only the saves that changed more than a file's comments and layout."""
        self.poll()
        self.saves = [save for save in self.saves if save.differs and not self._has_same_code(save)]

    def may_skip(self, task: Task) -> bool:
        """Return whether a waiting submit may cut the task short, not needing its result."""
        own, due = self.report.cases.main_input, self.due_part
        if (task.case and task.case.only_part) or (own and self.report.on_input(due)):
            return True
        # One run of a script gives the due part's answer as well.
        return task.part not in (None, due) and not self.solution.kind.prints_answers

    def prepare_submit(
        self, observer: Observer, typed: str | None, part: int | None
    ) -> "SubmitRequest":
        """Bring `context` up to date, and return the request for the due part.

        Unless an answer was `typed` for a `part`, the solution computes one.
        """
        # The site's libraries would hold up the first run.
        from aoc.submit.submission import SubmitRequest

        if self.wanted.params and typed is None:
            raise SetupError(
                "Not sent: this watch has --param, so its answers are not the puzzle's.",
                "Use `aoc submit`, or watch without --param.",
            )
        if self.wanted.given and typed is None:
            raise SetupError(
                "Not sent: this watch is on --input, and only your own input's answers count.",
                "Use `aoc submit`, or watch without --input.",
            )
        self.pool.drop_outdated()
        self._reload_context()  # The user may have logged in since.
        puzzle = self.solution.require_puzzle()
        return SubmitRequest(
            puzzle,
            make_runner=lambda: self._runner(observer),
            # Asking for part 2 of an event's last day would claim its star.
            part=part if part in self.context.calendar.computed_parts(puzzle) else self.part,
            answer=typed,
            variant=self.solution.variant,
            cache=self._cache,
            is_watch=True,
            examples=self.report.cases.examples,
        )

    def runner_for_player(self) -> Runner:
        """Return a runner with no limit for guessed examples, since the user can look and quit."""
        options = self._options._replace(is_timeout_stated=True)
        return Runner(self.context, options=options, pool=self.pool)

    def change_example(self, number: int, drop: bool) -> None:
        """Drop a guessed example, or confirm it."""
        from aoc.examples.editor import confirm_example, drop_example

        change = drop_example if drop else confirm_example
        change(self.solution.examples_path, number)
        self._focus = [] if drop else self._focus  # The later examples have new numbers.
        self._snapshot_files()

    def _snapshot_files(self) -> None:
        """Track the day's own files from their present content, whoever wrote it."""
        for path in self._data_files():
            self._poller.track(path)
        for file in self.solution.paths:
            self._poller.track_from(str(file), file_fingerprint(str(file)))
        puzzle, store = self.solution.puzzle, self.context.store
        if store and puzzle is not None:
            folder = str(store.layout.named_input_folders(puzzle)[0])
            self._poller.track_listing(folder, lambda: store.named_paths(puzzle))

    def _has_same_code(self, save: Save) -> bool:
        read = self._sources.get(save.path)
        return bool(read) and self.edits.fingerprint_now(save.path, read) == file_fingerprint(
            save.path
        )

    def _changes_code(self, save: Save) -> bool:
        # An input, an answer or an example does not count, since a submit itself writes those.
        return save.differs and save.path not in self._data_files() and not os.path.isdir(save.path)

    def _reload_context(self) -> None:
        """Look everything up again, since the settings or the day's files may have changed."""
        context = self.context.renewed()
        if context.workspace and not self.solution.is_standalone:  # Bad settings raise here.
            found = context.registry.find(self.solution.require_puzzle(), self.solution.variant)
            self.solution = self.report.solution = found or self.solution
        self.context = context

    def _runner(self, *observers: Observer, with_keyboard: bool = False) -> Runner:
        observers = _FileTracker(self._poller, self.edits, self._sources), *observers
        if with_keyboard:  # Only the context's own workers have standard input.
            options = self._options._replace(keyboard=FOR_SOLUTION, is_timeout_stated=True)
            return Runner(self.context, *observers, options=options)
        return Runner(self.context, *observers, options=self._options, pool=self.pool)

    def _data_files(self) -> list[str]:
        puzzle, layout = self.solution.puzzle, self.solution.layout
        paths = [layout.root / FILE_NAME]
        paths += [Path(word).absolute() for word in self.wanted.given if isinstance(word, str)]
        if puzzle is not None:
            paths += [self.solution.examples_path, layout.input_path(puzzle)]
            paths += [layout.answers_path(puzzle)]
            with suppress(AocError):
                if store := self.context.store:
                    for named in store.named_paths(puzzle).values():
                        paths += [named, named.with_suffix(".toml")]
        return list(map(str, paths))

    def _track_other_sources(self, runner: Runner) -> None:
        """Track what a command is built from. This waits for the run's end, since it may write one.

        A file that changes during one run counts as saved, but not one that does during the next.
        """
        programs = filter(None, (runner.program(self.solution, part) for part in PARTS))
        sources = {path: old for each in programs for path, old in each.other_sources.items()}
        changed = {path for path, old in sources.items() if file_fingerprint(path) != old}
        for path in sources:
            self._poller.track(path)
        self.saves += [Save(path, differs=True) for path in changed - self._changed_in_last_run]
        self._changed_in_last_run = changed

    def _track_missing_files(self) -> None:
        """Track where a missing module, package or part's file would appear."""
        for result in self.report.results:
            failure = result.outcome.failure
            if failure and failure.type in ("ModuleNotFoundError", "ImportError"):
                root = self.solution.layout.root
                near = [f for f in self.solution.path.parents if f.is_relative_to(root)]
                for folder in (*near, *(path.parent for path in root.glob("[!.]*/*.py"))):
                    self._poller.track_listing(str(folder), _modules_in(folder))
                for path, fingerprint in result.outcome.footprint.dependencies.items():
                    if is_library(os.path.join(path, "")):
                        self._poller.track_from(path, fingerprint)
        solution = self.solution
        if solution.puzzle and not (solution.layout.package or solution.is_standalone):
            for file in solution.layout.new_solution_files(solution.puzzle).values():
                if not file.exists():
                    self._poller.track(str(file))


def _modules_in(folder: Path) -> Callable[[], object]:
    return lambda: sorted(folder.glob("[!.]*.py"))


class _FileTracker(Observer):
    """An observer that tracks each file from the moment that a run reads it."""

    def __init__(self, poller: FilePoller, edits: Edits, sources: dict[str, str | None]) -> None:
        self._poller, self._edits, self._sources = poller, edits, sources

    def running(self, task: Task, job: Progress | None) -> None:
        if job:
            self._track(job.files)

    def ended(self, task: Task, job: JobReport) -> None:
        self._track(job.files)

    def _track(self, files: FileUse) -> None:
        for path in files.written:
            self._poller.ignore(path)
        for path, fingerprint in files.used.items():
            self._poller.track_from(path, fingerprint)
            self._sources.setdefault(path, fingerprint)
            self._edits.remember(path, fingerprint)
        for path in files.read_sources:
            self._edits.note_read_as_text(path, files.used.get(path))

    def finished(self, result: Result) -> None:
        if result.from_cache:
            for path in result.outcome.footprint.opened:
                self._poller.track_from(path, result.outcome.footprint.dependencies[path])
