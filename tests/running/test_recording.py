"""Rechecking without the site: --record, --strict, AOC_INPUTS and aocd's cache."""

import pytest

from support.user import EXAMPLES, SOLUTION

TEXT = "10\n20\n30"
ANSWERS = "inputs/2024/day05.toml"


def statuses(user, *flags):
    return user.aoc("run", "--json", "--no-examples", *flags).rows("status", "recorded")


def test_recorded_answers_catch_a_change_but_are_no_stars(user):
    user.day(text=TEXT)
    user.write(ANSWERS, "# mine\npart1 = 60")
    assert "Recorded 1 answer" in user.aoc("run", "--record").text
    assert user.read(ANSWERS).startswith("# mine\npart1 = 60\n")
    assert statuses(user) == [("correct", False), ("correct", True)]
    assert "6000 ✓ as recorded" in user.aoc("run").out
    assert user.aoc("status", "--json").json["years"][0]["stars"] == 1
    user.day(SOLUTION.replace("math.prod", "len"), "")
    changed = user.aoc("run", "--record")
    assert (changed.code, "got 3, recorded 6000" in changed.text) == (1, True)


def test_a_recorded_answer_holds_no_guess_back_and_yields_to_the_sites(user, site):
    user.day("def part1(text): return 1\ndef part2(text): return 2", "")
    user.aoc("run", "--record")
    user.day()
    assert (user.aoc("submit").code, site.guesses) == (0, [(1, "60")])
    assert statuses(user) == [("correct", False), ("wrong", True)]
    site.user.stars[2024, 5] = 2
    user.aoc("fetch")
    assert statuses(user) == [("correct", False)] * 2


def test_what_is_known_to_be_doubtful_is_not_recorded(user):
    user.day(examples=EXAMPLES.replace("24", "25"), text=TEXT)
    assert "part 2 was not recorded" in user.aoc("run", "--record").text
    assert statuses(user) == [("correct", True), ("unchecked", False)]
    before = user.read(ANSWERS)
    user.write("inputs/2024/day05.txt", "1")
    assert (user.aoc("run", "--record", "-p1").code, user.read(ANSWERS)) == (2, before)


@pytest.mark.parametrize(
    ("code", "text", "answers", "why"),
    [
        (SOLUTION, TEXT, "part1 = 60\npart2 = 6000", None),
        (SOLUTION, None, "part1 = 60\npart2 = 6000", "it has no input"),
        (SOLUTION, TEXT, "part1 = 60", "part 2 was not checked: it has no expected answer"),
        (SOLUTION + "\n    del part2", TEXT, "part1 = 60\npart2 = 6000", "it gives no answer"),
    ],
)
def test_strict_fails_what_was_not_checked(user, code, text, answers, why):
    user.day(code, "", text)
    user.write(ANSWERS, answers)
    assert user.aoc("run", "--all").code == 0
    ran = user.aoc("run", "--all", "--strict")
    assert (ran.code, (why or "1 day") in ran.text) == (1 if why else 0, True)


def test_inputs_may_be_in_a_private_checkout(user):
    user.day()
    user.write(user.home / "private/2024/day05.txt", TEXT)
    user.write(user.home / "private/2024/day05.toml", "part1 = 60\npart2 = 6000")
    user.env["AOC_INPUTS"] = str(user.home / "private")
    assert user.aoc("run", "--strict").code == 0
    assert "4 passed" in user.pytest().out
    assert not [*user.root.glob("inputs"), *user.home.glob("private/.gitignore")]


def test_aocds_accepted_answers_hold_for_its_text_only(user):
    user.day(text=TEXT)
    user.write(user.aocd / "github.me.1/2024_05_input.txt", TEXT + "\n")
    user.write(user.aocd / "github.me.1/2024_05a_answer.txt", "61")
    assert statuses(user) == [("wrong", False), ("unchecked", False)]
    user.write("inputs/2024/day05.txt", "1")
    assert statuses(user) == [("unchecked", False)] * 2


def test_a_named_inputs_answers_are_recorded_beside_it_however_it_is_given(user):
    user.day(text=TEXT)
    user.write(ANSWERS, "part1 = 60")
    path = user.write("inputs/2024/day05_joe.txt", "1\n2")
    user.aoc("run", "--input", path, "--record")
    assert user.read(ANSWERS) == "part1 = 60"
    assert statuses(user, "--input", "joe") == [("correct", True)] * 2


@pytest.mark.parametrize("flags", [["--example", 1], ["--examples"]])
def test_a_contradiction_names_the_flag_that_was_given(user, flags):
    user.day("part1 = len")
    assert f"{flags[0]} and --strict contradict" in user.aoc("run", 5, *flags, "--strict").text
