"""`aoc bench`'s median against `timeit`'s, and times with and without `run --memory`."""

import json
import sys
from statistics import median

from scratch import Scratch, judge, scratch

TURNS = 9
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
LENGTHS = [("10 µs", 10e-6, ["--warm"]), ("1 ms", 1e-3, []), ("100 ms", 0.1, [])]


def by_timeit(place: Scratch, seconds: float) -> float:
    batch = max(1, round(1e-3 / seconds))
    code = TIMEIT.format(batch=batch, repeat=max(3, round(0.3 / (seconds * batch))))
    return float(place.time(sys.executable, "-B", "-c", code)[1])


def by_bench(place: Scratch, flags: list[str]) -> float:
    output = place.time("aoc", "bench", "1", "--budget", "0.3", "--json", *flags)[1]
    return float(json.loads(output)["results"][0]["timings"]["part1"]["median_ns"]) / 1e9


def by_run(place: Scratch, *flags: str) -> float:
    output = place.time("aoc", "run", "1", "--json", *flags)[1]
    return float(json.loads(output)["results"][0]["part_ns"]) / 1e9


def is_close(work: str, what: str, ratios: list[float]) -> bool:
    print(f"{work}: {what} is {median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}")
    return judge("  difference, in percent", abs(median(ratios) - 1) * 100, at_most=10)


def main() -> bool:
    met = []
    with scratch() as place:
        place.write("inputs/2023/day01.txt", "x\n")
        for kind, work in WORK.items():
            place.write(DAY, work.format(steps=1000))
            step = by_timeit(place, 1e-3) / 1000
            for name, seconds, flags in LENGTHS:
                place.write(DAY, work.format(steps=round(seconds / step)))
                # Each pair is taken close together in time, so that both meet the same noise.
                ratios = [by_bench(place, flags) / by_timeit(place, seconds) for _ in range(TURNS)]
                met.append(is_close(" ".join([kind, name, *flags]), "bench / timeit", ratios))
        place.write(DAY, ALLOCATING)
        ratios = [by_run(place, "--memory") / by_run(place) for _ in range(3 * TURNS)]
        met.append(is_close("a part that allocates", "run --memory / run", ratios))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
