"""`aoc bench`'s median against `timeit`'s, for work of three lengths."""

import json
import sys
from statistics import median

from scratch import Scratch, judge, scratch

TURNS = 9
WORK = """\
def part1(text):
    total = 0
    for number in range({steps}):
        total += number * number % 7
    return total
"""
# In a new process too, since one process can be some percent faster than another.
TIMEIT = """\
import statistics, timeit
from days.y2023.day01 import part1
times = timeit.repeat("part1('x')", "import gc; gc.enable()", number={batch}, repeat={repeat},
                      globals=globals())
print(statistics.median(times) / {batch})
"""
LENGTHS = [("10 µs", 10e-6, ["--warm"]), ("1 ms", 1e-3, []), ("100 ms", 0.1, [])]


def by_timeit(place: Scratch, seconds: float) -> float:
    batch = max(1, round(1e-3 / seconds))
    code = TIMEIT.format(batch=batch, repeat=max(3, round(0.3 / (seconds * batch))))
    return float(place.time(sys.executable, "-B", "-c", code)[1])


def by_bench(place: Scratch, flags: list[str]) -> float:
    output = place.time("aoc", "bench", "1", "--budget", "0.3", "--json", *flags)[1]
    return float(json.loads(output)["results"][0]["timings"]["part1"]["median_ns"]) / 1e9


def main() -> bool:
    met = []
    with scratch() as place:
        place.write("inputs/2023/day01.txt", "x\n")
        place.write("days/y2023/day01.py", WORK.format(steps=20_000))
        step = by_timeit(place, 1e-3) / 20_000
        for name, seconds, flags in LENGTHS:
            place.write("days/y2023/day01.py", WORK.format(steps=round(seconds / step)))
            # Each pair is taken close together in time, so that both meet the same noise.
            ratio = median(by_bench(place, flags) / by_timeit(place, seconds) for _ in range(TURNS))
            print(f"{' '.join([name, *flags])}: bench / timeit is {ratio:.3f}")
            met.append(judge("  difference, in percent", abs(ratio - 1) * 100, at_most=10))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
