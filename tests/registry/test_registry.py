"""Finding days: names, years, plugins and the protocol."""

import os

import pytest

from aoc.registry.registry import Registry
from aoc.workspace.layout import Layout
from support.user import SOLUTION


def chosen(user, *arguments):
    return sorted(set(user.aoc("run", "--json", *arguments).rows("year", "day")))


def install_plugin(user):
    packages = user.home / "packages"
    user.write(packages / "friend-1.dist-info/METADATA", "Name: friend\nVersion: 1\n")
    user.write(
        packages / "friend-1.dist-info/entry_points.txt",
        "[aoc.days]\nfriend = friend_lib.days\nbroken = nowhere\n",
    )
    user.write(packages / "friend_lib/__init__.py", "")
    user.write(packages / "friend_lib/days/helper.py", "WHO = 'friend'")
    user.write(
        packages / "friend_lib/days/y2022/day07.py",
        "from ..helper import WHO\ndef part1(text): return WHO + text",
    )
    user.env["PYTHONPATH"] = str(packages)


def test_listing_imports_nothing(user):
    for name in ("day05", "day05_fast", "helper", "day05_fast.orig"):
        user.write(f"days/y2024/{name}.py", "raise SystemExit")
    registry = Registry([(Layout(user.root), None)])
    [puzzle] = registry.puzzles
    assert [module.variant for module in registry.solutions(puzzle)] == [None, "fast"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("", "has no `part1`"),
        ("def part_one(d): pass", "has `part_one` but no `part1`. Rename it"),
        ("def part1(d): pass\ndef part_2(d): pass", "has `part_2` but no `part2`"),
        ("def part1(): pass", "cannot be called with one argument"),
        ("def part1(a, b): pass", "`part1(a, b)`"),
        ("def part1(d, *, steps): pass", "give any other parameter a default"),
        ("import functools\n@functools.cache\ndef part1(): pass", "one argument"),
        ("def parse(): pass\ndef part1(d): pass", "def parse(text)"),
        ("part1 = 3", "not a function"),
        ("async def part1(d): pass", "without `async`"),
        ("def part1(d) pass", "SyntaxError"),
        ("from days.nothing import x", "from days.grid import"),
        ("import os; os._exit(1)", "crashed"),
    ],
)
def test_a_module_that_is_no_day_is_one_error_row_with_the_file_and_the_fix(user, code, words):
    user.day(code, text="1")
    ran = user.aoc("run", 5, "--json")
    [(case, part, status, error)] = ran.rows("case", "part", "status", "error")
    assert (ran.code, case, part, status) == (1, None, None, "error")
    assert "day05.py" in error
    assert words in error


@pytest.mark.parametrize(
    "name",
    [
        "y2024/day4.py",
        "day04.py",
        "2024/day04.py",
        "y2024/Day04.py",
        "y2024/day_04.py",
        "y24/day04.py",
    ],
)
def test_a_near_miss_is_named_with_its_fix(user, name):
    user.write(f"days/{name}", SOLUTION)
    ran = user.aoc("run", "2024/4")
    assert ran.code == 2
    assert (
        f"days/{name} is not picked up under that name: rename it to days/y2024/day04.py"
        in ran.text
    )


def test_misnamed_examples_are_pointed_out(user):
    user.day(examples=None)
    user.write("days/y2024/day5.toml", "")
    assert "rename it to days/y2024/day05.toml" in user.aoc("run").text


def test_no_day_means_the_one_saved_last(user):
    for age, name in enumerate(["2022/day07", "2024/day05", "2024/day06"]):
        os.utime(user.day(name=name), (1000 - age, 1000 - age))
    assert user.aoc("run").out.startswith("2022 day 7")
    assert chosen(user, "--year", 2024) == [(2024, 5)]


def test_the_year_comes_from_the_first_that_names_one(user):
    for year in range(2016, 2022):
        user.day(name=f"{year}/day01")
    assert chosen(user, 1) == [(2021, 1)]
    user.write("pyproject.toml", "[tool.aoc]\nyear = 2020")
    assert chosen(user, "01") == [(2020, 1)]
    user.cwd = user.root / "days/y2019"
    assert chosen(user, 1) == [(2019, 1)]
    user.env["AOC_YEAR"] = "2018"
    assert chosen(user, 1) == [(2018, 1)]
    assert chosen(user, 1, "--year", 2017) == [(2017, 1)]
    assert chosen(user, "2016/1", "--year", 2017) == [(2016, 1)]


@pytest.mark.parametrize(
    ("now", "year"), [("2026-12-01T04:59:00", 2025), ("2026-12-01T05:00:01", 2026)]
)
def test_with_no_year_folder_the_year_is_the_latest_event(user, now, year):
    user.clock.set(now)
    assert f"{year} day 1 is not written" in user.aoc("run", 1).err


def test_a_future_puzzle_is_locked_not_unknown(user, site):
    ran = user.aoc("run", "2031/4")
    assert (ran.code, site.requests) == (3, [])
    assert "unlocks in" in ran.err


def test_an_events_length_can_be_overridden(user):
    user.day(name="2025/day20")
    assert user.aoc("run", "2025/20").code == 2
    user.write("pyproject.toml", "[tool.aoc]\nevent_days = { 2025 = 25 }")
    assert user.aoc("run", "2025/20").code == 0


def test_a_plugin_runs_on_your_input_only_when_asked_for(user):
    install_plugin(user)
    user.write("inputs/2022/day07.txt", "!")
    asked = user.finish(user.start("run", "2022/7", "--plugin", "friend", "--json", "-p1"))
    assert asked.rows("answer") == ["friend!"]
    assert user.finish(user.start("run", "2022/7")).code == 2
    assert "not a package" in user.finish(user.start("run", 1, "--plugin", "broken")).err


def test_the_bundled_days_answer_only_outside_a_workspace(user):
    assert user.aoc("run", "2023/4").code == 2
    assert user.aoc("run", "2023/4", "--plugin", "aoc-runner").code == 0
    assert "Did you mean `aoc-runner`?" in user.aoc("run", 4, "--plugin", "aoc_runner").err
    user.leave_workspace()
    assert user.aoc("run", 4, "--json").rows("year", "answer") == [(2023, "13"), (2023, "30")]


def test_outside_a_workspace_nothing_is_written_to_the_current_folder(user, site):
    user.leave_workspace()
    site.story(2023, 4).input = "Card 1: 1 | 2\n"
    assert user.aoc("run", 4, "--json", "--no-examples").rows("answer") == ["0", "1"]
    assert list(user.cwd.iterdir()) == []
