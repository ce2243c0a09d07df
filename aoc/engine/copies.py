"""The throwaway copy of a workspace, in which a solution runs on any text but its own input."""

from __future__ import annotations

import os
import random
import re
import shutil
import stat
import string
import tempfile
import time
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from aoc.engine.program import Program
from aoc.engine.results import Task
from aoc.errors import explain
from aoc.worker.files import UNREAD_NS, is_inside, mirrored, unmirrored

if TYPE_CHECKING:
    from aoc.worker.messages import FileRules


MIRROR_PREFIX = "aoc-copy-"
_TOOL_FOLDER = re.compile(
    r"\.(git|hg|svn|jj|idea|vscode|tox|nox|pixi|hypothesis|ipynb_checkpoints|\w+_cache)"
    rf"|__pycache__|node_modules|site-packages|{MIRROR_PREFIX}.*"
)
BUILD_FOLDERS = ("build", "dist", "target")
_NODE_PACKAGES = "node_modules"
_VENV_MARKS = ("pyvenv.cfg", "conda-meta")
_COARSEST_CLOCK_NS = 2 * 10**9
MAX_ENTRIES = 3000
MAX_FILE_BYTES = 4 * 1024 * 1024
MAX_TOTAL_BYTES = 64 * 1024 * 1024


class Route(NamedTuple):
    """The folder and paths that a program needs, beyond its settings, to find its text."""

    folder: str | None = None
    """The folder to run in."""
    paths: tuple[str, ...] = ()
    """Further paths at which it looks for its input."""
    reads_unseen: bool = False
    """Whether it was found to read through another program or compiled code."""


class Sandbox:
    """The throwaway copies of one command, which are brought up to date for each job."""

    def __init__(self) -> None:
        self.routes: dict[str, Route] = {}
        """The routes that programs turned out to need, so that each is searched for only once."""
        self._mirrors: dict[str | None, Mirror] = defaultdict(Mirror)
        self._last_task: Task | None = None
        self._left_out: list[str] = []

    def mirror(self, root: str | None) -> Mirror:
        """Return the mirror for copies of the folder `root`, or with None that for single files."""
        return self._mirrors[root]

    def copy(
        self,
        task: Task,
        program: Program,
        omitted: Collection[str],
        folder: str | None = None,
        text_paths: Callable[[Mapping[str, FileState]], list[str]] = lambda _: [],
    ) -> FileRules:
        """Copy the program's workspace for a job in `folder`, and return the rules for its paths.

        The copy gets none of the `omitted` files and folders. `text_paths` picks, from all the
        files, those that the caller will fill with the case's text.
        """
        mirror, folder = self.mirror(program.root), folder or program.spec["folder"]
        home = os.path.dirname(program.path) or folder
        excluded, only_home = {*omitted, *BUILD_FOLDERS}, not program.in_workspace
        tree = scan(program.root, MAX_ENTRIES, excluded, home, only_focus=only_home)
        paths = text_paths(tree.files)
        if not self._continues(task):
            wanted = {p: s for p, s in tree.files.items() if p not in omitted and p not in paths}
            fitting = _within_limits(wanted)
            git_files, git_folders = _git_skeleton(program.root)
            folders = [*tree.folders, home, folder, *git_folders]
            unreadable = mirror.update(fitting | git_files, folders)
            self._left_out = [*tree.left_out, *(wanted.keys() - fitting.keys()), *unreadable]
            if not task.solution.kind.is_python:  # which cannot be led to what was left out
                mirror.link([p for p in tree.left_out if os.path.basename(p) == _NODE_PACKAGES])
        self._last_task = task
        return {
            "root": program.root,
            "mirror": mirror.folder,
            "left_out": self._left_out,
            "text_paths": paths,
            "shows_reading": mirror.shows_reading,
        }

    def close(self) -> None:
        """Remove the copies."""
        self._last_task = None
        while self._mirrors:
            self._mirrors.popitem()[1].close()

    def _continues(self, task: Task) -> bool:
        """Return whether part 2 follows part 1 on one text, and so may need what that wrote."""
        last = self._last_task
        if last is None or last.case is not task.case or last.solution != task.solution:
            return False
        return (last.part, task.part) == (1, 2) and len(task.solution.paths) == 2


def _git_skeleton(root: str) -> tuple[dict[str, FileState], list[str]]:
    """Return the few files and folders by which git finds the top of the repository."""
    head = os.path.join(root, ".git", "HEAD")
    if not os.path.isfile(head):
        return {}, []
    folders = [os.path.join(root, ".git", name) for name in ("objects", "refs")]
    return {head: FileState.of(os.stat(head))}, folders


def _within_limits(files: dict[str, FileState]) -> dict[str, FileState]:
    fitting, room = {}, MAX_TOTAL_BYTES
    for path, state in files.items():
        if state.size <= min(MAX_FILE_BYTES, room):
            fitting[path] = state
            room -= state.size
    return fitting


@contextmanager
def _explaining_errors(action: str = "copy the workspace to") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise explain(error, action, "the temporary folder") from None


