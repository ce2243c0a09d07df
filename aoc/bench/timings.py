"""Timings as plain records, and how two of them compare."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from aoc.puzzles.calendar import Puzzle

_SMALLEST_CHANGE_NS = 2000


class Timing(NamedTuple):
    """pytest-benchmark's statistics for one phase."""

    median_ns: float
    q1_ns: float
    q3_ns: float
    min_ns: float
    max_ns: float
    rounds: int


class Machine(NamedTuple):
    python: str
    cpu: str
    system: str

    def __str__(self) -> str:
        return f"{self.python} on {self.cpu} ({self.system})"


class Measurement(NamedTuple):
    """One module's timings."""

    puzzle: Puzzle
    variant: str | None
    case: str
    """What was measured: `input`, or the examples' labels."""
    sha256: str
    machine: Machine
    at: float
    timings: Mapping[str, Timing]

    @property
    def total_ns(self) -> float:
        return sum(timing.median_ns for timing in self.timings.values())


class Change(StrEnum):
    SLOWER = "slower"
    FASTER = "faster"
    NOISE = "noise"


def change_between(old: Timing, new: Timing, threshold: float) -> Change:
    """`threshold` is a fraction: 0.1 lets a tenth pass."""
    if _clearly_above(new, old, threshold):
        return Change.SLOWER
    return Change.FASTER if _clearly_above(old, new, threshold) else Change.NOISE


def _clearly_above(upper: Timing, lower: Timing, threshold: float) -> bool:
    # A busy machine adds time to some rounds, but slower code adds it to the best round too.
    return (
        upper.median_ns > lower.median_ns * (1 + threshold)
        and upper.min_ns > lower.min_ns * (1 + threshold)
        and upper.q1_ns > lower.q3_ns
        and upper.median_ns - lower.median_ns > _SMALLEST_CHANGE_NS
    )
