"""The driver of Jupyter notebooks, which runs their cells from top to bottom without Jupyter."""

from __future__ import annotations

import ast
import builtins
import linecache
import os
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from importlib.machinery import PathFinder
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from ..driver import ProtocolError
from ..wire import NEW_SECTION
from .cells import RUN, Cell, NotANotebook, parse, read_cells
from .script import Script

_SHOW = "__aoc_show__"
_MAX_LINES_SHOWN, _MAX_CHARACTERS_SHOWN = 30, 2000
_MAX_NAME_LENGTH = 60
_PART_NAMES = {
    1: re.compile(r"(?:part|teil)\W{0,2}(?:0?1|one|i|a)\b|first (?:part|star|half)", re.I),
    2: re.compile(r"(?:part|teil)\W{0,2}(?:0?2|two|ii|b)\b|second (?:part|star|half)", re.I),
}
_MAX_WORDS_BEFORE_PART = 3


class _Section(NamedTuple):
    """Code that is run in one go: a cell, or the piece of one on either side of `# Part 2`."""

    cell: Cell
    part: int
    code: CodeType | SyntaxError


class Notebook(Script):
    """The driver of a notebook. It tells `aoc` which section each piece of output comes from."""

    _marks_sections = False

    def prepare_output(self) -> None:
        super().prepare_output()
        self._marks_sections = True

    def load(self) -> None:
        self.require_file()
        self._sections = self._compiled(self.spec["path"])
        self._names = _names_of([section.cell for section in self._sections])
        self.module = sys.modules["__main__"] = ModuleType("__main__")
        ours = {_SHOW: self._show, RUN: self._run_file, "display": _display}
        vars(self.module).update(ours, __builtins__=builtins)
        sys.argv = [self.spec["path"]]
        self.importer.after_import("matplotlib", _draw_off_screen)
        if PathFinder.find_spec("IPython") is None:
            self.importer.stubs.update(dict.fromkeys(("IPython", "IPython.display"), _ipython_stub))

    def run_code(self) -> None:
        for section in self._sections:
            number = section.cell.number
            if self._marks_sections:
                sys.stdout.flush()
                os.write(1, NEW_SECTION)
            name, part = self._names[number], section.part
            self.report({"message": "section", "number": number, "name": name, "part": part})
            self._run(section)

    def _run(self, section: _Section) -> None:
        if isinstance(section.code, SyntaxError):  # The cells above it have run, as in Jupyter.
            raise section.code
        exec(section.code, vars(self.module))

    def _compiled(self, path: str) -> list[_Section]:
        try:
            cells = read_cells(self.importer.tracker.source_of(path))
        except NotANotebook as error:
            is_helper = path != self.spec["path"]
            subject = f"runs {os.path.basename(path)}, which " if is_helper else ""
            raise ProtocolError(f"{subject}{error}") from None
        lines = [f"{line}\n" for cell in cells if cell.is_code for line in cell.lines]
        linecache.cache[path] = (0, None, lines, path)  # With no time, it is never read again.
        sections: list[_Section] = []
        part = 1
        for cell in cells:
            if cell.is_code:
                sections += self._sections_of(cell, part, path)
                part = sections[-1].part
            elif sections:  # Above all code, it is the puzzle's text or a list of contents.
                part = _part_headed(cell) or part
        return sections

    def _sections_of(self, cell: Cell, part: int, path: str) -> list[_Section]:
        try:
            statements = parse(cell)[0].body
            if statements and not _without_comment(_last_line(cell)).endswith(";"):
                statements[-1] = _shown(statements[-1])
        except SyntaxError as error:
            part = next(_parts_commented(cell), (0, part))[1]
            return [_Section(cell, part, _placed(error, cell, path))]
        comments = list(_parts_commented(cell))
        groups: list[tuple[int, list[ast.stmt]]] = []
        for statement in statements:
            while comments and comments[0][0] <= statement.lineno:
                part = comments.pop(0)[1]
            if not groups or groups[-1][0] != part:
                groups.append((part, []))
            groups[-1][1].append(statement)
        groups += [(named, []) for _, named in comments]
        sections = []
        for part_of_group, body in groups or [(part, [])]:
            tree = ast.increment_lineno(ast.Module(body, []), cell.lines_before)
            try:
                code: CodeType | SyntaxError = self.importer.compile(tree, path)
            except SyntaxError as error:  # such as a `return` outside a function
                error.lineno = (error.lineno or 0) - cell.lines_before
                code = _placed(error, cell, path)
            sections.append(_Section(cell, part_of_group, code))
        return sections

    def _show(self, value: object) -> None:
        """Print the value of a cell's last expression, and keep it as `_`."""
        if value is not None:
            vars(self.module)["_"] = value
            _display(value)

    def _run_file(self, name: str) -> None:
        """Run a helper's code among the notebook's own names, as `%run` does."""
        path = os.path.abspath(name if os.path.splitext(name)[1] else f"{name}.py")
        if path.endswith(".ipynb"):
            for section in self._compiled(path):
                self._run(section)
        else:
            exec(self.importer.compiled(path), vars(self.module))


