"""Loading a day module, and checking it against `aoc.protocol`.

That module describes `parse`, `part1` and `part2`, and `_check_protocol` below enforces it. The
check is here because a solution is imported only in a worker, which cannot import `aoc`.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from .answers import NotAnAnswer
from .driver import (
    Driver,
    ProtocolError,
    accepts,
    params_for,
    signature_of,
    takes_just_one,
    with_params,
)
from .files import file_of, is_library
from .wire import BOTH

if TYPE_CHECKING:
    from .messages import Reply


_PHASES = ("parse", "part1", "part2")
_MISSPELT_PARTS = {
    "part1": re.compile(r"(solve_?)?part_?(0?1|one|a)|p1|solve_?1", re.I),
    "part2": re.compile(r"(solve_?)?part_?(0?2|two|b)", re.I),
}
_PARSER_NAME = re.compile(
    r"parser?|_?parse_?(data|input|text|lines|file|puzzle(_input)?|raw|all)"
    r"|(read|load|prep|prepare|process|preprocess|get)_?(data|input)|prepare|preprocess",
    re.I,
)


class DayModule(Driver):
    """The driver of a day module, which is checked against `aoc.protocol` as it is loaded."""

    imports_by_name = True
    _steps: dict[str, Callable[..., object]]

    def load(self) -> None:
        self.require_file()
        module = import_module(self.spec["module"])
        self._steps = _check_protocol(vars(module))
        self.module = module

    def phases(self) -> list[str]:
        return list(self._steps)

    def step(self, phase: str) -> Callable[[Any], object] | None:
        function = self._steps.get(phase)
        return None if function is None else with_params(function, self.case["params"])

    def answers(self, phase: str, value: Any) -> dict[str, str]:
        if phase == BOTH and not isinstance(value, (tuple, list)):
            value = (value,)  # Part 2 is not written yet.
        if phase == BOTH and len(value) > 2:
            raise NotAnAnswer(f"{len(value)} values, which is more than the two answers")
        return super().answers(phase, value)

    def extra_reply_fields(self) -> Reply:
        if self.module is None:
            return {}
        params = self.case["params"]
        used = {name for step in self._steps.values() for name in params_for(step, params)}
        return {
            "unused_params": sorted(params.keys() - used),
            "idle_parser": None if "parse" in self._steps else self._idle_parser(),
        }

    def _idle_parser(self) -> str | None:
        """Return the name of a function that looks like a parser, but that no part reaches."""
        names = vars(self.module)
        code = self.importer.compiled(self.spec["path"])
        inner = [each for each in code.co_consts if isinstance(each, CodeType)]
        for name in (each.co_name for each in inner if _PARSER_NAME.fullmatch(each.co_name)):
            reached = _reached_from(list(self._steps.values()), names, inner)
            if callable(names.get(name)) and name not in reached:
                return name
        return None


def _check_protocol(names: dict[str, Any]) -> dict[str, Callable[..., object]]:
    """Check a module's names against `aoc.protocol`, and return the functions of its phases.

    Raises ProtocolError, which says what to change.
    """
    for name, pattern in _MISSPELT_PARTS.items():
        misspelt = [k for k, value in names.items() if pattern.fullmatch(k) and callable(value)]
        if name not in names and misspelt:
            raise ProtocolError(f"has `{misspelt[0]}` but no `{name}`. Rename it to `{name}`.")
    # Beside `part1`, a `solve` is the user's own helper.
    has_solve = "solve" in names and not is_library(_home_of(names["solve"]))  # as z3's is
    solves_both = has_solve and not names.keys() & {"part1", "part2"}
    if "part1" not in names and not solves_both:
        other_way = ", or have `solve` return both answers and remove `part2`" * has_solve
        raise ProtocolError(f"has no `part1`. Add `def part1(data): ...`{other_way}.")
    wanted = ("parse", "solve") if solves_both else _PHASES
    steps: dict[str, Any] = {name: names[name] for name in wanted if name in names}
    if _is_the_parse_package(steps.get("parse")):
        del steps["parse"]
    for name, function in steps.items():
        _check_function(name, function)
    return {BOTH if name == "solve" else name: function for name, function in steps.items()}


def _home_of(function: object) -> str:
    """Return the file of the module that defines the function, or "" if that is not known."""
    return file_of(sys.modules.get(getattr(function, "__module__", "")))


def _check_function(name: str, function: object) -> None:
    """Raise ProtocolError unless it is a plain function that can be called with one argument."""
    if takes_just_one(function):
        return

    from inspect import iscoroutinefunction

    fix = f"Write `def {name}({'text' if name == 'parse' else 'data'}): ...`"
    if not callable(function):
        raise ProtocolError(f"has a `{name}` that is not a function. {fix}.")
    if iscoroutinefunction(function):
        raise ProtocolError(f"has an async `{name}`. {fix}, without `async`.")
    if not accepts(function, 1) and (signature := signature_of(function)):
        raise ProtocolError(
            f"has `{name}({', '.join(signature.parameters)})`, which cannot be called with "
            f"one argument. {fix}, and give any other parameter a default."
        )


def _is_the_parse_package(value: Any) -> bool:
    """Return whether it is PyPI's `parse`, from `import parse` or `from parse import parse`."""
    if isinstance(value, ModuleType):
        return True
    return getattr(value, "__module__", None) == "parse" and not accepts(value, 1)


def _reached_from(steps: list[Any], names: dict[str, Any], defined: list[CodeType]) -> set[str]:
    """Return the global names that the parts mention, directly or through other functions."""
    reached = {name for name, value in names.items() if any(value is step for step in steps)}
    reached |= {getattr(step, "__name__", "") for step in steps}
    while True:
        more = {name for code in defined if code.co_name in reached for name in _mentioned(code)}
        if more <= reached:
            return reached
        reached |= more


def _mentioned(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _mentioned(constant)
