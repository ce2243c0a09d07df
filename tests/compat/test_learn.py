"""`aoc learn`, on invented repositories. What is learnt must hold on another input."""

import tomllib

import pytest

SETTINGS = '[tool.aoc]\nsolutions = "{year}/{day}/main.py"\ninputs = "{year}/{day}/input.txt"\n'
INPUT, ANSWERS = "1203 4560 77", ["5840", "422397360"]
OTHER, OTHERS = "91 2 3 4 5 6 7", ["118", "458640"]
SOLVE = """\
import logging, math, sys, time
ns = [int(word) for word in open('input.txt').read().split()]
a, b = sum(ns), math.prod(ns)
"""
DEBUG = "for n in ns: print('step', n, 'of', len(ns))\n"
HI = r"#..#..###\n#..#...#.\n####...#.\n#..#...#.\n#..#...#.\n#..#..###"


@pytest.fixture
def day(user):
    (user.root / "days").rmdir()
    user.write("pyproject.toml", SETTINGS)

    def write(files, answers=ANSWERS, number=5):
        files = {"main.py": files} if isinstance(files, str) else files
        for name, content in {"input.txt": INPUT, **files}.items():
            user.write(f"2024/{number}/{name}", content)
        accepted = "".join(f'part{n} = "{a}"\n' for n, a in enumerate(answers, 1) if a)
        user.write(f".aoc/answers/2024/day{number:02}.toml", accepted)

    return write


def learnt(user, code=0):
    """Learn twice, take the accepted answers away, and return day 5's settings but `shape`."""
    first = user.aoc("learn")
    assert first.code == code, first.text
    settings = user.read("pyproject.toml")
    again = user.aoc("learn", "--json")
    assert (again.code, again.json["written"], user.read("pyproject.toml")) == (
        code,
        False,
        settings,
    )
    for path in (user.root / ".aoc/answers/2024").iterdir():
        path.unlink()
    days = tomllib.loads(settings)["tool"]["aoc"].get("days", {})
    return {name: each for name, each in days.get("2024/5", {}).items() if "shape" not in name}


def answers(user, text=None):
    flags = ["--input", "-"] if text else []
    ran = user.aoc("run", 5, "--no-examples", "--json", *flags, stdin=(text or "").encode())
    assert ran.code == 0, ran.text
    return ran.rows("answer")


PRINTS = [
    "print(f'The {len(ns)} parcels weigh {a} in all, 2 kg over')\n"
    "print(f'With {ns[0]} first, the scale shows {b} after {len(ns)} tries')",
    DEBUG + "print(len(ns))\nprint(a)\nprint(b)",
    "print(a)\n" + DEBUG + "for n in ns: print(n)\nprint(b)",
    "print(a, max(ns))\nprint(b, min(ns))",
    "print([len(ns), a, b])",
    "print(*ns, a)\nprint(ns + [b])",
    "print('Part 1:', a)\nprint('Part 1:', b)",
    "print('Part 2:', a)\nprint('Part 1:', b)",
    "for n in b, a: print(n)",
    "print(a)\nprint(b)\nfor n in ns:\n if n < 100: print(n)",
    "for n in a, b: print(n, file=sys.stderr)\nfor n in ns:\n if n < 10: print(n)",
    "print('1234567890' * 2000)\nprint(a, 3)\nprint(b, 4, 5)",
    "for k in range(1, 8):\n if k == len(ns) == 3: print('so far', a)\nprint(a, 0)\nprint(b, 1, 2)",
    "print(f'共{len(ns)}个，答案是{a}。')\nprint(f'Во {len(ns)} мешках {b} штук')",
    "logging.basicConfig(level=10, format='%(asctime)s %(levelname)s %(message)s')\n"
    "logging.info('sum of %d is %d', len(ns), a)\nlogging.info('product %d', b)",
    "print(f'{a:,} of {len(ns)}')\nprint(f'{b:_} in {len(ns)}')",
    "print(f'[{time.perf_counter():.3f}s] {len(ns)} -> {a:>12}')\n"
    "print(f'{b:>12} ({ns[0]} µs)', 1)",
    "print('Weight')\nprint(a)\nfor n in ns: print(n)\nprint('Scale')\nprint(b)\nprint(len(ns))",
    f"print(len(ns), a)\nprint('{HI}')\nprint(b, 'and', ns[0])",
]


