"""The inside of a worker process: take a job, run it, reply."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any, BinaryIO

from aoc.running import channel
from aoc.running.importing import inherit_importer
from aoc.running.limits import lift_limits, on_deep_stack


def serve(jobs_number: int, replies_number: int) -> None:
    """Run jobs until the other side hangs up."""
    # Never closed by us: the other side takes its end to mean that this process is over.
    replies: BinaryIO = os.fdopen(channel.adopt(replies_number), "wb", closefd=False)
    outputs = [os.dup(1), os.dup(2)]
    streams = sys.stdin, sys.stdout, sys.stderr
    for stream in streams[1:]:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding="utf-8", errors="backslashreplace", newline="\n", line_buffering=True
            )
    waiting: SimpleQueue[tuple[Any, ...] | None] = SimpleQueue()
    busy = Event()
    requests = os.fdopen(channel.adopt(jobs_number), "rb")
    Thread(target=_listen, args=(requests, waiting, busy), daemon=True).start()
    pid = os.getpid()

    def report(kind: str, *content: object) -> None:
        if os.getpid() == pid:
            channel.send(replies, kind, *content)

    def work() -> None:
        while request := waiting.get():
            module, _, function = request[0].partition(":")
            value = getattr(import_module(module), function)(report, **request[1])
            if os.getpid() != pid:  # a solution forked, and its child came back here
                os._exit(0)
            for stream in streams[1:]:
                with suppress(OSError, ValueError):
                    stream.flush()
            sys.stdin, sys.stdout, sys.stderr = streams
            for descriptor in outputs:
                os.write(descriptor, channel.END_OF_JOB)
            busy.clear()
            report(channel.DONE, value)

    import_module("aoc.running.jobs")  # now, while nobody is waiting for it
    gc.freeze()  # so that collecting between parts looks at the solution's objects only
    on_deep_stack(work)


def prepare_spawned_child() -> None:
    """Let a process that multiprocessing spawned import the solution as the worker did."""
    lift_limits()
    inherit_importer()


def _listen(
    requests: BinaryIO, waiting: "SimpleQueue[tuple[Any, ...] | None]", busy: Event
) -> None:
    for request in channel.messages(requests):
        busy.set()
        waiting.put(request)
    waiting.put(None)
    if busy.is_set():  # the other side was killed, and cannot end us
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)
