"""The packages that a project lists, and those that are known to provide a module."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from aoc.core.files import loose_text_of
from aoc.core.text import read_toml
from aoc.errors import SetupError

# A module's name is no guide: on PyPI, `Crypto`, `pysat` and `utils` are other people's packages.
_NAMED_ALIKE = """
    attrs bidict bitarray blessed cachetools click colorama cvxpy cytoolz frozendict funcy gmpy2
    graphviz igraph imageio intervaltree joblib lark loguru matplotlib more_itertools mpmath
    networkx numba numpy ortools pandas parse polars portion pulp pydantic pygame pyparsing
    pyperclip pyrsistent pytest regex requests rich rustworkx scipy seaborn shapely
    sortedcontainers sympy tabulate termcolor toolz tqdm typer typing_extensions
"""
KNOWN_PACKAGES = {name: name.replace("_", "-") for name in _NAMED_ALIKE.split()} | {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "constraint": "python-constraint",
    "Crypto": "pycryptodome",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "dotenv": "python-dotenv",
    "IPython": "ipython",
    "PIL": "pillow",
    "pysat": "python-sat",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
    "z3": "z3-solver",
}
"""The package on PyPI that provides each module."""
_NAME = re.compile(r"\s*([A-Za-z0-9][\w.-]*)")


class Requirement(NamedTuple):
    """A package that the project lists."""

    name: str
    file: str = "pyproject.toml"
    extra: str = ""
    group: str = ""
    """The extra or the group that it belongs to, if it is not always installed."""

    def provides(self, module: str) -> bool:
        name = re.sub(r"^opencv-.*python.*", "opencv-python", _normalised(self.name))  # four builds
        return name == _normalised(KNOWN_PACKAGES.get(module, module))


def requirements_of(root: Path) -> list[Requirement]:
    """Return what the project's files list. A file that cannot be understood lists nothing."""
    found: list[Requirement] = []
    for name in ("pyproject.toml", "pixi.toml"):
        with suppress(SetupError, AttributeError, TypeError):
            found += _in_toml(read_toml(root / name), name)
    for path in sorted(root.glob("requirements*.txt")):
        found += _named_in(loose_text_of(path).split("\n"), file=path.name)
    return found


def _in_toml(document: dict[str, Any], file: str) -> Iterator[Requirement]:
    project, tools = document.get("project", {}), document.get("tool", {})
    poetry, pixi = tools.get("poetry", {}), tools.get("pixi", document)
    always = [project.get("dependencies", []), poetry.get("dependencies", {})]
    for lines in (*always, pixi.get("dependencies", {}), pixi.get("pypi-dependencies", {})):
        yield from _named_in(lines, file=file)
    for group, lines in document.get("dependency-groups", {}).items():
        yield from _named_in(lines, group=group)
    for group, table in poetry.get("group", {}).items():
        yield from _named_in(table.get("dependencies", {}), group=group)
    for extra, lines in project.get("optional-dependencies", {}).items():
        yield from _named_in(lines, extra=extra)


def _named_in(lines: Any, **where: str) -> Iterator[Requirement]:
    names = (_NAME.match(line) for line in lines if isinstance(line, str))
    return (Requirement(name[1], **where) for name in names if name and name[1] != "python")


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
