"""Seeded inputs shaped like day 4's real ones: `python benchmarks/cards.py [CARDS [SEED]]`."""

import random
import sys

WINNING, HELD = 10, 25


def generate(cards: int = 200, seed: int = 4) -> str:
    """Return an input whose chains of wins end every 20 cards or so, to keep the answers small."""
    chance = random.Random(seed)
    id_width = max(3, len(str(cards)))
    lines = []
    chain_end = 0
    for card in range(1, cards + 1):
        if card > chain_end:
            chain_end = min(cards, card + chance.randint(12, 26))
        matches = min(chance.choice([*range(WINNING + 1), WINNING, WINNING]), chain_end - card)
        numbers = chance.sample(range(1, 100), WINNING + HELD - matches)
        winning, held = numbers[:WINNING], numbers[WINNING - matches :]
        chance.shuffle(winning)
        chance.shuffle(held)
        lines.append(f"Card {card:{id_width}}: {_row(winning)} | {_row(held)}")
    return "\n".join(lines)


def _row(numbers: list[int]) -> str:
    return " ".join(f"{number:2}" for number in numbers)


if __name__ == "__main__":
    print(generate(*map(int, sys.argv[1:])))
