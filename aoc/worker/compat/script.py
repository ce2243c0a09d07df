"""The driver of scripts, its base class for all foreign programs, and the names of data files."""

from __future__ import annotations

import builtins
import os
import re
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ..driver import Driver
from ..files import is_the_systems
from ..tracking import STDIN, unobserved

if TYPE_CHECKING:
    from ..messages import ExampleRow, Reply


SAMPLE_NAME = re.compile(r"test|sample|ex[ae]mpl|demo|small|(?<![a-z])(ex|s|t)(?![a-z])", re.I)
_NOT_DATA = re.compile(r"session|cookie|token|^\.|\.(py\w?|toml|json|ini|cfg|ya?ml|md)$", re.I)
_SCREEN = os.terminal_size((200, 50))


def may_be_data(path: str, root: str) -> bool:
    """Return whether a file could be an input or a sample, and is no code, setting or secret."""
    return not (is_the_systems(path, root) or _NOT_DATA.search(os.path.basename(path)))


def is_sample(path: str, root: str) -> bool:
    """Return whether a file is named as a puzzle's example."""
    return may_be_data(path, root) and bool(SAMPLE_NAME.search(os.path.basename(path)))


class ForeignDriver(Driver):
    """The driver of a program that may fetch its input by itself, and may print its answers."""

    _stdin: int | None = None
    _early_lines = 0
    """The number of lines that were printed before the input was opened."""
    _late_lines: int | None = None
    """The number of lines printed since a sample was opened, if they may be about it."""

    def hand_over_input(self) -> None:
        self._file = self.case["file"]
        if not self._file:
            return
        self.importer.tracker.on_text_read = self.note_input_read
        self.importer.tracker.on_other_read = self._note_other_read
        self.rewind_stdin()
        self._output, self._write = sys.stdout, sys.stdout.write
        self._count_lines()

    def prepare_output(self) -> None:
        """Give the program a wide, fixed screen, so that no terminal wraps an answer's line."""
        if not self.spec["prints_answers"]:
            return
        os.environ["COLUMNS"] = str(_SCREEN.columns)
        real_size = os.get_terminal_size
        # Its standard output is a pipe, where the real function would raise.
        vars(os)["get_terminal_size"] = lambda fd=1, /: _SCREEN if fd == 1 else real_size(fd)

    def rewind_stdin(self) -> None:
        """Put the case's text on standard input, from its start."""
        if not self._file:
            return
        self.close()
        with unobserved():
            self._stdin = os.open(self._file, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        if self._stdin == 0:  # The last round closed it, as `open(0).read()` does.
            self._stdin = os.dup(0)
        os.dup2(self._stdin, 0)
        os.set_inheritable(0, True)
        newline = None if sys.platform == "win32" else "\n"  # as Python opens it
        sys.stdin = os.fdopen(0, encoding="utf-8", newline=newline, closefd=False)

    def import_parents(self) -> None:
        """Import the packages that the program's file is in, as Python does before a module."""
        *parents, _ = self.spec["module"].split(".")
        folder, real = self.spec["root"], self.importer.tracker.overlay.real
        folders = [folder := os.path.join(folder, name) for name in parents]
        with unobserved():
            inits = (real(os.path.join(each, "__init__.py")) for each in folders)
            top = find_spec(parents[0]) if any(map(os.path.isfile, inits)) else None
        # A library may have the name of the outermost folder.
        if top and real(folders[0]) in map(real, top.submodule_search_locations or ()):
            import_module(".".join(parents))

    def close(self) -> None:
        """Let go of the case's file."""
        if self._stdin is not None:
            os.close(self._stdin)
            self._stdin = None

    def answers(self, phase: str, value: Any) -> dict[str, str]:
        return {} if value is None else super().answers(phase, value)

    def extra_reply_fields(self) -> Reply:
        self._note_stdin_read()
        return {"late_lines": self._late_lines or 0}

    def note_input_read(self, path: str) -> None:
        if self._late_lines:  # The sample's results are printed, and the input's are to come.
            self._late_lines = None
        if self._early_lines and not self._read_paths:
            self.report({"message": "early_output", "lines": self._early_lines})
        super().note_input_read(path)

    def take_examples(self) -> list[ExampleRow]:
        if examples := super().take_examples():
            self._note_sample_read()
        return examples

    def _note_stdin_read(self) -> None:
        if STDIN in self._read_paths or self._stdin is None:
            return
        if os.lseek(self._stdin, 0, os.SEEK_CUR):
            self.note_input_read(STDIN)

    def _note_other_read(self, path: str) -> None:
        if is_sample(path, self.spec["root"]):
            self._note_sample_read()

    def _note_sample_read(self) -> None:
        if self._file:
            self._note_stdin_read()
            self._late_lines = self._late_lines or 0
            self._count_lines()

    def _count_lines(self) -> None:
        """Count printed lines while they may not be about the input. The wrapper removes itself."""
        stream, write = self._output, self._write

        def counting_write(text: str) -> int:
            self._note_stdin_read()
            lines = text.count("\n") if isinstance(text, str) else 0
            if self._late_lines is not None:
                self._late_lines += lines
            if not self._read_paths:
                self._early_lines += lines
            elif self._late_lines is None:
                vars(stream).pop("write", None)
            return write(text)

        vars(stream)["write"] = counting_write


class Script(ForeignDriver):
    """The driver of a file that does its work when it is run, and prints the answers."""

    def load(self) -> None:
        path = self.spec["path"]
        self.require_file()
        self._code = self.importer.compiled(path)
        self.module = sys.modules["__main__"] = self._main_module(path)
        file = self.case["file"]
        sys.argv = [path, *(word.replace("{input}", file) for word in self.spec["arguments"])]

    def phases(self) -> list[str]:
        return list(self.spec["phases"])

    def step(self, phase: str) -> Callable[[Any], object] | None:
        return None if phase == "parse" else lambda _: self._execute(ends_process=True)

    def given(self) -> object:
        return None

    def answers(self, phase: str, value: Any) -> dict[str, str]:
        return super().answers(phase, None)  # `aoc` reads them from the script's output.

    def load_data(self) -> object:
        """Run the script to its end, and return whatever it calls `data`, or else the text."""
        self.load()
        self._execute(ends_process=False)
        return vars(self.module).get("data", self.case["text"])

    def run_code(self) -> None:
        """Run the code that `load` has compiled."""
        if vars(self.module).get("__package__"):
            self.import_parents()
        exec(self._code, vars(self.module))

    def _execute(self, ends_process: bool) -> None:
        """Run the script, and wait for its threads as Python does before it exits.

        Executors are told to finish their work only if the process ends with the script.
        """
        self._thread_errors: list[BaseException] = []
        self.importer.after_import("threading", self._keep_thread_errors)
        earlier_threads = _threads()
        try:
            self.run_code()
        except SystemExit as stop:
            if stop.code not in (None, 0):
                raise
        if ends_process:
            for finish in reversed(getattr(sys.modules.get("threading"), "_threading_atexits", [])):
                finish()
        while running := [
            thread
            for thread in _threads() - earlier_threads
            if not thread.daemon and (ends_process or not _belongs_to_executor(thread))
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
        if re.search(rb"(?m)^\s*from \.", source):  # Relative imports need what `python -m` sets.
            module.__spec__ = ModuleSpec(self.spec["module"], loader, origin=path)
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


def _belongs_to_executor(thread: Any) -> bool:
    return "Executor" in thread.name + type(thread).__name__
