"""Listing a repository's files, and the quick search that decides whether to suggest `aoc init`."""

import os
import re
from collections import deque
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from aoc.errors import SetupError
from aoc.registry.kinds import NOTEBOOK, PYTHON_FILE

_MAX_ENTRIES = 30_000
_MAX_PROBED_FOLDERS, _MAX_PROBED_ENTRIES, _MAX_DEPTH = 150, 4000, 5
_TOOL_FOLDERS = ("node_modules", "site-packages", "__pycache__", "target", "build", "dist")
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
    files, environments, entries = [], [], 0
    for folder, subfolders, names in os.walk(root):
        prefix = "".join(f"{name}/" for name in Path(folder).relative_to(root).parts)
        if prefix and ("pyvenv.cfg" in names or "conda-meta" in subfolders):
            environments.append(prefix)
            subfolders.clear()
            continue
        entries += len(subfolders) + len(names)
        if entries > _MAX_ENTRIES:
            raise SetupError(f"{root} holds over {_MAX_ENTRIES:,} files and folders.", _REMEDY)
        subfolders[:] = [name for name in subfolders if not _is_tool_folder(name)]
        files += [prefix + name for name in names if not name.startswith(".")]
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


def _is_tool_folder(folder_name: str) -> bool:
    return folder_name.startswith(".") or folder_name in _TOOL_FOLDERS


def _holds_solutions(folder: Path, top: Path) -> bool:
    waiting = deque([(str(folder), folder.relative_to(top.parent).as_posix(), 0)])
    entries_left = _MAX_PROBED_ENTRIES
    for _ in range(_MAX_PROBED_FOLDERS):
        if not waiting or entries_left <= 0:
            break
        path, name, depth = waiting.popleft()
        entries = _entries(path, entries_left)
        entries_left -= len(entries)
        if depth and any(entry.name in (".git", "pyvenv.cfg", "conda-meta") for entry in entries):
            continue  # another project, or an environment
        for entry in entries:
            below = f"{name}/{entry.name}"
            if is_python(entry.name) and _is_named_for_a_puzzle(below.lower()):
                return True
            is_folder = os.path.isdir(entry.path) and not _is_tool_folder(entry.name)
            if is_folder and depth < _MAX_DEPTH:
                # A folder with a number in its name is the likeliest, and is looked into first.
                add = waiting.appendleft if re.search(r"\d", entry.name) else waiting.append
                add((entry.path, below, depth + 1))
    return False


def _entries(path: str, most: int) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(path) as listing:
            return list(islice(listing, most))
    except OSError:
        return []


def _is_named_for_a_puzzle(name: str) -> bool:
    """Return whether a path, which begins with the repository's own folder, names a puzzle."""
    below_top = name.partition("/")[2]
    if re.search(_DAY, below_top) or re.search(_YEAR_THEN_NUMBER, name):
        return True
    is_numbered = re.search(rf"(?:^|/)(?:[a-z_]{{0,8}}|20\d\d-12-){_NUMBER}", below_top)
    return bool(is_numbered and re.search(_EVENT, name))
