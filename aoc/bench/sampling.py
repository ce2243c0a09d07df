"""Having pytest-benchmark time one phase, with every round from a clean start."""

import gc
import operator
from collections.abc import Callable
from time import perf_counter
from typing import Any

import pytest

from aoc.puzzles.answer import answer_of
from aoc.puzzles.case import Case
from aoc.running.execution import Outcome, Solution

BEFORE_ROUND = pytest.StashKey[Callable[[], None]]()
_COSTS = pytest.StashKey[dict[tuple[str, str], float]]()
_MOST_ROUNDS = 2000
_QUICK = 0.05


def sample(
    benchmark: Any,
    config: pytest.Config,
    solution: Solution,
    phase: str,
    case: Case,
    accept: Callable[[Outcome], None],
) -> None:
    """Take as many rounds as fit --benchmark-max-time. `accept` raises on a wrong answer."""
    before_round = config.stash.get(BEFORE_ROUND, lambda: None)

    def prepare() -> tuple[tuple[Callable[[], object]], dict[str, object]]:
        before_round()
        return (solution.prepare(phase, case.text, case.params),), {}

    def check(work: Callable[[], object]) -> None:
        try:
            value = work()
            outcome = Outcome(None if value is None or phase == "parse" else answer_of(value))
        except (Exception, SystemExit) as error:
            outcome = Outcome(error=solution.describe(error, phase))
        accept(outcome)

    def warm_up() -> float:
        """One discarded round. Returns what it cost, with its preparation."""
        start = perf_counter()
        check(lambda: prepare()[0][0]())
        return perf_counter() - start

    gc.collect()
    gc.freeze()  # collection stays on, but has the solution's objects to look at and not pytest's
    try:
        # A slow phase that is sampled in several turns is warmed up only for the first.
        costs, key = config.stash.setdefault(_COSTS, {}), (solution.name, phase)
        cost = costs[key] = costs.get(key) or warm_up()
        if cost < _QUICK:
            warm_up()  # which may reuse the import that checked the module, and so cost less
            cost = warm_up()
        fitting = int(float(config.getoption("benchmark_max_time")) / cost)
        rounds = max(config.getoption("benchmark_min_rounds"), min(fitting, _MOST_ROUNDS))
        check(lambda: benchmark.pedantic(operator.call, setup=prepare, rounds=rounds))
    except BaseException:
        benchmark.has_error = True  # so that no timing of a wrong answer is saved
        raise
    finally:
        gc.unfreeze()
