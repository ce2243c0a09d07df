"""The tool's times against plain Python's, and with and without `run --memory`."""

import json
import sys
from statistics import quantiles

from scratch import Scratch, judge, scratch

TURNS = 25
BUDGET = 0.1
DAY = "days/y2023/day01.py"
WORK = {
    "arithmetic": """\
def part1(text):
    total = 0
    for number in range({steps}):
        total += number * number % 7
    return total
""",
    "parsing": """\
def part1(text):
    total = 0
    for _ in range({steps}):
        winning, held = "41 48 83 86 17 | 83 86 6 31 17 9 48 53".split("|")
        total += len(set(map(int, winning.split())) & set(map(int, held.split())))
    return total
""",
}
# In a new process too, since one process can be some percent faster than another.
TIMEIT = """\
import statistics, timeit
from days.y2023.day01 import part1
times = timeit.repeat("part1('x')", "import gc; gc.enable()", number={batch}, repeat={repeat},
                      globals=globals())
print(statistics.median(times) / {batch})
"""
ALLOCATING = "def part1(text): return sum(len([0] * 5_000_000) for _ in range(5))"
FILE_CALLS = {
    "os.path.exists, on one path": 'os.path.exists("cache")',
    "os.path.exists, on new paths": 'os.path.exists(f"cache{number}")',
    "os.path.isfile, on a file": 'os.path.isfile("table.txt")',
    "Path.exists": 'Path("cache").exists()',
    "open and read": 'open("table.txt").read()',
}
USES_FILES = """\
import os, time
from pathlib import Path
def part1(text):
    for number in range(5000):
        {call}
    return 1
if __name__ == "__main__":
    start = time.perf_counter()
    part1("x")
    print(time.perf_counter() - start)
"""
LENGTHS = [("10 µs", 10e-6, ["--warm"]), ("1 ms", 1e-3, []), ("100 ms", 0.1, [])]


def by_timeit(place: Scratch, seconds: float) -> float:
    batch = max(1, round(1e-3 / seconds))
    code = TIMEIT.format(batch=batch, repeat=max(3, round(BUDGET / (seconds * batch))))
    return float(place.time(sys.executable, "-B", "-c", code)[1])


def by_bench(place: Scratch, flags: list[str]) -> float:
    output = place.time("aoc", "bench", "1", "--budget", str(BUDGET), "--json", *flags)[1]
    return float(json.loads(output)["results"][0]["timings"]["part1"]["median_ns"]) / 1e9


def by_run(place: Scratch, *flags: str) -> float:
    output = place.time("aoc", "run", "1", "--json", *flags)[1]
    return float(json.loads(output)["results"][0]["part_ns"]) / 1e9


def ratio_of(pairs: list[tuple[float, float]]) -> float:
    """Return the ratio of the two sides' first quartiles.

    The median would not do: a shared machine has spells at half speed, which only add time.
    """
    ours, theirs = (quantiles(side, n=4)[0] for side in zip(*pairs, strict=True))
    return float(ours / theirs)


def is_close(work: str, what: str, pairs: list[tuple[float, float]]) -> bool:
    """Judge whether the two sides are within 10% of each other."""
    print(f"{work}: {what} is {ratio_of(pairs):.2f}")
    return judge("  difference, in percent", abs(ratio_of(pairs) - 1) * 100, at_most=10)


def files_cost_little(place: Scratch) -> list[bool]:
    """Judge parts that do nothing but use files, which the tool observes, against plain Python."""
    met = []
    place.write("table.txt", "1 2 3")
    for name, call in FILE_CALLS.items():
        place.write(DAY, USES_FILES.format(call=call))
        pairs = [(by_run(place), float(place.time(sys.executable, DAY)[1])) for _ in range(TURNS)]
        met.append(judge(f"5,000 of {name}: run / Python", ratio_of(pairs), at_most=1.5))
    return met


def main() -> bool:
    met = []
    with scratch() as place:
        place.write("inputs/2023/day01.txt", "x\n")
        met += files_cost_little(place)
        for kind, work in WORK.items():
            place.write(DAY, work.format(steps=1000))
            step = by_timeit(place, 1e-3) / 1000
            for name, seconds, flags in LENGTHS:
                place.write(DAY, work.format(steps=round(seconds / step)))
                # Each pair is taken close together in time, so that both meet the same noise.
                pairs = [(by_bench(place, flags), by_timeit(place, seconds)) for _ in range(TURNS)]
                met.append(is_close(" ".join([kind, name, *flags]), "bench / timeit", pairs))
        place.write(DAY, ALLOCATING)
        pairs = [(by_run(place, "--memory"), by_run(place)) for _ in range(TURNS)]
        met.append(is_close("a part that allocates", "run --memory / run", pairs))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
