"""`aoc shrink`, and what becomes of the input that it keeps."""

import sys

import pytest

from support.user import EXAMPLES

TEXT = "\n".join(map(str, range(1, 21)))
RIGHT = "def part1(text):\n    return sum(map(int, text.split()))\n"
BUGGY = "def part1(text):\n    return sum(int(n) for n in text.split() if n != '13')\n"
SCRIPT = "print('Part 1:', sum(map(int, open('input.txt'))))\n"
KEPT = "inputs/2024/day05_shrunk.txt"


def solution(*lines):
    body = ["numbers = list(map(int, text.split()))", *lines]
    return "def part1(text):\n" + "".join(f"    {line}\n" for line in body)


@pytest.fixture
def shrink(user):
    user.day(BUGGY, None, TEXT)
    user.write("theirs.py", SCRIPT)
    return lambda *flags: user.aoc("shrink", 5, "--against", "theirs.py", *flags)


def found(ran):
    return tuple(ran.json[key] for key in ("text", "part", "answer", "other_answer"))


def test_a_difference_is_kept_and_checked_until_it_is_fixed(user, shrink):
    ran = shrink("--json")
    assert (ran.code, found(ran)) == (1, ("13", 1, "0", "13"))
    assert (ran.json["path"], user.read(KEPT)) == (str(user.root / KEPT), "13\n")
    assert "theirs.py, which may be wrong too" in ran.text
    assert "may break a promise of the puzzle" in ran.text
    assert "*" in user.read("inputs/.gitignore").split()

    for check in (user.aoc("run", 5), user.pytest("days")):
        assert check.code == 1
        assert "got 0, recorded 13" in check.text
        assert "only what a solution gave" in check.text
    user.day(RIGHT, None)
    ran = user.aoc("run", 5)
    assert (ran.code, "input shrunk 13 ✓ as recorded" in ran.text) == (0, True)


def test_watch_checks_it_too(user, shrink, terminal):
    shrink()
    watch = terminal("watch", 5)
    watch.wait_for("got 0, recorded 13")
    user.day(RIGHT, None)
    watch.wait_for("13 ✓ as recorded")


def test_an_earlier_one_is_neither_overwritten_nor_doubled(user, shrink):
    user.write(KEPT, "7\n")
    paths = {shrink("--json").json["path"] for _ in range(2)}
    assert (paths, user.read(KEPT)) == ({str(user.root / "inputs/2024/day05_shrunk2.txt")}, "7\n")


def test_a_variant_that_is_known_to_be_wrong_does_not_set_the_answer(user):
    user.day(RIGHT, None, TEXT)
    user.day(BUGGY, None, name="2024/day05_fast")
    user.write("inputs/2024/day05.toml", "part1 = 210")
    assert found(user.aoc("shrink", 5, "--against", "fast", "--json")) == ("13", 1, "13", "0")
    user.aoc("shrink", 5, "--against", "fast", "--input", "shrunk")
    assert (user.aoc("run", 5).code, user.aoc("run", 5, "--variant", "fast").code) == (0, 1)


def test_a_crash_keeps_its_type_and_line(user):
    user.day(solution("1 // (len(numbers) - 1)", "return sum(1 // (n - 13) for n in numbers)"))
    user.write("inputs/2024/day05.txt", TEXT)
    ran = user.aoc("shrink", 5, "--json")
    assert (ran.code, ran.json["status"]) == (1, "crash")
    assert len(ran.json["text"].split()) == 2
    assert "13" in ran.json["text"].split()
    assert "line 4" in ran.json["error"]
    rows = user.aoc("run", 5, "--json").rows("case", "part", "status", "expected")
    assert [row for row in rows if row[0] == "input shrunk"] == [("input shrunk", 1, "error", None)]


@pytest.mark.parametrize("giving_up", ["return -1", "return None", "1 / 0", "while True: pass"])
def test_a_cut_on_which_a_solution_gives_up_is_not_kept(user, shrink, giving_up):
    user.write("inputs/2024/day05.txt", "1\n2\n13\n4")
    user.day(solution("if len(numbers) < 2:", f"    {giving_up}", "return sum(numbers) % 13"), None)
    numbers = shrink("--json").json["text"].split()
    assert (len(numbers), "13" in numbers) == (2, True)


