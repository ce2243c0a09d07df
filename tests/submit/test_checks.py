"""Only an answer that is sure is sent without asking."""

import pytest

from aoc.compat.stdout.certainty import doubt_about
from aoc.compat.stdout.reader import Printout, read_answers
from aoc.compat.stdout.values import plain_text
from support.user import EXAMPLES

SETTINGS = '[tool.aoc]\nsolutions = "{year}/{day}.py"\n'
TOTAL = "total = sum(map(int, open(0).read().split()))\n"


def is_sure(output, has_failed=False):
    printout = Printout(plain_text(output), source="print('Part 1: working', 'timeout')")
    reading = read_answers(printout, (1,), {})[1]
    return bool(reading.answer) and doubt_about(1, reading, printout, has_failed) is None


@pytest.fixture
def script(user, site):
    def write(code, settings="", examples=""):
        user.write("pyproject.toml", SETTINGS + settings)
        user.write(".aoc/examples/2024/day05.toml", examples)
        user.write("2024/5.py", code)

    return write


@pytest.mark.parametrize(
    "output",
    [
        "Part 1: 50",
        "part_one=50",
        "p1: 50\np2: 7",
        "answer_a: 50",
        "Part 1: 50.0",
        "Part 1: -50",
        "Part 1: 'QZTW'",
        "Part 1: ab,cd",
        "Part 1: 4,0,7",
        "Part 1: 235,146",
        "Part 1: 50, Part 2: 7",
        "2024 day 5 part 1: 50",
        "\x1b[1mPart 1:\x1b[0m 50 ⭐",
        "Part 1: 50 (0.3 ms)",
        "Part 1: 50 in 12ms",
        "[3 ms] Part 1: 50",
        "Part 1: 50\nPart 1 took 3 ms",
        "Part 1: 50\nPart 1: 50",
        "Running part 1...\n1000\nPart 1: 50\n12",
        "Read 1000 lines\nThe answer to part 1 is 50.",
        "Part 1 (example): 7\nPart 1: 50",
        "Part 1: lamps lit: 50",
    ],
)
def test_what_is_sure(output):
    assert is_sure(output)


@pytest.mark.parametrize(
    "output",
    [
        "50",
        "The answer is 50",
        "Part 1\n50",
        "1: 50",
        "Part 1: 50\nTime for part 1: 12",
        "50\nTime for part 1: 12",
        "Part 1 time: 12",
        "Part 1: 50 at x=3",
        "Part 1: 3 + 47 = 50",
        "Part 1: 50 lamps",
        "Part 1: 50%",
        "Part 1: 1/2",
        "Part 1: 2**50",
        "Part 1: 1e+16",
        "Part 1: 1.5e+16",
        "Part 1: 23,041",
        "Part 1: 6_000",
        "Part 1: timeout",
        "Part 1: 20\np1: 60",
        "Part 1: 12\nFinal answer: 60",
        "Part 1 lines: 1000",
        "Part 1: 12 345",
        "Part 1-50",
        "Running part 1 on 1000 lines",
        "Running part 1, lines: 1000\n50",
        "Part 1: calculating\n50",
        "Part 1: 20...",
        "Part 1: 7\nPart 1: 50",
        "Part 1: 50\nPart 1: 7",
        "Part 1: best so far 20\nPart 1: best so far 50",
        "Part 1: abc\nPart 1: QZTW",
        "Step 3 of part 1: 50",
        "shiny silver: 50",
    ],
)
def test_what_is_not_sure(output):
    assert not is_sure(output)


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("1000\nPart 1: 50", True),
        ("Part 1: best so far 20", False),
        ("Part 1: working", False),
        ("The answer to part 1 is 50", False),
        ("Part 1: 50\nPart 1: 50", False),
    ],
)
def test_after_a_failure_only_a_bare_line_is_sure(output, expected):
    assert is_sure(output, has_failed=True) == expected


@pytest.mark.parametrize(
    ("output", "shown"),
    [
        ("Part 1: 50\nTime for part 1: 12", "50"),
        ("Part 1: 50 at x=3", None),
        ("Part 1: 1e+16", None),
    ],
)
def test_a_wrong_value_is_not_shown(output, shown):
    answer = read_answers(Printout(output), (1,), {})[1].answer
    assert (answer and answer.text) == shown


