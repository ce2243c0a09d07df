"""The delay from saving day 4 to its new answer in `aoc watch`, with and without fork.

It needs the `benchmarks` extra.
"""

import sys
import time
from contextlib import closing
from importlib.util import find_spec
from statistics import median

import pexpect
import plain
from cards import generate
from scratch import Scratch, judge, scratch, script

QUICK_SAVES, QUICK_PAUSE = 30, 0.3
"""The saves that are timed with fork, and the seconds before each: as quick as anyone edits."""
COMPARED_SAVES, PAUSE = 9, 3.0
"""The saves that are timed both ways. Without fork, new processes start during the pause."""
LIBRARIES = ("", "numpy", "sympy", "matplotlib.pyplot")
MODULE = "days/y2023/day04.py"
# The example's answer stays as it is, and the input's gets a mark that is new for each save.
MARKED = """
original = part2
def part2(matches):
    return original(matches) if len(matches) == 6 else f"{{original(matches)}}-save{}-"
"""


class Session:
    """A running `aoc watch` on day 4, which imports a library."""

    def __init__(self, place: Scratch, library: str, forks: bool) -> None:
        place.add_day_4()
        self._saves = 0
        self._place, self._source = place, (place.root / MODULE).read_text(encoding="utf-8")
        self._source += f"\nimport {library}\n" if library else ""
        place.write(MODULE, self._source)
        environment = place.environment | {"TERM": "xterm", "AOC_NO_FORK": "" if forks else "1"}
        self._watch = pexpect.spawn(script("aoc"), ["watch", "4"], cwd=place.root, env=environment)
        self._watch.delayafterread = None
        self._watch.expect_exact(str(plain.part2(plain.parse(generate()))), timeout=120)

    def save(self, pause: float) -> float:
        """Wait, save the module, and return the seconds until its answer is shown."""
        time.sleep(pause)
        self._saves += 1
        start = time.perf_counter()
        self._place.write(MODULE, self._source + MARKED.format(self._saves))
        self._watch.expect_exact(f"-save{self._saves}-")
        return time.perf_counter() - start

    def close(self) -> None:
        self._watch.send("q")
        self._watch.expect(pexpect.EOF)


def measure(library: str) -> bool:
    """Print the delays for a day that imports the library, and return whether all goals are met."""
    with (
        scratch() as first,
        scratch() as second,
        closing(Session(first, library, forks=True)) as forking,
        closing(Session(second, library, forks=False)) as spawning,
    ):
        turns = [(forking.save(PAUSE), spawning.save(PAUSE)) for _ in range(COMPARED_SAVES)]
        time.sleep(PAUSE)  # so that the other session's processes have started
        quick = [forking.save(QUICK_PAUSE) for _ in range(QUICK_SAVES)]
        hurried = [spawning.save(QUICK_PAUSE) for _ in range(COMPARED_SAVES)]
    with_fork, without = map(median, zip(*turns, strict=True))
    print(f"\n{library or 'no library'}")
    print(f"after a pause: {with_fork * 1e3:.0f} ms with fork, {without * 1e3:.0f} ms without")
    print(f"quick saves without fork: {median(hurried) * 1e3:.0f} ms")
    met = [
        judge("after a pause, without fork over with", without / with_fork, at_most=2),
        judge("quick saves with fork, the median in ms", median(quick) * 1e3, at_most=60),
        judge("the slowest of them", max(quick) * 1e3, at_most=150),
    ]
    return all(met)


def main() -> bool:
    met = []
    for library in LIBRARIES:
        if library and find_spec(library.partition(".")[0]) is None:
            print(f"\n{library} is skipped: install the `benchmarks` extra to measure it.")
        else:
            met.append(measure(library))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
