"""A script: a file that does its work when it is run, and prints the answers."""

from __future__ import annotations

import builtins
import re
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any

from .foreign import ForeignProgram


class Script(ForeignProgram):
    module: ModuleType | None = None

    def load(self) -> None:
        path = self.fields["path"]
        self.require_file()
        self._code = self.importer.compiled(path)
        if self.module is not None:
            self.begin_again()
        self.module = sys.modules["__main__"] = self._main_module(path)
        file = self.case["file"] or ""
        sys.argv = [path, *(word.replace("{input}", file) for word in self.fields["arguments"])]

    def phases(self) -> list[str]:
        return list(self.fields["phases"])

    def step(self, phase: str) -> Callable[[Any], object] | None:
        return None if phase == "parse" else lambda _: self.execute(ends_process=True)

    def given(self) -> object:
        return None

    def answers(self, phase: str, value: Any) -> dict[str, str]:
        return super().answers(phase, None)  # they are read from its output, on the other side

    def execute(self, ends_process: bool) -> None:
        """Run the script, and wait for its threads as Python does before it exits.

        Executors are told to finish their work only if the process ends with the script.
        """
        self._thread_errors: list[BaseException] = []
        self.importer.after_import("threading", self._keep_thread_errors)
        earlier_threads = _threads()
        try:
            exec(self._code, vars(self.module))
        except SystemExit as stop:
            if stop.code not in (None, 0):
                raise
        if ends_process:
            for finish in reversed(getattr(sys.modules.get("threading"), "_threading_atexits", [])):
                finish()
        while running := [
            thread
            for thread in _threads() - earlier_threads
            if not thread.daemon and (ends_process or not _is_executors(thread))
        ]:
            running[0].join()
        if self._thread_errors:
            raise self._thread_errors[0]

    def _main_module(self, path: str) -> ModuleType:
        """Return an empty `__main__`, with the names that Python gives a script's."""
        module, loader = ModuleType("__main__"), SourceFileLoader("__main__", path)
        vars(module).update(
            __file__=path, __cached__=None, __loader__=loader, __builtins__=builtins
        )
        if sys.version_info < (3, 14):
            module.__annotations__ = {}
        source = self.importer.tracker.source_of(path)
        if re.search(rb"(?m)^\s*from \.", source):  # run as `python -m` would
            module.__spec__ = ModuleSpec(self.fields["module"], loader, origin=path)
            module.__package__ = module.__spec__.parent
        return module

    def _keep_thread_errors(self, threading: ModuleType) -> None:
        """Make a thread's failure the script's, since what it printed is then not its answers."""

        def keep(failed: Any) -> None:
            if not isinstance(failed.exc_value, SystemExit):
                self._thread_errors.append(failed.exc_value)

        vars(threading)["excepthook"] = keep


def _threads() -> set[Any]:
    """Return the living threads, but for this one and the main one."""
    threading = sys.modules.get("threading")
    if threading is None:
        return set()
    return set(threading.enumerate()) - {threading.current_thread(), threading.main_thread()}


def _is_executors(thread: Any) -> bool:
    return "Executor" in thread.name + type(thread).__name__
