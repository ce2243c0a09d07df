"""The actions of a benchmark: timing one phase over many rounds, and timing the import."""

from __future__ import annotations

import builtins
import gc
import os
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, reduce
from importlib import import_module
from importlib.machinery import SourceFileLoader
from time import perf_counter, perf_counter_ns, process_time_ns
from typing import TYPE_CHECKING, Any

from .actions import load, step_of
from .driver import Driver
from .files import file_of, is_library
from .limits import lift_limits
from .stopwatch import timed

if sys.platform != "win32":
    import resource

if TYPE_CHECKING:
    from .messages import JobRequest, Reply


_MAX_ROUNDS = 2000
_MAX_IMPORTS = 5
_HEARTBEAT = 0.2
_NEEDS_NO_WARM_UP_NS = 250_000_000
_WORTH_COLLECTING_NS = 1_000_000
_WARM_UP_SHARE = 0.25
_WORK, _LOADING, _DEFINING = "work", "loading", "defining"
_DEFINERS = (
    *("re.compile", "collections.namedtuple", "dataclasses._process_class"),
    *("enum.EnumMeta.__new__", "typing.NamedTupleMeta.__new__"),
)
"""The slow functions by which a module only defines something."""
_FREE_DEFINING_NS = 5_000_000
"""The time in those functions that an import is spared. Any more is taken for real work."""
_JIT_LIBRARIES = ("numba", "jax", "taichi")
_CACHED_FUNCTION = type(lru_cache(None)(len))
# These modules cache compiled patterns or formats by themselves. Each function clears its cache.
_PURGES = {"re": "purge", "regex": "purge", "struct": "_clearcache"}


def sample(driver: Driver, job: JobRequest, reply: Reply) -> None:
    """Time a first round, and then as many as fit `budget`, but at least `least_rounds`.

    The first round is the only one if `least_rounds` is 0, or if it was slow and the job is cold.
    """
    phase, is_warm = job["phase"], job["warm"]
    rounds = _Rounds(driver, phase) if job["least_rounds"] else None
    load(driver, job, reply)
    if phase not in driver.phases():
        return
    function, argument = prepare_call(driver, phase)
    _import_all(job["late_imports"])
    known = set(sys.modules)
    value, reply["first_ns"], work = _timed_with_work(function, argument)
    reply["work_ns"] = [work]
    reply["late_imports"] = _new_libraries(known)
    reply["has_jit"] = any(name in sys.modules for name in _JIT_LIBRARIES)
    is_slow = reply["first_ns"] >= _NEEDS_NO_WARM_UP_NS and not reply["late_imports"]
    if rounds and (is_warm or not is_slow):
        del function, argument, value
        driver.reports_submits = False
        rounds.begin(is_warm)
        if is_warm:  # A tracing JIT needs more than one call to warm up.
            rounds.take(job["budget"] * _WARM_UP_SHARE, 0)
        reply["samples_ns"] = rounds.take(job["budget"], job["least_rounds"])
        reply["work_ns"] += rounds.work_ns
        value = rounds.last_value
    lift_limits()
    if phase != "parse":
        reply["answers"] = driver.answers(phase, value)


def sample_import(driver: Driver, job: JobRequest, reply: Reply) -> None:
    """Time the top level of the user's modules: a first time, and then a few times more."""
    _import_all(job["late_imports"])
    rounds, stopwatch, known = _Rounds(driver, ""), _ImportStopwatch(driver), set(sys.modules)
    reply["first_ns"] = stopwatch.time_load()
    driver.report({"message": "loaded", "phases": driver.phases()})
    reply["late_imports"] = _new_libraries(known)
    rounds.begin(is_warm=False)
    samples: list[int] = []
    deadline = perf_counter() + job["budget"]
    while len(samples) < job["least_rounds"] or (
        len(samples) < _MAX_IMPORTS and perf_counter() < deadline
    ):
        rounds.forget()
        samples.append(stopwatch.time_load())
        driver.report({"message": "progress"})
    reply["samples_ns"] = samples


def prepare_call(driver: Driver, phase: str) -> tuple[Callable[[Any], object], object]:
    """Return the phase's function in a loaded program, and a newly parsed argument for it."""
    argument = driver.given()
    if phase != "parse" and (parse := driver.step("parse")):
        argument = parse(argument)
    return step_of(driver, phase), argument


