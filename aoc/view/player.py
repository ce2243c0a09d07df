"""The player: a full-screen view of a film, which may still be growing, and its keys."""

import gc
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from prompt_toolkit.application import Application
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import HSplit, Layout, UIContent, UIControl, Window
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType
from prompt_toolkit.output import ColorDepth

from aoc.core.formatting import escape_controls
from aoc.engine.suspension import suspending_jobs
from aoc.terminal.screen import cells, clipped
from aoc.view.film import Film
from aoc.view.viewport import StyledLine, Viewport
from aoc.worker.frames.canvas import EMPTY

HELP = (
    ("space", "play or pause"),
    ("← →", "step back or on"),
    ("Home End", "go to the first or the last frame; so do [ and ]"),
    ("123 Enter", "go to that frame"),
    ("+ -", "play faster or slower"),
    ("i o z", "zoom in, zoom out, or switch between the whole grid and its text"),
    ("H J K L", "pan left, down, up or right; so do ↑ ↓ and the mouse wheel"),
    ("h j k l", "move the cursor, which tells a cell's place and value; or click"),
    ("f", "follow what changes"),
    ("m", "mark what changes"),
    ("q", "quit"),
)
_HINTS = "space play  ←→ step  +- speed  z zoom  hjkl cursor  f follow  ? keys  q quit"
_SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
_USUAL_SECONDS = 20
"""The first speed plays the frames that there are in about this time, but at least 10 a second."""
_TICK, _IDLE_TICK = 1 / 30, 0.2
_MOVES = {"h": (0, -1), "j": (1, 0), "k": (-1, 0), "l": (0, 1)}
_STATUS_LINES = 3


