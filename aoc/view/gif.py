"""Writing a film as an animated GIF."""

import os
from binascii import crc32
from itertools import pairwise
from pathlib import Path

from PIL import GifImagePlugin, Image, ImageChops

from aoc.core import files
from aoc.core.formatting import display_path
from aoc.errors import SetupError
from aoc.view.film import Film
from aoc.view.palette import CHANGED, Palette

MIN_SECONDS, MAX_SECONDS = 0.5, 600
_SIDE, _MAX_CELL = 800, 32
_MAX_BYTES = 9_000_000
# A GIF's times are in hundredths of a second. Browsers slow down any frame under two.
_QUICKEST, _USUAL, _PAUSE, _LONGEST_UNASKED = 4, 20, 150, 1000
_UNCHANGED = CHANGED
"""The transparent colour. A GIF marks no changes, so it has that index to spare."""


def require_ours(path: Path) -> None:
    """Raise SetupError if there is a file at the path, unless it is a GIF of ours, unedited."""
    data = files.content_of(path) if path.is_file() else b""
    length = len(_signature(b""))
    if os.path.lexists(path) and data[-length:] != _signature(data[:-length]):
        raise SetupError(
            f"{display_path(path)} is there already, and `aoc view` did not make it.",
            "Give --gif another name.",
        )


def write_gif(film: Film, path: Path, seconds: float | None) -> int:
    """Write the film, thinned to fit `seconds` and a size to share. Returns the frames it has."""
    unasked = min(_LONGEST_UNASKED, (len(film) - 1) * _USUAL + _PAUSE)
    length = round(100 * seconds) if seconds else unasked
    playing = length - min(_PAUSE, length // 3)
    count = min(len(film), playing // _QUICKEST + 1)
    while (
        len(data := _encoded(film, indices := _spread(film, count), playing, length)) > _MAX_BYTES
    ):
        if count <= 2:
            break
        count = max(2, int(0.9 * count * _MAX_BYTES / len(data)))
    data += _signature(data)
    if not files.create(path, data):
        require_ours(path)
        files.replace(path, data)
    return len(indices)


def _spread(film: Film, count: int) -> list[int]:
    """Return the indices of up to that many frames, spread evenly from the first to the last."""
    if count == len(film):
        return list(range(count))
    first, last = film.frames[0].number, film.frames[-1].number
    numbers = (first + round((last - first) * n / (count - 1)) for n in range(count))
    return sorted(set(map(film.index_of, numbers)))


def _encoded(film: Film, indices: list[int], playing: int, length: int) -> bytes:
    """Return the GIF without its end. Each frame holds only what has changed since the last.

    Pillow's own `save` would keep every frame in memory at its full size.
    """
    area, palette = film.area, Palette(film)
    scale = max(1, min(_MAX_CELL, _SIDE // max(area.height, area.width)))
    starts = [playing * n // max(1, len(indices) - 1) for n in range(len(indices))]
    pieces, before = [], None
    for index, (start, end) in zip(indices, pairwise([*starts, length]), strict=True):
        cells = palette.indices(film.canvas(index).rows(area))
        picture = patch = Image.frombytes("L", (area.width, area.height), cells)
        box = 0, 0, area.width, area.height
        if before:
            difference = ImageChops.difference(before, picture)
            box, patch = difference.getbbox() or (0, 0, 1, 1), picture.copy()
            patch.paste(_UNCHANGED, mask=difference.point([255] + [0] * 255))
            patch = patch.crop(box)
        patch = patch.resize((patch.width * scale, patch.height * scale), Image.Resampling.NEAREST)
        options = {"duration": 10 * (end - start), "disposal": 1}
        options |= {"transparency": _UNCHANGED} if before else {}
        pieces += GifImagePlugin.getdata(patch, (box[0] * scale, box[1] * scale), **options)
        before = picture
    whole = Image.new("P", (area.width * scale, area.height * scale))
    whole.putpalette([share for colour in palette.colours for share in colour])
    header, _ = GifImagePlugin.getheader(whole, info={"loop": 0, "optimize": False})
    return b"".join([*header, *pieces])


def _signature(data: bytes) -> bytes:
    """Return a GIF's end, with a comment by which the tool knows that it made all before it."""
    comment = f"Drawn by aoc-runner {crc32(data):08x}".encode()
    return b"!\xfe" + bytes([len(comment)]) + comment + b"\0;"
