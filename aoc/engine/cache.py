"""The cache of slow outcomes. One is reused only while nothing that it may depend on has changed.

That means the same text, Python and environment variables, no change to any file in the workspace,
and none to a file outside it that the run was seen to use.
"""

import json
import os
import re
import time
from binascii import crc32
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from aoc.core import records
from aoc.core.case import Answer
from aoc.core.text import text_fingerprint
from aoc.engine.context import Context
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.pool import are_unchanged
from aoc.engine.report import Limits
from aoc.engine.results import Doubt, DoubtCause, Footprint, Outcome, Result, Status, Task
from aoc.engine.runner import Runner
from aoc.errors import AocError
from aoc.worker.files import FileState, file_fingerprint, state_of
from aoc.worker.walking import BUILD_FOLDERS, walk
from aoc.worker.wire import FOR_SOLUTION

if TYPE_CHECKING:
    from aoc.engine.edits import Edits

_MAX_ENTRIES = 20_000
# The variables that shells and terminals set, and that differ between two commands or two windows.
_INCIDENTAL_VARIABLE = re.compile(
    r"_|OLDPWD|PWD|SHLVL|AOC_SESSION|PYTEST_CURRENT_TEST|TERM|COLORTERM|WINDOWID|GPG_TTY|TMUX"
    r"|TMUX_PANE|TERM_(PROGRAM\w*|SESSION_ID)|WT_(SESSION|PROFILE_ID)|SECURITYSESSIONID"
    r"|(SSH|ITERM|KITTY|WEZTERM|VSCODE|STARSHIP|ATUIN|GNOME_TERMINAL|KONSOLE|_P9K)_\w+"
)
_EDITORS_FILE = re.compile(r"\..*\.sw[a-p]|.*~|\.#.*|#.*#|\.DS_Store|\.gitignore")
_STORED_FIELDS = (
    *("parse_ns", "part_ns", "load_ns", "timed", "is_shared"),
    *("read_from", "extraction", "form", "later_error", "idle_parser"),
)


class _Entry(NamedTuple):
    key: str
    outcome: Outcome
    workspace: str
    """One fingerprint of all the workspace's files that are not among the dependencies."""
    limits: Limits | None = None
    """The limits under which it gave no answer. Under others it may give one."""


class ResultCache:
    """The slow outcomes of this command, and earlier commands' slow answers to the own input."""

    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}
        self._trusts_disk = True

    def forget(self) -> None:
        """Empty the cache, so that everything is computed again."""
        self._entries.clear()
        self._trusts_disk = False

    def put(self, runner: Runner, result: Result) -> None:
        """Remember a slow outcome. An answer to the day's own input is stored on disk too."""
        context, task, entry = runner.context, result.task, _entry_for(runner, result)
        if entry:
            self._entries[entry.key] = entry
        if task.case and task.case.is_own:
            with suppress(AocError, OSError):  # it only saves time
                if entry and entry.outcome.answer:
                    context.folders.prepare()
                    records.save(_path(context, task), _record_of(entry))
                else:
                    _path(context, task).unlink(missing_ok=True)

    def get(self, runner: Runner, task: Task) -> Outcome | None:
        """Return the outcome of an earlier run of the task, if it still holds."""
        context, key = runner.context, _key(runner, task)
        entry = self._entries.get(key)
        if entry is None and self._trusts_disk and task.case and task.case.is_own:
            with suppress(AocError):
                entry = records.load_cache(_path(context, task), _entry_from)
        if entry and context.edits:
            entry = _after_edits(entry, context.edits)
        if (
            entry is None
            or entry.key != key
            or not are_unchanged(entry.outcome.footprint.dependencies)
        ):
            return None
        if entry.limits not in (None, runner.options.limits_for(task)[0]):
            return None
        files = _other_files(context, task, entry.outcome)
        return entry.outcome if files is not None and _digest(files) == entry.workspace else None


def _after_edits(entry: _Entry, edits: "Edits") -> _Entry:
    """Return the entry for its files as they are now, where only their comments have changed."""
    if entry.outcome.failure:  # whose text has the old numbers of lines
        return entry
    footprint = entry.outcome.footprint
    now = {path: edits.fingerprint_now(path, old) for path, old in footprint.dependencies.items()}
    return entry._replace(
        outcome=entry.outcome._replace(footprint=footprint._replace(dependencies=now))
    )


def _entry_for(runner: Runner, result: Result) -> _Entry | None:
    """Return the entry for a newly computed result, or None if it may not be reused."""
    task, outcome = result.task, result.outcome
    # An error may come of something that has no fingerprint, such as a lack of memory.
    if task.case is None or result.status == Status.ERROR or _may_have_been_typed(runner, result):
        return None
    # Nothing shows all that a build was made from. And the next run replaces the files kept.
    program = runner.program(task.solution, task.part or 1)
    if task.case.is_experiment or (program and program.build) or runner.outputs.kept_for(task):
        return None
    footprint = outcome.footprint
    files = _other_files(runner.context, task, outcome)
    if files is None:
        return None
    times = [max(each.modified_ns, each.changed_ns) for each in files.values()]
    with suppress(OSError):
        times += [os.stat(path).st_mtime_ns for path in footprint.package_files]
    if any(footprint.started_ns <= each <= time.time_ns() for each in times):
        return None  # a file changed during the run, which may have seen either version
    packages = {path: file_fingerprint(path) for path in footprint.package_files}
    footprint = footprint._replace(dependencies={**packages, **footprint.dependencies})
    outcome, limits = outcome._replace(footprint=footprint), runner.options.limits_for(task)[0]
    return _Entry(_key(runner, task), outcome, _digest(files), None if outcome.answer else limits)


