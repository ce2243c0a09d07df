"""The lead that `aoc bench 4` gives the fast variant, by the times that it ranks with."""

import json
import sys

from scratch import judge, scratch


def main() -> bool:
    with scratch() as place:
        place.add_day_4("day04_fast.py")
        rows = json.loads(place.time("aoc", "bench", "4", "--json")[1])["results"]
    times = {row["variant"]: row["counted_ns"] for row in rows}
    return judge("main / fast", times[None] / times["fast"], at_least=7)


if __name__ == "__main__":
    sys.exit(not main())
