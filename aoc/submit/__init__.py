"""The `aoc submit` command."""
