"""What is known of a job: its progress while it runs, and its report once it has ended."""

import re
from collections.abc import Collection, Mapping, Sequence, Set
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from aoc.worker.messages import ErrorInfo, Reply, SectionStarted

TIME, MEMORY, CRASH = "time", "memory", "crash"
TRACEBACK_PLACE = re.compile(r'(?<=^  File ")(.+)", line (\d+)', re.M)


class Limits(NamedTuple):
    """The time and memory that a job may use."""

    seconds: float | None = None
    bytes: int | None = None
    """The limit on memory. Without one, a job is stopped before the machine runs short."""
    measures_memory: bool = False
    """Whether even a quick job's children are to be measured."""
    seconds_once_loaded: float | None = None
    """A shorter limit for the work itself. A slow import is not the case's fault."""


class SourceLocation(NamedTuple):
    """A line in one of the user's files."""

    file: str
    line: int


class FileUse(NamedTuple):
    """The user's files that a job has used, by their real paths."""

    used: Mapping[str, str | None]
    """The fingerprints of the files that it opened, as they were then."""
    probed: Mapping[str, str | None]
    """The fingerprints of the files that it only asked about, as they were when it last did."""
    missing: Mapping[str, str | None]
    """The files that it did not find, each with its relative path if it was given by one."""
    written: Mapping[str, str | None]
    """The real files that it changed, with the fingerprints that they had before."""
    overwritten: Collection[str]
    """The real files whose old content it may have replaced, as opposed to only appending."""
    updated_copies: Collection[str]
    """The files that it read, and then changed in its copy."""
    text_paths: Collection[str]
    """The paths by which it fetched the case's text."""
    read_sources: Collection[str]
    """The files of code that it opened as texts."""
    marked: Collection[str]
    """The files that the line profiler has numbered, from 1."""

    @property
    def dependencies(self) -> dict[str, str | None]:
        """The fingerprints of the files that it read or asked about."""
        probed = {path: each for path, each in self.probed.items() if path not in self.written}
        return {**probed, **self.used}


class Progress(NamedTuple):
    """A job at one moment."""

    seconds: float
    bytes: int
    location: SourceLocation | None
    is_loaded: bool
    is_paused: bool
    """Whether a debugger has had the keyboard."""
    files: FileUse
    loop: str = ""
    """How far its outermost loop is, in words, if that is known."""


class Printed(NamedTuple):
    """The output of a job whose solution prints its answers."""

    by_section: Sequence[str]
    """Standard output in pieces: what came before the first of `sections`, and then each one's."""
    sections: Sequence["SectionStarted"]
    """The sections of a notebook that were begun, in order."""
    stderr: str
    """The end of standard error."""
    early_lines: int
    """The number of lines that came before the text was fetched."""
    is_cut: bool
    """Whether there was too much to keep."""


class JobReport(NamedTuple):
    """All that became known of a job that has ended."""

    reply: "Reply"
    """The worker's findings, which are empty if the job was stopped."""
    stopped_by: str | None
    """The reason why it has no reply that counts: TIME, MEMORY or CRASH."""
    status: int | None
    phases: Sequence[str] | None
    """The phases that the solution has, if it was loaded."""
    last: Progress
    printed: Printed
    submitted: Sequence[tuple[int | None, str]]
    """The answers that it gave to `aocd.submit`, each with its part if it named one."""
    signals: Set[str]
    """The names of the messages without details that it sent, such as `started_program`."""
    limits: Limits
    time_limit: float | None
    """The seconds that it was last allowed to go without a sign of progress."""
    peak_bytes: int
    started_ns: int
    has_deep_stack: bool
    mirror: str

    @property
    def files(self) -> FileUse:
        return self.last.files

    @property
    def error(self) -> "ErrorInfo | None":
        """The worker's description of what the solution raised."""
        return self.reply.get("error")

    @property
    def has_succeeded(self) -> bool:
        return not (self.stopped_by or self.error)

    @property
    def has_read_input(self) -> bool:
        return bool(self.files.text_paths)

    @property
    def has_started_program(self) -> bool:
        return "started_program" in self.signals

    def with_text_paths(self, paths: set[str]) -> "JobReport":
        """Return the report with these among the paths by which the text was fetched."""
        files = self.files._replace(text_paths=paths.union(self.files.text_paths))
        return self._replace(last=self.last._replace(files=files))
