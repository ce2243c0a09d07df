"""Loading a day's cases: its examples, and inputs from disk, the command line or the site.

The day's own input also gets what aocd's cache and the ledger know about its answers.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from aoc.core.case import Case, CaseKind
from aoc.core.formatting import display_path, pluralize
from aoc.core.puzzle import PARTS, Locked, Puzzle
from aoc.core.text import read_file
from aoc.engine.context import Context
from aoc.engine.program import program_for
from aoc.engine.results import Result
from aoc.errors import AocError, SetupError, TemporaryError, contradiction, suggest
from aoc.registry.solution import Solution
from aoc.site.account import Account, accepted_answers, owners_of, text_or_empty
from aoc.site.token import Refused
from aoc.workspace.examples import read_examples
from aoc.workspace.inputs import SHRUNK, why_not_an_input

_INPUT_SUFFIXES = ("", ".txt", ".in", ".input", ".dat")
Given = tuple[str | Case, ...]
"""Files, folders, the names of named inputs, or cases that are read already."""


class CaseFilter(NamedTuple):
    """The choice of which of a day's cases to load."""

    examples: bool = True
    example: int | None = None
    """The number of the only example to load."""
    own: bool = True
    """Whether to load the account's own input."""
    shrunk: bool = True
    named: bool = False
    given: Given = ()
    may_fetch: bool = True
    params: Mapping[str, Any] = {}
    """The parameters for the inputs, which then have no expected answers."""


class Cases:
    """A day's cases in the order in which they run, and the problems met in loading them."""

    def __init__(self) -> None:
        self.examples: list[Case] = []
        self.inputs: list[Case] = []
        self.skipped: list[Case] = []
        """The examples that are marked `skip`, and so do not run."""
        self.problems: list[AocError] = []
        self.lacks_input = False

    @property
    def main_input(self) -> Case | None:
        """The day's own input, or the one that was given in its place."""
        return next((case for case in self.inputs if not case.name), None)

    @contextmanager
    def collecting_problems(self) -> Iterator[None]:
        """Keep an expected error from the block as a problem, and go on after the block."""
        try:
            yield
        except AocError as error:
            self.problems.append(error)


