"""Racing a git revision, one part, a parameter, and variants that get only examples."""

import shutil
import subprocess

import pytest

from support.scripts import contents
from support.user import EXAMPLES

DAY = (
    "from days.helper import total\ndef part1(text): return total(text)\ndef part2(text): return 24"
)
QUICK = "def total(text): return sum(map(int, text.split()))"
SLOW = "import time\n" + QUICK.replace("return", "time.sleep(0.02); return")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def commit(folder):
    for words in ("init", "add -A", "-c user.name=a -c user.email=a commit -m ."):
        subprocess.run(["git", *words.split()], cwd=folder, check=True, capture_output=True)


def bench(user, *flags):
    return user.aoc("bench", "2024/5", "--budget", 0, "--json", *flags)


@pytest.fixture
def tuned(user):
    user.day(DAY, text="20 30")
    user.write("days/helper.py", SLOW)
    user.write("inputs/.gitignore", "*")
    commit(user.root)
    user.write("days/helper.py", QUICK)
    return user


@needs_git
def test_it_races_a_revision_with_its_helpers_and_changes_nothing(tuned):
    before = contents(tuned.root)
    ran = bench(tuned, "--against", "HEAD", "--part", 1)
    assert ran.rows("variant", "rank") == [(None, 1), ("HEAD", 2)]
    assert [list(each) for each in ran.rows("timings")] == [["part1"]] * 2
    assert ran.rows("total_ns")[1] > 20_000_000
    assert contents(tuned.root) == before


@needs_git
def test_answers_must_agree(tuned):
    tuned.write("days/helper.py", QUICK + " + (text == '20 30')")
    ran = bench(tuned, "--against", "HEAD")
    assert ran.code == 1
    assert "day05.py at HEAD: input, part 1: got 50, but day05.py gives 51" in ran.text


@needs_git
def test_a_script_in_a_subfolder_of_its_repository_finds_the_ignored_input(user):
    (user.root / "days").rmdir()
    user.write("2024/5.py", "print('Part 1:', len(open('5.txt').read()))")
    user.write(user.home / ".gitignore", "/*\n!/my*\n*.txt")
    commit(user.home)
    user.write("2024/5.txt", "abc")
    user.write(
        "pyproject.toml", '[tool.aoc]\nsolutions = "{year}/{day}.py"\ninputs = "{year}/{day}.txt"'
    )
    assert bench(user, "--against", "HEAD").rows("status") == ["measured"] * 2


@needs_git
def test_each_thing_that_is_missing_is_named(tuned):
    tuned.day(name="2024/day06", text="1")
    assert "`HEAD` has no 2024 day 6" in tuned.aoc("bench", 6, "--against", "HEAD").text
    assert "no revision `--all`" in bench(tuned, "--against=--all").text
    assert bench(tuned, "--against", "HEAD", "--save", "x").code == 2
    (tuned.root / ".git").rename(tuned.home / "moved")
    assert "in no repository" in bench(tuned, "--against", "HEAD").text
    tuned.env["PATH"] = ""
    assert "git, which was not found" in bench(tuned, "--against", "HEAD").text


def test_a_parameter_is_timed_and_not_checked(user):
    user.day("import time\ndef part1(text, s=0): time.sleep(s); return 9 + int(s * 100)", text="1")
    user.write("inputs/2024/day05.toml", "part1 = 9")
    ran = bench(user, "--param", "s=0.02", "-p1")
    assert ran.code == 0
    assert ran.rows("total_ns")[0] > 20_000_000


def test_a_variant_for_examples_only_gets_the_input_only_by_name(user):
    user.day(text="10 20 30")
    brute = user.day(
        "def part1(text): assert text != '10 20 30'; return 9", None, name="2024/day05_brute"
    )
    user.write("days/y2024/day05.toml", EXAMPLES.replace("part2 = 24", ""))
    user.write("inputs/2024/day05.toml", "part1 = 60")
    user.write("inputs/2024/day05_shrunk.txt", "9")
    user.write("inputs/2024/day05_shrunk.toml", "part1 = 9")
    user.write("pyproject.toml", '[tool.aoc.days."2024/5"]\nexamples_only = ["brute"]')
    ran = bench(user)
    assert ran.code == 0
    assert "day05_brute.py is `examples_only`" in ran.text
    assert "5 passed" in user.pytest().out
    assert user.aoc("run", "--variant", "brute").code == 1
    assert user.aoc("bench", brute, "--budget", 0).code == 1


@needs_git
def test_what_a_revision_lacks_is_named(user):
    user.day("def part1(text): return len(open(__file__ + '.dat').read())", "", "20 30")
    user.write("days/.gitignore", "*.dat")
    user.write("days/y2024/day05.py.dat", "table")
    commit(user.root)
    user.day(user.read("days/y2024/day05.py") + "\ndef part2(text): return 2", "", "20 30")
    ran = user.aoc("bench", "2024/5", "--budget", 0, "--against", "HEAD")
    assert "working files" in ran.text
    assert "but no ignored file" in ran.text
    assert "at HEAD has no part 2" in ran.text
