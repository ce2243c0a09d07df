"""The stub of aocd that solutions import."""

import json

import pytest

from support.user import EXAMPLES

LIST_NAMES = """
import aocd, inspect, json
def own(module):
    members = vars(module).items()
    return [k for k, v in members if getattr(v, "__module__", 0) == module.__name__ and k[0] != "_"]
names = {name: own(getattr(aocd, name)) for name in ("exceptions", "get", "models", "post")}
for owner in (aocd.models.Puzzle, aocd.models.User):
    names[f"models.{owner.__name__}"] = [name for name in vars(owner) if name[0] != "_"]
print(json.dumps([*aocd.__all__, *(f"{k}.{name}" for k, v in names.items() for name in v)]))
"""
UNKNOWN_UNTIL_SOLVED = ("answer_a", "answer_b", "answers")


def answer(user, expression, imports="import aocd"):
    user.day(f"{imports}\ndef part1(text): return str({expression})", text="20 30")
    [(answer, error)] = user.aoc("run", 5, "-p1", "--no-examples", "--json").rows("answer", "error")
    return answer or error


def test_it_has_the_public_names_of_the_installed_aocd(user):
    names = json.loads(user.python("-c", LIST_NAMES).out)
    assert len(names) > 45
    names = [name for name in names if not name.endswith(UNKNOWN_UNTIL_SOLVED)]
    has = "import aocd, functools\nhas = lambda n: functools.reduce(look, n.split('.'), aocd)"
    has += "\nlook = lambda owner, name: getattr(owner, name, None)"
    assert answer(user, f"[name for name in {names} if has(name) is None]", has) == "[]"


@pytest.mark.parametrize(
    ("imports", "expression", "value"),
    [
        (
            "from aocd import *",
            "puzzle.examples[0]",
            "Example(input_data='2\\n3\\n4', answer_a='9'",
        ),
        ("from aocd import get_puzzle", "get_puzzle(year=2024, day=5).input_data", "20 30"),
        ("from aocd.models import Puzzle", "Puzzle(2024, 5).url", "https://adventofcode.com/2024/"),
        ("from aocd.get import current_day", "current_day()", "5"),
        ("from aocd.models import default_user", "repr(default_user().token)", "''"),
        ("from aocd.transforms import lines, numbers", "lines('a\\nb') + numbers('1 2')", "['a'"),
        ("import aocd", "issubclass(aocd.exceptions.DeadTokenError, aocd.AocdError)", "True"),
        ("import aocd", "aocd.puzzle.examples[1]", "Add one with `aoc example`"),
        ("import aocd", "aocd.get_puzzle(day=6).examples", "aocd was asked for 2024 day 6"),
    ],
)
def test_common_uses(user, site, imports, expression, value):
    assert value in answer(user, expression, imports)


def test_extra_holds_an_examples_parameters(user):
    code = "import aocd\ndef part1(text): return aocd.extra.get('steps', 50)"
    user.day(code, '[[example]]\ninput = "a"\npart1 = 6\nparams = { steps = 6 }', "b")
    assert user.aoc("run", 5, "-p1", "--json").rows("answer") == ["6", "50"]


def test_an_answer_printed_from_aocds_example_is_not_sent(user, site):
    (user.root / "days").rmdir()
    user.write("pyproject.toml", '[tool.aoc]\nsolutions = "{year}/{day}.py"')
    user.write(".aoc/examples/2024/day05.toml", EXAMPLES.replace("part1 = 9", ""))
    code = "from aocd import data, puzzle\nprint('Part 1:', len(puzzle.examples[0].input_data))"
    user.write("2024/5.py", code)
    assert "it took aocd's examples" in user.aoc("submit", 5).text
    assert site.guesses == []


def test_an_answer_returned_from_aocds_example_is_not_sent(user, site):
    code = "from aocd import puzzle\ndef part1(text): return len(puzzle.examples[0].input_data)"
    user.day(code, EXAMPLES.replace("part1 = 9", ""))
    assert "it took aocd's examples" in user.aoc("submit", 5).text
    assert site.guesses == []
