"""Reading a Jupyter notebook's file as cells of Python.

Both `aoc` and the worker use this. To Python, a notebook is one file whose lines are those of its
code cells, one cell after another. `place_of` turns such a line back into a cell and its line.
"""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

_MAGIC = re.compile(r"(\s*)(%%?)(\w+)\s*(.*)")
_KEEPS_ITS_CODE = ("time", "capture", "prun", "memit")
_CHANGES_NOTHING = (
    *("lprun", "mprun", "matplotlib", "config", "precision", "pprint", "who", "whos"),
    *("load_ext", "reload_ext", "autoreload", "aimport", "pip", "conda", "pwd"),
    *("markdown", "html", "latex"),
)
_TIMEIT_OPTIONS = re.compile(r"(?:-[nrp]\s*\d+\s*|-[oqtc](?:\s+|$))*")
_HELP_OR_INSTALL = re.compile(r"(\s*)(?:\?.*|[\w.]+\?\??\s*|(?:pip|conda) install .*)")
_SHELL_LINE = re.compile(r"(\s*)([\w, .\[\]()]+=\s*)?!(!?)(.*)")


class NotANotebook(Exception):
    """A file that cannot be run as a notebook. The message follows the file's name."""


class Cell(NamedTuple):
    """One cell of a notebook."""

    number: int
    """Its place among all the notebook's cells, from 1, as Jupyter and VS Code count them."""
    is_code: bool
    lines: list[str]
    lines_before: int
    """The number of lines of code in the cells above it."""
    may_raise: bool = False
    """Whether it is tagged `raises-exception`, so that the notebook goes on if it fails."""


class NeedsIPython(SyntaxError):
    """A line that only IPython can run. It is no mistake of the user's."""


def read_cells(data: bytes, obeys_tags: bool = True) -> list[Cell]:
    """Return the Markdown cells, and the code cells that Jupyter runs. Raises NotANotebook."""
    cells: list[Cell] = []
    lines_before = 0
    try:
        notebook = json.loads(data)
        _require_python(notebook)
        for number, cell in enumerate(notebook["cells"], start=1):
            source = "".join(cell["source"]).encode(errors="replace").decode()  # a lone surrogate
            lines = re.split(r"\r\n|\r|\n", source)
            tags = (cell.get("metadata") or {}).get("tags") or ()
            tags = tags if obeys_tags else ()
            is_code = cell["cell_type"] == "code" and "skip-execution" not in tags
            if is_code or cell["cell_type"] == "markdown":
                cells.append(Cell(number, is_code, lines, lines_before, "raises-exception" in tags))
            lines_before += len(lines) if is_code else 0
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        if isinstance(error, ValueError):
            fault = f"it is not JSON ({error})" if data.strip() else "it is empty"
        else:
            fault = "it has no list of cells"
        raise NotANotebook(f"is not a notebook: {fault}. Save it again from Jupyter.") from None
    return cells


def code_of(cells: Sequence[Cell], blanks_broken: bool = False) -> str:
    """Return all the cells' code as one text. A cell that does not parse is kept, or made blank."""
    lines = []
    for cell in (cell for cell in cells if cell.is_code):
        try:
            lines += parse(cell)[1]
        except SyntaxError:
            lines += [""] * len(cell.lines) if blanks_broken else cell.lines
    return "\n".join(lines)


def place_of(cells: Sequence[Cell], line: int) -> tuple[Cell, int] | None:
    """Return the cell that holds a line of the whole notebook's code, and its line in there."""
    for cell in cells:
        if cell.is_code and 0 < line - cell.lines_before <= len(cell.lines):
            return cell, line - cell.lines_before
    return None


def parse(cell: Cell) -> tuple[ast.Module, list[str]]:
    """Return a code cell's syntax tree, and its lines with Python in place of IPython's magics.

    Only a line at which Python stops is taken for a magic, since a string may have one like it.
    """
    first = next((line for line in cell.lines if line.strip()), "")
    indent = first[: -len(first.lstrip())]  # which IPython takes off the whole cell
    lines = [line.removeprefix(indent) for line in cell.lines]
    while True:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # such as those about `"\d"`
                return ast.parse("\n".join(lines)), lines
        except SyntaxError as error:
            if not _replace_magic(lines, min(error.lineno or 1, len(lines)) - 1):
                raise
        except ValueError as error:  # for a null character, before Python 3.12
            raise SyntaxError(str(error)) from None


def is_captured(cell: Cell) -> bool:
    """Return whether the cell's output is hidden by `%%capture`."""
    return "\n".join(cell.lines).lstrip().startswith("%%capture")


def _replace_magic(lines: list[str], index: int) -> bool:
    """Put Python in place of the magic on a line, and return whether it had one."""
    line = lines[index]
    if skipped := _HELP_OR_INSTALL.fullmatch(line):
        lines[index] = f"{skipped[1]}pass"
    elif shell := _SHELL_LINE.fullmatch(line):
        indent, target, is_doubled, command = shell.groups("")
        for later in range(index + 1, len(lines)):
            if not command.endswith("\\"):
                break
            command, lines[later] = f"{command[:-1]} {lines[later]}", ""
        method = "getoutput" if target or is_doubled else "system"
        lines[index] = f"{indent}{target}get_ipython().{method}({command!r})"
    elif assigned := re.fullmatch(r"([\w, ]+=\s*)%time\s+(.*)", line):
        lines[index] = assigned[1] + assigned[2]
    elif re.fullmatch(r"[\w, ]+=\s*%.*", line):
        raise _needs_ipython(line.partition("=")[2].split()[0], index, line)
    elif magic := _MAGIC.fullmatch(line):
        indent, signs, name, rest = magic.groups()
        if name in _KEEPS_ITS_CODE:
            lines[index] = indent + (rest if signs == "%" and rest else "pass")
        elif name == "timeit":  # It runs once here, and keeps its names to itself as in IPython.
            end = len(lines) if signs == "%%" else index + 1
            code = "\n".join([_TIMEIT_OPTIONS.sub("", rest, count=1), *lines[index + 1 : end]])
            lines[index:end] = [""] * (end - index)
            lines[index] = f"{indent}exec({code!r}, {{**globals(), **locals()}})"
        elif name in _CHANGES_NOTHING and signs == "%%":
            lines[index:] = [""] * (len(lines) - index)
        elif name in _CHANGES_NOTHING:
            lines[index] = f"{indent}pass"
        elif name == "run":
            lines[index] = f"{indent}get_ipython().run({rest!r})"
        elif name in ("ls", "cat") and signs == "%":
            lines[index] = f"{indent}get_ipython().system({f'{name} {rest}'!r})"
        else:  # To pass over it could change the answer.
            raise _needs_ipython(signs + name, index, line)
    return lines[index] != line


def _needs_ipython(magic: str, index: int, line: str) -> NeedsIPython:
    reason = f"`{magic}` needs IPython, which `aoc` does not use. Write it as Python."
    return NeedsIPython(reason, ("", index + 1, 1, line))


def is_python_notebook(data: bytes) -> bool:
    """Return whether a notebook's kernel is Python. That of a damaged notebook is taken to be."""
    try:
        _require_python(json.loads(data))
    except NotANotebook:
        return False
    except (ValueError, AttributeError, RecursionError):
        pass
    return True


def _require_python(notebook: Any) -> None:
    metadata = notebook.get("metadata") or {}
    language = (metadata.get("kernelspec") or {}).get("language") or "python"
    if not language.lower().startswith(("python", "ipython")):
        raise NotANotebook(f"is a notebook in {language}, and only Python's can be run.")
