"""Worker processes as `aoc` sees them: starting one, and keeping it for later jobs."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from aoc.engine.connection import Connection
from aoc.engine.interpreter import InterpreterInfo, InterpreterSpec
from aoc.engine.job import Job
from aoc.engine.report import Limits
from aoc.worker.files import file_fingerprint, has_fingerprint

if TYPE_CHECKING:
    from aoc.worker.messages import ActionOptions, Hello, JobSpec


NO_FORK_VARIABLE = "AOC_NO_FORK"
_TIMEOUT_S = 30.0
_MAX_WORKERS = 5
_MAX_SPARES, _MAX_SPARE_BYTES = 16, 512 * 1024 * 1024
"""The limits on the processes that one worker keeps ready where it cannot fork."""
Import = tuple[str, ...]
"""A module, and the names that are taken from it."""


class Worker:
    """A process in the solution's Python that starts each job in a process of its own."""

    def __init__(self, interpreter: InterpreterSpec, stdin: int | None) -> None:
        self.interpreter = interpreter
        self.imports: set[Import] = set()
        self.fingerprints: dict[str, str | None] = {}
        """The fingerprints of its package folders, as they were when it started."""
        self.package_fingerprints: dict[str, str | None] = {}
        """The fingerprints of the installed packages' modules that it has imported ahead."""
        self.from_start: set[Import] = set()
        """The modules that its Python had imported anyway."""
        self._python: InterpreterInfo | None = None
        self._has_failed = False
        self._last_job: Job | None = None
        self._spare_bytes = 1
        self._forks = sys.platform == "linux" and not os.environ.get(NO_FORK_VARIABLE)
        try:
            self._connection = Connection(interpreter.path, self._forks, stdin)
        except OSError as error:
            raise self.interpreter.failure(f"cannot be run: {error.strerror}") from None

    @property
    def dependencies(self) -> dict[str, str | None]:
        """The fingerprints of what every one of its jobs depends on."""
        return self.fingerprints | self.package_fingerprints

    def info(self) -> InterpreterInfo:
        """Wait until it has started, and return its Python. Raises DoesNotStart otherwise."""
        if self._python is None:
            python, hello = self.interpreter.path, self._hello()
            self._python = InterpreterInfo(python, hello["implementation"], hello["version"])
            self.from_start = {(name,) for name in hello["modules"]}
            self.fingerprints = {path: file_fingerprint(path) for path in hello["libraries"]}
        return self._python

    @property
    def is_current(self) -> bool:
        """Whether it lives, and no package was installed since it started."""
        if not self._connection.is_alive:
            return self._python is None and not self._has_failed  # so that `info` says why
        return are_unchanged(self.fingerprints)

    def preload(self, imports: Sequence[Import], on_tick: Callable[[], None]) -> bool:
        """Import libraries for all later jobs, and return whether it can still be forked."""
        self.imports.update(imports)
        self._connection.send({"message": "preload", "imports": imports})
        deadline = time.monotonic() + _TIMEOUT_S
        while time.monotonic() < deadline and self._connection.is_alive:
            event = self._connection.next_event(0.02)
            if event and event["message"] == "preloaded":
                for path in event["files"]:
                    self.package_fingerprints[path] = file_fingerprint(path)
                return event["can_fork"]
            on_tick()
        return False

    def begin(
        self, action: str, spec: JobSpec, options: ActionOptions, keyboard: str, limits: Limits
    ) -> Job:
        """Ask for a job, and return it for the caller to follow."""
        self._connection.send(
            {
                "message": "job",
                "action": action,
                "keyboard": keyboard,
                "wants_peak": bool(limits.bytes or limits.measures_memory),
                **spec,
                **options,
            }
        )
        self._last_job = Job(self._connection, limits, spec)
        return self._last_job

    def reserve(self, jobs: int) -> None:
        """Have processes ready for that many jobs, as far as the limit on their memory allows."""
        if self._forks:  # which is quick enough when the job comes
            return
        reply = self._last_job.report().reply if self._last_job else {}
        self._spare_bytes = reply.get("spare_bytes") or self._spare_bytes
        for path in set(reply.get("package_files", ())) - self.package_fingerprints.keys():
            self.package_fingerprints[path] = file_fingerprint(path)  # The spares will hold it.
        # With one more, none has to start while the last job runs.
        count = min(jobs + 1, _MAX_SPARES, _MAX_SPARE_BYTES // self._spare_bytes)
        self._connection.send({"message": "reserve", "count": max(1, count)})

    def close(self) -> None:
        self._connection.close()

    def _hello(self) -> Hello:
        connection, said = self._connection, ""
        deadline = time.monotonic() + _TIMEOUT_S
        while time.monotonic() < deadline and connection.is_relaying:
            event = connection.next_event(0.02)
            if event and event["message"] == "hello":
                return event
            if event and event["message"] == "output":
                said = (said + event["text"])[-2000:]
        self._has_failed = True
        self.close()
        last_words = said.strip().rpartition("\n")[2].rstrip(".")[:200]
        if last_words.startswith("it is Python "):  # from worker/main.py
            raise self.interpreter.failure(f"is too old: {last_words}")
        raise self.interpreter.failure("did not start" + (f": {last_words}" if last_words else ""))


class WorkerPool(AbstractContextManager["WorkerPool"]):
    """A few workers, each for an interpreter and a set of third-party libraries.

    `stdin` is what their jobs get as the keyboard.
    """

    def __init__(self, stdin: int | None = None) -> None:
        self._stdin = stdin
        self._workers: list[Worker] = []
        """The workers, in the order of their last use."""
        self._unfit: set[Import] = set()

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, interpreter: InterpreterSpec, imports: Sequence[Import] = ()) -> Worker:
        """Return a worker for the interpreter, without waiting for a new one to boot.

        It has no third-party library but those in `imports`, since importing one can change much.
        """
        wanted = _third_party(imports)
        alike = (each for each in self._workers if each.interpreter.path == interpreter.path)
        fitting = (worker for worker in alike if _third_party(worker.imports) <= wanted)
        best = max(fitting, key=lambda worker: len(_third_party(worker.imports)), default=None)
        if best is not None and not best.is_current:
            self._discard(best)
            return self.start(interpreter, imports)
        if best is None and len(self._workers) == _MAX_WORKERS:
            self._discard(self._workers[0])
        best = best or Worker(interpreter, self._stdin)
        self._workers = [*(worker for worker in self._workers if worker is not best), best]
        return best

    def ready(
        self, interpreter: InterpreterSpec, imports: Sequence[Import], on_tick: Callable[[], None]
    ) -> Worker:
        """Return a worker that has started, and has preloaded as many of `imports` as it can."""
        imports = [each for each in imports if each not in self._unfit]
        worker = self.start(interpreter, imports)
        try:
            worker.info()  # which waits, and may raise
            # One by one where a library could spoil the worker, to know which did.
            missing = [each for each in imports if each not in worker.imports | worker.from_start]
            batches = [[each] for each in missing] if _third_party(missing) else [missing]
            spoiling = next((b for b in batches if b and not worker.preload(b, on_tick)), None)
        except BaseException:
            self._discard(worker)
            raise
        if spoiling is None:
            return worker
        self._unfit.update(spoiling)
        self._discard(worker)
        return self.ready(interpreter, imports, on_tick)

    def reserve(self, jobs: int) -> None:
        """Get the worker that was used last ready for that many jobs. The others keep one spare."""
        for worker in self._workers:
            worker.reserve(jobs if worker is self._workers[-1] else 0)

    def drop_outdated(self) -> bool:
        """End the workers that hold an edited package's old code. Returns whether any did."""
        outdated = [each for each in self._workers if not are_unchanged(each.package_fingerprints)]
        for worker in outdated:
            self._discard(worker)
        return bool(outdated)

    def close(self) -> None:
        """End the workers. The next job starts a new one."""
        for worker in list(self._workers):
            self._discard(worker)

    def _discard(self, worker: Worker) -> None:
        self._workers.remove(worker)
        worker.close()


def are_unchanged(fingerprints: Mapping[str, str | None]) -> bool:
    """Return whether each of these paths still has its fingerprint."""
    return all(has_fingerprint(path, each) for path, each in fingerprints.items())


def _third_party(imports: Iterable[Import]) -> set[str]:
    return {each[0] for each in imports if each[0].partition(".")[0] not in sys.stdlib_module_names}
