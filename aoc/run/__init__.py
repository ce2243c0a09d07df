"""The `aoc run` command."""
