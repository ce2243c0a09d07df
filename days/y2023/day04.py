"""Day 4: Scratchcards.

All that matters about a card is how many matches it has, so that is all that `parse` keeps.
"""

import re

CARD = re.compile(r"\s*(?i:card)\s*([0-9]+)\s*:([ 0-9\s]*)\|([ 0-9\s]*)")


def parse(text: str) -> list[int]:
    """Return the number of matches on each card."""
    matches = []
    for line_number, line in enumerate(text.split("\n"), start=1):
        if card := CARD.fullmatch(line):
            winning, held = card[2].split(), card[3].split()
            matches.append(len(set(map(int, winning)).intersection(map(int, held))))
        elif line.strip():
            raise ValueError(f"line {line_number} is not like 'Card 1: 41 48 | 83 86': {line!r}")
    return matches


def part1(matches: list[int]) -> int:
    """Sum the scores. The first match scores a point, and each further one doubles it."""
    return sum(1 << (count - 1) for count in matches if count)


def part2(matches: list[int]) -> int:
    """Count the cards in one pass: they only win later cards, so all copies are known in time."""
    copies = [1] * len(matches)
    for card, count in enumerate(matches):
        if card + count >= len(matches):
            raise ValueError(f"card {card + 1} wins cards past the last: is the input cut off?")
        for won in range(card + 1, card + 1 + count):
            copies[won] += copies[card]
    return sum(copies)
