"""Telling, from another thread, how far the outermost running loop of the user's code is."""

from __future__ import annotations

import _ast as ast
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

from .iterators import live_iterators, position_of
from .pace import Pace
from .syntax import COMPREHENSIONS, SCOPES, Trees, bound_in, children, expressions_of, holds, walk
from .values import Scope, Unknown, attributes_of, described, is_data, running_names_of, source_of

_SHARE_OF_TIME = 0.01
_SECONDS_PER_OBJECT = 6e-8
"""The cost of a search for iterators, for each block of memory that Python has given out."""
_MAX_FRAMES, _MAX_NAMES, _MAX_VALUES = 50, 40, 3
_PROGRESS_BARS = ("tqdm", "track")
_WITH_OWN_FRAME = (ast.GeneratorExp,) if sys.version_info >= (3, 12) else COMPREHENSIONS


class LoopWatcher:
    """The follower of one job's loops. It keeps to a hundredth of the time since `start`."""

    def __init__(self, trees: Trees, start: float) -> None:
        self._trees, self._start, self._last_look = trees, start, start
        self._spent = 0.0
        self._loop: _Loop | None = None
        self._text = ""

    def progress(self, frames: list[FrameType]) -> str:
        """Return how far the work is, or "". `frames` are the user's own, the outermost first."""
        now = time.monotonic()
        allowance = (now - self._start) * _SHARE_OF_TIME - self._spent
        if allowance > 0:
            before = time.thread_time()
            self._text = self._look(frames, now, allowance)
            self._last_look, self._spent = now, self._spent + time.thread_time() - before
        return self._text

    def _look(self, frames: list[FrameType], now: float, allowance: float) -> str:
        node, holders = next(self._running_loops(frames), (None, []))
        if node is None:
            self._loop = None
            return ""
        key = node, id(holders[-1])
        if self._loop is None or self._loop.key != key:
            self._loop = _Loop(node, key, self._last_look)
        may_search = hasattr(sys, "getallocatedblocks") and (
            sys.getallocatedblocks() * _SECONDS_PER_OBJECT < allowance
        )
        return self._loop.progress(holders, now, self._last_look, may_search)

    def _running_loops(self, frames: list[FrameType]) -> Iterator[tuple[Any, list[FrameType]]]:
        """Yield each loop that a frame is in, with the frames that hold its names."""
        for frame, inner in zip(frames[:_MAX_FRAMES], [*frames[1:], None]):
            line = frame.f_lineno or 0
            statements = self._trees.statements_at(frame.f_code.co_filename, line)
            scopes = [n for n, each in enumerate(statements) if isinstance(each, SCOPES)]
            for statement in statements[scopes[-1] + 1 if scopes else 0 :]:
                is_loop = isinstance(statement, (ast.For, ast.While))
                if is_loop and line <= statement.body[-1].end_lineno:
                    yield statement, [frame]
            for node in expressions_of(statements[-1]) if statements else ():
                if isinstance(node, COMPREHENSIONS) and holds(node, line):
                    # Before Python 3.12, each has a frame of its own. A generator always has.
                    has_frame = inner is not None and ".0" in inner.f_code.co_varnames
                    holders = [inner, frame] if inner and has_frame else [frame]
                    names, target = running_names_of(holders[0]), node.generators[0].target
                    if all(names.get(name, Unknown) is not Unknown for name in bound_in(target)):
                        yield node.generators[0], holders


