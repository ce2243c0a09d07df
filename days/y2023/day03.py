"""Day 3: Gear Ratios.

One look round each number finds the symbols that it touches, and both parts follow from that.
"""

import re
from typing import NamedTuple


class Number(NamedTuple):
    """A number in the schematic."""

    value: int
    symbols: dict[tuple[int, int], str]
    """The symbols that it touches, by row and column."""


def parse(text: str) -> list[Number]:
    rows = text.split("\n")
    for line_number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise ValueError(f"line {line_number} is {len(row)} wide, but line 1 is {len(rows[0])}")
    symbols = {
        (y, symbol.start()): symbol[0]
        for y, row in enumerate(rows)
        for symbol in re.finditer(r"[^.0-9]", row)
    }
    numbers = []
    for y, row in enumerate(rows):
        for digits in re.finditer(r"[0-9]+", row):
            columns = range(digits.start() - 1, digits.end() + 1)
            around = [(y + dy, x) for dy in (-1, 0, 1) for x in columns]
            numbers.append(
                Number(int(digits[0]), {at: symbols[at] for at in around if at in symbols})
            )
    return numbers


def part1(numbers: list[Number]) -> int:
    return sum(number.value for number in numbers if number.symbols)


def part2(numbers: list[Number]) -> int:
    """Sum the gears' ratios. A gear is a `*` that touches exactly two numbers."""
    touching: dict[tuple[int, int], list[int]] = {}
    for number in numbers:
        for place, symbol in number.symbols.items():
            if symbol == "*":
                touching.setdefault(place, []).append(number.value)
    return sum(values[0] * values[1] for values in touching.values() if len(values) == 2)
