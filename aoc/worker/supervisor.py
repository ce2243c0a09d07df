"""A worker's main process, which runs none of the user's code but gives each job a process.

Those processes are made ahead of their jobs, as spares. On Linux each is a fork of the supervisor,
with the libraries that were imported there. Elsewhere forking is not safe, and each is a new Python
that imports them while it waits.
"""

from __future__ import annotations

import gc
import io
import json
import os
import select
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress

from . import importer, interception, job, limits, wire
from .files import newest_module, package_files_since, package_folders

_USUAL_JOBS = 4
"""The number of jobs for both parts on an example and an input."""
_IDLE = 0.001


def start(arguments: list[str]) -> None:
    """Run as a worker. `arguments` are a role (`fork`, `spawn` or `spare`) and its pipes."""
    role = arguments[0]
    orders, replies, printed, *waker = map(wire.adopt, arguments[1:])
    del sys.argv[1:]  # a solution may look there for flags of its own
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding="utf-8", errors="backslashreplace", newline="\n", line_buffering=True
            )
    interception.install()
    if role == "spare":
        job.serve(orders, job.Pipes(replies, printed, *waker))
    supervisor = _Supervisor(role == "fork", orders, replies, printed)
    try:
        supervisor.serve()
    finally:
        supervisor.end_spares()
    os._exit(0)


