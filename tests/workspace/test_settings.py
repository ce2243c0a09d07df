"""Files and settings that could be passed over in silence, and solutions that are not ours."""

import os
import sys

import pytest

from support.user import SOLUTION

PARSED_ELSEWHERE = """
    def parse_data(text): return [int(line) for line in text.split()]
    def part1(data): return {}
    if __name__ == "__main__": print(part1(parse_data(input())))
"""


def test_a_twin_under_another_name_is_mentioned_and_its_work_is_not_lost(user, site):
    os.utime(user.day(), (1000, 1000))
    user.write("days/y2024/day5.py", SOLUTION)
    for command in ("run", "status", "submit"):
        text = user.aoc(command).text
        assert "day5.py is not picked up: days/y2024/day05.py is used" in text
        assert "rename it" not in text
    assert site.guesses == []
    assert user.aoc("submit", "--force").code == 0


def test_new_follows_the_year_setting_before_there_are_days(user):
    (user.root / "days").rmdir()
    user.write("pyproject.toml", "[tool.aoc]\nyear = 2019")
    ran = user.aoc("new", 5)
    assert (ran.out.startswith("2019 day 5"), ran.err) == (True, "")


@pytest.mark.parametrize(("reply", "year"), [("\n", 2025), ("2019\n", 2019)])
def test_with_no_year_anywhere_new_asks(user, terminal, reply, year):
    user.leave_workspace()
    screen = terminal("new", 5)
    screen.wait_for("Which year? [2025]")
    screen.press(reply)
    assert screen.wait_for_exit() == 0
    assert (user.cwd / f"days/y{year}/day05.py").exists()


def test_an_examples_parameters_are_shown_and_declared(user, site):
    lines = "line\n" * 11
    site.story(2025, 8).part_one = (
        f"<pre><code>{lines}</code></pre>" + "<p><code>40</code></p>" * 30
    )
    ran = user.aoc("new", "2025/8")
    assert "with n_pairs=10" in ran.text
    assert "and 1 more line\n" in ran.out
    module = user.read("days/y2025/day08.py")
    user.write("days/y2025/day08.py", module.replace("return None", "return 4 * n_pairs"))
    assert user.aoc("run", "-e", "--json").rows("status") == ["correct"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs shell scripts")
def test_new_opens_the_puzzle_and_the_module(user):
    opener = user.write(user.home / "open it", '#!/bin/sh\necho "$@" >> opened')
    opener.chmod(0o755)
    user.env |= {"BROWSER": str(opener), "EDITOR": f"'{opener}' --wait"}
    assert user.finish(user.start("new", "2024/5", "--open")).code == 0
    assert user.read("opened").splitlines() == [
        "https://adventofcode.com/2024/day/5",
        f"--wait {user.root}/days/y2024/day05.py",
    ]


@pytest.mark.parametrize("line", ["from parse import parse", "import parse"])
def test_the_parse_package_is_not_our_hook(user, line):
    user.write(user.home / "lib/parse.py", "def parse(format, string): return [string]")
    user.env["PYTHONPATH"] = str(user.home / "lib")
    user.day(f"{line}\ndef part1(text): return text", None, "plain")
    assert user.aoc("run", "-p1", "--json").rows("answer") == ["plain"]


def test_a_parser_that_nothing_calls_is_pointed_out_and_holds_a_submit(user, site):
    user.day(PARSED_ELSEWHERE.format("len(data)"), "")
    assert "has `parse_data`, which nothing calls" in user.aoc("run").text
    assert (user.aoc("submit").code, site.guesses) == (1, [])
    user.day(PARSED_ELSEWHERE.format("sum(parse_data(data))"), "")
    assert "parse_data" not in user.aoc("run").text
    assert user.aoc("submit").code == 0


def test_an_aocd_plugin_runs_once_for_both_parts(user):
    user.write(user.home / "lib/theirs-1.dist-info/METADATA", "Name: theirs\nVersion: 1\n")
    user.write(
        user.home / "lib/theirs-1.dist-info/entry_points.txt",
        "[adventofcode.user]\ntheirs = theirs:solve\n",
    )
    user.write(
        user.home / "lib/theirs.py",
        "def solve(year, day, data):\n    print('called')\n"
        "    return year + day, data + open('input.txt').read()",
    )
    user.env["PYTHONPATH"] = str(user.home / "lib")
    user.write("inputs/2022/day07.txt", "x")
    for days in ("2022/7", "--all"):
        ran = user.finish(user.start("run", days, "--plugin", "theirs", "--json"))
        assert (ran.rows("answer"), ran.err.count("called")) == (["2029", "xx"], 1)


@pytest.mark.parametrize("flags", ["-y 2023 -d 4", "--years 2023", "-d4", "--no-submit"])
def test_aocds_flags_lead_to_its_runner(user, flags):
    ran = user.aoc(*flags.split())
    assert (ran.code, f"`aocd-runner {flags}`" in ran.text) == (2, True)


def test_help_groups_the_commands_and_imports_none(user):
    ran = user.python("-X", "importtime", "-m", "aoc", "--help")
    assert (
        ran.out.index("Solving a puzzle:")
        < ran.out.index("  watch  ")
        < ran.out.index("Afterwards:")
    )
    assert "aoc.engine.runner" not in ran.err


def test_another_projects_broken_settings_are_passed_over(user):
    (user.root / "days").rmdir()
    user.write("../pyproject.toml", "[project\nname = 'aoc'")
    assert user.aoc("run", "2023/4").code == 0


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("../pyproject.toml", "[tool.aoc]\nyear = "),
        ("pyproject.toml", "[project.scripts]\naoc = 'mine:main'\n[broken"),
    ],
)
def test_broken_settings_that_name_no_solutions_make_no_workspace(user, path, content):
    (user.root / "days").rmdir()
    user.write(path, content)
    assert user.aoc("run", "2023/4").code == 0


@pytest.mark.parametrize("line", ["solutions = 0", "solutions_ = '{year}/{day}.py'"])
def test_a_mistake_in_naming_the_solutions_is_reported_from_below(user, line):
    (user.root / "days").rmdir()
    user.write("../pyproject.toml", f"[tool.aoc]\n{line}")
    ran = user.aoc("run", "2023/4")
    assert (ran.code, "`solutions" in ran.err) == (2, True)


@pytest.mark.parametrize("command", ["run", "init"])
@pytest.mark.parametrize(
    ("content", "words"), [(b"[project", "not valid TOML"), (b"\0GITCRYPT\0x", "git-crypt")]
)
def test_a_workspaces_own_settings_are_never_passed_over(user, command, content, words):
    user.day()
    (user.root / "pyproject.toml").write_bytes(content)
    ran = user.aoc(command)
    assert (ran.code, words in ran.err) == (2, True)