class _Rounds:
    """The rounds that follow the first in one process. Make it before the solution is loaded."""

    def __init__(self, driver: Driver, phase: str) -> None:
        self._driver, self._phase = driver, phase
        self._cached = _cached_functions_of_libraries()
        self._folder = os.getcwd()
        self._streams: set[object] = set()
        self._is_warm = False
        self.last_value: object = None
        self.work_ns: list[int] = []

    def begin(self, is_warm: bool) -> None:
        """Find the caches to clear, and drop further output: answers come from the first round."""
        with suppress(Exception):
            sys.stdout.flush()
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        self._is_warm = is_warm
        cached, owns = _cached_functions(), self._driver.importer.owns
        if is_warm:
            self._cached = [each for each in cached if _is_own(each, owns)]
        else:
            self._cached += [each for each in cached if not _is_own(each, owns)]
        self._driver.report({"message": "progress"})

    def take(self, budget: float, least: int) -> list[int]:
        """Time rounds for `budget` seconds, but at least `least`, and return their nanoseconds."""
        samples: list[int] = []
        reported = now = perf_counter()
        deadline = now + budget
        while len(samples) < least or (now < deadline and len(samples) < _MAX_ROUNDS):
            samples.append(self._time_one(samples[-1] if samples else _WORTH_COLLECTING_NS))
            now = perf_counter()
            if now - reported > _HEARTBEAT:
                self._driver.report({"message": "progress"})
                reported = now
        return samples

    def forget(self) -> None:
        """Undo the last round, so that the user's modules can be imported as for the first time."""
        self._driver.importer.forget()
        self._driver.rewind_stdin()
        self._clear_cached()
        for module, name in _PURGES.items():
            if purge := getattr(sys.modules.get(module), name, None):
                purge()
        lift_limits()
        gc.enable()
        os.chdir(self._folder)
        # A stream that the solution wrapped would close the real one if it were collected.
        self._streams |= {sys.stdout, sys.stderr}
        if multiprocessing := sys.modules.get("multiprocessing"):
            multiprocessing.set_start_method(None, force=True)  # It may be set only once.

    def _clear_cached(self) -> None:
        for function in self._cached:
            function.cache_clear()

    def _time_one(self, last_ns: int) -> int:
        self.last_value = None
        if self._is_warm:
            self._clear_cached()
            self._driver.rewind_stdin()
        else:
            self.forget()
            self._driver.load()
        function, argument = prepare_call(self._driver, self._phase)
        # Collect now, so that the last round's garbage is not collected on this one's time. Quick
        # warm rounds skip it: it drives them out of the processor's caches, and on PyPy it is slow.
        if not self._is_warm or last_ns >= _WORTH_COLLECTING_NS:
            gc.collect()
        self.last_value, nanoseconds, work = _timed_with_work(function, argument)
        self.work_ns.append(work)
        return nanoseconds


class _ImportStopwatch:
    """A timer of imports that leaves out finding and compiling modules, and slow definitions.

    Each takes longer than many a part, and none is any of the solution's work.
    """

    def __init__(self, driver: Driver) -> None:
        self._driver, self._account, self._since = driver, _LOADING, 0
        self._spent: Counter[str] = Counter()
        self._charge(SourceFileLoader, "exec_module", _WORK)
        self._charge(builtins, "__import__", _LOADING)
        self._charge(driver.importer, "compiled", _LOADING)
        for module, *classes, name in (path.split(".") for path in _DEFINERS):
            with suppress(KeyError, AttributeError):  # It is not imported, or has been renamed.
                self._charge(reduce(getattr, classes, sys.modules[module]), name, _DEFINING)

    def time_load(self) -> int:
        """Load the program, and return the nanoseconds that its own code took."""
        self._switch_to(_LOADING if self._driver.imports_by_name else _WORK)
        self._spent.clear()
        self._driver.load()
        self._switch_to(_LOADING)
        return self._spent[_WORK] + max(0, self._spent[_DEFINING] - _FREE_DEFINING_NS)

    def _charge(self, owner: object, name: str, account: str) -> None:
        """Wrap a function, so that the time in it goes to that account."""
        function = getattr(owner, name)

        def call(*arguments: Any, **keywords: Any) -> Any:
            outer = self._switch_to(account)
            try:
                return function(*arguments, **keywords)
            finally:
                self._switch_to(outer)

        setattr(owner, name, call)

    def _switch_to(self, account: str) -> str:
        """Charge the time so far to the current account, and return that account."""
        self._spent[self._account] += perf_counter_ns() - self._since
        outer, self._account, self._since = self._account, account, perf_counter_ns()
        return outer


def _timed_with_work(
    function: Callable[[Any], object], argument: object
) -> tuple[object, int, int]:
    """Call the function, and return its value, its time, and that without waits for a processor."""
    if sys.platform == "win32":  # whose clock for that ticks only every 16 ms
        value, nanoseconds = timed(function, argument)
        return value, nanoseconds, nanoseconds
    sleeps, start = resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw, process_time_ns()
    value, nanoseconds = timed(function, argument)
    work = process_time_ns() - start
    has_slept = resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw > sleeps
    return value, nanoseconds, nanoseconds if has_slept else min(work, nanoseconds)


def _import_all(names: list[str]) -> None:
    for name in names:
        with suppress(Exception):  # The solution will meet the error itself, if it matters.
            import_module(name)


def _new_libraries(known: set[str]) -> list[str]:
    files = {name: file_of(each) for name, each in list(sys.modules.items()) if name not in known}
    return [name for name, file in files.items() if file and is_library(file)]


def _cached_functions() -> list[Any]:
    """Return every function under `cache` or `lru_cache` that `gc.freeze` did not hide."""
    found = [each for each in gc.get_objects() if type(each) is _CACHED_FUNCTION]
    # On PyPy, every function has that type.
    return [each for each in found if hasattr(each, "cache_clear")]


def _cached_functions_of_libraries() -> list[Any]:
    """Return the cached functions that exist before the solution does, and freeze all objects."""
    if not hasattr(gc, "freeze"):
        return _cached_functions()
    gc.unfreeze()
    found = _cached_functions()
    gc.freeze()
    return [each for each in found if not str(each.__module__).startswith(str(__package__))]


def _is_own(function: Any, owns: Callable[[str], bool]) -> bool:
    """Return whether a cached function is the user's, and not a library's."""
    file = getattr(sys.modules.get(function.__module__), "__file__", None)
    return isinstance(file, str) and owns(file)
