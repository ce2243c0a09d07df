"""The `aoc run` command. A package named `run` would hide the public function `aoc.run`."""
