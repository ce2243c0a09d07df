"""A script: a file that does its work when it is run, and prints the answers."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any

from .programs import ProtocolError
from .redirect import Redirected


class Script(Redirected):
    module: ModuleType | None = None

    def load(self) -> None:
        path = self.fields["path"]
        if not os.path.exists(path):
            raise ProtocolError("is gone.")
        self._code = self.importer.compiled(path)
        if self.module is not None:
            self.begin_again()
        self.module = sys.modules["__main__"] = ModuleType("__main__")
        self.module.__file__ = path
        loader = SourceFileLoader("__main__", path)
        if re.search(rb"(?m)^\s*from \.", loader.get_data(path)):  # run as `python -m` would
            self.module.__spec__ = ModuleSpec(self.fields["module"], loader, origin=path)
            self.module.__package__ = self.module.__spec__.parent
        file = self.case["file"] or ""
        sys.argv = [path, *(word.replace("{input}", file) for word in self.fields["arguments"])]

    def phases(self) -> list[str]:
        return list(self.fields["phases"])

    def step(self, phase: str) -> Callable[[Any], object] | None:
        return None if phase == "parse" else self._run

    def given(self) -> object:
        return None

    def answers(self, phase: str, value: Any) -> dict[str, str]:
        return super().answers(phase, None)  # they are read from its output, on the other side

    def _run(self, _given: object) -> None:
        self._thread_errors: list[BaseException] = []
        self.importer.after_import("threading", self._keep_thread_errors)
        try:
            exec(self._code, vars(self.module))
        except SystemExit as stop:
            if stop.code not in (None, 0):
                raise
        _wait_for_threads()
        if self._thread_errors:
            raise self._thread_errors[0]

    def _keep_thread_errors(self, threading: ModuleType) -> None:
        """Python lets a thread fail alone, but what the script printed is then not its answers."""

        def keep(failed: Any) -> None:
            if not isinstance(failed.exc_value, SystemExit):
                self._thread_errors.append(failed.exc_value)

        vars(threading)["excepthook"] = keep


def _wait_for_threads() -> None:
    """As Python does at the end of a script, some of which do all their work in a thread."""
    threading = sys.modules.get("threading")
    for thread in threading.enumerate() if threading else []:
        assert threading is not None
        is_ours = thread in (threading.current_thread(), threading.main_thread())
        is_pools = "Executor" in thread.name + type(thread).__name__  # which waits for more work
        if not (thread.daemon or is_ours or is_pools):
            thread.join()
