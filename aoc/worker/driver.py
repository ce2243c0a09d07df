"""The worker's interface to a kind of solution, and helpers for calling a solution's functions.

Each kind has a subclass of `Driver`, which is listed in `bootstrap.DRIVERS`.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from .answers import text_of
from .files import file_fingerprint
from .tracking import unobserved
from .wire import BOTH

if TYPE_CHECKING:
    from inspect import Signature

    from .importer import Importer
    from .messages import CaseSpec, ExampleRow, ProgramSpec, Reply, Report


_STARRED_OR_ASYNC = 0x04 | 0x08 | 0x80  # CO_VARARGS, CO_VARKEYWORDS and CO_COROUTINE


class ProtocolError(Exception):
    """A file that does not fit its kind. The message follows the file's name, and gives the fix."""


class Driver:
    """The loader and caller of one file of a solution, on one case.

    A subclass must define `load`, `phases` and `step`. The other methods have defaults that suit
    a module whose functions are handed the text and return their answers.
    """

    module: ModuleType | None = None
    """The solution's module, once it is loaded."""
    imports_by_name = False
    """Whether `load` goes through `import`, whose search on disk is not the solution's work."""

    def __init__(
        self, spec: ProgramSpec, case: CaseSpec, importer: Importer, report: Report
    ) -> None:
        self.spec, self.case, self.importer, self.report = spec, case, importer, report
        self._read_paths: set[str] = set()
        self.reports_submits = True
        """Whether calls of `aocd.submit` are reported. A benchmark's later rounds turn it off."""

    def hand_over_input(self) -> None:
        """Put the case's text wherever the program may look for it by itself."""

    def prepare_output(self) -> None:
        """Set up the output of a job that `aoc` follows."""

    def rewind_stdin(self) -> None:
        """Put the case's text on standard input again, if it was there."""

    def close(self) -> None:
        """Let go of any file that was opened for the program."""

    def load_data(self) -> object:
        """Load the program for a person to look into, and return what its parts would be given."""
        self.load()
        parse = self.step("parse")
        return parse(self.given()) if parse else self.given()

    def note_input_read(self, path: str) -> None:
        """Report how the program got the case's text: at once, in case it is stopped later."""
        if path not in self._read_paths:
            self._read_paths.add(path)
            self.importer.tracker.report("text_paths", {path: None})

    def take_examples(self) -> list[ExampleRow]:
        """Return the day's examples, and report that the run now depends on their file."""
        if path := self.case["examples_file"]:
            with unobserved():
                self.importer.tracker.report("probed", {path: file_fingerprint(path)})
        if self.case["examples"]:
            self.report({"message": "took_examples"})
        return self.case["examples"]

    def note_submitted(self, part: int | None, answer: str) -> None:
        """Report what the program would have sent through aocd, with the part if it named one."""
        if self.reports_submits:
            self.report({"message": "submitted", "part": part, "answer": answer})

    def require_file(self) -> None:
        """Raise ProtocolError if the program's file has been removed."""
        with unobserved():
            if not os.path.exists(self.importer.tracker.overlay.real(self.spec["path"])):
                raise ProtocolError("is gone.")

    def load(self) -> None:
        """Import and check the program. A benchmark calls this again for each round."""
        raise NotImplementedError

    def phases(self) -> list[str]:
        """Return the names of the phases that the loaded program has."""
        raise NotImplementedError

    def step(self, phase: str) -> Callable[[Any], object] | None:
        """Return the phase's function, if any. It takes what `parse` gave, or else `given()`."""
        raise NotImplementedError

    def given(self) -> object:
        """Return the input, in the form that the first step takes."""
        return self.case["text"]

    def answers(self, phase: str, value: Any) -> dict[str, str]:
        """Return the answers in a phase's result, by the number of their part."""
        values = dict(zip("12", value)) if phase == BOTH else {phase[-1]: value}
        return {part: text_of(each) for part, each in values.items() if each is not None}

    def extra_reply_fields(self) -> Reply:
        """Return what this kind of solution adds to the job's reply."""
        return {}


def takes_just_one(function: object) -> bool:
    """Return whether it is a plain `def name(data)`, as nearly all are.

    This shortcut spares most jobs the import of `inspect`, which is slow.
    """
    if not isinstance(function, FunctionType):
        return False
    code = function.__code__
    has_extras = code.co_kwonlyargcount or code.co_flags & _STARRED_OR_ASYNC
    return code.co_argcount == 1 and not has_extras


def signature_of(function: Callable[..., object]) -> Signature | None:
    """Return the function's signature, or None for a built-in that has none."""
    import inspect

    try:
        # A decorator may change what the function takes, so its own signature goes first.
        outer = inspect.signature(function, follow_wrapped=False)
        if not any(p.kind is p.VAR_POSITIONAL for p in outer.parameters.values()):
            return outer
    except (ValueError, TypeError):
        pass
    try:
        return inspect.signature(function)
    except (ValueError, TypeError):
        return None


def accepts(function: Callable[..., object], count: int) -> bool:
    """Return whether it can be called with `count` arguments, as far as can be told."""
    if takes_just_one(function):
        return count == 1
    try:
        if signature := signature_of(function):
            signature.bind(*[None] * count)
    except TypeError:
        return False
    return True


def params_for(function: Callable[..., object], params: dict[str, Any]) -> dict[str, Any]:
    """Return those of an example's params that `function` takes by name."""
    signature = signature_of(function) if params else None
    if signature is None:
        return {}
    extras = list(signature.parameters.values())[1:]
    if any(extra.kind is extra.VAR_KEYWORD for extra in extras):
        return params
    names = {e.name for e in extras if e.kind in (e.POSITIONAL_OR_KEYWORD, e.KEYWORD_ONLY)}
    return {name: value for name, value in params.items() if name in names}


def with_params(function: Callable[..., object], params: dict[str, Any]) -> Callable[..., object]:
    """Return the function with its own copy of the params that it takes."""
    if not (wanted := params_for(function, params)):
        return function

    from copy import deepcopy

    return partial(function, **deepcopy(wanted))
