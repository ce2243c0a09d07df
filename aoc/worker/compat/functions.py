"""The drivers of functions and classes that their owner named, and of aocd's plugins."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from functools import partial, reduce
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType
from typing import Any

from ..answers import NotAnAnswer
from ..driver import ProtocolError, accepts, signature_of, takes_just_one, with_params
from ..files import file_of
from ..wire import BOTH
from .script import ForeignDriver


class ForeignFunctions(ForeignDriver):
    """The driver of a file whose spec names, in `calls`, a function or method for each phase."""

    _owner: object = None
    """The module or the object that has the functions."""

    def load(self) -> None:
        self.require_file()
        sys.argv = [self.spec["path"]]
        self.module = self._owner = self._import_file()
        self._class = (
            self._require_callable(self.spec["class_name"]) if self.spec["class_name"] else None
        )
        self._owner_has_input = False
        calls = self.spec["calls"]
        if self._class or not all(hasattr(self.module, name) for name in calls.values()):
            import_module("inspect")  # A method call needs it, and its import must not be timed.
        # With a parser, the parts may be methods of what it returns.
        for name in [calls["parse"]] if "parse" in calls else calls.values():
            self._require_callable(name, self._class)
        if not set(calls) - {"parse"} and self._defines_anything():
            raise ProtocolError(
                "prints nothing, and has no function that is named for a part. "
                'Name what to call in [tool.aoc], as in `part1 = "count"`.'
            )

    def phases(self) -> list[str]:
        return list(dict.fromkeys([*(["parse"] if self._class else []), *self.spec["calls"]]))

    def step(self, phase: str) -> Callable[[Any], object] | None:
        if phase == "parse" and self._class:
            return self._build
        name = self.spec["calls"].get(phase)
        if not name:
            return None
        if not hasattr(self._owner, name):
            return lambda parsed: self._with_options(self._require_callable(name, parsed), phase)()
        function = self._with_options(getattr(self._owner, name), phase)
        if self._owner_has_input and accepts(function, 0):
            return lambda _: function()
        if accepts(function, 1) or accepts(function, 0):
            return self._taking_input(function)
        return lambda parsed: function(*parsed)  # The parser gave a value for each parameter.

    def given(self) -> object:
        form, text = self.spec["input_as"], self.case["text"]
        if not form:
            raise ProtocolError(
                "takes data that is parsed somewhere else. Name a parser of its own as `parse` in "
                '[tool.aoc], or set `input_as = "lines"` if that will do.'
            )
        if form == "path":
            return _AnyPath(self.case["file"])
        if form == "stream":
            return open(self.case["file"], encoding="utf-8")
        return text.split("\n") if form == "lines" else text

    def answers(self, phase: str, value: Any) -> dict[str, str]:
        is_pair = phase == BOTH and value is not None  # With None, it may have printed them.
        return super().answers(phase, _pair(value) if is_pair else value)

    def _taking_input(self, function: Callable[..., object]) -> Callable[[Any], object]:
        """Return the function as a step. One that takes no argument finds the input by itself."""
        if not accepts(function, 1):
            return lambda _: function()
        # Whatever the source suggested, an argument that cannot be left out is given the text.
        form = self.spec["input_as"]
        if form in ("text", "lines") or not (form in ("path", "stream") or accepts(function, 0)):
            self.note_input_read("<argument>")
        return function

    def _build(self, given: object) -> object:
        """Make the class's object, and parse. Both count as parsing, as `__init__` often parses."""
        assert self._class is not None
        name = self.spec["calls"].get("parse", "")
        is_unbound = isinstance(vars(self._class).get(name), (classmethod, staticmethod))
        if is_unbound and not accepts(self._class, 0):  # The object is made of what is parsed.
            parsed = self._taking_input(getattr(self._class, name))(given)
            is_made = type(parsed) is self._class
            self._owner, self._owner_has_input = parsed if is_made else self._class(parsed), True
            return parsed
        self._owner = self._taking_input(self._class)(given)
        self._owner_has_input = accepts(self._class, 1) and not accepts(self._class, 0) and not name
        parsed = self._taking_input(getattr(self._owner, name))(given) if name else None
        if type(parsed) is self._class:
            self._owner, self._owner_has_input = parsed, True
        return given if parsed is None else parsed

    def _with_options(self, function: Callable[..., object], phase: str) -> Callable[..., object]:
        """Return the function with the example's params, and with its part if it solves either."""
        if phase.startswith("part") and not takes_just_one(function):
            function = _with_part(function, int(phase[-1]))
        return with_params(function, self.case["params"])

    def _defines_anything(self) -> bool:
        name = self.spec["module"]
        return any(getattr(each, "__module__", None) == name for each in vars(self.module).values())

    def _require_callable(self, name: str, within: object = None) -> Callable[..., object]:
        found = getattr(self.module if within is None else within, name, None)
        if not callable(found):
            raise ProtocolError(f"has no `{name}`. Name what to call in [tool.aoc].")
        return found  # type: ignore[no-any-return]

    def _import_file(self) -> ModuleType:
        name, path = self.spec["module"], self.spec["path"]
        sys.modules.pop(name, None)  # as an earlier round left it
        # A file that makes no use of its package must not fail by what `__init__.py` does.
        source = self.importer.tracker.source_of(path)
        top = re.escape(name.partition(".")[0]).encode()
        if re.search(rb"(?m)^\s*(from \.|(from|import) %b\b)" % top, source):
            self.import_parents()
        if name in sys.modules and file_of(sys.modules[name]) == path:  # Its package imports it.
            return sys.modules[name]
        spec = spec_from_file_location(name, path)
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        exec(self.importer.compiled(path), vars(module))
        return module


class AocdPlugin(ForeignDriver):
    """The driver of an `adventofcode.user` entry point, which returns both answers."""

    def load(self) -> None:
        module, _, names = self.spec["module"].partition(":")
        self._solve: Any = reduce(getattr, names.split("."), import_module(module))

    def phases(self) -> list[str]:
        return [BOTH]

    def step(self, phase: str) -> Callable[[Any], object] | None:
        year, day = self.spec["puzzle"] or (0, 0)
        return (lambda text: self._solve(year=year, day=day, data=text)) if phase == BOTH else None

    def answers(self, phase: str, value: Any) -> dict[str, str]:
        # To aocd, an empty text means that the part is not solved.
        answers = super().answers(phase, _pair(value))
        return {part: text for part, text in answers.items() if text}


class _AnyPath(str):
    """A path for functions that want a `str` and for those that want a `Path`."""

    def __getattr__(self, name: str) -> Any:
        from pathlib import Path

        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(Path(str(self)), name)


def _with_part(function: Callable[..., object], part: int) -> Callable[..., object]:
    """Return the function with its `part` or `part2` parameter filled in, if it has one."""
    signature = signature_of(function)
    parameters = dict(signature.parameters) if signature else {}
    if "part2" in parameters:
        return partial(function, part2=part == 2)
    if "part" not in parameters:
        return function
    members = list(getattr(parameters["part"].annotation, "__members__", {}).values())
    value = members[part - 1] if len(members) == 2 else part  # An Enum has one for each part.
    if next(iter(parameters)) == "part":
        return partial(function, value)
    return partial(function, part=value)


def _pair(value: Any) -> tuple[object, ...]:
    is_several = hasattr(value, "__iter__") and not isinstance(value, (str, bytes, dict, set))
    values = tuple(value) if is_several else ()
    if len(values) != 2:
        raise NotAnAnswer(f"a {type(value).__name__}, which is not a pair of answers")
    return values
