"""Repositories of many years, which commit no inputs and have runners and base classes."""

import shutil
import subprocess
import sys
import tomllib

import pytest

INPUT, OTHER = "1203 4560 77\n", b"91 2 3 4 5 6 7\n"
ANSWERS, OTHERS = ["5840", "422397360"], ["118", "458640"]
OF_NUMBERS = """\
import math
def part1(numbers): return sum(numbers)
def part2(numbers): return math.prod(numbers)
"""
RUNNER = """\
import importlib, sys
year, day = sys.argv[1], int(sys.argv[2])
module = importlib.import_module(f"y{year}.day{day:02}")
numbers = [int(word) for word in open(f"data/{year}/{day}.txt").read().split()]
print("Part 1:", module.part1(numbers))
print("Part 2:", module.part2(numbers))
"""
COMMAND = "python main.py {year} {day}"


@pytest.fixture
def owner(user):
    (user.root / "days").rmdir()
    return user


def adopt(owner, files, days=(5,)):
    """Write the files for each day, and give the days the input and answers that `fetch` would."""
    for day in days:
        for name, content in files.items():
            owner.write(name.format(day=day), content)
    assert owner.aoc("init").code == 0
    for day in days:
        if not settings(owner).get("inputs"):
            owner.write(f"inputs/2024/day{day:02}.txt", INPUT)
        accepted = "".join(f'part{n} = "{answer}"\n' for n, answer in enumerate(ANSWERS, 1))
        owner.write(f".aoc/answers/2024/day{day:02}.toml", accepted)


def settings(owner):
    return tomllib.loads(owner.read("pyproject.toml"))["tool"]["aoc"]


def day_settings(owner):
    return settings(owner).get("days", {}).get("2024/5", {})


def assert_solves_any_input(owner):
    for flags, expected in ([], ANSWERS), (["--input", "-"], OTHERS):
        ran = owner.aoc("run", "2024/5", "--json", *flags, stdin=OTHER)
        assert (ran.code, ran.rows("answer")) == (0, expected), ran.text


def test_a_day_that_needs_its_runner_says_so_and_learns_it(owner):
    adopt(owner, {"y2024/day{day:02}.py": OF_NUMBERS, "main.py": RUNNER}, days=(5, 6))
    assert "aoc learn --run" in owner.aoc("run", 5).text
    assert "works for you, try `aoc learn`" in owner.aoc("run", "--all").text
    assert "aoc learn --run" in owner.aoc("learn").text
    ran = owner.aoc("learn", "--run", COMMAND)
    assert ran.code == 0, ran.text
    assert day_settings(owner)["run"] == ["{python}", "main.py", "{year}", "{day}"]
    assert settings(owner)["inputs"] == "data/{year}/{day}.txt"
    assert owner.read("data/2024/6.txt") == INPUT
    assert_solves_any_input(owner)
    assert owner.aoc("learn", "--run", COMMAND, "--json").json["written"] is False


def test_a_runner_is_run_from_its_own_folder(owner):
    adopt(owner, {"python/y2024/day{day:02}.py": OF_NUMBERS, "python/main.py": RUNNER})
    assert owner.aoc("learn", "--run", COMMAND).code == 0
    assert day_settings(owner)["folder"] == "python"
    assert_solves_any_input(owner)


def test_a_runner_that_gives_other_answers_is_not_learnt(owner):
    adopt(owner, {"y2024/day{day:02}.py": OF_NUMBERS, "main.py": "print(1)\nprint(2)\n"})
    before = owner.read("pyproject.toml")
    assert owner.aoc("learn", "--run", COMMAND).code == 1
    assert owner.read("pyproject.toml") == before


def test_a_dry_run_with_a_runner_changes_nothing(owner):
    adopt(owner, {"y2024/day{day:02}.py": OF_NUMBERS, "main.py": RUNNER})
    before = owner.read("pyproject.toml")
    ran = owner.aoc("learn", "--run", COMMAND, "--dry-run")
    assert (ran.code, "main.py" in ran.text) == (0, True), ran.text
    assert owner.read("pyproject.toml") == before
    assert not (owner.root / "data").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("python main.py", "where the day goes"),
        ("cd x && python main.py {day}", "no shell"),
        ("python 'main.py {day}", "not closed"),
        ("python main.py {day} {month}", "{month}"),
        ("", "where the day goes"),
        ("python main.py {day} {exe}", "{exe}"),
        ("python main.py {day} 2>/dev/null", "no shell"),
        ("PYTHONPATH=. python main.py {day}", "no shell"),
    ],
)
def test_a_bad_runner_is_refused(owner, line, cause):
    adopt(owner, {"y2024/day{day:02}.py": OF_NUMBERS})
    ran = owner.aoc("learn", "--run", line)
    assert (ran.code, cause in ran.text) == (2, True), ran.text


