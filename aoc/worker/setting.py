"""Setting a job's process up as its solution expects: folder, import path, input and guards."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress

from . import aocd, guard
from .calls import Calls, Plugin
from .functions import Functions
from .importer import Importer
from .programs import Program
from .scripts import Script
from .wire import Message

_KINDS: dict[str, type[Program]] = {
    "day": Functions,
    "functions": Calls,
    "script": Script,
    "plugin": Plugin,
}


def arrange(job: Message, report: Callable[..., None]) -> Program:
    """The job's program, ready to be loaded."""
    with suppress(OSError):  # if the folder is gone, so is the solution, which is reported
        os.chdir(job["program"]["folder"])
    importer = Importer(job["program"])
    program = _KINDS[job["program"]["kind"]](job["program"], job["case"], importer, report)
    program.hand_over_input()
    importer.install()
    aocd.stand_in(program)
    guard.stop_guesses(importer)
    return program
