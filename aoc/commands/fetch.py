"""`aoc fetch`: bringing inputs and accepted answers from the site into the workspace."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Annotated

import typer

from aoc.core import files
from aoc.core.formatting import display_path
from aoc.core.puzzle import Puzzle
from aoc.core.text import read_file
from aoc.engine.context import Context
from aoc.engine.fetching import Calendars, keep_answers, require_store
from aoc.engine.selection import select_puzzles
from aoc.errors import OK, SetupError, contradiction, suggest
from aoc.site.account import text_or_empty
from aoc.site.token import Folders, Refused, Token, clean_token
from aoc.terminal import options
from aoc.terminal.screen import Screen, Span, dim, show_progress
from aoc.workspace.inputs import SHRUNK, Expected, InputStore, read_expected, write_expected

_TOKENS_REMEDY = 'Write it as {"joe": "TOKEN", "ann": "TOKEN"}, and let nobody else read it.'
_LIKE_A_TOKEN = re.compile(r"[0-9a-fA-F]{32}")


def command(
    call: typer.Context,
    days: options.Days = None,
    every: options.Every = False,
    year: options.Year = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Download again; keep a copy of what is replaced.")
    ] = False,
    accounts: Annotated[
        list[str] | None,
        typer.Option(
            "--account",
            metavar="NAME",
            help="Named inputs, for this account of aocd's tokens.json.",
        ),
    ] = None,
    all_accounts: Annotated[
        bool, typer.Option("--all-accounts", help="Named inputs, for every account there.")
    ] = False,
) -> int:
    """Bring inputs, and the answers that the site has accepted.

    \b
    Examples:
      aoc fetch 1-4
      aoc fetch --all --year 2023
      aoc fetch 4 --refresh
      aoc fetch 4 --account joe
    """
    if accounts and all_accounts:
        raise contradiction("--account", "--all-accounts")
    screen, context = options.begin(call, days)
    wanted = select_puzzles(context, days, year, every)
    puzzles = list(filter(context.calendar.is_open, wanted.puzzles))
    if not puzzles:
        context.calendar.require_open(wanted.puzzles[0])
    fetcher = _Fetcher(screen, context, puzzles, refresh)
    refusals: list[Refused] = []
    if accounts or all_accounts:
        tokens = _account_tokens(context.folders, accounts)
        width = max(map(len, tokens))
        for name, token in tokens.items():
            try:
                fetcher.fetch_named(name, token, f"{name:{width}} ")
            except Refused as error:  # the other accounts may still be good
                # The usual remedy is `aoc login`, which cannot renew a token in tokens.json.
                refusals.append(Refused(error.cause, "Put a new one in that file."))
    else:
        fetcher.fetch_own()
    if context.workspace is None and context.store:
        folder = context.store.layout.inputs_folder
        screen.say(f"There is no workspace here, so they are in {display_path(folder)}.")
    if refusals:
        return screen.conclude([], refusals)
    for puzzle in sorted(wanted.named.difference(puzzles)):
        context.calendar.require_open(puzzle)
    return OK


class _Fetcher:
    """The fetcher of some puzzles' inputs and answers, which prints a line for each puzzle."""

    def __init__(
        self, screen: Screen, context: Context, puzzles: list[Puzzle], refresh: bool
    ) -> None:
        self._screen, self._context = screen, context
        self._puzzles, self._refresh = puzzles, refresh

    def fetch_own(self) -> None:
        """Fetch each puzzle in turn, asking the site only for what is not here."""
        context, calendars = self._context, Calendars(self._context.site, self._puzzles)
        for puzzle in self._with_progress():
            text = context.site.input(puzzle, refresh=self._refresh)
            outcome = self._store_own(puzzle, text)
            case = require_store(context).case(puzzle, text)
            answers = {p: a for p, a in case.expected.items() if p not in case.recorded}
            if self._needs_page(calendars, puzzle, len(answers)):
                answers = context.site.page(puzzle).answers
                keep_answers(context, puzzle, answers)
            self._show(puzzle, outcome, answers)

    def fetch_named(self, name: str, token: Token, label: str) -> None:
        """Fetch another account's inputs as named ones. No file's text or answer is replaced."""
        context, notes = self._context, self._context.notes
        store = InputStore(
            context.require_workspace("Fetching for another account"), notes.add_once
        )
        site = context.site_for(token)
        calendars = Calendars(site, self._puzzles)
        # Under that name it would be taken for a shrunk input, and be part of every run.
        stem = f"account_{name}" if name.startswith(SHRUNK) else name
        for puzzle in self._with_progress(label):
            text = site.input(puzzle, refresh=self._refresh)
            path = store.new_named_path(puzzle, stem)
            outcome = "fetched" if store.add_named(path, text, Expected()) else "already here"
            answers_path = path.with_suffix(".toml")
            known, has_text = read_expected(answers_path), text_or_empty(path) == text
            if not has_text or known.rules_out(text):
                taken = display_path(answers_path if has_text or not path.exists() else path)
                notes.add(f"{taken} is not {name}'s. Move it away to have theirs.")
                self._show(puzzle, "differs", {}, label)
                continue
            parts, answers = context.calendar.computed_parts(puzzle), known.accepted
            if self._needs_page(calendars, puzzle, len(answers)):
                answers = {p: a for p, a in site.page(puzzle).answers.items() if p in parts}
                if answers.keys() - known.accepted.keys():
                    with files.locked(answers_path):
                        known = read_expected(answers_path)
                        new = known._replace(accepted={**answers, **known.accepted})
                        write_expected(answers_path, new, text)
                if any(known.accepted.get(part, each) != each for part, each in answers.items()):
                    file = display_path(answers_path)
                    notes.add(f"{file} has another answer, which was left as it is.")
            self._show(puzzle, outcome, answers, label)

    def _store_own(self, puzzle: Puzzle, text: str) -> str:
        """Store the day's own input, and return the word that tells the user how that went."""
        store, notes = require_store(self._context), self._context.notes
        if store.add(puzzle, text):
            return "fetched"
        if store.holds(puzzle, text):
            return "already here"
        if self._refresh:
            notes.add(f"What was there is now {display_path(store.repair(puzzle, text))}.")
            return "repaired"
        path = display_path(store.input_path(puzzle))
        notes.add(f"{path} is not this account's input. `--refresh` replaces it and keeps a copy.")
        return "differs"

    def _needs_page(self, calendars: Calendars, puzzle: Puzzle, known: int) -> bool:
        is_incomplete = known < len(self._context.calendar.computed_parts(puzzle))
        return self._refresh or (is_incomplete and calendars.may_have_more(puzzle, known))

    def _with_progress(self, label: str = "") -> Iterator[Puzzle]:
        for done, puzzle in enumerate(self._puzzles):
            if len(self._puzzles) > 1:
                show_progress(self._screen, done, len(self._puzzles), f"{label}{puzzle}")
            yield puzzle

    def _show(self, puzzle: Puzzle, word: str, answers: Mapping[int, str], label: str = "") -> None:
        """Print a puzzle's line, and below it the notes about that puzzle."""
        parts = [[dim(f"  part {part}: "), answer] for part, answer in answers.items()]
        style = {"already here": "dim", "differs": "yellow"}.get(word, "green")
        self._screen.print([f"{puzzle!s:13}", Span(f"input {label}{word:12}", style), parts])
        self._screen.show_notes(self._context.notes.take())


