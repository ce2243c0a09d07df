"""The kinds of solution that were not written for this tool: Python, notebooks and aocd plugins."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from aoc.compat.delivery import FileDelivery
from aoc.compat.infer import (
    SourceHints,
    calls_if_silent,
    infer_run_config,
    is_call_guessed,
    scan_hints,
)
from aoc.compat.outcomes import with_printed_answers
from aoc.compat.stdout.reader import LEARN
from aoc.compat.syntax import read_source
from aoc.core.case import Case
from aoc.core.formatting import display_path, truncate
from aoc.core.puzzle import Calendar, Clock
from aoc.engine.preloading import imports_of
from aoc.engine.program import Program, Surroundings
from aoc.engine.report import JobReport
from aoc.engine.results import Doubt, DoubtCause, Failure, JobResult, Outcome
from aoc.engine.source import place_name, source_text
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.worker.wire import BOTH
from aoc.workspace.patterns import Pattern, fill
from aoc.workspace.settings import LEARN_RUN, SCRIPT, RunConfig

if TYPE_CHECKING:
    from aoc.worker.messages import ProgramSpec

_MAX_FILES_NAMED = 3
_MAX_TYPED_IN = 300
"""The greatest length of an input whose numbers an owner would type into the source."""


class ForeignProgram(Program):
    """A program that may open its input by itself, and may print its answers."""

    run_config = RunConfig()
    hints = SourceHints()
    delivery: FileDelivery
    is_call_guessed = False
    """Whether it is by inference that its functions are called as they are."""

    def was_seen_to_read(self, job: JobReport) -> bool:
        return job.has_read_input or not self.spec["prints_answers"] or not self.may_have_read(job)

    def may_have_read(self, job: JobReport) -> bool:
        """Return whether the job read its text, or may have in a way that cannot be seen."""
        is_inline = self.seems_inline and not job.has_started_program
        return job.has_read_input or (self.delivery.may_read_unseen(job) and not is_inline)

    def outcomes(self, result: JobResult, phase: str, case: Case) -> dict[int, Outcome]:
        """Return each part's outcome. No answer counts if the job did not work on its text."""
        outcomes, job = super().outcomes(result, phase, case), result.job
        if not self.spec["prints_answers"]:
            return outcomes
        uses_text = self.may_have_read(job) and not self.hints.replaced_at
        if self.is_call_guessed:
            outcomes = {part: _as_guessed(each) for part, each in outcomes.items()}
            if job.error and not (job.error.get("missing") or self.solution.is_standalone):
                outcomes = {part: _with_advice_on_calls(each) for part, each in outcomes.items()}
        outcomes = with_printed_answers(outcomes, job, self.path, self.run_config, self.hints)
        if self.solution.is_standalone:
            outcomes = {part: _without_advice_to_learn(each) for part, each in outcomes.items()}
        if uses_text or (case.is_own and self.holds_input):
            return outcomes
        return {part: self._of_unread_text(outcomes[part], part, job, case) for part in outcomes}

    def identity(self) -> list[object]:
        return [*super().identity(), self.run_config, self.hints, vars(self.delivery)]

    def missing_module_advice(self, module: str, has_package: bool) -> str | None:
        holder = None if has_package else _folder_with(module, self.solution.layout.root)
        if holder is None:
            return None
        return f'Your `{module}` is in {holder}: add `import_path = ["{holder}"]` to [tool.aoc].'

    def require_explorable(self, case: Case, trial: JobReport | None) -> None:
        is_unread = trial and trial.has_succeeded and not self.may_have_read(trial)
        if not case.is_own and (self.holds_input or (self.seems_inline and is_unread)):
            raise SetupError(
                f"{self.solution} holds its input, so it cannot be given another text.",
                "Load it with the day's own input.",
            )

    def _may_hold(self, text: str) -> bool:
        """Return whether the source has every line of the text, or every number of a short one."""
        source = source_text(self.path)
        numbers = set(re.findall(r"\d+", text)) if len(text) <= _MAX_TYPED_IN else set()
        if numbers and numbers <= set(re.findall(r"\d+", source)):
            return True
        return all(line.strip() in source for line in text.split("\n"))

    def _of_unread_text(self, outcome: Outcome, part: int, job: JobReport, case: Case) -> Outcome:
        """Return what is left of an outcome whose run did not work on the case's text."""
        if case.is_example and self.seems_inline and job.has_succeeded and not job.has_read_input:
            return outcome._replace(answer=None, failure=None, ignored_text=True)
        if outcome.answer is None:
            return outcome
        is_expected = outcome.answer.text == case.expected.get(part)
        if case.is_own and self.seems_inline and (is_expected or self._may_hold(case.text)):
            doubt = Doubt(
                DoubtCause.INLINE,
                f"{display_path(self.path)} does not read the input, but seems to hold one",
                'If that is your input, set `input_as = "inline"`.',
            )
            return outcome._replace(doubts=(*outcome.doubts, doubt))
        failure = Failure(outcome.later_error or self._why_unread(job))
        return outcome._replace(answer=None, read_from=None, extraction=None, failure=failure)

    def _why_unread(self, job: JobReport) -> str:
        script = display_path(self.path)
        if self.hints.replaced_at and job.has_read_input:
            place = place_name(script, self.path, self.hints.replaced_at)
            return (
                f"{place} puts a sample in place of the text that it was given, so what it gave is "
                "not that text's answer.\nComment that line out."
            )
        cause = f"{script} never read the text that it was given, so its answer is not that text's."
        opened = self.delivery.data_files(job)
        if not opened:
            return (
                f'{cause}\nIf its source holds your input, set `input_as = "inline"` in [tool.aoc].'
            )
        names = ", ".join(map(display_path, opened[:_MAX_FILES_NAMED]))
        if all(map(self.delivery.is_sample, opened)):
            return (
                f"{cause}\nIt opened {names}, which is named as a sample. Have it read the input."
            )
        return f"{cause}\nIt opened {names}. If that is your input, `aoc learn` settles this."


