"""Having a worker time one phase over many rounds."""

from collections.abc import Sequence

from aoc.puzzles.case import Case
from aoc.running.outcomes import outcomes_of
from aoc.running.results import Outcome, Result, Task
from aoc.running.runner import Runner
from aoc.workspace.solution import Solution


def cases_to_time(
    runner: Runner, solution: Solution, cases: Sequence[Case], parts: Sequence[int]
) -> dict[str, Task]:
    """By phase: the first of the cases that each part can be timed on."""
    tasks: dict[str, Task] = {}
    for part in parts:
        fitting = (case for case in cases if not case.is_example or part in case.expected)
        case, program = next(fitting, None), runner.program(solution, part)
        if case and program:
            if not program.is_script:
                tasks.setdefault("parse", Task(solution, case, part))
            tasks.setdefault(program.phase_of(part), Task(solution, case, part))
    return tasks


def sample(
    runner: Runner, task: Task, phase: str, budget: float, least_rounds: int
) -> tuple[list[int], list[Result]]:
    """The rounds' times in nanoseconds, and what the last round gave for each part."""
    solution, case, part = task
    assert case is not None
    program = runner.program(solution, part or 1)
    assert program is not None
    done = runner.do("sample", task, program, phase=phase, budget=budget, least_rounds=least_rounds)
    samples = done.reply.get("samples_ns", [])
    if phase == "parse":
        return samples, [Result(task, Outcome(failure=done.failure))] if done.failure else []
    outcomes = outcomes_of(done.job, program, phase, done.failure, case.is_own)
    return samples, [Result(Task(solution, case, n), outcome) for n, outcome in outcomes.items()]
