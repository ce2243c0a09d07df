"""A source file means the same in every encoding that the tool reads."""

import pytest


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_script_may_import_relatively(user, encoding):
    user.write(
        "pyproject.toml",
        """
        [tool.aoc]
        year = 2024
        solutions = "puzzles/day{day:02}.py"
        inputs = "puzzles/day{day:02}.txt"
        """,
    )
    script = "from .helper import BASE\nprint('Part 1:', BASE + int(input()))\n"
    user.write("puzzles/day05.py", script.encode(encoding))
    user.write("puzzles/helper.py", "BASE = 40".encode(encoding))
    user.write("puzzles/day05.txt", "2\n")
    assert user.aoc("run", 5, "-p1", "--json").rows("answer") == ["42"]
