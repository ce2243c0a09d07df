"""The contents of the stub of aocd, which answer from the job and never ask the site."""

from __future__ import annotations

import datetime
import os
import re
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn

from ..answers import text_of
from ..driver import Driver

_PARTS = {"a": 1, "1": 1, "b": 2, "2": 2}
_ERRORS = (
    *("PuzzleLockedError", "PuzzleUnsolvedError", "DeadTokenError", "UnknownUserError"),
    *("ExampleParserError", "CoercionError"),
)
_TYPES = ("AnswerValue", "PuzzlePart", "PuzzleStats", "Submission")
_COOKIE_FINDERS = ("get_working_tokens", "scrape_session_tokens")
_SITE_ZONE = datetime.timezone(datetime.timedelta(hours=-5))


class AocdError(Exception):
    """The base of aocd's errors."""


class _OtherDayError(AocdError, LookupError):
    """A request for a puzzle that is not the job's."""


class Example(NamedTuple):
    """One of the day's examples, in aocd's form."""

    input_data: str
    answer_a: str | None = None
    answer_b: str | None = None
    extra: dict[str, Any] | None = None

    @property
    def answers(self) -> tuple[str | None, str | None]:
        return self.answer_a, self.answer_b


class _Examples(list[Example]):
    """A list of examples that says where they come from when one is missing."""

    def __getitem__(self, index: Any) -> Any:
        try:
            return super().__getitem__(index)
        except IndexError:
            raise IndexError(
                f"`examples[{index}]` is not there: aoc serves those in the day's examples file, "
                f"which has {len(self)}. Add one with `aoc example`."
            ) from None


def _unavailable(*_: object, **__: object) -> NoReturn:
    raise AocdError("That needs the site or your account, and is off while aoc runs a solution.")


class User:
    """An account that has no token, so that a solution can neither use nor print the real one."""

    id = token = ""
    memo_dir = Path(os.devnull)
    get_stats = _unavailable

    def __init__(self, token: object = None) -> None:
        pass

    @classmethod
    def from_id(cls, _id: object) -> User:
        return cls()


class Puzzle:
    """A puzzle that has no star yet, so that a solution does all its work."""

    _driver: Driver
    """The job's driver, which `names_for` gives to a subclass."""
    answered_a = answered_b = False
    title = ""
    user = User()
    easter_eggs = submit_results = ()
    solve = solve_for = all = _unavailable
    my_stats = property(_unavailable)

    def __init__(self, year: int, day: int, user: User | None = None) -> None:
        self.year, self.day = year, day

    @property
    def input_data(self) -> str:
        self._require_ours()
        self._driver.note_input_read("<aocd>")
        return self._driver.case["text"]

    @property
    def examples(self) -> list[Example]:
        self._require_ours()
        return _Examples(Example(*row) for row in self._driver.take_examples())

    @property
    def url(self) -> str:
        return f"https://adventofcode.com/{self.year}/day/{self.day}"

    def answered(self, _part: object) -> bool:
        return False

    def view(self) -> None:
        """Open no browser, since a solution runs many times."""

    def unlock_time(self, local: bool = True) -> datetime.datetime:
        moment = datetime.datetime(self.year, 12, self.day, tzinfo=_SITE_ZONE)
        return moment.astimezone() if local else moment

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"aocd's `Puzzle.{name}` is not there while aoc runs a solution")

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "answers":
            self.answer_a, self.answer_b = value
        if name in ("answer_a", "answer_b") and value is not None:
            self._driver.note_submitted(_PARTS[name[-1]], text_of(value))
        vars(self)[name] = value

    def _require_ours(self) -> None:
        ours = self._driver.spec["puzzle"]
        if ours and [int(self.year), int(self.day)] != ours:
            raise _OtherDayError(
                f"This is {ours[0]} day {ours[1]}, but aocd was asked for "
                f"{self.year} day {self.day}."
            )


_EXCEPTIONS = {"AocdError": AocdError, **{name: type(name, (AocdError,), {}) for name in _ERRORS}}


def names_for(driver: Driver) -> dict[str, dict[str, object]]:
    """Return the names in each of aocd's modules. A property is worked out when it is asked for."""
    this_year, this_day = driver.spec["puzzle"] or (0, 0)
    puzzle_class = type("Puzzle", (Puzzle,), {"_driver": driver})

    def get_puzzle(
        session: object = None, day: Any = None, year: Any = None, block: bool = False
    ) -> Any:
        return puzzle_class(year or this_year, day or this_day)

    def get_data(*arguments: Any, **options: Any) -> Any:
        return get_puzzle(*arguments, **options).input_data

    def submit(answer: object, part: object = None, *_: object, **__: object) -> None:
        if answer is not None:
            driver.note_submitted(_PARTS.get(str(part).lower()), text_of(answer))

    getting = {
        "get_data": get_data,
        "get_puzzle": get_puzzle,
        "get_day_and_year": lambda: (this_day, this_year),
        "current_day": lambda: this_day,
        "most_recent_year": lambda: this_year,
    }
    models = {"Puzzle": puzzle_class, "User": User, "default_user": User}
    return {
        "aocd": {
            **getting,
            **models,
            **_EXCEPTIONS,
            "submit": submit,
            "data": property(lambda _: get_data()),
            "puzzle": property(lambda _: get_puzzle()),
            "extra": dict(driver.case["params"]),
            "lines": property(lambda _: get_data().splitlines()),  # These two are from aocd 1.
            "numbers": property(lambda _: _numbers(get_data())),
        },
        "aocd.get": {**getting, **models},
        "aocd.post": {**getting, **models, "submit": submit},
        "aocd.models": {**models, "Example": Example},
        "aocd.exceptions": dict(_EXCEPTIONS),
        "aocd.examples": {"Example": Example, "Page": SimpleNamespace(from_raw=_unavailable)},
        "aocd.transforms": {"lines": str.splitlines, "numbers": _numbers},
        "aocd.types": dict.fromkeys(_TYPES, Any),
        "aocd.utils": {
            "AOC_TZ": _SITE_ZONE,
            "blocker": lambda *_, **__: None,
            "coerce": lambda value, warn=False: text_of(value),
            "colored": lambda text, color: text,
            "get_owner": _unavailable,
        },
        **{f"aocd.{name}": {"main": _unavailable} for name in ("cli", "runner")},
        "aocd.cookies": dict.fromkeys(_COOKIE_FINDERS, _unavailable),
    }


def _numbers(data: str) -> object:
    rows = [[int(word) for word in re.findall(r"-?\d+", line)] for line in data.splitlines()]
    rows = [row for row in rows if row]
    if all(len(row) == 1 for row in rows):
        return [number for [number] in rows]
    return rows[0] if len(rows) == 1 else rows
