"""Whatever is sent or recorded is the right answer, by every way in."""

import json
import shutil
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aoc.compat.stdout.reader import Printout, read_answers
from aoc.compat.stdout.values import plain_text
from support.user import EXAMPLES, eventually

SETTINGS = '[tool.aoc]\nsolutions = "{year}/{day}.py"\n'
READ = "n = list(map(int, open('../inputs/2024/day05.txt').read().split()))\ntotal = sum(n)\n"
ANSWERS, READY = ".aoc/answers/2024/day05.toml", "s submit r rerun q quit"
# Each is an f-string. The planted answer is `total`, which is 60 on the input.
LABELS = ["Part 1: ", "p1=", "The answer to part 1 is ", "", "Part 1:\n", "\x1bc", "\x1b(BPart 1: "]
VALUES = [
    *("{total}", "{total}", "{total}", "{total}.0", "\x1b[1m{total}\x1b[0m", "{total}n"),
    *("{total}L", "{total // 10}e1", "{total / 10}E1", "{total / 10}E+1", "{total:#x}"),
    *("{total * 2}/2", ".{total // 10}e2", "undefined", "nil", "1\x1b[1D{total}", "Some({total})"),
]
ENDS = ["", "", " (3 ms)", ", 00:00:004", " lamps", " at x=3"]
NOISE = ["Running part 1 on 1000 lines", "RT 1234 ns", "{len(n)}", "Time for part 1: 12", "done"]
outputs = st.builds(
    lambda before, line, after: "\n".join([*before, "".join(line), *after]),
    st.lists(st.sampled_from(NOISE), max_size=1),
    st.tuples(*map(st.sampled_from, (LABELS, VALUES, ENDS))),
    st.lists(st.sampled_from(NOISE), max_size=1),
)


@pytest.fixture
def script(user, site):
    (user.root / "days").rmdir()
    user.write("pyproject.toml", SETTINGS)
    user.write("inputs/2024/day05.txt", "10\n20\n30\n")
    return lambda code, start=READ: user.write("2024/5.py", start + code)


def add_examples(user, examples=EXAMPLES):
    user.write(".aoc/examples/2024/day05.toml", examples)


def recorded(user, *flags, path=ANSWERS):
    """Run `--record` on part 1, and return what it kept, which is then taken away again."""
    user.aoc("run", 5, "-p1", "--record", *flags)
    if not (user.root / path).exists():
        return []
    kept = tomllib.loads(user.read(path))["recorded"].values()
    (user.root / path).unlink()
    return list(kept)


def sent(user):
    """Submit, and return the guesses that left. The site and the tool then forget them."""
    user.aoc("submit", 5)
    guesses = [answer for _, answer in user.site.guesses]
    user.site.requests.clear()
    user.site.user.stars.clear()
    for folder in (user.aocd, user.root / ".aoc/answers"):
        shutil.rmtree(folder, ignore_errors=True)
    return guesses


def test_whatever_is_sent_or_recorded_is_the_planted_answer(user, script):
    passed = []

    @settings(max_examples=25)
    @given(outputs)
    def check(output):
        script(f"print(f{output!r})")
        [row] = user.aoc("run", 5, "-p1", "--json").json["results"]
        trusted = [row["answer"]] if row["answer"] and not row["doubt"] else []
        assert trusted in ([], ["60"])
        assert recorded(user) == trusted
        assert sent(user) == trusted
        passed.append(bool(trusted))

    check()
    assert set(passed) == {True, False}


def test_the_keys_of_watch_send_only_the_planted_answer(user, site, script, terminal):
    @settings(max_examples=6)
    @given(outputs, st.sampled_from(["s", "is"]))
    def check(output, keys):
        script(f"print(f{output!r})")
        screen = terminal("watch", 5, "-p1")
        screen.wait_for(READY)
        if keys == "is":
            screen.press("i")
            screen.wait_for("with the keyboard")
            eventually(lambda: READY in " ".join(screen.text.partition("keyboard")[2].split()))
        screen.press("s")
        ends = ("[y/N]", "Not sent", "no answer to send", "is right", "is wrong", "is too")
        eventually(lambda: any(end in screen.text for end in ends), lambda: screen.text)
        if "Send 60 for" not in screen.text:  # The keyboard's question comes after all others.
            assert "from the run with the keyboard" not in screen.text
        screen.close()
        assert {answer for _, answer in site.guesses} <= {"60"}
        sent(user)

    check()


@given(outputs)
@settings(max_examples=400)
def test_a_value_is_read_whole_or_not_at_all(output):
    text = eval(f"f{output!r}", {"total": 60, "n": [1, 2, 3]})
    answer = read_answers(Printout(plain_text(text)), (1,), {})[1].answer
    whole = {"60", "60n", "60L", "6e1", "0x3c", "undefined", "nil", "3", "1000", "12"}
    assert answer is None or answer.text in whole


