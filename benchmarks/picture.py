"""The script that draws the README's pictures: real output, a calendar and a simulation."""

import io
import re
from random import Random

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text
from scratch import REPOSITORY, scratch

from aoc.status.picture import CalendarPicture, Tile

TITLES = (
    "Parcel Scale, Sleigh Bells, Tangled Lights, Chimney Sweep, Reindeer Relay, Cocoa Pipeline, "
    "Snow Drift, Wrapping Robots, Gingerbread Maze, Stocking Sort, Aurora Signals"
)


SNOW = """
from random import Random
from aoc import show

def part1(text):
    random, width, height = Random(3), 96, 36
    scene = {(height, x): "#" for x in range(width)}
    for middle, size in ((16, 20), (48, 28), (79, 16)):
        for row in range(size):
            half = row // 2 - row // 6
            scene |= {(height - size - 2 + row, middle + x): "*" for x in range(-half, half + 1)}
        scene |= {(height - 2, middle): "|", (height - 1, middle): "|"}
        scene[height - size - 3, middle] = "o"
    for point in random.sample([p for p, cell in scene.items() if cell == "*"], 28):
        scene[point] = random.choice("@O~")
    flakes = []
    for step in range(170):
        flakes += [(0, random.randrange(width)) for _ in range(3 * (step < 125))]
        falling = []
        for row, x in flakes:
            ways = [(row + 1, x + dx) for dx in (random.choice((-1, 0, 0, 1)), 0, -1, 1)]
            free = [way for way in ways if way not in scene and 0 <= way[1] < width]
            falling += free[:1]
            if not free:
                scene[row, x] = "#"
        flakes = falling
        show(scene | dict.fromkeys(flakes, "#"), step)
    return len(scene)
"""


def draw_simulation() -> None:
    with scratch() as place:
        place.write("days/y2024/day01.py", SNOW)
        place.write("inputs/2024/day01.txt", "1")
        place.time("aoc", "view", "1", "--gif", str(REPOSITORY / "docs/simulation.gif"))


def draw_calendar() -> None:
    random = Random(6)
    tiles = [
        Tile(
            day=day,
            title=title,
            stars=1 if day == 11 else 2,
            part1_seconds=day * random.randrange(100, 200),
            part2_seconds=day * random.randrange(250, 600),
            run_ns=round(day * 10 ** random.uniform(5.3, 7)),
        )
        for day, title in enumerate(TITLES.split(", "), start=1)
    ]
    CalendarPicture(REPOSITORY / "docs/progress.svg", 2025).draw([*tiles, Tile(12)])


def draw_output() -> None:
    console = Console(file=io.StringIO(), record=True, width=72, force_terminal=True)
    with scratch() as place:
        place.add_day_4("day04_fast.py", "day04_rounds.py")
        place.accept_day_4()
        place.environment["FORCE_COLOR"] = "1"
        for arguments in (["run", "4"], ["bench", "4"]):
            console.print(Text(f"$ aoc {' '.join(arguments)}", "bold"))
            console.print(Text.from_ansi(place.time("aoc", *arguments)[1].rstrip() + "\n"))
    picture = console.export_svg(title="aoc", theme=MONOKAI, unique_id="aoc")
    # Without rich's web fonts, which a README may not load.
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.S)
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    (REPOSITORY / "docs/output.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    draw_output()
    draw_calendar()
    draw_simulation()
