"""Reading from a solution's source which libraries a worker can import ahead of it.

They are those that the file and its helpers import at their top level, up to the first statement
that could change what an import does. The solution would have imported them just the same.
"""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from aoc.engine.pool import Import

if TYPE_CHECKING:
    from aoc.worker.messages import ProgramSpec


# Importing these does something, or gives a stand-in.
_NEVER = frozenset(
    "__future__ __main__ __hello__ aoc aocd antigravity this readline rlcompleter idlelib "  # noqa: SIM905
    "tkinter turtle pygame pdb ipdb".split()
)
_CHANGES_IMPORTS = re.compile(
    r"environ|putenv|load_dotenv|path\.insert|sys\.path(\[| ?=)|sys\.modules"
)


def imports_of(program: ProgramSpec, code: bytes | None = None) -> list[Import]:
    """Return the imports that can be done ahead of the program, in its own order.

    `code` is the program's Python, if its file holds that in some other form.
    """
    folders = [Path(folder) for folder in (*program["first_on_path"], *program["last_on_path"])]
    found: list[Import] = []
    seen: set[Path] = set()

    def read(file: Path, code: bytes | None = None) -> bool:
        """Add the file's imports to `found`, and return whether it is safe to read on."""
        if file in seen:
            return True
        seen.add(file)
        try:
            statements, is_whole = _imports_in(file.read_bytes() if code is None else code)
        except OSError:
            return False
        for level, module, *names in statements:
            bases = [file.parents[min(len(level), len(file.parents)) - 1]] if level else folders
            helpers = [helper for base in bases for helper in _helpers(base, module, names)]
            top = module.partition(".")[0]
            if not all(map(read, helpers)):
                return False
            if not (level or helpers or top in _NEVER or any((f / top).is_dir() for f in folders)):
                found.append((module, *names))
        return is_whole

    if program["path"]:
        read(Path(program["path"]), code)
    return list(dict.fromkeys(found))


@lru_cache(maxsize=64)
def _imports_in(source: bytes) -> tuple[list[tuple[str, ...]], bool]:
    """Return each import as its dots, module and names, and whether the list is complete."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [], False
    is_plain = not _CHANGES_IMPORTS.search(source.decode("latin-1"))
    imports: list[tuple[str, ...]] = []
    for statement in body:
        if isinstance(statement, ast.Import):
            imports += [("", name.name) for name in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            names = [name.name for name in statement.names]
            imports.append(("." * statement.level, statement.module or "", *names))
        elif not is_plain and _CHANGES_IMPORTS.search(ast.unparse(statement)):
            return imports, False
    return imports, True


def _helpers(base: Path, module: str, names: list[str]) -> Iterator[Path]:
    """Yield the user's files that such an import would run."""
    pieces = module.split(".") if module else []
    paths = [os.path.join(base, *pieces[: n + 1]) for n in range(len(pieces))]
    for path in (*paths, *(os.path.join(base, *pieces, name) for name in names)):
        for file in (os.path.join(path, "__init__.py"), f"{path}.py"):
            if os.path.isfile(file):
                yield Path(file)
