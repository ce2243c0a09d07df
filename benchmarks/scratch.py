"""The benchmarks' shared tools: a throwaway workspace cut off from the site, and timers."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import plain
from cards import generate

REPOSITORY = Path(__file__).resolve().parents[1]
TRIVIAL_DAY = """\
def parse(text): return text.split()
def part1(words): return len(words)
part2 = part1
"""


class Scratch(NamedTuple):
    """A throwaway workspace, and the environment for the commands that run in it."""

    root: Path
    environment: dict[str, str]

    def write(self, name: str, text: str) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def add_day_4(self, *variants: str) -> str:
        """Copy in the repository's day 4 with a generated input, and return that input."""
        for name in ("day04.py", "day04.toml", *variants):
            source = REPOSITORY / "days/y2023" / name
            self.write(f"days/y2023/{name}", source.read_text(encoding="utf-8"))
        text = generate()
        self.write("inputs/2023/day04.txt", text + "\n")
        return text

    def accept_day_4(self) -> tuple[str, str]:
        """Store the plain approach's answers as the accepted ones, and return them."""
        matches = plain.parse(generate())
        first, second = str(plain.part1(matches)), str(plain.part2(matches))
        self.write("inputs/2023/day04.toml", f"part1 = {first}\npart2 = {second}\n")
        return first, second

    def add_trivial_days(self, count: int) -> None:
        """Add days that take no time. Each has an example and an input, with both answers."""
        for number in range(count):
            name = f"{2015 + number // 25}/day{number % 25 + 1:02}"
            self.write(f"days/y{name}.py", TRIVIAL_DAY)
            self.write(f"days/y{name}.toml", '[[example]]\ninput = "a b"\npart1 = 2\npart2 = 2\n')
            self.write(f"inputs/{name}.txt", "a b c\n")
            self.write(f"inputs/{name}.toml", "part1 = 3\npart2 = 3\n")

    def time(self, program: str, *arguments: str) -> tuple[float, str]:
        """Run a program, and return the seconds that its whole process took and its output."""
        command = [script(program), *arguments]
        start = time.perf_counter()
        done = subprocess.run(
            command, cwd=self.root, env=self.environment, capture_output=True, check=True
        )
        return time.perf_counter() - start, done.stdout.decode()


def in_turns(rounds: int, *calls: Callable[[], tuple[float, str]]) -> list[float]:
    """Return each call's median seconds after a warm-up. They take turns, to share the noise."""
    laps = [[call()[0] for call in calls] for _ in range(1 + rounds)]
    return [median(times) for times in zip(*laps[1:], strict=True)]


def script(name: str) -> str:
    """Return the path of a program installed beside this Python. `name` may be a whole path."""
    path = shutil.which(name, path=sysconfig.get_path("scripts"))
    if path is None:
        raise SystemExit(f"{name} is not installed beside this Python.")
    return path


@contextmanager
def scratch() -> Iterator[Scratch]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("AOC", "PYTHON")) and not name.lower().endswith("_proxy")
    }
    with tempfile.TemporaryDirectory() as folder:
        dead_end = "http://127.0.0.1:9"
        sealed = {"AOCD_DIR": f"{folder}/aocd", "http_proxy": dead_end, "https_proxy": dead_end}
        yield Scratch(Path(folder), kept | sealed | {"PYTHONUTF8": "1"})


def judge(what: str, value: float, *, at_most: float | None = None, at_least: float = 0) -> bool:
    """Print a figure beside its goal, and return whether it meets it."""
    met = value >= at_least and (at_most is None or value <= at_most)
    goal = f"at least {at_least:g}" if at_most is None else f"at most {at_most:g}"
    print(f"{what}: {value:.2f} (goal: {goal}{'' if met else ', MISSED'})")
    return met
