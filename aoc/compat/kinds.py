"""The kinds of solution that were not written for this tool: Python, notebooks and aocd plugins."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from aoc.compat.delivery import Attempts, InputPaths
from aoc.compat.infer import SourceHints, infer_run_config, scan_hints
from aoc.compat.outcomes import with_printed_answers
from aoc.compat.syntax import read_source
from aoc.core.case import Case
from aoc.core.puzzle import Calendar, Clock
from aoc.engine.context import Context
from aoc.engine.job import Limits
from aoc.engine.origins import Origins
from aoc.engine.pool import WorkerPool
from aoc.engine.preloading import imports_of
from aoc.engine.program import Delivery, Program
from aoc.engine.results import JobResult, Outcome, Task
from aoc.engine.runner import Runner, RunOptions
from aoc.engine.source import source_text
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.worker.wire import BOTH
from aoc.workspace.patterns import Pattern, fill
from aoc.workspace.settings import SCRIPT, RunConfig

if TYPE_CHECKING:
    from aoc.engine.program import RunJob
    from aoc.worker.messages import JobSpec, ProgramSpec

_TRIAL_SECONDS = 1.0
_MAX_TYPED_IN = 300
"""The greatest length of an input whose numbers an owner would type into the source."""


class ForeignProgram(Program):
    """A program that may open its input by itself, and so runs in a copy on any other text."""

    may_open_input = True
    sees_substitutes = True
    """Whether a path can be made to lead to another file for it, as it can for Python code."""
    keeps_bytes = True
    """Whether it gets a file's very bytes, as it does when its owner runs it."""
    run_config = RunConfig()
    hints = SourceHints()
    inputs = InputPaths()

    def deliver(self, task: Task, run: RunJob, pool: WorkerPool, origins: Origins) -> Delivery:
        return Attempts(task, self, pool.sandbox(), origins).deliver(run)

    def outcomes(self, result: JobResult, phase: str, case: Case) -> dict[int, Outcome]:
        returned = super().outcomes(result, phase, case)
        if not self.spec["prints_answers"]:
            return returned
        return with_printed_answers(returned, result.job, self, case)

    @property
    def may_be_inline(self) -> bool:
        """Whether a run that did not read its text may be one that holds the day's own input."""
        return self.seems_inline

    def may_hold(self, text: str) -> bool:
        """Return whether the source has every line of the text, or every number of a short one."""
        source = source_text(self.path)
        numbers = set(re.findall(r"\d+", text)) if len(text) <= _MAX_TYPED_IN else set()
        if numbers and numbers <= set(re.findall(r"\d+", source)):
            return True
        return all(line.strip() in source for line in text.split("\n"))

    def identity(self) -> list[object]:
        return [*super().identity(), self.run_config, self.hints, self.inputs, self.holds_input]

    def missing_module_advice(self, module: str, has_package: bool) -> str | None:
        holder = None if has_package else _folder_with(module, self.solution.layout.root)
        if holder is None:
            return None
        return f'Your `{module}` is in {holder}: add `import_path = ["{holder}"]` to [tool.aoc].'

    def locate_input(self, task: Task, runner: Runner) -> JobResult:
        assert task.part is not None
        options = RunOptions(Limits(seconds_once_loaded=_TRIAL_SECONDS), is_timeout_stated=True)
        silent = runner.derive(options=options)
        return silent.run_job("solve", task, self, {"phase": self.phase_of(task.part)})

    def job_to_explore(self, case: Case, runner: Runner) -> JobSpec:
        task = Task(self.solution, case, self.parts[0])
        trial = self.locate_input(task, runner).job
        is_unread = trial.has_succeeded and not trial.has_read_input
        if not case.is_own and (self.holds_input or (self.seems_inline and is_unread)):
            raise SetupError(
                f"{self.solution} holds its input, so it cannot be given another text.",
                "Load it with the day's own input.",
            )
        origins = Origins(runner.context.folders.ours)
        return Attempts(task, self, runner.pool.sandbox(), origins).job_spec()