class Mirror:
    """A private folder with copies of files, each under its whole real path."""

    def __init__(self) -> None:
        self.folder = _new_folder()
        self._copied: dict[str, tuple[FileState, FileState]] = {}
        """The states of each file and of its copy when it was copied, by real path."""
        self._texts: dict[str, int] = {}
        """The time at which each file with the case's text was written, by its path here."""
        self.shows_reading = self._has_access_times()

    @_explaining_errors()
    def update(self, files: Mapping[str, FileState], folders: Collection[str]) -> list[str]:
        """Make it hold just these files and folders, undoing what the last run did.

        Returns the files that could not be read.
        """
        places = {mirrored(self.folder, each) for each in folders}
        tops = [each for each in places if os.path.dirname(each) not in places]
        places |= {str(parent) for each in tops for parent in Path(each).parents}
        try:
            current = self._remove_outdated(self.folder, files, places)
        except OSError:  # the run left something that cannot be removed, such as an open file
            self.close()
            self.folder = _new_folder()
            return self.update(files, folders)
        self._copied = {real: self._copied[real] for real in current}
        for place in places:
            os.makedirs(place, exist_ok=True)
        return [real for real in files.keys() - current if not self._copy(real, files[real])]

    @_explaining_errors()
    def place_text(self, content: bytes, paths: Collection[str]) -> None:
        """Write the case's text at each of these real paths' places."""
        self._texts = {}
        for place in (Path(mirrored(self.folder, path)) for path in paths):
            place.parent.mkdir(parents=True, exist_ok=True)
            place.unlink(missing_ok=True)  # it may be read-only, or have become a link
            place.write_bytes(content)
            os.utime(place, ns=(UNREAD_NS, time.time_ns()))
            status = place.stat()
            if status.st_atime_ns <= UNREAD_NS:  # some disks do not let it be set back
                self._texts[str(place)] = status.st_mtime_ns

    def link(self, folders: Collection[str]) -> None:
        """Have links lead to these real folders until the next update, if the system allows it."""
        for folder in folders:
            with suppress(OSError):
                os.symlink(folder, mirrored(self.folder, folder), target_is_directory=True)

    def has_been_read(self) -> bool:
        """Return whether any program has read the text, by the access times of its files."""
        for place, written_ns in self._texts.items():
            with suppress(OSError):
                status = os.stat(place)
                if status.st_mtime_ns == written_ns and status.st_atime_ns > UNREAD_NS:
                    return True
        return False

    def close(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _remove_outdated(
        self, folder: str, files: Mapping[str, FileState], places: Collection[str]
    ) -> set[str]:
        """Remove all below `folder` that is not a true copy. Returns the real paths of the rest."""
        current = set()
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                if entry.path in places:
                    current |= self._remove_outdated(entry.path, files, places)
                else:
                    shutil.rmtree(entry.path)
                continue
            real = unmirrored(self.folder, entry.path)
            states = files.get(real), FileState.of(entry.stat(follow_symlinks=False))
            if self._copied.get(real) == states:
                current.add(real)
            else:
                os.unlink(entry.path)
        return current

    def _copy(self, real: str, state: FileState) -> bool:
        place = mirrored(self.folder, real)
        try:
            shutil.copy2(real, place)
        except (FileNotFoundError, PermissionError):
            return False
        # A file that was only just saved can be saved again with no change of its times.
        if abs(time.time_ns() - state.modified_ns) > _COARSEST_CLOCK_NS:
            self._copied[real] = state, FileState.of(os.stat(place))
        return True

    def _has_access_times(self) -> bool:
        """Try whether this disk records the reading of a file."""
        path = os.path.abspath("trial")
        self.place_text(b"trial", [path])
        Path(mirrored(self.folder, path)).read_bytes()
        return self.has_been_read()


@_explaining_errors("make a copy of the workspace in")
def _new_folder() -> str:
    # With no digit in its name, since scripts take their year and day from their own path.
    letters = "".join(random.SystemRandom().choices(string.ascii_lowercase, k=10))
    folder = os.path.join(os.path.realpath(tempfile.gettempdir()), MIRROR_PREFIX + letters)
    os.mkdir(folder, 0o700)
    return folder


class FileState(NamedTuple):
    """The facts about a file that change when it is saved."""

    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> FileState:
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Tree(NamedTuple):
    """The files and folders that a scan found, by absolute path. Links are followed."""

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
        if entries is None or (folder != root and any(e.name in _VENV_MARKS for e in entries)):
            tree.left_out.append(folder)
            continue
        if len(entries) > max_entries:
            tree.left_out.append(folder)
            tree.overflowed.append(folder)
            continue
        max_entries -= len(entries)
        tree.folders.append(folder)
        for entry in entries:
            status, is_excluded = _status(entry), entry.path in excluded or entry.name in excluded
            if status and stat.S_ISREG(status.st_mode):
                tree.files[entry.path] = FileState.of(status)
            elif not (status and stat.S_ISDIR(status.st_mode)) or _is_loop(entry):
                tree.left_out.append(entry.path)
            elif focus and is_inside(focus, entry.path):
                waiting.appendleft(entry.path)
            elif only_focus or is_excluded or _TOOL_FOLDER.fullmatch(entry.name):
                tree.left_out.append(entry.path)
            else:
                waiting.append(entry.path)
    return tree


def _entries(folder: str, most: int) -> list[os.DirEntry[str]] | None:
    with suppress(OSError), os.scandir(folder) as listing:
        return list(islice(listing, most))
    return None


def _status(entry: os.DirEntry[str]) -> os.stat_result | None:
    with suppress(OSError):
        return entry.stat()
    return None


def _is_loop(entry: os.DirEntry[str]) -> bool:
    """Return whether the entry is a link to a folder that holds it."""
    real, folder = os.path.realpath, os.path.dirname(entry.path)
    return entry.is_symlink() and is_inside(real(folder), real(entry.path))