def test_where_an_answer_stands_is_learnt_for_any_input(user, day):
    for number, code in enumerate(PRINTS, 1):
        day(SOLVE + code, number=number)
    learnt(user)
    assert not any(answer in user.read("pyproject.toml") for answer in ANSWERS)
    for text, expected in ((INPUT, ANSWERS), (OTHER, OTHERS)):
        for number in range(1, len(PRINTS) + 1):
            user.write(f"2024/{number}/input.txt", text)
        rows = user.aoc("run", "--all", "--json").rows("day", "answer")
        found = {code: [a for d, a in rows if d == n] for n, code in enumerate(PRINTS, 1)}
        assert found == dict.fromkeys(PRINTS, expected)


def test_it_shows_each_line_with_a_readable_rule_and_keeps_the_rest_of_the_file(user, day):
    day(SOLVE + "print('Weight:', a, 'for', len(ns))\nprint('Part 2:', b)")
    after = "\n# about ruff\n[tool.ruff]\nfix = true\n"
    path = user.write("pyproject.toml", f"# mine\n{SETTINGS}{after}".replace("\n", "\r\n").encode())
    before = path.read_bytes()
    ran = user.aoc("learn", "--dry-run")
    assert "5840 ✓ from Weight: 5840 for 3 answer1 = '^Weight: (-?\\d+)'" in " ".join(
        ran.out.split()
    )
    assert path.read_bytes() == before
    record = user.aoc("learn", 5, "--json").json
    assert [part["status"] for part in record["days"][0]["parts"]] == ["learnt", "right"]
    section = "\n[tool.aoc.days.\"2024/5\"]\nanswer1 = '^Weight: (-?\\d+)'\n"
    section += f'shape1 = "{record["days"][0]["settings"]["shape1"]}"\n'
    assert path.read_bytes().decode() == f"# mine\n{SETTINGS}{section}{after}".replace("\n", "\r\n")


@pytest.mark.parametrize(
    "days",
    [
        '[tool.aoc.days]\n"2024/5" = { answer1 = "nonsense" }  # why\n"2024/6" = {}',
        '[tool.aoc.days."2024/05"]\nanswer1 = "nonsense"  # why\n',
        '[tool.aoc.days."2024/5"]\nkind = "script"\n\n# why\n[tool.ruff]\nfix = true',
        'days = { "2024/6" = { kind = "script" } }  # why',
        '[tool.aoc.days.2024]\nkind = "script"  # why\n[[tool.other]]\na = 1',
    ],
)
def test_settings_of_any_form_take_a_rule(user, day, days):
    day(SOLVE + "print('Weight:', a, 'for', len(ns))\nprint('Part 2:', b)")
    user.write("pyproject.toml", SETTINGS + days)
    learnt(user)
    comment = "# why\n[tool.ruff]" if "ruff" in days else "# why"
    assert (answers(user), comment in user.read("pyproject.toml")) == (ANSWERS, True)


@pytest.mark.parametrize(
    ("code", "first", "other"),
    [
        ("print(len(ns), ns)", "1203,4560,77", "91,2,3,4,5,6,7"),
        ("print('at', (ns[0], ns[-1]), 'in', a)", "1203,77", "91,7"),
        ("print([int(d) for d in str(a * 10)], len(ns))", "58400", "1180"),
        (
            "print(a, 'gives', ''.join(chr(97 + n % 26) for n in ns * 2) + '!', b)",
            "hkzhkz",
            "ncdefgh" * 2,
        ),
        (f"print('{HI}')\nprint(a)\nprint(b)\nprint(len(ns))", "HI", "HI"),
    ],
)
def test_lists_words_and_drawings(user, day, code, first, other):
    day(SOLVE + code, [first, None])
    learnt(user)
    for text, expected in ((INPUT, first), (OTHER, other)):
        ran = user.aoc("run", 5, "-p1", "--json", "--input", "-", stdin=text.encode())
        assert ran.rows("answer") == [expected]


@pytest.mark.parametrize("code", ["print(b)", DEBUG + "print('Total', b)", "print('Part 1:', b)"])
def test_a_part_that_is_no_longer_printed_is_unsolved(user, day, code):
    day(SOLVE + code)
    assert "part 1: not printed" in user.aoc("learn").text
    assert "was accepted, but" not in user.aoc("run", 5).text
    assert learnt(user)["answer1"] == ""
    assert (answers(user), answers(user, OTHER)) == ([None, ANSWERS[1]], [None, OTHERS[1]])


