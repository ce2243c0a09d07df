"""Setting a job's process up as its solution expects: folder, import path, input and guards."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import suppress

from . import aocd, guard, interception
from .calls import Calls, Plugin
from .functions import Functions
from .importer import Importer
from .overlay import Overlay
from .programs import Program
from .scripts import Script
from .tracking import FileTracker
from .wire import Message

_KINDS: dict[str, type[Program]] = {
    "day": Functions,
    "functions": Calls,
    "script": Script,
    "plugin": Plugin,
}


def arrange(job: Message, report: Callable[..., None]) -> Program:
    """Return the job's program, ready to be loaded. From then on, its files are tracked."""
    tracker = FileTracker(job, report)
    fields = _as_the_program_sees_them(job["program"], tracker.overlay)
    with suppress(OSError):  # if the folder is gone, so is the solution, which is reported
        os.chdir(fields["folder"])
    sys.path[:] = map(tracker.import_folder, sys.path)
    importer = Importer(fields, tracker)
    program = _KINDS[fields["kind"]](fields, job["case"], importer, report)
    program.hand_over_input()
    importer.install()
    aocd.stand_in(program)
    guard.stop_guesses(importer)
    interception.install()
    importer.after_import("subprocess", interception.wrap_subprocess)
    importer.after_import("ctypes", interception.wrap_ctypes)
    for name in ("sqlite3", "sqlite3.dbapi2"):
        importer.after_import(name, interception.wrap_sqlite)
    interception.set_handler(tracker)
    return program


def _as_the_program_sees_them(fields: Message, overlay: Overlay) -> Message:
    """Return the program's fields, with its paths inside the copy if it runs in one."""
    package = fields["package"]
    return {
        **fields,
        "package": package and [package[0], overlay.start_at(package[1])],
        "path": fields["path"] and overlay.start_at(fields["path"]),
        "folder": overlay.start_at(fields["folder"]),
        "first_on_path": list(map(overlay.start_at, fields["first_on_path"])),
        "last_on_path": list(map(overlay.start_at, fields["last_on_path"])),
    }
