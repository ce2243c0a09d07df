"""Finding and describing a frame's values. Only built-in types are ever asked anything."""

from __future__ import annotations

import _ast as ast
import builtins
import operator
import re
from collections import deque
from collections.abc import Callable, Mapping
from itertools import islice
from types import FrameType, MemberDescriptorType, ModuleType
from typing import Any

_COLLECTIONS = (str, bytes, bytearray, list, tuple, dict, set, frozenset, deque, range)
_MAX_TEXT, _MAX_ITEMS, _MAX_BITS = 30, 5, 100
_LIKE_A_TOKEN = re.compile(r"[0-9a-fA-F]{64}|(?i:53616c7465645f5f)")
_OPERATORS: dict[type, tuple[str, Callable[[int, int], int]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod),
    ast.Pow: ("**", operator.pow),
    ast.LShift: ("<<", operator.lshift),
}
_OF_NUMBERS = (range, min, max, abs, int)
_SEE_THE_LOCALS = frozenset(["locals", "vars", "exec", "eval"])


class Unknown(Exception):
    """A value that cannot be had without running the solution's code."""


def names_of(frame: FrameType, is_running: bool = False) -> Mapping[str, Any]:
    """Return a frame's local names."""
    is_function = frame.f_code.co_flags & 1
    # Up to Python 3.12, asking for them rewrites the dict that the solution has from `locals()`.
    if is_running and is_function and not _SEE_THE_LOCALS.isdisjoint(frame.f_code.co_names):
        return {}
    names = frame.f_locals
    return names if is_function or type(names) is dict else {}


class Scope:
    """The names that some code sees, and the value of a simple expression among them."""

    def __init__(self, *layers: Mapping[str, Any]) -> None:
        self._layers = (*layers, vars(builtins))

    def value_of(self, node: Any) -> Any:
        """Return the expression's value. Raises Unknown."""
        try:
            return self._value_of(node)
        except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError):
            raise Unknown from None

    def _value_of(self, node: Any) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            return next((each for each in self._layers if node.id in each), {})[node.id]
        if isinstance(node, ast.Tuple):
            return tuple(map(self._value_of, node.elts))
        if isinstance(node, ast.Attribute):
            return _attribute(self._value_of(node.value), node.attr)
        if isinstance(node, ast.Subscript):
            return _item(self._value_of(node.value), self._value_of(node.slice))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            return -self._number(node.operand)
        if isinstance(node, ast.BinOp):
            left, right = self._number(node.left), self._number(node.right)
            if isinstance(node.op, (ast.Pow, ast.LShift)) and right > _MAX_BITS:
                raise Unknown
            return _OPERATORS[type(node.op)][1](left, right)
        if isinstance(node, ast.Call) and not node.keywords:
            function = self._value_of(node.func)
            if function is len:
                return length_of(*map(self._value_of, node.args))
            if any(function is each for each in _OF_NUMBERS):
                return function(*map(self._number, node.args))
        raise Unknown

    def _number(self, node: Any) -> Any:
        if not _is_one_of(value := self._value_of(node), int, float):
            raise Unknown
        return value


def source_of(node: Any) -> str:
    """Return the text of an expression that a Scope can have a value for."""
    if isinstance(node, ast.Name):
        return str(node.id)
    if isinstance(node, ast.Constant):
        return described(node.value)
    if isinstance(node, ast.Attribute):
        return f"{source_of(node.value)}.{node.attr}"
    if isinstance(node, ast.Subscript):
        return f"{source_of(node.value)}[{source_of(node.slice)}]"
    if isinstance(node, ast.Tuple):
        return ", ".join(map(source_of, node.elts))
    if isinstance(node, ast.UnaryOp) and isinstance(node.operand, (ast.Name, ast.Constant)):
        return f"-{source_of(node.operand)}"
    if isinstance(node, ast.BinOp) and not any(
        isinstance(n, ast.BinOp) for n in (node.left, node.right)
    ):
        return f"{source_of(node.left)} {_OPERATORS[type(node.op)][0]} {source_of(node.right)}"
    raise Unknown


def length_of(value: Any) -> int:
    """Return the length of a built-in collection, or of one that is made from it."""
    for kind in _COLLECTIONS:
        if issubclass(type(value), kind):
            return int(kind.__len__(value))
    raise Unknown


def is_data(value: object) -> bool:
    """Return whether the value is worth showing: it is no function, class or module."""
    return not (callable(value) or issubclass(type(value), ModuleType))


def described(value: Any) -> str:
    """Return a number, a short text or a few of them as written, and else the type and length."""
    if (text := _as_written(value, depth=2)) is not None:
        return text
    name = _of_class("__name__", type(value))
    if _is_one_of(value, int):
        return f"an int of {value.bit_length():,} bits"
    if _is_one_of(value, str) and not _LIKE_A_TOKEN.search(value[:1000]):
        return f"{value[:_MAX_TEXT]!r}… ({len(value):,} long)"
    if _of_class("__module__", type(value)) == "numpy" and hasattr(value, "shape"):
        return f"{name} of shape {value.shape}" if value.shape else described(value.item())
    try:
        return f"{name} of {length_of(value):,}"
    except (Unknown, OverflowError):
        return f"<{name}>"


def _as_written(value: Any, depth: int) -> str | None:
    if _is_one_of(value, int):
        return (
            None
            if value.bit_length() > _MAX_BITS
            else f"{value:,}"
            if depth == 2 and abs(value) > 9999
            else str(value)
        )
    if _is_one_of(value, bool, float, complex, type(None), range):
        return repr(value)[: 2 * _MAX_TEXT]
    if _is_one_of(value, str, bytes):
        is_safe = len(value) <= _MAX_TEXT and not _LIKE_A_TOKEN.search(repr(value))
        return repr(value) if is_safe else None
    kind = next((each for each in (tuple, list) if issubclass(type(value), each)), None)
    if kind is None or not depth or length_of(value) > _MAX_ITEMS:
        return None
    items = [_as_written(each, depth - 1) for each in islice(kind.__iter__(value), _MAX_ITEMS)]
    text = ", ".join(each or "" for each in items)
    if None in items or len(text) > 2 * _MAX_TEXT:
        return None
    return f"[{text}]" if kind is list else f"({text}{',' * (len(items) == 1)})"


def _is_one_of(value: object, *kinds: type) -> bool:
    return any(type(value) is kind for kind in kinds)


def _of_class(name: str, kind: type) -> Any:
    """Return a fact about a class, without asking its metaclass."""
    return vars(type)[name].__get__(kind)


def _attribute(owner: object, name: str) -> Any:
    """Return what an object has stored under the name. A property is not called."""
    classes = [_of_class("__dict__", each) for each in _of_class("__mro__", type(owner))]
    slot: Any = next((each[name] for each in classes if name in each), None)
    if type(slot) is MemberDescriptorType or type(slot).__name__ == "_tuplegetter":
        return slot.__get__(owner)
    getter: Any = next((each["__dict__"] for each in classes if "__dict__" in each), None)
    if (
        getter is None
        or not type(getter).__name__.endswith("_descriptor")
        or _is_one_of(slot, property)
    ):
        raise Unknown
    return getter.__get__(owner)[name]


def _item(collection: Any, key: Any) -> Any:
    if _as_written(key, depth=2) is None or (
        issubclass(type(key), tuple) and type(key) is not tuple
    ):
        raise Unknown
    if issubclass(type(collection), dict) and dict.__contains__(collection, key):
        return dict.__getitem__(collection, key)
    if _is_one_of(collection, list, tuple, str, bytes, deque):
        return collection[key]
    raise Unknown
