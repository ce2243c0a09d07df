"""The `aoc shrink` command."""
