"""Which cases a run takes: named inputs, several inputs, one example, and doubtful examples."""

import pytest

from support.standin import User as Player
from support.user import EXAMPLES, SOLUTION

TEXT = "10\n20\n30"
HANGS = "def part1(text):\n    while text == 'x': pass\n    return 60"


@pytest.fixture
def joe(user):
    user.day(examples=None, text=TEXT)
    user.write("inputs/2024/day05_joe.txt", "1\n2")
    user.write("inputs/2024/day05_joe.toml", "part1 = 3")


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setattr("aoc.engine.options.UNVERIFIED_TIMEOUT", 1)


def cases(user, *flags, **options):
    return user.aoc("run", 5, "-p1", "--json", *flags, **options).rows("case", "status")


def test_named_inputs_run_when_asked_for_and_are_never_submitted(user, site, joe):
    own, named = ("input", "unchecked"), ("input joe", "correct")
    assert cases(user) == [own]
    assert cases(user, "--all-inputs") == [own, named]
    assert cases(user, "--input", "joe") == [named]
    assert cases(user, "--input", "inputs/2024/day05_joe.txt") == [("input", "correct")]
    assert "Did you mean `joe`?" in user.aoc("run", "--input", "jo").text
    assert "2024-day05-input_joe-part1 PASSED" in user.pytest("-v").out
    assert (user.aoc("submit").code, site.guesses) == (0, [(1, "60")])


def test_every_input_that_is_given_runs(user, joe):
    for name in ("a.txt", "more/a.txt", "more/b.txt", "more/notes.md"):
        user.write(name, "4")
    found = cases(user, "-i", "a.txt", "-i", "more", "-i", "joe", "-i", "-", stdin=b"5")
    labels = ["input a", "input a (2)", "input b", "input joe", "input stdin"]
    assert [label for label, _ in found] == labels


def test_a_changed_account_is_pointed_out_and_a_refresh_settles_it(user, site):
    user.day()
    user.aoc("submit")
    site.users["beef"] = Player(7, "other")
    site.story(2024, 5).input = "1\n2\n"
    user.env["AOC_SESSION"] = "beef"
    assert "is the input of tester" in user.aoc("run").text
    user.aoc("status", "--refresh")
    assert "is the input of tester, but you are logged in as other" in user.aoc("run").text
    user.aoc("fetch", "--refresh")
    ran = user.aoc("run", "--no-examples")
    assert not any(words in ran.text for words in ("--refresh", "tester", "✓"))


def test_one_example(user):
    user.day(examples=EXAMPLES * 2, text=TEXT)
    assert cases(user, "--example", 2) == [("example 2", "correct")]
    ran = user.aoc("run", "--example", 3)
    assert (ran.code, "has 2 examples" in ran.text) == (2, True)


@pytest.mark.parametrize("code", [HANGS, "def part1(text): return 60 // (text != 'x')"])
def test_an_example_with_no_answer_fails_nothing(user, site, short_limit, code):
    user.day(code, '[[example]]\ninput = "x"\npart1 = ""')
    ran = user.aoc("run", "-p1")
    assert (ran.code, "✗" in ran.out, " 60 " in ran.text) == (0, False, True)
    assert (user.aoc("submit").code, site.guesses) == (0, [(1, "60")])


def test_an_empty_answer_is_one_that_is_not_known_yet(user):
    user.day(examples=EXAMPLES.replace("24", '""'), text=TEXT)
    user.write("inputs/2024/day05.toml", 'part1 = 60\npart2 = ""')
    ran = user.aoc("run", "--json")
    assert (ran.code, ran.rows("status")) == (0, ["correct", "correct", "unchecked"])


def test_a_guessed_example_cannot_block_the_input(user, short_limit):
    user.day(HANGS, '[[example]]\ninput = "x"\npart1 = "word"\nguessed = true', TEXT)
    ran = user.aoc("run", "--json", "-p1")
    assert (ran.code, ran.rows("status")) == (0, ["timeout", "unchecked"])
    assert "the guess may be what is wrong" in ran.text
    assert "`aoc example 2024/5 --confirm 1`" in ran.text


