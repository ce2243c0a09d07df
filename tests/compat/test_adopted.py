"""Invented repositories under every command, after `aoc init` alone."""

import shutil
import textwrap

import pytest

from support.user import EXAMPLES

INPUT = "10\n20\n30\n"
SOLVE = """
import math
def solve(text):
    weights = [int(word) for word in text.split()]
    return sum(weights), math.prod(weights)
"""
LABELS = "print('Part 1:', solve(text)[0])\nprint('Part 2:', solve(text)[1])\n"
SCRIPT = SOLVE + "text = open('input.txt').read()\n" + LABELS
RIGHT = ["9", "24", "60", "6000"]
"""The example's answers, and then the input's."""


@pytest.fixture
def adopt(user):
    """Writes the files of 2024 day 5, beside an input and an example, and runs `aoc init`."""
    (user.root / "days").rmdir()

    def adopt(files, text=INPUT, settings=""):
        files = {"main.py": files} if isinstance(files, str) else files
        for name, content in ({"input.txt": text} if text else {}).items():
            user.write(f"2024/day05/{name}", content)
        for name, content in files.items():
            user.write(f"2024/day05/{name}", content)
        user.write(".aoc/examples/2024/day05.toml", EXAMPLES)
        assert user.aoc("init").code == 0
        user.write("pyproject.toml", user.read("pyproject.toml") + settings)
        return user

    return adopt


def answers(user, *arguments):
    return user.aoc("run", *(arguments or ["5"]), "--json").rows("answer")


@pytest.mark.parametrize(
    "reading",
    [
        "text = open('input.txt').read()",
        "text = open('2024/day05/input.txt').read()",
        "text = open('C:/Users/someone/aoc/input.txt').read()",
        "from pathlib import Path\ntext = (Path(__file__).parent / 'input.txt').read_text()",
        "import sys\ntext = sys.stdin.read()",
        "import sys\ntext = open(sys.argv[1]).read()",
        "import fileinput\ntext = ''.join(fileinput.input())",
        "from aocd import data as text",
        "import reader\ntext = reader.load(__file__)",
    ],
)
def test_each_case_reaches_a_script(adopt, reading):
    reader = "def load(file): return open(file.replace('main.py', 'input.txt')).read()"
    user = adopt({"main.py": f"{SOLVE}{reading}\n{LABELS}", "../../lib/reader.py": reader})
    assert answers(user) == RIGHT
    assert user.read("2024/day05/input.txt") == INPUT


@pytest.mark.parametrize(
    "code",
    [
        SOLVE,
        SOLVE + "def part_one(path): return solve(open(path).read())[0]\n"
        "def part_two(path): return solve(open(path).read())[1]",
        "def parse_data(text): return map(int, text.split())\n"
        "def part1(a, b, c): return a + b + c\ndef part2(a, b, c): return a * b * c",
        SOLVE.replace("solve", "both_ways")
        + "def solve(text, part): return both_ways(text)[part - 1]",
        SOLVE.replace("solve", "both_ways")
        + "def solve(text, part2=False): return both_ways(text)[part2]",
        SOLVE.replace("solve", "both_ways") + "class Solution:\n"
        " def __init__(self, lines): self.pair = both_ways(' '.join(lines))\n"
        " def part_1(self, scale=1): return self.pair[0] * scale\n"
        " def part_2(self): return self.pair[1]",
        SOLVE.replace("solve", "both_ways") + "class Scale:\n"
        " def __init__(self, *, pair): self.pair = pair\n"
        " @classmethod\n def from_text(cls, text): return cls(pair=both_ways(text))\n"
        " def part1(self): return self.pair[0]\n def part2(self): return self.pair[1]",
        SOLVE.replace("solve", "both_ways") + "import enum\nPart = enum.Enum('Part', 'A B')\n"
        "class Scale:\n def __init__(self, pair): self.pair = pair\n"
        " def solve(self, part: Part): return self.pair[part is Part.B]\n"
        "def parse(text): return Scale(both_ways(text))",
    ],
    ids=["both", "path", "parser", "part", "flag", "class", "classmethod", "parsed object"],
)
def test_each_case_reaches_functions_and_classes(adopt, code):
    assert answers(adopt(code)) == RIGHT


