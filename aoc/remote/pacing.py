"""An even gap between requests, shared by all of the user's processes."""

from pathlib import Path

from aoc import state
from aoc.clock import Clock

GAP = 1.0
_LONGEST_QUEUE = 10.0


def wait_for_turn(path: Path, clock: Clock) -> None:
    """Book the next free moment in the record at `path`, and sleep until it."""
    with state.locked(path):
        last = state.load_cache(path, lambda record: state.expect_number(record["last"])) or 0
        now = clock.now()
        # A booking far ahead means that the clock was set back.
        turn = max(now, last + GAP) if last < now + _LONGEST_QUEUE else now + GAP
        state.save(path, {"last": turn})
    if turn > now:
        clock.sleep(turn - now)