def _shown(statement: ast.stmt) -> ast.stmt:
    """Return the statement, changed to print its value if it is an expression."""
    if not isinstance(statement, ast.Expr):
        return statement
    call = ast.Call(ast.Name(_SHOW, ast.Load()), [statement.value], [])
    return ast.fix_missing_locations(ast.copy_location(ast.Expr(call), statement))


def _placed(error: SyntaxError, cell: Cell, path: str) -> SyntaxError:
    """Return an error in a cell's text as one in the whole notebook."""
    line = max(1, min(error.lineno or 1, len(cell.lines)))
    place = path, cell.lines_before + line, error.offset, cell.lines[line - 1]
    return type(error)(error.msg, place)


def _display(*values: object, **_options: object) -> None:
    """Print each value. A long one is cut short, as Jupyter does with a list or a table."""
    for value in values:
        # `repr` would give `np.int64(5)`.
        text = "\n".join(value) if isinstance(value, list) and _is_drawing(value) else str(value)
        shown = "\n".join(text[:_MAX_CHARACTERS_SHOWN].split("\n")[:_MAX_LINES_SHOWN])
        print(shown if shown == text else f"{shown}…")


def _is_drawing(rows: list[Any]) -> bool:
    """Return whether the list holds rows of pixels, which Jupyter shows one below the other."""
    if not 5 < len(rows) <= _MAX_LINES_SHOWN or not all(isinstance(row, str) for row in rows):
        return False
    return len(set("".join(rows))) == 2


def _part_headed(cell: Cell) -> int | None:
    """Return the part that a Markdown cell's last heading of one names. Its first line counts."""
    first, *rest = [line.strip() for line in cell.lines if line.strip()] or [""]
    headings = [first, *(line for line in rest if line.startswith(("#", "--", "**", "<h")))]
    return next(filter(None, map(_part_named, reversed(headings))), None)


def _parts_commented(cell: Cell) -> Iterator[tuple[int, int]]:
    """Yield the line and the part of each comment that names one, unless it is in a block."""
    for number, line in enumerate(cell.lines, start=1):
        if not line[:1].isspace() and (part := _part_named(line.partition("#")[2])):
            yield number, part


def _part_named(heading: str) -> int | None:
    """Return the one part that the heading names near its start."""
    named = {part: found for part, name in _PART_NAMES.items() if (found := name.search(heading))}
    if len(named) != 1:
        return None
    [(part, found)] = named.items()
    words_before = re.findall(r"[^\W\d]+", heading[: found.start()])
    return part if len(words_before) <= _MAX_WORDS_BEFORE_PART else None


def _names_of(cells: list[Cell]) -> dict[int, str]:
    """Return each cell's name in the settings, by its number.

    The name is the cell's last line, which stays the same when cells are added above. A long number
    is left out of it, since that may be the answer.
    """
    lines = {
        cell.number: re.sub(r"\d{3,}", "…", _without_comment(_last_line(cell)))[:_MAX_NAME_LENGTH]
        for cell in cells
    }
    totals, seen = Counter(lines.values()), Counter[str]()
    names = {}
    for number, line in lines.items():
        seen[line] += 1
        names[number] = line if totals[line] == 1 else f"{line}  # {seen[line]} of {totals[line]}"
    return names


def _last_line(cell: Cell) -> str:
    return next((line for line in reversed(cell.lines) if _without_comment(line)), "")


def _without_comment(line: str) -> str:
    return re.sub(r"(?:^|\s)#.*", "", line).strip()


def _draw_off_screen(matplotlib: Any) -> None:
    """Have plots open no window, whichever backend the notebook asks for."""
    matplotlib.use("agg")
    matplotlib.use = lambda *_, **__: None
    warnings.filterwarnings("ignore", ".*(non-interactive|non-GUI)")


def _ipython_stub() -> ModuleType:
    """Return a stand-in for `IPython` and `IPython.display`, with the two most used functions."""
    stub, inner = ModuleType("IPython"), ModuleType("IPython.display")
    functions = {"display": _display, "clear_output": lambda *_, **__: None}
    vars(inner).update(functions)
    vars(stub).update(functions, __path__=[])
    return inner if "IPython" in sys.modules else stub
