"""An even gap between requests, shared by all of the user's processes."""

from pathlib import Path

from aoc.puzzles.clock import Clock
from aoc.storage import records

GAP = 1.0
_LONGEST_QUEUE = 10.0


def wait_for_turn(path: Path, clock: Clock) -> None:
    """Book the next free moment in the record at `path`, and sleep until it."""
    with records.locked(path):
        last = records.load_cache(path, lambda record: records.expect_number(record["last"])) or 0
        now = clock.now()
        # A booking far ahead means that the clock was set back.
        turn = max(now, last + GAP) if last < now + _LONGEST_QUEUE else now + GAP
        records.save(path, {"last": turn})
    if turn > now:
        clock.sleep(turn - now)
