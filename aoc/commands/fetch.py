"""`aoc fetch`: bringing inputs and accepted answers from the site into the workspace."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from aoc.core import files
from aoc.core.formatting import display_path
from aoc.core.puzzle import Puzzle
from aoc.core.text import read_file, text_fingerprint
from aoc.engine.context import Context
from aoc.engine.fetching import Calendars, keep_answers, require_store
from aoc.engine.selection import select_puzzles
from aoc.errors import OK, SetupError, contradiction, suggest
from aoc.site.token import Folders, Refused, Token, clean_token
from aoc.terminal import options
from aoc.terminal.options import begin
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
    screen, context = begin(call, days)
    wanted = select_puzzles(context, days, year, every)
    puzzles = list(filter(context.calendar.is_open, wanted.puzzles))
    if not puzzles:
        context.calendar.require_open(wanted.puzzles[0])
    refusals: list[Refused] = []
    if accounts or all_accounts:
        tokens = _account_tokens(context.folders, accounts)
        width = max(map(len, tokens))
        for name, token in tokens.items():
            try:
                _fetch_named(screen, context, puzzles, refresh, name, token, f"{name:{width}} ")
            except Refused as error:  # the other accounts may still be good
                refusals.append(error)
    else:
        _fetch_own(screen, context, puzzles, refresh)
    if context.workspace is None and context.store:
        folder = context.store.layout.inputs_folder
        screen.say(f"There is no workspace here, so they are in {display_path(folder)}.")
    if refusals:
        return screen.conclude([], refusals)
    for puzzle in sorted(wanted.named.difference(puzzles)):
        context.calendar.require_open(puzzle)
    return OK


def _fetch_own(screen: Screen, context: Context, puzzles: list[Puzzle], refresh: bool) -> None:
    """Fetch each puzzle in turn, asking the site only for what is not here."""
    calendars = Calendars(context.site, puzzles)
    for puzzle in _with_progress(screen, puzzles):
        text = context.site.input(puzzle, refresh=refresh)
        outcome = _store_input(context, puzzle, text, refresh)
        case = require_store(context).case(puzzle, text)
        answers = {part: each for part, each in case.expected.items() if part not in case.recorded}
        incomplete = len(answers) < len(context.calendar.computed_parts(puzzle))
        if refresh or (incomplete and calendars.may_have_more(puzzle, len(answers))):
            answers = context.site.page(puzzle).answers
            keep_answers(context, puzzle, answers)
        _show(screen, context, puzzle, outcome, answers)


def _store_input(context: Context, puzzle: Puzzle, text: str, refresh: bool) -> str:
    """Store the day's own input, and return the word that tells the user how that went."""
    store = require_store(context)
    if store.add(puzzle, text):
        context.notes.add(*store.git_notes(puzzle))
        return "fetched"
    if store.holds(puzzle, text):
        return "already here"
    if refresh:
        context.notes.add(f"What was there is now {display_path(store.repair(puzzle, text))}.")
        return "repaired"
    path = display_path(store.input_path(puzzle))
    context.notes.add(
        f"{path} is not this account's input. `--refresh` replaces it and keeps a copy."
    )
    return "differs"


def _fetch_named(
    screen: Screen,
    context: Context,
    puzzles: list[Puzzle],
    refresh: bool,
    name: str,
    token: Token,
    label: str,
) -> None:
    """Fetch another account's inputs as named ones. No file's text or answer is replaced."""
    store = InputStore(context.require_workspace("Fetching for another account"))
    site = context.site_for(token)
    calendars = Calendars(site, puzzles)
    for puzzle in _with_progress(screen, puzzles, label):
        text = site.input(puzzle, refresh=refresh)
        # Under that name it would be taken for a shrunk input, and be part of every run.
        path = store.new_named_path(puzzle, f"account_{name}" if name.startswith(SHRUNK) else name)
        outcome = "fetched" if store.add_named(path, text, Expected()) else "already here"
        answers_path = path.with_suffix(".toml")
        known, has_text = read_expected(answers_path), _has_text(path, text)
        if not has_text or (known.sha256 and not known.fits(text)):
            taken = display_path(answers_path if has_text or not path.exists() else path)
            context.notes.add(f"{taken} is not {name}'s. Move it away to have theirs.")
            _show(screen, context, puzzle, "differs", {}, label)
            continue
        parts, answers = context.calendar.computed_parts(puzzle), known.accepted
        if refresh or (len(answers) < len(parts) and calendars.may_have_more(puzzle, len(answers))):
            answers = {p: a for p, a in site.page(puzzle).answers.items() if p in parts}
            if answers.keys() - known.accepted.keys():
                with files.locked(answers_path):
                    known = read_expected(answers_path)
                    new = known._replace(accepted={**answers, **known.accepted})
                    write_expected(answers_path, new._replace(sha256=text_fingerprint(text)))
            if any(known.accepted.get(part, each) != each for part, each in answers.items()):
                context.notes.add(
                    f"{display_path(answers_path)} has another answer, which was left as it is."
                )
        _show(screen, context, puzzle, outcome, answers, label)


def _has_text(path: Path, text: str) -> bool:
    with suppress(SetupError):
        return read_file(path) == text
    return False


class _ListedToken(Token):
    """A token from aocd's tokens.json, which `aoc login` cannot renew."""

    def refusal(self) -> Refused:
        return Refused(super().refusal().cause, "Put a new one in that file.")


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
        secret = _secret(listed[name], source)
        if not (secret and name):
            raise SetupError(f"There is no session token for {source}.", _TOKENS_REMEDY)
        tokens[name] = _ListedToken(secret, source)
    return tokens


def _secret(value: object, source: str) -> str | None:
    try:
        token = clean_token(value, source) if isinstance(value, str) else None
    except SetupError:
        return None
    return token.secret if token else None


def _with_progress(screen: Screen, puzzles: list[Puzzle], label: str = "") -> Iterator[Puzzle]:
    for done, puzzle in enumerate(puzzles):
        if len(puzzles) > 1:
            show_progress(screen, done, len(puzzles), f"{label}{puzzle}")
        yield puzzle


def _show(
    screen: Screen,
    context: Context,
    puzzle: Puzzle,
    outcome: str,
    answers: Mapping[int, str],
    label: str = "",
) -> None:
    """Print a puzzle's line, and below it the notes about that puzzle."""
    parts = [[dim(f"  part {part}: "), answer] for part, answer in answers.items()]
    style = {"already here": "dim", "differs": "yellow"}.get(outcome, "green")
    screen.print([f"{puzzle!s:13}", Span(f"input {label}{outcome:12}", style), parts])
    screen.show_notes(context.notes.take())