@pytest.mark.parametrize(
    ("code", "remedy"),
    [
        ("def part1(weights: list[int]): return max(weights)", "Name a parser"),
        ("def weigh(text): return 1\ndef main(): pass\nif __name__ == '': 0", "Name what to call"),
    ],
)
def test_what_cannot_be_called_says_which_setting_would_help(adopt, code, remedy):
    ran = adopt(code).aoc("run", "5")
    assert (ran.code, remedy in ran.text) == (1, True)


def test_a_file_for_each_part_with_a_copy_of_the_input(adopt):
    part = SOLVE + "print(solve(open('{}').read())[{}])"
    files = {"a.py": part.format("input.txt", 0), "b.py": part.format("again.txt", 1)}
    assert answers(adopt(files | {"again.txt": INPUT})) == RIGHT


def test_the_examples_answer_is_not_taken_for_part_one(adopt):
    code = SOLVE + "print(solve('1 2')[1])\nprint(solve(open('input.txt').read())[1])"
    user = adopt(code)
    assert answers(user, "5", "--no-examples") == [None, None]
    assert "`aoc learn`" in user.aoc("run", "5").text
    user.write("pyproject.toml", user.read("pyproject.toml") + "answer1 = ''\n")
    assert answers(user, "5", "--no-examples") == [None, "6000"]


def test_the_last_day_has_one_answer(adopt):
    user = adopt({"main.py": SCRIPT, "../day25/main.py": "print(len(open('input.txt').read()))"})
    user.write("2024/day25/input.txt", "abc")
    assert answers(user, "25") == ["3"]


def test_a_script_that_holds_its_input_needs_no_file(adopt):
    user = adopt(SOLVE + "text = '5 7'\n" + LABELS, text=None)
    assert answers(user, "5", "--record", "--force") == ["12", "35"]
    assert user.aoc("run", "5", "--strict").code == 0
    ran = user.aoc("run", "5", "--input", user.write("other.txt", "1 1"), "--json")
    assert (set(ran.rows("answer")), "never read" in ran.text) == ({None}, True)


def test_part_one_is_kept_when_part_two_ends_the_process(adopt):
    code = SCRIPT.replace("open('input.txt')", "open(0)").replace("solve(text)[1]", "os._exit(3)")
    user = adopt("import os" + code)
    assert answers(user, "5", "--no-examples") == ["60", None]


def test_a_path_in_place_of_a_day(adopt):
    user = adopt(SCRIPT)
    assert answers(user, "2024/day05/main.py") == RIGHT
    user.leave_workspace()
    loose = SOLVE + "open('ex.txt')\ntext = open('input.txt').read()\n" + LABELS
    for name, content in {"any.py": loose, "ex.txt": "1", "input.txt": "2", "x": "4 5"}.items():
        (user.cwd / name).write_text(content)
    assert answers(user, "any.py", "--input", "x") == ["9", "20"]


def test_other_commands_point_to_init(user):
    (user.root / "days").rmdir()
    user.cwd = user.write("2024/day05/main.py", SCRIPT).parent
    ran = user.aoc("run", "--all")
    assert (ran.code, "aoc init" in ran.text) == (2, True)


def test_fetch_submit_status_and_bench(adopt, site):
    user = adopt(SCRIPT, text=None)
    assert user.aoc("fetch", "2024/5").code == 0
    assert user.read("2024/day05/input.txt") == INPUT
    assert not list((user.root / "2024").rglob(".gitignore"))
    ran = user.aoc("submit", "5")
    assert (ran.code, "Part 1: 60" in ran.text) == (0, True)
    [day] = [day for day in user.aoc("status", "--json").json["years"][0]["days"] if day["written"]]
    assert (day["day"], day["stars"]) == (5, 1)
    assert user.aoc("bench", "5", "--budget", "0.05", "--json").json["results"]


