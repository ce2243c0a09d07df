"""The delay from saving day 4 to its new answer in `aoc watch`, with and without libraries.

It needs the `benchmarks` extra.
"""

import sys
import time
from functools import partial
from importlib.util import find_spec
from statistics import median

import pexpect
import plain
from cards import generate
from scratch import Scratch, in_turns, judge, scratch, script

SAVES = 30
LIBRARIES = ("numpy", "sympy", "matplotlib.pyplot")
MODULE = "days/y2023/day04.py"
# The example's answer stays as it is, and the input's gets a mark that is new for each save.
MARKED = """
original = part2
def part2(matches):
    return original(matches) if len(matches) == 6 else f"{{original(matches)}}-save{}-"
"""


def delays_in(place: Scratch, source: str) -> list[float]:
    """Return the seconds from each save to its answer."""
    place.write(MODULE, source)
    environment = place.environment | {"TERM": "xterm"}
    watch = pexpect.spawn(script("aoc"), ["watch", "4"], cwd=place.root, env=environment)
    watch.delayafterread = None
    watch.expect_exact(str(plain.part2(plain.parse(generate()))), timeout=120)
    delays = []
    for save in range(SAVES):
        time.sleep(0.3)  # as quick as anyone edits
        start = time.perf_counter()
        place.write(MODULE, source + MARKED.format(save))
        watch.expect_exact(f"-save{save}-")
        delays.append(time.perf_counter() - start)
    watch.send("q")
    watch.expect(pexpect.EOF)
    return delays


def main() -> bool:
    with scratch() as place:
        place.add_day_4()
        source = (place.root / MODULE).read_text(encoding="utf-8")
        delays = delays_in(place, source)
        print(f"save to answer: median {median(delays) * 1e3:.0f} ms, over {SAVES} saves")
        met = [judge("slowest save, in ms", max(delays) * 1e3, at_most=150)]
        for library in LIBRARIES:
            if find_spec(library.partition(".")[0]) is None:
                print(f"\n{library} is skipped: install the `benchmarks` extra to measure it.")
                continue
            [bare] = in_turns(5, partial(place.time, sys.executable, "-c", f"import {library}"))
            delay = median(delays_in(place, f"{source}\nimport {library}\n"))
            print(f"\n{library}: a bare import takes {bare * 1e3:.0f} ms")
            print(f"save to answer / bare import: {delay / bare:.2f}")
            met.append(judge("median save to answer, in ms", delay * 1e3, at_most=60))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
