"""The `aoc init` command, which works out a repository's settings and runs none of its code."""
