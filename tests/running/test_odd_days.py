"""Days that do not fit the mould: skipped examples, manual days, parameters and `solve`."""

import pytest

from support.user import EXAMPLES, SOLUTION

ANSWERS = "part1 = 50\npart2 = 600"
MISFIT = '[[example]]\ninput = "1"\npart2 = 99\n'
SIZED = "def part1(text, size=5): return size * int(text.split()[0])"
SOLVE = """
    def parse(text):
        print("parsed")
        return [int(word) for word in text.split()]

    def solve(numbers):
        return %s
"""


def test_an_example_that_does_not_apply_is_skipped_everywhere(user):
    user.day(examples=EXAMPLES + MISFIT, text="20 30")
    assert "--skip" not in user.aoc("run", 5).text
    user.write("inputs/2024/day05.toml", ANSWERS)
    assert "`aoc example 2024/5 --skip 2`" in user.aoc("run", 5).text
    assert user.aoc("example", 5, "--skip", 2).code == 0
    ran = user.aoc("run", 5, "--strict")
    assert (ran.code, "Skipped: example 2" in ran.text) == (0, True)
    assert "4 passed, 1 skipped" in user.pytest().text
    assert user.aoc("bench", 5, "--budget", 0.01, "--json").rows("status") == ["measured"]
    assert user.aoc("run", 5, "--example", 2).code == 1
    user.aoc("example", 5, "--confirm", 2)
    assert user.read("days/y2024/day05.toml") == EXAMPLES + MISFIT


def test_a_skipped_example_holds_no_answer_back(user, site):
    user.day(examples=EXAMPLES + MISFIT.replace("part2", "skip = true\npart1"))
    assert user.aoc("submit", 5).code == 0


def test_the_flags_of_example_may_be_repeated(user):
    user.day(examples="")
    user.aoc("example", 5, "--add", "1,0,0,99", "--add", "b c", "--add", "0/2", "--add", "d e")
    listed = user.aoc("example", 5, "--drop", 2, "--drop", 4, "--json").json["examples"]
    assert [each["text"] for each in listed] == ["1,0,0,99", "0/2"]


def test_a_missing_file_is_not_added_as_text(user):
    user.day(examples="")
    assert user.aoc("example", 5, "--add", "sample.txt").code == 2


def test_a_manual_day_is_passed_over_unless_it_is_run_alone(user):
    user.day(text="20 30")
    user.write("inputs/2024/day05.toml", ANSWERS)
    user.day("def part1(text): raise EOFError", None, "x", "2024/day06")
    user.write("pyproject.toml", '[tool.aoc.days."2024/6"]\nmanual = true')
    for arguments in (["run", "--all", "--strict"], ["bench", "--all", "--budget", 0.01]):
        ran = user.aoc(*arguments)
        assert (ran.code, "`manual` is set: 2024/6" in ran.text) == (0, True)
    assert "4 passed, 1 skipped" in user.pytest().text
    assert user.aoc("run", 6, "--strict").code == 0
    assert user.aoc("run", 6).code == 1


def test_a_parameter_reaches_the_input_alone_and_its_answer_is_not_judged(user):
    user.day(SIZED, '[[example]]\ninput = "2"\npart1 = 10', "10")
    user.write("inputs/2024/day05.toml", "part1 = 50")
    ran = user.aoc("run", 5, "--part", 1, "--param", "size=7", "--json")
    assert ran.rows("answer", "status") == [("10", "correct"), ("70", "unchecked")]
    assert user.aoc("run", 5, "--param", "size=7", "--record").code == 2
    assert "--param sise does nothing" in user.aoc("run", 5, "--param", "sise=7").text


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_solve_gives_both_answers_from_one_parse(user, no_fork):
    user.env["AOC_NO_FORK"] = no_fork
    user.day(SOLVE % "sum(numbers), numbers[0] * numbers[1]", None, "20 30")
    ran = user.aoc("run", 5, "--json")
    assert ran.rows("answer", "timed") == [("50", "both"), ("600", "both")]
    assert ran.err.count("parsed") == 1


def test_solve_works_under_the_other_commands(user, site):
    user.day(SOLVE % "sum(numbers), __import__('math').prod(numbers)")
    assert [user.aoc("submit", 5).code for _ in range(2)] == [0, 0]
    assert "4 passed" in user.pytest().text
    [timings] = user.aoc("bench", 5, "--budget", 0.01, "--json").rows("timings")
    assert set(timings) == {"parse", "both"}


@pytest.mark.parametrize(
    ("code", "answers"),
    [
        (SOLVE % "sum(numbers)", ["50", None]),
        (SOLVE % "None", [None, None]),
        ("solve = lambda text: (1, 2)", ["1", "2"]),
        ("def solve(text): return 1, 2\npart1 = lambda text: 3", ["3", None]),
    ],
)
def test_what_solve_may_return_and_when_it_is_only_a_helper(user, code, answers):
    user.day(code, None, "20 30")
    assert user.aoc("run", 5, "--json").rows("answer") == answers


def test_a_setting_with_no_effect_gets_a_note(user):
    user.day()
    user.write("pyproject.toml", '[tool.aoc]\nboth = "main"\nignore = ["x"]')
    assert "no effect on the modules in days/: `ignore`, `both`" in user.aoc("run", 5).text


def test_a_day_without_a_docstring_takes_its_cached_pages_title(user, site):
    user.day()
    assert "Parcel Scale" not in user.aoc("run", 5, "--examples").text
    user.aoc("read", 5)
    assert "2024 day 5: Parcel Scale" in user.aoc("run", 5).text


def test_a_guessed_example_is_blamed_once_and_not_if_its_other_part_passes(user):
    guessed = EXAMPLES + "guessed = true\n"
    user.day(SOLUTION.replace("return ", "return -").replace("-[", "["), guessed)
    assert user.aoc("run", 5).text.count("guessed from the page") == 1
    user.day(SOLUTION.replace("return sum", "return -sum"), guessed)
    assert "guessed from the page" not in user.aoc("run", 5).text
