"""Processes that are made ahead of their jobs.

On Linux each is a fork of the supervisor, with the libraries that were imported there. Elsewhere
forking is not safe, and each is a new Python that imports them while it waits.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress

from . import job, wire


class Spare:
    pid: int
    orders: wire.Writer

    def poll(self) -> int | None:
        """Its exit status, if it has ended."""
        raise NotImplementedError

    def wait(self) -> int:
        raise NotImplementedError

    def end_family(self) -> None:
        """End it with any processes that it left behind."""
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)


class Forked(Spare):
    """`private` are the descriptors that it must not keep."""

    def __init__(self, pipes: job.Pipes, private: Iterable[int]) -> None:
        if sys.platform == "win32":
            raise NotImplementedError
        theirs, ours = os.pipe()
        if hasattr(gc, "freeze"):  # so that a job's collections look at its own objects only
            gc.freeze()
        self.pid = os.fork()
        if self.pid == 0:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for descriptor in (*private, ours):
                os.close(descriptor)
            os.setsid()
            job.serve(theirs, pipes)
        os.close(theirs)
        self.orders = wire.Writer(ours)

    def poll(self) -> int | None:
        if sys.platform == "win32":
            raise NotImplementedError
        ended, status = os.waitpid(self.pid, os.WNOHANG)
        return os.waitstatus_to_exitcode(status) if ended else None

    def wait(self) -> int:
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


class Spawned(Spare):
    def __init__(self, pipes: job.Pipes, imports: list[list[str]]) -> None:
        import subprocess

        theirs, ours = os.pipe()
        arguments, options = wire.share([theirs, pipes.replies, pipes.printed])
        main = os.path.join(os.path.dirname(__file__), "main.py")
        self._process = subprocess.Popen(
            [sys.executable, main, "spare", *arguments],
            stdin=0,
            stdout=1,
            stderr=2,
            start_new_session=True,
            **options,
        )
        os.close(theirs)
        self.pid, self.orders = self._process.pid, wire.Writer(ours)
        if sys.platform == "win32":
            from .windows import end_with_us

            self._end_family = end_with_us(self.pid)
        if imports:
            self.orders.send("warm", imports=imports)

    def poll(self) -> int | None:
        return self._process.poll()

    def wait(self) -> int:
        return self._process.wait()

    def end_family(self) -> None:
        super().end_family()
        if sys.platform == "win32":
            self._end_family()
