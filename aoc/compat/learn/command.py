"""`aoc learn`: its flags, and gathering each day's accepted answers to learn from."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated

import typer

from aoc.compat.init.draft import Table, with_day_settings, write_day_settings
from aoc.compat.init.survey import runnable_files
from aoc.compat.learn.learner import Known, Learner, Lesson, Verdict
from aoc.compat.learn.places import Value
from aoc.compat.learn.trials import Trials
from aoc.compat.learn.view import LearnView, as_json
from aoc.core.case import Case, CaseKind
from aoc.core.puzzle import Puzzle
from aoc.engine.cases import CaseFilter, CaseLoader
from aoc.engine.context import Context
from aoc.engine.fetching import Calendars, keep_answers
from aoc.engine.runner import Runner
from aoc.engine.selection import select_solutions
from aoc.errors import FAILED, OK, AocError, SetupError
from aoc.registry.solution import Solution
from aoc.site.account import Account, accepted_answers, accounts_in
from aoc.terminal import flags, options
from aoc.terminal.options import begin
from aoc.workspace.inputs import InputStore
from aoc.workspace.settings import FILE_NAME, read_table

PickFor = Callable[[Solution, int, Sequence[Value]], str | None]


def command(
    call: typer.Context,
    days: Annotated[
        list[str] | None,
        typer.Argument(metavar="[DAYS]...", help="4, 1-4, 2022/7, 2022 or a file. Default: all."),
    ] = None,
    year: options.Year = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="The limit for each run; 0 is none. Default: 60."),
    ] = None,
    python: options.Python = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the settings, and write nothing.")
    ] = False,
    wants_json: options.Json = False,
) -> int:
    """Work out how to read your solutions' answers, from the accepted ones.

    It runs each day on its input, finds the answers that the site accepted in what it gives, and
    adds the settings that read them to pyproject.toml.

    \b
    Examples:
      aoc learn
      aoc learn 2023/4 --dry-run
    """
    screen, context = begin(
        call, days, python=python, as_json=wants_json, empty_json={"days": [], "written": False}
    )
    context.require_workspace("`aoc learn`")
    selection = select_solutions(context, days, year, every=not days)
    solutions = [solution for solution in selection.solutions if solution.kind.prints_answers]
    view = LearnView(screen, len(solutions))
    how = flags.run_options(timeout, flags.SEASON_TIMEOUT, None, has_keyboard=False)
    learning = Learning(context, Runner(context, view, options=how), solutions, dry_run)
    can_ask = sys.stdin.isatty() and screen.stream.isatty()
    for lesson in learning.lessons(view.pick if can_ask else None):
        view.show(lesson)
    view.show_summary(learning.path, learning.is_written)
    problems = [*selection.problems, *learning.problems]
    notes = context.notes.take()
    record = {**as_json(view.lessons, learning.path, learning.is_written), "notes": notes}
    return screen.conclude(
        notes, problems, record, FAILED if view.counts[Verdict.NOT_FOUND] else OK
    )


class Learning:
    """One `aoc learn`. A day's settings are written as soon as they are known, unless `is_dry`."""

    def __init__(
        self, context: Context, runner: Runner, solutions: Sequence[Solution], is_dry: bool
    ) -> None:
        self._context, self._runner, self._solutions = context, runner, solutions
        self._workspace = context.require_workspace("`aoc learn`")
        self.path: Path = self._workspace.root / FILE_NAME
        self._is_dry, self._may_ask_site = is_dry, True
        self._loader = CaseLoader(context, CaseFilter(shrunk=False, may_fetch=not is_dry))
        self.is_written = False
        self.problems: list[AocError] = []

    def lessons(self, pick: PickFor | None) -> Iterator[Lesson]:
        """Learn each day in turn. `pick` asks the owner where there is no accepted answer."""
        table: Table = read_table(self.path.parent)
        for solution in self._solutions:
            lesson = self._learn(solution, table, pick)
            changed = with_day_settings(table, solution.require_puzzle(), lesson.settings)
            if lesson.settings and changed != table and not self._is_dry:
                write_day_settings(self.path, solution.require_puzzle(), lesson.settings)
                self.is_written = True
            yield lesson

    def _learn(self, solution: Solution, table: Table, pick: PickFor | None) -> Lesson:
        context, puzzle = self._context, solution.require_puzzle()
        cases = self._loader.load(solution)
        self.problems += cases.problems
        # With no input on file, a run shows whether the solution has one somewhere else.
        case = cases.main_input or Case(CaseKind.INPUT, "", "", is_own=True)
        parts = context.calendar.computed_parts(puzzle)
        accepted = {part: case.expected[part] for part in parts if case.has_star(part)}
        others = self._answers_to_any_text(puzzle)
        if len(accepted) < len(parts):
            text, from_site = self._from_site(puzzle, len(accepted))
            (accepted if text == case.text else others).update(from_site)
        variants = [path for each in context.registry.solutions(puzzle) for path in each.paths]
        siblings = list(dict.fromkeys([*self._runnable_files.get(puzzle, []), *variants]))
        known = Known(parts, accepted, others, cases.examples, siblings)
        trials = Trials(self._runner, solution, table, case)
        return Learner(trials, solution, known, pick and partial(pick, solution)).learn()

    def _answers_to_any_text(self, puzzle: Puzzle) -> dict[int, str]:
        """Return the accepted answers that are on disk, whichever text they belong to."""
        answers: dict[int, str] = {}
        for account in self._accounts:
            answers |= accepted_answers(account, puzzle)
        with suppress(AocError):  # a damaged file was reported when the input was loaded
            answers |= InputStore(self._workspace).expected(puzzle).accepted
        return answers

    def _from_site(self, puzzle: Puzzle, known: int) -> tuple[str | None, dict[int, str]]:
        """Return the account's input and its accepted answers, if the site has any more."""
        context = self._context
        try:
            if not (self._may_ask_site and context.token and context.calendar.is_open(puzzle)):
                return None, {}
            if not self._calendars.may_have_more(puzzle, known):
                return None, {}
            page = context.site.cached_page(puzzle)
            page = page if page and page.stars == 2 else context.site.page(puzzle)
            if not page.answers:
                return None, {}
            if not self._is_dry:
                keep_answers(context, puzzle, page.answers)
            return context.site.input(puzzle), page.answers
        except AocError as error:
            self._may_ask_site = False
            self.problems.append(error)
            return None, {}

    @cached_property
    def _calendars(self) -> Calendars:
        return Calendars(self._context.site, [each.require_puzzle() for each in self._solutions])

    @cached_property
    def _accounts(self) -> list[Account]:
        """The owner's account, if it is known, or else the only one in aocd's cache."""
        with suppress(AocError):
            if account := self._context.known_account():
                return [account]
        accounts = accounts_in(self._context.folders)
        return accounts if len(accounts) == 1 else []

    @cached_property
    def _runnable_files(self) -> dict[Puzzle, list[Path]]:
        with suppress(SetupError):  # the tree is too large to look through
            return runnable_files(self._workspace.root, self._workspace.settings)
        return {}
