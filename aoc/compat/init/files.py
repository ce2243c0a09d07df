"""Listing a repository's files, and the quick search that decides whether to suggest `aoc init`."""

import os
import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from aoc.errors import SetupError
from aoc.registry.kinds import NOTEBOOK, PYTHON_FILE
from aoc.worker.walking import BUILD_FOLDERS, walk

_MAX_ENTRIES = 30_000
_MAX_PROBED_FOLDERS, _MAX_PROBED_ENTRIES, _MAX_DEPTH = 150, 4000, 5
_NUMBER = r"(?:0?[1-9]|1\d|2[0-5])(?!\d)"
_DAY = rf"(?<![a-z])(?:day|dec|tag|jour|dia|dag)[ _.-]?(?:{_NUMBER}|one(?![a-z]))"
_EVENT = r"(?<![a-z])(?:aoc|advent)"
_YEAR_THEN_NUMBER = rf"(?<!\d)20(?:1[5-9]|[23]\d)\D*/[a-z_]{{0,8}}{_NUMBER}(?![_.-]\d\d)"
_REMEDY = "Run `aoc init` in the folder that holds your solutions and nothing else."


class Tree(NamedTuple):
    """The files of a repository, without hidden ones and those of tools."""

    root: Path
    files: list[str]
    """The paths of the files, relative to the root and with `/` between folders."""
    environments: list[str]
    """The virtual environments that were passed over."""


def read_tree(root: Path) -> Tree:
    """List the files under `root`. Raise SetupError if they are too many for a repository."""
    if _is_home(root):
        raise SetupError(f"{root} is a home folder, or holds one.", _REMEDY)
    files, environments = [], []
    for folder in walk(str(root), _MAX_ENTRIES):
        if folder.is_too_large:
            raise SetupError(f"{root} holds over {_MAX_ENTRIES:,} files and folders.", _REMEDY)
        prefix = "".join(f"{name}/" for name in Path(folder.path).relative_to(root).parts)
        environments += [prefix] if folder.is_environment else []
        files += [prefix + entry.name for entry in folder.files if not entry.name.startswith(".")]
        folder.folders[:] = [e for e in folder.folders if _is_own(e.name) and not e.is_symlink()]
    return Tree(root, sorted(files), sorted(environments))


def is_python(name: str) -> bool:
    """Return whether a file of this name is Python code or a notebook."""
    return name.endswith((*PYTHON_FILE.suffixes, *NOTEBOOK.suffixes))


def has_solutions(folder: Path) -> bool:
    """Return whether `folder`, or the repository around it, has Python files named for puzzles."""
    if _is_home(folder):
        return False
    top = top_of(folder)
    return _holds_solutions(folder, top) or (top != folder and _holds_solutions(top, top))


def top_of(folder: Path) -> Path:
    """Return the top of the repository that `folder` seems to be in."""
    nearby = [each for each in (folder, *folder.parents)[:_MAX_DEPTH] if not _is_home(each)]
    for each in nearby:
        if os.path.lexists(each / ".git"):
            return each
    for each in nearby[:2]:
        if re.match(rf"{_DAY}|{_NUMBER}$", each.name, re.I) and not _is_home(each.parent):
            return each.parent
    return folder


def is_a_days_folder(folder: Path) -> bool:
    """Return whether the folder is named for a day. A bare number from 15 on may be a year's."""
    return bool(re.match(rf"{_DAY}|(?:0?[1-9]|1[0-4])$", folder.name, re.I))


def _is_home(folder: Path) -> bool:
    """Return whether the folder is the user's home, or one above it."""
    return folder == folder.parent or Path(os.path.expanduser("~")).is_relative_to(folder)


def _is_own(folder_name: str) -> bool:
    """Return whether a folder of this name may hold the user's own files."""
    return not folder_name.startswith(".") and folder_name not in BUILD_FOLDERS


def _holds_solutions(start: Path, top: Path) -> bool:
    # A folder with a number in its name is the likeliest, and is looked into first.
    folders = walk(str(start), _MAX_PROBED_ENTRIES, lambda path: re.search(r"\d", Path(path).name))
    for folder in islice(folders, _MAX_PROBED_FOLDERS):
        path = Path(folder.path)
        is_another_project = path != start and os.path.lexists(path / ".git")
        prefix = path.relative_to(top.parent).as_posix()
        names = (f"{prefix}/{entry.name}" for entry in folder.files if is_python(entry.name))
        if not is_another_project and any(_is_named_for_a_puzzle(name.lower()) for name in names):
            return True
        goes_on = not is_another_project and len(path.relative_to(start).parts) < _MAX_DEPTH
        folder.folders[:] = [entry for entry in folder.folders if goes_on and _is_own(entry.name)]
    return False


def _is_named_for_a_puzzle(name: str) -> bool:
    """Return whether a path, which begins with the repository's own folder, names a puzzle."""
    below_top = name.partition("/")[2]
    if re.search(_DAY, below_top) or re.search(_YEAR_THEN_NUMBER, name):
        return True
    is_numbered = re.search(rf"(?:^|/)(?:[a-z_]{{0,8}}|20\d\d-12-){_NUMBER}", below_top)
    return bool(is_numbered and re.search(_EVENT, name))
