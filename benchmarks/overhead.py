"""The overhead of `aoc bench` and of the pytest plugin, on days that take no time."""

import sys
from functools import partial

from scratch import in_turns, judge, scratch

BENCHED_DAYS, TESTED_DAYS = 10, 50


def bench_overhead() -> bool:
    """Judge `aoc bench` with no budget, where the rounds are so few that all time is overhead."""
    with scratch() as place:
        place.add_trivial_days(BENCHED_DAYS)
        bench = partial(place.time, "aoc", "bench", "--budget", "0")
        assert f"for {BENCHED_DAYS} days" in bench("--all")[1]
        run = partial(place.time, "aoc", "run", "1")
        one_run, one, every = in_turns(7, run, partial(bench, "1"), partial(bench, "--all"))
    print(f"aoc run: {one_run * 1e3:.0f} ms; aoc bench of one day: {one * 1e3:.0f} ms")
    print(f"aoc bench of {BENCHED_DAYS} days: {every * 1e3:.0f} ms")
    return judge(
        "bench's overhead for a day / aoc run", every / BENCHED_DAYS / one_run, at_most=1.5
    )


def pytest_overhead() -> bool:
    """Judge pytest on days against as many plain tests. Each day's example makes two tests."""
    with scratch() as days, scratch() as plain:
        days.add_trivial_days(TESTED_DAYS)
        for path in days.root.glob("inputs/*/*"):
            path.unlink()
        for number in range(TESTED_DAYS):
            tests = (f"def test_{part}(): assert len('a b'.split()) == 2\n" for part in (1, 2))
            plain.write(f"tests/test_{number}.py", "".join(tests))
        runs = [partial(place.time, "pytest", "-q") for place in (days, plain)]
        assert all(f"{2 * TESTED_DAYS} passed" in run()[1] for run in runs)
        ours, theirs = in_turns(7, *runs)
    print(f"pytest on {TESTED_DAYS} days: {ours:.2f} s; on as many plain tests: {theirs:.2f} s")
    return judge("days / plain tests", ours / theirs, at_most=3)


if __name__ == "__main__":
    sys.exit(not all([bench_overhead(), pytest_overhead()]))
