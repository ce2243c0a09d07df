"""The driver of Jupyter notebooks, which runs their cells from top to bottom without Jupyter."""

from __future__ import annotations

import ast
import builtins
import io
import linecache
import os
import sys
import warnings
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from functools import partial
from importlib.machinery import PathFinder
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from ..driver import ProtocolError
from ..wire import NEW_SECTION
from .cells import Cell, NeedsIPython, NotANotebook, is_captured, parse, read_cells
from .ipython import Shell, unsupported
from .outline import is_on_sample, last_line, names_of, part_headed, parts_commented
from .script import Script

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

    from ..messages import Reply

_IS_COROUTINE = 0x80
"""This is `inspect.CO_COROUTINE`, whose module is slow to import."""
_SHOW = "__aoc_show__"
_MAX_LINES_SHOWN, _MAX_CHARACTERS_SHOWN = 30, 2000


class _Section(NamedTuple):
    """Code that is run in one go: a cell, or the piece of one on either side of `# Part 2`."""

    cell: Cell
    part: int
    code: CodeType | SyntaxError
    is_on_sample: bool = False


class Notebook(Script):
    """The driver of a notebook. It tells `aoc` which section each piece of output comes from."""

    _marks_sections = False
    _shell: Shell | None = None
    _loop: AbstractEventLoop | None = None

    def prepare_output(self) -> None:
        super().prepare_output()
        self._marks_sections = True

    def load(self) -> None:
        self.require_file()
        self._features: list[str] = []
        self._sections = self._compiled(self.spec["path"])
        self._names = names_of([section.cell for section in self._sections])
        self.module = sys.modules["__main__"] = ModuleType("__main__")
        names, compiled = vars(self.module), self.importer.compiled
        self._shell = Shell(names, self.case["file"], compiled, self._run_text, self._run_notebook)
        self._shell.look_ahead(line for each in self._sections for line in each.cell.lines)
        names.update({_SHOW: self._show}, display=_display, __builtins__=builtins)
        names["get_ipython"] = self._get_ipython
        if self._marks_sections:  # A process of its own has it for helpers too, as Jupyter's has.
            vars(builtins)["get_ipython"] = self._builtin_get_ipython
        sys.argv = [self.spec["path"]]
        self.importer.after_import("matplotlib", _draw_off_screen)
        if PathFinder.find_spec("IPython") is None:
            stub = partial(_ipython_stub, self._get_ipython)
            self.importer.stubs.update(dict.fromkeys(("IPython", "IPython.display"), stub))
        else:
            self.importer.after_import("IPython", self._replace_get_ipython)

    def extra_reply_fields(self) -> Reply:
        failed = self._shell.failed_line if self._shell else None
        return {**super().extra_reply_fields(), "failed_line": failed}

    def run_code(self) -> None:
        if any(_awaits(section.code) for section in self._sections):
            import asyncio

            # As in Jupyter, all cells run in one loop, so that a task outlives its cell.
            self._loop = asyncio.new_event_loop()
        failed = None
        for section in self._sections:
            number = section.cell.number
            if number == failed:
                continue
            if self._marks_sections:
                sys.stdout.flush()
                os.write(1, NEW_SECTION)
            self.report(
                {
                    "message": "section",
                    "number": number,
                    "name": self._names[number],
                    "part": section.part,
                    "is_on_sample": section.is_on_sample,
                }
            )
            try:
                self._run(section)
            except (Exception, SystemExit) as error:
                is_ours = isinstance(section.code, NeedsIPython) or isinstance(error, ProtocolError)
                if is_ours or not section.cell.may_raise:
                    raise
                failed = number

    def _run(self, section: _Section) -> None:
        code = section.code
        if isinstance(code, SyntaxError):  # The cells above it have run, as in Jupyter.
            raise SyntaxError(*code.args) if isinstance(code, NeedsIPython) else code
        with _output_hidden() if is_captured(section.cell) else nullcontext():
            if self._loop and not self._loop.is_running():
                self._loop.run_until_complete(self._run_in_loop(code))
            elif _awaits(code):
                raise unsupported("await in a notebook that %run runs")
            else:
                exec(code, vars(self.module))

    async def _run_in_loop(self, code: CodeType) -> None:
        if coroutine := eval(code, vars(self.module)):
            await coroutine

    def _compiled(self, path: str) -> list[_Section]:
        try:
            cells = read_cells(self.importer.tracker.source_of(path), path == self.spec["path"])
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
                part = part_headed(cell) or part
        return sections

    def _sections_of(self, cell: Cell, part: int, path: str) -> list[_Section]:
        try:
            statements = parse(cell)[0].body
            if statements and not last_line(cell).endswith(";"):
                statements[-1] = _shown(statements[-1])
        except SyntaxError as error:
            part = next(parts_commented(cell, []), (0, part))[1]
            return [_Section(cell, part, _placed(error, cell, path))]
        comments = list(parts_commented(cell, statements))
        groups: list[tuple[int, list[ast.stmt]]] = []
        for statement in statements:
            while comments and comments[0][0] <= statement.lineno:
                part = comments.pop(0)[1]
            if not groups or groups[-1][0] != part:
                groups.append((part, []))
            groups[-1][1].append(statement)
        groups += [(named, []) for _, named in comments]
        return [
            _Section(cell, part_of_group, self._code_of(body, cell, path), is_on_sample(body))
            for part_of_group, body in groups or [(part, [])]
        ]

    def _code_of(self, body: list[ast.stmt], cell: Cell, path: str) -> CodeType | SyntaxError:
        """Compile some of a cell's statements, under the `__future__` imports of earlier cells."""
        carried = ast.parse("; ".join(self._features)).body
        self._features += [ast.unparse(each) for each in body if _is_future_import(each)]
        tree = ast.increment_lineno(ast.Module([*carried, *body], []), cell.lines_before)
        try:
            return self.importer.compile(tree, path)
        except SyntaxError as error:  # such as a `return` outside a function
            error.lineno = (error.lineno or 0) - cell.lines_before
            return _placed(error, cell, path)

    def _show(self, value: object) -> None:
        """Print the value of a cell's last expression, and keep it as `_`."""
        if value is not None:
            vars(self.module)["_"] = value
            _display(value)

    def _run_notebook(self, path: str) -> None:
        """Run another notebook among this one's names, as `%run` does."""
        for section in self._compiled(path):
            self._run(section)

    def _run_text(self, text: str) -> None:
        """Run a magic that was given to `get_ipython()` as a text."""
        cell = Cell(0, True, text.split("\n"), 0)
        try:
            code = compile(parse(cell)[0], "<magic>", "exec")
        except NeedsIPython:
            raise unsupported(text.split()[0]) from None
        self._run(_Section(cell, 0, code))

    def _get_ipython(self) -> Shell | None:
        """Return the shell. A library gets none, since it would ask for far more of IPython."""
        return self._shell if self.importer.owns(sys._getframe(1).f_code.co_filename) else None

    def _builtin_get_ipython(self) -> Shell | None:
        if not self.importer.owns(sys._getframe(1).f_code.co_filename):
            raise NameError("name 'get_ipython' is not defined")  # by which a library tells
        return self._shell

    def _replace_get_ipython(self, ipython: ModuleType) -> None:
        vars(ipython)["get_ipython"] = self._get_ipython


def _awaits(code: CodeType | SyntaxError) -> bool:
    return isinstance(code, CodeType) and bool(code.co_flags & _IS_COROUTINE)


def _output_hidden() -> AbstractContextManager[object]:
    return redirect_stdout(io.StringIO())


def _is_future_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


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


def _draw_off_screen(matplotlib: Any) -> None:
    """Have plots open no window, whichever backend the notebook asks for."""
    matplotlib.use("agg")
    matplotlib.use = lambda *_, **__: None
    warnings.filterwarnings("ignore", ".*(non-interactive|non-GUI)")


def _ipython_stub(get_ipython: object) -> ModuleType:
    """Return a stand-in for `IPython` and `IPython.display`, with the most used names."""
    stub, inner = ModuleType("IPython"), ModuleType("IPython.display")
    functions = {
        "display": _display,
        **dict.fromkeys(("clear_output", "Image", "SVG", "Video"), lambda *_, **__: None),
        **dict.fromkeys(("Markdown", "HTML", "Latex", "Math"), lambda data=None, **_: data),
    }
    vars(inner).update(functions)
    vars(stub).update(functions, __path__=[], get_ipython=get_ipython, version_info=(9, 0, 0))
    return inner if "IPython" in sys.modules else stub