class ForeignFile(ForeignProgram):
    """A file of the user's that is run whole and prints, placed and read as its settings say."""

    is_script = True

    def __init__(self, solution: Solution, part: int, surroundings: Surroundings) -> None:
        super().__init__(solution, part, surroundings)
        file, layout, puzzle = Path(self.path), solution.layout, solution.puzzle
        config = solution.stated_run_config(file)._replace(**dict(solution.rules))
        if puzzle and Calendar(Clock(), layout.settings.event_days).is_last(puzzle):
            # The last day has no part 2, so the one number that it prints is part 1's.
            config = RunConfig(answer2="").overridden_by(config)
        if config.input_as1 or config.input_as2:  # Then each part is a program of its own.
            mode = (config.input_as1, config.input_as2)[part - 1] or config.input_as
            self.parts, config = (part,), config._replace(input_as=mode)
        self.run_config, self.holds_input = config, config.input_as == "inline"
        self.seems_inline = self.holds_input

        root = layout.root if file.is_relative_to(layout.root) else file.parent
        is_workspace = layout.settings.is_adopted or (root / "days").is_dir()
        self.spec["root"], self.spec["in_workspace"] = (
            str(root),
            root == layout.root and is_workspace,
        )
        self.spec["folder"] = self._path_of(config.folder) if config.folder else str(file.parent)
        self.delivery = FileDelivery(self.spec, solution, config)
        self.spec["phases"] = [BOTH if len(self.parts) > 1 else f"part{part}"]

    def _set_import_path(self) -> None:
        own_folder, *above = self.delivery.folders_above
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

    def __init__(
        self,
        solution: Solution,
        part: int,
        surroundings: Surroundings,
        calls: RunConfig | None = None,
    ) -> None:
        """Describe the file. With `calls`, its functions are called although it may print."""
        super().__init__(solution, part, surroundings)
        file, spec, stated = Path(self.path), self.spec, self.run_config
        self._source = source = read_source(file, surroundings.python)
        self._stated, self._surroundings = stated, surroundings
        self.run_config = config = calls or infer_run_config(source, self.parts, stated)
        self.is_script, self.seems_inline = config.kind == SCRIPT, config.input_as == "inline"
        if self.is_script or config.input_as in ("file", "stdin"):
            self.hints = scan_hints(source)
        module = ".".join(file.relative_to(spec["root"]).with_suffix("").parts)
        spec["module"] = module if self.is_script else module.removesuffix(".__init__")
        self._set_import_path()
        if self.is_script:
            self._describe_script(config, spec)
        else:
            self._describe_functions(config, spec)
            self.is_call_guessed = calls is not None or is_call_guessed(source, config, stated)

    def identity(self) -> list[object]:
        # It leaves out what was inferred, so that a fallback's answer is found in the cache again.
        place = [self.path, self.spec["folder"], self.spec["last_on_path"]]
        return [place, self.parts, self._stated, vars(self.delivery)]

    def fallback(self) -> Program | None:
        calls = self.is_script and calls_if_silent(self._source, self.parts, self._stated)
        return (
            PythonFile(self.solution, self.parts[0], self._surroundings, calls) if calls else None
        )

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

    def __init__(self, solution: Solution, part: int, surroundings: Surroundings) -> None:
        super().__init__(solution, part, surroundings)
        file = Path(self.path)
        self.spec["driver"] = "notebook"
        self._set_import_path()
        source, stated = read_source(file, surroundings.python), self.run_config
        self.run_config = infer_run_config(source, self.parts, stated._replace(kind=SCRIPT))
        self.seems_inline, self.hints = self.run_config.input_as == "inline", scan_hints(source)
        self.preloads = imports_of(self.spec, source_text(file).encode())

    def outcomes(self, result: JobResult, phase: str, case: Case) -> dict[int, Outcome]:
        if line := result.reply.get("failed_line"):
            reason = f"`{truncate(line)}` failed, so the notebook may not have done what it should"
            doubt = Doubt(DoubtCause.UNCLEAR_INPUT, reason, "Fix that line, or add an example.")
            result = result._replace(doubts=(*result.doubts, doubt))
        return super().outcomes(result, phase, case)


