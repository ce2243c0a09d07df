"""The time of many days together."""

from collections.abc import Iterable
from typing import NamedTuple

from aoc.bench.timings import Measurement
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.units import counted


class Total(NamedTuple):
    days: list[Measurement]
    """Each day's fastest solution. Examples count only if no day was timed on an input."""

    @property
    def ns(self) -> float:
        return sum(day.counted_ns for day in self.days)

    @property
    def scope(self) -> str:
        """`25 days`, or `3 days, on examples`."""
        is_on_input = all(day.is_on_input for day in self.days)
        return counted(len(self.days), "day") + ("" if is_on_input else ", on examples")

    def fraction_of(self, measurement: Measurement) -> float | None:
        """None, if it is not part of the total."""
        return measurement.counted_ns / (self.ns or 1) if measurement in self.days else None

    def share_of(self, measurement: Measurement) -> str:
        """`12%`, or nothing if it is not part of the total."""
        fraction = self.fraction_of(measurement)
        if fraction is None:
            return ""
        return f"{fraction:.1%}" if fraction < 0.0995 else f"{fraction:.0%}"


def total_of(measurements: Iterable[Measurement]) -> Total:
    ranked = sorted(measurements, key=lambda each: (each.puzzle, each.counted_ns))
    fastest: dict[Puzzle, Measurement] = {}
    for measurement in [each for each in ranked if each.is_on_input] or ranked:
        fastest.setdefault(measurement.puzzle, measurement)
    return Total(list(fastest.values()))
