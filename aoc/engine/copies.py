"""Setting out the files for one job, and taking them away again.

A job runs in place only on the day's own input. On any other text it runs in a copy, whose rules
are in `aoc/worker/overlay.py`.
"""

from __future__ import annotations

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

from aoc.errors import explain
from aoc.worker.files import mirrored, state_of, unmirrored

if TYPE_CHECKING:
    from aoc.worker.messages import InCopy, InPlace

MAX_KEPT_FILES, MAX_KEPT_BYTES = 2000, 64 * 1024 * 1024
# The names are short, since multiprocessing makes sockets below them, whose paths have a limit.
# They have no digit, since scripts take their year and day from their own path.
_FOLDER_NAME = re.compile(r"aoc-[a-z]{7}")
_MIRROR, _TEMPORARY, _LOCK = "aoc-copy", "t", "lock"
_MAX_SEARCHED_ENTRIES = 50_000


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


class MadeFiles(NamedTuple):
    """The files that a job made or changed in its copy, as far as they fit the limits."""

    contents: Mapping[str, bytes] = {}
    """Their bytes by their real paths. A relative path is in the job's own temporary folder."""
    too_large: tuple[str, ...] = ()


class Stage(NamedTuple):
    """The files that are set out for one job."""

    place: InPlace | InCopy
    placement: Placement

    @property
    def text_file(self) -> str:
        """The file that really holds the text, or "" if there is none."""
        first = next(iter(self.placement.paths), "")
        is_substituted = first in self.placement.substituted
        return mirrored(self.place["mirror"], first) if is_substituted else first

    def made_files(self) -> MadeFiles:
        """Return the files that differ from the real ones, but for those that hold the text."""
        if self.place["way"] == "in place":
            return MadeFiles()
        mirror, temporary = self.place["mirror"], self.place["temporary"]
        contents: dict[str, bytes] = {}
        too_large, room = [], MAX_KEPT_BYTES
        for path in (*_files_below(mirror), *_files_below(temporary)):
            name = unmirrored(mirror, path).removeprefix(temporary + os.sep)
            made, real = state_of(path), state_of(name) if os.path.isabs(name) else None
            if made is None or (real and (real.size, real.modified_ns) == made[:2]):
                continue
            if made.size > room or len(contents) == MAX_KEPT_FILES:
                too_large.append(name)
                continue
            with suppress(OSError):
                content = Path(path).read_bytes()
                is_text = content == self.placement.content and bool(self.placement.paths)
                if not (is_text and (name in self.placement.paths or self._is_own_input(name))):
                    contents[name], room = content, room - len(content)
        return MadeFiles(contents, tuple(too_large))

    def _is_own_input(self, path: str) -> bool:
        from filecmp import cmp

        return os.path.isfile(path) and cmp(path, self.placement.own_input or path, shallow=False)


@contextmanager
def staged(
    placement: Placement, left_out: Sequence[str], earlier: Mapping[str, bytes]
) -> Iterator[Stage]:
    """Set out a job's files for the block.

    A copy lacks the paths that are `left_out`, and has the files that an `earlier` job made.
    """
    substituted = list(placement.substituted)
    if not (placement.is_in_copy or substituted):
        yield Stage({"way": "in place", "mirror": "", "substituted": []}, placement)
        return
    with private_folder() as folder:
        mirror, temporary = os.path.join(folder, _MIRROR), os.path.join(folder, _TEMPORARY)
        try:
            os.mkdir(temporary)
            for name, content in {
                **earlier,
                **dict.fromkeys(substituted, placement.content),
            }.items():
                path = Path(
                    mirrored(mirror, name) if os.path.isabs(name) else Path(temporary, name)
                )
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        except OSError as error:
            raise explain(error, "copy the workspace to", "the temporary folder") from None
        place: InPlace | InCopy = {"way": "in place", "mirror": mirror, "substituted": substituted}
        if placement.is_in_copy:
            place = {
                "way": "in a copy",
                "mirror": mirror,
                "substituted": substituted,
                "temporary": temporary,
                "left_out": list(left_out),
                "own_input": placement.own_input,
            }
        yield Stage(place, placement)


@contextmanager
def private_folder() -> Iterator[str]:
    """Yield a temporary folder that only this user can read.

    It is locked for as long as this process lives, so that `remove_abandoned` can tell.
    """
    with ExitStack() as stack:
        try:
            name = "aoc-" + "".join(chr(ord("a") + byte % 26) for byte in os.urandom(7))
            folder = os.path.join(os.path.realpath(tempfile.gettempdir()), name)
            os.mkdir(folder, 0o700)
            stack.callback(_remove, folder)
            stack.callback(os.close, _lock(folder))
            os.mkdir(os.path.join(folder, _MIRROR))
        except OSError as error:
            raise explain(
                error, "make a copy of the workspace in", "the temporary folder"
            ) from None
        yield folder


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
    except BlockingIOError:
        os.close(descriptor)
        raise
    except OSError:  # This disk has no locks, so its folders are never taken for abandoned.
        if os.path.isdir(os.path.join(folder, _MIRROR)):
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


def _files_below(top: str) -> Iterator[str]:
    from aoc.worker.walking import walk

    for folder in walk(top, _MAX_SEARCHED_ENTRIES):
        folder.folders[:] = [entry for entry in folder.folders if not entry.is_symlink()]
        yield from sorted(entry.path for entry in folder.files if not entry.is_symlink())
