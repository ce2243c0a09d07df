"""Day 4: Scratchcards.

A real input has lines of one width, so `data[column::width]` is one character of every card. Read
as a big integer, that is a vector with a byte for each card, and a single `^` compares a number on
all cards at once. Any other layout goes to the readable parser.
"""

import re
from collections.abc import Sequence

from . import day04

# At most 255 winning numbers, since a card's matches are counted in one byte.
LINE = re.compile(rb"Card( +[0-9]+):((?: [ 0-9][0-9]){1,255}) \|(?: [ 0-9][0-9])+\n")
BLOCK = 1024  # cards at a time, so that the many strided passes stay in the CPU's cache


def parse(text: str) -> Sequence[int]:
    """Return the number of matches on each card."""
    data = text.encode("ascii", "replace") + b"\n"
    first = LINE.match(data)
    if not first or len(data) % first.end():
        return day04.parse(text)
    size = BLOCK * first.end()
    blocks = [parse_block(data[at : at + size], first) for at in range(0, len(data), size)]
    return b"".join(blocks) if all(blocks) else day04.parse(text)


def parse_block(data: bytes, first: re.Match[bytes]) -> bytes:
    """Return each card's matches, or nothing unless every line is laid out like the first."""
    width, colon, bar = first.end(), first.end(1), first.end(2) + 1
    cards = len(data) // width
    columns = [data[column::width] for column in range(width)]
    numbers = columns[colon + 1 : bar - 1] + columns[bar + 1 : -1]
    gaps, tens, units, ids = numbers[0::3], numbers[1::3], numbers[2::3], columns[4:colon]
    fixed = (0, 1, 2, 3, colon, bar - 1, bar, width - 1)

    ones = int.from_bytes(b"\1" * cards, "big")
    # Bit 4 is set in a digit, and not in a space.
    id_digits = [int.from_bytes(column, "big") >> 4 & ones for column in ids]
    if (
        any(columns[column] != first[0][column : column + 1] * cards for column in fixed)
        or gaps.count(b" " * cards) != len(gaps)
        or not b"".join([*units, ids[-1]]).isdigit()
        or b"".join(tens + ids).translate(None, b" 0123456789")
        or any(left & ~right for left, right in zip(id_digits, id_digits[1:]))  # a gap in an id
    ):
        return b""

    digit = ones * 0x0F  # the low bits of a digit are its value, and those of a space are 0
    values = [
        (int.from_bytes(ten, "big") & digit) * 10 + (int.from_bytes(unit, "big") & digit)
        for ten, unit in zip(tens, units)
    ]
    winning = len(first[2]) // 3
    return count_matches(values[:winning], values[winning:], ones).to_bytes(cards, "big")


def count_matches(winning: list[int], held: list[int], ones: int) -> int:
    """Count the matches of all cards at once, in a byte for each card.

    Values are below 128, so `(a ^ b) + 0x7F` has its top bit set just where they differ.
    """
    carry, top = ones * 0x7F, ones * 0x80
    matches = 0
    for place, number in enumerate(winning):
        missing = top
        for other in held:
            missing &= (number ^ other) + carry
        found = missing ^ top
        for other in winning[:place]:  # a number that is listed twice counts once
            found &= (number ^ other) + carry
        matches += found
    return matches >> 7


def part1(matches: Sequence[int]) -> int:
    return sum([matches.count(count) << (count - 1) for count in set(matches) if count])


def part2(matches: Sequence[int]) -> int:
    """Count the cards from the last one back.

    `totals[n]` is how many cards the last n originals end up as. A card ends up as itself and all
    that its prizes end up as: a difference of two totals.
    """
    total, totals = 0, [0]
    try:
        for count in reversed(matches):
            total += 1 + total - totals[~count]
            totals.append(total)
    except IndexError:  # a win past the last card, which the readable solution reports
        return day04.part2(list(matches))
    return total
