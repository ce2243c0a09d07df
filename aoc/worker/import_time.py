"""Timing the top level of the user's modules."""

from __future__ import annotations

from importlib.machinery import SourceFileLoader
from time import perf_counter_ns
from types import CodeType, ModuleType

from .functions import Functions
from .programs import Program


class ImportStopwatch:
    """It leaves out the compiling of the files, and the search for a day's packages on disk.

    Either takes longer than many a part, and neither is any of the solution's work.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        self._in_modules = self._in_compiler = 0
        execute, compiled = SourceFileLoader.exec_module, program.importer.compiled

        def timed_execute(loader: SourceFileLoader, module: ModuleType) -> None:
            before, start = self._in_modules, perf_counter_ns()
            execute(loader, module)
            self._in_modules = before + perf_counter_ns() - start  # which covers nested imports

        def timed_compiled(path: str) -> CodeType:
            start = perf_counter_ns()
            code = compiled(path)
            self._in_compiler += perf_counter_ns() - start
            return code

        SourceFileLoader.exec_module = timed_execute  # type: ignore[method-assign,assignment]
        program.importer.compiled = timed_compiled  # type: ignore[method-assign]

    def time_load(self) -> int:
        """Load the program. Returns the nanoseconds."""
        self._in_modules = self._in_compiler = 0
        start = perf_counter_ns()
        self._program.load()
        whole = perf_counter_ns() - start
        # An adopted file is run directly, and not through a loader.
        running = self._in_modules if isinstance(self._program, Functions) else whole
        return max(0, running - self._in_compiler)