@pytest.mark.parametrize(
    ("written", "new"),
    [
        (["main.py"], ["main.py"]),
        (["part1.py", "part2.py"], ["part1.py", "part2.py"]),
        (["part_one.py", "part_two.py"], ["part_one.py", "part_two.py"]),
    ],
)
def test_new_follows_the_patterns(adopt, written, new):
    user = adopt(dict.fromkeys(written, SCRIPT))
    assert user.aoc("new", "2024/6").code == 0
    assert sorted(path.name for path in (user.root / "2024/day06").iterdir()) == new
    user.write("2024/day06/input.txt", INPUT)
    assert set(user.aoc("run", "6", "--json").rows("status")) == {"unsolved"}


def test_private_inputs_against_committed_answers(adopt):
    user = adopt(SCRIPT)
    user.aoc("run", "--all", "--record")
    (user.root / "2024/day05/input.txt").unlink()
    assert user.aoc("run", "--all", "--strict").code == 1
    user.write(".private/2024/day05/input.txt", INPUT)
    user.env["AOC_INPUTS"] = ".private"
    assert user.aoc("run", "--all", "--strict").code == 0


def test_pytest_checks_the_recorded_answers(adopt):
    user = adopt(SCRIPT)
    user.aoc("run", "--all", "--record")
    assert "4 passed" in user.pytest().text
    user.write("2024/day05/main.py", SCRIPT.replace("sum(", "max("))
    assert "2 failed, 2 passed" in user.pytest().text


READ_BOTH = "real = open('input.txt').read()\nsample = open('sample.txt').read()\n"
BARE = "print(solve(text)[0])\nprint(solve(text)[1])\n"
NONE = [None, None]


def on_input(adopt, code):
    user = adopt({"main.py": SOLVE + code, "sample.txt": "1\n2\n"})
    return user.aoc("run", "5", "--no-examples", "--json")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            "for name in 'input.txt', 'sample.txt':\n text = open(name).read()\n"
            + textwrap.indent(LABELS, " "),
            RIGHT[2:],
        ),
        (
            "for name in 'sample.txt', 'input.txt':\n text = open(name).read()\n"
            + textwrap.indent(BARE, " "),
            RIGHT[2:],
        ),
        (READ_BOTH + "assert solve(sample) == (3, 2)\ntext = real\n" + BARE, RIGHT[2:]),
        (READ_BOTH + "text = real\n" + LABELS, RIGHT[2:]),
        (READ_BOTH + "for text in real, sample:\n" + textwrap.indent(LABELS, " "), NONE),
        (READ_BOTH + "for text in sample, real: print(solve(text)[0])", NONE),
        ("for name in 'input.txt', 'sample.txt': print(solve(open(name).read())[0])", NONE),
    ],
)
def test_a_samples_results_are_not_taken_for_the_inputs(adopt, code, expected):
    assert on_input(adopt, code).rows("answer") == expected


@pytest.mark.parametrize("sample", [r"'1\n2'", "open('sample.txt').read()"])
def test_a_sample_that_was_left_in_place_of_the_input(adopt, sample):
    ran = on_input(adopt, f"text = open('input.txt').read()\ntext = {sample}\n{LABELS}")
    assert ran.rows("answer") == NONE
    assert "main.py:7 puts a sample in place" in ran.rows("error")[0]


def test_a_sample_that_the_input_replaces(adopt):
    code = f"text = open('sample.txt').read()\ntext = open('input.txt').read()\n{LABELS}"
    assert on_input(adopt, code).rows("answer") == RIGHT[2:]


def test_bare_answers_in_reverse_are_not_swapped(adopt):
    ran = on_input(adopt, "p1, p2 = solve(open('input.txt').read())\nprint(p2)\nprint(p1)")
    assert ran.rows("answer") == NONE
    assert "part 2 first" in ran.rows("error")[0]


