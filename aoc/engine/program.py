"""The engine's interface to a kind of solution.

Each kind has a subclass of `Program`, which is listed in `aoc/registry/kinds.py`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from aoc.core.case import Case, answer_of
from aoc.core.files import content_of
from aoc.engine.copies import Placement, Stage
from aoc.engine.pool import Import
from aoc.engine.preloading import imports_of
from aoc.engine.report import JobReport
from aoc.engine.results import Doubt, JobResult, Outcome
from aoc.errors import AocError
from aoc.registry.solution import Solution
from aoc.worker.wire import BOTH, DEEP_THREAD, MAIN_THREAD
from aoc.workspace.examples import read_examples

if TYPE_CHECKING:
    from aoc.worker.messages import CaseSpec, ExampleRow, ProgramSpec

_NEEDS_MAIN_THREAD = re.compile(
    rb"main_thread|(?:import|from) [\w, .]*?\b"
    rb"(?:signal|asyncio|matplotlib|pylab|tkinter|turtle|pygame|pyglet|cv2|PyQt.|PySide.)\b"
)


class Surroundings(NamedTuple):
    """The facts about a command that a program's description depends on."""

    folder: Path
    """The folder that the user stands in."""
    root: Path | None
    """The top of the workspace, if there is one."""
    python: str
    builds: Path
    """The folder that programs are built into."""


class Route(NamedTuple):
    """What a program turned out to need, beyond its settings, to find its text."""

    folder: str | None = None
    """The folder to run in."""
    paths: tuple[str, ...] = ()
    """Further paths at which it looks for its input."""
    needs_real_files: bool = False
    """Whether it reads through another program or compiled code, which see no substitute."""


class Delivery:
    """The way in which a program gets its text. This one is for functions that are handed it."""

    may_open_input = False
    """Whether the program may read its input by itself, from a file or from standard input."""
    first_route = Route()

    def placement(self, case: Case, route: Route) -> Placement:
        """Return where it is to run on the case. Only the day's own input may run in place."""
        return Placement(is_in_copy=not case.is_own)

    def better_route(self, case: Case, route: Route, job: JobReport) -> Route | None:
        """Return a route by which it may find its text, if the job did not by this one."""
        return None

    def is_wrong_route(self, route: Route, job: JobReport) -> bool:
        """Return whether the job shows that the route gave the text to another file."""
        return False

    def remarks_on(self, route: Route, job: JobReport) -> tuple[list[str], list[Doubt]]:
        """Return the notes and the doubts about the route that the job took."""
        return [], []


class Program:
    """One file of a solution, as the engine runs it. It takes values and returns values.

    A subclass fills in `spec`, which tells the worker what to run. The methods have defaults that
    suit Python functions which are handed the text and return their answers.
    """

    is_script = False
    """Whether its whole run is one phase, with no import to tell apart from the work."""
    timed = "script"
    """The word for what such a whole run's time covers. It is public, in the JSON."""
    delivery = Delivery()
    holds_input = False
    """Whether the settings say that the input is in its source."""
    seems_inline = False
    """Whether its source shows no way of reading a text, so that it may hold its input."""
    other_sources: Mapping[str, str | None] = {}
    """The fingerprints of files that no job opens but that it may be built from, as a Makefile."""
    build: Program | None = None
    """The program that has to succeed before this one can run."""
    products: tuple[str, ...] = ()
    """The files outside `{exe}` that `build` may make, and so another day's build may replace."""

    def __init__(self, solution: Solution, part: int, surroundings: Surroundings) -> None:
        """Describe the file that solves `part`."""
        file, folder = solution.file_for(part), surroundings.folder
        self.solution, self.parts = solution, solution.parts_in(file)
        self.path = str(file or "")
        self.spec: ProgramSpec = {
            "driver": "",
            "path": self.path,
            "module": "",
            "puzzle": list(solution.puzzle) if solution.puzzle else None,
            "package": None,
            "folder": str(folder),
            "root": str(surroundings.root or folder),
            "in_workspace": surroundings.root is not None,
            "has_network": bool(solution.stated_run_config(file).network),
            "first_on_path": [],
            "last_on_path": [],
            "prints_answers": solution.kind.prints_answers,
            "phases": [],
        }

    def was_seen_to_read(self, job: JobReport) -> bool:
        """Return whether the job is known to have had its text."""
        return True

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
        return [self.spec, self.parts]

    def phase_of(self, part: int) -> str:
        """Return the phase that gives the part's answer: the part's own, or `both`."""
        phase, phases = f"part{part}", self.spec["phases"]
        return BOTH if BOTH in phases and phase not in phases else phase

    def fallback(self) -> Program | None:
        """Return another way to run the same file, for when this one gives no answer at all."""
        return None

    def learn_phases(self, phases: list[str]) -> None:
        """Take note of the phases that a job found in the loaded program."""

    def may_define_part2(self) -> bool:
        """Return whether it is worth loading to see if it has a part 2 on an event's last day."""
        return False

    def missing_module_advice(self, module: str, has_package: bool) -> str | None:
        """Return how to import a module of the user's own that was not found, if it is one."""
        return None

    def failure_detail(self, job: JobReport) -> str:
        """Return what to show below the driver's own message about a failure."""
        return ""

    def require_explorable(self, case: Case, trial: JobReport | None) -> None:
        """Raise SetupError if it cannot be loaded on the case, by what a `trial` run has shown."""

    def case_spec(self, case: Case | None, stage: Stage) -> CaseSpec:
        """Return the case as the worker gets it."""
        return {
            "label": case.label if case else "",
            "text": case.text if case else "",
            "params": dict(case.params) if case else {},
            "file": stage.text_file,
            "paths": list(stage.placement.paths),
            "examples": self.example_rows,
            "examples_file": str(self.solution.examples_path) if self.solution.puzzle else "",
        }

    @cached_property
    def example_rows(self) -> list[ExampleRow]:
        """The day's examples, without the skipped ones."""
        with suppress(AocError):  # It belongs to no day, or the fault is reported elsewhere.
            return [
                (case.text, case.expected.get(1), case.expected.get(2), dict(case.params) or None)
                for case in read_examples(self.solution.examples_path)
                if case.text and not case.skip
            ]
        return []


def program_for(solution: Solution, part: int, surroundings: Surroundings) -> Program | None:
    """Return the program that solves the part, or None if the solution has no file for it."""
    file = solution.file_for(part)
    if solution.paths and file is None:
        return None
    kind = solution.kind_of(file) if file else solution.kind
    program_class: type[Program] = getattr(import_module(kind.module), kind.class_name)
    return program_class(solution, part, surroundings)
