"""Baselines: measurements that are saved under a name, to compare later ones with."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from aoc.bench.records import Machine, Measurement, Mode, Timing
from aoc.core import files, records
from aoc.core.case import CaseKind
from aoc.core.puzzle import Puzzle
from aoc.core.text import text_fingerprint
from aoc.errors import AocError, SetupError
from aoc.workspace.inputs import InputStore
from aoc.workspace.layout import Layout

PUBLISHED = "readme"
"""The baseline that holds what the README shows."""


class Baseline:
    """A named file of measurements.

    For each solution it holds one on the day's own input or examples, and one for each other input.
    """

    def __init__(self, workspace: Layout, name: str) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,99}", name):
            raise SetupError(
                f"`{name}` cannot name a baseline.", "Use letters, digits, dots and dashes."
            )
        self.name, self._workspace = name, workspace
        self.path = workspace.baselines / f"{name}.json"
        self.measurements = self._read()

    def find_comparable(
        self, new: Measurement, file_name: str
    ) -> tuple[Measurement | None, list[str]]:
        """Return the measurement to compare `new` with, if there is one, and notes for the user.

        The notes say how the conditions of the two differ, or why there is none.
        """
        name, saved = f"`{self.name}`", self._of_solution(new)
        if not saved:
            return None, [f"{name} has no timing of {file_name}."]
        fitting = [old for old in saved if old.sha256 == new.sha256]
        fitting += [old for old in saved if _is_same_kind_of_case(old, new)]
        if not fitting:
            case = _describe_case(saved[0])
            return None, [f"{name} has {file_name} only on {case}, so it was not compared."]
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

    def update(self, measurements: Sequence[Measurement]) -> list[Measurement]:
        """Store the measurements in place of older ones, and return those that were taken.

        An example's time is not taken where there is one on the day's own input.
        """
        with files.locked(self.path):
            self.measurements, taken = self._read(), []
            for new in measurements:
                older = [old for old in self._of_solution(new) if _is_same_slot(old, new)]
                if new.is_on_input or not any(old.is_own_input for old in older):
                    kept = [old for old in self.measurements if old not in older]
                    self.measurements = [*kept, _with_other_part(new, older)]
                    taken.append(new)
            if taken:
                self.measurements.sort(key=lambda each: (_key(each), not each.is_own_input))
                rows = list(map(as_record, self.measurements))
                records.save(self.path, {"measurements": rows}, private=False)
        return taken

    def _of_solution(self, new: Measurement) -> list[Measurement]:
        return [old for old in self.measurements if _key(old) == _key(new)]

    def _read(self) -> list[Measurement]:
        def build(record: dict[str, Any]) -> list[Measurement]:
            return [_measurement_from(self._migrated(row)) for row in record["measurements"]]

        return records.load(self.path, build, "Fix it, or move it away.") or []

    def _migrated(self, row: dict[str, Any]) -> dict[str, Any]:
        """Return the row with `own_input`, which version 1.0 did not store.

        The fingerprint tells whether an input was the day's own. With no input here to compare, it
        is taken for the day's own, as it most often is.
        """
        if "own_input" in row:
            return row
        is_own = row["case"] == CaseKind.INPUT
        if is_own and self.name != PUBLISHED:  # --readme takes no --input.
            puzzle = Puzzle(records.expect(row["year"], int), records.expect(row["day"], int))
            with suppress(AocError):
                text = InputStore(self._workspace).read(puzzle)
                is_own = text is None or text_fingerprint(text) == row["sha256"]
        return {**row, "own_input": is_own}


def baseline_names(workspace: Layout) -> list[str]:
    return [path.stem for path in sorted(workspace.baselines.glob("*.json"))]


def as_record(measurement: Measurement) -> dict[str, Any]:
    """Return the measurement as a baseline's file stores it."""
    year, day = measurement.puzzle or (0, 0)  # A file that is no day's is year 0, day 0.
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


def _key(measurement: Measurement) -> tuple[tuple[int, ...], str, str]:
    """Return what tells its solution from others."""
    return measurement.puzzle or (), measurement.variant or "", measurement.file or ""


def _is_same_slot(old: Measurement, new: Measurement) -> bool:
    return (old.is_on_own_case and new.is_on_own_case) or old.sha256 == new.sha256


def _with_other_part(new: Measurement, older: list[Measurement]) -> Measurement:
    """Return `new`. If it is of one part, add the other part's time where that was taken alike."""
    for old in older:
        is_alike = (old.sha256, old.machine, old.mode) == (new.sha256, new.machine, new.mode)
        if is_alike and new.is_partial and "both" not in old.timings:
            return new._replace(
                timings=dict(sorted({**old.timings, **new.timings}.items())),
                peak_bytes={**old.peak_bytes, **new.peak_bytes},
            )
    return new


def _measurement_from(row: dict[str, Any]) -> Measurement:
    def timing(stored: dict[str, Any]) -> Timing:
        figures = {field: records.expect_number(stored[field]) for field in Timing._fields}
        return Timing(rounds=int(figures.pop("rounds")), **figures)

    puzzle = Puzzle(records.expect(row["year"], int), records.expect(row["day"], int))
    import_ns, peaks = row.get("import_ns"), row.get("peak_bytes_by_phase", {})
    return Measurement(
        puzzle=puzzle if puzzle.year else None,
        variant=records.expect(row["variant"] or "", str) or None,
        case=records.expect(row["case"], str),
        sha256=records.expect(row["sha256"], str),
        machine=Machine(*(records.expect(row["machine"][field], str) for field in Machine._fields)),
        at=records.expect_number(row["at"]),
        timings={phase: timing(figures) for phase, figures in row["timings"].items()},
        is_own_input=records.expect(row["own_input"], bool),
        mode=Mode(row.get("mode", Mode.CLEAN)),
        import_ns=None if import_ns is None else records.expect_number(import_ns),
        peak_bytes={phase: int(records.expect_number(size)) for phase, size in peaks.items()},
        timed=records.expect(row.get("timed", "part"), str),
        file=records.expect(row.get("file") or "", str) or None,
    )


def _is_same_kind_of_case(old: Measurement, new: Measurement) -> bool:
    return (old.is_own_input and new.is_own_input) or not (old.is_on_input or new.is_on_input)


def _describe_case(measurement: Measurement) -> str:
    if measurement.is_own_input:
        return "the day's own input"
    return "another input" if measurement.is_on_input else measurement.case
