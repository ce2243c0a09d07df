"""The record of which text a run was on when it wrote a file, such as a cache or a picture.

It tells the files that runs left behind from the user's own, and shows when one text's answer was
computed from another text's file.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from aoc.core import files, records
from aoc.core.case import Case
from aoc.core.text import text_fingerprint
from aoc.engine.job import Job
from aoc.errors import AocError
from aoc.worker.files import file_fingerprint


class Origin(NamedTuple):
    """The run that left a file, and the file's fingerprint after it."""

    fingerprint: str
    program: str
    label: str
    """The case's, such as `example 1`."""
    text: str
    """The fingerprint of the case's text."""
    has_own_work: bool
    """Whether a run on the day's own input has written any of it."""

    def is_of(self, case: Case) -> bool:
        return self.text == text_fingerprint(case.text)


class Origins:
    """The record, in the tool's own folder. A file that was changed since has no origin."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "written-files.json"

    def read(self) -> dict[str, Origin]:
        """Return the origins by path. Whether each file is still as it was left is not checked."""
        with suppress(AocError):
            return records.load_cache(self._path, _origins_from) or {}
        return {}

    def note(self, job: Job, case: Case, program: str) -> None:
        """Record the real files that the job wrote."""
        with suppress(AocError, OSError), records.locked(self._path):
            origins = self.read()
            for path, write in job.written.items():
                old, fingerprint = origins.pop(path, None), file_fingerprint(path)
                old = old if old and old.fingerprint == write.fingerprint_before else None
                is_users = case.is_own and old is None and write.fingerprint_before is not None
                if fingerprint is None or is_users or not _is_plain_file(path):
                    continue
                new = Origin(
                    fingerprint, program, case.label, text_fingerprint(case.text), case.is_own
                )
                # What was appended to, or read before it was written, still holds the old data.
                if old and (write.only_appends or path in job.used):
                    source = old if case.is_own else new
                    new = source._replace(
                        fingerprint=fingerprint, has_own_work=case.is_own or old.has_own_work
                    )
                origins[path] = new
            files.hide_from_git(self._path.parent)
            rows = {path: each._asdict() for path, each in origins.items() if Path(path).exists()}
            records.save(self._path, {"files": rows})


def unchanged(origins: Iterable[tuple[str, Origin]]) -> list[str]:
    """Return the paths of those files that are still as their runs left them."""
    return [path for path, origin in origins if file_fingerprint(path) == origin.fingerprint]


def _is_plain_file(path: str) -> bool:
    # numba keeps its compiled code there, which holds for every text.
    return Path(path).is_file() and "__pycache__" not in Path(path).parts


def _origins_from(record: dict[str, Any]) -> dict[str, Origin]:
    return {path: Origin(**fields) for path, fields in record["files"].items()}