class Player(UIControl):
    """A player of what `film` returns. `state` tells how the part is doing, and whether it runs."""

    def __init__(
        self, film: Callable[[], Film], title: str, state: Callable[[], tuple[str, bool]]
    ) -> None:
        self._latest_film, self._film, self._title, self._state = film, film(), title, state
        self._has_colour = not os.environ.get("NO_COLOR")
        self.viewport = Viewport(self._has_colour)
        self.viewport.use(self._film)
        self.index, self._typed = 0, ""
        self._chosen_speed: int | None = None
        self._played_at: float | None = None
        """The time up to which frames have been played, or None if it is paused."""
        self._follows = self._shows_help = False
        self._frozen_frames = 0

    def application(self, **options: Any) -> Application[None]:
        is_true_colour = os.environ.get("COLORTERM") in ("truecolor", "24bit")
        application: Application[None] = Application(
            Layout(HSplit([Window(self, always_hide_cursor=True)])),
            key_bindings=self._key_bindings(),
            full_screen=True,
            mouse_support=True,
            color_depth=ColorDepth.TRUE_COLOR if is_true_colour and self._has_colour else None,
            **options,
        )
        application.ttimeoutlen = 0.05  # so that Esc does not wait for the rest of an arrow key
        return application

    def run(self) -> None:
        """Take the terminal until the user quits."""
        application = self.application()
        try:
            with suspending_jobs(), suppress(EOFError):  # The terminal is gone.
                application.run(lambda: application.create_background_task(self._tick(application)))  # type: ignore[arg-type]
        finally:
            clear_typeahead(application.input)
            gc.unfreeze()

    def go_to(self, index: int) -> None:
        self.index = max(0, min(index, len(self._film) - 1))
        if self._follows:
            self.viewport.follow(self.index)

    def create_content(self, width: int, height: int) -> UIContent:
        if (film := self._latest_film()) is not self._film and film.frames:  # The job ran again.
            self._film, self.index = film, 0
            self.viewport.use(film)
        if len(self._film) != self._frozen_frames:
            # A garbage collection that goes through a long film takes longer than three drawings.
            gc.freeze()
            self._frozen_frames = len(self._film)
        room = max(1, height - _STATUS_LINES)
        self.viewport.size = max(1, width), room
        body: list[StyledLine] = [[("bold", f"{keys:>10}  "), ("", does)] for keys, does in HELP]
        body = body[:room] if self._shows_help else self.viewport.lines(self.index)
        top, *bottom = self._status_lines(width)
        lines = [top, *body, *[[]] * (room - len(body)), *bottom]
        return UIContent(lambda n: list(lines[n]), min(height, len(lines)), show_cursor=False)

    def mouse_handler(self, mouse_event: MouseEvent) -> None:
        match mouse_event.event_type:
            case MouseEventType.MOUSE_DOWN:
                column, line = mouse_event.position
                self.viewport.cursor = self.viewport.point_at(line - 1, column)
            case MouseEventType.SCROLL_UP:
                self._pan(-1, 0)
            case MouseEventType.SCROLL_DOWN:
                self._pan(1, 0)

    @property
    def _speed(self) -> int:
        usual = (each for each in _SPEEDS if each >= max(10, len(self._film) / _USUAL_SECONDS))
        return self._chosen_speed or next(usual, _SPEEDS[-1])

    async def _tick(self, application: Application[None]) -> None:
        import asyncio

        seen = None
        while True:
            await asyncio.sleep(_TICK)
            self._advance()
            # While only the count of frames grows, drawing less often leaves more time to the part.
            now = self.index, self._played_at is None, self._state(), self._film.calls
            if now != seen and (seen is None or now[:3] != seen[:3] or self._is_idle_tick()):
                seen = now
                application.invalidate()

    def _is_idle_tick(self) -> bool:
        return time.monotonic() % _IDLE_TICK < _TICK

    def _advance(self) -> None:
        if self._played_at is None:
            return
        steps = int((time.monotonic() - self._played_at) * self._speed)
        self._played_at += steps / self._speed
        if steps:
            self.go_to(self.index + steps)
        if self.index == len(self._film) - 1 and not self._state()[1]:
            self._played_at = None

    def _key_bindings(self) -> KeyBindings:
        viewport, bindings = self.viewport, KeyBindings()
        actions: dict[str, Callable[[], object]] = {
            "space": self._toggle_play,
            "left ,": lambda: self._pause_at(self.index - 1),
            "right .": lambda: self._pause_at(self.index + 1),
            "home [": lambda: self._pause_at(0),
            "end ]": lambda: self._pause_at(len(self._film) - 1),
            "enter": self._go_to_typed,
            "backspace": lambda: setattr(self, "_typed", self._typed[:-1]),
            "+ =": partial(self._change_speed, 1),
            "- _": partial(self._change_speed, -1),
            "i": lambda: self._zoom_to(viewport.scale // 2),
            "o": lambda: self._zoom_to(max(1, 2 * viewport.scale)),
            "z": lambda: self._zoom_to(0 if viewport.scale else viewport.fitting_zoom),
            "up": partial(self._pan, -1, 0),
            "down": partial(self._pan, 1, 0),
            "f": self._toggle_following,
            "m": lambda: setattr(viewport, "marks_changes", not viewport.marks_changes),
            "?": lambda: setattr(self, "_shows_help", not self._shows_help),
        }
        actions |= {key: partial(viewport.move_cursor, *move) for key, move in _MOVES.items()}
        actions |= {key.upper(): partial(self._pan, *move) for key, move in _MOVES.items()}
        actions |= {digit: partial(self._type, digit) for digit in "0123456789"}
        for keys, action in actions.items():
            for key in keys.split():
                bindings.add(key)(partial(self._press, key, action))
        for key in ("q", "escape", "c-c", "c-d", Keys.SIGINT):
            bindings.add(key, eager=True)(self._quit)
        bindings.add("c-z")(lambda event: event.app.suspend_to_background())
        return bindings

    def _press(self, key: str, action: Callable[[], object], _event: object) -> None:
        if not (key.isdigit() or key in ("enter", "backspace")):
            self._typed = ""
        self._shows_help = self._shows_help and key == "?"
        action()

    def _quit(self, event: Any) -> None:
        if self._shows_help or self._typed:
            self._shows_help, self._typed = False, ""
        elif not event.app.is_done:
            event.app.exit()

    def _toggle_play(self) -> None:
        if self._played_at is None and self.index == len(self._film) - 1 and not self._state()[1]:
            self.go_to(0)
        self._played_at = time.monotonic() if self._played_at is None else None

    def _pause_at(self, index: int) -> None:
        self._played_at = None
        self.go_to(index)

    def _type(self, digit: str) -> None:
        self._typed = (self._typed + digit)[:12]

    def _go_to_typed(self) -> None:
        if self._typed:
            self._pause_at(self._film.index_of(int(self._typed)))
        self._typed = ""

    def _change_speed(self, steps: int) -> None:
        self._advance()
        place = _SPEEDS.index(self._speed) + steps
        self._chosen_speed = _SPEEDS[max(0, min(place, len(_SPEEDS) - 1))]
        self._played_at = self._played_at and time.monotonic()

    def _zoom_to(self, zoom: int) -> None:
        viewport = self.viewport
        viewport.centre = viewport.cursor or viewport.middle
        viewport.zoom = None if zoom >= viewport.fitting_zoom else zoom
        self.go_to(self.index)

    def _pan(self, down: int, right: int) -> None:
        self._follows = False
        if self.viewport.zoom is None and self.viewport.scale:  # All of it is in view.
            self._zoom_to(0)
        self.viewport.pan(down, right)

    def _toggle_following(self) -> None:
        self._follows = not self._follows
        if self._follows and self.viewport.zoom is None and self.viewport.scale:
            self._zoom_to(0)
        self.go_to(self.index)

    def _status_lines(self, width: int) -> list[StyledLine]:
        film, viewport = self._film, self.viewport
        facts = [
            f"playing {self._speed:,}/s" if self._played_at else f"paused ({self._speed:,}/s)",
            viewport.scale > 1 and f"zoom 1:{viewport.scale}",
            self._follows and "following",
            film.is_thinned and "thinned out",
            film.refusal and "a frame was too large",
            self._cursor_text(),
        ]
        prompt = f"Go to frame {self._typed}, with Enter" if self._typed else _HINTS
        return [
            _between(film.caption(self.index), self._title, width, "bold"),
            _between("   ".join(each for each in facts if each), self._state()[0], width, ""),
            [("bold" if self._typed else "fg:ansibrightblack", clipped(prompt, width))],
        ]

    def _cursor_text(self) -> str:
        if self.viewport.cursor is None:
            return ""
        (row, column), film = self.viewport.cursor, self._film
        place = (
            f"x={column}, y={row}"
            if film.frames[self.index].is_xy
            else f"row {row}, column {column}"
        )
        code = film.canvas(self.index).row(row, column, column + 1)
        return f"{place}: {'nothing' if code == EMPTY else film.text_of(code)}"


def _between(left: str, right: str, width: int, style: str) -> StyledLine:
    """Return a line with a text at each end. The one on the right gives way."""
    left = clipped(escape_controls(left), width)
    right = clipped(escape_controls(right), width - cells(left) - 2)
    return [(style, left), ("", " " * (width - cells(left) - cells(right)) + right)]