def _account_tokens(folders: Folders, names: Sequence[str] | None) -> dict[str, Token]:
    """Return the tokens of the named accounts, or without names those of all accounts."""
    path = folders.config / "tokens.json"
    if not path.exists():
        raise SetupError(f"There is no {path}, in which aocd names accounts.", _TOKENS_REMEDY)
    try:
        listed = json.loads(read_file(path))
    except (ValueError, RecursionError):  # no error may quote the file
        raise SetupError(f"{path} is not valid JSON.", _TOKENS_REMEDY) from None
    if not (isinstance(listed, dict) and listed) or any(map(_LIKE_A_TOKEN.search, listed)):
        raise SetupError(f"{path} does not give a token for each name.", _TOKENS_REMEDY)
    tokens: dict[str, Token] = {}
    for name in names or listed:
        if name not in listed:
            word = "of that name" if _LIKE_A_TOKEN.search(name) else f"`{name}`"
            raise SetupError(f"There is no account {word} in {path}.", suggest(name, listed))
        source = f"`{name}` in {path}"
        token = None
        if isinstance(listed[name], str):
            with suppress(SetupError):
                token = clean_token(listed[name], source)
        if not (token and name):
            raise SetupError(f"There is no session token for {source}.", _TOKENS_REMEDY)
        tokens[name] = token
    return tokens
