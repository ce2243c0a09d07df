"""The record of the files that runs in place have made, such as a cache of an input's results.

A copy leaves those files out. And if the day's input has changed since, the record shows that an
answer was computed from the old one's file.
"""

import os
from collections.abc import Collection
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
    """The run that made a file, and the file's fingerprint after it."""

    fingerprint: str
    program: str
    text: str
    """The fingerprint of the case's text."""


class Origins:
    """The origins of the files that runs have made. A file that has changed since has none."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "written-files.json"

    @property
    def is_empty(self) -> bool:
        return not self._known

    def made_by(self, programs: Collection[str]) -> list[str]:
        """Return the files that these programs made, and the folders that hold nothing else."""
        made: set[str] = set()
        for path, origin in sorted(self._known.items(), reverse=True):  # a folder after its files
            if origin.program in programs and has_fingerprint(path, origin.fingerprint):
                with suppress(OSError):
                    names = os.listdir(path) if origin.fingerprint == ANY_FOLDER else []
                    if all(os.path.join(path, name) in made for name in names):
                        made.add(path)
        return sorted(path for path in made if os.path.dirname(path) not in made)

    def read_by(self, use: FileUse, case: Case) -> dict[str, bool]:
        """Return the files of earlier runs that a job read, each with whether it is the case's."""
        # A job that appended to a file has changed its fingerprint before it reads it.
        appended = {p: each.fingerprint_before for p, each in use.written.items() if p in use.used}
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
            for path, write in use.written.items():
                old, is_folder = origins.pop(path, None), os.path.isdir(path)
                fingerprint = ANY_FOLDER if is_folder else file_fingerprint(path)
                old = (
                    old
                    if old and old.fingerprint in (write.fingerprint_before, ANY_FOLDER)
                    else None
                )
                is_users = old is None and write.fingerprint_before is not None
                # numba keeps its compiled code in __pycache__, and that holds for every text.
                if fingerprint is None or is_users or "__pycache__" in Path(path).parts:
                    continue
                # What was appended to, or read before it was written, still holds the old data.
                has_old_data = write.only_appends or path in use.used
                origins[path] = Origin(
                    fingerprint, program, old.text if old and has_old_data else text
                )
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
