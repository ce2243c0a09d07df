"""Saved measurements, by name."""

import re
from collections.abc import Sequence
from typing import Any

from aoc.bench.timings import Machine, Measurement, Timing
from aoc.errors import SetupError, suggest
from aoc.puzzles.calendar import Puzzle
from aoc.storage import records
from aoc.workspace.layout import Layout

PUBLISHED = "readme"
"""The baseline that holds what the README shows."""


class Baseline:
    def __init__(self, workspace: Layout, name: str) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,99}", name):
            raise SetupError(
                f"`{name}` cannot name a baseline.", "Use letters, digits, dots and dashes."
            )
        self.name, self._workspace = name, workspace
        self.path = workspace.baselines / f"{name}.json"
        self.measurements = self._read()

    def require_saved(self) -> "Baseline":
        if not self.path.exists():
            names = baseline_names(self._workspace)
            remedy = suggest(self.name, names) if names else f"Save it with `--save {self.name}`."
            raise SetupError(f"There is no baseline `{self.name}`.", remedy)
        return self

    def find(self, puzzle: Puzzle, variant: str | None) -> Measurement | None:
        return next(
            (m for m in self.measurements if (m.puzzle, m.variant) == (puzzle, variant)), None
        )

    def update(self, measurements: Sequence[Measurement]) -> None:
        """Replace the modules that were measured, and keep the others."""
        measured = {(new.puzzle, new.variant) for new in measurements}
        kept = [old for old in self._read() if (old.puzzle, old.variant) not in measured]
        self.measurements = sorted(
            [*kept, *measurements], key=lambda m: (m.puzzle, m.variant or "")
        )
        records.save(
            self.path, {"measurements": list(map(as_record, self.measurements))}, private=False
        )

    def _read(self) -> list[Measurement]:
        return records.load(self.path, _measurements_from, "Mend it, or move it away.") or []


def baseline_names(workspace: Layout) -> list[str]:
    return [path.stem for path in sorted(workspace.baselines.glob("*.json"))]


def as_record(measurement: Measurement) -> dict[str, Any]:
    return {
        **measurement.puzzle._asdict(),
        "variant": measurement.variant,
        "case": measurement.case,
        "sha256": measurement.sha256,
        "machine": measurement.machine._asdict(),
        "at": measurement.at,
        "timings": {phase: timing._asdict() for phase, timing in measurement.timings.items()},
    }


def _measurements_from(record: dict[str, Any]) -> list[Measurement]:
    def timing(row: dict[str, Any]) -> Timing:
        median, q1, q3, least, most, rounds = (
            records.expect_number(row[f]) for f in Timing._fields
        )
        return Timing(median, q1, q3, least, most, int(rounds))

    return [
        Measurement(
            Puzzle(records.expect(row["year"], int), records.expect(row["day"], int)),
            row["variant"] and records.expect(row["variant"], str),
            records.expect(row["case"], str),
            records.expect(row["sha256"], str),
            Machine(*(records.expect(row["machine"][field], str) for field in Machine._fields)),
            records.expect_number(row["at"]),
            {phase: timing(figures) for phase, figures in row["timings"].items()},
        )
        for row in record["measurements"]
    ]
