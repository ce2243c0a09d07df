"""Baselines: measurements that are saved under a name, to compare later ones with."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from aoc.bench.records import Machine, Measurement, Mode, Timing
from aoc.core import files, records
from aoc.core.case import CaseKind
from aoc.core.puzzle import Puzzle
from aoc.core.text import text_fingerprint
from aoc.errors import AocError, SetupError, suggest
from aoc.workspace.inputs import InputStore
from aoc.workspace.layout import Layout

PUBLISHED = "readme"
"""The baseline that holds what the README shows."""


class Baseline:
    """For each solution it holds one timing of the day, and one for each other input."""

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

    def of_same_solution(self, new: Measurement) -> list[Measurement]:
        return [old for old in self.measurements if _solution_of(old) == _solution_of(new)]

    def update(self, measurements: Sequence[Measurement]) -> list[Measurement]:
        """Replace what was measured, and keep the rest. Returns those that were taken.

        An example's time is not taken where there is one of the day's own input.
        """
        with files.locked(self.path):
            self.measurements, taken = self._read(), []
            for new in measurements:
                rivals = [old for old in self.of_same_solution(new) if _takes_same_place(old, new)]
                if new.is_on_input or not any(old.is_own_input for old in rivals):
                    kept = [old for old in self.measurements if old not in rivals]
                    self.measurements = [*kept, _with_other_part(new, rivals)]
                    taken.append(new)
            if taken:
                self.measurements.sort(key=lambda each: (_solution_of(each), not each.is_own_input))
                rows = list(map(as_record, self.measurements))
                records.save(self.path, {"measurements": rows}, private=False)
        return taken

    def _read(self) -> list[Measurement]:
        def build(record: dict[str, Any]) -> list[Measurement]:
            return [_measurement_from(self._migrated(row)) for row in record["measurements"]]

        return records.load(self.path, build, "Mend it, or move it away.") or []

    def _migrated(self, row: dict[str, Any]) -> dict[str, Any]:
        """Version 1.0 called every input `input`, so only the hash tells the day's own.

        With no input here to compare, it is taken for the day's own, as it most often is.
        """
        if "own_input" in row:
            return row
        is_own = row["case"] == CaseKind.INPUT
        if is_own and self.name != PUBLISHED:  # --readme takes no --input
            puzzle = Puzzle(records.expect(row["year"], int), records.expect(row["day"], int))
            with suppress(AocError):
                text = InputStore(self._workspace).read(puzzle)
                is_own = text is None or text_fingerprint(text) == row["sha256"]
        return {**row, "own_input": is_own}


class Kept(NamedTuple):
    baseline: Baseline | None
    """The one that --save named, if anything went into it."""
    published: list[Path]
    notes: list[str]


def baseline_names(workspace: Layout) -> list[str]:
    return [path.stem for path in sorted(workspace.baselines.glob("*.json"))]


def as_record(measurement: Measurement) -> dict[str, Any]:
    year, day = measurement.puzzle or (0, 0)  # as a file that is no day's is stored
    return {
        "year": year,
        "day": day,
        "variant": measurement.variant,
        "file": measurement.file,
        "case": measurement.case,
        "own_input": measurement.is_own_input,
        "sha256": measurement.sha256,
        "machine": measurement.machine._asdict(),
        "mode": measurement.mode,
        "timed": measurement.timed,
        "at": measurement.at,
        "import_ns": measurement.import_ns,
        "timings": {phase: timing._asdict() for phase, timing in measurement.timings.items()},
        "peak_bytes_by_phase": dict(measurement.peak_bytes),
    }


def _solution_of(measurement: Measurement) -> tuple[tuple[int, ...], str, str]:
    return measurement.puzzle or (), measurement.variant or "", measurement.file or ""


def _takes_same_place(old: Measurement, new: Measurement) -> bool:
    are_the_days = all(each.is_own_input or not each.is_on_input for each in (old, new))
    return are_the_days or old.sha256 == new.sha256


def _with_other_part(new: Measurement, rivals: list[Measurement]) -> Measurement:
    """Timing the file of one part leaves the other part's time, if that was taken alike."""
    for old in rivals:
        is_alike = (old.sha256, old.machine, old.mode) == (new.sha256, new.machine, new.mode)
        if is_alike and new.is_partial and "both" not in old.timings:
            return new._replace(
                timings=dict(sorted({**old.timings, **new.timings}.items())),
                peak_bytes={**old.peak_bytes, **new.peak_bytes},
            )
    return new


def _measurement_from(row: dict[str, Any]) -> Measurement:
    def timing(figures: dict[str, Any]) -> Timing:
        median, q1, q3, least, most, rounds = (
            records.expect_number(figures[field]) for field in Timing._fields
        )
        return Timing(median, q1, q3, least, most, int(rounds))

    puzzle = Puzzle(records.expect(row["year"], int), records.expect(row["day"], int))
    import_ns, peaks = row.get("import_ns"), row.get("peak_bytes_by_phase", {})
    return Measurement(
        puzzle if puzzle.year else None,
        records.expect(row["variant"] or "", str) or None,
        records.expect(row["case"], str),
        records.expect(row["sha256"], str),
        Machine(*(records.expect(row["machine"][field], str) for field in Machine._fields)),
        records.expect_number(row["at"]),
        {phase: timing(figures) for phase, figures in row["timings"].items()},
        records.expect(row["own_input"], bool),
        Mode(row.get("mode", Mode.CLEAN)),
        None if import_ns is None else records.expect_number(import_ns),
        {phase: int(records.expect_number(size)) for phase, size in peaks.items()},
        records.expect(row.get("timed", "part"), str),
        records.expect(row.get("file") or "", str) or None,
    )


def counterpart(
    baseline: Baseline, new: Measurement, file_name: str
) -> tuple[Measurement | None, list[str]]:
    """With notes on how the two differ, or on why there is none."""
    name, saved = f"`{baseline.name}`", baseline.of_same_solution(new)
    if not saved:
        return None, [f"{name} has no timing of {file_name}."]
    fitting = [old for old in saved if old.sha256 == new.sha256]
    fitting += [old for old in saved if _is_same_kind_of_case(old, new)]
    if not fitting:
        return None, [
            f"{name} has {file_name} only on {_case_of(saved[0])}, so it was not compared."
        ]
    old = fitting[0]
    if old.mode != new.mode:
        how = "with" if old.mode == Mode.WARM else "without"
        return None, [f"{name} has {file_name} only {how} --warm, so it was not compared."]
    if not old.timings.keys() & new.timings.keys():
        return None, [f"{name} has other parts of {file_name}, so it was not compared."]
    notes = []
    if old.sha256 != new.sha256:
        notes.append(f"{name} was measured on another input.")
    if (old.machine.cpu, old.machine.system) != (new.machine.cpu, new.machine.system):
        notes.append(f"{name} was measured on another machine: {old.machine}.")
    elif old.machine.python != new.machine.python:
        notes.append(
            f"{name} was measured with another Python: {old.machine.python}, "
            f"and not {new.machine.python}."
        )
    return old, notes


def _is_same_kind_of_case(old: Measurement, new: Measurement) -> bool:
    return (old.is_own_input and new.is_own_input) or not (old.is_on_input or new.is_on_input)


def _case_of(measurement: Measurement) -> str:
    if measurement.is_own_input:
        return "the day's own input"
    return "another input" if measurement.is_on_input else measurement.case
