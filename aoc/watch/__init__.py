"""The `aoc watch` command."""