class CaseLoader:
    """The loader of cases for all the days of one command."""

    def __init__(self, context: Context, wanted: CaseFilter) -> None:
        self._context, self._notes, self.wanted = context, context.notes, wanted
        self._one_at_a_time = Lock()
        self._site_failure: AocError | None = None

    def will_fetch(self, puzzle: Puzzle | None) -> bool:
        """Return whether loading the puzzle's cases would ask the site for its input."""
        if not (self.wanted.own and self.wanted.may_fetch) or puzzle is None:
            return False
        with suppress(AocError):
            store = self._context.store
            if not (store and store.input_path(puzzle).exists()):
                return self._context.token is not None
        return False

    def load(self, solution: Solution) -> Cases:
        """Return the solution's cases. Only a wrong `--input` raises: other errors are problems."""
        cases, puzzle, wanted = Cases(), solution.puzzle, self.wanted
        if puzzle:
            self._add_stored(cases, solution, puzzle)
        elif wanted.named:
            self._notes.add(f"{solution} is no day's solution, so it has no stored inputs.")
        for case in self.given_cases(puzzle):
            if all(case.path is None or case.path != other.path for other in cases.inputs):
                cases.inputs.append(case)
        if wanted.params:
            cases.inputs = [
                Case(CaseKind.INPUT, case.name, case.text, params=wanted.params, path=case.path)
                for case in cases.inputs
                if case.only_part is None
            ]
        return cases

    def given_cases(self, puzzle: Puzzle | None) -> list[Case]:
        """Return the cases that `--input` names. Raises SetupError if one cannot be read."""
        cases = [case for word in self.wanted.given for case in self._given(word, puzzle)]
        is_alone = len(cases) == 1 and not self.wanted.own
        names: list[str] = []
        for number, case in enumerate(cases):
            name = case.name or ("" if is_alone else case.path.stem if case.path else "stdin")
            names.append(f"{name} ({number + 1})" if name in names else name)
        return [case._replace(name=name) for case, name in zip(cases, names, strict=True)]

    def _add_stored(self, cases: Cases, solution: Solution, puzzle: Puzzle) -> None:
        wanted = self.wanted
        if wanted.examples:
            with cases.collecting_problems():
                for case in self._examples(solution, puzzle):
                    is_skipped = case.skip and wanted.example is None
                    (cases.skipped if is_skipped else cases.examples).append(case)
        if wanted.shrunk or wanted.named:
            self._add_named(cases, puzzle, shrunk=True)
        if wanted.own:
            with cases.collecting_problems():
                self._add_own(cases, puzzle)
                if cases.main_input is None and _seems_to_hold_input(self._context, solution):
                    empty = self._with_answers(Case(CaseKind.INPUT, "", ""), puzzle)
                    cases.inputs.append(empty._replace(is_own=True))
            cases.lacks_input = cases.main_input is None
        if wanted.named:
            self._add_named(cases, puzzle, shrunk=False)

    def _examples(self, solution: Solution, puzzle: Puzzle) -> list[Case]:
        number, misses = self.wanted.example, self._context.registry.misnamed(puzzle, ".toml")
        self._notes.add(*(miss.advice(puzzle.year) for miss in misses))
        examples = read_examples(solution.examples_path)
        if number is not None and not 1 <= number <= len(examples):
            raise SetupError(
                f"There is no example {number}: {display_path(solution.examples_path)} has "
                f"{pluralize(len(examples), 'example')}.",
                f"`aoc example {puzzle.selector}` lists them.",
            )
        return examples if number is None else [examples[number - 1]]

    def _add_named(self, cases: Cases, puzzle: Puzzle, shrunk: bool) -> None:
        for name, path in self._named_paths(puzzle).items():
            store = self._context.store
            if store and name.startswith(SHRUNK) == shrunk:
                with cases.collecting_problems():
                    cases.inputs.append(store.named_case(name, path))

    def _named_paths(self, puzzle: Puzzle | None) -> dict[str, Path]:
        with suppress(AocError):  # a bad token, which is reported where it is needed
            if puzzle and (store := self._context.store):
                return store.named_paths(puzzle)
        return {}

    def _add_own(self, cases: Cases, puzzle: Puzzle) -> None:
        store = self._context.store
        text = store.read(puzzle) if store else None
        if store and text and store.layout.package:
            with suppress(SetupError):  # a pasted input must stay out of git too
                store.hide_folder_of(store.input_path(puzzle))
        text = text or self._download(puzzle)
        if text is None:
            self._notes.add(*filter(None, [store.near_miss(puzzle) if store else None]))
            return
        case, store = Case(CaseKind.INPUT, "", text), self._context.store  # a download may add one
        has_others_answers = False
        with cases.collecting_problems():  # the input runs even if its answers cannot be read
            if store:
                case = store.case(puzzle, text)
                has_others_answers = not case.expected and bool(store.expected(puzzle).answers)
        path = store.input_path(puzzle) if store else None
        case = case._replace(is_own=True, path=path if path and path.is_file() else None)
        cases.inputs.append(_with_what_aocd_knows(self._context, puzzle, case, has_others_answers))

    def _download(self, puzzle: Puzzle) -> str | None:
        if not self.wanted.may_fetch:
            return None
        self._context.calendar.require_open(puzzle)
        if self._context.token is None:
            return None
        with self._one_at_a_time:
            try:
                text = self._from_site(puzzle)
            except (TemporaryError, Refused) as error:
                self._site_failure = None if isinstance(error, Locked) else error
                raise
        try:
            if store := self._context.store:
                store.add(puzzle, text)
        except SetupError as error:
            self._notes.add(f"The input was fetched, but not kept in the workspace. {error}")
        return text

    def _from_site(self, puzzle: Puzzle) -> str:
        if self._site_failure is None:
            return self._context.site.input(puzzle)
        # Once the site has failed, the remaining days make do with aocd's cache.
        text = self._context.site.cached_input(puzzle) if self._context.known_account() else None
        if text is None:
            raise self._site_failure
        return text

    def _given(self, word: str | Case, puzzle: Puzzle | None) -> Sequence[Case]:
        if isinstance(word, Case):
            return [self._with_answers(word, puzzle)]
        path, named = Path(os.path.expanduser(word)), self._named_paths(puzzle)
        store = self._context.store
        if not path.is_file() and word in named and store:
            return [store.named_case(word, named[word])]
        if named and not path.exists() and word.isidentifier():
            raise SetupError(f"There is no file or named input `{word}`.", suggest(word, named))
        inside = sorted(each for each in path.glob("[!.]*") if each.suffix in _INPUT_SUFFIXES)
        paths = [each for each in inside if each.is_file()] or [path]
        is_alone = len(paths) == len(self.wanted.given) == 1
        return [self._from_file(each, puzzle, is_alone) for each in paths]

    def _from_file(self, path: Path, puzzle: Puzzle | None, is_alone: bool) -> Case:
        text, store = read_file(path), self._context.store
        if reason := why_not_an_input(text):
            raise SetupError(f"{path} {reason}.", "Give the puzzle input itself.")
        for name, other in self._named_paths(puzzle).items():
            if store and other.samefile(path):
                return store.named_case("" if is_alone else name, other)
        return self._with_answers(Case(CaseKind.INPUT, "", text, path=path.absolute()), puzzle)

    def _with_answers(self, case: Case, puzzle: Puzzle | None) -> Case:
        """Return the case with the day's answers, if it has the text that they belong to."""
        if puzzle and (store := self._context.store):
            return store.case(puzzle, case.text)._replace(path=case.path)
        return case


def _seems_to_hold_input(context: Context, solution: Solution) -> bool:
    """Return whether the solution needs no input file, since its source shows no way to read."""
    if not solution.kind.prints_answers:
        return False
    programs = (program_for(solution, part, context.surroundings) for part in PARTS)
    return all(program.seems_inline for program in programs if program)


