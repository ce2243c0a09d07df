"""Progress bars and countdowns."""

from aoc.cli.terminal.lines import Span, dim
from aoc.cli.terminal.screen import Screen
from aoc.puzzles.units import format_wait

_WIDTH = 20


def show_progress(screen: Screen, done: int, total: int, doing: str) -> None:
    filled = _WIDTH * done // total
    screen.show_live(
        [Span("█" * filled, "cyan"), dim("░" * (_WIDTH - filled)), f" {done}/{total}  ", dim(doing)]
    )


class Countdown:
    """Shows the seconds left: live in a terminal, and once anywhere else."""

    def __init__(self, screen: Screen, before: str) -> None:
        self._screen, self._before, self._said = screen, before, False

    def __call__(self, seconds: float) -> None:
        line = [f"{self._before} ", Span(format_wait(seconds), "bold yellow")]
        if not self._screen.show_live(line) and not self._said:
            self._screen.print(line)
            self._said = True
