"""Day 4: Scratchcards.

The puzzle as it is told: whole cards, and part 2 played out round by round.
"""

from collections import Counter
from dataclasses import dataclass

from .day04 import CARD


@dataclass(frozen=True)
class Card:
    """A scratchcard, with both of its lists of numbers."""

    id: int
    winning: list[int]
    held: list[int]

    @property
    def matches(self) -> int:
        return len(set(self.winning) & set(self.held))


def parse(text: str) -> list[Card]:
    cards = []
    for line_number, line in enumerate(text.split("\n"), start=1):
        if card := CARD.fullmatch(line):
            winning, held = ([int(number) for number in side.split()] for side in card.group(2, 3))
            cards.append(Card(int(card[1]), winning, held))
        elif line.strip():
            raise ValueError(f"line {line_number} is not like 'Card 1: 41 48 | 83 86': {line!r}")
    return cards


def part1(cards: list[Card]) -> int:
    return sum(1 << (card.matches - 1) for card in cards if card.matches)


def part2(cards: list[Card]) -> int:
    """Scratch the pile; what it wins is the next pile. A pile counts copies, and lists none."""
    prizes = [range(place + 1, place + 1 + card.matches) for place, card in enumerate(cards)]
    pile = Counter(range(len(cards)))
    scratched = 0
    while pile:
        scratched += sum(pile.values())
        won: Counter[int] = Counter()
        for place, copies in pile.items():
            if prizes[place].stop > len(cards):
                raise ValueError(
                    f"card {place + 1} wins cards past the last: is the input cut off?"
                )
            for prize in prizes[place]:
                won[prize] += copies
        pile = won
    return scratched