THROUGH_A_HELPER = {
    "2024/day{day:02}/main.py": """\
import math, reading
numbers = reading.numbers(__file__)
print("Part 1:", sum(numbers))
print("Part 2:", math.prod(numbers))
""",
    "reading.py": """\
from pathlib import Path
def numbers(file):
    return [int(word) for word in Path(file).with_name("in" + "put.txt").read_text().split()]
""",
}


@pytest.mark.parametrize(
    ("name", "content"), [("dune", "(executable (name main))\n"), ("day{day:02}", "\x7fELF\0\0")]
)
def test_a_file_beside_the_solution_is_not_taken_for_the_input(owner, name, content):
    adopt(owner, {**THROUGH_A_HELPER, f"2024/day{{day:02}}/{name}": content}, days=(5, 6))
    assert "inputs" not in settings(owner)
    assert not day_settings(owner)


def test_fetch_puts_inputs_where_learn_saw_them_opened(owner, site):
    adopt(owner, THROUGH_A_HELPER, days=(5, 6))
    assert owner.aoc("learn").code == 0
    assert settings(owner)["inputs"] == "{year}/day{day:02}/input.txt"
    assert_solves_any_input(owner)
    site.story(2024, 7).input = "1 2\n"
    assert owner.aoc("fetch", "2024/7").code == 0
    assert owner.read("2024/day07/input.txt") == "1 2\n"
    assert owner.read("inputs/2024/day05.txt") == INPUT


def test_a_package_may_import_its_solution_back(owner):
    solution = "import math\nfrom .reading import numbers\n"
    solution += "def part1(text): return sum(numbers(text))\n"
    solution += "def part2(text): return math.prod(numbers(text))\n"
    files = {
        "y2024/day{day:02}/__init__.py": "from .solution import part1, part2\n",
        "y2024/day{day:02}/solution.py": solution,
        "y2024/day{day:02}/reading.py": "def numbers(text): return map(int, text.split())\n",
    }
    adopt(owner, files)
    assert_solves_any_input(owner)


WITH_A_BASE = {
    "y2024/day{day:02}.py": """\
import math
from base import Base
class Solution(Base):
    def part1(self): return sum(self.numbers)
    def part2(self): return math.prod(self.numbers)
""",
    "base.py": "class Base:\n def __init__(self, text): self.numbers = [*map(int, text.split())]\n",
}


@pytest.mark.parametrize("stated", ["", '[tool.aoc.days."2024/5"]\ninput_as = "inline"\n'])
def test_a_base_class_that_takes_the_text_is_not_inline(owner, stated):
    adopt(owner, WITH_A_BASE)
    owner.write("pyproject.toml", f"{owner.read('pyproject.toml')}\n{stated}")
    assert owner.aoc("learn").code == 0
    assert day_settings(owner).get("input_as") != "inline"
    assert_solves_any_input(owner)


def test_a_read_that_nothing_shows_is_not_inline(owner):
    code = """\
import math, _io
numbers = [*map(int, vars(_io)["File" + "IO"]("input.txt").read().split())]
print("Part 1:", sum(numbers))
print("Part 2:", math.prod(numbers))
"""
    adopt(owner, {"2024/{day}/main.py": code, "2024/{day}/input.txt": INPUT})
    assert owner.aoc("learn").code == 1
    assert day_settings(owner).get("input_as") != "inline"


def test_parts_may_take_their_argument_differently(owner):
    code = """\
import math
def p1(f): return sum(int(word) for line in f for word in line.split())
def p2(f): return math.prod(map(int, f.strip().split()))
"""
    adopt(owner, {"y2024/day{day:02}.py": code})
    assert owner.aoc("learn").code == 0
    assert_solves_any_input(owner)


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for Python is a shell script.")
def test_init_starts_one_python_for_all_the_files_that_it_cannot_parse(owner, tmp_path):
    log, python = tmp_path / "log", tmp_path / "python"
    python.write_text(f'#!/bin/sh\necho "$2" >> {log}\nexec {sys.executable} "$@"\n')
    python.chmod(0o755)
    for day in range(1, 6):
        owner.write(f"2015/day{day}.py", "print 'Python 2'\n")
        owner.write(f"2024/day{day}.py", "from missing import *\nprint(open('in').read())\n")
    owner.write("pyproject.toml", f"[tool.aoc]\npython = '{python}'\n")
    assert len(owner.aoc("init", "--json").json["days"]) == 10
    assert log.read_text().split().count("parse") == 1


