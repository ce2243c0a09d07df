"""The process that does one job, and then ends."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from time import monotonic
from typing import NamedTuple, NoReturn, TextIO

from . import (
    debugger,
    interception,
    libraries,
    limits,
    measure,
    spawning,
    tracebacks,
    whereabouts,
    wire,
)
from .foreign import ForeignProgram
from .importer import compile_all_from_source
from .programs import Program
from .setting import arrange

# By name, the module and the function. Those that a plain run does not need are imported late.
_ACTIONS = {
    "load": (measure, "load"),
    "solve": (measure, "solve"),
    "sample": ("sampling", "sample"),
    "sample_import": ("sampling", "sample_import"),
    "show_lines": ("lines", "show_lines"),
    "time_lines": ("lines", "time_lines"),
    "profile": ("profiling", "profile"),
}


FINISHED = b"\0"
_QUICK = 0.1
_BUFFERED_FILES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)


class Pipes(NamedTuple):
    replies: int
    printed: int
    waker: int | None = None
    """Takes FINISHED, which lets the supervisor go on while this process is being taken apart."""


def serve(orders: int, pipes: Pipes) -> NoReturn:
    """Wait for the job and do it."""

    def wait_and_do() -> None:
        pid, replies = os.getpid(), wire.Writer(pipes.replies)
        libraries.reseed()
        last_inherited = libraries.newest_module()
        lookout = whereabouts.Lookout(replies)
        with os.fdopen(orders, "rb") as stream:
            for job in wire.messages(stream):
                if job["message"] == "job":
                    break
                libraries.import_ahead(job["imports"])
            else:
                return
        started = monotonic()
        _do(job, replies, pipes.printed, lookout, last_inherited)
        # A slow job may hold much memory, which the next must not find still taken.
        if pipes.waker and os.getpid() == pid and monotonic() - started < _QUICK:
            with suppress(OSError):
                os.write(pipes.waker, FINISHED)

    try:
        limits.on_deep_stack(wait_and_do)
    except BaseException:  # a fault of ours, which must not return into the supervisor's code
        sys.__excepthook__(*sys.exc_info())
        os._exit(1)
    os._exit(0)


def _do(
    job: wire.Message,
    replies: wire.Writer,
    printed: int,
    lookout: whereabouts.Lookout,
    last_inherited_module: str,
) -> None:
    pid, streams = os.getpid(), (sys.stdout, sys.stderr)
    replies.send("begun")
    action = _action(job["action"])  # before the user's files can hide what it imports
    keyboard = debugger.Keyboard(job["keyboard"], replies.send)
    if job["program"]["prints_answers"]:
        os.dup2(printed, 1)
    program = arrange(job, replies.send)
    if isinstance(program, ForeignProgram) and job["program"]["prints_answers"]:
        program.fix_width()
    compile_all_from_source(program.importer)
    program.importer.after_import("pdb", keyboard.share_with)
    spawning.pass_on(job, program.importer)
    lookout.begin(program.importer.owns)
    reply: wire.Message = {}
    try:
        action(program, job, reply)
    except BaseException as error:
        if os.getpid() != pid:  # a solution forked, and its child came back here
            os._exit(error.code if isinstance(error, SystemExit) and error.code == 0 else 1)
        limits.lift_limits()
        with interception.unobserved():
            reply["error"] = tracebacks.describe(error, program.importer.owns)
        if job.get("pdb") and not program.importer.tracker.has_refused:
            keyboard.post_mortem(error, reply["error"])
    if os.getpid() == pid:
        _finish(streams, program.importer.tracker.has_written)
        reply["package_files"] = libraries.package_files_since(last_inherited_module)
        peak_bytes = measure.peak_bytes() if job["wants_peak"] else None
        replies.send("done", **reply, **program.afterword(), peak_bytes=peak_bytes)


def _action(name: str) -> Callable[[Program, wire.Message, wire.Message], None]:
    module, function = _ACTIONS[name]
    if isinstance(module, str):
        module = import_module(f".{module}", __name__.rpartition(".")[0])
    return getattr(module, function)  # type: ignore[no-any-return]


def _finish(streams: tuple[TextIO, ...], has_written: bool) -> None:
    """Do those things of Python's own exit that a user would miss. The rest is slow."""
    if "concurrent.futures.process" in sys.modules:  # an idle pool must go before its exit hooks
        with suppress(Exception):
            sys.modules["concurrent.futures.process"]._python_exit()
    atexit._run_exitfuncs()
    interception.set_handler(None)
    everything = gc.get_objects() if has_written else []
    left_open = [each for each in everything if type(each) in _BUFFERED_FILES]
    for stream in (*left_open, sys.stdout, sys.stderr, *streams):
        with suppress(Exception):
            stream.flush()
