"""`aoc run --profile`: where the user's code spends its time."""

from typing import NamedTuple

from aoc.actions.checking import DayReport
from aoc.running.results import Task
from aoc.running.runner import Runner
from aoc.storage.text import shown


class Hotspot(NamedTuple):
    function: str
    place: str
    calls: int
    own_ns: int
    """In the function itself, with the built-ins and libraries that it calls."""
    total_ns: int


class Profile(NamedTuple):
    case: str
    phase: str
    hotspots: list[Hotspot]
    """The costliest first."""


def profile_day(runner: Runner, report: DayReport) -> list[Profile]:
    """Each phase, on the last case that it answered.

    It is a run of its own, because the profiler would distort the times in the report.
    """
    tasks: dict[str, Task] = {}
    for result in {r.task.part: r for r in report.results if r.answer is not None}.values():
        program = runner.program(report.solution, result.task.part or 1)
        if result.outcome.parse_ns is not None:
            tasks.setdefault("parse", result.task)
        if program and result.task.part:
            tasks.setdefault(program.phase_of(result.task.part), result.task)
    return [_profile(runner, task, phase) for phase, task in tasks.items()]


def _profile(runner: Runner, task: Task, phase: str) -> Profile:
    program = runner.program(task.solution, task.part or 1)
    assert program is not None
    assert task.case is not None
    hotspots = [
        Hotspot(
            row["name"].replace(".<locals>", ""),
            f"{shown(row['file'])}:{row['line']}",
            row["calls"],
            row["own_ns"],
            row["total_ns"],
        )
        for row in runner.do("profile", task, program, phase=phase).reply.get("functions", [])
    ]
    return Profile(task.case.label, phase, sorted(hotspots, key=lambda each: -each.own_ns))