@pytest.mark.parametrize(
    ("output", "shown"),
    [
        ("Part 1: 1.6777216E7", None),
        ("The total is 1.6777216E7 lamps", None),
        ("Part 1: .5", None),
        ("Part 1: 1'000", None),
        ("Part 1: 1,234 ms", None),
        ("Part 1: 12:30", None),
        ("Part 1: 5×10", None),
        ("Part 1: ~50", None),
        ("Part 1: [I@12345678", None),
        ("Part 1: 10\r11\r50", "50"),
        ("50\nRT 1234 ns", None),
        ("\x1bc50", "50"),
        ("Part 1: \N{MINUS SIGN}50", "-50"),
        ("Part 1....50", "50"),
        ("Part 1: 50, 00:00:004", "50"),
    ],
)
def test_no_piece_of_a_value_is_shown(output, shown):
    answer = read_answers(Printout(plain_text(output)), (1,), {})[1].answer
    assert (answer and answer.text) == shown


@pytest.mark.parametrize(
    "code",
    [
        "print('Part 1:', f'{total}.000' if total > 9 else total)",
        "print('Part 1:', total if total < 10 else 'gave up after 1000')",
        "import aocd; aocd.submit(total if total < 10 else hex(total))",
    ],
)
def test_an_example_confirms_only_what_is_given_in_its_own_way(user, script, code):
    script(code)
    add_examples(user)
    assert sent(user) == []


def test_advice_does_not_name_the_reading(user, script):
    script("print('Running part 1 on 1000 lines')")
    text = user.aoc("submit", 5).text
    assert "Print the answer once" in text
    assert "Part 1: 1000" not in text


@pytest.mark.parametrize(
    ("value", "example", "guesses"),
    [("'AB' * len(n)", "ABABAB", ["ABABAB"]), ("'4,' + str(total)", "4,9", ["4,60"])],
)
def test_a_printed_text_is_sure_if_an_examples_answer_is_like_it(
    user, site, script, value, example, guesses
):
    script(f"print('Part 1:', {value} + 'C' * (total == 60 and 'A' in {value}))")
    assert sent(user) == []
    add_examples(user, f'[[example]]\ninput = "2 3 4"\npart1 = "{example}"')
    assert [each.removesuffix("C") for each in sent(user)] == guesses


def test_an_example_of_another_form_does_not_make_a_text_sure(user, script):
    script("print('Part 1:', total if total < 10 else f'{total}n')")
    add_examples(user)
    assert sent(user) == []


def test_an_answer_in_doubt_is_recorded_only_by_force_or_a_yes(user, script, terminal):
    script("print('Part 1:', total, 'lamps')")
    assert recorded(user) == []
    assert recorded(user, "--force") == ["60"]
    screen = terminal("run", 5, "-p1", "--record")
    screen.wait_for("Record it anyway? [y/N]")
    screen.press("y\n")
    screen.wait_for("Recorded 1 answer")


def test_record_runs_the_examples_that_the_run_left_out(user, script):
    script("print('Part 1:', total + 1)")
    add_examples(user)
    assert recorded(user, "--no-examples") == []


def test_after_the_keyboard_an_examples_answer_is_held_back(user, site, terminal):
    user.day("def part1(text): return 9")
    screen = terminal("watch", "-p1")
    screen.wait_for(READY)
    screen.press("i")
    screen.wait_for(" 9 ", times=4)
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("Not sent: 9 is the answer to example 1")
    assert site.guesses == []


def test_shrink_records_no_answer_that_is_in_doubt(user, script):
    script("print('Part 1:', total)")
    other = user.write("other.py", "print('Running part 1 on', len(open(0).read()), 'lines')")
    assert "was not recorded" in user.aoc("shrink", 5, "-p1", "--against", other).text
    assert "recorded" not in user.read(".aoc/inputs/2024/day05_shrunk.toml")


def test_the_api_gives_the_gates_word(user, script):
    script("print('Part 1:', 'lin'[::-1])")
    ran = user.python("-c", "import aoc; print(aoc.run('2024/5', part=1)[0].doubt)")
    assert "nil is no whole number" in ran.out


def learn(user, answer=60):
    user.write(ANSWERS, f"part1 = {answer}")
    assert user.aoc("learn", 5).code == 0
    (user.root / ANSWERS).unlink()
    assert "shape1" in user.read("pyproject.toml")


@pytest.mark.parametrize(
    "changed",
    [
        "print(total)\nprint(len(n))",
        "print('total', total)\nprint(len(n))",
        "print(len(n))\nprint(total)",
    ],
)
def test_a_rule_is_sure_only_while_the_output_keeps_its_shape(user, script, changed):
    script("print(total)")
    learn(user)
    user.write(".aoc/inputs/2024/day05_joe.txt", "1 2")
    assert recorded(user, "--input", "joe", path=".aoc/inputs/2024/day05_joe.toml") == ["3"]
    assert sent(user) == ["60"]
    script(changed)
    assert sent(user) == []