class _Loop:
    """One loop, for as long as it is seen to run."""

    def __init__(self, node: Any, key: object, start: float) -> None:
        self._node, self.key, self._pace = node, key, Pace(start)
        self._iterators: list[Any] = []
        self._total: int | None = None
        self._has_fixed_total = True
        self._values: dict[str, str] = {}
        self._changing: dict[str, None] = {}
        self._assigned = {name for each in getattr(node, "body", ()) for name in _assigned_in(each)}

    def progress(
        self, frames: list[FrameType], now: float, last_look: float, may_search: bool
    ) -> str:
        with suppress(Unknown):
            if not isinstance(self._node, ast.While) and self._has_fixed_total:
                done, total, text = self._steps(frames, may_search)
                if not self._pace.is_continued_by(done):  # The loop has begun again.
                    self._pace, self._total = Pace(last_look), total
                # A list that grows while it is gone through has no known end.
                self._has_fixed_total, self._total = self._total in (None, total), total
                if self._has_fixed_total:
                    return text + self._pace.outlook(now, done, total)
        return self._changes(_scope_of(frames))

    def _steps(self, frames: list[FrameType], may_search: bool) -> tuple[int, int, str]:
        """Return the steps that are done, their total, and both in words. Raises Unknown."""
        target, source, zipped = _unwrapped(self._node.target, self._node.iter)
        scope = _scope_of(frames)
        limit = min(map(scope.length_of, zipped), default=None)
        names = {each.id for each in (*walk(target), *walk(source)) if isinstance(each, ast.Name)}
        with suppress(Unknown):
            steps, value = scope.value_of(source), scope.value_of(target)
            if type(steps) is range and type(value) is int and value in steps[:limit]:
                if not names.isdisjoint(self._assigned):  # Then these are not what the loop has.
                    raise Unknown
                return _in_range(source_of(target), value, steps[:limit])
        del scope  # The search is slow, and the solution may meanwhile want to free these values.
        if not (found := self._positions(target, frames)) and may_search:
            self._iterators = live_iterators()
            found = self._positions(target, frames)
        if len(found) != 1:
            raise Unknown
        [(done, total)] = found
        total = total if limit is None else min(total, limit)
        return done, total, f"{source_of(target)}: {done + 1:,} of {total:,}"

    def _positions(self, target: Any, frames: list[FrameType]) -> set[tuple[int, int]]:
        """Keep the iterators that gave what the target holds, and return how far they are."""
        held, found, kept = _scope_of(frames).value_of(target), set(), []
        for iterator in self._iterators:
            if (position := position_of(iterator)) and _is_unpacked(position[2], held, target):
                found.add(position[:2])
                kept.append(iterator)
        self._iterators = kept
        return found

    def _changes(self, scope: Scope) -> str:
        """Return the first few values in the loop that have been seen to change."""
        values: dict[str, str] = {}
        for name, value in _values_in(self._node, scope):
            if len(values) < _MAX_NAMES and name not in values and is_data(value):
                values[name] = described(value)
        changed = (name for name in values if self._values.get(name, values[name]) != values[name])
        self._changing.update(dict.fromkeys(changed))
        self._values = values
        shown = [f"{name} = {text}" for name, text in values.items() if name in self._changing]
        return ", ".join(shown[:_MAX_VALUES])


def _unwrapped(target: Any, source: Any) -> tuple[Any, Any, list[Any]]:
    """Return a loop's target and source without `enumerate`, `zip` and progress bars.

    The list has the other arguments of `zip`, which may end the loop sooner.
    """
    zipped = []
    while isinstance(source, ast.Call) and source.args:
        name = getattr(source.func, "id", getattr(source.func, "attr", ""))
        if name == "enumerate" and isinstance(target, ast.Tuple):
            target = target.elts[1]
        elif name == "zip" and isinstance(target, ast.Tuple):
            target = target.elts[0]
            zipped += source.args[1:]
        elif name not in _PROGRESS_BARS:
            break
        source = source.args[0]
    return target, source, zipped


def _assigned_in(node: Any) -> Iterator[str]:
    """Yield the names that the node assigns in its own frame."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    for child in children(node):
        if not (isinstance(node, _WITH_OWN_FRAME) and isinstance(child, ast.comprehension)):
            yield from _assigned_in(child)


def _values_in(loop: Any, scope: Scope) -> Iterator[tuple[str, Any]]:
    """Yield what the loop names, and then the attributes of the objects whose methods it calls."""
    for node in walk(loop):
        with suppress(Unknown):
            if isinstance(node, (ast.Name, ast.Attribute, ast.Subscript)):
                yield source_of(node), scope.value_of(node)
    for call in (node for node in walk(loop) if isinstance(node, ast.Call)):
        with suppress(Unknown):
            if isinstance(call.func, ast.Attribute) and is_data(
                owner := scope.value_of(call.func.value)
            ):
                for name, value in list(attributes_of(owner).items()):
                    yield f"{source_of(call.func.value)}.{name}", value


def _scope_of(frames: list[FrameType]) -> Scope:
    return Scope(*map(running_names_of, frames), frames[0].f_globals)


def _in_range(name: str, value: int, steps: range) -> tuple[int, int, str]:
    done, total = steps.index(value), steps.index(steps[-1]) + 1  # `len` has a limit
    counts_itself = steps.step == 1 and steps.start in (0, 1)
    text = f"{name} = {value:,}" + ("" if counts_itself else f", step {done + 1:,}")
    return done, total, f"{text} of {total:,}"


def _is_unpacked(item: Any, held: Any, target: Any) -> bool:
    """Return whether the target holds the item, or its pieces if it has several names."""
    if not isinstance(target, ast.Tuple):
        return item is held
    kind = next((each for each in (tuple, list) if issubclass(type(item), each)), None)
    pieces = list(kind.__iter__(item)) if kind else []
    return len(pieces) == len(held) and all(map(_is_unpacked, pieces, held, target.elts))
