"""Setting up a job's process, and any that it spawns, as the solution expects."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import (
    aocd_stub,
    day,  # noqa: F401  # so that each fork has the usual driver already
    interception,
    limits,
    network,
    wire,
)
from .driver import Driver
from .files import is_inside, is_library
from .importer import Importer, compile_all_from_source
from .overlay import ENTER, Overlay
from .tracking import FileTracker, unobserved

if TYPE_CHECKING:
    from .messages import JobSpec, Message, ProgramSpec, Report


DRIVERS = {
    "day": ("day", "DayModule"),
    "functions": ("compat.functions", "ForeignFunctions"),
    "script": ("compat.script", "Script"),
    "plugin": ("compat.functions", "AocdPlugin"),
    "notebook": ("compat.notebook", "Notebook"),
    "command": ("compat.command", "Command"),
}
"""The worker's table of kinds: each driver's module and class. A `ProgramSpec` names its row."""
_SPAWNERS = ("multiprocessing.spawn", "joblib.externals.loky.backend.spawn", "loky.backend.spawn")


def prepare_job(job: JobSpec, report: Report = lambda _: None) -> Driver:
    """Set this process up for the job and return its driver. From then on, files are tracked."""
    module, class_name = DRIVERS[job["program"]["driver"]]
    driver_class: type[Driver] = getattr(import_module(f".{module}", __package__), class_name)
    tracker = FileTracker(job, report, _variables_for(job))
    spec = _spec_in_overlay(job["program"], tracker.overlay)
    with suppress(OSError):  # If the folder is gone, so is the solution, and that is reported.
        os.chdir(tracker.overlay.locate(spec["folder"], ENTER))
    own = (
        each for each in sys.path if is_inside(each, spec["root"]) and not is_library(each + os.sep)
    )
    moved = {each: tracker.overlay.start_at(each) for each in own}
    sys.path[:] = [moved.get(each, each) for each in sys.path]
    importer = Importer(spec, tracker)
    driver = driver_class(spec, job["case"], importer, report)
    driver.hand_over_input()
    importer.install()
    aocd_stub.install_stub(driver)
    enclose(job, importer, report)
    return driver


def enclose(job: JobSpec, importer: Importer, report: Report = lambda _: None) -> None:
    """Have this process's files go through the job's tracker, and cut it off from the network."""
    os.environ.update(importer.tracker.variables)
    if job["place"]["way"] == "in a copy":
        os.environ["PWD"] = os.getcwd()  # which make, for one, believes
        if "tempfile" in sys.modules:
            vars(sys.modules["tempfile"])["tempdir"] = None  # which it works out again
    interception.install()
    compile_all_from_source(importer)
    for name, wrap in interception.MODULE_WRAPPERS.items():
        importer.after_import(name, wrap)
    for name in network.HTTP_CLIENTS:
        importer.after_import(name, network.block_posts)
    if not job["program"]["has_network"]:
        on_attempt = partial(report, {"message": "wanted_network"})
        importer.after_import("socket", partial(network.guard_sockets, on_attempt=on_attempt))
    interception.set_tracker(importer.tracker)


def _variables_for(job: JobSpec) -> dict[str, str]:
    variables = {"AOC_CASE": job["case"]["label"], wire.JOB_VARIABLE: "1"}
    if job["place"]["way"] == "in a copy":
        variables |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), job["place"]["temporary"])
    return variables if job["program"]["has_network"] else variables | network.DEAD_PROXIES


def _spec_in_overlay(spec: ProgramSpec, overlay: Overlay) -> ProgramSpec:
    """Return the spec with its paths inside the copy of the workspace, if the job runs in one."""
    package = spec["package"]
    return {
        **spec,
        "package": package and [package[0], overlay.start_at(package[1])],
        "path": spec["path"] and overlay.start_at(spec["path"]),
        "folder": overlay.start_at(spec["folder"]),
        "first_on_path": list(map(overlay.start_at, spec["first_on_path"])),
        "last_on_path": list(map(overlay.start_at, spec["last_on_path"])),
    }


def propagate_to_children(job: JobSpec, importer: Importer) -> None:
    """Have every process that a pool spawns from this one call `prepare_child`."""

    def add_job(spawn: Any) -> None:
        usual_data = spawn.get_preparation_data
        spawn.get_preparation_data = lambda *args: {**usual_data(*args), "aoc": _InheritedJob(job)}

    for name in _SPAWNERS:
        importer.after_import(name, add_job)
    if job.get("threads") != wire.MAIN_THREADS:
        importer.after_import("multiprocessing.process", limits.deepen_pool_workers)
    importer.after_import("multiprocessing.util", _keep_folder_off_the_path)
    # The server would run a script's top level with nothing set up.
    importer.after_import("multiprocessing.forkserver", lambda it: it.set_forkserver_preload([]))


def prepare_child(job: JobSpec) -> None:
    """Set a spawned process up, before it imports anything of the user's."""
    limits.prepare_main_stack()
    limits.lift_limits()
    propagate_to_children(job, prepare_job(job, _child_reporter(job)).importer)


def _child_reporter(job: JobSpec) -> Report:
    """Return a spawned process's reporter, which writes to a file, as it has no pipe to `aoc`."""
    log = None
    with suppress(OSError), unobserved():
        path = os.path.join(job["scratch"], f"{os.getpid()}{wire.CHILD_LOG_SUFFIX}")
        log = wire.Writer(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND))

    def report(message: Message) -> None:
        if log and message["message"] not in ("early_output", "submitted", "section"):
            log.send(message)

    return report


class _InheritedJob:
    """A job on its way to a spawned process. Unpickling it runs main.py, and so `prepare_child`."""

    def __init__(self, job: JobSpec) -> None:
        self._job = job

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        from runpy import run_path

        main = os.path.join(os.path.dirname(__file__), "main.py")
        return run_path, (main, {"JOB": self._job}, "__spawned__")


def _keep_folder_off_the_path(util: ModuleType) -> None:
    """Start spawned Pythons with -P, since a queue.py in the current folder would break them."""
    if sys.version_info >= (3, 11):
        flags = util._args_from_interpreter_flags
        vars(util)["_args_from_interpreter_flags"] = lambda: [*flags(), "-P"]
