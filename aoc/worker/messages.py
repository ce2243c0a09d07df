"""The types of the messages between `aoc` and a worker.

A message is a JSON object whose `message` key names it. Only type checkers import this module, so
it costs nothing at start-up. `wire.py` sends and receives the messages.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, NotRequired, Optional, TypedDict, Union

# What a job is made of.


class ProgramSpec(TypedDict):
    """One file of a solution, and how to start it."""

    driver: str
    """The row of `bootstrap.DRIVERS` that runs it."""
    path: str
    """The file, or "" for an aocd plugin, which has none."""
    module: str
    puzzle: list[int] | None
    """The year and the day."""
    package: list[str] | None
    """The name and the folder of the package that the module is in, such as `days`."""
    folder: str
    """The folder to run in."""
    root: str
    """The top of the user's files."""
    in_workspace: bool
    """Whether `root` is a workspace. Of any other folder, a copy is filled with no subfolders."""
    has_network: bool
    first_on_path: list[str]
    last_on_path: list[str]
    prints_answers: bool
    phases: list[str]
    # The rest are the settings of the same names, for scripts and foreign functions.
    input_as: NotRequired[str | None]
    arguments: NotRequired[list[str]]
    class_name: NotRequired[str | None]
    calls: NotRequired[dict[str, str]]
    """The name of each phase's function."""
    command: NotRequired[CommandSpec]


class CommandSpec(TypedDict):
    """Another program to start, in place of loading the file."""

    setting: str
    """The setting that it comes from: `build` or `run`."""
    words: list[str]
    """Its command line, in which `{file}`, `{input}` and `{python}` are still to be filled in."""
    exe: str
    sources: dict[str, str | None]
    """The fingerprints of the code that the program was made from."""


ExampleRow = tuple[str, Optional[str], Optional[str], Optional[dict[str, Any]]]
"""An example's text, its two answers and its parameters."""


class CaseSpec(TypedDict):
    """The text that a job runs on."""

    label: str
    """The case's name in the results, which the solution sees as AOC_CASE."""
    text: str
    params: dict[str, Any]
    file: str
    """A file that holds the text, or "" if the program is only handed the text."""
    paths: list[str]
    """The paths by which it may open the text."""
    examples: list[ExampleRow]
    """The day's examples, for a solution that asks aocd for them."""
    examples_file: str


class InPlace(TypedDict):
    """A run among the user's real files."""

    way: Literal["in place"]
    mirror: str
    substituted: list[str]
    """The paths that should hold the text and do not. Each stands for its file in the mirror."""


class InCopy(TypedDict):
    """A run that can change nothing but its own copy. `overlay.py` explains the mirror."""

    way: Literal["in a copy"]
    mirror: str
    substituted: list[str]
    temporary: str
    """The job's own temporary folder."""
    left_out: list[str]
    """The real files and folders that do not exist for it."""
    own_input: str
    """The day's own input, or "". Any file with the same bytes holds the case's text instead."""
    is_full: bool
    """Whether compiled code is to find the whole workspace, and not only the files nearby."""


class JobSpec(TypedDict):
    """A program, a case and the place where it runs."""

    program: ProgramSpec
    case: CaseSpec
    place: InPlace | InCopy
    scratch: str
    """The job's private folder, where the processes that it spawns leave their messages."""
    token_files: list[str]
    threads: NotRequired[str]
    """One of the choices of threads in `wire.py`."""


class ActionOptions(TypedDict, total=False):
    """The arguments of a job's action. Each action reads only those that it needs."""

    phase: str
    pdb: bool
    frames: str
    """The mode of `aoc.show`: GLANCE, EVERY_FRAME or PRINT. Without one, calls are ignored."""
    wanted_frame: int
    watches_loops: bool
    warm: bool
    budget: float
    least_rounds: int
    late_imports: list[str]
    shared: str
    """The file whose memory the line profiler shares with `aoc`."""


# From `aoc` to a worker.


class JobRequest(JobSpec, ActionOptions):
    """A request to do one action in a process of its own."""

    message: Literal["job"]
    action: str
    keyboard: str
    wants_peak: bool


class PreloadRequest(TypedDict):
    """A request to import libraries ahead of later jobs."""

    message: Literal["preload"]
    imports: Sequence[Sequence[str]]
    """Each import is a module, followed by the names to take from it."""


class ReserveRequest(TypedDict):
    """A request to have this many spares ready, on a system where each takes long to start."""

    message: Literal["reserve"]
    count: int


# From a worker's supervisor.


class Hello(TypedDict):
    """The worker has started."""

    message: Literal["hello"]
    implementation: str
    version: str
    libraries: list[str]
    """The folders of its installed packages."""
    modules: list[str]


class Preloaded(TypedDict):
    """The libraries are imported."""

    message: Literal["preloaded"]
    can_fork: bool
    files: list[str]


class Started(TypedDict):
    """A job has its process."""

    message: Literal["started"]
    pid: int


class Ended(TypedDict):
    """A job's process is gone, and its output is complete."""

    message: Literal["ended"]
    status: int


# From a job.


