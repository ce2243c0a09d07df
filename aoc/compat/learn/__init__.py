"""The `aoc learn` command, which works out a day's settings from its accepted answers."""
