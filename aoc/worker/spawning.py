"""Setting up the processes that multiprocessing spawns, as their parent was set up."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any

from . import interception, limits, wire
from .importer import Importer, compile_all_from_source
from .setting import arrange
from .wire import Message

_FILE_MESSAGES = ("used", "probed", "wrote", "refused", "read", "started_program")


def pass_on(job: Message, importer: Importer) -> None:
    """Have every process that multiprocessing spawns from this one call `take_over`."""

    def add_job(spawn: Any) -> None:
        describe = spawn.get_preparation_data

        def describe_with_job(name: str) -> Message:
            if job.get("is_followed"):
                importer.tracker.scratch_folder()  # where the child reports its files
            return {**describe(name), "aoc": _Inherited(job)}

        spawn.get_preparation_data = describe_with_job

    importer.after_import("multiprocessing.spawn", add_job)
    importer.after_import("multiprocessing.util", _keep_folder_off_the_path)
    # The server would run a script's top level with nothing set up.
    importer.after_import("multiprocessing.forkserver", lambda it: it.set_forkserver_preload([]))


def take_over(job: Message) -> None:
    """Set a spawned process up, before it imports anything of the user's."""
    limits.lift_limits()
    importer = arrange(job, _child_reporter(job)).importer
    compile_all_from_source(importer)
    pass_on(job, importer)


def _child_reporter(job: Message) -> Callable[..., None]:
    """Return what reports a spawned process's files: into a file, as it has no pipe to `aoc`."""
    log = None
    with suppress(KeyError, OSError), interception.unobserved():
        path = os.path.join(job["scratch"], f"{os.getpid()}{wire.CHILD_LOG_SUFFIX}")
        log = wire.Writer(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND))

    def report(message: str, /, **fields: object) -> None:
        if log and message in _FILE_MESSAGES:
            log.send(message, **fields)

    return report


class _Inherited:
    """Unpickling one runs main.py, which calls `take_over`."""

    def __init__(self, job: Message) -> None:
        self._job = job

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        from runpy import run_path

        main = os.path.join(os.path.dirname(__file__), "main.py")
        return run_path, (main, {"JOB": self._job}, "__spawned__")


def _keep_folder_off_the_path(util: ModuleType) -> None:
    """The new Python starts with -c, where a queue.py in the current folder would stop it."""
    if sys.version_info >= (3, 11):
        flags = util._args_from_interpreter_flags
        vars(util)["_args_from_interpreter_flags"] = lambda: [*flags(), "-P"]
