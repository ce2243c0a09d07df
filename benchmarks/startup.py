"""The whole `aoc run 4` process against aocd's own runner: same solution, same cached input."""

import json
import sys
from statistics import median

from scratch import judge, scratch

ROUNDS = 30
TOKEN, ACCOUNT = "0123abcd", "github.nobody.1"
AOCD_PLUGIN = """
from days.y2023 import day04

def solve(year, day, data):
    matches = day04.parse(data)
    return day04.part1(matches), day04.part2(matches)
"""
PAGE = "<title>Day 4 - Advent of Code 2023</title><article><h2>--- Day 4: Scratchcards ---</h2>"


def main() -> bool:
    with scratch() as place:
        text = place.add_day_4()
        first, second = place.accept_day_4()
        for name, content in {
            "token": TOKEN,
            "token2id.json": json.dumps({TOKEN: ACCOUNT}),
            f"{ACCOUNT}/2023_04_input.txt": text,
            f"{ACCOUNT}/2023_04a_answer.txt": first,
            f"{ACCOUNT}/2023_04b_answer.txt": second,
            f"{ACCOUNT}/2023_04_prose.2.html": PAGE,
        }.items():
            place.write(f"aocd/{name}", content)
        place.write("rival.py", AOCD_PLUGIN)
        place.write("rival-1.dist-info/METADATA", "Name: rival\nVersion: 1\n")
        place.write(
            "rival-1.dist-info/entry_points.txt", "[adventofcode.user]\nrival = rival:solve\n"
        )
        place.environment["PYTHONPATH"] = str(place.root)

        commands = [("aoc", "run", "4"), ("aocd-runner", "-y", "2023", "-d", "4", "--no-submit")]
        times: list[list[float]] = [[], []]
        for _ in range(1 + ROUNDS):  # in turns, so that both meet the same noise
            for command, samples in zip(commands, times, strict=True):
                seconds, output = place.time(*command)
                assert first in output
                assert second in output
                samples.append(seconds)
    ours, theirs = (median(samples[1:]) for samples in times)
    print(f"aoc run 4: {ours * 1e3:.0f} ms; aocd's runner: {theirs * 1e3:.0f} ms")
    return judge("ratio", ours / theirs, at_most=0.45)


if __name__ == "__main__":
    sys.exit(not main())
