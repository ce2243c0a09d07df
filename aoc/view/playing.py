"""Opening the player on a task, for `aoc view` and for the key `v` of `aoc watch`."""

import sys

from aoc.engine.results import Result, Task
from aoc.engine.runner import Runner
from aoc.errors import AocError, SetupError
from aoc.terminal.screen import Screen
from aoc.view.film import Film
from aoc.view.filming import Filming, state_of


def require_terminal(screen: Screen) -> None:
    if not (sys.stdin.isatty() and screen.is_terminal):
        remedy = "Use `aoc view` with `--frame N` or `--gif FILE`, which need none."
        raise SetupError("The player needs a terminal.", remedy)


def play_live(screen: Screen, runner: Runner, task: Task) -> Filming:
    """Run the task, and play its frames from the first that comes. Quitting stops the part."""
    with Filming(runner, task) as filming:
        from aoc.view.player import Player  # while the part starts

        filming.wait(screen, until=lambda: filming.film.frames)
        if filming.film.frames:
            Player(lambda: filming.film, _title_of(task), filming.state).run()
    return filming


def play_recorded(screen: Screen, film: Film, result: Result) -> None:
    from aoc.view.player import Player

    screen.clear_live()
    Player(lambda: film, _title_of(result.task), lambda: (state_of(result), False)).run()


def no_frames(film: Film, task: Task) -> AocError:
    """Return the error for a part that left nothing to look at."""
    if film.refusal:
        return AocError(film.refusal, "Show a smaller piece of the grid.")
    return AocError(
        f"{task.solution}, {task} made no frames.",
        "Add `from aoc import show` and call `show(grid)`, or print the grid's rows. "
        "`--part` chooses the other part.",
    )


def _title_of(task: Task) -> str:
    return f"{task.solution}, {task}"