def test_a_thread_that_fails_fails_the_script(adopt):
    code = "import threading\ndef main():\n print(len(open('input.txt').read()))\n print(60)\n"
    ran = on_input(adopt, code + " print(1 // 0)\nthreading.Thread(target=main).start()")
    assert ran.rows("answer") == NONE
    assert "ZeroDivisionError" in ran.rows("error")[1]


def test_all_of_aocd_is_imported_at_once(adopt):
    ran = on_input(adopt, "from aocd import *\ntext = get_data()\n" + LABELS)
    assert ran.rows("answer") == RIGHT[2:]


@pytest.mark.parametrize(
    "code",
    [
        "print(3)\ntext = open('input.txt').read()\n" + BARE,
        "def both(text):\n" + textwrap.indent(BARE, " ") + " return None",
    ],
)
def test_bench_reads_bare_answers_from_one_round(adopt, code):
    ran = adopt(SOLVE + code).aoc("bench", "5", "--budget", "0.02")
    assert (ran.code, "not clear" in ran.text) == (0, False)


def test_a_part_that_shows_no_input_mode_goes_by_the_other(adopt):
    code = "def part1(data): return len(data)\ndef part2(data): return data[-1].strip()\n"
    assert answers(adopt(code), "5", "--no-examples") == ["3", "30"]


@pytest.mark.parametrize(("day", "year"), [("2024/6", 2024), ("6", 2023)])
def test_new_works_beside_scripts_that_are_not_adopted(user, day, year):
    (user.root / "days").rmdir()
    user.write("2024/day05/main.py", SCRIPT)
    ran = user.aoc("new", day)
    assert (ran.code, "aoc init" in ran.text) == (0, True)
    assert (user.root / f"days/y{year}/day06.py").exists()


@pytest.mark.parametrize("name", ["kit", "aoc"])
@pytest.mark.parametrize(
    ("nearer", "helper", "statement"),
    [
        ("__init__.py", "kit/loading.py", "import kit.loading; N = kit.loading.N"),
        ("__init__.py", "kit/__init__.py", "from kit import N"),
        ("__init__.py", "kit.py", "from kit import N"),
        ("__init__.py", "lib/kit/loading.py", "from kit.loading import N"),
        ("notes.txt", "kit/loading.py", "from kit.loading import N"),
        ("other.py", "kit/loading.py", "from kit.loading import N"),
    ],
)
def test_a_nearer_package_hides_no_helper(adopt, name, nearer, helper, statement):
    code = f"{statement}\nprint('Part 1:', N + len(input()))".replace("kit", name)
    files = {f"../{name}/{nearer}": "", f"../../{helper}".replace("kit", name): "N = 5"}
    assert answers(adopt({"main.py": code, **files}), "5", "--no-examples", "-p1") == ["7"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_replaced_input_is_kept_where_git_ignores_it(adopt, site):
    user = adopt(SCRIPT, text="edited")
    user.write(".gitignore", "input.txt")
    user.finish(user.spawn(["git", "init"]))
    assert "is now 2024/day05/input.txt.1.bak" in user.aoc("fetch", 5, "--refresh").text
    assert user.read("2024/day05/input.txt.1.bak") == "edited"
    assert "bak" not in user.finish(user.spawn(["git", "status", "--short", "-uall"])).out


@pytest.mark.parametrize("size", ["shutil.get_terminal_size()", "os.get_terminal_size()"])
def test_an_answer_does_not_depend_on_the_terminals_width(adopt, size):
    wrapped = f"print(textwrap.fill('Part 1: ' + input() * 30, {size}.columns))"
    user = adopt(f"import os, shutil, textwrap\n{wrapped}")
    user.env["COLUMNS"] = "40"
    assert answers(user, "5", "--no-examples", "-p1") == ["10" * 30]


def test_a_sample_that_was_opened_is_named_and_never_offered_as_the_input(adopt):
    [error, _] = on_input(adopt, f"text = open('sample.txt').read()\n{LABELS}").rows("error")
    assert "It opened 2024/day05/sample.txt, which is named as a sample" in error.replace("\\", "/")
    assert "inputs" not in error
