"""Bringing inputs and accepted answers from the site into the workspace."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from aoc.actions.context import Context
from aoc.puzzles.calendar import Puzzle
from aoc.site.account import Stars
from aoc.site.site import BadReply
from aoc.storage.text import shown
from aoc.workspace.inputs import InputStore


class Fetched(NamedTuple):
    input: str
    """`fetched`, `repaired`, `already here` or `differs`."""
    answers: Mapping[int, str]
    notes: list[str]


def fetch_days(context: Context, puzzles: Sequence[Puzzle], refresh: bool) -> Iterator[Fetched]:
    """Fetch each puzzle in turn, asking the site only for what is not here."""
    days_by_year = Counter(puzzle.year for puzzle in puzzles)
    calendars: dict[int, Stars] = {}

    def may_have_more(puzzle: Puzzle, known: int) -> bool:
        # For several days, one look at the calendar spares the pages of those with no new star.
        if puzzle.year not in calendars:
            calendars[puzzle.year] = {}
            if days_by_year[puzzle.year] > 2:
                with suppress(BadReply):
                    calendars[puzzle.year] = context.site.stars(puzzle.year)
        return calendars[puzzle.year].get(puzzle, 2) > known

    for puzzle in puzzles:
        text = context.site.input(puzzle, refresh=refresh)
        store = _store(context)
        outcome, notes = _put(store, puzzle, text, refresh)
        case = store.case(puzzle, text)
        answers: Mapping[int, str] = {
            part: answer for part, answer in case.expected.items() if part not in case.recorded
        }
        incomplete = len(answers) < len(context.calendar.computed_parts(puzzle))
        if refresh or (incomplete and may_have_more(puzzle, len(answers))):
            answers = context.site.page(puzzle).answers
            notes += keep_answers(context, puzzle, answers)
        yield Fetched(outcome, answers, notes)


def keep_answers(context: Context, puzzle: Puzzle, answers: Mapping[int, str]) -> list[str]:
    """Store answers that the site accepted, with their input. Returns what to tell the user."""
    answers = {p: answers[p] for p in context.calendar.computed_parts(puzzle) if p in answers}
    if not answers:
        return []
    text = context.site.input(puzzle)
    store = _store(context)
    notes = store.git_warnings(puzzle) if store.add(puzzle, text) else []
    path = shown(store.answers_path(puzzle))
    if not store.holds(puzzle, text) and store.answered_input(puzzle):
        return [f"{path} belongs to another input than this account's, and was left as it is."]
    copy = store.accept(puzzle, text, answers)
    if copy:
        notes.append(f"{path} held other answers, which are now in {copy.name}.")
    return notes


def _store(context: Context) -> InputStore:
    store = context.store
    assert store is not None, "the account is known once its input is"
    return store


def _put(store: InputStore, puzzle: Puzzle, text: str, refresh: bool) -> tuple[str, list[str]]:
    if store.add(puzzle, text):
        return "fetched", store.git_warnings(puzzle)
    if store.holds(puzzle, text):
        return "already here", []
    if refresh:
        return "repaired", [f"What was there is now {shown(store.repair(puzzle, text))}."]
    path = shown(store.input_path(puzzle))
    return "differs", [
        f"{path} is not this account's input. `--refresh` replaces it and keeps a copy."
    ]
