"""The key `v` of `aoc watch`: choosing whose frames to play, and playing them."""

from aoc.engine.results import Task
from aoc.errors import SetupError
from aoc.terminal.frames import FramesView
from aoc.terminal.screen import Screen
from aoc.view.playing import no_frames, play_live, play_recorded
from aoc.watch.day import Watch


def play(screen: Screen, watch: Watch, view: FramesView) -> None:
    """Play the last run's frames. A part runs again if they were thinned out or cut short."""
    task = _chosen_task(watch, view)
    glance = view.glance_at(task)
    result = next((each for each in watch.report.results if each.task == task), None)
    is_whole = result and not (result.outcome.failure and result.outcome.failure.timed_out)
    if result and is_whole and glance and glance.recording.film.frames and not glance.is_thinned:
        play_recorded(screen, glance.recording.film, result)
    elif not (film := play_live(screen, watch.runner_for_player(), task).film).frames:
        raise no_frames(film, task)


def _chosen_task(watch: Watch, view: FramesView) -> Task:
    """Return the example in focus, else the first failing one with frames, else the input."""
    report, due = watch.report, watch.due_part
    failing = [each.task for each in report.results if each.went_wrong and each.task.on_example]
    own = report.cases.main_input
    cases = [*([own] if own else []), *report.cases.examples]  # In focus, there is only the one.
    tasks = [
        Task(watch.solution, case, part)
        for case in cases
        for part in sorted({due, watch.part or 3 - due}, key=lambda part: part != due)
        if case.runs(part)
    ]
    if not tasks:
        raise SetupError("There is nothing to play, since nothing has run.")
    # A result from the cache has no frames here, but may have made some.
    reused = [each.task for each in report.results if each.from_cache]
    with_frames = [task for task in failing if view.glance_at(task)]
    with_frames += [task for task in tasks if view.glance_at(task) or task in reused]
    return (with_frames or tasks)[0]
