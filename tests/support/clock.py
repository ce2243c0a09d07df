"""A clock that skips its sleeps, shared between processes through a file."""

import time
from datetime import datetime
from pathlib import Path

from aoc.core.puzzle import Clock


class SharedClock(Clock):
    """Runs at the real rate. Each line of its file is a jump, in seconds."""

    def __init__(self, path, skips_sleep=True):
        self.path, self.skips_sleep = Path(path), skips_sleep
        self.path.touch()

    def now(self):
        return time.time() + sum(map(float, self.path.read_text().split()))

    def sleep(self, seconds):
        if self.skips_sleep:
            self.advance(seconds)
        else:
            time.sleep(seconds)

    def advance(self, seconds):
        with self.path.open("a") as file:
            file.write(f"{seconds!r}\n")

    def set(self, utc):
        self.advance(datetime.fromisoformat(utc + "Z").timestamp() - self.now())