class _Supervisor:
    def __init__(self, forks: bool, orders: int, replies: int, printed: int) -> None:
        self._forks, self._orders = forks, orders
        self._replies, self._pipes = wire.Writer(replies), job.Pipes(replies, printed)
        self._imports: list[list[str]] = []
        self._spares: list[Spare] = []
        self._dying: list[Spare] = []
        self._wakeups = -1
        self._stock = 1 if forks else max(1, min(_USUAL_JOBS, (os.cpu_count() or 1) - 1))
        """The number of spares to keep even while a job runs, which leaves that job a core."""
        if sys.platform != "win32":
            self._wakeups, waker = os.pipe()
            os.set_blocking(waker, False)
            os.set_blocking(self._wakeups, False)
            signal.signal(signal.SIGCHLD, lambda *_: None)
            signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
            self._pipes = job.Pipes(replies, printed, waker)

    def serve(self) -> None:
        """Take orders until `aoc` hangs up."""
        self._replies.send(
            {
                "message": "hello",
                "implementation": "PyPy" if sys.implementation.name == "pypy" else "CPython",
                "version": sys.version.split()[0],
                "libraries": package_folders(),
                "modules": list(sys.modules),
            }
        )
        if self._forks:
            limits.prepare_main_stack()  # once, for all the forks
            compile("", "", "exec")  # whose first call in a process takes a millisecond
        self._fill(1 if self._forks else min(_USUAL_JOBS, os.cpu_count() or 1))
        self._stock_up()
        with os.fdopen(self._orders, "rb", closefd=False) as stream:
            for line in stream:
                if line.startswith(wire.JOB):
                    self._do(line)
                elif not line.strip():
                    continue
                elif (order := json.loads(line))["message"] == "reserve":
                    self._reserve(order["count"])
                else:
                    self._preload(order["imports"])
                self._stock_up()

    def end_spares(self) -> None:
        """End the spares. One that Ctrl-Z has suspended would never see its pipe close."""
        for spare in self._spares:
            spare.kill_tree()

    def _stock_up(self) -> None:
        """Make spares. Forks are cheap to keep, so use a lull to make enough for a whole day."""
        self._dying = [process for process in self._dying if process.poll() is None]
        self._fill(self._stock)
        while self._forks and len(self._spares) < _USUAL_JOBS:
            if select.select([self._orders], [], [], _IDLE)[0]:
                return
            self._add_spare()

    def _reserve(self, count: int) -> None:
        """Have just this many spares, and never make more than that by itself."""
        self._stock = min(self._stock, count)
        self._dismiss(self._spares[count:])
        self._fill(count)

    def _fill(self, count: int) -> None:
        while len(self._spares) < count:
            self._add_spare()

    def _dismiss(self, spares: list[Spare]) -> None:
        for spare in spares:
            os.close(spare.orders.descriptor)
        self._dying += spares
        self._spares = [spare for spare in self._spares if spare not in spares]

    def _add_spare(self) -> None:
        if self._forks:
            others = [spare.orders.descriptor for spare in self._spares]
            self._spares.append(Forked(self._pipes, [self._orders, self._wakeups, *others]))
        else:
            self._spares.append(Spawned(self._pipes, self._imports))

    def _preload(self, imports: list[list[str]]) -> None:
        self._imports += imports
        if not self._forks:
            for spare in self._spares:
                with suppress(OSError):
                    spare.orders.send({"message": "preload", "imports": imports})
            return self._replies.send({"message": "preloaded", "can_fork": True, "files": []})
        newest = newest_module()
        is_clean = importer.import_ahead(imports)
        if newest_module() != newest:
            self._dismiss(self._spares)
        if importer.thread_count() > 1:
            # A well-behaved library ends its threads at a fork. Any that are left would be missed.
            self._add_spare()
        is_fit = is_clean and importer.thread_count() == 1
        return self._replies.send(
            {"message": "preloaded", "can_fork": is_fit, "files": package_files_since(newest)}
        )

    def _do(self, order: bytes) -> None:
        process = self._take_spare()
        if sys.platform != "win32":
            with suppress(BlockingIOError):  # the last job may have left a FINISHED unread
                os.read(self._wakeups, 65536)
        self._replies.send({"message": "started", "pid": process.pid})
        with suppress(OSError):  # it was killed already
            process.orders.write(order)
        os.close(process.orders.descriptor)
        try:
            self._fill(self._stock)
            status = self._await(process)
        finally:
            process.kill_tree()
        for descriptor in (1, 2, self._pipes.printed):
            os.write(descriptor, wire.END_OF_JOB)
        self._replies.send({"message": "ended", "status": status})

    def _take_spare(self) -> Spare:
        while True:
            if not self._spares:
                self._add_spare()
                return self._spares.pop()
            spare = self._spares.pop(0)
            if spare.poll() is None:
                return spare
            os.close(spare.orders.descriptor)

    def _await(self, process: Spare) -> int:
        """Wait for the job, and return its exit status. Raises SystemExit if `aoc` dies first."""
        if sys.platform == "win32":  # where the system ends all of us along with `aoc`
            return process.wait()
        while (status := process.poll()) is None:
            if self._orders in select.select([self._orders, self._wakeups], [], [])[0]:
                os.kill(process.pid, signal.SIGKILL)
                raise SystemExit
            if job.FINISHED in os.read(self._wakeups, 4096):
                self._dying.append(process)
                return 0
        return status


class Spare:
    """A process that waits for its one job."""

    pid: int
    orders: wire.Writer

    def poll(self) -> int | None:
        """Return its exit status, if it has ended."""
        raise NotImplementedError

    def wait(self) -> int:
        raise NotImplementedError

    def kill_tree(self) -> None:
        """End it with any processes that it left behind."""
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)


class Forked(Spare):
    """A spare that is a fork of the supervisor. It closes the `private` descriptors."""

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
    """A spare that is a new Python, for systems that cannot fork."""

    def __init__(self, pipes: job.Pipes, imports: list[list[str]]) -> None:
        import subprocess

        theirs, ours = os.pipe()
        arguments, options = wire.share([theirs, *(pipe for pipe in pipes if pipe is not None)])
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
            self._kill_tree = wire.end_with_us(self.pid)
        if imports:
            self.orders.send({"message": "preload", "imports": imports})

    def poll(self) -> int | None:
        return self._process.poll()

    def wait(self) -> int:
        return self._process.wait()

    def kill_tree(self) -> None:
        super().kill_tree()
        if sys.platform == "win32":
            self._kill_tree()
