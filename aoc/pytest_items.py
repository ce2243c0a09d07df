"""The pytest tests of a solution, and its benchmarks under `--benchmark-only`."""

import os
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache, cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any, NoReturn

import pytest

from aoc.core.case import Case
from aoc.core.formatting import escape_controls
from aoc.engine.cases import CaseFilter, CaseLoader, Cases
from aoc.engine.check import flag_suspect_example, skip_advice
from aoc.engine.context import Context
from aoc.engine.copies import remove_abandoned
from aoc.engine.observer import Observer
from aoc.engine.options import RunOptions
from aoc.engine.pool import WorkerPool
from aoc.engine.report import JobReport, Progress
from aoc.engine.results import Result, Status, Task
from aoc.engine.runner import Runner
from aoc.errors import AocError
from aoc.registry.solution import Solution
from aoc.worker.files import is_library
from aoc.worker.wire import FOR_DEBUGGER, FOR_SOLUTION
from aoc.workspace.inputs import SHRUNK
from aoc.workspace.layout import workspace_root

_PYTHONS_OWN = tuple(os.path.join(prefix, "") for prefix in (sys.prefix, sys.base_prefix))
_REPLAYED_PIECES = 20
_WANTED = CaseFilter(named=True, may_fetch=False)


class _Session:
    """The workers and contexts that the tests of one pytest run share."""

    def __init__(self, config: pytest.Config) -> None:
        is_captured = config.getoption("capture", "fd") != "no"
        self.keyboard = FOR_DEBUGGER if is_captured else FOR_SOLUTION
        remove_abandoned()
        stdin = _real_stdin(config)
        self.pool = WorkerPool(stdin=stdin)
        config.add_cleanup(lambda: os.close(stdin))
        self._folder, self._add_cleanup = config.invocation_params.dir, config.add_cleanup
        self._contexts: dict[Path, Context] = {}
        self._root_of = cache(workspace_root)
        self._solutions: dict[Context, dict[str, Solution]] = {}
        config.add_cleanup(self.pool.close)

    def context(self, folder: Path) -> Context | None:
        """Return the context of the workspace that holds the folder, if one does."""
        root = self._root_of(folder)
        if root and root not in self._contexts:
            self._contexts[root] = Context(pool=self.pool, folder=self._folder, root=root)
            self._add_cleanup(self._contexts[root].copies.close)
        return self._contexts[root] if root else None

    def solutions(self, context: Context) -> dict[str, Solution]:
        """Return the solutions by the real path of each file. The first call starts a worker."""
        if context not in self._solutions:
            context.start_worker()
            self._solutions[context] = {
                os.path.realpath(path): solution
                for solution in reversed(context.registry.all_solutions)
                for path in solution.paths
            }
        return self._solutions[context]


def _real_stdin(config: pytest.Config) -> int:
    """Return a new descriptor of the standard input that pytest's capture has set aside."""
    capture = config.pluginmanager.getplugin("capturemanager")
    if capture is None or not capture.is_globally_capturing():
        return os.dup(0)
    capture.suspend_global_capture(in_=True)
    try:
        return os.dup(0)
    finally:
        capture.resume_global_capture()


_SESSION = pytest.StashKey[_Session]()


def _session(config: pytest.Config) -> _Session:
    if _SESSION not in config.stash:
        config.stash[_SESSION] = _Session(config)
    return config.stash[_SESSION]


def solution_files(config: pytest.Config) -> list[Path]:
    """Return the files of all solutions in the workspace at pytest's root."""
    try:
        context = _session(config).context(config.rootpath)
        solutions = context.registry.all_solutions if context else []
    except AocError as error:
        raise pytest.UsageError(str(error)) from None
    return [path for solution in solutions for path in solution.paths]


def collector_for(path: Path, parent: pytest.Collector) -> "SolutionFile | None":
    """Return the collector for a solution's file, or None if the file is no solution."""
    session = _session(parent.config)
    try:
        context = session.context(path.parent)
        solution = session.solutions(context).get(os.path.realpath(path)) if context else None
    except AocError as error:
        raise pytest.UsageError(str(error)) from None
    if context is None or solution is None:
        return None
    return SolutionFile.from_parent(parent, path=path, context=context, solution=solution)


