"""Loading a solution into this very process, for `aoc.load`, and leaving the process as it was."""

from __future__ import annotations

import atexit
import os
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from functools import wraps
from importlib import invalidate_caches
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from aoc.core.formatting import display_path
from aoc.errors import SetupError
from aoc.worker import interception
from aoc.worker.bootstrap import enclose, prepare_job
from aoc.worker.driver import Driver, ProtocolError
from aoc.worker.files import file_of, is_inside, is_library
from aoc.worker.network import PostBlocked
from aoc.worker.tracking import unobserved
from aoc.worker.wire import without_token

if TYPE_CHECKING:
    from aoc.worker.messages import JobSpec, ProgramSpec

# Setting up a job, or the solution, may replace these. They are restored afterwards.
_SYS_NAMES = ("argv", "stdin", "path", "meta_path")


def load_here(job: JobSpec) -> tuple[ModuleType, object]:
    """Import the solution afresh, and return its module and data. Its errors are passed on."""
    spec = job["program"]
    with ExitStack() as undo:
        undo.enter_context(_restoring_process())
        undo.enter_context(modules_aside(_packages_of(spec) | {"aocd"}))
        invalidate_caches()
        driver, is_in_copy = prepare_job(job), job["place"]["way"] == "in a copy"
        keepers = _enclose_libraries(list(sys.modules.values())) if is_in_copy else []
        undo.callback(driver.importer.forget)
        undo.callback(sys.modules.pop, spec["module"], None)
        undo.callback(driver.close)
        with unobserved():
            driver.importer.tracker.compiled_code()  # This process may have loaded any.
        try:
            data = driver.load_data()
        except ProtocolError as error:
            raise SetupError(f"{display_path(spec['path'])} {error}") from None
        except PostBlocked:
            raise SetupError(
                f"{display_path(spec['path'])} tried to post an answer, and was stopped.",
                "Print the answer, and send it with `aoc submit`.",
            ) from None
        assert driver.module is not None
        if is_in_copy:
            _keep_calls_in_copy(driver, job, keepers)
        return driver.module, data


def _enclose_libraries(modules: Iterable[object]) -> list[object]:
    """Close the ways out of a copy that only this process has. Returns the modules that had one."""
    register = atexit.register

    def register_for_libraries(function: Any, /, *args: Any, **options: Any) -> Any:
        # The solution's own would run after the copy is gone, among the real files.
        is_libraries = is_library(sys._getframe(1).f_code.co_filename)
        return register(function, *args, **options) if is_libraries else function

    keepers = interception.wrap_kept_functions(modules)
    interception.replace(atexit, "register", register_for_libraries)
    return keepers


def _keep_calls_in_copy(driver: Driver, job: JobSpec, keepers: list[object]) -> None:
    """Have the caller's calls of the solution's functions and methods run in the job's copy.

    The solution's own calls go through no wrapper, and so cost nothing more.
    """
    importer, folder, loaded = driver.importer, driver.spec["folder"], driver.module
    assert loaded is not None
    mirror = job["place"]["mirror"]
    modules = {loaded, *(m for m in list(sys.modules.values()) if is_inside(file_of(m), mirror))}
    methods = [each for module in modules for each in _methods_in(module)]

    def in_copy(function: Callable[..., object]) -> Callable[..., object]:
        @wraps(function)
        def call(*args: object, **options: object) -> object:
            if interception.is_installed():
                return function(*args, **options)
            with _restoring_process(), ExitStack() as undo:
                undo.callback(importer.forget)
                os.makedirs(folder, exist_ok=True)  # A `__del__` may come after the copy's end.
                os.chdir(folder)
                importer.install()
                enclose(job, importer)
                _enclose_libraries(keepers)
                for owner, name, method in methods:
                    interception.replace(owner, name, method)
                return function(*args, **options)

        # Such as `cache_clear`. The module is among them since the copy lasts as long as it does.
        names = (name for name in dir(function) if not name.startswith("_"))
        vars(call).update({name: getattr(function, name) for name in names}, _module=loaded)
        return call

    class ModuleInCopy(ModuleType):
        def __getattribute__(self, name: str) -> Any:
            value = super().__getattribute__(name)
            is_function = (
                callable(value) and not isinstance(value, type) and hasattr(value, "__name__")
            )
            is_callers = not (name.startswith("__") or interception.is_installed())
            return in_copy(value) if is_function and is_callers else value

    for module in modules:
        module.__class__ = ModuleInCopy
    for owner, name, method in methods:
        setattr(owner, name, in_copy(method))


def _methods_in(module: ModuleType) -> Iterator[tuple[type, str, FunctionType]]:
    """Yield the methods of the module's classes, without those that operators and hashing use."""
    for owner in vars(module).values():
        if isinstance(owner, type) and owner.__module__ == module.__name__:
            for name, method in vars(owner).items():
                is_plain = not name.startswith("__") or name in ("__call__", "__del__")
                if is_plain and isinstance(method, FunctionType):
                    yield owner, name, method


@contextmanager
def _restoring_process() -> Iterator[None]:
    """Hide the token for the block, and afterwards undo all that setting up a job changes."""
    with ExitStack() as undo:
        for name in _SYS_NAMES:
            undo.callback(setattr, sys, name, getattr(sys, name))
        sys.path, sys.meta_path = list(sys.path), list(sys.meta_path)
        undo.enter_context(chdir(os.curdir))
        undo.callback(interception.uninstall)
        undo.callback(_restore_environment, dict(os.environ))
        os.environ.update(without_token(os.environ))
        undo.callback(setattr, tempfile, "tempdir", tempfile.tempdir)
        with suppress(OSError):  # there may be no standard input
            stdin = os.dup(0)
            undo.callback(os.close, stdin)
            undo.callback(os.dup2, stdin, 0)
        yield


def _restore_environment(before: dict[str, str]) -> None:
    for name in os.environ.keys() - before.keys():
        del os.environ[name]
    os.environ.update({name: v for name, v in before.items() if os.environ.get(name) != v})


@contextmanager
def modules_aside(packages: Collection[str]) -> Iterator[None]:
    """Have those packages imported afresh in the block. After it, the caller's are back."""

    def remove() -> None:
        for name in list(sys.modules):
            if name.partition(".")[0] in packages:
                del sys.modules[name]

    before = dict(sys.modules)
    remove()
    try:
        yield
    finally:
        remove()
        sys.modules.update(before)


def _packages_of(spec: ProgramSpec) -> set[str]:
    """Return the top-level names under which the caller may hold old copies of user files."""
    name, *package_folder = spec["package"] or [""]
    folders = [*package_folder, *spec["first_on_path"], *spec["last_on_path"]]
    inside = tuple(os.path.join(folder, "") for folder in folders)
    files = {name: file_of(module) for name, module in list(sys.modules.items())}
    own = (name for name, file in files.items() if file.startswith(inside) and not is_library(file))
    return {each.partition(".")[0] for each in (name, *own)} - {"aoc", "__main__"}