def one_case(
    context: Context, solution: Solution, example: int | None = None, given: Given = ()
) -> Case:
    """Return the example of that number, or else the given input, or else the day's own."""
    if example is not None and given:
        raise contradiction("--example", "--input")
    own = example is None and not given
    wanted = CaseFilter(example is not None, example, own=own, shrunk=False, given=given)
    cases = CaseLoader(context, wanted).load(solution)
    found = [*cases.examples, *cases.inputs]
    if cases.problems and not found:
        raise cases.problems[0]
    if len(found) > 1:
        raise SetupError(f"That folder holds {len(found)} inputs.", "Give one of them.")
    if not found:
        puzzle = solution.require_puzzle()
        store = context.store if context.workspace else None
        paste = f", or paste it into {display_path(store.input_path(puzzle))}" if store else ""
        remedy = f"Run `aoc login` to have it fetched{paste}."
        raise SetupError(
            f"{puzzle} has no input yet.", (store and store.near_miss(puzzle)) or remedy
        )
    context.notes.add(*map(str, cases.problems))
    return found[0]


def _with_what_aocd_knows(
    context: Context, puzzle: Puzzle, case: Case, has_others_answers: bool
) -> Case:
    """Return the case with any accepted answers that aocd has for its text.

    `has_others_answers` says that the day's answers file is for another text.
    """
    owners, account = owners_of(case.text, puzzle, context.folders), known_account(context)
    name, refresh = display_path(case.path or "It"), f"`aoc fetch {puzzle.selector} --refresh`"
    is_accounts = account is not None and any(each.number == account.number for each in owners)
    note = context.notes.add
    if owners and account and not is_accounts:
        note(
            f"{name} is the input of {owners[0].name}, but you are logged in as {account.name}. "
            f"{refresh} brings yours, and keeps a copy."
        )
    elif owners and account is None and _has_token(context):
        note(f"{name} is the input of {owners[0].name}. Your token has not been used yet.")
    elif account and not owners and (download := cached_download(context, puzzle)):
        difference = _difference(case.text, download, account, puzzle)
        note(f"{name} is not your input as it was downloaded{difference}. {refresh} restores it.")
    elif has_others_answers and not is_accounts:
        note(f"{name} is not the text that the accepted answers belong to. {refresh} restores it.")
    for owner in owners:
        found, parts = accepted_answers(owner, puzzle), context.calendar.computed_parts(puzzle)
        news = {part: found[part] for part in parts if part in found and not case.has_star(part)}
        case = case._replace(expected={**case.expected, **news}, recorded=case.recorded - {*news})
    return case


def _difference(text: str, download: str, account: Account, puzzle: Puzzle) -> str:
    """Return a clause that says how a text differs from the day's download, if that is plain."""
    if text.split() == download.split():
        return ": its spaces or empty lines differ"
    if download.startswith(text):
        return ": its end is missing"
    others = (Puzzle(puzzle.year, day) for day in range(1, 26))
    same = (each for each in others if text_or_empty(account.aocd_input_path(each)) == text)
    return next((f": it is that of {each}" for each in same), "")


def judged_by_ledger(context: Context, result: Result) -> Result:
    """Return the result, marked if earlier guesses rule its answer out."""
    (solution, case, part), answer = result.task, result.answer
    if not (case and case.is_own and part and answer) or case.has_star(part):
        return result
    account, puzzle = known_account(context), solution.require_puzzle()
    if account is None or not _is_accounts_input(context, account, puzzle, case):
        return result

    from aoc.site.ledger import all_guesses, bounds, verdict_on

    try:
        known = all_guesses(account)
    except AocError:  # a submit will say what is wrong with the ledger
        return result
    guesses = [guess for guess in known if (guess.puzzle, guess.part) == (puzzle, part)]
    verdict = verdict_on(answer, guesses)
    return result._replace(ruled_out=verdict.value, bounds=bounds(guesses)) if verdict else result


def _is_accounts_input(context: Context, account: Account, puzzle: Puzzle, case: Case) -> bool:
    """Return whether the text is the account's input, or at least is known as nobody else's."""
    numbers = [owner.number for owner in owners_of(case.text, puzzle, context.folders)]
    return account.number in numbers or not (numbers or account.aocd_input_path(puzzle).exists())


def cached_download(context: Context, puzzle: Puzzle) -> str | None:
    """Return the account's input as the site gave it, if that is in aocd's cache."""
    account = known_account(context)
    text = text_or_empty(account.aocd_input_path(puzzle)) if account else ""
    return None if why_not_an_input(text) else text


def known_account(context: Context) -> Account | None:
    """Return the user's account, or None if that would take a request or the token is bad."""
    with suppress(AocError):  # a bad token is no concern of a run whose input is on disk
        return context.known_account()
    return None


def _has_token(context: Context) -> bool:
    with suppress(AocError):
        return context.token is not None
    return False
