"""Writing into a user's README, for `aoc status --readme` and `aoc bench --readme`."""