class ForeignFile(ForeignProgram):
    """A file of the user's that is run whole and prints, placed and read as its settings say."""

    is_script = True

    def __init__(self, solution: Solution, part: int, context: Context) -> None:
        super().__init__(solution, part, context)
        file, layout, puzzle = Path(self.path), solution.layout, solution.puzzle
        config = solution.stated_run_config(file)
        if puzzle and Calendar(Clock(), layout.settings.event_days).is_last(puzzle):
            # The last day has no part 2, so the one number that it prints is part 1's.
            config = RunConfig(answer2="").overridden_by(config)
        self.run_config, self.holds_input = config, config.input_as == "inline"
        self.seems_inline = self.holds_input

        root = layout.root if file.is_relative_to(layout.root) else file.parent
        is_workspace = layout.settings.is_adopted or (root / "days").is_dir()
        self.root, self.in_workspace = str(root), root == layout.root and is_workspace
        folders = tuple(str(each) for each in file.parents if each.is_relative_to(root))
        self.inputs = InputPaths.of(solution, folders)
        self.spec["folder"] = self._path_of(config.folder) if config.folder else folders[0]
        self.spec["phases"] = [BOTH if len(self.parts) > 1 else f"part{part}"]

    def _set_import_path(self) -> None:
        own_folder, *above = self.inputs.folders_above
        stated = map(self._path_of, self.run_config.import_path or ())
        self.spec["first_on_path"], self.spec["last_on_path"] = [own_folder, *stated], above

    def _path_of(self, pattern: Pattern) -> str:
        root, puzzle = self.solution.layout.root, self.solution.puzzle
        if puzzle is None and not (pattern.has_year or pattern.has_day):
            return os.path.normpath(root / pattern.text)
        puzzle = self.solution.require_puzzle()
        return os.path.normpath(pattern.path(root, puzzle, self.parts[0]))


class PythonFile(ForeignFile):
    """A script, or a file of functions under any names. Its settings and its source say which."""

    def __init__(self, solution: Solution, part: int, context: Context) -> None:
        super().__init__(solution, part, context)
        file, spec = Path(self.path), self.spec
        source = read_source(file, context.interpreter.path)
        self.run_config = config = infer_run_config(source, self.parts, self.run_config)
        self.is_script, self.seems_inline = config.kind == SCRIPT, config.input_as == "inline"
        if self.is_script or config.input_as in ("file", "stdin"):
            self.hints = scan_hints(source)
        spec["module"] = ".".join(file.relative_to(self.root).with_suffix("").parts)
        self._set_import_path()
        if self.is_script:
            self._describe_script(config, spec)
        else:
            self._describe_functions(config, spec)

    def _describe_script(self, config: RunConfig, spec: ProgramSpec) -> None:
        words = config.arguments or (["{input}"] if config.input_as == "argument" else [])
        spec["driver"] = "script"
        spec["arguments"] = ["{input}".join(map(self._filled, w.split("{input}"))) for w in words]

    def _describe_functions(self, config: RunConfig, spec: ProgramSpec) -> None:
        names = {"parse": config.parse, "part1": config.part1, "part2": config.part2}
        calls = {phase: name for phase, name in (names | {BOTH: config.both}).items() if name}
        spec["driver"], spec["phases"], spec["calls"] = "functions", list(calls), calls
        spec["input_as"], spec["class_name"] = config.input_as, config.class_name

    def _filled(self, text: str) -> str:
        puzzle = self.solution.puzzle
        return fill(text, puzzle, self.parts[0]) if puzzle else text


class NotebookFile(ForeignFile):
    """A Jupyter notebook, which is run as a script whose output comes cell by cell."""

    timed = "notebook"

    def __init__(self, solution: Solution, part: int, context: Context) -> None:
        super().__init__(solution, part, context)
        file = Path(self.path)
        self.spec["driver"] = "notebook"
        self._set_import_path()
        source, stated = read_source(file, context.interpreter.path), self.run_config
        self.run_config = infer_run_config(source, self.parts, stated._replace(kind=SCRIPT))
        self.seems_inline, self.hints = self.run_config.input_as == "inline", scan_hints(source)
        self.preloads = imports_of(self.spec, source_text(file).encode())


class AocdPlugin(ForeignProgram):
    """An `adventofcode.user` entry point, whose one function returns both answers of any day."""

    def __init__(self, solution: Solution, part: int, context: Context) -> None:
        super().__init__(solution, part, context)
        self.spec["driver"], self.spec["phases"] = "plugin", [BOTH]
        self.spec["module"] = solution.entry_point or ""
        # aocd's runner leaves the input there.
        self.inputs = InputPaths(stated=(str(context.folder / "input.txt"),))


def _folder_with(module: str, root: Path) -> str | None:
    """Return the folder, one or two levels below `root`, that holds a module of this name."""
    patterns = (f"{depth}{module}{end}" for depth in ("*/", "*/*/") for end in (".py", "/*.py"))
    for path in (path for pattern in patterns for path in root.glob(pattern)):
        folder = (path.parent if path.stem == module else path.parents[1]).relative_to(root)
        if not folder.as_posix().startswith("."):
            return folder.as_posix()
    return None
