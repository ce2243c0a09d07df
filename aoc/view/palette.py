"""The colour of each kind of cell, which stays the same through all frames."""

import colorsys
import math
import re
from itertools import count

from aoc.view.film import Film
from aoc.worker.frames.canvas import EMPTY

Colour = tuple[int, int, int]
BACKGROUND, CHANGED = 0, 255
"""Two indices of the palette. Where cells share a pixel, the highest index is the one shown."""
LAST_PAPER = 2
"""The last of the indices for cells that look empty."""
_FIXED = {
    EMPTY: "0f1020", " ": "131528", ".": "1b1e36",
    "-": "36426b", "|": "3b4872", "/": "414f7b", "\\": "465583", "+": "515f94", "#": "9fb4d9",
    "~": "3fa7ff", "o": "ffcf56", "O": "ffb02e", "@": "ff5d8f", "*": "3fbf7f",
}  # fmt: skip
_FIRST_DIGIT, _FIRST_NUMBER, _FIRST_OTHER = 10, 20, 84
_WALLS = 9
"""The number of fixed colours that are for paper and walls. Anything else shows above them."""
_GRADIENT = ("22204f", "35508f", "1f9a9a", "6fd06a", "fde940")
_BRIGHT = ("ff6b5e", "5fe08f", "c58bff", "4de1e8", "ff9a3d", "f4f06b", "ff8ad8", "b4e34d")
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class Palette(dict[int, str]):
    """A table for `str.translate`, from a cell's code to the index of its colour."""

    def __init__(self, film: Film) -> None:
        self._film, self._others = film, count()
        self.colours: list[Colour] = [(255, 255, 255)] * 256
        for place, (code, colour) in enumerate(_FIXED.items()):
            index = place if place < _WALLS else CHANGED - 2 - (place - _WALLS)
            self[ord(code)], self.colours[index] = chr(index), _colour(colour)
        steps = _FIRST_OTHER - _FIRST_NUMBER
        self.colours[_FIRST_NUMBER:_FIRST_OTHER] = (_on_gradient(n / steps) for n in range(steps))
        # Many grids hold only 0 and 1, so those two are far apart.
        digits = (_on_gradient(n and 0.3 + 0.7 * n / 9) for n in range(10))
        self.colours[_FIRST_DIGIT:_FIRST_NUMBER] = digits
        self._room = CHANGED - 2 - (len(_FIXED) - _WALLS) - _FIRST_OTHER
        self.colours[_FIRST_OTHER : _FIRST_OTHER + self._room] = map(_bright, range(self._room))

    def indices(self, rows: list[str]) -> bytes:
        """Return the index of each cell's colour, row by row."""
        return "".join(rows).translate(self).encode("latin-1")

    def __missing__(self, code: int) -> str:
        text, steps = self._film.text_of(chr(code)), _FIRST_OTHER - _FIRST_NUMBER
        if re.fullmatch(r"[0-9]", text):
            index = _FIRST_DIGIT + int(text)
        elif re.fullmatch(r"[0-9]+", text):
            # The largest number is not known yet, so the gradient goes down and up again.
            step = int(16 * math.log2(int(text) + 1) - 16 * math.log2(10)) % (2 * steps)
            index = _FIRST_NUMBER + max(steps - 1 - step, step - steps)
        else:
            index = _FIRST_OTHER + next(self._others) % self._room
        self[code] = chr(index)
        return chr(index)


def _colour(digits: str) -> Colour:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def _on_gradient(share: float) -> Colour:
    place = share * (len(_GRADIENT) - 1)
    step = min(int(place), len(_GRADIENT) - 2)
    pairs = zip(_colour(_GRADIENT[step]), _colour(_GRADIENT[step + 1]), strict=True)
    red, green, blue = (round(low + (high - low) * (place - step)) for low, high in pairs)
    return red, green, blue


def _bright(number: int) -> Colour:
    """Return one of a series of colours in which neighbours are far apart."""
    if number < len(_BRIGHT):
        return _colour(_BRIGHT[number])
    shares = colorsys.hls_to_rgb(number * _GOLDEN_RATIO % 1, 0.45 + number % 3 * 0.12, 0.7)
    red, green, blue = (round(255 * share) for share in shares)
    return red, green, blue
