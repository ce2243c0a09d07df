"""Collecting one job's frames, from its calls of `show` or else from the grids that it prints."""

import time
from typing import TYPE_CHECKING

from aoc.view.film import Film
from aoc.view.printed import GridFinder
from aoc.worker.frames.recorder import Recorder

if TYPE_CHECKING:
    from aoc.worker.messages import FrameChange, Message, Shown

_PAUSE_SECONDS = 1.0


class Recording:
    """The frames of one job. `mode` and `wanted` are as for a `Recorder`."""

    def __init__(self, mode: str, wanted: int = 0) -> None:
        self._shown, self._printed = Film(), Film()
        self._recorder = Recorder(mode, wanted, self._add_printed)
        self._finder = GridFinder(self._recorder.show)
        self._printed_at = time.monotonic()

    @property
    def is_printed(self) -> bool:
        """Whether the frames are printed grids, since `show` was never called."""
        return not self._shown.calls

    @property
    def film(self) -> Film:
        return self._printed if self.is_printed else self._shown

    def showed(self, message: "FrameChange | Shown") -> None:
        self._shown.add(message)

    def printed(self, text: str) -> None:
        if self.is_printed:
            self._finder.add(text)
            self._printed_at = time.monotonic()

    def tick(self) -> None:
        if time.monotonic() - self._printed_at > _PAUSE_SECONDS:
            self._finder.pause()
            self._recorder.flush()

    def end(self) -> None:
        self._finder.end()
        self._recorder.finish()

    def _add_printed(self, message: "Message") -> None:
        if message["message"] == "frame":
            self._printed.add({**message, "is_late": False})  # Printed rows never change.
        elif message["message"] == "shown":
            self._printed.add(message)
