"""Finding and describing a frame's values. Only built-in types are ever asked anything."""

from __future__ import annotations

import _ast as ast
import builtins
import operator
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Mapping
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
_IS_FUNCTION = 1  # `inspect.CO_OPTIMIZED`
_PLAIN_KEYS = frozenset(map(id, (int, bool, float, complex, str, bytes, tuple, type(None))))
_OF_NUMBERS = (range, min, max, abs, int)
_SEE_THE_LOCALS = frozenset(["locals", "vars", "exec", "eval"])


class Unknown(Exception):
    """A value that cannot be had without running the solution's code."""


def names_of(frame: FrameType) -> Mapping[str, Any]:
    """Return the local names of a frame that has stopped."""
    if not frame.f_code.co_flags & _IS_FUNCTION:
        return frame.f_locals if type(frame.f_locals) is dict else {}
    return {**hidden(_variables(frame)), **frame.f_locals}


def running_names_of(frame: FrameType) -> Mapping[str, Any]:
    """Return the local names of a frame that runs on, and that no debugger is following."""
    if sys.version_info >= (3, 13) or not frame.f_code.co_flags & _IS_FUNCTION:
        return names_of(frame)
    # Up to Python 3.12 they are put into one dict, which is also what `locals()` gives.
    if not _SEE_THE_LOCALS.isdisjoint(frame.f_code.co_names):
        return hidden(_variables(frame))
    names, shared = names_of(frame), frame.f_locals
    # Left there, a file that the solution drops would stay open. The frame, `shared` and the
    # argument are three references: any more, and someone else is reading the dict.
    if hasattr(sys, "getrefcount") and sys.getrefcount(shared) == 3:
        shared.clear()
    return names


def hidden(names: Iterable[str]) -> dict[str, object]:
    """Return a layer for a Scope in which the names have no value, whatever lies beneath."""
    return dict.fromkeys(names, Unknown)


def _variables(frame: FrameType) -> tuple[str, ...]:
    code = frame.f_code
    return (*code.co_varnames, *code.co_cellvars, *code.co_freevars)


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
            value = next((each for each in self._layers if node.id in each), {})[node.id]
            if value is Unknown:
                raise Unknown
            return value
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
        if isinstance(node, ast.IfExp) and _is_one_of(test := self._value_of(node.test), bool, int):
            return self._value_of(node.body if test else node.orelse)
        if isinstance(node, ast.Call) and not node.keywords:
            return _called(self._value_of(node.func), [*map(self._value_of, node.args)])
        raise Unknown

    def length_of(self, node: Any) -> int:
        """Return the length of a collection or of a slice of one. Raises Unknown."""
        if not (isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)):
            return length_of(self.value_of(node))
        bounds: list[Any] = [node.slice.lower, node.slice.upper, node.slice.step]
        cut = slice(*(each and self.value_of(each) for each in bounds))
        if not all(_is_one_of(each, int, type(None)) for each in (cut.start, cut.stop, cut.step)):
            raise Unknown
        return len(range(self.length_of(node.value))[cut])

    def _number(self, node: Any) -> Any:
        if not _is_one_of(value := self._value_of(node), int, float):
            raise Unknown
        return value


def _called(function: object, arguments: list[Any]) -> Any:
    """Return what one of a few built-ins gives. A reversed `range` is given as a `range`."""
    if function is len:
        return length_of(*arguments)
    if function is reversed and _is_one_of(arguments[0], range):
        return arguments[0][::-1]
    is_of_list = len(arguments) == 1 and _is_one_of(arguments[0], list, tuple)
    numbers = arguments[0] if is_of_list else arguments
    if all(_is_one_of(each, int, float) for each in numbers):
        for known in _OF_NUMBERS:
            if function is known:
                return known(*arguments)
    raise Unknown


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
        return f"{value:,}" if _is_one_of(value, int) and abs(value) > 9999 else text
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
    """Return a short value as source code, or None. `depth` is how far lists may be nested."""
    if _is_one_of(value, int):
        return str(value) if value.bit_length() <= _MAX_BITS else None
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
    if _is_one_of(slot, property):
        raise Unknown
    return attributes_of(owner)[name]


def attributes_of(owner: object) -> dict[str, Any]:
    """Return an object's `__dict__`, which is empty if it has none."""
    classes = (_of_class("__dict__", each) for each in _of_class("__mro__", type(owner)))
    getter: Any = next((each["__dict__"] for each in classes if "__dict__" in each), None)
    is_stored = _of_class("__name__", type(getter)).endswith("_descriptor")
    stored = getter.__get__(owner) if is_stored else None
    return stored if type(stored) is dict else {}


def _item(collection: Any, key: Any) -> Any:
    if not _is_plain(key):
        raise Unknown
    if _is_one_of(collection, list, tuple, str, bytes, deque):
        return collection[key]
    # A key of the solution's own class could be asked whether it equals this one.
    keys = dict.keys(collection) if issubclass(type(collection), dict) else ()
    if _PLAIN_KEYS.issuperset(map(id, map(type, keys))) and key in keys:
        return dict.get(collection, key)
    raise Unknown


def _is_plain(key: Any) -> bool:
    return id(type(key)) in _PLAIN_KEYS and (type(key) is not tuple or all(map(_is_plain, key)))
