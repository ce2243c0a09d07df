"""Working out which value is the answer of a script that `--against` names, if it does not say."""

from collections.abc import Callable, Sequence

from aoc.compat.learn.places import Value, last_values
from aoc.compat.learn.rules import rule_for, with_shape
from aoc.compat.learn.trials import Trials
from aoc.core.case import Case
from aoc.engine.runner import Runner
from aoc.registry.solution import Solution
from aoc.workspace.examples import read_examples

Pick = Callable[[Solution, int, Sequence[Value]], str | None]
"""A function that asks the user which value is a part's answer."""


def with_rule(
    runner: Runner, solution: Solution, case: Case, part: int, pick: Pick
) -> Solution | None:
    """Return the solution with a rule that reads the part's answer, or None if none was found.

    The rule is learnt from the accepted answer, or else from an example, or else by asking.
    """
    examples = read_examples(solution.examples_path) if solution.puzzle else []
    examples = [each for each in examples if part in each.expected and not each.skip]
    accepted = part in case.expected and part not in case.recorded
    for text in (*([case] if accepted else []), *examples[:1], case._replace(expected={})):
        trials = Trials(runner, solution, None, text, is_dry=True)
        run = trials.run(trials.stated, part)
        if run is None or not run.job.has_succeeded:
            continue
        answer = text.expected.get(part) or pick(solution, part, last_values(run.printout.stdout))
        if answer and (rule := rule_for(trials, trials.stated, part, {part: answer}, examples)):
            rules = with_shape(rule, run.printout).as_settings(part)
            return solution._replace(rules=(*solution.rules, *rules.items()))
    return None