SPLITS_LINES = """\
import math
numbers = [int(word) for word in open("input.txt").read().replace("\\n", " ").split(" ")]
print("Part 1:", sum(numbers))
print("Part 2:", math.prod(numbers))
"""


def test_code_that_fails_on_a_final_newline_gets_none_and_the_file_stays(owner):
    adopt(owner, {"2024/{day}/main.py": SPLITS_LINES, "2024/{day}/input.txt": INPUT})
    assert owner.aoc("learn").code == 0
    assert day_settings(owner) == {"final_newline": False}
    assert_solves_any_input(owner)
    assert owner.read("2024/5/input.txt") == INPUT


def test_a_runner_may_fail_on_a_final_newline_too(owner):
    runner = RUNNER.replace(".split()", ".replace('\\n', ' ').split(' ')")
    adopt(owner, {"y2024/day{day:02}.py": OF_NUMBERS, "main.py": runner})
    assert owner.aoc("learn", "--run", COMMAND).code == 0
    assert_solves_any_input(owner)


@pytest.mark.parametrize(
    ("runner", "cause"),
    [
        ("raise SystemExit('no such year')", "no such year"),
        (f"print('Part 1: {ANSWERS[0]}\\nPart 2: {ANSWERS[1]}')", "on any text"),
    ],
)
def test_learn_says_why_a_runner_is_no_help(owner, runner, cause):
    adopt(owner, {"y2024/day{day:02}.py": OF_NUMBERS, "main.py": runner})
    ran = owner.aoc("learn", "--run", COMMAND)
    assert (ran.code, cause in ran.text, day_settings(owner)) == (1, True, {}), ran.text


@pytest.mark.parametrize("start", ["python -u main.py", "python -m main"])
def test_a_day_with_no_star_takes_the_runner_that_alone_runs_it(owner, start):
    adopt(owner, {"y2024/day{day:02}.py": OF_NUMBERS, "main.py": RUNNER})
    (owner.root / ".aoc/answers/2024/day05.toml").unlink()
    assert "run = " in owner.aoc("learn", "--run", f"{start} {{year}} {{day}}").text
    assert_solves_any_input(owner)


def test_one_days_folder_is_not_given_to_the_others(owner):
    reading = "def numbers(_): return [*map(int, open(f'data/2024/{DAY}.txt').read().split())]\n"
    files = {
        "2024/day{day:02}/main.py": THROUGH_A_HELPER["2024/day{day:02}/main.py"],
        "reading.py": f"import sys\nDAY = int(sys.argv[0][-10:-8])\n{reading}",
    }
    adopt(owner, files, days=(5, 6))
    assert owner.aoc("learn").code == 0
    assert settings(owner)["inputs"] == "data/{year}/{day}.txt"
    assert ("folder" in settings(owner), day_settings(owner)) == (False, {"folder": "."})


def test_a_package_that_a_day_makes_no_use_of_is_not_imported(owner):
    code = "import math\ndef part1(text): return sum(map(int, text.split()))\n"
    code += "def part2(text): return math.prod(map(int, text.split()))\n"
    adopt(owner, {"y2024/day{day:02}.py": code, "y2024/__init__.py": "import missing\n"})
    assert_solves_any_input(owner)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_an_input_that_was_fetched_before_git_init_is_ignored(owner, site):
    adopt(owner, {"2024/{day}/main.py": SPLITS_LINES})
    assert owner.aoc("fetch", "2024/5").code == 0
    assert (owner.root / "2024/5/input.txt").exists()
    for words in ("init", "add -A", "ls-files"):
        done = subprocess.run(["git", *words.split()], cwd=owner.root, capture_output=True)
    assert (b"main.py" in done.stdout, b"input.txt" in done.stdout) == (True, False)


@pytest.mark.parametrize(("part", "example_answer"), [(1, "12"), (2, "7")])
def test_one_parts_file_may_hold_its_input(owner, part, example_answer):
    numbers = "map(int, open('input.txt').read().split())"
    codes = [f"print(sum({numbers}))", f"import math\nprint(math.prod({numbers}))"]
    codes[part - 1] = codes[part - 1].replace(numbers, "[1200 + 3, 4560, 77]")
    files = {f"2024/{{day}}/part{n}.py": code for n, code in enumerate(codes, 1)}
    adopt(owner, {**files, "2024/{day}/input.txt": INPUT})
    assert owner.aoc("learn").code == 0
    assert day_settings(owner) == {f"input_as{part}": "inline"}
    example = "[[example]]\ninput = '3 4'\npart1 = 7\npart2 = 12"
    owner.write(".aoc/examples/2024/day05.toml", example)
    ran = owner.aoc("run", 5, "--json")
    assert (ran.code, ran.rows("answer")) == (0, [example_answer, *ANSWERS]), ran.text
