"""`aoc view`: a part's frames in the player, as text, or as a GIF."""

import sys
import time
from pathlib import Path
from subprocess import DEVNULL
from typing import Annotated

import typer

from aoc.core.case import Case, CaseKind
from aoc.core.formatting import display_path, format_bytes
from aoc.engine.cases import CaseFilter, one_case
from aoc.engine.context import Context
from aoc.engine.pool import WorkerPool
from aoc.engine.results import Task
from aoc.engine.runner import Runner
from aoc.engine.selection import select_solution
from aoc.errors import FAILED, OK, SetupError, contradiction
from aoc.registry.solution import Solution
from aoc.terminal import flags, options
from aoc.terminal.results import explain_failure, verdict
from aoc.terminal.screen import Screen, dim
from aoc.view.film import Film
from aoc.view.filming import Filming
from aoc.view.playing import no_frames, play_live, require_terminal

_SECONDS_AFTER_FRAME = 2.0
"""How long `--frame` lets the part run on, since later frames may widen the area of all."""


def command(
    call: typer.Context,
    day: options.Day = None,
    year: options.Year = None,
    part: Annotated[
        int | None,
        typer.Option("--part", "-p", min=1, max=2, metavar="1|2", help="Default: the one due."),
    ] = None,
    example: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Use this example, not the input.")
    ] = None,
    given: options.Input = None,
    params: options.Params = None,
    variant: options.Variant = None,
    python: options.Python = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop the part then. Default: never.")
    ] = None,
    frame: Annotated[
        int | None, typer.Option(metavar="N", help="Print this frame; -1 is the last.")
    ] = None,
    gif: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the frames as an animation.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option("--seconds", metavar="SECONDS", help="The animation's length.")
    ] = None,
) -> int:
    """Play the grids that a part gives to `show`, or prints.

    \b
    Examples:
      aoc view 14
      aoc view 14 --example 1 --frame -1
      aoc view 14 --part 2 --gif sand.gif --seconds 8
    """
    screen, context = options.begin(call, day, python=python)
    _check_output(screen, frame, gif, seconds)
    selection = select_solution(context, day, year, variant, any_file=bool(given))
    [solution] = selection.solutions
    wanted = flags.case_filter(screen, [given] if given else None, example=example)
    wanted = flags.with_params(wanted, params)
    case = one_case(context, solution, example, wanted.given)
    part = part or selection.part or _due_part(context, solution, case)
    task = Task(solution, _with_params(case, wanted), part)
    limits = flags.run_options(timeout, None, None, has_keyboard=False, keeps_output=True)
    screen.conclude(context.notes.take())
    with WorkerPool(stdin=DEVNULL) as pool:  # The solution must not read the player's keys.
        runner = Runner(context, options=limits, pool=pool)
        flags.require_functions(runner, solution, wanted)
        if frame is not None:
            filming = _film_up_to(screen, runner, task, frame)
        elif gif:
            with Filming(runner, task) as filming:
                filming.wait(screen)
        else:
            filming = play_live(screen, runner, task)
        exit_code = _conclude(screen, context, filming, is_text=frame is not None)
        if filming.film.frames and frame is not None:
            _print_frame(screen, runner, filming, frame)
        elif filming.film.frames and gif:
            _write_gif(screen, filming.film, gif.expanduser(), seconds)
    return exit_code


def _check_output(
    screen: Screen, frame: int | None, gif: Path | None, seconds: float | None
) -> None:
    """Raise SetupError now for anything that would keep the frames from being shown."""
    if frame is not None and gif:
        raise contradiction("--frame", "--gif")
    if frame == 0:
        raise SetupError("There is no frame 0.", "Count from 1, or from -1 for the last.")
    if seconds is not None and not gif:
        raise SetupError("--seconds is the length of a GIF.", "Add `--gif FILE`.")
    if gif:
        from aoc.view.gif import MAX_SECONDS, MIN_SECONDS, require_ours

        if seconds is not None and not MIN_SECONDS <= seconds <= MAX_SECONDS:
            remedy = f"Give a number from {MIN_SECONDS} to {MAX_SECONDS}."
            raise SetupError(f"--seconds cannot be {seconds:g}.", remedy)
        require_ours(gif.expanduser())
    elif frame is None:
        require_terminal(screen)


def _due_part(context: Context, solution: Solution, case: Case) -> int:
    """Return the first part without a star, or else the last, of those that the case is for."""
    parts = context.calendar.computed_parts(solution.puzzle)
    store, puzzle = context.store, solution.puzzle
    has_star = case.has_star(1) or bool(store and puzzle and 1 in store.expected(puzzle).accepted)
    usable = [part for part in parts if case.runs(part)] or parts
    return usable[-1] if has_star else usable[0]


def _with_params(case: Case, wanted: CaseFilter) -> Case:
    if not wanted.params:
        return case
    return Case(CaseKind.INPUT, case.name, case.text, params=wanted.params, path=case.path)


def _film_up_to(screen: Screen, runner: Runner, task: Task, number: int) -> Filming:
    """Run the part until it has made the frame, which is counted from the end if it is negative."""
    with Filming(runner, task, number) as filming:
        filming.wait(screen, until=lambda: 0 < number <= filming.film.calls)
        deadline = time.monotonic() + _SECONDS_AFTER_FRAME
        filming.wait(screen, until=lambda: time.monotonic() > deadline)
    return filming


def _print_frame(screen: Screen, runner: Runner, filming: Filming, wanted: int) -> None:
    film = filming.film
    number = wanted if wanted > 0 else film.calls + 1 + wanted
    if not 0 < number <= film.calls:
        remedy = f"Give a number from 1 to {film.calls:,}, or from -1 for the last."
        raise SetupError(f"There is no frame {wanted}.", remedy)
    if film.frames[film.index_of(number)].number != number and film.is_thinned and wanted < 0:
        film = _film_up_to(screen, runner, filming.task, number).film
    if not film.frames or film.frames[index := film.index_of(number)].number != number:
        raise SetupError(f"Frame {number:,} was not kept.", film.refusal or "Try another.")
    screen.say(film.caption(index), "dim", sys.stderr)
    screen.print(*film.lines(index), stream=sys.stdout)


def _write_gif(screen: Screen, film: Film, path: Path, seconds: float | None) -> None:
    from aoc.view.gif import write_gif

    screen.show_live(dim(f"Drawing {display_path(path)} …"))
    count, size = write_gif(film, path, seconds), format_bytes(path.stat().st_size)
    screen.say(f"Wrote {display_path(path)}: {count:,} of {film.calls:,} frames, {size}.")


def _conclude(screen: Screen, context: Context, filming: Filming, is_text: bool) -> int:
    """Say how the part ended. Beside a frame's text, that goes to standard error."""
    film, result = filming.film, filming.result
    screen.as_json = is_text  # which keeps standard output clear
    if result and result.went_wrong:
        explain_failure(screen, result)
    elif result and film.frames and not is_text:
        screen.print([f"{result.task}: ", verdict(result)])
    notes = [*context.notes.take(), *filter(None, [film.refusal if film.frames else None])]
    problems = [] if film.frames else [no_frames(film, filming.task)]
    screen.as_json = False
    return screen.conclude(notes, problems, exit_code=FAILED if result and result.failed else OK)
