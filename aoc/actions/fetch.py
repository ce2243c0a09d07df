"""Bringing inputs and accepted answers from the site into the workspace."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from aoc.actions.context import Context
from aoc.errors import SetupError
from aoc.puzzles.calendar import Puzzle
from aoc.site.account import Stars
from aoc.site.site import BadReply, Site
from aoc.site.token import Token
from aoc.storage import files
from aoc.storage.text import fingerprint, read_file, shown
from aoc.workspace.answers import Expected, read_expected, write_expected
from aoc.workspace.inputs import SHRUNK, InputStore


class Fetched(NamedTuple):
    input: str
    """`fetched`, `repaired`, `already here` or `differs`."""
    answers: Mapping[int, str]
    notes: list[str]


class Calendars:
    """For several days, one look at a year's calendar spares the pages with no new star."""

    def __init__(self, site: Site, puzzles: Sequence[Puzzle]) -> None:
        self._site = site
        self._days_by_year = Counter(puzzle.year for puzzle in puzzles)
        self._stars: dict[int, Stars] = {}

    def may_have_more(self, puzzle: Puzzle, known: int) -> bool:
        if puzzle.year not in self._stars:
            self._stars[puzzle.year] = {}
            if self._days_by_year[puzzle.year] > 2:
                with suppress(BadReply):
                    self._stars[puzzle.year] = self._site.stars(puzzle.year)
        return self._stars[puzzle.year].get(puzzle, 2) > known


def fetch_days(context: Context, puzzles: Sequence[Puzzle], refresh: bool) -> Iterator[Fetched]:
    """Fetch each puzzle in turn, asking the site only for what is not here."""
    calendars = Calendars(context.site, puzzles)
    for puzzle in puzzles:
        text = context.site.input(puzzle, refresh=refresh)
        store = _store(context)
        outcome, notes = _put(store, puzzle, text, refresh)
        case = store.case(puzzle, text)
        answers: Mapping[int, str] = {
            part: answer for part, answer in case.expected.items() if part not in case.recorded
        }
        incomplete = len(answers) < len(context.calendar.computed_parts(puzzle))
        if refresh or (incomplete and calendars.may_have_more(puzzle, len(answers))):
            answers = context.site.page(puzzle).answers
            notes += keep_answers(context, puzzle, answers)
        yield Fetched(outcome, answers, notes)


def fetch_named(
    context: Context, name: str, token: Token, puzzles: Sequence[Puzzle], refresh: bool
) -> Iterator[Fetched]:
    """Fetch another account's inputs as named ones. No file's text or answer is replaced."""
    store = InputStore(context.require_workspace("Fetching for another account"))
    site = context.site_for(token)
    calendars = Calendars(site, puzzles)
    for puzzle in puzzles:
        text = site.input(puzzle, refresh=refresh)
        # Under that name it would be taken for a shrunk input, and be part of every run.
        path = store.new_named_path(puzzle, f"account_{name}" if name.startswith(SHRUNK) else name)
        outcome = "fetched" if store.add_named(path, text, Expected()) else "already here"
        answers_path = path.with_suffix(".toml")
        known = read_expected(answers_path)
        if not _has_text(path, text) or (known.sha256 and not known.fits(text)):
            taken = shown(answers_path if _has_text(path, text) or not path.exists() else path)
            yield Fetched("differs", {}, [f"{taken} is not {name}'s. Move it away to have theirs."])
            continue
        parts, answers, notes = context.calendar.computed_parts(puzzle), known.accepted, []
        if refresh or (len(answers) < len(parts) and calendars.may_have_more(puzzle, len(answers))):
            answers = {p: a for p, a in site.page(puzzle).answers.items() if p in parts}
            if answers.keys() - known.accepted.keys():
                with files.locked(answers_path):
                    known = read_expected(answers_path)
                    new = known._replace(accepted={**answers, **known.accepted})
                    write_expected(answers_path, new._replace(sha256=fingerprint(text)))
            if any(known.accepted.get(part, each) != each for part, each in answers.items()):
                notes.append(f"{shown(answers_path)} has another answer, which was left as it is.")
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


def _has_text(path: Path, text: str) -> bool:
    with suppress(SetupError):
        return read_file(path) == text
    return False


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
