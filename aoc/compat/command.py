"""The kind of solution that the settings `build` and `run` describe, in any language."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from aoc.compat.build import Build, sources_of
from aoc.compat.delivery import BLIND
from aoc.compat.kinds import ForeignFile
from aoc.compat.stdout.values import plain_text
from aoc.core.case import Case
from aoc.core.files import content_of
from aoc.core.formatting import display_path
from aoc.core.text import normalise
from aoc.engine.context import Context
from aoc.engine.job import Job
from aoc.engine.pool import are_unchanged
from aoc.engine.results import Failure, JobResult, Outcome
from aoc.engine.runner import Runner
from aoc.errors import AocError, SetupError
from aoc.registry.solution import Solution
from aoc.worker.files import file_fingerprint
from aoc.workspace.inputs import InputStore
from aoc.workspace.patterns import fill
from aoc.workspace.settings import COMMAND_FIELD, RECIPES

if TYPE_CHECKING:
    from aoc.worker.messages import CommandSpec, FileRules, JobSpec

_LAST_WORDS = 5
"""The number of lines of standard error that a failed run is shown with."""


class CommandFile(ForeignFile):
    """A file that a command runs, after another has built it if need be."""

    timed = "command"
    sees_substitutes = False

    def __init__(self, solution: Solution, part: int, context: Context) -> None:
        super().__init__(solution, part, context)
        self._build, self._run = self.run_config.build or (), self.run_config.run or ()
        if _names_part(self._build + self._run):
            self.parts, self.spec["phases"] = (part,), [f"part{part}"]
        self.spec["driver"] = "command"
        self.keeps_bytes = not solution.layout.package
        self.preloads = [("subprocess",), ("shutil",)]
        self._command: CommandSpec = {"setting": "run", "words": [], "exe": "", "sources": {}}
        self._products: dict[str, str | None] = {}
        """The fingerprints of the files that `run` names, as built. The program is first."""
        self._built: JobResult | None = None
        """The build's job, if one was needed."""

    def prepare(self, runner: Runner) -> JobResult | None:
        """Find the sources and build if need be: once, and again if the product was replaced."""
        if self._run and not (self._command["words"] and are_unchanged(self._products)):
            build_words, words = self._filled(self._build), self._filled(self._run)
            known = runner.context.registry.all_solutions if self.in_workspace else []
            solutions = {str(path) for each in known for path in each.paths}
            sources = sources_of(self, build_words + words, solutions)
            build = Build(self, build_words, runner, is_for_one_part=_names_part(self._build))
            words = [word.replace("{exe}", build.exe) for word in words]
            if build_words:
                # The input may be compiled in, under a name that the code works out.
                sources.others[self.inputs.own] = file_fingerprint(self.inputs.own)
                products = [os.path.join(self.spec["folder"], word) for word in words]
                self._built = build.bring_up_to_date(sources, products)
                self._products = {path: file_fingerprint(path) for path in products}
            self._command.update({"words": words, "exe": build.exe, "sources": sources.code})
            self.other_sources = sources.others
        return self._built if self._built and self._built.failure else None

    def job_spec(self, case: Case | None, files: FileRules, folder: str | None = None) -> JobSpec:
        job = super().job_spec(case, files, folder)
        job["program"]["command"] = self._command
        return job

    def outcomes(self, result: JobResult, phase: str, case: Case) -> dict[int, Outcome]:
        for path, fingerprint in list(self._products.items())[:1]:
            if not result.failure and file_fingerprint(path) != fingerprint:  # as under --jobs
                cause = f"Another build replaced {display_path(path)}. Build into `{{exe}}`."
                return dict.fromkeys(self.parts, Outcome(failure=Failure(cause)))
        outcomes = super().outcomes(result, phase, case)
        if self._answers_for_own_input(outcomes, result, case):
            result.job.read_paths.clear()
            outcomes = super().outcomes(result._replace(doubts=()), phase, case)
        build_ns = self._built.reply.get("part_ns") if self._built else None
        return {
            part: outcome._replace(python=None, build_ns=build_ns)
            for part, outcome in outcomes.items()
        }

    def failure_detail(self, job: Job) -> str:
        if not self._run:
            return RECIPES
        return "\n".join(plain_text(job.printed_to_stderr).rstrip().splitlines()[-_LAST_WORDS:])

    @property
    def may_be_inline(self) -> bool:
        return True

    def may_hold(self, text: str) -> bool:
        """Return True, since it may have the text compiled in, or find it by a path of its own."""
        return True

    def job_to_explore(self, case: Case, runner: Runner) -> JobSpec:
        raise SetupError(
            f"{display_path(self.path)} is run by a command, so it cannot be loaded into Python.",
            "Choose a solution in Python, by its file or with --variant.",
        )

    def _answers_for_own_input(
        self, outcomes: dict[int, Outcome], result: JobResult, case: Case
    ) -> bool:
        """Return whether a run that seemed to read another text still solved the day's own input.

        It takes two of three signs, since a cut input can have the same answer, and a program that
        holds the input may take another as well.
        """
        if case.is_own or not self._own_text or case.text == self._own_text:
            return False
        answers = {part: each.answer.text for part, each in outcomes.items() if each.answer}
        has_own_answer = bool(answers) and answers.items() <= self._own_answers.items()
        is_blind = BLIND in result.doubts
        if has_own_answer and is_blind:
            return True
        is_compiled_in = self._own_text.encode() in content_of(self._command["exe"])
        return is_compiled_in and (has_own_answer or is_blind)

    @cached_property
    def _own_text(self) -> str:
        return normalise(content_of(self.inputs.own).decode(errors="replace"))

    @cached_property
    def _own_answers(self) -> dict[int, str]:
        with suppress(AocError):  # a damaged file is reported where it is needed
            store = InputStore(self.solution.layout)
            return dict(store.expected(self.solution.require_puzzle()).answers)
        return {}

    def _filled(self, words: Sequence[str]) -> list[str]:
        """Return the words with a pattern's fields filled in. The command's own fields stay."""
        puzzle, variant = self.solution.puzzle, self.solution.variant or ""

        def filled(piece: str) -> str:
            if COMMAND_FIELD.fullmatch(piece):
                return piece
            if puzzle is None and re.search(r"\{(year|yy|day)", piece):
                self.solution.require_puzzle()
            return fill(piece, puzzle, self.parts[0], variant)

        return ["".join(map(filled, COMMAND_FIELD.split(word))) for word in words]


def _names_part(words: Sequence[str]) -> bool:
    return any("{part}" in word or "{letter}" in word for word in words)
