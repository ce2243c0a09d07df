"""The half of `aoc.show` that runs in the solution's Python. `aoc/view/` has the other half."""
