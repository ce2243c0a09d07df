"""From saving day 4 to its new answer on the terminal, in `aoc watch`. Needs pexpect."""

import sys
import time
from statistics import median

import pexpect
from scratch import judge, scratch, script

SAVES = 30
MODULE = "days/y2023/day04.py"
# The example's answer stays as it is, and the input's gets a mark that is new for each save.
MARKED = """
original = part2
def part2(matches):
    return original(matches) if len(matches) == 6 else f"{{original(matches)}}-save{}-"
"""


def main() -> bool:
    with scratch() as place:
        place.add_day_4()
        source = (place.root / MODULE).read_text(encoding="utf-8")
        environment = place.environment | {"TERM": "xterm"}
        watch = pexpect.spawn(script("aoc"), ["watch", "4"], cwd=place.root, env=environment)
        watch.delayafterread = None
        delays = []
        for save in range(SAVES):
            watch.expect_exact("quit")
            time.sleep(0.3)  # as quick as anyone edits
            start = time.perf_counter()
            place.write(MODULE, source + MARKED.format(save))
            watch.expect_exact(f"-save{save}-")
            delays.append(time.perf_counter() - start)
        watch.send("q")
        watch.expect(pexpect.EOF)
        runs = [place.time("aoc", "run", "4")[0] for _ in range(10)]
    print(f"save to answer: median {median(delays) * 1e3:.0f} ms, over {SAVES} saves")
    print(f"as a share of a whole `aoc run 4`: {median(delays) / median(runs):.2f}")
    return judge("slowest save, in ms", max(delays) * 1e3, at_most=150)


if __name__ == "__main__":
    sys.exit(not main())