@pytest.mark.parametrize(
    "code",
    [
        "print('Part 1:', a + 1)\nprint('Part 2:', b)",
        "print(a + 1)\nprint(b)",
        "print('Weight', a + 1)\nprint('Part 2:', b)",
        "print('Part 1:', a + 1, 'expected', 5840)\nprint('Part 2:', b)",
        "print('Part 2:', b)\nprint(a // 0)",
        "print(a + 1)",
    ],
)
def test_an_answer_that_is_found_nowhere_teaches_nothing(user, day, code):
    day(SOLVE + code)
    said = "is printed, but no rule can be trusted" if "5840" in code else "was found nowhere"
    assert f"5840 {said}" in user.aoc("learn").text
    assert learnt(user, code=1) == {}


@pytest.mark.parametrize(
    "code",
    [
        "print('Part 1:', a)\nprint('check', b)\nprint('Part 2:', b + 1)",
        "x, y, z = ns\nprint('Part 1:', a)\nprint('Part 2:', b + 1, 'expected', 422397360)",
        "print('Part 1:', a)\nprint('Part 2:', a)",
        "print('Part 1:', a)\nprint('best', -1, 'of', 3)",
        f"print('Part 1:', a)\nprint('{HI}'.replace('#.', '.#'))",
        "print('Part 1:', a)\nfor n in 1, 2, b, 4, 5, 6: print('total', n)",
    ],
)
def test_a_broken_part_2_is_neither_made_right_nor_silenced(user, day, code):
    day(SOLVE + code)
    assert learnt(user, code=1) == {}


def test_a_second_attempt_takes_over_with_a_word_about_the_first(user, day):
    labels = "print('Part 1:', a)\nprint('Part 2:', b)"
    day({"main.py": SOLVE + labels.replace("a)", "a + 1)"), "main_old.py": SOLVE + labels})
    both = '["{year}/{day}/main.py", "{year}/{day}/main_{variant}.py"]'
    user.write("pyproject.toml", SETTINGS.replace('"{year}/{day}/main.py"', both))
    assert "main.py does not give it, and may be broken" in user.aoc("learn", "--dry-run").text
    learnt(user)
    assert answers(user) == ANSWERS


def test_the_examples_choose_between_two_places_and_a_short_answer_is_pointed_out(user, day):
    day(SOLVE + "print('weigh', a // 1000 - 2, 'x', 1)\nprint('count', len(ns), 'x', 1)", ["3"])
    user.write(".aoc/examples/2024/day05.toml", '[[example]]\ninput = "9000"\npart1 = 7')
    assert "The answer is short" in user.aoc("learn", "--dry-run").text
    assert "weigh" in learnt(user)["answer1"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"part1.py": "print(b)", "part2.py": "print(a)"}, ANSWERS),
        ({"part1.py": "print(b)"}, [None, ANSWERS[1]]),
        ({"part1.py": "print(b)", "part2.py": "print(b)"}, [None, ANSWERS[1]]),
        ({"part1.py": "print(a, b, 0)"}, ANSWERS),
        ({"part1.py": "print(b)", "first_try.py": "print(a)"}, ANSWERS),
    ],
)
def test_which_file_gives_which_part(user, day, files, expected):
    user.write("pyproject.toml", SETTINGS.replace("main.py", "part{part}.py"))
    day({name: SOLVE + code for name, code in files.items()})
    learnt(user)
    assert answers(user) == expected


def test_parts_inferred_by_length_are_put_right(user, day):
    for number, names in enumerate([("lamps", "dimmer"), ("socks", "pairs"), ("elves", "map")], 3):
        files = {
            f"{names[0]}.py": SOLVE + DEBUG * 3 + "print(a)",
            f"{names[1]}.py": SOLVE + "print(b)",
        }
        day(files, number=number)
    (user.root / "pyproject.toml").unlink()
    assert "`aoc learn`" in user.aoc("init").text
    assert "guessed" in user.read("pyproject.toml")
    assert learnt(user) == {"part1_file": "2024/5/elves.py", "part2_file": "2024/5/map.py"}
    assert (answers(user), "guessed" in user.read("pyproject.toml")) == (ANSWERS, False)


@pytest.mark.parametrize("has_other_input", [True, False])
def test_the_file_that_a_script_really_opens(user, day, has_other_input):
    code = SOLVE.replace("input.txt", "parcels") + "open('zero.txt')\nprint(a)\nprint(b)"
    day({"main.py": code, "parcels": INPUT, "input.txt": "1 2", "zero.txt": "0"})
    if not has_other_input:
        (user.root / "2024/5/input.txt").unlink()
    assert learnt(user) == {"inputs": "2024/5/parcels"}
    assert (answers(user), answers(user, OTHER)) == (ANSWERS, OTHERS)


