"""Choosing the rule that reads a known answer from a run, and proving it as far as possible."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from aoc.compat.delivery import data_files
from aoc.compat.learn.patterns import Vocabulary, patterns_for
from aoc.compat.learn.places import Place, labelled_value, places_of
from aoc.compat.learn.trials import Setup, Trial, Trials
from aoc.compat.stdout.certainty import doubt_about
from aoc.compat.stdout.labelled import names_a_part
from aoc.compat.stdout.reader import Printout, Rule, read_answers, read_by_rule
from aoc.core.case import Case
from aoc.workspace.settings import STDERR

_MAX_CANDIDATES = 40
_MAX_NOTE_BYTES = 100_000


def is_short(answer: str) -> bool:
    """Return whether the answer is so short that debug output could hold it by chance."""
    return len(answer) <= 3


def rule_for(
    trials: Trials, setup: Setup, part: int, answers: Mapping[int, str], examples: Sequence[Case]
) -> Rule | None:
    """Return the most readable rule that gives the part's answer, or None if none can be trusted.

    A rule that the examples confirm goes before any other.
    """
    trial, answer = trials.run(setup, part), answers[part]
    if trial is None:
        return None
    places = dict(islice(_candidates(trial, part, answers, setup.case.text), _MAX_CANDIDATES))
    usable = [case for case in examples if part in case.expected] if places else []
    runs = [(trials.run(setup, part, case), case.expected[part]) for case in usable]
    checks = [
        (run.printout, expected)
        for run, expected in runs
        if run and run.done.job.has_succeeded and run.done.job.has_read_input
    ]
    passes = {rule: sum(_read(out, rule) == right for out, right in checks) for rule in places}
    if any(passes.values()):
        return max(places, key=passes.__getitem__)
    if is_short(answer) and (checks or _is_labelled_otherwise(trial, part, answers)):
        return None
    rules = list(places)
    if _states_another_answer(trial, part, answers):
        # Then the solution is wrong, even if its debug output passes through the right value.
        rules = [rule for rule in rules if names_a_part(places[rule].left)]
    if rules and not trial.program.holds_input and _is_written_down(answer, trial):
        other = trials.run(setup, part, _half_of(setup.case))
        rules = [rule for rule in rules if _is_computed(answer, places[rule], rule, other)]
    return next(iter(rules), None)


def _candidates(
    trial: Trial, part: int, answers: Mapping[int, str], text: str
) -> Iterator[tuple[Rule, Place]]:
    """Yield the rules that read the answer from this run's output, each with its place."""
    printout, answer = trial.printout, answers[part]
    vocabulary = Vocabulary(printout.source, text, tuple(answers.values()))
    for stream, output in ((None, printout.stdout), (STDERR, printout.stderr)):
        for place in places_of(answer, part, output):
            for pattern in patterns_for(place, vocabulary):
                rules = [Rule(pattern, join, stream) for join in (place.join, ",")]
                for rule in islice((each for each in rules if _read(printout, each) == answer), 1):
                    yield rule, place


def _is_labelled_otherwise(trial: Trial, part: int, answers: Mapping[int, str]) -> bool:
    labelled = labelled_value(part, trial.printout.stdout)
    return labelled is not None and labelled.text not in answers.values()


def _states_another_answer(trial: Trial, part: int, answers: Mapping[int, str]) -> bool:
    """Return whether the output gives the part a sure answer that is not an accepted one."""
    printout = trial.printout
    reading = read_answers(printout, (part,), {})[part]
    if reading.answer is None or reading.answer.text in answers.values():
        return False
    return doubt_about(part, reading, printout, has_failed=False) is None


def _is_written_down(answer: str, trial: Trial) -> bool:
    """Return whether the answer is in the solution's code, or in another file that it read."""
    texts = [re.sub(r"#.*|(?<=\d)_(?=\d)", "", trial.printout.source)]
    for path in set(data_files(trial.done.job)) - trial.done.job.read_paths:
        with suppress(OSError), Path(path).open(encoding="utf-8", errors="replace") as stream:
            texts.append(stream.read(_MAX_NOTE_BYTES))
    return not is_short(answer) and any(answer in text for text in texts)


def _half_of(case: Case) -> Case:
    half = case.text[: len(case.text) // 2]
    return case._replace(text=half.rpartition("\n")[0] or half, is_own=False, path=None)


def _is_computed(answer: str, place: Place, rule: Rule, other: Trial | None) -> bool:
    """Return whether the rule reads a result, and not the expected value beside a wrong one.

    `other` is a run on another text. If that gives nothing, the place must have its line to itself.
    """
    if other and (value := _read(other.printout, rule)):
        return value != answer
    rest = place.left + " " + place.right
    return not re.search(r"(?i)\d{3}|expect|should|want|correct", rest)


def _read(printout: Printout, rule: Rule) -> str | None:
    answer = read_by_rule(printout, 1, rule).answer
    return answer.text if answer else None
