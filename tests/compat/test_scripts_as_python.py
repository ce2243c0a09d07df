"""Two properties of scripts, for seeded mixes of the ways to read, write and end."""

import re
import subprocess
import sys
from itertools import cycle
from random import Random

import pytest

from support.pythons import installed
from support.scripts import ENDINGS, READINGS, SETTINGS, WRITINGS, Script, contents

INPUT, EXAMPLE = "20 30", "3 4"


def scripts_for(seed, count):
    """By year and day, scripts in which every way occurs if `count` is None."""
    mixed = [Random(seed).sample(ways, len(ways)) for ways in (READINGS, WRITINGS, ENDINGS)]
    # pathlib has its own way to open a file in each Python, so that is never left out.
    readings = dict.fromkeys(["text = Path('HERE/input.txt').read_text()", *mixed[0][:count]])
    scripts = map(Script, readings, cycle(mixed[1]), cycle(mixed[2]))
    return {(2015 + n // 20, 1 + n % 20): script for n, script in enumerate(scripts)}


def by_python(python, script, root, text):
    here = script.write(root, 2015, 1, text)
    with (here / "input.txt").open() as stdin:
        done = subprocess.run([python, "main.py"], cwd=here, stdin=stdin, capture_output=True)
    assert done.returncode == 0, (script, done.stderr)
    return re.findall(r"Part \d: (\d+)", done.stdout.decode())


@pytest.mark.parametrize(
    ("seed", "count", "name", "no_fork"),
    [(1, None, None, ""), (2, 10, None, "1"), (3, 5, "pypy3", ""), (4, 10, "python3.9", "")],
)
def test_a_script_gives_what_python_gives_and_another_text_changes_no_file(
    user, tmp_path_factory, seed, count, name, no_fork
):
    python, scripts = installed(name) if name else sys.executable, scripts_for(seed, count)
    user.env |= {"AOC_PYTHON": python, "AOC_NO_FORK": no_fork}
    user.write("pyproject.toml", SETTINGS)
    for (year, day), script in scripts.items():
        script.write(user.root, year, day, INPUT)
        user.write(f".aoc/examples/{year}/day{day:02}.toml", f'[[example]]\ninput = "{EXAMPLE}"')
    before = contents(user.root), (user.home / "kept.txt").read_text()
    on_example = user.aoc("run", "--all", "--examples", "--json")
    assert (contents(user.root), (user.home / "kept.txt").read_text()) == before
    on_input = user.aoc("run", "--all", "--no-examples", "--json")
    for text, ran in ((EXAMPLE, on_example), (INPUT, on_input)):
        rows = ran.rows("year", "day", "answer", "error")
        for puzzle, script in scripts.items():
            expected = by_python(python, script, tmp_path_factory.mktemp("oracle") / "é", text)
            found = [row[2] or row[3] for row in rows if row[:2] == puzzle]
            assert found == expected, (script, text)
