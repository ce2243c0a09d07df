"""`aoc fetch`: bringing inputs and accepted answers from the site into the workspace."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from aoc.core import files
from aoc.core.formatting import display_path
from aoc.core.puzzle import Puzzle
from aoc.core.text import read_file, text_fingerprint
from aoc.engine.context import Context
from aoc.engine.fetching import Calendars, keep_answers, require_store
from aoc.engine.selection import select_puzzles
from aoc.errors import OK, AocError, SetupError, contradiction, suggest
from aoc.site.token import Folders, Refused, Token, clean_token
from aoc.terminal import options
from aoc.terminal.options import begin
from aoc.terminal.screen import Screen, Span, dim, show_progress
from aoc.workspace.inputs import SHRUNK, Expected, InputStore, read_expected, write_expected

_FORM = 'Write it as {"joe": "TOKEN", "ann": "TOKEN"}, and let nobody else read it.'
_LIKE_A_TOKEN = re.compile(r"[0-9a-fA-F]{32}")


class Fetched(NamedTuple):
    input: str
    """`fetched`, `repaired`, `already here` or `differs`."""
    answers: Mapping[int, str]
    notes: list[str]


def fetch_days(context: Context, puzzles: Sequence[Puzzle], refresh: bool) -> Iterator[Fetched]:
    """Fetch each puzzle in turn, asking the site only for what is not here."""
    calendars = Calendars(context.site, puzzles)
    for puzzle in puzzles:
        text = context.site.input(puzzle, refresh=refresh)
        store = require_store(context)
        outcome, notes = _put(store, puzzle, text, refresh)
        case = store.case(puzzle, text)
        answers: Mapping[int, str] = {
            part: answer for part, answer in case.expected.items() if part not in case.recorded
        }
        incomplete = len(answers) < len(context.calendar.computed_parts(puzzle))
        if refresh or (incomplete and calendars.may_have_more(puzzle, len(answers))):
            answers = context.site.page(puzzle).answers
            keep_answers(context, puzzle, answers)
            notes += context.notes.take()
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
            taken = display_path(
                answers_path if _has_text(path, text) or not path.exists() else path
            )
            yield Fetched("differs", {}, [f"{taken} is not {name}'s. Move it away to have theirs."])
            continue
        parts, answers, notes = context.calendar.computed_parts(puzzle), known.accepted, []
        if refresh or (len(answers) < len(parts) and calendars.may_have_more(puzzle, len(answers))):
            answers = {p: a for p, a in site.page(puzzle).answers.items() if p in parts}
            if answers.keys() - known.accepted.keys():
                with files.locked(answers_path):
                    known = read_expected(answers_path)
                    new = known._replace(accepted={**answers, **known.accepted})
                    write_expected(answers_path, new._replace(sha256=text_fingerprint(text)))
            if any(known.accepted.get(part, each) != each for part, each in answers.items()):
                notes.append(
                    f"{display_path(answers_path)} has another answer, which was left as it is."
                )
        yield Fetched(outcome, answers, notes)


def _has_text(path: Path, text: str) -> bool:
    with suppress(SetupError):
        return read_file(path) == text
    return False


def _put(store: InputStore, puzzle: Puzzle, text: str, refresh: bool) -> tuple[str, list[str]]:
    if store.add(puzzle, text):
        return "fetched", store.git_warnings(puzzle)
    if store.holds(puzzle, text):
        return "already here", []
    if refresh:
        return "repaired", [f"What was there is now {display_path(store.repair(puzzle, text))}."]
    path = display_path(store.input_path(puzzle))
    return "differs", [
        f"{path} is not this account's input. `--refresh` replaces it and keeps a copy."
    ]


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
    problems: list[AocError] = []
    if accounts or all_accounts:
        tokens = account_tokens(context.folders, accounts)
        width = max(map(len, tokens))
        for name, token in tokens.items():
            try:
                fetching = fetch_named(context, name, token, puzzles, refresh)
                _show(screen, puzzles, fetching, f"{name:{width}} ")
            except Refused as error:  # the other accounts may still be good
                problems.append(error)
    else:
        _show(screen, puzzles, fetch_days(context, puzzles, refresh))
    if context.workspace is None and context.store:
        folder = context.store.layout.inputs_folder
        screen.say(f"There is no workspace here, so they are in {display_path(folder)}.")
    if problems:
        return screen.conclude([], problems)
    for puzzle in sorted(wanted.named.difference(puzzles)):
        context.calendar.require_open(puzzle)
    return OK


def _show(
    screen: Screen, puzzles: list[Puzzle], fetching: Iterator[Fetched], name: str = ""
) -> None:
    for done, puzzle in enumerate(puzzles):
        if len(puzzles) > 1:
            show_progress(screen, done, len(puzzles), f"{name}{puzzle}")
        fetched = next(fetching)
        answers = [[dim(f"  part {part}: "), answer] for part, answer in fetched.answers.items()]
        style = {"already here": "dim", "differs": "yellow"}.get(fetched.input, "green")
        screen.print([f"{puzzle!s:13}", Span(f"input {name}{fetched.input:12}", style), answers])
        for note in fetched.notes:
            screen.say(note, "yellow")


class _ListedToken(Token):
    """One that `aoc login` cannot renew."""

    def refusal(self) -> Refused:
        return Refused(super().refusal().cause, "Put a new one in that file.")


def account_tokens(folders: Folders, names: Sequence[str] | None) -> dict[str, Token]:
    """The tokens of those accounts, or without names of them all."""
    path = folders.config / "tokens.json"
    if not path.exists():
        raise SetupError(f"There is no {path}, in which aocd names accounts.", _FORM)
    try:
        listed = json.loads(read_file(path))
    except (ValueError, RecursionError):  # no error may quote the file
        raise SetupError(f"{path} is not valid JSON.", _FORM) from None
    if not (isinstance(listed, dict) and listed) or any(map(_LIKE_A_TOKEN.search, listed)):
        raise SetupError(f"{path} does not give a token for each name.", _FORM)
    tokens: dict[str, Token] = {}
    for name in names or listed:
        if name not in listed:
            word = "of that name" if _LIKE_A_TOKEN.search(name) else f"`{name}`"
            raise SetupError(f"There is no account {word} in {path}.", suggest(name, listed))
        source = f"`{name}` in {path}"
        secret = _secret(listed[name], source)
        if not (secret and name):
            raise SetupError(f"There is no session token for {source}.", _FORM)
        tokens[name] = _ListedToken(secret, source)
    return tokens


def _secret(value: object, source: str) -> str | None:
    try:
        token = clean_token(value, source) if isinstance(value, str) else None
    except SetupError:
        return None
    return token.secret if token else None
