"""Setting up the processes that multiprocessing spawns, as their parent was set up."""

from __future__ import annotations

import os
import sys
from types import ModuleType
from typing import Any

from . import files, limits
from .importer import Importer
from .setting import arrange
from .wire import Message


def pass_on(job: Message, importer: Importer) -> None:
    def add_job(spawn: Any) -> None:
        describe = spawn.get_preparation_data
        spawn.get_preparation_data = lambda name: {**describe(name), "aoc": _Inherited(job)}

    importer.after_import("multiprocessing.spawn", add_job)
    importer.after_import("multiprocessing.util", _keep_folder_off_the_path)
    # The server would run a script's top level with nothing set up.
    importer.after_import("multiprocessing.forkserver", lambda it: it.set_forkserver_preload([]))


def take_over(job: Message) -> None:
    """Called in the new process, before it imports anything of the user's."""
    limits.lift_limits()
    files.install()
    files.opener.report = lambda *_, **__: None
    pass_on(job, arrange(job, files.opener.report).importer)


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
