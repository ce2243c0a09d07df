"""Setting out the files for one job, and taking them away again.

A job runs in place only on the day's own input. On any other text it runs in a copy, whose rules
are in `aoc/worker/overlay.py`.
"""

import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from aoc.core.files import content_of
from aoc.errors import explain
from aoc.worker.files import is_inside, mirrored, state_of, unmirrored

if TYPE_CHECKING:
    from aoc.worker.messages import InCopy, InPlace, ProgramSpec

MadeFiles = Mapping[str, str]
"""The files and folders that a job made or changed in its copy: where each is, by its name.

A name is a real path, or one relative to the job's temporary folder. They last as long as the copy.
The place of a file that the job removed is "".
"""
# The names are short, since multiprocessing makes sockets below them, whose paths have a limit.
# They have no digit, since scripts take their year and day from their own path.
_FOLDER_NAME = re.compile(r"aoc-[a-z]{7}")
_MIRROR, _TEMPORARY, _LOCK = "aoc-copy", "t", "aoc-lock"


class Placement(NamedTuple):
    """Where a program is to run on a case, and where it is to find the text."""

    is_in_copy: bool
    paths: tuple[str, ...] = ()
    """The paths by which it may open the text. The first is the one that it is told."""
    substituted: tuple[str, ...] = ()
    """Those of the paths whose real files do not hold the text."""
    content: bytes = b""
    own_input: str = ""
    """The file of the day's own input, if the text is to stand for that wherever it is found."""
    is_full: bool = False
    """Whether compiled code is to find the whole workspace in a copy."""