def test_an_unsure_answer_is_shown_and_held_back_until_forced(user, site, script):
    script(TOTAL + "print('Part 1:', total)\nprint('Time for part 1:', 12)")
    ran = user.aoc("submit", "--json")
    assert (ran.code, ran.json["status"], ran.json["answer"], site.guesses) == (1, "held", "60", [])
    assert "It printed: Part 1: 60 Time for part 1: 12" in ran.text
    assert "In doubt: 60 is not the only value" in user.aoc("run").text
    assert (user.aoc("submit", "--force").code, site.guesses) == (0, [(1, "60")])


@pytest.mark.parametrize(("reply", "guesses"), [("y\n", [(1, "60")]), ("\n", [])])
def test_a_terminal_is_asked(user, site, script, terminal, reply, guesses):
    script(TOTAL + "print('Part 1:', total, 'lamps')")
    screen = terminal("submit")
    screen.wait_for("It printed: Part 1: 60 lamps")
    screen.wait_for("[y/N]")
    screen.press(reply)
    assert (screen.wait_for_exit(), site.guesses) == (int(not guesses), guesses)


@pytest.mark.parametrize(
    ("code", "settings", "examples", "is_sent"),
    [
        ("print(total, 'lamps')", r"answer1 = '(\d+) lamps'", "", True),
        ("import aocd; aocd.submit(total)", "", "", True),
        ("import aocd; aocd.submit(1, 'a'); aocd.submit(total, 'a')", "", "", False),
        ("print('Part 1:', total, 'lamps')", "", EXAMPLES, True),
        ("print('Part 1:', total, 'lamps' if total < 10 else 'tries')", "", EXAMPLES, False),
    ],
)
def test_the_other_ways_to_be_sure(user, site, script, code, settings, examples, is_sent):
    script(TOTAL + code, settings, examples)
    user.aoc("submit")
    assert site.guesses == ([(1, "60")] if is_sent else [])


@pytest.mark.parametrize(("ending", "words"), [("1 / 0", "ZeroDiv"), ("while 1: 0", "timed out")])
@pytest.mark.parametrize(("label", "guesses"), [("best so far ", []), ("", [(1, "60")])])
def test_a_failure_is_always_shown(user, site, script, ending, words, label, guesses):
    script(f"{TOTAL}print(f'Part 1: {label}{{total}}')\n{ending}")
    ran = user.aoc("run", "-p1", "--timeout", 0.5, "--record")
    assert (words in ran.text, "was not recorded" in ran.text) == (True, not guesses)
    assert words in user.aoc("submit", "--timeout", 0.5).text
    assert site.guesses == guesses


def test_a_samples_answer_before_a_timeout_is_not_the_inputs(user, site, script):
    script(f"print('Part 1: 11')\n{TOTAL}print('working')\nwhile 1: 0")
    assert (user.aoc("submit", "--timeout", 0.5).code, site.guesses) == (1, [])


@pytest.mark.parametrize(
    ("answer", "examples", "words"),
    [
        (7, '[[example]]\ninput = "3 4"\npart1 = 7', "7 is the answer to example 1"),
        (9, "", "9 is an example's result on the page"),
    ],
)
def test_a_day_that_was_left_on_its_sample_is_held_back(user, site, answer, examples, words):
    user.day(f"def part1(text): return {answer}", examples)
    ran = user.aoc("submit")
    assert (ran.code, words in ran.text, site.guesses) == (1, True, [])
    user.aoc("submit", "--force")
    assert site.guesses == [(1, str(answer))]


@pytest.mark.parametrize("text", ["1 2", "10 20 30"])
def test_a_script_that_holds_a_text_is_sent_only_by_the_setting(user, site, script, text):
    code = f"print('Part 1:', sum(map(int, '{text}'.split())))"
    script(code)
    assert (user.aoc("submit").code, site.guesses) == (1, [])
    script(code, 'input_as = "inline"')
    user.aoc("submit")
    assert len(site.guesses) == 1


def test_a_file_that_was_only_inferred_to_be_the_input_needs_an_example(user, site, script):
    code = "print('Part 1:', sum(map(int, open('cards.txt').read().split())))"
    script(code)
    assert ("cards.txt" in user.aoc("submit").text, site.guesses) == (True, [])
    script(code, examples=EXAMPLES)
    assert (user.aoc("submit").code, site.guesses) == (0, [(1, "60")])
