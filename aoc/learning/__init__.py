"""Working out a day's settings from its accepted answers, for `aoc learn`."""
