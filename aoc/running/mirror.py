"""The temporary folder that holds the throwaway copy of a workspace, and keeping it up to date."""

import os
import random
import shutil
import string
import tempfile
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from aoc.errors import explain
from aoc.running.tree import MIRROR_PREFIX, FileState
from aoc.worker.overlay import UNREAD_NS, mirrored, unmirrored

_COARSEST_CLOCK_NS = 2 * 10**9


class Mirror:
    """A private folder with copies of files, laid out as `worker/overlay.py` describes."""

    def __init__(self) -> None:
        self.folder = _new_folder()
        self._copied: dict[str, tuple[FileState, FileState]] = {}
        """By real path, the states of the file and of its copy when it was copied."""
        self._texts: dict[str, int] = {}
        """By place in the mirror, when each file with the case's text was written."""
        self.shows_reading = self._has_access_times()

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

    def place_text(self, content: bytes, paths: Collection[str]) -> None:
        """Write the case's text at each of these real paths' places."""
        self._texts = {}
        for place in (Path(mirrored(self.folder, path)) for path in paths):
            place.parent.mkdir(parents=True, exist_ok=True)
            place.unlink(missing_ok=True)  # it may be read-only, or have become a link
            place.write_bytes(content)
            os.utime(place, ns=(UNREAD_NS, time.time_ns()))
            self._texts[str(place)] = place.stat().st_mtime_ns

    def has_been_read(self) -> bool:
        """Return whether any program has read the text, by the access times of its files."""
        for place, written_ns in self._texts.items():
            with suppress(OSError):
                status = os.stat(place)
                if status.st_mtime_ns == written_ns and status.st_atime_ns > UNREAD_NS:
                    return True
        return False

    def close(self) -> None:
        """Remove the folder."""
        shutil.rmtree(self.folder, ignore_errors=True)

    def _remove_outdated(
        self, folder: str, files: Mapping[str, FileState], places: Collection[str]
    ) -> set[str]:
        """Remove all below `folder` that is not a true copy. Returns the real paths of the rest."""
        current = set()
        with os.scandir(folder) as listing:
            entries = list(listing)
        for entry in entries:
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


def _new_folder() -> str:
    # With no digit in its name, since scripts take their year and day from their own path.
    letters = "".join(random.SystemRandom().choices(string.ascii_lowercase, k=10))
    try:
        folder = os.path.join(os.path.realpath(tempfile.gettempdir()), MIRROR_PREFIX + letters)
        os.mkdir(folder, 0o700)
    except OSError as error:
        raise explain(error, "make a copy of the workspace in", "the temporary folder") from None
    return folder
