"""How far and how fast `aoc shrink` cuts generated inputs, each with a planted bug.

Each case is a whole `aoc shrink --against` process, once for each of five seeds.
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from scratch import judge, scratch, script

SEEDS = range(5)


class Bug(NamedTuple):
    """A planted bug, with the generator of inputs that show it."""

    generate: Callable[[Random], str]
    source: str
    """A correct script's function `solve`."""
    mistake: tuple[str, str]
    """The piece of the source that the faulty solution has otherwise, and what it has."""


def hands(random: Random) -> str:
    cards = {"".join(random.choices("23456789TJQKA", k=5)) for _ in range(999)} | {"JJJJJ"}
    dealt = random.sample(sorted(cards), len(cards))
    return "\n".join(f"{hand} {random.randint(1, 1000)}" for hand in dealt)


def sky(random: Random) -> str:
    gap = random.randrange(10, 130)
    empty = {gap, gap + 1, *random.sample(range(140), 6)}
    return "\n".join(
        "".join("#" if x not in empty and random.random() < 0.02 else "." for x in range(140))
        for _ in range(140)
    )


def steps(random: Random) -> str:
    labels = ["".join(random.choices("bcdfghjklm", k=random.randint(2, 6))) for _ in range(500)]
    ends = ["-", "-", *(f"={number}" for number in range(1, 10))]
    return ",".join(random.choice(labels) + random.choice(ends) for _ in range(4000))


def patterns(random: Random) -> str:
    def pattern(mirror: int) -> str:
        rows = ["".join(random.choices(".#", k=15)) for _ in range(13)]
        rows[mirror] = rows[mirror - 1]
        return "\n".join(rows)

    mirrors = [random.randint(1, 11) for _ in range(99)]
    mirrors.insert(random.randrange(100), 12)
    return "\n\n".join(map(pattern, mirrors))


JOKERS = """
def strength(hand):
    counts = sorted((hand.count(card) for card in set(hand) - {"J"}), reverse=True) or [0]
    counts[0] += hand.count("J")
    return counts, ["J23456789TQKA".index(card) for card in hand]

def solve(text):
    ranked = sorted(map(str.split, text.splitlines()), key=lambda line: strength(line[0]))
    return sum(rank * int(bid) for rank, (_, bid) in enumerate(ranked, 1))
"""
GAPS = """
def spread(places):
    total, before, shift, moved = 0, None, 0, []
    for place in sorted(places):
        if before is not None:
            shift += max(0, place - before - 1)
        moved.append(place + shift)
        before = place
    return sum(place * (2 * n - len(moved) + 1) for n, place in enumerate(moved))

def solve(text):
    rows = text.splitlines()
    stars = [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "#"]
    return spread(x for x, _ in stars) + spread(y for _, y in stars)
"""
LIST = """
def solve(text):
    lenses = {}
    for step in text.strip().split(","):
        label, _, length = step.rstrip("-").partition("=")
        if length:
            lenses[label] = int(length)
        else:
            lenses.pop(label, None)
    return sum(slot * length for slot, length in enumerate(lenses.values(), 1))
"""
BLOCKS = """
def solve(text):
    blocks = [block.splitlines() for block in text.split("\\n\\n")]
    return sum(y for rows in blocks for y in range(1, len(rows)) if rows[y] == rows[y - 1])
"""
BUGS = {
    "jokers": Bug(hands, JOKERS, ("or [0]", "or [-5]")),
    "gaps in a grid": Bug(sky, GAPS, ("max(0, place - before - 1)", "place - before > 1")),
    "a list on one line": Bug(
        steps, LIST, ("lenses[label] =", "lenses.pop(label, None); lenses[label] =")
    ),
    "blocks": Bug(patterns, BLOCKS, ("range(1, len(rows))", "range(1, len(rows) - 1)")),
}


class Run(NamedTuple):
    """The outcome of one `aoc shrink`. `before` is the length of the whole input."""

    before: int
    text: str
    tries: int
    seconds: float


def measure(bug: Bug, seed: int) -> Run:
    text = bug.generate(Random(seed))
    with scratch() as place:
        place.write("inputs/2023/day01.txt", text + "\n")
        place.write("days/y2023/day01.py", bug.source.replace(*bug.mistake) + "part1 = solve\n")
        place.write("theirs.py", bug.source + 'print("Part 1:", solve(open("input.txt").read()))\n')
        command = [script("aoc"), "shrink", "1", "--against", "theirs.py", "--json"]
        start = time.perf_counter()
        done = subprocess.run(command, cwd=place.root, env=place.environment, capture_output=True)
        seconds = time.perf_counter() - start
    found = json.loads(done.stdout)
    if found.get("status") != "difference":
        raise SystemExit(f"The planted bug was not found:\n{done.stderr.decode()}")
    return Run(len(text), found["text"], found["tries"], seconds)


def main() -> int:
    every: list[Run] = []
    for name, bug in BUGS.items():
        runs = [measure(bug, seed) for seed in SEEDS]
        sizes, tries = [len(run.text) for run in runs], [run.tries for run in runs]
        print(
            f"{name}: {statistics.median(run.before for run in runs):,} characters to "
            f"{min(sizes)}-{max(sizes)}, in {min(tries)}-{max(tries)} tries and a median of "
            f"{statistics.median(run.seconds for run in runs):.1f} s, such as {runs[0].text!r}"
        )
        every += runs
    met = [
        judge("the most characters left", max(len(run.text) for run in every), at_most=45),
        judge("the most tries", max(run.tries for run in every), at_most=58),
        judge("the most seconds", max(run.seconds for run in every), at_most=5),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
