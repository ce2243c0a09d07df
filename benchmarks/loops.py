"""What it costs a part to have its loops watched.

The watching is done by another thread, and the part stands still while that one runs. So each part
measures the processor time of its process's other threads, which a busy machine does not blur.
"""

import json
import sys

from scratch import Scratch, judge, scratch

DAY = "days/y2023/day01.py"
PART = """\
import json, time
def part1(text):
    {setup}
    start, own, whole = time.monotonic(), time.thread_time(), time.process_time()
    total = 0
    {loop}
        for number in range(10_000):
            total += number * number % 7
        if time.monotonic() - start > {seconds}:
            break
    own, whole = time.thread_time() - own, time.process_time() - whole
    with open("share.json", "w") as file:
        json.dump((whole - own) / own, file)
    return 1
"""
LOOPS = {
    "a range": ("pass", "for y in range(10**9):"),
    "a list, among a million objects": ("rows = [[y] for y in range(10**6)]", "for row in rows:"),
    "a while loop": ("pass", "while True:"),
}


def percent(place: Scratch, loop: str, seconds: float, *command: str) -> float:
    """Return the other threads' time, in percent of a part's that loops for so many seconds."""
    setup, header = LOOPS[loop]
    place.write(DAY, PART.format(setup=setup, loop=header, seconds=seconds))
    place.time("aoc", *command, "1")
    return float(json.loads((place.root / "share.json").read_text())) * 100


def main() -> bool:
    with scratch() as place:
        place.write("inputs/2023/day01.txt", "x\n")
        met = [
            judge(
                f"{loop}, for {seconds} s: percent", percent(place, loop, seconds, "run"), at_most=3
            )
            for loop in LOOPS
            for seconds in (1.5, 10)
        ]
        # What is left in these two is the noting of the part's line, four times a second.
        early = percent(place, "a range", 0.9, "run")
        met.append(judge("in the first second: percent", early, at_most=0.2))
        met.append(
            judge("under bench: percent", percent(place, "a range", 2, "bench"), at_most=0.2)
        )
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
