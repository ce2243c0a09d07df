"""The JSON of `aoc bench`, whose keys are public."""

from collections.abc import Sequence
from typing import Any

from aoc.bench.baselines import as_record
from aoc.bench.entrant import Entrant
from aoc.bench.race import Race
from aoc.bench.timings import Machine
from aoc.bench.total import Total
from aoc.workspace.solution import NO_PUZZLE


def as_json(
    machine: Machine, races: Sequence[Race], total: Total, notes: list[str]
) -> dict[str, Any]:
    pythons = {each.machine.python for race in races for each in race.measurements}
    if len(pythons) == 1:  # which after a fallback is not the one that was chosen
        machine = machine._replace(python=pythons.pop())
    return {
        "machine": machine._asdict(),
        "total_ns": total.ns if total.days else None,
        "results": [_result(entrant, total) for race in races for entrant in race.entrants],
        "notes": list(dict.fromkeys([*(note for race in races for note in race.notes), *notes])),
    }


def _result(entrant: Entrant, total: Total) -> dict[str, Any]:
    solution, measurement, before = entrant.solution, entrant.measurement, entrant.before
    faults = [f"{result.task}: {result.fault()}" for result in entrant.failures]
    record, python = as_record(measurement) if measurement else {}, entrant.python
    year, day = (None, None) if solution.puzzle == NO_PUZZLE else solution.puzzle
    return {
        "year": year,
        "day": day,
        "variant": solution.variant,
        "status": "failed" if entrant.failed else "measured" if measurement else "unsolved",
        "rank": entrant.rank,
        **{key: record.get(key) for key in ("case", "own_input", "mode", "timed", "import_ns")},
        "total_ns": measurement.total_ns if measurement else None,
        "counted_ns": measurement.counted_ns if measurement else None,
        "share": total.fraction_of(measurement) if measurement else None,
        "peak_bytes": max(measurement.peak_bytes.values(), default=None) if measurement else None,
        "peak_bytes_by_phase": record.get("peak_bytes_by_phase", {}),
        "python": str(python) if python else None,
        "python_path": python.path if python else None,
        "timings": record.get("timings", {}),
        "changes": {
            phase: {"baseline_ns": before.median_ns(phase), "verdict": change}
            for phase, change in entrant.changes.items()
            if before
        },
        "error": "\n".join([*faults, *entrant.faults]) or None,
    }