def test_a_sample_is_never_made_the_input(user, day):
    code = SOLVE.replace("input.txt", "sample.txt") + "print(a)\nprint(b)"
    day({"main.py": code, "sample.txt": "3 4"}, ["7", "12"])
    assert learnt(user, code=1) == {}


def test_a_note_of_the_answers_is_never_made_the_input(user, day):
    day({"main.py": "print(open('results.txt').read())", "results.txt": "\n".join(ANSWERS)})
    assert "It opened 2024/5/results.txt" in user.aoc("learn").text
    assert learnt(user, code=1) == {}


def test_an_input_that_was_typed_into_the_source(user, day):
    day("ns = [1200 + 3, 4560, 77]\nprint(sum(ns))\nprint(ns[0] * ns[1] * ns[2])")
    assert learnt(user) == {"input_as": "inline"}
    assert answers(user) == ANSWERS


FUNCTIONS = """\
import math, puzzle
def part1(lines): return sum(int(n) for line in lines for n in line.split()) + len(lines[0]) - 13
def part2(lines): return math.prod(int(n) for line in lines for n in line.split())
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            FUNCTIONS + "if __name__ == '__main__':\n    x = vars(puzzle)['go'](part1, part2)",
            {"kind": "script"},
        ),
        (
            FUNCTIONS.replace("13", "12")
            .replace("1(", "3(")
            .replace("2(", "1(")
            .replace("3(", "2("),
            {"part1": "part2", "part2": "part1"},
        ),
    ],
)
def test_how_a_file_is_called(user, day, code, expected):
    go = "def go(*parts):\n    for part in parts: print(part(open('input.txt').readlines()))"
    day({"main.py": code, "puzzle.py": go, "input.txt": INPUT + "\n"})
    assert learnt(user) == expected
    assert answers(user) == ANSWERS


def test_with_no_accepted_answer_the_values_are_listed(user, day):
    day(SOLVE + "print(len(ns))\nprint(a, 'kg')\nprint(b)", [])
    ran = user.aoc("learn", "--json")
    assert (ran.code, ran.json["written"]) == (0, False)
    assert ran.json["days"][0]["parts"][0]["values"] == ["3", *ANSWERS]
    assert "5840 5840 kg" in ran.text


def test_in_a_terminal_the_owner_picks(user, day, terminal):
    day(SOLVE + DEBUG + "print(b)", [])
    screen = terminal("learn")
    for times, reply in enumerate(["n\n", "what?\n", "5\n"], 1):
        screen.wait_for("Which is it?", times)
        screen.press(reply)
    assert screen.wait_for_exit() == 0
    assert (answers(user), answers(user, OTHER)) == ([None, ANSWERS[1]], [None, OTHERS[1]])


def test_accepted_answers_come_from_the_site_and_from_aocd(user, site, day):
    day({"main.py": SOLVE + "print(a, b, len(ns))", "input.txt": "10\n20\n30\n"}, [])
    site.user.stars[2024, 5] = 2
    assert user.aoc("learn", "--dry-run", "--json").json["days"][0]["settings"]
    assert user.read(".aoc/answers/2024/day05.toml") == ""
    del user.env["AOC_SESSION"]
    [cached] = user.aocd.glob("*/2024_05_input.txt")
    for letter, answer in (("a", "60"), ("b", "6000")):
        cached.with_name(f"2024_05{letter}_answer.txt").write_text(answer)
    assert set(learnt(user)) == {"answer1", "answer2"}


def test_days_of_our_own_layout_have_nothing_to_learn(user):
    user.day()
    ran = user.aoc("learn")
    assert (ran.code, "nothing to learn" in ran.text) == (0, True)
    assert not (user.root / "pyproject.toml").exists()


def test_a_switch_joins_a_days_inline_table(user, day):
    day("print('Part 1:', sum(map(int, open('input.txt').read().replace('\\n', ' ').split(' '))))")
    user.write("2024/5/input.txt", INPUT + "\n")
    user.write(".aoc/answers/2024/day05.toml", f"part1 = {ANSWERS[0]}")
    user.write("pyproject.toml", SETTINGS + '[tool.aoc.days]\n"2024/5" = { network = false }\n')
    assert learnt(user) == {"network": False, "final_newline": False}