class AocdPlugin(ForeignProgram):
    """An `adventofcode.user` entry point, whose one function returns both answers of any day."""

    def __init__(self, solution: Solution, part: int, surroundings: Surroundings) -> None:
        super().__init__(solution, part, surroundings)
        self.spec["driver"], self.spec["phases"] = "plugin", [BOTH]
        self.spec["module"] = solution.entry_point or ""
        self.delivery = FileDelivery(self.spec, solution, RunConfig())


def _without_advice_to_learn(outcome: Outcome) -> Outcome:
    """Return the outcome with advice for a file that is no day's, which `aoc learn` refuses."""
    failure = outcome.failure
    advice = "Have it print each answer after `Part 1: ` or `Part 2: `."
    return outcome._replace(
        failure=failure and failure._replace(text=failure.text.replace(LEARN, advice))
    )


def _with_advice_on_calls(outcome: Outcome) -> Outcome:
    advice = (
        "The way to call it is a guess. `aoc learn` tries others, or name your own runner: "
        f"{LEARN_RUN}."
    )
    failure = outcome.failure
    return outcome._replace(failure=failure and failure._replace(text=f"{failure.text}\n{advice}"))


def _as_guessed(outcome: Outcome) -> Outcome:
    reason = "the way to call its functions is a guess, which no right answer of this part confirms"
    remedy = "Add an example, or name the functions and `input_as` in [tool.aoc]."
    doubt = Doubt(DoubtCause.GUESSED_CALL, reason, remedy)
    return outcome._replace(doubts=(*outcome.doubts, doubt))


def _folder_with(module: str, root: Path) -> str | None:
    """Return the folder, one or two levels below `root`, that holds a module of this name."""
    patterns = (f"{depth}{module}{end}" for depth in ("*/", "*/*/") for end in (".py", "/*.py"))
    for path in (path for pattern in patterns for path in root.glob(pattern)):
        folder = (path.parent if path.stem == module else path.parents[1]).relative_to(root)
        if not folder.as_posix().startswith("."):
            return folder.as_posix()
    return None
