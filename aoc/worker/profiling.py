"""The actions of `--profile`: timing a solution by function and by line.

For lines, the user's code is rewritten so that each statement first stores its mark, a number, in
shared memory, where `aoc` can read it at any moment. A sampler inside this process would get its
turn only where the interpreter allows it, such as at the end of a loop, and would blame that line.
"""

from __future__ import annotations

import ast
import builtins
import cProfile
import mmap
import os
import re
import sys
from collections import defaultdict
from contextlib import suppress
from importlib import import_module
from time import perf_counter_ns
from types import CodeType
from typing import TYPE_CHECKING, Any

from .actions import load, step_of
from .driver import Driver
from .sampling import prepare_call
from .tracking import unobserved

if TYPE_CHECKING:
    from .messages import JobRequest, Reply


MARK, STAGE = 0, 1
"""The slots of the shared memory, each an unsigned integer."""
IDLE, IMPORTING, PARSING, SOLVING = range(4)
"""The values of the STAGE slot."""
MARKER = "__aoc_marker__"
"""The name of the built-in through which the rewritten code stores its marks."""
LINES_IN_A_FILE = 1 << 20
"""The base of a mark, which is the file's number times this, plus the line's."""
_CALIBRATION_MARKS = 200
_CALLER = "__aoc_caller__"
_JIT_LIBRARY = re.compile(rb"\b(import|from)\s.*\b(numba|jax|taichi)\b")
_JIT_CALL = re.compile(r"jit|vectorize|cfunc|stencil")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)


def profile(driver: Driver, job: JobRequest, reply: Reply) -> None:
    """Time the user's functions under cProfile. A library's time counts as its caller's own."""
    load(driver, job, reply)
    profiler = cProfile.Profile(builtins=False)
    function, argument = prepare_call(driver, job["phase"])
    profiler.runcall(function, argument)

    def is_own(code: CodeType | str) -> bool:
        return isinstance(code, CodeType) and driver.importer.owns(code.co_filename)

    reply["functions"] = []
    for entry in profiler.getstats():
        if isinstance(entry.code, CodeType) and is_own(entry.code):
            calls: Any = entry.calls or []
            in_libraries = sum(call.totaltime for call in calls if not is_own(call.code))
            reply["functions"].append(
                {
                    "name": getattr(entry.code, "co_qualname", entry.code.co_name),
                    "file": driver.importer.tracker.overlay.real(entry.code.co_filename),
                    "line": entry.code.co_firstlineno,
                    "calls": entry.callcount,
                    "own_ns": round(min(entry.inlinetime + in_libraries, entry.totaltime) * 1e9),
                    "total_ns": round(entry.totaltime * 1e9),
                }
            )


def sample_lines(driver: Driver, job: JobRequest, reply: Reply) -> None:
    """Solve a part, with the current mark and stage kept in the file `shared`."""
    slots = _shared_slots(job["shared"])
    _mark_statements(driver, slots)
    slots[STAGE] = IMPORTING
    try:
        load(driver, job, reply)
        if job["phase"] in driver.phases():
            argument = driver.given()
            if parse := driver.step("parse"):
                slots[STAGE] = PARSING
                argument = parse(argument)
            slots[STAGE] = SOLVING
            step_of(driver, job["phase"])(argument)
    finally:
        slots[STAGE] = IDLE


def time_lines(driver: Driver, job: JobRequest, reply: Reply) -> None:
    """Read the clock at every mark of one phase, for a phase that is too quick to be sampled."""
    _mark_statements(driver, [0])
    load(driver, job, reply)
    function, argument = prepare_call(driver, job["phase"])
    overhead, stopwatch = _cost_of_a_mark(), _Stopwatch()
    setattr(builtins, MARKER, stopwatch)
    function(argument)
    setattr(builtins, MARKER, [0])
    reply["marks"] = [
        (mark, max(nanoseconds - overhead * count, count))
        for mark, (nanoseconds, count) in list(stopwatch.totals.items())
        if mark
    ]


def _shared_slots(path: str) -> Any:
    with unobserved():
        descriptor = os.open(path, os.O_RDWR)
    memory = mmap.mmap(descriptor, 0)
    os.close(descriptor)
    if sys.implementation.name != "pypy":
        return memoryview(memory).cast("I")
    # PyPy has this built in, and stores through it ten times as fast as through a memoryview.
    ffi = import_module("_cffi_backend").FFI()
    return ffi.from_buffer("unsigned int[]", memory)


def _mark_statements(driver: Driver, marker: object) -> None:
    """Have the user's files compiled with marks. Each file's number is reported as it is given."""
    compile_plainly, tracker = driver.importer.compile, driver.importer.tracker
    numbers: dict[str, int] = {}

    def compile_marked(source: bytes | ast.Module, path: str) -> CodeType:
        plain, real = compile_plainly(source, path), tracker.overlay.real(path)
        if real not in numbers:
            numbers[real] = len(numbers) + 1
            tracker.report("marked", {real: None})
        has_jit = bool(_JIT_LIBRARY.search(tracker.source_of(path)))
        with suppress(SyntaxError, RecursionError):  # It is too deeply nested for a `try`.
            return marked_code(source, path, numbers[real], has_jit)
        return plain

    driver.importer.compile = compile_marked  # type: ignore[method-assign]
    setattr(builtins, MARKER, marker)
    if hasattr(os, "register_at_fork"):  # A child's time counts for the line that waits for it.
        os.register_at_fork(after_in_child=lambda: setattr(builtins, MARKER, [0]))


