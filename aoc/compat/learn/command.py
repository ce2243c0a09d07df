"""`aoc learn`: its flags, and gathering each day's accepted answers to learn from."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Annotated

import typer

from aoc.compat.init.command import EMPTY_JSON, DryRun
from aoc.compat.init.draft import Table, with_day_settings, write_day_settings
from aoc.compat.init.survey import runnable_files
from aoc.compat.learn.inputs import Opened, input_settings, record_inputs
from aoc.compat.learn.learner import Known, Learner, Lesson, Status
from aoc.compat.learn.runner import OwnRunner
from aoc.compat.learn.trials import Trials
from aoc.compat.learn.view import LearnView, json_of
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
from aoc.workspace.inputs import InputStore
from aoc.workspace.settings import FILE_NAME, read_table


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
    run: Annotated[
        str | None,
        typer.Option(metavar="COMMAND", help="Your own runner, to try on days that fail."),
    ] = None,
    python: options.Python = None,
    dry_run: DryRun = False,
    as_json: options.Json = False,
) -> int:
    """Work out how to read your solutions' answers, from the accepted ones.

    It runs each day on its input, finds the answers that the site accepted in what it gives, and
    adds the settings that read them to pyproject.toml.

    \b
    Examples:
      aoc learn
      aoc learn 2023/4 --dry-run
      aoc learn --run "python main.py {year} {day}"
    """
    screen, context = options.begin(
        call, days, python=python, as_json=as_json, empty_json=EMPTY_JSON
    )
    context.require_workspace("`aoc learn`")
    own_runner = None if run is None else OwnRunner(run, context.folder)
    selection = select_solutions(context, days, year, every=not days).without_manual(context.notes)
    solutions = list(filter(None, (_to_learn(context, each) for each in selection.solutions)))
    view = LearnView(screen, len(solutions))
    run_options = flags.run_options(timeout, flags.SEASON_TIMEOUT, None, has_keyboard=False)
    learning = _Learning(context, Runner(context, view, options=run_options), solutions, dry_run)
    try:
        for solution in solutions:
            view.begin(solution)
            view.show(learning.learn(solution, own_runner, view))
    finally:  # Settings that are written already may need these.
        view.show_inputs(learning.record_inputs())
    view.show_summary(learning.path, learning.is_written, has_runner=bool(own_runner))
    problems = [*selection.problems, *learning.problems]
    notes = context.notes.take()
    record = {**json_of(view, learning.path, learning.is_written), "notes": notes}
    exit_code = FAILED if view.counts[Status.NOT_FOUND] else OK
    return screen.conclude(notes, problems, record, exit_code)


def _to_learn(context: Context, solution: Solution) -> Solution | None:
    """Return the solution whose output the day's settings describe, if any prints its answers."""
    versions = [solution, *context.registry.solutions(solution.require_puzzle())]
    return next(
        (each for each in versions if each.kind.prints_answers and not each.is_rewrite), None
    )


class _Learning:
    """One run of `aoc learn`. Unless it `is_dry`, it writes each day's settings at once."""

    def __init__(
        self, context: Context, runner: Runner, solutions: Sequence[Solution], is_dry: bool
    ) -> None:
        self._context, self._runner, self._solutions = context, runner, solutions
        self._workspace = context.require_workspace("`aoc learn`")
        self.path: Path = self._workspace.root / FILE_NAME
        self._table = read_table(self._workspace.root)
        self._is_dry, self._may_ask_site = is_dry, True
        self._loader = CaseLoader(context, CaseFilter(shrunk=False, may_fetch=not is_dry))
        self._opened: dict[Puzzle, Opened] = {}
        self.is_written = False
        self.problems: list[AocError] = []

    def learn(self, solution: Solution, own_runner: OwnRunner | None, view: LearnView) -> Lesson:
        """Learn one day and write its settings. `view` asks where there is no accepted answer."""
        puzzle, table = solution.require_puzzle(), self._table
        case, known = self._gather(solution)
        trials = Trials(self._runner, solution, table, case, self._is_dry)
        lesson = Learner(trials, solution, known._replace(runner=own_runner), view.pick).learn()
        if with_day_settings(table, puzzle, lesson.settings) != table and not self._is_dry:
            write_day_settings(self.path, puzzle, lesson.settings)
            self.is_written = True
        if lesson.opened:
            self._opened[puzzle] = lesson.opened
        return lesson

    def record_inputs(self) -> dict[str, Table]:
        """Write where the days were seen to read their inputs, and return those settings."""
        changes = input_settings(self._workspace, self._opened)
        if not self._is_dry:
            record_inputs(self._workspace, self._opened.values(), changes, self._context.notes)
            self.is_written |= bool(changes)
        return changes

    def _gather(self, solution: Solution) -> tuple[Case, Known]:
        """Return the day's input, and the answers, examples and files to learn from."""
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
        # A rewrite in another language is checked against the day's solution, so it is no rival.
        siblings = [
            path for path in siblings if solution.kind_of(path).is_python == solution.kind.is_python
        ]
        if self._workspace.package:  # where a file's name alone says what it is
            siblings = []
        return case, Known(parts, accepted, others, examples=cases.examples, siblings=siblings)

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
            may_ask = self._may_ask_site and context.token and context.calendar.is_open(puzzle)
            if not (may_ask and self._calendars.may_have_more(puzzle, known)):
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
            return runnable_files(self._workspace, self._context.interpreter.path)
        return {}
