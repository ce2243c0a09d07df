"""The `aoc bench` command."""