class _Stopwatch:
    """A replacement for the shared memory that adds up the time from each mark to the next."""

    def __init__(self) -> None:
        self.totals: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0])
        """The nanoseconds and the number of hits of each mark."""
        self._mark, self._since = 0, perf_counter_ns()

    def __getitem__(self, _slot: int) -> int:
        return self._mark

    def __setitem__(self, _slot: int, mark: int) -> None:
        elapsed = perf_counter_ns() - self._since
        total = self.totals[self._mark]
        total[0] += elapsed
        total[1] += 1
        self._mark = mark
        self._since = perf_counter_ns()


def _cost_of_a_mark() -> int:
    """Return the nanoseconds that the stopwatch adds to a statement that does nothing."""
    stopwatch = _Stopwatch()
    for batch in range(1, 6):
        for _ in range(_CALIBRATION_MARKS):
            stopwatch[MARK] = batch
    return min(total // count for mark, (total, count) in stopwatch.totals.items() if mark)


def marked_code(
    source: bytes | ast.Module, path: str, file_number: int, has_jit: bool = False
) -> CodeType:
    """Compile the source so that each statement first stores its mark."""
    tree = ast.parse(source, path) if isinstance(source, bytes) else source
    skipped = _jit_functions(tree) if has_jit else set()
    tree.body = _Instrumenter(file_number * LINES_IN_A_FILE, skipped).with_marks(tree.body)
    return compile(tree, path, "exec", dont_inherit=True)


class _Instrumenter:
    """The inserter of marks into one file's syntax tree. It leaves `skipped` functions alone."""

    def __init__(self, base: int, skipped: set[str]) -> None:
        self._base, self._skipped = base, skipped

    def with_marks(self, body: list[ast.stmt]) -> list[ast.stmt]:
        """Return the body of a module or a function, with a mark before each statement."""
        head, rest = _split_head(body)
        if not rest:
            return head
        # The caller's mark is restored, or the rest of its line would count for this body's last.
        text = f"{_CALLER} = {MARKER}[0]\ntry: pass\nfinally: {MARKER}[0] = {_CALLER}"
        keep, attempt = _statements(text, rest[0].lineno)
        attempt.body = self._block(rest, None)
        return [*head, keep, attempt]

    def _block(self, body: list[ast.stmt], loop: ast.stmt | None) -> list[ast.stmt]:
        marked: list[ast.stmt] = []
        for statement in body:
            self._descend(statement, loop)
            marked += self._mark(loop if isinstance(statement, ast.Continue) else statement)
            marked.append(statement)
        return marked

    def _descend(self, node: Any, loop: ast.stmt | None) -> None:
        if isinstance(node, _FUNCTIONS):
            if node.name not in self._skipped:
                node.body = self.with_marks(node.body)
        elif isinstance(node, ast.ClassDef):
            for member in node.body:
                self._descend(member, None)
        elif isinstance(node, _LOOPS):
            # The loop's own line runs again before each turn.
            node.body = self._block(node.body, node) + self._mark(node)
            node.orelse = self._block(node.orelse, loop)
        else:
            for field in ("body", "orelse", "finalbody"):
                if hasattr(node, field):
                    setattr(node, field, self._block(getattr(node, field), loop))
            for branch in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                self._descend(branch, loop)

    def _mark(self, statement: ast.stmt | None) -> list[Any]:
        assert statement is not None
        return _statements(f"{MARKER}[0] = {self._base + statement.lineno}", statement.lineno)


def _statements(text: str, line: int) -> list[Any]:
    """Parse statements and place them on `line`, so that a traceback names the user's line."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if hasattr(node, "lineno"):
            for name, value in (("lineno", line), ("col_offset", 0)):
                setattr(node, name, value)
                setattr(node, f"end_{name}", value)
    return tree.body


def _split_head(body: list[ast.stmt]) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """Split off the docstring and the imports from `__future__`, which have to stay first."""
    count = 0
    for statement in body:
        is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if not (is_text or getattr(statement, "module", None) == "__future__"):
            break
        count += 1
    return body[:count], body[count:]


def _jit_functions(tree: ast.Module) -> set[str]:
    """Return the names of the functions that a JIT may compile, which would refuse a mark."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, _FUNCTIONS) and node.decorator_list:
            names.add(node.name)
        elif isinstance(node, ast.ClassDef) and node.decorator_list:
            names |= {member.name for member in node.body if isinstance(member, _FUNCTIONS)}
        elif isinstance(node, ast.Call) and _JIT_CALL.search(ast.unparse(node.func)):
            names |= {argument.id for argument in node.args if isinstance(argument, ast.Name)}
    return names
