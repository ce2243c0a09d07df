"""What a function takes. `inspect` is imported only where the code object does not tell."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inspect import Signature

_STARRED_OR_ASYNC = 0x04 | 0x08 | 0x80


def takes_just_one(function: object) -> bool:
    """Whether it is a plain `def name(data)`, as nearly all are."""
    if not isinstance(function, FunctionType):
        return False
    code = function.__code__
    return (code.co_argcount, code.co_kwonlyargcount, code.co_flags & _STARRED_OR_ASYNC) == (
        1,
        0,
        0,
    )


def signature_of(function: Callable[..., object]) -> Signature | None:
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
    except (ValueError, TypeError):  # some built-ins have none
        return None


def accepts(function: Callable[..., object], count: int) -> bool:
    """Whether it can be called with that many arguments, as far as can be told."""
    if takes_just_one(function):
        return count == 1
    try:
        if signature := signature_of(function):
            signature.bind(*[None] * count)
    except TypeError:
        return False
    return True


def declared(function: Callable[..., object], params: dict[str, Any]) -> dict[str, Any]:
    """Those of an example's params that `function` takes by name."""
    signature = signature_of(function) if params else None
    if signature is None:
        return {}
    extras = list(signature.parameters.values())[1:]
    if any(extra.kind is extra.VAR_KEYWORD for extra in extras):
        return params
    names = {e.name for e in extras if e.kind in (e.POSITIONAL_OR_KEYWORD, e.KEYWORD_ONLY)}
    return {name: value for name, value in params.items() if name in names}


def with_params(function: Callable[..., object], params: dict[str, Any]) -> Callable[..., object]:
    if not (wanted := declared(function, params)):
        return function

    from copy import deepcopy

    return partial(function, **deepcopy(wanted))
