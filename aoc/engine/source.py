"""A solution's source as messages quote it, for plain files and for notebooks alike."""

from pathlib import Path

from aoc.core.files import content_of, loose_text_of
from aoc.registry.kinds import NOTEBOOK
from aoc.worker.compat.cells import Cell, NotANotebook, code_of, place_of, read_cells


def source_text(path: Path | str) -> str:
    """Return a file's code. That of a notebook is the code of its cells, one after another."""
    if is_notebook(path):
        return code_of(_cells_in(path))
    return loose_text_of(path)


def cell_and_line(path: str, line: int) -> str | None:
    """Return a notebook's line as in `cell 3, line 2`. Any other file's line gives None."""
    place = place_of(_cells_in(path), line) if is_notebook(path) else None
    return f"cell {place[0].number}, line {place[1]}" if place else None


def place_name(name: str, path: str, line: int) -> str:
    """Return a line's place for a message, such as `day04.py:12`. `name` stands for the file."""
    in_cell = cell_and_line(path, line)
    return f"{name}, {in_cell}" if in_cell else f"{name}:{line}"


def is_notebook(path: Path | str) -> bool:
    return str(path).lower().endswith(NOTEBOOK.suffixes)


def _cells_in(path: Path | str) -> list[Cell]:
    try:
        return read_cells(content_of(path))
    except NotANotebook:  # running it says what is wrong
        return []
