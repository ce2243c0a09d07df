"""Finding the Pythons that are installed: by version, and in a workspace's environments."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path

from aoc.core.files import content_of
from aoc.core.text import decode
from aoc.errors import SetupError
from aoc.worker.files import ENVIRONMENT_MARKS

_VERSION = re.compile(
    r"(?:(pypy)|cpython|python)?[-@]?(3(?:\.[0-9]+){0,2})(t|\+freethreaded)?", re.I
)
_DESCRIBE = (
    "import sys, sysconfig; is_free = bool(sysconfig.get_config_var('Py_GIL_DISABLED'));"
    "print(is_free, sys.implementation.name, *sys.version_info[:3], sys.executable)"
)
_TIMEOUT = 10
_ON_WINDOWS = ("Scripts/python.exe", "python.exe", "pypy3.exe") if sys.platform == "win32" else ()
IN_AN_ENVIRONMENT = (*_ON_WINDOWS, "bin/python", "bin/python3", "bin/pypy3")


def python_in(folder: Path) -> str | None:
    """Return the Python of an environment's or an installation's folder, if it has one."""
    return next(filter(os.path.lexists, (str(folder / name) for name in IN_AN_ENVIRONMENT)), None)


def python_of_version(request: str, environment: Mapping[str, str]) -> str | None:
    """Return an installed Python that `3.12`, `3.14t`, `pypy3.10` or the like asks for, if any.

    A free-threaded one is taken without the `t` only if that version has no other.
    """
    from sysconfig import get_config_var

    wanted = _VERSION.fullmatch(request)
    if wanted is None:
        return None
    name, is_free = "pypy" if wanted[1] else "cpython", bool(wanted[3])
    prefix = [name, *wanted[2].split(".")]
    ours = [bool(get_config_var("Py_GIL_DISABLED")), sys.implementation.name, *sys.version_info]
    commands = _candidates(name, ".".join(prefix[1:3]), "t" * is_free, environment)
    # Each is asked, since pyenv has a command even for a version that is not active.
    others = (output_of(*each, "-I", "-c", _DESCRIBE).rstrip("\r\n") for each in commands)
    second_best = None
    for words in chain(
        [[*map(str, ours), sys.executable]], (each.split(" ", 5) for each in others)
    ):
        if words[1 : len(prefix) + 1] == prefix:
            if words[0] == str(is_free):
                return words[-1]
            second_best = second_best or words[-1]
    return None if is_free else second_best


def pinned_python(file: Path, environment: Mapping[str, str]) -> str | None:
    """Return the first installed Python that a .python-version file names, if any."""
    with suppress(SetupError):
        for request in re.sub("#.*", "", decode(content_of(file), file.name)).split():
            by_name = python_in(_pyenv_versions(environment) / os.path.basename(request))
            if found := python_of_version(request, environment) or by_name:
                return found
    return None


def environments_in(root: Path) -> list[Path]:
    """Return the environments in a workspace's top folder and pixi's, the likeliest first."""
    folders = [*root.glob(".pixi/envs/*"), *root.glob("*"), *root.glob(".direnv/*")]
    marked = (f for f in folders if any(os.path.exists(f / mark) for mark in ENVIRONMENT_MARKS))
    usual = (".venv", "default", "venv", "env")
    found = [folder for folder in marked if os.path.exists(python_in(folder) or "")]
    return sorted(found, key=lambda folder: ((*usual, folder.name).index(folder.name), folder))


@cache
def has_module(python: str, module: str, _moment: float) -> bool:
    """Return whether that Python is new enough and has the module. It is asked once a `_moment`."""
    ask = f"sys.version_info >= (3, 9) and importlib.util.find_spec({module!r}) is not None"
    # The current folder comes first on its path, and may hold anything.
    code = f"import sys; del sys.path[0]; import importlib.util; print({ask})"
    return output_of(python, "-c", code).strip() == "True"


def output_of(*command: str) -> str:
    """Return what a short command prints, or nothing if it fails."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace")


def _candidates(
    name: str, minor: str, suffix: str, environment: Mapping[str, str]
) -> Iterator[list[str]]:
    """Yield commands that may start that version: on the path, and where uv and pyenv keep it.

    `suffix` is the `t` of a free-threaded one, or empty.
    """
    from shutil import which  # which would hold up the start of every worker

    word, path = name.removeprefix("c"), environment.get("PATH")
    if found := which(f"{word}{minor}{suffix}", path=path):
        yield [found]
    installed = [
        *_uv_versions(environment).glob(f"{name}-{minor}.*"),
        *_pyenv_versions(environment).glob(f"{'pypy' * (name == 'pypy')}{minor}[.t-]*"),
    ]
    installed.sort(key=lambda folder: list(map(int, re.findall("[0-9]+", folder.name))))
    yield from ([python] for folder in reversed(installed) if (python := python_in(folder)))
    if sys.platform == "win32" and (launcher := which("py", path=path)):
        yield [launcher, f"-{minor}{suffix}"]
    yield from ([found] for each in (f"{word}3", word) if (found := which(each, path=path)))


def _uv_versions(environment: Mapping[str, str]) -> Path:
    data = environment.get("APPDATA" if sys.platform == "win32" else "XDG_DATA_HOME")
    usual = Path(data or os.path.expanduser("~/.local/share"), "uv", "python")
    return Path(environment.get("UV_PYTHON_INSTALL_DIR") or usual)


def _pyenv_versions(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv"), "versions")
