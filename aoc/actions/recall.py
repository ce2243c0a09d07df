"""Outcomes that need not be computed again, because nothing that they depend on has changed."""

import json
import os
import re
from binascii import crc32
from collections.abc import Collection
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any

from aoc.actions.context import Context
from aoc.errors import AocError
from aoc.puzzles.answer import Answer
from aoc.running.interpreter import Python
from aoc.running.results import Outcome, Result, Task
from aoc.running.runner import Runner
from aoc.storage import records
from aoc.storage.text import fingerprint
from aoc.worker.files import stamp_of

# How the names of those variables begin that differ between two commands, or two terminals.
_INCIDENTAL = (
    *("_", "AOC_", "PYTEST_", "OLDPWD", "PWD", "SHLVL", "COLUMNS", "LINES", "TERM", "TMUX", "SSH_"),
    *("WINDOWID", "ITERM_", "KITTY_", "WT_", "VSCODE_", "GPG_TTY", "STARSHIP_", "ATUIN_"),
)
_STORED_FIELDS = (
    "parse_ns",
    "part_ns",
    "load_ns",
    "timed",
    "is_shared",
    "read_from",
    "way",
    "idle_parser",
)


def is_current(outcome: Outcome, apart_from: Collection[str] = ()) -> bool:
    """Whether every file and package folder that it depends on is as it was."""
    stamps = outcome.stamps.items()
    return all(stamp_of(path) == stamp for path, stamp in stamps if path not in apart_from)


class Recall:
    """A memory of outcomes: those that it is given, and the slow answers that are on disk."""

    def __init__(self) -> None:
        self._outcomes: dict[str, Outcome] = {}
        self._trusts_disk, self._gives_quick_ones = True, True

    def forget(self) -> None:
        """Have everything computed again."""
        self._outcomes.clear()
        self._trusts_disk = False

    def of_slow_outcomes(self) -> "Recall":
        """The same memory, but one that has quick parts run again for what they print."""
        other = copy(self)
        other._gives_quick_ones = False
        return other

    def keep(self, runner: Runner, result: Result) -> None:
        failure = result.outcome.failure
        # An error may come of something that has no stamp, such as a module that is missing.
        if result.task.case and (failure is None or failure.timed_out):
            self._outcomes[_key(runner, result.task)] = result.outcome

    def find(self, context: Context, runner: Runner, task: Task) -> Outcome | None:
        key = _key(runner, task)
        outcome = self._outcomes.get(key)
        if outcome is None and self._trusts_disk and task.case and task.case.is_own:
            with suppress(AocError):
                outcome = records.load_cache(_path(context, task), lambda r: _outcome_from(r, key))
        if outcome is None or not (outcome.is_slow or self._gives_quick_ones):
            return None
        return outcome if is_current(outcome) else None


def store_slow_answer(context: Context, runner: Runner, result: Result) -> None:
    """Keep an answer to the day's own input on disk, where any later Recall finds it."""
    task, outcome = result.task, result.outcome
    if not (task.case and task.case.is_own and outcome.answer):
        return
    record = {
        "key": "" if _may_have_been_typed(runner, result) else _key(runner, task),
        "answer": outcome.answer,
        "python": outcome.python,
        "stamps": outcome.stamps,
        **{field: getattr(outcome, field) for field in _STORED_FIELDS},
    }
    with suppress(AocError, OSError):  # it only saves time
        context.folders.prepare()
        records.save(_path(context, task), record)


def _may_have_been_typed(runner: Runner, result: Result) -> bool:
    """Whether the keyboard may have had a say. An adopted solution's `stdin` is its case."""
    if result.outcome.was_paused:
        return True
    if not runner.options.keyboard or result.task.solution.is_adopted:
        return False
    try:
        sources = [Path(path).read_bytes() for path in result.outcome.stamps if path[-3:] == ".py"]
    except OSError:
        return True
    return any(re.search(rb"(?<![\w.])input\(|stdin|open\(0", source) for source in sources)


def _key(runner: Runner, task: Task) -> str:
    solution, case, part = task
    assert case is not None
    assert part is not None
    program = runner.program(solution, part)
    # A script gets the file's very bytes, which can change while the text does not.
    raw = stamp_of(str(case.path)) if case.path and solution.is_adopted else None
    python = runner.interpreter.path
    variables = sorted(item for item in os.environ.items() if not item[0].startswith(_INCIDENTAL))
    facts = [
        variables,
        program,
        case.text,
        raw,
        case.params,
        case.guessed,
        part,
        python,
        stamp_of(python),
    ]
    return fingerprint(json.dumps(facts, default=repr))


def _path(context: Context, task: Task) -> Path:
    """One file for each part of each solution. The key inside says whether it is the right one."""
    (year, day), file = task.solution.puzzle, crc32(os.fsencode(task.solution.path))
    return context.folders.ours / "slow-answers" / f"{year}-{day:02}-{task.part}-{file:x}.json"


def _outcome_from(record: dict[str, Any], key: str) -> Outcome | None:
    if record["key"] != key:
        return None
    return Outcome(
        answer=Answer(records.expect(record["answer"][0], str), record["answer"][1]),
        python=Python(*record["python"]),
        stamps=records.expect(record["stamps"], dict),
        **{field: record[field] for field in _STORED_FIELDS},
    )
