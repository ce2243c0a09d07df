"""The frames of one job, kept as changes with a whole frame now and then."""

import zlib
from binascii import a2b_base64
from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING, NamedTuple

from aoc.terminal.screen import cells
from aoc.worker.frames.canvas import Area, Canvas, Run, lines_of, text_of_code, unpacked

if TYPE_CHECKING:
    from aoc.worker.messages import FrameChange, Shown

_RUNS_BETWEEN_KEYS = 3000
"""The most runs that are painted to reach a frame of a small grid: about 5 ms."""
_CELLS_PER_RUN = 400
"""The number of cells that cost as much as one run."""


class Frame(NamedTuple):
    """The facts about one frame, with its change from the one before."""

    number: int
    label: str
    runs: str | bytes
    clears: bool
    is_sparse: bool
    is_xy: bool
    is_late: bool


class Film:
    """A job's frames. One thread may add to it while another looks at it.

    A frame's index is its place here, and its number that of its call of `show`. They differ by
    more than one where frames were thinned out.
    """

    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self.area = Area(0, 0, 1, 1)
        """The area that holds every frame."""
        self.legend: list[str] = []
        self.calls = 0
        self.refusal: str | None = None
        self.widest_cell = 1
        self._keys: list[tuple[int, Canvas]] = [(-1, Canvas())]
        self._newest, self._work = Canvas(), 0
        self._recent = self._keys[0]

    def __len__(self) -> int:
        return len(self.frames)

    @property
    def is_thinned(self) -> bool:
        return len(self) < self.calls and not self.refusal

    def add(self, message: "FrameChange | Shown") -> None:
        if message["message"] == "shown":
            self.calls, self.refusal = message["calls"], message["refusal"]
            return
        frame = Frame(
            message["number"],
            message["label"],
            a2b_base64(message["runs"]) if message["is_compressed"] else message["runs"],
            *(message["clears"], message["is_sparse"], message["is_xy"], message["is_late"]),
        )
        self.legend += message["legend"]
        self.area, runs = Area(*message["area"] or self.area), _runs_of(frame)
        unusual = set("".join(codes for _, _, codes in runs if not codes.isascii())) - {"\0"}
        self.widest_cell = max([self.widest_cell, *(cells(self.text_of(each)) for each in unusual)])
        self._newest = Canvas() if frame.clears else self._newest
        self._newest.paint(runs)
        self._work += 2 + len(runs) + sum(len(codes) for _, _, codes in runs) // _CELLS_PER_RUN
        if self._work > max(
            _RUNS_BETWEEN_KEYS, self.area.height * self.area.width // _CELLS_PER_RUN
        ):
            self._keys.append((len(self), self._newest.copy()))
            self._work = 0
        self.calls = frame.number
        self.frames.append(frame)

    def index_of(self, number: int) -> int:
        """Return the index of the frame with that number, or else of the next one or the last."""
        index = bisect_left(self.frames, number, key=lambda frame: frame.number)
        return min(index, len(self) - 1)

    def canvas(self, index: int) -> Canvas:
        """Return a frame's cells. Those of the frame before the first are empty."""
        key = self._keys[bisect_right(self._keys, index, key=lambda key: key[0]) - 1]
        start, canvas = self._recent if key[0] <= self._recent[0] <= index else key
        canvas = canvas.copy()
        for frame in self.frames[start + 1 : index + 1]:
            canvas = Canvas() if frame.clears else canvas
            canvas.paint(_runs_of(frame))
        self._recent = index, canvas
        return canvas

    def changes(self, index: int) -> list[Run]:
        """Return the runs by which a frame differs from the last. Each begins at a change."""
        return _runs_of(self.frames[index])

    def caption(self, index: int) -> str:
        frame = self.frames[index]
        return f"frame {frame.number:,} of {self.calls:,}  {frame.label}".rstrip()

    def text_of(self, code: str) -> str:
        return text_of_code(code, self.legend)

    def lines(self, index: int) -> list[str]:
        """Return a frame as text that a terminal will not obey."""
        rows = self.canvas(index).rows(self.area)
        return lines_of(rows, self.legend, self.frames[index].is_sparse, cells)


def _runs_of(frame: Frame) -> list[Run]:
    runs = frame.runs
    return unpacked(runs if isinstance(runs, str) else zlib.decompress(runs).decode())