def test_a_rule_is_not_sure_of_a_line_that_has_gained_a_value(user, script):
    script("print(max(n), min(n), total)")
    learn(user)
    script("print(max(n), min(n), total, len(n))")
    assert sent(user) == []


def test_an_example_with_no_rivals_confirms_nothing_about_them(user, script):
    user.write("pyproject.toml", SETTINGS + r"answer1 = '^(-?\d+)$'")
    script("print(total)\nif total > 10: print(len(n))")
    add_examples(user)
    assert sent(user) == []


def test_learning_again_or_an_example_makes_a_rule_sure_again(user, script):
    script("print('Weight', total, 'of', len(n))")
    learn(user)
    script("print('start', len(n))\nprint('Weight', total, 'of', len(n))")
    assert sent(user) == []
    learn(user)
    assert sent(user) == ["60"]
    script("print('Weight', total, 'of', len(n))")
    add_examples(user)
    assert sent(user) == ["60"]


def test_a_rule_that_matches_a_table_is_sure_of_no_other_input(user, script):
    script("for weight in n: print('row', weight * 111)")
    learn(user, 3330)
    assert recorded(user) == ["3330"]
    user.write("inputs/2024/day05_joe.txt", "30 20 10")
    assert recorded(user, "--input", "joe", path="inputs/2024/day05_joe.toml") == []


def test_a_rule_with_no_shape_is_sure_only_without_rivals(user, script):
    user.write("pyproject.toml", SETTINGS + r"answer1 = '^(-?\d+)$'")
    script("print(total)")
    assert sent(user) == ["60"]
    script("print(total)\nprint(len(n))")
    assert sent(user) == []


@pytest.mark.parametrize("value", ["1.6777216E7", "50n", "0x32"])
def test_a_rule_reads_no_piece_of_a_value(user, script, value):
    user.write("pyproject.toml", SETTINGS + r"answer1 = 'Total (-?\d+)'")
    script(f"print('Total {value}')")
    assert "only a piece of a value" in user.aoc("run", 5, "-p1").text


HELPER = """
class Puzzle:
    def go(self, *parts):
        import __main__
        numbers = list(map(int, open(0).read().split()))
        print('Part 1:', (parts[0] if parts and callable(parts[0]) else __main__.part1)(numbers))
auto = Puzzle().go
"""
PARTS = "def part1(data): return len(data) * 20\ndef part2(data): return 0\n"


@pytest.mark.parametrize(
    "ending",
    [
        "puzzle = Puzzle()\npuzzle.go(part1, part2)",
        "puzzle = Puzzle()\nif __name__ == '__main__': done = puzzle.go()",
        "from helper import auto\n@auto\ndef part1(text): return len(text) * 20",
        "from helper import *\nif __name__ == '__main__': done = auto()",
        "import helper, sys\nif __name__ == '__main__': sys.exit(helper.auto())",
        "def main(p=Puzzle()): p.go({1: part1})\nmain()",
    ],
)
def test_what_a_file_prints_wins_over_a_guess_at_its_calls(user, script, ending):
    user.write("helper.py", HELPER)
    script(PARTS + ending, start="from helper import Puzzle\n")
    assert sent(user) == ["60"]


def test_a_file_whose_helper_prints_nothing_has_its_functions_called(user, script):
    user.write("helper.py", "class Config: pass")
    script(
        "def part1(text): return sum(map(int, text.split()))\nConfig()",
        "from helper import Config\n",
    )
    assert sent(user) == []
    add_examples(user)
    assert sent(user) == ["60"]


def test_a_guessed_call_needs_an_example_or_a_star(user, site, script):
    parts = "def part_one(rows): return 60\ndef part_two(rows): return 6000"
    script(parts, start="")
    assert "is a guess" in json.dumps(user.aoc("run", 5, "--json").rows("doubt"))
    assert sent(user) == []
    site.user.stars[2024, 5] = 1
    assert sent(user) == []  # Part 1 may be right on rows that part 2 wants parsed.
    script("def read_input(text): return text\n" + parts, start="")
    assert sent(user) == []
    site.user.stars[2024, 5] = 1
    assert sent(user) == ["6000"]


@pytest.mark.parametrize(
    ("code", "setting"),
    [
        ("def part1(text): return sum(map(int, text.split()))", ""),
        ("def total(rows): return sum(map(int, rows))", 'part1 = "total"\ninput_as = "lines"'),
    ],
)
def test_the_protocol_and_the_settings_are_no_guesses(user, script, code, setting):
    user.write("pyproject.toml", SETTINGS + setting)
    script(code, start="")
    assert sent(user) == ["60"]
