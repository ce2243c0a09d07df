"""Choosing the Python that runs a solution."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from aoc.core.formatting import display_path
from aoc.engine.versions import IN_AN_ENVIRONMENT, pinned_python, python_in, python_of_version
from aoc.errors import SetupError

VARIABLE = "AOC_PYTHON"
_VERSION_FILE = ".python-version"


class DoesNotStart(SetupError):
    """The interpreter is missing, cannot be run, ends at once, or is older than 3.9."""


class InterpreterSpec(NamedTuple):
    """A Python that was chosen to run solutions, and that may not have started yet."""

    path: str
    chosen_by: str = ""
    """The flag, variable, setting or folder that names it. It is empty for the tool's own."""
    is_automatic: bool = False
    """Whether it was found rather than asked for, so that the tool's own may stand in for it."""

    @property
    def is_host(self) -> bool:
        """Whether it is the Python that runs this tool."""
        return self.path == HOST_PYTHON.path

    def failure(self, what: str) -> DoesNotStart:
        """Return the error which says that this Python `what`, as in "was not found"."""
        source = f", from {self.chosen_by}," if self.chosen_by else ""
        remedy = "Name an installed Python, 3.9 or later: its version, command, file or folder."
        if self.is_automatic:
            remedy = "Make that environment again, or choose another with `--python`."
        return DoesNotStart(f"The Python `{display_path(self.path)}`{source} {what}.", remedy)


HOST_PYTHON = InterpreterSpec(sys.executable)


class InterpreterInfo(NamedTuple):
    """An interpreter that has started, and said what it is."""

    path: str
    implementation: str
    version: str

    def __str__(self) -> str:
        return f"{self.implementation} {self.version}"

    @property
    def is_host(self) -> bool:
        return self.path == HOST_PYTHON.path


def choose_interpreter(
    option: str | None, environment: Mapping[str, str], setting: str | None, root: Path
) -> InterpreterSpec:
    """Return the Python that `--python`, the variable, the setting or an environment gives.

    `root` is the workspace, or the current folder where there is none.
    """
    here, variable = Path(), environment.get(VARIABLE, "").strip()
    for value, chosen_by, base in (
        (option, "--python", here),
        (variable, VARIABLE, here),
        (setting, "`python` in [tool.aoc]", root),
    ):
        if value:
            return _found(InterpreterSpec(value, chosen_by), base, environment)
    venv = root / ".venv"
    if any(os.path.lexists(venv / name) for name in ("pyvenv.cfg", *IN_AN_ENVIRONMENT)):
        # One that was made on another system has no Python for this one, and fails to start.
        path = python_in(venv) or str(venv / IN_AN_ENVIRONMENT[0])
        return _named(InterpreterSpec(path, "the workspace", True))
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        folder = environment.get(name, "").strip()
        # The variable can outlive its environment, and conda's need not have a Python at all.
        if folder and python_in(Path(folder)):
            return _found(InterpreterSpec(folder, name, True), here, environment)
    if pinned := pinned_python(root / _VERSION_FILE, environment):
        return _named(InterpreterSpec(pinned, _VERSION_FILE, True))
    return HOST_PYTHON


def _found(wanted: InterpreterSpec, base: Path, environment: Mapping[str, str]) -> InterpreterSpec:
    place = base / os.path.expanduser(wanted.path)
    is_name = os.path.basename(wanted.path) == wanted.path
    path = python_in(place) if place.is_dir() else None
    if path is None and is_name:
        from shutil import which

        path = which(wanted.path, path=environment.get("PATH"))
    if path is None and place.is_file():
        path = str(place)
    # pyenv has a shim even for a version that is not active, which then fails.
    if is_name and (path is None or Path(path).parent.name == "shims"):
        path = python_of_version(wanted.path, environment) or path
    if path is None:
        raise wanted.failure("is a folder with no Python" if place.is_dir() else "was not found")
    return _named(wanted._replace(path=path))


def _named(found: InterpreterSpec) -> InterpreterSpec:
    # Not resolved: an environment's Python is a link, and belongs to it by that path alone.
    path = os.path.abspath(found.path)
    return found._replace(path=HOST_PYTHON.path if _is_this_python(path) else path)


def _is_this_python(path: str) -> bool:
    folders = os.path.dirname(path), os.path.dirname(HOST_PYTHON.path)
    try:
        return os.path.samefile(path, HOST_PYTHON.path) and os.path.samefile(*folders)
    except OSError:
        return False
