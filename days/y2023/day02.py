"""Day 2: Cube Conundrum.

Both parts ask only for the most cubes of each colour that a game showed at once.
"""

import re
from typing import NamedTuple

GAME = re.compile(r"\s*game\s*([0-9]+)\s*:(.*)")
CUBES = re.compile(r"\s*([0-9]+)\s*(red|green|blue)\s*")


class Game(NamedTuple):
    """A game, with the most cubes of each colour that it showed at once."""

    id: int
    red: int
    green: int
    blue: int


def parse(text: str) -> list[Game]:
    lines = enumerate(text.split("\n"), start=1)
    return [parse_game(line, line_number) for line_number, line in lines if line.strip()]


def parse_game(line: str, line_number: int) -> Game:
    game = GAME.fullmatch(line.lower())
    counts = [CUBES.fullmatch(cubes) for cubes in re.split("[,;]", game[2])] if game else []
    if not game or not all(counts):
        raise ValueError(
            f"line {line_number} is not like 'Game 7: 2 red, 5 blue; 1 green': {line!r}"
        )
    most = {"red": 0, "green": 0, "blue": 0}
    for count, colour in (cubes.groups() for cubes in counts if cubes):
        most[colour] = max(most[colour], int(count))
    return Game(int(game[1]), **most)


def part1(games: list[Game], *, red: int = 12, green: int = 13, blue: int = 14) -> int:
    """Sum the ids of the games that a bag with these cubes allows."""
    return sum(
        game.id for game in games if game.red <= red and game.green <= green and game.blue <= blue
    )


def part2(games: list[Game]) -> int:
    return sum(game.red * game.green * game.blue for game in games)