def _other_files(context: Context, task: Task, outcome: Outcome) -> dict[str, FileState] | None:
    """Return the workspace's files that are not among the dependencies, or None if too many.

    Left out are the files that the run wrote, and those that a submit writes between one part and
    the next.
    """
    layout, puzzle = task.solution.layout, task.solution.puzzle
    excluded = set(map(str, (context.folders.data, layout.baselines, layout.outputs)))
    of_the_day = (layout.input_path, layout.answers_path, layout.examples_path)
    known = {*outcome.footprint.dependencies, *outcome.footprint.written}
    known.update(str(path_of(puzzle)) for path_of in of_the_day if puzzle)
    files = {}
    for folder in walk(str(layout.root), _MAX_ENTRIES):
        # Cargo's folder can be huge, and what is run from it is near its top.
        if folder.is_too_large and set(BUILD_FOLDERS).isdisjoint(Path(folder.path).parts):
            return None
        folder.folders[:] = [entry for entry in folder.folders if entry.path not in excluded]
        for entry in folder.files:
            is_other = entry.path not in known and not _EDITORS_FILE.fullmatch(entry.name)
            if is_other and (state := state_of(entry)):
                files[entry.path] = state
    return files


def _digest(files: dict[str, FileState]) -> str:
    return text_fingerprint(json.dumps(sorted(files.items())))


def _may_have_been_typed(runner: Runner, result: Result) -> bool:
    """Return whether something typed at the keyboard may have affected the result."""
    if result.outcome.was_paused:
        return True
    if runner.options.keyboard != FOR_SOLUTION or result.task.solution.kind.prints_answers:
        return False
    opened = result.outcome.footprint.opened
    try:
        sources = [Path(path).read_bytes() for path in opened if path[-3:] == ".py"]
    except OSError:
        return True
    return any(re.search(rb"(?<![\w.])input\(|stdin|open\(0", source) for source in sources)


def _key(runner: Runner, task: Task) -> str:
    """Return a fingerprint of all that the task's outcome depends on, apart from files."""
    solution, case, part = task
    assert case is not None
    assert part is not None
    python, program = runner.interpreter.path, runner.program(solution, part)
    facts = [
        sorted(item for item in os.environ.items() if not _INCIDENTAL_VARIABLE.fullmatch(item[0])),
        program and program.identity(),
        case.label,  # which the solution sees as AOC_CASE
        case.text,
        # A script gets the file's very bytes, which can change while the text does not.
        file_fingerprint(str(case.path)) if case.path and solution.kind.prints_answers else None,
        case.params,
        part in case.guessed,
        part,
        python,
        file_fingerprint(python),
    ]
    return text_fingerprint(json.dumps(facts, default=repr))


def _path(context: Context, task: Task) -> Path:
    """Return the file in which the last slow answer of a solution's part is stored."""
    (year, day), file = task.solution.require_puzzle(), crc32(os.fsencode(task.solution.path))
    return context.folders.ours / "slow-answers" / f"{year}-{day:02}-{task.part}-{file:x}.json"


def _record_of(entry: _Entry) -> dict[str, Any]:
    outcome, footprint = entry.outcome, entry.outcome.footprint
    return {
        "key": entry.key,
        "workspace": entry.workspace,
        "answer": outcome.answer,
        "python": outcome.python,
        "doubts": outcome.doubts,
        "notes": outcome.notes,
        "fingerprints": footprint.dependencies,
        "opened": sorted(footprint.opened),
        "written": sorted(footprint.written),
        "has_started_program": footprint.has_started_program,
        **{field: getattr(outcome, field) for field in _STORED_FIELDS},
    }


def _entry_from(record: dict[str, Any]) -> _Entry:
    outcome = Outcome(
        answer=Answer(records.expect(record["answer"][0], str), record["answer"][1]),
        python=InterpreterInfo(*record["python"]),
        doubts=tuple(
            Doubt(DoubtCause(cause), reason, remedy, tuple(lines))
            for cause, reason, remedy, lines in record["doubts"]
        ),
        notes=tuple(record["notes"]),
        footprint=Footprint(
            records.expect(record["fingerprints"], dict),
            frozenset(record["opened"]),
            frozenset(record["written"]),
            record["has_started_program"],
        ),
        **{field: record[field] for field in _STORED_FIELDS},
    )
    return _Entry(record["key"], outcome, record["workspace"])
