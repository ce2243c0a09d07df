"""`aoc run --all` over trivial days whose inputs are on disk."""

import sys
from statistics import median

from scratch import judge, scratch

SIZES = (1, 50, 250)


def seconds_for(days: int) -> float:
    with scratch() as place:
        place.add_trivial_days(days)
        runs = [place.time("aoc", "run", "--all") for _ in range(7)]
    assert all(output.count(f" {2 * days} correct") == 2 for _, output in runs)
    return median(seconds for seconds, _ in runs)


def main() -> bool:
    one, some, most = times = [seconds_for(days) for days in SIZES]
    for days, seconds in zip(SIZES, times, strict=True):
        print(f"{days:3} days: {seconds:.2f} s")
    early, late = (some - one) / (SIZES[1] - SIZES[0]), (most - some) / (SIZES[2] - SIZES[1])
    return all(
        [
            judge("seconds for 250 days", most, at_most=10),
            judge("cost of a day from the 50th on / before it", late / early, at_most=2),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())