class SolutionFile(pytest.File):
    """The collector of one file's tests: one for each case and part that has an answer."""

    def __init__(self, *, context: Context, solution: Solution, **options: Any) -> None:
        super().__init__(**options)
        self._context, self._solution = context, solution

    @cached_property
    def _runner(self) -> Runner:
        context, session = self._context, _session(self.config)
        # What pytest's own settings and conftest.py files have put on the path holds for days too.
        added = (os.path.abspath(folder) for folder in sys.path)
        own = (each for each in added if not each.startswith(_PYTHONS_OWN))
        import_path = tuple(each for each in own if not is_library(os.path.join(each, "")))
        options = RunOptions(keyboard=session.keyboard, import_path=import_path)
        return Runner(context, _Captured(self.config), options=options)

    def collect(self) -> Iterator[pytest.Item]:
        solution = self._solution
        if solution.is_manual:
            yield self._item("manual", partial(_skip, "it is solved by hand: `manual = true`"))
            return
        cases = CaseLoader(self._context, _WANTED).load(solution)
        if solution.is_for_examples_only:
            cases.inputs = [case for case in cases.inputs if case.name.startswith(SHRUNK)]
        parts = [n for n, file in enumerate(solution.files, 1) if file and file.samefile(self.path)]
        # As failing tests: an error in collection would stop every other day's tests.
        for number, problem in enumerate(cases.problems, start=1):
            yield self._item(f"files{number}", partial(_fail, str(problem)))
        pairs = product((*cases.examples, *cases.inputs), parts)
        # A shrunk input with no answer is one that must not make the part fail.
        checks = [(case, n) for case, n in pairs if n in case.expected or case.only_part == n]
        yield from (self._check(cases, case, part) for case, part in checks)
        for case in cases.skipped:
            yield self._item(f"example{case.name}", partial(_skip, "it is marked `skip`"))
        if not checks:
            yield self._item("import", self._load)
        if self.config.getoption("benchmark_only", False) and not solution.is_for_examples_only:
            from aoc.bench.sampler import cases_to_time

            timed = [cases.main_input] if cases.main_input else cases.examples
            for phase, task in cases_to_time(self._runner, solution, timed, parts).items():
                yield self._benchmark(phase, task)

    def _item(self, suffix: str, function: Callable[..., None]) -> pytest.Function:
        puzzle, variant = self._solution.require_puzzle(), self._solution.variant
        name = f"{puzzle.year}-{puzzle.stem}{f'_{variant}' if variant else ''}-{suffix}"
        return _SolutionFunction.from_parent(self, name=name, callobj=function)

    def _load(self) -> None:
        if failure := self._runner.load(self._solution).failure:
            _fail(failure.text)

    def _check(self, cases: Cases, case: Case, part: int) -> pytest.Function:
        def check() -> None:
            runner, solution = self._runner, self._solution
            result = next(runner.solve(solution, case, [part]))
            on_input = []
            if (
                result.failed
                and part in case.guessed
                and result.outcome.failure
                and cases.main_input
            ):
                on_input = list(runner.derive().solve(solution, cases.main_input, [part]))
            if note := runner.fallbacks.get(solution):
                warnings.warn(pytest.PytestWarning(note), stacklevel=1)
            _require_right(flag_suspect_example(runner, result, on_input), cases)

        label = case.label.replace(" ", "" if case.is_example else "_")
        return self._item(f"{label}-part{part}", check)

    def _benchmark(self, phase: str, task: Task) -> pytest.Function:
        """Return a benchmark that replays the worker's samples through pytest-benchmark's timer."""
        readings: list[float] = []

        def measure(benchmark: Any) -> None:
            from aoc.bench.sampler import Sampler

            solution, case, _ = task
            assert case is not None
            budget = float(self.config.getoption("benchmark_max_time"))
            rounds = self.config.getoption("benchmark_min_rounds")
            sampler = Sampler(self._runner.derive(), task, phase)
            sampler.take_turn(budget, rounds)
            samples = sampler.samples
            for result in sampler.results:
                _require_right(result)
            if not samples:
                pytest.skip(f"it has no {phase}")
            benchmark.group = f"{solution.puzzle}: {phase}"
            benchmark.extra_info.update(variant=solution.variant, phase=phase, case=case.label)
            readings[:] = [reading for ns in samples for reading in (ns / 1e9, 0)]
            benchmark.pedantic(lambda: None, rounds=len(samples))

        item = self._item(phase, measure)
        item.add_marker(pytest.mark.benchmark(timer=lambda: readings.pop() if readings else 0))
        return item


class _SolutionFunction(pytest.Function):
    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name  # the user's file, not this one

    def repr_failure(self, excinfo: Any) -> Any:  # type: ignore[override]
        if isinstance(excinfo.value, AocError):
            return str(excinfo.value)
        return super().repr_failure(excinfo)


class _Captured(Observer):
    """A relay of a solution's output to pytest's capture, which it lifts for a debugger."""

    def __init__(self, config: pytest.Config) -> None:
        self._capture = config.pluginmanager.getplugin("capturemanager")
        self._uncaptured = ExitStack()
        self._is_debugging = False
        self._recent: deque[str] = deque(maxlen=_REPLAYED_PIECES)

    def running(self, task: Task, job: Progress | None) -> None:
        if not (job and job.is_paused) or self._is_debugging:
            return
        self._is_debugging = True
        if self._capture and self._capture.is_globally_capturing():
            self._uncaptured.enter_context(self._capture.global_and_fixture_disabled())
            # The debugger's first words may have come before the news that it has stopped.
            self.printed(task, "\n" + "".join(self._recent), to_stderr=False)

    def printed(self, task: Task, text: str, to_stderr: bool) -> None:
        self._recent.append(text)
        stream = sys.stderr if to_stderr else sys.stdout
        stream.write(text)
        stream.flush()

    def ended(self, task: Task, job: JobReport) -> None:
        self._uncaptured.close()
        self._is_debugging = False
        self._recent.clear()


def _require_right(result: Result, cases: Cases | None = None) -> None:
    if result.failed:
        advice = skip_advice([result], cases) if cases else None
        values = result.outcome.failure.values if result.outcome.failure else ()
        _fail("\n".join(filter(None, [result.failure_text(), *values, *result.hints(), advice])))
    if result.outcome.ignored_text:
        pytest.skip("it holds its input, and did not read the example")
    if result.status == Status.TIMEOUT:
        pytest.skip(result.failure_text())
    if result.status == Status.UNSOLVED:
        pytest.skip(f"part {result.task.part} is not solved yet")


def _skip(reason: str) -> NoReturn:
    pytest.skip(reason)


def _fail(message: str) -> NoReturn:
    pytest.fail("\n".join(map(escape_controls, message.split("\n"))), pytrace=False)
