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
from aoc.core.formatting import display_path
from aoc.core.text import text_fingerprint
from aoc.engine.job import Job
from aoc.engine.results import Doubt, DoubtCause
from aoc.errors import AocError
from aoc.worker.files import file_fingerprint, is_inside


class Origin(NamedTuple):
    """The run that left a file, and the file's fingerprint after it."""

    fingerprint: str
    program: str
    label: str
    """The label of the case, such as `example 1`."""
    text: str
    """The fingerprint of the case's text."""
    has_own_work: bool
    """Whether a run on the day's own input has written any of it."""

    def is_of(self, case: Case) -> bool:
        """Return whether the file was written by a run on this case's text."""
        return self.text == text_fingerprint(case.text)


class Origins:
    """The origins of the files that runs have written. A file that has changed since has none."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "written-files.json"
        self._before = self._read()

    def unchanged_under(self, root: str) -> dict[str, Origin]:
        """Return the origins of the files below `root` that are still as their runs left them."""
        return _unchanged(each for each in self._before.items() if is_inside(each[0], root))

    def omitted_from_copy(self, program: str) -> set[str]:
        """Return what a copy must not have: the token's folder, and the program's own caches."""
        made = (each for each in self._read().items() if each[1].program == program)
        return {str(self._path.parents[1]), *_unchanged(made)}

    def leftovers_read_by(self, job: Job) -> dict[str, Origin]:
        """Return the origins of the files that the job read and that an earlier run had written."""
        # A job that appended to a file has changed its fingerprint before it reads it.
        appended = {p: each.fingerprint_before for p, each in job.written.items() if p in job.used}
        return {
            path: self._before[path]
            for path, fingerprint in (job.used | appended).items()
            if path in self._before and self._before[path].fingerprint == fingerprint
        }

    def doubts_about(self, job: Job, case: Case) -> tuple[Doubt, ...]:
        """Return a doubt for each file that the job read and that a run on another text wrote."""
        return tuple(
            Doubt(
                DoubtCause.LEFTOVER,
                f"it read {display_path(path)}, which a run on {_name_of(origin, case)} wrote",
                "Delete that file, and give each text a file of its own.",
            )
            for path, origin in self.leftovers_read_by(job).items()
            if not origin.is_of(case)
        )

    def record(self, job: Job, case: Case, program: str) -> None:
        """Record the real files that the job wrote."""
        if not job.written:
            return
        with suppress(AocError, OSError), records.locked(self._path):
            origins, text = self._read(), text_fingerprint(case.text)
            for path, write in job.written.items():
                old, fingerprint = origins.pop(path, None), file_fingerprint(path)
                old = old if old and old.fingerprint == write.fingerprint_before else None
                is_users = case.is_own and old is None and write.fingerprint_before is not None
                if fingerprint is None or is_users or not _is_plain_file(path):
                    continue
                new = Origin(fingerprint, program, case.label, text, case.is_own)
                # What was appended to, or read before it was written, still holds the old data.
                if old and (write.only_appends or path in job.used):
                    source, is_own = old if case.is_own else new, case.is_own or old.has_own_work
                    new = source._replace(fingerprint=fingerprint, has_own_work=is_own)
                origins[path] = new
            files.hide_from_git(self._path.parent)
            rows = {path: each._asdict() for path, each in origins.items() if Path(path).exists()}
            records.save(self._path, {"files": rows})

    def _read(self) -> dict[str, Origin]:
        def build(record: dict[str, Any]) -> dict[str, Origin]:
            return {path: Origin(**fields) for path, fields in record["files"].items()}

        with suppress(AocError):
            return records.load_cache(self._path, build) or {}
        return {}


def _unchanged(origins: Iterable[tuple[str, Origin]]) -> dict[str, Origin]:
    return {path: each for path, each in origins if file_fingerprint(path) == each.fingerprint}


def _is_plain_file(path: str) -> bool:
    # numba keeps its compiled code there, which holds for every text.
    return Path(path).is_file() and "__pycache__" not in Path(path).parts


def _name_of(origin: Origin, case: Case) -> str:
    """Return the words for the text that a file was written on. Any --input is labelled `input`."""
    return "another input" if origin.label == case.label else origin.label