def test_agreement_is_said_and_is_not_taken_for_being_right(user, shrink):
    user.day(RIGHT, None)
    user.write("inputs/2024/day05.toml", "part1 = 211")
    ran = shrink("--json")
    assert (ran.code, ran.json["path"], ran.json["status"]) == (0, None, "none")
    assert "the two agree on 210. The expected answer is 211" in ran.text
    assert "has no answer to part 2" in ran.text


def test_a_solution_that_varies_is_named(user, shrink):
    user.day(solution("return __import__('os').getpid()"), None)
    ran = shrink()
    assert (ran.code, (user.root / KEPT).exists()) == (1, False)
    assert "day05.py gives different answers to part 1 on the same text" in ran.text


def test_a_spent_budget_keeps_the_best_so_far(shrink):
    ran = shrink("--budget", "1e-9", "--json")
    assert (ran.code, ran.json["stopped_by"], ran.json["text"]) == (1, "budget", TEXT)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_keeps_the_best_so_far(user, shrink):
    interrupt = "if len(numbers) < 10: os.kill(int(open('pid').read()), 2); time.sleep(60)"
    user.day(solution("import os, time", interrupt, "return sum(numbers) + 1"), None)
    child = user.start("shrink", 5, "--against", "theirs.py", "--input", "-", "--json")
    user.write("pid", str(child.pid))
    ran = user.finish(child, TEXT)
    assert (ran.code, ran.json["stopped_by"]) == (130, "interrupt")
    assert user.read(KEPT).split() == TEXT.split()[:10]


@pytest.mark.parametrize(
    ("other", "script", "words"),
    [
        ("nobody", "", "is no file, variant or plugin"),
        ("days/y2024/day05.py", "", "with itself"),
        ("theirs.py", "open('input.txt'); 1 / 0", "theirs.py gives no answer to part 1"),
        ("theirs.py", "print('Part 1: 5')", "never read the text"),
        ("theirs.py", "open('input.txt')", "nothing to compare"),
    ],
)
def test_what_cannot_be_compared_is_an_error(user, shrink, other, script, words):
    user.write("theirs.py", script)
    ran = user.aoc("shrink", 5, "--against", other)
    assert (ran.code, words in ran.text) == (2, True), ran.text


def test_an_input_that_cannot_be_cut_is_not_kept(user):
    user.day("def part1(text): return 1 / 0", "", "7")
    ran = user.aoc("shrink", 5, "--json")
    assert "could not be cut: it has no blocks" in ran.text
    assert ran.json["path"] is None
    assert list(user.root.glob("inputs/*/*shrunk*")) == []


UNCLEAR = "n = list(map(int, open(0)))\nprint('weight', sum(n), 'of', len(n), 'parcels')"
DEDUPED = "def part1(text): return sum(set(map(int, text.split())))"
WEIGHTS = "1000\n2000\n1000\n3000"


@pytest.mark.parametrize(("answers", "examples"), [("part1 = 7000", ""), ("", EXAMPLES)])
def test_a_rivals_unclear_answer_is_found_by_a_known_one(user, answers, examples):
    user.day(DEDUPED, examples, WEIGHTS)
    user.write("inputs/2024/day05.toml", answers)
    ran = user.aoc("shrink", 5, "-p1", "--against", user.write("theirs.py", UNCLEAR), "--json")
    assert (ran.json["text"], ran.json["other_answer"]) == ("1000\n1000", "2000")


def test_with_no_known_answer_it_asks_which_value_it_is(user, terminal):
    user.day(DEDUPED, "", WEIGHTS)
    arguments = "shrink", 5, "-p1", "--against", user.write("theirs.py", UNCLEAR)
    assert "aoc learn" not in user.aoc(*arguments).text
    screen = terminal(*arguments)
    screen.wait_for("Which is it?")
    screen.press("1\n")
    screen.wait_for("Part 1 differs on these 9 of")
