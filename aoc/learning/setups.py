"""The other ways in which a day might be meant to run, the likeliest first."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path

from aoc.errors import SetupError
from aoc.learning.rules import is_short
from aoc.learning.trials import Files, Setup, Trial, Trials
from aoc.running.routes import data_files
from aoc.storage.text import read_file
from aoc.worker.foreign import is_sample
from aoc.workspace.habits import FUNCTIONS, SCRIPT
from aoc.workspace.inputs import flaw_in

_MAX_INPUTS = 3
_MAX_CACHE_LENGTH = 200
"""A file that is shorter than this, and holds an answer, is a note of it and no input."""


def input_setups(trials: Trials, runs: Sequence[Trial], answers: Mapping[int, str]) -> list[Setup]:
    """Return the set-ups in which the input is where those runs really took it from."""
    stated = trials.stated
    unread = [run for run in runs if not run.done.job.has_read_input and run.done.job.has_succeeded]
    opened = list(dict.fromkeys(path for run in unread for path in data_files(run.done.job)))
    if unread and not opened:
        return [] if unread[0].program.holds_input else [stated.changed({"input_as": "inline"})]
    long_answers = [answer for answer in answers.values() if not is_short(answer)]
    if not long_answers:  # a sample could give a short one by chance
        opened = [path for path in opened if not is_sample(path)]
    setups = []
    for path in map(Path, opened):
        with suppress(SetupError):
            text = read_file(path)
            is_cache = len(text) < _MAX_CACHE_LENGTH and any(a in text for a in long_answers)
            if not (flaw_in(text) or is_cache) and _can_be_named(path):
                case = stated.case._replace(text=text, path=path)
                setups.append(stated.changed({"inputs": trials.name_of(path)})._replace(case=case))
    # An input is longer than a sample, or than a table that the solution also reads.
    return sorted(setups, key=lambda each: -len(each.case.text))[:_MAX_INPUTS]


def call_settings(runs: Sequence[Trial], has_any_right: bool) -> Iterator[dict[str, str]]:
    """Yield other ways to run or call the files of those runs."""
    for run in runs:
        habits = run.program.habits
        if run.done.failure and run.done.failure.timed_out:
            continue
        if run.program.is_script:
            yield {"kind": FUNCTIONS}
            if not run.done.job.has_read_input and not habits.arguments:
                yield {"input_as": "argument"}
            continue
        yield {"kind": SCRIPT}
        if habits.part1 or habits.part2:
            yield {"part1": habits.part2 or "", "part2": habits.part1 or ""}
        if habits.both:
            yield {"both": "", "part1": habits.both, "part2": ""}
            yield {"both": "", "part1": "", "part2": habits.both}
        if not has_any_right and habits.input_as not in ("file", "stdin", "inline"):
            forms = ("text", "lines", "path", "stream")
            yield from ({"input_as": form} for form in forms if form != habits.input_as)


def with_files(setup: Setup, files: Sequence[Path]) -> list[Setup]:
    """Return the set-up for each way to give the parts to those files, the least changed first."""
    usable = [path for path in files if path in setup.files or _can_be_named(path)]
    pairs: list[Files] = list(dict.fromkeys([setup.files, *product(usable, usable)]))
    pairs.sort(key=lambda pair: sum(new != old for new, old in zip(pair, setup.files, strict=True)))
    return [setup._replace(files=pair) for pair in pairs]


def with_file_for(part: int, setup: Setup, files: Sequence[Path]) -> Iterator[Setup]:
    """Yield the set-up with each of those files as the part's."""
    first, second = setup.files
    for path in filter(_can_be_named, files):
        yield setup._replace(files=(path, second) if part == 1 else (first, path))


def _can_be_named(path: Path) -> bool:
    """Return whether a setting can hold the path, which it reads as a pattern."""
    return not set(path.name) & set("{}*\\")
