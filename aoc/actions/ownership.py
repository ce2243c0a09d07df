"""Whose input the day's own is, and what that account's records say about its answers."""

from contextlib import suppress

from aoc.actions.context import Context
from aoc.errors import AocError
from aoc.puzzles.calendar import Puzzle
from aoc.puzzles.case import Case
from aoc.running.results import Result
from aoc.site.account import Account
from aoc.site.aocd_cache import accepted_answers, owners_of
from aoc.storage.text import shown


def with_what_aocd_knows(
    context: Context, puzzle: Puzzle, case: Case, has_others_answers: bool, notes: list[str]
) -> Case:
    """The case, with any accepted answers that aocd has for its text.

    `has_others_answers` says that the day's answers file is for another text.
    """
    owners, account = owners_of(case.text, puzzle, context.folders), _account(context)
    name, refresh = shown(case.path or "It"), f"`aoc fetch {puzzle.selector} --refresh`"
    is_accounts = account is not None and any(each.number == account.number for each in owners)
    if owners and account and not is_accounts:
        notes.append(
            f"{name} is the input of {owners[0].name}, but you are logged in as {account.name}. "
            f"{refresh} brings yours, and keeps a copy."
        )
    elif owners and account is None and _has_token(context):
        notes.append(f"{name} is the input of {owners[0].name}. Your token has not been used yet.")
    elif has_others_answers and not is_accounts:
        notes.append(
            f"{name} is not the text that the accepted answers belong to. {refresh} restores it."
        )
    for owner in owners:
        found = accepted_answers(owner, puzzle)
        news = {
            part: found[part]
            for part in context.calendar.computed_parts(puzzle)
            if part in found and not case.has_star(part)
        }
        case = case._replace(expected={**case.expected, **news}, recorded=case.recorded - {*news})
    return case


def judged_by_ledger(context: Context, result: Result, notes: list[str]) -> Result:
    """The result, marked if earlier guesses rule its answer out."""
    (solution, case, part), answer = result.task, result.answer
    if not (case and case.is_own and part and answer) or case.has_star(part):
        return result
    account = _account(context)
    if account is None or not _is_accounts_input(context, account, solution.puzzle, case):
        return result

    from aoc.site.guards import bounds, verdict_on
    from aoc.site.ledger import Ledger, guesses_by_aocd

    try:
        known = [*guesses_by_aocd(account)[0], *Ledger(account).guesses]
    except AocError:  # a submit will say what is wrong with the ledger
        return result
    guesses = [guess for guess in known if (guess.puzzle, guess.part) == (solution.puzzle, part)]
    verdict = verdict_on(answer, guesses)
    if verdict is None:
        return result
    low, high = bounds(guesses)
    limits = [f"{word} {n}" for word, n in (("above", low), ("below", high)) if n is not None]
    if limits:
        subject = f"{solution.puzzle}, part {part}"
        notes.append(f"By your earlier guesses, {subject} is {' and '.join(limits)}.")
    return result._replace(ruled_out=verdict.value)


def _is_accounts_input(context: Context, account: Account, puzzle: Puzzle, case: Case) -> bool:
    """With no cached copy to compare it with, an input that is nobody else's is taken to be."""
    numbers = [owner.number for owner in owners_of(case.text, puzzle, context.folders)]
    return account.number in numbers or not (numbers or account.aocd_input_path(puzzle).exists())


def _account(context: Context) -> Account | None:
    with suppress(AocError):  # a bad token is no concern of a run whose input is on disk
        return context.known_account()
    return None


def _has_token(context: Context) -> bool:
    with suppress(AocError):
        return context.token is not None
    return False
