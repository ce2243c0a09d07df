"""What `aoc run` and `aoc watch` show of a job's frames: a few of them, and how to see the rest."""

from pathlib import Path

from aoc.core.formatting import display_path, escape_controls
from aoc.engine.results import Task
from aoc.terminal.screen import Line, cells, clipped, dim
from aoc.view.recording import Recording
from aoc.view.taming import GridTamer, is_plainly_a_row
from aoc.worker.wire import GLANCE

_MAX_LETTER_SIDE = 400
_FEW_PREVIEWS, _MAX_PREVIEWS = 3, 5


class Glance:
    """The frames of one job. Its `tamer` hides printed grids after `printed_rows` rows."""

    def __init__(self, width: int, printed_rows: float) -> None:
        self._width = width
        self.recording, self.tamer = Recording(GLANCE), GridTamer(width, printed_rows)

    @property
    def is_thinned(self) -> bool:
        return self.recording.film.is_thinned

    @property
    def refusal(self) -> str | None:
        """The reason why something that was given to `show` was left out, if it was."""
        return None if self.recording.is_printed else self.recording.film.refusal

    @property
    def is_worth_playing(self) -> bool:
        """Whether to tell the user of the frames. A few lines of one width are no simulation."""
        film = self.recording.film
        if not (film.frames and self.recording.is_printed):
            return bool(film.frames)
        is_plain = film.calls > 2 and any(map(is_plainly_a_row, film.lines(0)))
        return bool(self.tamer.has_hidden or self.tamer.has_cut or is_plain)

    def summary(self) -> str:
        film = self.recording.film
        count = "1 frame" if film.calls == 1 else f"{film.calls:,} frames"
        return (
            f"{count}, thinned out here to keep the run quick." if self.is_thinned else f"{count}."
        )

    def previews(self, rows: int) -> list[Line]:
        """Return the frames that fit those rows: all, or else the first ones and the last."""
        film = self.recording.film
        room = rows // (film.area.height + 1)
        if not room or film.area.width > self._width:
            return []
        indices = [index for index, frame in enumerate(film.frames) if not frame.is_late]
        last = [index for index in indices[-1:] if film.frames[index].number == film.calls]
        if self.recording.is_printed:  # The first ones have been seen.
            indices = last if self.tamer.has_hidden else []
        elif len(indices) > min(room, _MAX_PREVIEWS) or self.is_thinned:
            first = indices[: min(room, _FEW_PREVIEWS) - len(last)]
            indices = sorted({*first, *last})
        shown: list[Line] = []
        for index in indices:
            lines = film.lines(index)
            if max(map(cells, lines), default=0) <= self._width:
                shown += [dim(clipped(escape_controls(film.caption(index)), self._width)), *lines]
        return shown

    def letters(self) -> str | None:
        """Return the letters that the last frame spells, if it does."""
        film = self.recording.film
        if not film.frames or film.frames[-1].number != film.calls:
            return None

        from aoc.core.ocr import read_either_way

        rows = [line for line in film.lines(len(film) - 1) if line.strip(". ")]
        start = min((len(row) - len(row.lstrip(". ")) for row in rows), default=0)
        rows = [row[start:].rstrip(". ") for row in rows]
        if not rows or max(len(rows), *map(len, rows)) > _MAX_LETTER_SIDE:
            return None
        found = read_either_way("\n".join(rows))
        return found[0] if found else None


def command_for(task: Task) -> str:
    """Return the sentence that names the command which plays the task's frames."""
    solution, case, part = task
    words = ["aoc view", solution.puzzle.selector if solution.puzzle else _as_word(solution.path)]
    words += [f"--variant {solution.variant}"] * bool(solution.variant and solution.puzzle)
    words.append(f"--part {part}")
    if case and case.is_example:
        words.append(f"--example {case.name}")
    elif case:
        words += [] if case.is_own or not case.path else [f"--input {_as_word(case.path)}"]
        words += [f"--param {name}={value}" for name, value in case.params.items()]
    return f"To play: `{' '.join(words)}`."


def _as_word(path: Path) -> str:
    name = display_path(path)
    return f'"{name}"' if " " in name else name
