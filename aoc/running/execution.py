"""Calling a day's functions in this process, each from a clean start."""

import gc
import sys
from collections.abc import Callable, Mapping
from functools import partial
from time import perf_counter_ns
from typing import Any, NamedTuple, TypeVar

from aoc.protocol import Day, check_day, declared
from aoc.puzzles.answer import Answer, answer_of
from aoc.running.importing import Importer
from aoc.running.limits import lift_limits

PHASES = ("parse", "part1", "part2")
T = TypeVar("T")


def with_parse(by_part: dict[str, T]) -> dict[str, T]:
    """`parse` is measured on whatever the first of the parts is measured on."""
    return {"parse": next(iter(by_part.values())), **by_part} if by_part else {}


class Outcome(NamedTuple):
    """What came of one part. With neither an answer nor an error, it is unsolved."""

    answer: Answer | None = None
    parse_ns: int | None = None
    part_ns: int | None = None
    error: str | None = None
    unused_params: tuple[str, ...] = ()


class Solution:
    """One day module under an entered importer."""

    def __init__(self, importer: Importer, name: str) -> None:
        self.importer, self.name = importer, name
        self._untouched: Day | None = None

    def load(self) -> list[str]:
        """Import and check the module. Returns the phases that it has."""
        self._untouched = self._fresh()
        return [phase for phase in PHASES if hasattr(self._untouched, phase)]

    def prepare(self, phase: str, text: str, params: Mapping[str, Any]) -> Callable[[], object]:
        """A call of `phase` with all that comes before it done."""
        day = self._fresh()
        parse = _bound(day, "parse", params)
        argument = parse(text) if parse and phase != "parse" else text
        function = _bound(day, phase, params)
        assert function is not None
        return partial(function, argument)

    def run(self, part: int, text: str, params: Mapping[str, Any]) -> Outcome:
        """Time parse and one part. Whatever they raise is the outcome's error."""
        parse_ns = part_ns = None
        phase = f"part{part}"
        try:
            day = self._fresh()
            parse, solve = _bound(day, "parse", params), _bound(day, phase, params)
            if solve is None:
                return Outcome()
            parsed: object = text
            if parse:
                parsed, parse_ns = _timed(parse, text)
            value, part_ns = _timed(solve, parsed)
            lift_limits()
            answer = None if value is None else answer_of(value)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return Outcome(None, parse_ns, part_ns, self.describe(error, phase))
        functions = [getattr(day, name) for name in PHASES if hasattr(day, name)]
        used = {name for function in functions for name in declared(function, dict(params))}
        return Outcome(answer, parse_ns, part_ns, None, tuple(sorted(params.keys() - used)))

    def describe(self, error: BaseException, phase: str = "") -> str:
        from aoc.running.failures import describe

        return describe(error, self.importer, self.name, phase)

    def _fresh(self) -> Day:
        day, self._untouched = self._untouched, None
        if day is None:
            lift_limits()
            if multiprocessing := sys.modules.get("multiprocessing"):
                multiprocessing.set_start_method(None, force=True)  # it may be set only once
            day = check_day(self.importer.fresh(self.name))
        gc.collect()  # or the last part's garbage would be collected on this one's time
        return day


def _bound(day: Day, phase: str, params: Mapping[str, Any]) -> Callable[[Any], object] | None:
    function: Callable[..., object] | None = getattr(day, phase, None)
    if function is None or not (wanted := declared(function, dict(params))):
        return function

    from copy import deepcopy

    return partial(function, **deepcopy(wanted))


def _timed(function: Callable[[Any], object], argument: object) -> tuple[object, int]:
    start = perf_counter_ns()
    value = function(argument)
    return value, perf_counter_ns() - start
