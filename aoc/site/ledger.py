"""An account's record of submitted answers, and the answers and times that it rules out."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from aoc.core import records
from aoc.core.formatting import truncate
from aoc.core.puzzle import Puzzle
from aoc.site.account import Account
from aoc.site.verdicts import Verdict, parse_message

_CLOCK_SLACK = 600
_IF_DAMAGED = (
    "It is the record of your guesses. Fix it, or move it away to start a new one, "
    "which will not know what was already rejected."
)
_INTEGER = re.compile(r"[-+]?[0-9]+")
# Python may be set to refuse `int` for anything longer.
_MAX_DIGITS = 640


class Guess(NamedTuple):
    """An answer that was sent to the site, with the site's verdict."""

    puzzle: Puzzle
    part: int
    answer: str
    verdict: Verdict
    at: float
    """The time at which the verdict came or, without one, at which the guess was sent."""
    wait: float
    """The cooldown that began then, in seconds."""


class Ledger:
    """An account's stored guesses. Read it freely, but change it only inside `locked()`."""

    def __init__(self, account: Account) -> None:
        self.path = account.folder / "ledger.json"
        self.guesses = self._read()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Shut out other submits, and catch up with what they did."""
        with records.locked(self.path):
            self.guesses = self._read()
            yield

    def add(self, guess: Guess) -> None:
        self._write([*self.guesses, guess])

    def settle(self, pending: Guess, settled: Guess | None) -> None:
        """Replace a pending guess, or with None withdraw it."""
        guesses = (settled if guess == pending else guess for guess in self.guesses)
        self._write([guess for guess in guesses if guess])

    def _read(self) -> list[Guess]:
        return records.load(self.path, _guesses_from, _IF_DAMAGED) or []

    def _write(self, guesses: list[Guess]) -> None:
        records.save(self.path, {"guesses": [_row_of(guess) for guess in guesses]})
        self.guesses = guesses


def cooldown_end(guesses: Iterable[Guess], now: float) -> float:
    """Return when the last cooldown ends. Each is taken to cover every puzzle, since it may."""
    # A guess from well in the future was made on a wrong clock, and says nothing about now.
    ends = (g.at + g.wait for g in guesses if g.wait and g.at < now + _CLOCK_SLACK)
    return max(ends, default=0)


def all_guesses(account: Account) -> list[Guess]:
    """Return the guesses that aocd has recorded for the account, and then those in the ledger."""
    return [*guesses_by_aocd(account)[0], *Ledger(account).guesses]


def guesses_by_aocd(account: Account) -> tuple[list[Guess], dict[Puzzle, Path]]:
    """Return the guesses that aocd recorded, and those of its files that cannot be read."""
    guesses, damaged = [], {}
    for puzzle, path in account.aocd_guess_files():
        try:
            for row in json.loads(path.read_bytes()):
                verdict, wait, _ = parse_message(row["message"])
                part, at = "ab".index(row["part"]) + 1, datetime.fromisoformat(row["when"])
                answer = str(row["value"]).strip()
                guesses.append(Guess(puzzle, part, answer, verdict, at=at.timestamp(), wait=wait))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            damaged[puzzle] = path
    return guesses, damaged


def ruled_out(answer: str, guesses: Iterable[Guess]) -> str | None:
    """Return the reason why earlier guesses for the same part rule the answer out, if they do."""
    verdict, reason = _rejection_of(answer, guesses)
    return f"{truncate(answer)} {reason}." if verdict else None


def verdict_on(answer: str, guesses: Iterable[Guess]) -> Verdict | None:
    """Return WRONG, TOO_HIGH or TOO_LOW if earlier guesses for the part rule the answer out."""
    return _rejection_of(answer, guesses)[0]


def bounds(guesses: Iterable[Guess]) -> tuple[int | None, int | None]:
    """Return the highest guess that was too low, and the lowest that was too high."""
    numbers = [(g.verdict, int(g.answer)) for g in guesses if isinstance(_number(g.answer), int)]
    return (
        max((n for verdict, n in numbers if verdict == Verdict.TOO_LOW), default=None),
        min((n for verdict, n in numbers if verdict == Verdict.TOO_HIGH), default=None),
    )


def _rejection_of(answer: str, guesses: Iterable[Guess]) -> tuple[Verdict | None, str]:
    """Return the verdict that the guesses imply for the answer, if any, and the reason."""
    guesses = list(guesses)
    verdicts = [guess.verdict for guess in guesses if guess.answer == answer]
    if Verdict.RIGHT in verdicts:
        return None, ""
    for verdict in verdicts:
        if verdict.rejects:
            return verdict, f"was already rejected as {verdict.replace('_', ' ')}"
    low, high = bounds(guesses)
    number = _number(answer)
    if high is not None and (number is None or number >= high):
        reason = f"is not a number below {truncate(str(high))}, which was too high"
        return (Verdict.WRONG if number is None else Verdict.TOO_HIGH), reason
    if low is not None and (number is None or number <= low):
        reason = f"is not a number above {truncate(str(low))}, which was too low"
        return (Verdict.WRONG if number is None else Verdict.TOO_LOW), reason
    return None, ""


def _number(answer: str) -> float | None:
    """Return the answer's value if it is a whole number. An enormous one counts as infinite."""
    if not _INTEGER.fullmatch(answer):
        return None
    return int(answer) if len(answer) <= _MAX_DIGITS else float(answer)


def _row_of(guess: Guess) -> dict[str, Any]:
    fields = guess._asdict()
    puzzle = fields.pop("puzzle")
    return {**puzzle._asdict(), **fields}


def _guesses_from(record: dict[str, Any]) -> list[Guess]:
    return [
        Guess(
            puzzle=Puzzle(records.expect(row["year"], int), records.expect(row["day"], int)),
            part=records.expect(row["part"], int),
            answer=records.expect(row["answer"], str),
            verdict=Verdict(row["verdict"]),
            at=records.expect_number(row["at"]),
            wait=records.expect_number(row["wait"]),
        )
        for row in records.expect(record["guesses"], list)
    ]
