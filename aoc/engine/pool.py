"""Worker processes as `aoc` sees them: starting one, and keeping it for later jobs."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Self

from aoc.engine.connection import Connection
from aoc.engine.interpreter import InterpreterInfo, InterpreterSpec
from aoc.engine.job import Job, Limits
from aoc.errors import SetupError
from aoc.worker.files import file_fingerprint
from aoc.worker.main import TOO_OLD
from aoc.worker.wire import Message

if TYPE_CHECKING:
    from aoc.engine.sandbox import Stager


NO_FORK_VARIABLE = "AOC_NO_FORK"
_TIMEOUT_S = 30.0
_MAX_WORKERS = 5
Import = tuple[str, ...]
"""A module, and the names that are taken from it."""


class DoesNotStart(SetupError):
    """The interpreter cannot be run, ends at once, or is older than 3.9."""


class Worker:
    """A process in the solution's Python that starts each job in a process of its own."""

    def __init__(self, interpreter: InterpreterSpec, stdin: int | None) -> None:
        self.interpreter = interpreter
        self.imports: set[Import] = set()
        self.fingerprints: dict[str, str | None] = {}
        """Of the interpreter and its package folders, as they were when it started."""
        self.package_fingerprints: dict[str, str | None] = {}
        """The fingerprints of the installed packages' modules that it has imported ahead."""
        self._from_start: set[Import] = set()
        self._python: InterpreterInfo | None = None
        self._has_failed = False
        forks = sys.platform == "linux" and not os.environ.get(NO_FORK_VARIABLE)
        try:
            self._connection = Connection(interpreter.path, forks, stdin)
        except OSError as error:
            raise self._start_failure(f"cannot be run: {error.strerror}") from None

    @property
    def python(self) -> InterpreterInfo:
        """Waits until it has started. Raises SetupError if it does not."""
        if self._python is None:
            hello = self._hello()
            self._python = InterpreterInfo(
                self.interpreter.path, hello["implementation"], hello["version"]
            )
            self._from_start = {(name,) for name in hello["modules"]}
            self.fingerprints = {path: file_fingerprint(path) for path in hello["libraries"]}
        return self._python

    @property
    def is_current(self) -> bool:
        """Whether it lives, and no package was installed since it started."""
        if not self._connection.is_alive:
            return self._python is None and not self._has_failed  # so that `python` says why
        return all(
            file_fingerprint(path) == fingerprint for path, fingerprint in self.fingerprints.items()
        )

    def has(self, wanted: Import) -> bool:
        return wanted in self.imports or wanted in self._from_start

    def warm(self, imports: Sequence[Import], on_tick: Callable[[], None]) -> bool:
        """Import libraries for all later jobs. Returns whether it is still fit to use."""
        self.imports.update(imports)
        self._connection.send("warm", imports=imports)
        deadline = time.monotonic() + _TIMEOUT_S
        while time.monotonic() < deadline and self._connection.is_alive:
            event = self._connection.next_event(0.02)
            if event and event["message"] == "warmed":
                self.package_fingerprints |= {
                    path: file_fingerprint(path) for path in event["files"]
                }
                return bool(event["fit"])
            on_tick()
        return False

    def begin(self, order: Message, limits: Limits) -> Job:
        self._connection.send(
            "job",
            **order,
            is_followed=True,
            wants_peak=bool(limits.bytes or limits.measures_memory),
        )
        return Job(self._connection, limits, order["files"].get("mirror"))

    def close(self) -> None:
        self._connection.close()

    def _hello(self) -> Message:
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
        if connection.process.wait() == TOO_OLD:
            raise self._start_failure(f"is too old: {last_words}")
        raise self._start_failure("did not start" + (f": {last_words}" if last_words else ""))

    def _start_failure(self, what: str) -> DoesNotStart:
        error = self.interpreter.failure(what)
        return DoesNotStart(error.cause, error.remedy)


class WorkerPool:
    """A few workers, each for an interpreter and a set of third-party libraries.

    `stdin` is what their jobs get as the keyboard.
    """

    def __init__(self, stdin: int | None = None) -> None:
        self._stdin = stdin
        self._workers: list[Worker] = []
        """The one that was used last comes last."""
        self._unfit: set[Import] = set()
        self._stager: Stager | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, interpreter: InterpreterSpec, imports: Sequence[Import] = ()) -> Worker:
        """A worker with no third-party library but those in `imports`, since one can change much.

        Called early, it lets the start-up overlap with other work.
        """
        wanted = _third_party(imports)
        fitting = [
            worker
            for worker in self._workers
            if worker.interpreter.path == interpreter.path
            and _third_party(worker.imports) <= wanted
        ]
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
        """A worker that has started, and has those of `imports` that can be imported ahead."""
        imports = [each for each in imports if each not in self._unfit]
        worker = self.start(interpreter, imports)
        try:
            worker.python  # noqa: B018  (it waits, and may raise)
            # One by one where a library could spoil the worker, to know which did.
            missing = [each for each in imports if not worker.has(each)]
            batches = [[each] for each in missing] if _third_party(missing) else [missing]
            spoiling = next((b for b in batches if b and not worker.warm(b, on_tick)), None)
        except BaseException:
            self._discard(worker)
            raise
        if spoiling is None:
            return worker
        self._unfit.update(spoiling)
        self._discard(worker)
        return self.ready(interpreter, imports, on_tick)

    def stager(self) -> "Stager":
        """Return the keeper of the copies that these workers' jobs run in."""
        if self._stager is None:
            from aoc.engine.sandbox import Stager

            self._stager = Stager()
        return self._stager

    def drop_outdated(self) -> bool:
        """End the workers that hold an edited package's old code. Returns whether any did."""
        outdated = [
            worker
            for worker in self._workers
            if any(
                file_fingerprint(path) != fingerprint
                for path, fingerprint in worker.package_fingerprints.items()
            )
        ]
        for worker in outdated:
            self._discard(worker)
        return bool(outdated)

    def end_processes(self) -> None:
        """End the workers. The next job starts a new one."""
        for worker in list(self._workers):
            self._discard(worker)

    def close(self) -> None:
        """End the workers, and remove the copies."""
        self.end_processes()
        if self._stager:
            self._stager.close()

    def _discard(self, worker: Worker) -> None:
        self._workers.remove(worker)
        worker.close()


def _third_party(imports: Sequence[Import] | set[Import]) -> set[str]:
    return {each[0] for each in imports if each[0].partition(".")[0] not in sys.stdlib_module_names}
