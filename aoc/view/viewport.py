"""The part of a frame that the player's window shows, as lines of styled text."""

from itertools import groupby

from PIL import Image, ImageChops

from aoc.terminal.screen import cells, clipped
from aoc.view.film import Film
from aoc.view.palette import BACKGROUND, CHANGED, LAST_PAPER, Palette
from aoc.worker.frames.canvas import EMPTY, Area, Canvas

StyledLine = list[tuple[str, str]]
Point = tuple[int, int]
_MAX_CELL_WIDTH = 6
_CURSOR_STYLE = "fg:#000000 bg:#ffffff bold underline"
_MARKED_SHARE = 0.25
"""When zoomed out, changes are not marked if they would cover more of the picture than this."""


class Viewport:
    """A window on a film. At `zoom` 0 a cell is its text, and at N a pixel has N by N cells.

    A character has room for two square pixels, one above the other.
    """

    def __init__(self, has_colour: bool) -> None:
        self._has_colour = has_colour
        self.size = 80, 24
        """The window's columns and lines."""
        self.zoom: int | None = None
        """The zoom that the user chose. Without one, the whole film is made to fit."""
        self.centre: Point | None = None
        self.cursor: Point | None = None
        self.marks_changes = True
        self._film = Film()
        self._palette = Palette(self._film)

    def use(self, film: Film) -> None:
        if film is not self._film:
            self._film, self._palette = film, Palette(film)

    @property
    def fitting_zoom(self) -> int:
        (columns, lines), area = self.size, self._film.area
        if area.width * self._cell_width <= columns and area.height <= lines:
            return 0
        return max(-(-area.width // columns), -(-area.height // (2 * lines)))

    @property
    def scale(self) -> int:
        return self.fitting_zoom if self.zoom is None else self.zoom

    @property
    def visible(self) -> Area:
        """The cells that are in the window."""
        (columns, lines), area, zoom = self.size, self._film.area, self.scale
        height = min(area.height, 2 * zoom * lines or lines)
        width = min(area.width, zoom * columns or max(1, columns // self._cell_width))
        row, column = self.centre or (area.top, area.left)
        top = max(area.top, min(row - height // 2, area.bottom - height))
        left = max(area.left, min(column - width // 2, area.right - width))
        return Area(top, left, top + height, left + width)

    @property
    def middle(self) -> Point:
        area = self.visible
        return area.top + area.height // 2, area.left + area.width // 2

    def pan(self, down: int, right: int) -> None:
        """Move the window by that many quarters of itself."""
        (row, column), area = self.middle, self.visible
        self.centre = (
            row + down * max(1, area.height // 4),
            column + right * max(1, area.width // 4),
        )

    def move_cursor(self, down: int, right: int) -> None:
        area, step = self._film.area, max(1, self.scale)
        if self.cursor is None or not _holds(self.visible, self.cursor):
            self.cursor = self.middle
            return
        row = max(area.top, min(self.cursor[0] + down * step, area.bottom - 1))
        column = max(area.left, min(self.cursor[1] + right * step, area.right - 1))
        self.cursor = row, column
        if not _holds(self.visible, self.cursor):
            self.pan(down, right)

    def point_at(self, line: int, column: int) -> Point | None:
        """Return the cell that is at a place in the window, if any is."""
        area, zoom = self.visible, self.scale
        down, right = (
            (2 * zoom * line, zoom * column) if zoom else (line, column // self._cell_width)
        )
        point = area.top + down, area.left + right
        return point if _holds(area, point) else None

    def follow(self, index: int) -> None:
        """Move to the frame's nearest change, unless one is well inside the window."""
        points = [(row, column) for row, column, _ in self._film.changes(index)]
        area, (row, column) = self.visible, self.middle
        high, wide = area.height // 6, area.width // 6
        inner = Area(area.top + high, area.left + wide, area.bottom - high, area.right - wide)
        if points and not any(_holds(inner, point) for point in points):
            self.centre = min(points, key=lambda p: abs(p[0] - row) + abs(p[1] - column))

    def lines(self, index: int) -> list[StyledLine]:
        film, area = self._film, self.visible
        before: Canvas | None = film.canvas(index - 1) if index and self.marks_changes else None
        rows = film.canvas(index).rows(area)
        old_rows = before.rows(area) if before else rows
        if self.scale:
            return self._as_pixels(rows, old_rows, area)
        return self._as_text(rows, old_rows, area, "." if film.frames[index].is_sparse else " ")

    @property
    def _cell_width(self) -> int:
        widest = self._film.widest_cell
        return min(_MAX_CELL_WIDTH, widest + 1) if self._film.legend else widest

    def _as_text(
        self, rows: list[str], old_rows: list[str], area: Area, empty: str
    ) -> list[StyledLine]:
        pieces = {code: self._piece(code, empty) for code in set("".join(rows))}
        lines = []
        for number, (row, old) in enumerate(zip(rows, old_rows, strict=True), area.top):
            line = list(map(pieces.__getitem__, row))
            for place in range(len(row)) if row != old else ():
                if row[place] != old[place]:
                    line[place] = f"{line[place][0]} reverse", line[place][1]
            if self.cursor and self.cursor[0] == number and _holds(area, self.cursor):
                place = self.cursor[1] - area.left
                line[place] = _CURSOR_STYLE, line[place][1]
            lines.append(_merged(line))
        return lines

    def _piece(self, code: str, empty: str) -> tuple[str, str]:
        """Return a cell's style and its text, padded or cut to the width of all."""
        text, width = empty if code == EMPTY else self._film.text_of(code), self._cell_width
        room = width - bool(self._film.legend)
        text = text if cells(text) <= room else f"{clipped(text, room - 1)}…"
        index = ord(code.translate(self._palette))
        # A dark colour suits a pixel, but would hide a character.
        colour = [90 + share * 165 // 255 for share in self._palette.colours[index]]
        ink = "#4a5070" if index <= LAST_PAPER else f"#{bytes(colour).hex()}"
        return f"fg:{ink} bg:{self._hex(BACKGROUND)}", " " * (width - cells(text)) + text

    def _as_pixels(self, rows: list[str], old_rows: list[str], area: Area) -> list[StyledLine]:
        size, zoom = (area.width, area.height), self.scale
        picture, old = (
            Image.frombytes("L", size, self._palette.indices(r)) for r in (rows, old_rows)
        )
        changes = _shrunk(ImageChops.difference(picture, old).point([0] + [CHANGED] * 255), zoom)
        picture = _shrunk(picture, zoom)
        if changes.histogram()[CHANGED] <= _MARKED_SHARE * picture.width * picture.height:
            picture = ImageChops.lighter(picture, changes)
        data, width = picture.tobytes() + bytes(picture.width), picture.width
        lines = []
        pieces: dict[tuple[int, int], tuple[str, str]] = {}
        for start in range(0, picture.height * width, 2 * width):
            pairs = list(zip(data[start : start + width], data[start + width :], strict=False))
            pieces |= {pair: self._pixels(*pair) for pair in set(pairs).difference(pieces)}
            lines.append(list(map(pieces.__getitem__, pairs)))
        if self.cursor and _holds(area, self.cursor):
            line, column = (
                (self.cursor[0] - area.top) // (2 * zoom),
                (self.cursor[1] - area.left) // zoom,
            )
            lines[line][column] = _CURSOR_STYLE, "+"
        return list(map(_merged, lines))

    def _pixels(self, upper: int, lower: int) -> tuple[str, str]:
        """Return the style and the character for two pixels."""
        if self._has_colour:
            return f"fg:{self._hex(upper)} bg:{self._hex(lower)}", " " if upper == lower else "▀"
        if CHANGED in (upper, lower):
            return "reverse", "*"
        return "", " ▀▄█"[(upper > LAST_PAPER) + 2 * (lower > LAST_PAPER)]

    def _hex(self, index: int) -> str:
        return f"#{bytes(self._palette.colours[index]).hex()}"


def _holds(area: Area, point: Point) -> bool:
    return area.top <= point[0] < area.bottom and area.left <= point[1] < area.right


def _merged(line: StyledLine) -> StyledLine:
    runs = groupby(line, lambda piece: piece[0])
    return [(style, "".join([text for _, text in run])) for style, run in runs]


def _shrunk(picture: Image.Image, zoom: int) -> Image.Image:
    """Return the highest index in each square of cells, so that a lone cart stays in view."""
    for across, down in ((zoom, 1), (1, zoom)) if zoom > 1 else ():
        size = -(-picture.width // across), -(-picture.height // down)
        highest = Image.new("L", size)
        for offset in range(zoom):
            shift = offset + 0.5 - zoom / 2
            matrix = across, 0, shift * (across > 1), 0, down, shift * (down > 1)
            highest = ImageChops.lighter(
                highest, picture.transform(size, Image.Transform.AFFINE, matrix)
            )
        picture = highest
    return picture
