"""Day 4's solutions against the plain approach, and how their time and memory grow."""

import sys
import tracemalloc
from collections.abc import Callable
from functools import partial
from importlib import import_module
from statistics import median
from timeit import timeit
from types import ModuleType

import plain
from cards import generate
from scratch import REPOSITORY, judge

from aoc.core.formatting import format_ns


def solve(day: ModuleType, text: str) -> tuple[int, int]:
    parsed = day.parse(text)
    return day.part1(parsed), day.part2(parsed)


def race(calls: list[Callable[[], object]], turns: int, batch: int) -> list[float]:
    """Return each call's median seconds. They take turns, so that all meet the same noise."""
    laps = [
        [timeit(call, "import gc; gc.enable()", number=batch) / batch for call in calls]
        for _ in range(turns)
    ]
    return [median(times) for times in zip(*laps, strict=True)]


def peak_bytes(call: Callable[[], object]) -> int:
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def main() -> bool:
    sys.path.insert(0, str(REPOSITORY))
    names = ("day04", "day04_rounds", "day04_fast")
    days = {"plain": plain} | {name: import_module(f"days.y2023.{name}") for name in names}
    text = generate()
    assert len({solve(day, text) for day in days.values()}) == 1
    times = dict(
        zip(days, race([partial(solve, d, text) for d in days.values()], 200, 5), strict=True)
    )
    print("200 cards, parse and both parts")
    for name, seconds in times.items():
        print(f"  {name:13}{format_ns(seconds * 1e9):>8}")
    met = [
        judge("day04 / plain", times["day04"] / times["plain"], at_most=1.25),
        judge("plain / day04_fast", times["plain"] / times["day04_fast"], at_least=8),
    ]

    texts = {size: generate(size) for size in (200, 2_000, 200_000)}
    for name in ("day04", "day04_fast"):
        calls: list[Callable[[], object]] = [partial(solve, days[name], t) for t in texts.values()]
        seconds_each = [s / size for s, size in zip(race(calls, 7, 1), texts, strict=True)]
        bytes_each = [peak_bytes(call) / size for call, size in zip(calls, texts, strict=True)]
        print(f"\n{name}, per card")
        for size, seconds, peak in zip(texts, seconds_each, bytes_each, strict=True):
            print(f"  {size:7,} cards {format_ns(seconds * 1e9):>8} {peak:5.0f} bytes")
        met += [
            judge(
                "time per card, most cards / fewest", seconds_each[-1] / seconds_each[0], at_most=2
            ),
            judge(
                "memory per card, most cards / fewest", bytes_each[-1] / bytes_each[0], at_most=2
            ),
        ]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