def test_a_guess_is_not_blamed_for_what_it_cannot_have_caused(user):
    blame = "the guess may be what is wrong"
    user.day(examples=EXAMPLES + "guessed = true", text=TEXT)
    user.day("def part1(text): return 0", None, name="2024/day05_bad")
    assert blame not in user.aoc("run", "--variant", "bad").text
    user.day("def part1(text): return 1 // 0", None)
    assert blame not in user.aoc("run").text
    assert blame not in user.pytest("-k", "not bad").out
    user.day("def part1(text): return 1 // (len(text) > 5)", None)
    assert blame in user.aoc("run").text


def test_an_answer_that_the_ledger_rules_out_is_marked(user, site):
    for guess in (100, 20):
        user.aoc("submit", "2024/5", "--answer", guess, "--wait")
    user.day("def part1(text): return 150", "")
    ran = user.aoc("run", "-p1")
    assert (ran.code, "150 ✗ too high" in ran.out) == (0, True)
    assert "above 20 and below 100" in ran.text
    for value, verdict in ((150, "too_high"), (3, "too_low"), (50, None)):
        user.day(f"def part1(text): return {value}", "")
        rows = user.aoc("run", "-p1", "--json").rows("status", "ruled_out")
        assert rows == [("unchecked", verdict)]
    user.day("def part1(text): return 150", "")
    assert user.aoc("run", "-p1", "--json", "-i", user.write("x", "1")).rows("ruled_out") == [None]


def test_a_solutions_file_stands_for_its_day_from_anywhere(user):
    user.day()
    path = user.day(SOLUTION, name="2024/day05_fast")
    user.leave_workspace()
    assert user.aoc("run", path, "--json", "-p1").rows("day", "variant") == [(5, "fast")]


def test_an_enormous_answer_is_shortened_and_held_back(user, site):
    user.day("def part1(text): return 10**100_000", "")
    assert len(user.aoc("run").out) < 1000
    held = user.aoc("submit")
    assert (held.code, site.guesses, "--force" in held.text) == (1, [], True)
    assert len(user.aoc("submit", "--force").text) < 1000
    assert len(site.guesses) == 1


def test_pytest_obeys_no_escape_code_in_an_answer(user):
    user.day("def part1(text): return '\\x1b[2J'")
    assert "got \\x1b[2J" in user.pytest().out


def test_a_slow_import_does_not_use_up_a_guesss_short_limit(user, short_limit):
    user.day(SOLUTION + "\n    import time; time.sleep(1.2)", EXAMPLES + "guessed = true")
    assert user.aoc("run", "--json", "-p1").rows("status") == ["correct"]


def test_a_day_gets_its_case_from_aocd_and_has_no_arguments(user, site):
    user.day(
        "import sys\nfrom aocd import data\ndef part1(t): return data[0] + str(len(sys.argv))",
        "",
    )
    assert user.aoc("run", "--json", "-p1").rows("answer") == ["11"]


def test_a_shrunk_input_that_never_ends_blocks_nothing(user, short_limit):
    user.day(HANGS, "", TEXT)
    user.write("inputs/2024/day05_shrunk.txt", "x")
    user.write("inputs/2024/day05_shrunk.toml", "only_part = 1")
    ran = user.aoc("run", "--json", "-p1")
    assert (ran.code, ran.rows("status")) == (0, ["timeout", "unchecked"])
    assert "delete inputs/2024/day05_shrunk.txt" in ran.text


def test_bench_gives_a_guessed_example_the_short_limit_too(user, short_limit):
    user.day(HANGS, '[[example]]\ninput = "x"\npart1 = 1\nguessed = true', TEXT)
    assert user.aoc("bench", "--budget", 0, "--json").rows("status") == ["measured"]


def test_a_guessed_example_that_takes_a_few_seconds_is_judged(user):
    code = "import time\ndef part1(text): time.sleep(3.2); return 8"
    user.day(code, EXAMPLES + "guessed = true")
    ran = user.aoc("run", "-p1", "--json")
    assert (ran.code, ran.rows("status")) == (1, ["wrong"])


def test_a_file_that_is_no_days_has_no_stored_inputs(user):
    user.write("t.py", "print('Part 1:', len(open(0).read().split()))")
    user.write("in.txt", "a b c")
    ran = user.aoc("run", "t.py", "--input", "in.txt", "--all-inputs", "-p1", "--json")
    assert (ran.code, ran.rows("year", "answer")) == (0, [(None, "3")])
    assert "t.py is no day's solution" in ran.err