class Stage(NamedTuple):
    """The files that are set out for one job."""

    folder: str
    """The job's private folder, which holds its mirror."""
    place: "InPlace | InCopy"
    placement: Placement

    @property
    def text_file(self) -> str:
        """The file that really holds the text, or "" if there is none."""
        first = next(iter(self.placement.paths), "")
        is_substituted = first in self.placement.substituted
        return mirrored(self.place["mirror"], first) if is_substituted else first

    def made_files(self, removed: Sequence[str] = ()) -> MadeFiles:
        """Return the files that differ from the real ones, but for those that hold the text."""
        if self.place["way"] == "in place":
            return {}
        mirror, temporary, text = (
            self.place["mirror"],
            self.place["temporary"],
            self.placement.content,
        )
        files = dict.fromkeys(removed, "")
        for entry in (*_entries_below(mirror), *_entries_below(temporary)):
            name = unmirrored(mirror, entry.path).removeprefix(temporary + os.sep)
            made, real = state_of(entry), state_of(name) if os.path.isabs(name) else None
            if made is None or (real and (entry.is_dir() or real[:2] == made[:2])):
                continue
            is_given = name in self.placement.paths or (real and self.placement.own_input)
            if not (is_given and made.size == len(text) and content_of(entry.path) == text):
                files[name] = entry.path
        return files

    def set_out(self, earlier: MadeFiles) -> None:
        """Put in the files that an earlier job made, and the text wherever it is substituted."""
        for name, source in earlier.items():
            if not source or name in self.placement.substituted:
                continue
            if os.path.islink(source):  # What it leads to may be in the earlier copy alone.
                self._place_of(name).symlink_to(os.path.realpath(source))
            elif os.path.isdir(source):
                self._place_of(name).mkdir(exist_ok=True)
            else:
                with suppress(PermissionError):  # The job has made its own file unreadable.
                    shutil.copy(source, self._place_of(name))
        for name in self.placement.substituted:
            self._place_of(name).write_bytes(self.placement.content)

    def _place_of(self, name: str) -> Path:
        """Return where a file of that name goes, and make the folders above it."""
        is_real, mirror = os.path.isabs(name), self.place["mirror"]
        path = Path(mirrored(mirror, name)) if is_real else Path(self.folder, _TEMPORARY, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


class Copies:
    """The private folders of one command's jobs.

    To make and remove a mirror's folders takes as long as a quick job. So a job's folder is only
    emptied, and serves the next job too, until `close`.
    """

    def __init__(self) -> None:
        self._spares: list[str] = []
        self._removals: dict[str, ExitStack] = {}

    @contextmanager
    def staged(
        self,
        program: "ProgramSpec",
        placement: Placement,
        left_out: Sequence[str],
        earlier: MadeFiles,
    ) -> Iterator[Stage]:
        """Set out a job's files for the block.

        A copy lacks the paths that are `left_out`, and has the files that an `earlier` job made.
        """
        removed = [name for name, source in earlier.items() if not source]
        try:
            folder = self._take_folder()
            stage = Stage(folder, _place_in(folder, placement, [*left_out, *removed]), placement)
            stage.set_out(earlier)
        except OSError as error:
            raise explain(error, "write in", "the temporary folder") from None
        try:
            yield stage
        finally:
            homes = filter(None, (program["path"], program["folder"]))
            kept = [mirrored(stage.place["mirror"], each) for each in homes]
            try:
                _empty(folder, [*kept, os.path.join(folder, _TEMPORARY)])
                self._spares.append(folder)
            except OSError:
                self._removals[folder].close()

    def private_folder(self) -> Path:
        """Return a folder for other uses, which is removed by `close` or by a later command."""
        return Path(self._take_folder())

    def close(self) -> None:
        """Remove the folders."""
        for removal in list(self._removals.values()):
            removal.close()

    def _take_folder(self) -> str:
        """Return an empty folder that only this user can read."""
        with suppress(IndexError):  # There is no spare.
            folder = self._spares.pop()
            if os.path.isdir(os.path.join(folder, _TEMPORARY)):  # The system may have cleaned up.
                return folder
        name = "aoc-" + "".join(chr(ord("a") + byte % 26) for byte in os.urandom(7))
        folder = os.path.join(os.path.realpath(tempfile.gettempdir()), name)
        os.mkdir(folder, 0o700)
        removal = self._removals[folder] = ExitStack()
        removal.callback(_remove, folder)
        with suppress(OSError):  # On a disk with no locks, none is ever taken for abandoned.
            removal.callback(os.close, _lock(folder))
        for name in (_MIRROR, _TEMPORARY):
            os.mkdir(os.path.join(folder, name))
        return folder


def _empty(folder: str, kept: Sequence[str]) -> None:
    """Remove all that is below the folder, but for a lock and the folders leading to `kept`."""
    for entry in list(os.scandir(folder)):
        if not entry.is_dir(follow_symlinks=False):
            if entry.name != _LOCK:
                os.remove(entry)
        elif any(is_inside(path, entry.path) for path in kept):
            _empty(entry.path, kept)
        else:
            shutil.rmtree(entry)


def _place_in(folder: str, placement: Placement, left_out: Sequence[str]) -> "InPlace | InCopy":
    mirror, substituted = os.path.join(folder, _MIRROR), list(placement.substituted)
    if not placement.is_in_copy:
        return {"way": "in place", "mirror": mirror, "substituted": substituted}
    return {
        "way": "in a copy",
        "mirror": mirror,
        "substituted": substituted,
        "temporary": os.path.join(folder, _TEMPORARY),
        "left_out": list(left_out),
        "own_input": placement.own_input,
        "is_full": placement.is_full,
    }


def remove_abandoned() -> None:
    """Remove the private folders of commands that were killed."""
    with suppress(OSError):
        top = tempfile.gettempdir()
        for name in filter(_FOLDER_NAME.fullmatch, os.listdir(top)):
            folder = os.path.join(top, name)
            # The mirror is made after the lock is taken, and tells our folders from any other.
            if os.path.isdir(os.path.join(folder, _MIRROR)) and not os.path.islink(folder):
                with suppress(OSError):  # It is in use, or another user's.
                    os.close(_lock(folder))
                    _remove(folder)


def _lock(folder: str) -> int:
    """Return a descriptor that holds the folder's lock. Raises OSError if another one does."""
    if sys.platform == "win32":  # where a file cannot be removed while it is open
        with suppress(FileNotFoundError):
            os.remove(os.path.join(folder, _LOCK))
        return os.open(os.path.join(folder, _LOCK), os.O_CREAT | os.O_EXCL | os.O_WRONLY)

    import fcntl  # The library `filelock` would take longer to import than a whole run.

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


def _remove(folder: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if os.path.lexists(folder):  # The job may have taken away the right to change something.
        for top, folders, files in os.walk(folder):
            for path in (os.path.join(top, name) for name in (*folders, *files)):
                with suppress(OSError):
                    if not os.path.islink(path):
                        os.chmod(path, stat.S_IRWXU)
        shutil.rmtree(folder, ignore_errors=True)


def _entries_below(top: str) -> Iterator[os.DirEntry[str]]:
    from aoc.worker.walking import walk

    for folder in walk(top, sys.maxsize - 1):
        yield from folder.folders
        yield from sorted(folder.files, key=os.fspath)
        folder.folders[:] = [entry for entry in folder.folders if not entry.is_symlink()]
