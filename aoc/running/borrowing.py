"""Working in the caller's own process, and leaving it as it was found."""

import logging
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from importlib import invalidate_caches
from types import ModuleType

from aoc.errors import SetupError
from aoc.storage.text import shown
from aoc.worker import interception
from aoc.worker.exploring import load_data, set_up
from aoc.worker.foreign import ForeignProgram
from aoc.worker.guard import GuessStopped, allow_guesses
from aoc.worker.libraries import file_of, is_library
from aoc.worker.programs import ProtocolError
from aoc.worker.wire import Message

# The names in `sys` that setting up a job, or the solution, may replace.
_REPLACED = ("argv", "stdin", "path", "meta_path")


def load_here(job: Message) -> tuple[ModuleType, object]:
    """The solution's module, imported afresh, and its data. What it raises is passed on."""
    fields = job["program"]
    with ExitStack() as undo:
        undo.enter_context(_process_kept())
        undo.enter_context(_modules_aside(_packages_of(fields) | {"aocd"}))
        undo.callback(allow_guesses)
        invalidate_caches()
        program = set_up(job)
        undo.callback(program.importer.forget)
        undo.callback(sys.modules.pop, fields["module"], None)
        if isinstance(program, ForeignProgram):
            undo.callback(program.close)
        try:
            data = load_data(program)
        except ProtocolError as error:
            raise SetupError(f"{shown(fields['path'])} {error}") from None
        except GuessStopped:
            raise SetupError(
                f"{shown(fields['path'])} tried to post an answer, and was stopped.",
                "Print the answer, and send it with `aoc submit`.",
            ) from None
        return vars(program)["module"], data


@contextmanager
def private_aocd() -> Iterator[None]:
    """Let our requests go through a copy of aocd, since we change its client and its logger."""
    logger = logging.getLogger("aocd")
    handlers, propagate = logger.handlers, logger.propagate
    logger.handlers, logger.propagate = [logging.NullHandler()], False
    try:
        with _modules_aside({"aocd", "aocd_example_parser"}):
            yield
    finally:
        logger.handlers, logger.propagate = handlers, propagate


@contextmanager
def _process_kept() -> Iterator[None]:
    with ExitStack() as undo:
        for name in _REPLACED:
            undo.callback(setattr, sys, name, getattr(sys, name))
        sys.path, sys.meta_path = list(sys.path), list(sys.meta_path)
        undo.enter_context(chdir(os.curdir))
        undo.callback(interception.uninstall)
        undo.callback(_restore_environment, dict(os.environ))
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
def _modules_aside(packages: Collection[str]) -> Iterator[None]:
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


def _packages_of(fields: Message) -> set[str]:
    """The top-level names under which the caller may hold older copies of the user's files."""
    name, *package_folder = fields["package"] or [""]
    folders = [*package_folder, *fields["first_on_path"], *fields["last_on_path"]]
    inside = tuple(os.path.join(folder, "") for folder in folders)
    files = {name: file_of(module) for name, module in list(sys.modules.items())}
    own = (name for name, file in files.items() if file.startswith(inside) and not is_library(file))
    return {each.partition(".")[0] for each in (name, *own)} - {"aoc", "__main__"}
