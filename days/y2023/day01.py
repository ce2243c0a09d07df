"""Day 1: Trebuchet?!

Words may overlap, as in `oneight`, so digits are found by looking ahead, which consumes nothing.
"""  # noqa: D400 (the first line is the puzzle's title)

import re

WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
DIGITS = {str(value): value for value in range(10)}
SPELLED = {word: value for value, word in enumerate(WORDS, start=1)}


def parse(text: str) -> dict[int, str]:
    """Return the lines that are not blank, by line number."""
    lines = enumerate(text.split("\n"), start=1)
    return {line_number: line for line_number, line in lines if line.strip()}


def part1(lines: dict[int, str]) -> int:
    return calibration(lines, DIGITS)


def part2(lines: dict[int, str]) -> int:
    return calibration(lines, DIGITS | SPELLED)


def calibration(lines: dict[int, str], digits: dict[str, int]) -> int:
    """Sum the lines' values. A line's value is its first digit followed by its last."""
    digit = re.compile(f"(?=({'|'.join(digits)}))")
    total = 0
    for line_number, line in lines.items():
        found = digit.findall(line.lower())
        if not found:
            raise ValueError(f"line {line_number} has no digit: {line!r}")
        total += 10 * digits[found[0]] + digits[found[-1]]
    return total