class Signal(TypedDict):
    """An event that has no details.

    `progress`: a round has ended, which restarts the time limit.
    `paused`: a debugger has the keyboard.
    `started_program`: the solution has started another program, whose files cannot be seen.
    `compiled_code`: it has loaded compiled code, whose files cannot be seen either.
    `wrote_in_copy`: it has made or changed a file in its copy.
    `wanted_network`: it has tried to reach another machine.
    `took_examples`: it has asked aocd for the day's examples.
    `flushed`: one of the worker's outputs has nothing more of this job. `aoc` makes this one.
    `divided`: the output that follows is the next section's. `aoc` makes this one too.
    """

    message: Literal[
        "progress", "paused", "started_program", "compiled_code", "wanted_network", "took_examples",
        "wrote_in_copy", "flushed", "divided",
    ]  # fmt: skip


class Begun(TypedDict):
    """The job's process has taken its order."""

    message: Literal["begun"]
    has_deep_stack: bool
    """Whether its main thread's stack is as deep as another thread's could be."""


class Loaded(TypedDict):
    """The solution is imported."""

    message: Literal["loaded"]
    phases: list[str]


Use = Literal[
    "used", "probed", "missing", "written", "overwritten", "updated_copies", "text_paths",
    "read_sources", "marked",
]  # fmt: skip


class FilesUsed(TypedDict):
    """The solution has used these files. `use` names the field of `FileUse` that they belong in."""

    message: Literal["files"]
    use: Use
    paths: dict[str, str | None]
    """The real paths, each with its value in that field, such as a fingerprint, or with None."""


class EarlyOutput(TypedDict):
    """The solution printed this many lines before it fetched the case's text."""

    message: Literal["early_output"]
    lines: int


class SectionStarted(TypedDict):
    """A notebook has begun a cell, or the piece of one that belongs to another part."""

    message: Literal["section"]
    number: int
    name: str
    """The cell's last line, by which the settings name it."""
    part: int
    """The part whose heading is the last above it. Without any, that is part 1."""
    is_on_sample: bool
    """Whether its last expression names a sample, as `solve(test_data)` does."""


class Submitted(TypedDict):
    """The solution has called `aocd.submit`."""

    message: Literal["submitted"]
    part: int | None
    answer: str


class At(TypedDict):
    """A slow job is on this line."""

    message: Literal["at"]
    file: str
    line: int
    progress: str
    """How far its outermost loop is, in words, or ""."""


class FrameChange(TypedDict):
    """The solution has called `show`. `frames/canvas.py` explains runs, codes and the legend."""

    message: Literal["frame"]
    number: int
    """The number of the call, from 1. Some are missing if the frames are thinned out."""
    label: str
    runs: str
    is_compressed: bool
    clears: bool
    is_sparse: bool
    is_xy: bool
    is_late: bool
    """Whether the grid was only looked at when the part had ended, and may have changed by then."""
    legend: list[str]
    """The additions to the legend."""
    area: list[int] | None
    """The area of all frames so far."""


class Shown(TypedDict):
    """The solution has called `show` this many times."""

    message: Literal["shown"]
    calls: int
    refusal: str | None
    """The reason why a frame was left out, if one was."""


class ErrorInfo(TypedDict):
    """The exception that ended a job."""

    kind: str
    """`exception`, or `protocol`, `answer`, `debugger` or `post` for one of ours."""
    type: str
    text: str
    location: NotRequired[tuple[str, int] | None]
    values: NotRequired[list[str]]
    """The values of the names on the failing lines, in a line for each of the last frames."""
    is_import_error: NotRequired[bool]
    missing: NotRequired[str]
    """The top-level name of a module that was not found."""
    has_package: NotRequired[bool]
    was_debugged: NotRequired[bool]


class ProfiledFunction(TypedDict):
    """The time of one of the user's functions under cProfile."""

    name: str
    file: str
    line: int
    calls: int
    own_ns: int
    total_ns: int


class Reply(TypedDict, total=False):
    """The findings of a job. A key is missing if the job did not get that far."""

    load_ns: int
    parse_ns: int
    part_ns: int
    answers: dict[str, str]
    """The answers by the number of their part."""
    error: ErrorInfo
    peak_bytes: int | None
    spare_bytes: int | None
    """The memory that the process held with its libraries, before it had a job."""
    package_files: list[str]
    removed: list[str]
    """The user's files and folders that it removed from its copy."""
    unused_params: list[str]
    idle_parser: str | None
    late_lines: int
    """The number of lines that a script printed after it had opened a sample."""
    failed_line: str | None
    """A line for IPython that failed, although the notebook went on."""
    # From a benchmark.
    first_ns: int
    samples_ns: list[int]
    work_ns: list[int]
    """The time of each round, from the first, without any wait for a processor that can be told."""
    late_imports: list[str]
    has_jit: bool
    # From the profiler.
    marks: list[tuple[int, int]]
    functions: list[ProfiledFunction]


class Done(TypedDict):
    """The job's action has returned or raised."""

    message: Literal["done"]
    reply: Reply


# Made by `aoc` itself, from what else comes down a worker's pipes.


class Output(TypedDict):
    """The solution has printed this text."""

    message: Literal["output"]
    stream: str
    text: str


class StackLine(TypedDict):
    """A line of the stack dump that Python writes when a job is stopped."""

    message: Literal["stack"]
    line: str


Message = Union[
    JobRequest, PreloadRequest, ReserveRequest,
    Hello, Preloaded, Started, Ended,
    Begun, Signal, Loaded, FilesUsed, EarlyOutput, Submitted, At, Done,
    SectionStarted, FrameChange, Shown, Output, StackLine,
]  # fmt: skip
Report = Callable[[Message], None]
