"""The job of loading a solution for a person to look into."""

from aoc.core.case import Case
from aoc.core.puzzle import PARTS
from aoc.engine.day import job_fields, omitted_from_copy
from aoc.engine.origins import Origins
from aoc.engine.results import Task
from aoc.engine.runner import Runner
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.worker.wire import Message


def job_for(runner: Runner, solution: Solution, case: Case, part: int | None) -> Message:
    """Return the job that loads `solution` on `case`, for `aoc repl` and `aoc.load`.

    The job may name a copy of the workspace, which lasts until the runner's workers are closed.
    If `part` is None, the solution's first file is used. Raises SetupError if there is no such
    file, or if the solution has its input inline and another case was asked for.
    """
    programs = (runner.program(solution, each) for each in ([part] if part else PARTS))
    program = next(filter(None, programs), None)
    if program is None:
        raise SetupError(f"{solution} has no file for part {part}.", "Leave out --part.")
    program.spec["puzzle"] = list(solution.puzzle)
    if not program.may_open_input:
        return job_fields(case, program, {})
    task = Task(solution, case, program.parts[0])
    trial = runner.find_route(task, program)
    is_unread = trial.job.has_succeeded and not trial.job.has_read_input
    if not case.is_own and (program.holds_input or (program.seems_inline and is_unread)):
        raise SetupError(
            f"{solution} holds its input, so it cannot be given another text.",
            "Load it with the day's own input.",
        )
    stager = runner.pool.stager()
    route = stager.route_for(program)
    omitted = omitted_from_copy(program, Origins(runner.state).read(), runner.state)
    return job_fields(
        case, program, stager.stage(task, program, route, omitted).files, route.folder
    )
