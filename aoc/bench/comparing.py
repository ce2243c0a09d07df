"""Finding the saved measurement that a new one can fairly be compared with."""

from aoc.bench.baselines import Baseline
from aoc.bench.timings import Measurement, Mode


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
