"""A worker's main process. It runs none of the user's code, but gives each job a process.

That process is made ahead of its job, as a spare. On Linux it is a fork of this one, with the
libraries that were imported here. Elsewhere forking is not safe, and it is a new Python.
"""

from __future__ import annotations

import gc
import io
import os
import select
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from . import files, job, libraries, limits, wire


class _Process(NamedTuple):
    pid: int
    orders: wire.Sender
    poll: Callable[[], int | None]
    wait: Callable[[], int]


def start(arguments: list[str]) -> None:
    """`arguments` are a role (`fork`, `spawn` or `spare`) and the three pipes."""
    role = arguments[0]
    orders, replies, printed = map(wire.adopt, arguments[1:])
    del sys.argv[1:]  # a solution may look there for flags of its own
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding="utf-8", errors="backslashreplace", newline="\n", line_buffering=True
            )
    files.install()
    if role == "spare":
        job.serve(orders, replies, printed)
    _Supervisor(role == "fork", orders, replies, printed).serve()


class _Supervisor:
    def __init__(self, forks: bool, orders: int, replies: int, printed: int) -> None:
        self._forks, self._orders, self._printed = forks, orders, printed
        self._replies = wire.Sender(replies)
        self._imports: list[list[str]] = []
        self._spare: _Process | None = None
        self._private = [orders]
        """The descriptors that a forked process must not keep."""
        if sys.platform != "win32":
            self._private += os.pipe()
            os.set_blocking(self._private[2], False)
            signal.signal(signal.SIGCHLD, lambda *_: None)
            signal.set_wakeup_fd(self._private[2], warn_on_full_buffer=False)

    def serve(self) -> None:
        """Take orders until `aoc` hangs up."""
        self._replies.send(
            "hello",
            implementation="PyPy" if sys.implementation.name == "pypy" else "CPython",
            version=sys.version.split()[0],
            libraries=libraries.package_folders(),
        )
        if self._forks:
            limits.prepare_main_stack()  # once, for all the forks
            compile("", "", "exec")  # whose first call in a process takes a millisecond
        self._spare = self._new_spare()
        with os.fdopen(self._orders, "rb", closefd=False) as stream:
            for order in wire.messages(stream):
                if order.pop("message") == "warm":
                    self._warm(order["imports"])
                else:
                    self._do(order)
        os._exit(0)  # the spare follows, when it sees its own pipe close

    def _warm(self, imports: list[list[str]]) -> None:
        self._imports += imports
        spare = self._take_spare()
        if not self._forks:
            spare.orders.send("warm", imports=imports)
            self._spare = spare
            return self._replies.send("warmed", fit=True)
        os.close(spare.orders.descriptor)
        is_clean = libraries.import_ahead(imports)
        spare.wait()
        self._spare = self._new_spare()
        # A well-behaved library ends its threads at a fork. Any that are left would be missed.
        return self._replies.send("warmed", fit=is_clean and libraries.thread_count() == 1)

    def _do(self, order: wire.Message) -> None:
        process = self._take_spare()
        self._replies.send("started", pid=process.pid)
        with suppress(OSError):  # it was killed already
            process.orders.send("job", **order)
        os.close(process.orders.descriptor)
        try:
            self._spare = self._new_spare()
            status = self._await(process)
        finally:
            if sys.platform != "win32":
                with suppress(OSError):  # with it go any processes that it left behind
                    os.killpg(process.pid, signal.SIGKILL)
        for descriptor in (1, 2, self._printed):
            os.write(descriptor, wire.END_OF_JOB)
        self._replies.send("ended", status=status)

    def _await(self, process: _Process) -> int:
        """Its exit status. If `aoc` dies meanwhile, this raises SystemExit."""
        if sys.platform == "win32":  # where the system ends all of us along with `aoc`
            return process.wait()
        wakeups = self._private[1]
        while (status := process.poll()) is None:
            if self._orders in select.select([self._orders, wakeups], [], [])[0]:
                os.kill(process.pid, signal.SIGKILL)
                raise SystemExit
            os.read(wakeups, 4096)
        return status

    def _take_spare(self) -> _Process:
        spare, self._spare = self._spare, None
        if spare is not None and spare.poll() is not None:
            os.close(spare.orders.descriptor)
            spare = None
        return spare or self._new_spare()

    def _new_spare(self) -> _Process:
        theirs, ours = os.pipe()
        spare = (self._forked if self._forks else self._spawned)(theirs, wire.Sender(ours))
        os.close(theirs)
        return spare

    def _forked(self, theirs: int, orders: wire.Sender) -> _Process:
        if sys.platform == "win32":
            raise NotImplementedError
        if hasattr(gc, "freeze"):  # so that a job's collections look at its own objects only
            gc.freeze()
        pid = os.fork()
        if pid == 0:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for descriptor in (*self._private, orders.descriptor):
                os.close(descriptor)
            os.setsid()
            job.serve(theirs, self._replies.descriptor, self._printed)

        def poll() -> int | None:
            ended, status = os.waitpid(pid, os.WNOHANG)
            return os.waitstatus_to_exitcode(status) if ended else None

        return _Process(pid, orders, poll, lambda: os.waitpid(pid, 0)[1])

    def _spawned(self, theirs: int, orders: wire.Sender) -> _Process:
        import subprocess

        pipes, options = wire.share([theirs, self._replies.descriptor, self._printed])
        main = os.path.join(os.path.dirname(__file__), "main.py")
        process = subprocess.Popen(
            [sys.executable, main, "spare", *pipes],
            stdin=0,
            stdout=1,
            stderr=2,
            start_new_session=True,
            **options,
        )
        if self._imports:
            orders.send("warm", imports=self._imports)
        return _Process(process.pid, orders, process.poll, process.wait)
