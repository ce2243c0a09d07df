"""Day 4 as most people write it, with no validation: what the other solutions are measured by."""


def parse(text: str) -> list[int]:
    matches = []
    for line in text.splitlines():
        winning, held = line.split(":")[1].split("|")
        matches.append(len(set(map(int, winning.split())) & set(map(int, held.split()))))
    return matches


def part1(matches: list[int]) -> int:
    return sum(1 << (count - 1) for count in matches if count)


def part2(matches: list[int]) -> int:
    copies = [1] * len(matches)
    for card, count in enumerate(matches):
        for won in range(card + 1, card + 1 + count):
            copies[won] += copies[card]
    return sum(copies)
