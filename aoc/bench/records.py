"""Timings as plain records, how two of them compare, and the total of many days."""

import platform
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from aoc.core.case import CaseKind
from aoc.core.formatting import pluralize
from aoc.core.puzzle import Puzzle
from aoc.engine.versions import output_of

_MIN_CHANGE_NS = 2000
_MIN_IMPORT_NS = 300_000
"""The time from which an import counts. Definitions alone take much less."""


class Timing(NamedTuple):
    """pytest-benchmark's statistics for one phase."""

    median_ns: float
    q1_ns: float
    q3_ns: float
    min_ns: float
    max_ns: float
    rounds: int


class Machine(NamedTuple):
    """The Python and the computer that a measurement was taken on."""

    python: str
    """The Python, which is empty for a command."""
    cpu: str
    system: str

    def __str__(self) -> str:
        computer = f"{self.cpu} ({self.system})"
        return f"{self.python} on {computer}" if self.python else computer


def processor_name() -> str:
    """Return the CPU's name as its maker gives it, or else its architecture."""
    name = ""
    with suppress(OSError):
        if sys.platform == "win32":
            import winreg

            path = r"HARDWARE\DESCRIPTION\System\CentralProcessor\0"
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, path) as key:
                name = winreg.QueryValueEx(key, "ProcessorNameString")[0]
        elif sys.platform == "darwin":
            name = output_of("/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string")
        else:
            lines = Path("/proc/cpuinfo").read_text(errors="replace").splitlines()
            name = next((x.partition(":")[2] for x in lines if x.startswith("model name")), "")
    return name.strip() or platform.machine()


class Mode(StrEnum):
    """The way in which rounds treat the solution's import."""

    CLEAN = "clean"
    """Every round imports the solution afresh."""
    WARM = "warm"
    """Rounds share one import."""


class Measurement(NamedTuple):
    """One solution's timings."""

    puzzle: Puzzle | None
    variant: str | None
    case: str
    """The label of what was measured: `input`, or the examples' labels."""
    sha256: str
    machine: Machine
    at: float
    timings: Mapping[str, Timing]
    """The timing of each phase: `parse`, `part1`, `part2`, or `both` if one run gives the two."""
    is_own_input: bool = False
    """Whether it is of the day's own input, and not of an example or of what --input named."""
    mode: Mode = Mode.CLEAN
    import_ns: float | None = None
    """The time of the top level of the user's modules. Version 1.0 did not measure it."""
    peak_bytes: Mapping[str, int] = {}
    """The peak memory of each phase but `parse`, which is included in each part's."""
    timed: str = "part"
    """The unit that was timed: a `part`, `both` parts in one call, or a whole `script` or such."""
    file: str | None = None
    """The path of a solution that is not one of the workspace's days."""
    is_partial: bool = False
    """Whether only one part was asked for, by its file. That is not stored."""

    @property
    def is_on_input(self) -> bool:
        return self.case.startswith(CaseKind.INPUT)

    @property
    def is_on_own_case(self) -> bool:
        """Whether it is of the day's own input or examples, and not of some other input."""
        return self.is_own_input or not self.is_on_input

    @property
    def total_ns(self) -> float:
        return sum(timing.median_ns for timing in self.timings.values())

    @property
    def counted_import_ns(self) -> float:
        """The import's time if it is long enough to hide some of the work, or else 0."""
        return self.import_ns if self.import_ns and self.import_ns >= _MIN_IMPORT_NS else 0

    @property
    def counted_ns(self) -> float:
        """The time that it is ranked by, and that counts towards a year's total."""
        return self.total_ns + self.counted_import_ns

    def median_ns(self, phase: str) -> float:
        """Return the median time of a phase, which may also be `import`."""
        return (self.import_ns or 0) if phase == "import" else self.timings[phase].median_ns


class Change(StrEnum):
    """The verdict on a new timing beside a baseline's."""

    SLOWER = "slower"
    FASTER = "faster"
    NOISE = "noise"


def change_between(old: Timing, new: Timing, threshold: float) -> Change:
    """Return the verdict on `new`. `threshold` is a fraction: 0.1 lets a tenth pass."""
    if _clearly_above(new, old, threshold):
        return Change.SLOWER
    return Change.FASTER if _clearly_above(old, new, threshold) else Change.NOISE


def _clearly_above(upper: Timing, lower: Timing, threshold: float) -> bool:
    # A busy machine adds time to some rounds, but slower code adds it to the best round too.
    return (
        upper.median_ns > lower.median_ns * (1 + threshold)
        and upper.min_ns > lower.min_ns * (1 + threshold)
        and upper.q1_ns > lower.q3_ns
        and upper.median_ns - lower.median_ns > _MIN_CHANGE_NS
    )


def import_change(old: Measurement, new: Measurement, threshold: float) -> Change | None:
    """Return the verdict on the import, or None unless both have its time and one of those counts.

    An import has few rounds, so it has to change by the threshold's share of the whole solution.
    """
    if old.import_ns is None or new.import_ns is None or new.is_partial:
        return None
    if not (old.counted_import_ns or new.counted_import_ns):
        return None
    least = max(_MIN_IMPORT_NS, threshold * min(old.counted_ns, new.counted_ns))
    if abs(new.import_ns - old.import_ns) <= least:
        return Change.NOISE
    return Change.SLOWER if new.import_ns > old.import_ns else Change.FASTER


class Total(NamedTuple):
    """The sum of the days' times."""

    days: list[Measurement]
    """Each day's fastest solution. Examples count only if no day was timed on an input."""

    @property
    def ns(self) -> float:
        return sum(day.counted_ns for day in self.days)

    @property
    def scope(self) -> str:
        """The extent of the total in words, such as `25 days` or `3 days, on examples`."""
        is_on_input = all(day.is_on_input for day in self.days)
        return pluralize(len(self.days), "day") + ("" if is_on_input else ", on examples")

    def fraction_of(self, measurement: Measurement) -> float | None:
        """Return the measurement's fraction of the total, or None if it is not part of it."""
        return measurement.counted_ns / (self.ns or 1) if measurement in self.days else None

    def share_of(self, measurement: Measurement) -> str:
        """Return that fraction as a percentage, such as `12%`, or else an empty string."""
        fraction = self.fraction_of(measurement)
        if fraction is None:
            return ""
        return f"{fraction:.1%}" if fraction < 0.0995 else f"{fraction:.0%}"


def total_of(measurements: Iterable[Measurement]) -> Total:
    ranked = sorted(measurements, key=lambda each: (each.puzzle or (), each.counted_ns))
    fastest: dict[Puzzle | None, Measurement] = {}
    for measurement in [each for each in ranked if each.is_on_input] or ranked:
        fastest.setdefault(measurement.puzzle, measurement)
    return Total(list(fastest.values()))
