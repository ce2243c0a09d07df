"""The cost of `show`, and of playing and drawing 20,000 frames of 150 by 150."""

import io
import json
import os
import random
import subprocess
import sys
import time
from contextlib import chdir, suppress
from pathlib import Path
from subprocess import DEVNULL

import psutil
from prompt_toolkit.application.current import set_app
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import DummyInput
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output
from scratch import Scratch, judge, scratch, script

from aoc.engine.cases import one_case
from aoc.engine.context import Context
from aoc.engine.pool import WorkerPool
from aoc.engine.results import Task
from aoc.engine.runner import Runner
from aoc.engine.selection import select_solution
from aoc.terminal.screen import Screen
from aoc.view.film import Film
from aoc.view.filming import Filming
from aoc.view.player import Player

FRAMES, CALLS, WINDOW = 20_000, 1_000_000, Size(rows=50, columns=160)
CARTS = f"""
import random
from aoc import show

def part1(text):
    random.seed(1)
    track = [random.choices("  -|+", k=150) for _ in range(150)]
    grid = [row.copy() for row in track]
    carts = [(random.randrange(150), random.randrange(150)) for _ in range(17)]
    for tick in range({FRAMES}):
        for row, column in carts:
            grid[row][column] = track[row][column]
        carts = [((r + n % 2) % 150, (c + 1 - n % 2) % 150) for n, (r, c) in enumerate(carts)]
        for row, column in carts:
            grid[row][column] = ">"
        show(grid, tick)
    return 1
"""
CALLING = f"""
from aoc import show

def part1(text):
    grid = [["."] * 150 for _ in range(150)]
    for _ in range({CALLS}):
        show(grid, "label")
    return 1
"""


def gif_costs(place: Scratch) -> tuple[float, int]:
    """Return the seconds that `aoc view --gif` takes, and the peak memory of all its processes."""
    command, peak, started = [script("aoc"), "view", "1", "--gif", "a.gif"], 0, time.perf_counter()
    child = psutil.Popen(command, cwd=place.root, env=place.environment, stdout=DEVNULL)
    while child.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (child, *child.children(True))))
        time.sleep(0.1)
    return time.perf_counter() - started, peak


def film_of(root: Path) -> Film:
    with chdir(root), Context(pool=WorkerPool(stdin=DEVNULL)) as context:
        [solution] = select_solution(context, "1", None, None).solutions
        with Filming(Runner(context), Task(solution, one_case(context, solution), 1)) as filming:
            filming.wait(Screen({"TERM": "dumb"}))
    assert len(filming.film) == FRAMES
    return filming.film


def slowest_drawing(film: Film, zoom: int | None) -> float:
    """Return the seconds of the slowest of 100 jumps and steps, up to the terminal's bytes."""
    player = Player(lambda: film, "", lambda: ("", False))
    player.viewport.zoom, times = zoom, []
    output = Vt100_Output(io.StringIO(), lambda: WINDOW, default_color_depth=ColorDepth.TRUE_COLOR)
    application = player.application(input=DummyInput(), output=output)
    with set_app(application):
        for index in random.Random(1).sample(range(1, FRAMES), 50):
            for each in (index, index - 1):
                started = time.perf_counter()
                player.go_to(each)
                application.render_counter += 1
                application.renderer.render(application, application.layout)
                times.append(time.perf_counter() - started)
    return max(times)


def nanoseconds_per_call(place: Scratch) -> float:
    """Return the cost of a call where nobody looks, with that of the loop around it."""
    command = [script("aoc"), "run", "2", "1", "--json"]
    place.write("days/y2024/day01.py", "def part1(text): return 1")
    done = subprocess.run(command, cwd=place.root, env=place.environment, capture_output=True)
    rows = json.loads(done.stdout)["results"]
    return (
        float(next(row["part_ns"] for row in rows if (row["day"], row["part"]) == (2, 1))) / CALLS
    )


def main() -> bool:
    with scratch() as place:
        for day, code in ((1, CARTS), (2, CALLING)):
            place.write(f"days/y2024/day0{day}.py", code)
            place.write(f"inputs/2024/day0{day}.txt", "1")
        os.environ.update(place.environment)
        (seconds, peak), film = gif_costs(place), film_of(place.root)
        size = (place.root / "a.gif").stat().st_size
        return all(
            [
                judge("running the part and writing its GIF, in s", seconds, at_most=10),
                judge("the GIF, in MB", size / 1e6, at_most=10),
                judge("the memory of all processes, in MB", peak / 1e6, at_most=250),
                judge(
                    "the slowest jump zoomed out, in ms",
                    1e3 * slowest_drawing(film, None),
                    at_most=50,
                ),
                judge(
                    "the slowest jump as text, in ms", 1e3 * slowest_drawing(film, 0), at_most=50
                ),
                judge(
                    "a call where nobody looks, in ns", nanoseconds_per_call(place), at_most=1000
                ),
            ]
        )


if __name__ == "__main__":
    sys.exit(not main())
