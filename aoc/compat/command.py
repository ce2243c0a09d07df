"""The kind of solution that the settings `build` and `run` describe, in any language."""

import os
import re
from collections.abc import Sequence

from aoc.compat.build import Build, watched_files
from aoc.compat.kinds import ForeignFile
from aoc.compat.stdout.values import plain_text
from aoc.core.case import Case
from aoc.core.formatting import display_path
from aoc.engine.program import Surroundings
from aoc.engine.report import JobReport
from aoc.engine.results import JobResult, Outcome
from aoc.errors import SetupError
from aoc.registry.solution import Solution
from aoc.workspace.patterns import fill
from aoc.workspace.settings import COMMAND_FIELD, RECIPES

_LAST_WORDS = 5
"""The number of lines of standard error that a failed run is shown with."""


class CommandFile(ForeignFile):
    """A file that a command runs, after another has built it if need be."""

    timed = "command"

    def __init__(self, solution: Solution, part: int, surroundings: Surroundings) -> None:
        super().__init__(solution, part, surroundings)
        stated_build, stated_run = self.run_config.build or (), self.run_config.run or ()
        if _names_part(stated_build + stated_run):
            self.parts, self.spec["phases"] = (part,), [f"part{part}"]
        self.spec["driver"], self.preloads = "command", [("subprocess",), ("shutil",)]
        self.delivery.first_route = self.delivery.first_route._replace(needs_real_files=True)
        build_words, words = self._filled(stated_build), self._filled(stated_run)
        code, self.other_sources = watched_files(self, build_words + words)
        build = Build(self, build_words, code, surroundings)
        self.build = build if build_words and words else None
        if not any("{exe}" in word for word in words):
            self.products = tuple(os.path.join(self.spec["folder"], word) for word in words)
        words = [word.replace("{exe}", build.exe) for word in words]
        self.spec["command"] = {"setting": "run", "words": words, "exe": build.exe, "sources": code}

    def outcomes(self, result: JobResult, phase: str, case: Case) -> dict[int, Outcome]:
        outcomes = super().outcomes(result, phase, case)
        return {part: outcome._replace(python=None) for part, outcome in outcomes.items()}

    def failure_detail(self, job: JobReport) -> str:
        if not self.run_config.run:
            return RECIPES
        return "\n".join(plain_text(job.printed.stderr).rstrip().splitlines()[-_LAST_WORDS:])

    def require_explorable(self, case: Case, trial: JobReport | None) -> None:
        raise SetupError(
            f"{display_path(self.path)} is run by a command, so it cannot be loaded into Python.",
            "Choose a solution in Python, by its file or with --variant.",
        )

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
