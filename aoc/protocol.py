"""What a day module looks like, and the check that one does."""

import inspect
import re
from collections.abc import Callable
from types import ModuleType
from typing import Any, Protocol, cast

__all__ = ["Day"]

_NEAR_MISSES = {
    "part1": re.compile(r"(solve_?)?part_?(0?1|one|a)|p1|solve_?1", re.I),
    "part2": re.compile(r"(solve_?)?part_?(0?2|two|b)", re.I),
}


class Day(Protocol):
    """A day module. A solution need not import this: it only has to fit.

    Beside `part1` it may have `parse(text)`, whose result the parts then get in place of the
    text, and `part2`. Any of the three may take further parameters that have defaults.
    """

    def part1(self, parsed: Any, /) -> object:
        """The answer, as an integer or a string, or None while it is unsolved."""


class ProtocolError(Exception):
    """The module is not a day. The message gives the fix, and follows the file's name."""


def check_day(module: ModuleType) -> Day:
    names = vars(module)
    for name, pattern in _NEAR_MISSES.items():
        misspelt = [
            key for key, value in names.items() if pattern.fullmatch(key) and callable(value)
        ]
        if name not in names and misspelt:
            raise ProtocolError(f"has `{misspelt[0]}` but no `{name}`. Rename it to `{name}`.")
    if "part1" not in names:
        raise ProtocolError("has no `part1`. Add `def part1(data): ...`.")
    for name in ("parse", "part1", "part2"):
        if name in names:
            _check_function(name, names[name])
    return cast(Day, module)


def declared(function: Callable[..., object], params: dict[str, Any]) -> dict[str, Any]:
    """Those of an example's params that `function` takes by name."""
    signature = _signature(function) if params else None
    if signature is None:
        return {}
    extras = list(signature.parameters.values())[1:]
    if any(extra.kind is extra.VAR_KEYWORD for extra in extras):
        return params
    names = {e.name for e in extras if e.kind in (e.POSITIONAL_OR_KEYWORD, e.KEYWORD_ONLY)}
    return {name: value for name, value in params.items() if name in names}


def _check_function(name: str, function: object) -> None:
    fix = f"Write `def {name}({'text' if name == 'parse' else 'data'}): ...`"
    if not callable(function):
        raise ProtocolError(f"has a `{name}` that is not a function. {fix}.")
    if inspect.iscoroutinefunction(function):
        raise ProtocolError(f"has an async `{name}`. {fix}, without `async`.")
    if signature := _signature(function):
        try:
            signature.bind(None)
        except TypeError:
            raise ProtocolError(
                f"has `{name}({', '.join(signature.parameters)})`, which cannot be called with "
                f"one argument. {fix}, and give any other parameter a default."
            ) from None


def _signature(function: Callable[..., object]) -> inspect.Signature | None:
    try:
        # A decorator may change what the function takes, so its own signature goes first.
        outer = inspect.signature(function, follow_wrapped=False)
        if not any(p.kind is p.VAR_POSITIONAL for p in outer.parameters.values()):
            return outer
    except (ValueError, TypeError):
        pass
    try:
        return inspect.signature(function)
    except (ValueError, TypeError):  # some built-ins have none
        return None
