"""Run, check, time and submit Advent of Code solutions.

The public Python surface is `aoc.__version__`, `aoc.protocol.Day` and `aoc.extract.guess`.
"""

__version__ = "1.0.0"
