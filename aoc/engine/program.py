"""The engine's interface to a kind of solution.

Each kind has a subclass of `Program`, which is listed in `aoc/registry/kinds.py`.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from aoc.core.case import Case, answer_of
from aoc.core.files import content_of
from aoc.engine.job import Job
from aoc.engine.origins import Origins
from aoc.engine.pool import Import, WorkerPool
from aoc.engine.preloading import imports_of
from aoc.engine.results import Doubt, JobResult, Outcome, Task
from aoc.errors import AocError
from aoc.registry.solution import Solution
from aoc.worker.wire import BOTH, DEEP_THREAD, MAIN_THREAD
from aoc.workspace.examples import read_examples

if TYPE_CHECKING:
    from aoc.engine.context import Context
    from aoc.engine.runner import Runner
    from aoc.worker.messages import ExampleRow, FileRules, JobSpec, ProgramSpec

    RunJob = Callable[[JobSpec, Callable[[], bool] | None], Job]
    """Runs a job to its end. With a condition, the job is silent and stops when that holds."""

_NEEDS_MAIN_THREAD = re.compile(
    rb"main_thread|(?:import|from) [\w, .]*?\b"
    rb"(?:signal|asyncio|matplotlib|pylab|tkinter|turtle|pygame|pyglet|cv2|PyQt.|PySide.)\b"
)


class Delivery(NamedTuple):
    """A job that has ended, with the notes and doubts about how it got its text."""

    job: Job
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()


class Program(ABC):
    """One file of a solution, as the engine runs it.

    A subclass fills in `spec`, which tells the worker what to run, and defines `deliver`. The other
    methods have defaults that suit Python functions which return their answers.
    """

    is_script = False
    """Whether its whole run is one phase, with no import to tell apart from the work."""
    timed = "script"
    """The word for what such a whole run's time covers. It is public, in the JSON."""
    may_open_input = False
    """Whether it may read its input by itself, from a file or from standard input."""
    holds_input = False
    """Whether the settings say that the input is in its source."""
    seems_inline = False
    """Whether its source shows no way of reading a text, so that it may hold its input."""
    other_sources: Mapping[str, str | None] = {}
    """The fingerprints of files that no job opens but that it is built from, as a Makefile."""

    def __init__(self, solution: Solution, part: int, context: Context) -> None:
        """Describe the file that solves `part`."""
        file, folder = solution.file_for(part), context.folder
        self.solution, self.parts = solution, solution.parts_in(file)
        self.path = str(file or "")
        self.root = str(folder)
        """The top of the files that a throwaway copy gets."""
        self.in_workspace = False
        """Whether `root` is a workspace. Of any other folder, a copy gets no subfolders."""
        self.spec: ProgramSpec = {
            "driver": "",
            "path": self.path,
            "module": "",
            "puzzle": list(solution.puzzle) if solution.puzzle else None,
            "package": None,
            "folder": str(folder),
            "first_on_path": [],
            "last_on_path": [],
            "prints_answers": solution.kind.prints_answers,
            "phases": [],
        }

    @abstractmethod
    def deliver(self, task: Task, run: RunJob, pool: WorkerPool, origins: Origins) -> Delivery:
        """Run the program on the task's case. Only the day's own input may change a user's file."""

    def prepare(self, runner: Runner) -> JobResult | None:
        """Do what must come before a job, such as a build. Returns that work if it failed."""
        return None

    def outcomes(self, result: JobResult, phase: str, case: Case) -> dict[int, Outcome]:
        """Return an outcome for each part that the phase solves."""
        answers = {} if result.failure else result.reply.get("answers", {})
        parts = self.parts if phase == BOTH else (int(phase[-1]),)
        timed = self.timed if self.is_script else "both" if phase == BOTH else "part"
        blank = result.as_outcome()._replace(timed=timed, is_shared=len(parts) > 1)
        found = {int(part): answer_of(text) for part, text in answers.items()}
        return {part: blank._replace(answer=found.get(part)) for part in parts}

    @cached_property
    def preloads(self) -> list[Import]:
        """The libraries that a worker may import ahead of this program."""
        return imports_of(self.spec)

    @cached_property
    def threads(self) -> str:
        """The choice of threads to try first: the main one, if the source suggests a need of it."""
        imports = "".join(f"\nimport {module}" for module, *_ in self.preloads)
        needs_main = _NEEDS_MAIN_THREAD.search(content_of(self.path) + imports.encode())
        return MAIN_THREAD if needs_main else DEEP_THREAD

    def identity(self) -> list[object]:
        """Return the facts that decide what the program does, apart from the files' contents."""
        return [self.spec, self.parts, self.root]

    def phase_of(self, part: int) -> str:
        """Return the phase that gives the part's answer: the part's own, or `both`."""
        phase, phases = f"part{part}", self.spec["phases"]
        return BOTH if BOTH in phases and phase not in phases else phase

    def learn_phases(self, phases: list[str]) -> None:  # noqa: B027
        """Take note of the phases that a job found in the loaded program."""

    def may_define_part2(self) -> bool:
        """Return whether it is worth loading to see if it has a part 2 on an event's last day."""
        return False

    def missing_module_advice(self, module: str, has_package: bool) -> str | None:
        """Return how to import a module of the user's own that was not found, if it is one."""
        return None

    def failure_detail(self, job: Job) -> str:
        """Return what to show below the driver's own message about a failure."""
        return ""

    def locate_input(self, task: Task, runner: Runner) -> JobResult | None:
        """Find out where the program looks for its text, if that takes a short trial run."""
        return None

    def job_to_explore(self, case: Case, runner: Runner) -> JobSpec:
        """Return the job that loads the program on `case`, for `aoc repl` and `aoc.load`."""
        return self.job_spec(case, {})

    def job_spec(self, case: Case | None, files: FileRules, folder: str | None = None) -> JobSpec:
        """Return the job of running on `case` among `files`, in `folder` or else the usual one."""
        return {
            "program": {**self.spec, "folder": folder or self.spec["folder"]},
            "case": {
                "label": case.label if case else "",
                "text": case.text if case else "",
                "params": dict(case.params) if case else {},
                "file": files.get("text_file"),
                "examples": self._example_rows,
                "examples_file": str(self.solution.examples_path) if self.solution.puzzle else "",
            },
            "files": files,
        }

    @cached_property
    def _example_rows(self) -> list[ExampleRow]:
        with suppress(AocError):  # It belongs to no day, or the fault is reported elsewhere.
            return [
                (case.text, case.expected.get(1), case.expected.get(2), dict(case.params) or None)
                for case in read_examples(self.solution.examples_path)
                if case.text and not case.skip
            ]
        return []


def program_for(solution: Solution, part: int, context: Context) -> Program | None:
    """Return the program that solves the part, or None if the solution has no file for it."""
    file = solution.file_for(part)
    if solution.paths and file is None:
        return None
    kind = solution.kind_of(file) if file else solution.kind
    program_class: type[Program] = getattr(import_module(kind.module), kind.class_name)
    return program_class(solution, part, context)
