"""The record of the files that runs in place have made, such as a cache of an input's results.

A copy leaves those files out. And if the day's input has changed since, the record shows that an
answer was computed from the old one's file.
"""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from aoc.core import files, records
from aoc.core.case import Case
from aoc.core.text import text_fingerprint
from aoc.engine.report import FileUse
from aoc.errors import AocError
from aoc.worker.files import ANY_FOLDER, file_fingerprint, has_fingerprint


class Origin(NamedTuple):
    """The runs that made a file, and the file's fingerprint after the last."""

    fingerprint: str
    programs: list[str]
    """The programs that wrote it. Several days may share one cache."""
    text: str
    """The fingerprint of the case's text."""


class Survey(NamedTuple):
    """A folder as it was before a run whose writing cannot be seen."""

    folder: str
    names: list[str]
    made: dict[str, str]
    """The fingerprints of the files in it that earlier runs made."""

    def with_changes(self, use: FileUse) -> FileUse:
        """Return `use`, with new files and changed files of earlier runs added as written."""
        new = set(files.names_in(self.folder)).difference(self.names)
        paths = (os.path.join(self.folder, name) for name in new)
        before = dict.fromkeys(filter(os.path.isfile, paths), None) | self.made
        changed = {path: old for path, old in before.items() if file_fingerprint(path) != old}
        written, overwritten = {**use.written, **changed}, {*use.overwritten, *changed}
        return use._replace(written=written, overwritten=overwritten)


class Origins:
    """The origins of the files that runs have made. A file that has changed since has none."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "written-files.json"

    @property
    def is_empty(self) -> bool:
        return not self._known

    def survey(self, folder: str) -> Survey:
        known = ((p, each) for p, each in self._known.items() if os.path.dirname(p) == folder)
        made = {p: each.fingerprint for p, each in known if file_fingerprint(p) == each.fingerprint}
        return Survey(folder, files.names_in(folder), made)

    def made_by(self, programs: Collection[str]) -> list[str]:
        """Return the files that these programs made, and the folders that hold nothing else."""
        made: set[str] = set()
        for path, origin in sorted(self._known.items(), reverse=True):  # a folder after its files
            is_theirs = any(each in programs for each in origin.programs)
            if is_theirs and has_fingerprint(path, origin.fingerprint):
                with suppress(OSError):
                    names = os.listdir(path) if origin.fingerprint == ANY_FOLDER else []
                    if all(os.path.join(path, name) in made for name in names):
                        made.add(path)
        return sorted(path for path in made if os.path.dirname(path) not in made)

    def read_by(self, use: FileUse, case: Case) -> dict[str, bool]:
        """Return the files of earlier runs that a job read, each with whether it is the case's."""
        # A job that appended to a file has changed its fingerprint before it reads it.
        appended = {path: before for path, before in use.written.items() if path in use.used}
        return {
            path: origin.text == text_fingerprint(case.text)
            for path, fingerprint in {**use.used, **appended}.items()
            if (origin := self._known.get(path)) and origin.fingerprint == fingerprint != ANY_FOLDER
        }

    def record(self, use: FileUse, case: Case, program: str) -> None:
        """Record the real files that a job made."""
        if not use.written:
            return
        with suppress(AocError, OSError), records.locked(self._path):
            origins, text = self._read(), text_fingerprint(case.text)
            for path, before in _with_contents(use.written).items():
                fingerprint = ANY_FOLDER if os.path.isdir(path) else file_fingerprint(path)
                old = origins.pop(path, None)
                if old and old.fingerprint not in (before, ANY_FOLDER):
                    old = None
                is_users = old is None and before is not None
                # numba keeps its compiled code in __pycache__, and that holds for every text.
                if fingerprint is None or is_users or "__pycache__" in Path(path).parts:
                    continue
                # What was appended to, or read before it was written, still holds the old data.
                has_old_data = path in use.used or path not in use.overwritten
                programs = sorted({program, *(old.programs if old else ())})
                first_text = old.text if old and has_old_data else text
                origins[path] = Origin(fingerprint, programs, first_text)
            files.hide_from_git(self._path.parent)
            rows = {path: each._asdict() for path, each in origins.items() if Path(path).exists()}
            records.save(self._path, {"files": rows})
            self._known = origins

    @cached_property
    def _known(self) -> dict[str, Origin]:
        return self._read()

    def _read(self) -> dict[str, Origin]:
        def build(record: dict[str, Any]) -> dict[str, Origin]:
            return {
                path: Origin(*(fields[name] for name in Origin._fields))
                for path, fields in record["files"].items()
            }

        with suppress(AocError):
            return records.load_cache(self._path, build) or {}
        return {}


def _with_contents(written: Mapping[str, str | None]) -> dict[str, str | None]:
    """Return the writes, and one for all that is in a new folder, which may have been renamed."""
    new = [path for path, before in written.items() if before is None]
    inside = (each for path in new if os.path.isdir(path) for each in Path(path).rglob("*"))
    return {**dict.fromkeys(map(str, inside)), **written}
