"""The `aoc example` command, and all that writes to an examples file."""
