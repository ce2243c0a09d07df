"""Walking a tree of folders that may be huge, nearest folders first."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from .files import ENVIRONMENT_MARKS, is_inside

BUILD_FOLDERS = ("build", "dist", "target")
_TOOL_FOLDER = re.compile(
    r"\.(git|hg|svn|jj|idea|vscode|tox|nox|pixi|hypothesis|ipynb_checkpoints|\w+_cache)"
    r"|__pycache__|node_modules|site-packages|aoc-copy"
)


class Folder(NamedTuple):
    """A folder with its regular files and its subfolders. Links count as what they lead to."""

    path: str
    files: list[os.DirEntry[str]]
    folders: list[os.DirEntry[str]]
    """The subfolders. The walk does not enter those that are removed from this list."""
    is_environment: bool = False
    """Whether it is a virtual environment, whose entries are then not listed."""
    is_too_large: bool = False
    """Whether its entries are not listed because they would pass the walk's limit."""


def walk(
    root: str, max_entries: int, goes_first: Callable[[str], object] = lambda _: False
) -> Iterator[Folder]:
    """Yield `root` and the folders below it, with up to `max_entries` entries in all.

    Folders that tools make for themselves are passed over, unless `goes_first` holds for the path.
    """
    waiting = deque([root])
    while waiting:
        path = waiting.popleft()
        entries = _entries(path, max_entries + 1)
        if path != root and any(entry.name in ENVIRONMENT_MARKS for entry in entries):
            yield Folder(path, [], [], is_environment=True)
        elif len(entries) > max_entries:
            yield Folder(path, [], [], is_too_large=True)
        else:
            max_entries -= len(entries)
            folder = _sorted_into_kinds(path, entries)
            yield folder
            for entry in folder.folders:
                if goes_first(entry.path):
                    waiting.appendleft(entry.path)
                elif not _TOOL_FOLDER.fullmatch(entry.name):
                    waiting.append(entry.path)


def walk_workspace(root: str, home: str, max_entries: int, is_whole: bool) -> Iterator[Folder]:
    """Walk the folders on the way to `home`, and if `is_whole` all others but those of builds."""
    for folder in walk(root, max_entries, lambda path: is_inside(home, path)):
        yield folder
        folder.folders[:] = [
            entry
            for entry in folder.folders
            if is_inside(home, entry.path) or (is_whole and entry.name not in BUILD_FOLDERS)
        ]


def _entries(path: str, most: int) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(path) as listing:
        return list(islice(listing, most))
    return []


def _sorted_into_kinds(path: str, entries: list[os.DirEntry[str]]) -> Folder:
    folder = Folder(path, [], [])
    for entry in entries:
        with suppress(OSError):
            if entry.is_file():
                folder.files.append(entry)
            elif entry.is_dir() and not _is_loop(entry):
                folder.folders.append(entry)
    return folder


def _is_loop(entry: os.DirEntry[str]) -> bool:
    """Return whether the entry is a link to a folder that holds it."""
    real, folder = os.path.realpath, os.path.dirname(entry.path)
    return entry.is_symlink() and is_inside(real(folder), real(entry.path))
