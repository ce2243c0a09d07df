"""The process that does one job, and then ends."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, NoReturn, TextIO

from . import actions, bootstrap, debugger, importer, interception, limits, tracebacks, wire
from .aoc_stub import AocStub
from .driver import Driver
from .files import newest_module, package_files_since
from .reporter import Reporter
from .tracking import unobserved

if TYPE_CHECKING:
    from .messages import JobRequest, Reply

FINISHED = b"\0"
# The module of each action's function. Those that a plain run does not need are imported late.
_ACTIONS = {
    **dict.fromkeys(("load", "solve"), "actions"),
    **dict.fromkeys(("sample", "sample_import"), "sampling"),
    **dict.fromkeys(("profile", "sample_lines", "time_lines"), "profiling"),
}
_POOLS = (
    "concurrent.futures.process",
    *("joblib.externals.loky.process_executor", "loky.process_executor"),
)
_QUICK = 0.1
_BUFFERED_FILES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)


class Pipes(NamedTuple):
    """The descriptors that a job writes to."""

    replies: int
    printed: int
    waker: int | None = None
    """The pipe for FINISHED, which lets the supervisor go on while this process is ending."""


def serve(orders: int, pipes: Pipes) -> NoReturn:
    """Wait for the job, do it, and end the process."""

    def wait_and_do() -> Callable[[], None] | None:
        """Wait for the job and do it, or return the call that does it on the main thread."""
        limits.lift_limits()
        importer.reseed()
        replies, inherited = wire.Writer(pipes.replies), newest_module()
        reporter, spare_bytes = Reporter(replies), None
        with os.fdopen(orders, "rb") as stream:
            for job in wire.receive(stream):
                if job["message"] == "job":
                    break
                if job["message"] == "preload":
                    importer.import_ahead(job["imports"])
                    spare_bytes = actions.peak_bytes()
                    _set_libraries_aside()
            else:
                return None
        request = job

        def do() -> None:
            pid, started = os.getpid(), time.monotonic()
            _do(request, replies, pipes.printed, reporter, inherited, spare_bytes)
            # A slow job may hold much memory, which the next must not find still taken.
            if pipes.waker and os.getpid() == pid and time.monotonic() - started < _QUICK:
                with suppress(OSError):
                    os.write(pipes.waker, FINISHED)

        if job.get("threads") != wire.DEEP_THREAD:
            return do
        do()
        return None

    try:
        has_deep_stack = limits.prepare_main_stack()
        if rest := wait_and_do() if has_deep_stack else limits.in_deep_thread(wait_and_do):
            rest()
    except BaseException:  # a bug of ours, which must not return into the supervisor's code
        sys.__excepthook__(*sys.exc_info())
        os._exit(1)
    os._exit(0)


def _do(
    job: JobRequest,
    replies: wire.Writer,
    printed: int,
    reporter: Reporter,
    last_inherited_module: str,
    spare_bytes: int | None,
) -> None:
    pid, streams = os.getpid(), (sys.stdout, sys.stderr)
    replies.send({"message": "begun", "has_deep_stack": limits.prepare_main_stack()})
    action = _action(job["action"])  # before the user's files can hide what it imports
    keyboard = debugger.Keyboard(job["keyboard"], replies.send)
    if job["program"]["prints_answers"]:
        os.dup2(printed, 1)
    driver = bootstrap.prepare_job(job, replies.send)
    driver.prepare_output()
    stub = AocStub(job.get("frames", ""), job.get("wanted_frame", 0), replies.send)
    driver.importer.aoc = stub
    driver.importer.after_import("pdb", keyboard.share_with)
    bootstrap.propagate_to_children(job, driver.importer)
    tracker = driver.importer.tracker
    tracker.report_in_batches()
    reporter.begin(job, driver.importer)
    reply: Reply = {"spare_bytes": spare_bytes}
    try:
        action(driver, job, reply)
    except BaseException as error:
        if os.getpid() != pid:  # a solution forked, and its child came back here
            os._exit(error.code if isinstance(error, SystemExit) and error.code == 0 else 1)
        limits.lift_limits()
        with unobserved():
            reply["error"] = tracebacks.describe(error, driver.importer)
        if job.get("pdb"):
            keyboard.post_mortem(error, reply["error"])
    if os.getpid() == pid:
        _finish(streams, tracker.has_written)
        stub.finish()
        tracker.flush()
        reply["removed"] = tracker.overlay.removed()
        reply["package_files"] = package_files_since(last_inherited_module)
        reply["peak_bytes"] = actions.peak_bytes() if job["wants_peak"] else None
        reply.update(driver.extra_reply_fields())
        replies.send({"message": "done", "reply": reply})


def _set_libraries_aside() -> None:
    """Have the job's garbage collections look at its own objects only, as they do in a fork."""
    if hasattr(gc, "freeze"):
        gc.freeze()


def _action(name: str) -> Callable[[Driver, JobRequest, Reply], None]:
    module = import_module(f".{_ACTIONS[name]}", __name__.rpartition(".")[0])
    return getattr(module, name)  # type: ignore[no-any-return]


def _finish(streams: tuple[TextIO, ...], has_written: bool) -> None:
    """Do the parts of Python's own exit that a user would miss. The rest is slow."""
    for name in _POOLS:  # an idle pool must go before its exit hooks
        with suppress(Exception):
            sys.modules[name]._python_exit()
    atexit._run_exitfuncs()
    interception.set_tracker(None)
    everything = gc.get_objects() if has_written else []
    left_open = [each for each in everything if type(each) in _BUFFERED_FILES]
    for stream in (*left_open, sys.stdout, sys.stderr, *streams):
        with suppress(Exception):
            stream.flush()
