"""An account's record of guesses, from which its cooldown follows."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from aoc.puzzles.calendar import Puzzle
from aoc.site.account import Account
from aoc.site.verdicts import Verdict, parse_message
from aoc.storage import records

_CLOCK_SLACK = 600
_IF_DAMAGED = (
    "It is the record of your guesses. Mend it, or move it away to start a new one, "
    "which will not know what was already rejected."
)


class Guess(NamedTuple):
    puzzle: Puzzle
    part: int
    answer: str
    verdict: Verdict
    at: float
    """When the verdict came or, without one, when the guess was sent."""
    wait: float


class Ledger:
    """Reading needs no lock. Change it only inside `with ledger.locked()`."""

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
        rows = [
            {
                **puzzle._asdict(),
                "part": part,
                "answer": answer,
                "verdict": verdict,
                "at": at,
                "wait": wait,
            }
            for puzzle, part, answer, verdict, at, wait in guesses
        ]
        records.save(self.path, {"guesses": rows})
        self.guesses = guesses


def cooldown_end(guesses: Iterable[Guess], now: float) -> float:
    """When the last cooldown ends. It may cover other puzzles, so it is taken to."""
    # A guess from well in the future was made on a wrong clock, and says nothing about now.
    ends = (g.at + g.wait for g in guesses if g.wait and g.at < now + _CLOCK_SLACK)
    return max(ends, default=0)


def guesses_by_aocd(account: Account) -> tuple[list[Guess], dict[Puzzle, Path]]:
    """The guesses that aocd recorded, and those of its files that cannot be read."""
    guesses, damaged = [], {}
    for puzzle, path in account.aocd_guess_files():
        try:
            for row in json.loads(path.read_bytes()):
                verdict, wait, _ = parse_message(row["message"])
                part, at = "ab".index(row["part"]) + 1, datetime.fromisoformat(row["when"])
                answer = str(row["value"]).strip()
                guesses.append(Guess(puzzle, part, answer, verdict, at.timestamp(), wait))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            damaged[puzzle] = path
    return guesses, damaged


def _guesses_from(record: dict[str, Any]) -> list[Guess]:
    return [
        Guess(
            Puzzle(records.expect(row["year"], int), records.expect(row["day"], int)),
            records.expect(row["part"], int),
            records.expect(row["answer"], str),
            Verdict(row["verdict"]),
            records.expect_number(row["at"]),
            records.expect_number(row["wait"]),
        )
        for row in records.expect(record["guesses"], list)
    ]
