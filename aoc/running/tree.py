"""Listing the files of a workspace, to copy them or to tell whether any has changed."""

import os
import re
import stat
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from aoc.worker.overlay import is_inside

MIRROR_PREFIX = "aoc-copy-"
_TOOL_FOLDER = re.compile(
    r"\.(git|hg|svn|jj|idea|vscode|tox|nox|pixi|hypothesis|ipynb_checkpoints|\w+_cache)"
    rf"|__pycache__|node_modules|site-packages|{MIRROR_PREFIX}.*"
)
BUILD_FOLDERS = ("build", "dist", "target")
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class FileState(NamedTuple):
    """The facts about a file that change when it is saved."""

    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> "FileState":
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Tree(NamedTuple):
    """What a scan found, by absolute path. Links are followed."""

    files: dict[str, FileState]
    folders: list[str]
    left_out: list[str]
    """Tools' folders, environments, special files, and the folders that did not fit."""
    overflowed: list[str]
    """The folders that were left out because there were too many entries."""


def scan(
    root: str,
    max_entries: int,
    excluded: Collection[str] = (),
    focus: str = "",
    only_focus: bool = False,
) -> Tree:
    """List the tree under `root`, nearest folders first, until it has `max_entries`.

    `excluded` holds the paths and the names of further folders to leave out.
    The folders on the way to `focus` go before all others, and with `only_focus` there are none.
    """
    tree, waiting = Tree({}, [], [], []), deque([root])
    while waiting:
        folder = waiting.popleft()
        entries = _entries(folder, max_entries + 1)
        if entries is None or (folder != root and _is_environment(entries)):
            tree.left_out.append(folder)
            continue
        if len(entries) > max_entries:
            tree.left_out.append(folder)
            tree.overflowed.append(folder)
            continue
        max_entries -= len(entries)
        tree.folders.append(folder)
        for entry in entries:
            status = _status(entry)
            if status and stat.S_ISREG(status.st_mode):
                tree.files[entry.path] = FileState.of(status)
            elif not (status and stat.S_ISDIR(status.st_mode)) or _is_loop(entry):
                tree.left_out.append(entry.path)
            elif focus and is_inside(focus, entry.path):
                waiting.appendleft(entry.path)
            elif only_focus or _is_excluded(entry, excluded):
                tree.left_out.append(entry.path)
            else:
                waiting.append(entry.path)
    return tree


def _entries(folder: str, most: int) -> list[os.DirEntry[str]] | None:
    with suppress(OSError), os.scandir(folder) as listing:
        return [entry for entry, _ in zip(listing, range(most), strict=False)]
    return None


def _status(entry: os.DirEntry[str]) -> os.stat_result | None:
    with suppress(OSError):
        return entry.stat()
    return None


def _is_excluded(entry: os.DirEntry[str], excluded: Collection[str]) -> bool:
    is_named = entry.path in excluded or entry.name in excluded
    return is_named or bool(_TOOL_FOLDER.fullmatch(entry.name))


def _is_environment(entries: list[os.DirEntry[str]]) -> bool:
    return any(entry.name in _ENVIRONMENT_MARKS for entry in entries)


def _is_loop(entry: os.DirEntry[str]) -> bool:
    """Return whether the entry is a link to a folder that holds it."""
    if not entry.is_symlink():
        return False
    return is_inside(os.path.realpath(os.path.dirname(entry.path)), os.path.realpath(entry.path))
