"""Choosing the rule that reads a known answer from a run, and proving it as far as possible."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from aoc.learning.patterns import Vocabulary, patterns_for
from aoc.learning.places import labelled_value, places_of
from aoc.learning.trials import Setup, Trial, Trials
from aoc.puzzles.case import Case
from aoc.running.printed import Printout, Rule, read_by_rule

_MAX_CANDIDATES = 40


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
    rules = list(islice(_candidates(trial, part, answers, setup.case.text), _MAX_CANDIDATES))
    if rules and _is_in_source(answer, trial) and not trial.program.holds_input:
        # It may be printed as the expected one, beside a wrong answer. That shows on any text.
        half = setup.case.text[: len(setup.case.text) // 2]
        cut = setup.case._replace(text=half.rpartition("\n")[0] or half, is_own=False, path=None)
        other = trials.run(setup, part, cut)
        rules = [rule for rule in rules if not other or _read(other.printout, rule) != answer]
    usable = [case for case in examples if part in case.expected] if rules else []
    runs = [(trials.run(setup, part, case), case.expected[part]) for case in usable]
    checks = [
        (run.printout, expected)
        for run, expected in runs
        if run and run.done.job.has_succeeded and run.done.job.has_read_input
    ]
    passes = {rule: sum(_read(out, rule) == right for out, right in checks) for rule in rules}
    best = max(rules, key=passes.__getitem__, default=None)
    if best and is_short(answer) and not passes[best]:
        labelled = labelled_value(part, trial.printout.stdout)
        if checks or (labelled and labelled.text not in answers.values()):
            return None
    return best


def _candidates(trial: Trial, part: int, answers: Mapping[int, str], text: str) -> Iterator[Rule]:
    """Yield the rules that read the answer from this run's output."""
    printout, answer = trial.printout, answers[part]
    vocabulary = Vocabulary(printout.source, text, tuple(answers.values()))
    for stream in (printout.stdout, printout.stderr):
        for place in places_of(answer, part, stream):
            for pattern in patterns_for(place, vocabulary):
                rules = Rule(pattern, place.join), Rule(pattern, "," if "," in answer else "")
                yield from islice((rule for rule in rules if _read(printout, rule) == answer), 1)


def _is_in_source(answer: str, trial: Trial) -> bool:
    code = re.sub(r"#.*|(?<=\d)_(?=\d)", "", trial.printout.source)
    return not is_short(answer) and answer in code


def _read(printout: Printout, rule: Rule) -> str | None:
    answer = read_by_rule(printout, 1, rule).answer
    return answer.text if answer else None
