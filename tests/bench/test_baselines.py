"""Totals, and which timing a baseline, the README and `status` take for a day's own."""

import hashlib
import json
from xml.etree import ElementTree

import pytest

QUICK = "def part1(text): return 9"
EXAMPLE = '[[example]]\ninput = "a"\npart1 = 9\n'
SCRIPT = "import sys\nn = len(sys.stdin.read())\nprint('Part 1:', n)\nprint('Part 2:', 2 * n)"


def bench(user, *arguments):
    return user.aoc("bench", "--budget", 0, *arguments)


def saved(user, name):
    return json.loads(user.read(f".aoc/baselines/{name}.json"))["measurements"]


def status_ns(user):
    return user.aoc("status", "--json").json["years"][0]["days"][4]["bench_ns"]


def test_the_total_is_of_each_days_fastest_solution_on_its_input(user):
    user.day(QUICK, None, "x")
    user.day(QUICK, None, name="2024/day05_other")
    user.day(QUICK, None, "x", name="2024/day06")
    user.day(QUICK, EXAMPLE, name="2024/day07")
    ran = bench(user, "--all", "--readme", "--json")
    counted = [row for row in ran.json["results"] if row["share"] is not None]
    assert [(row["day"], row["rank"]) for row in counted] == [(5, 1), (6, 1)]
    assert ran.json["total_ns"] == sum(row["counted_ns"] for row in counted)
    assert sum(row["share"] for row in counted) == pytest.approx(1)
    assert "Not in the total, with no time on an input: 2024/7" in ran.text
    assert "| **Total** | 2 days |" in user.read("README.md")
    assert "for 2 days" in "".join(ElementTree.fromstring(user.read("aoc-bench.svg")).itertext())


@pytest.mark.parametrize(
    ("text", "limit", "code", "words"),
    [
        ("x", "60min", 0, "within the limit"),
        ("x", "0.5ns", 1, "over the limit"),
        (None, "60min", 1, "without an input for 2024/5"),
        ("x", "soon", 2, "such as 1s"),
        ("x", "0s", 2, "such as 1s"),
    ],
)
def test_the_limit(user, text, limit, code, words):
    user.day(QUICK, EXAMPLE, text)
    ran = bench(user, "--limit", limit)
    assert (ran.code, words in ran.text) == (code, True)


def test_an_examples_time_neither_replaces_an_inputs_nor_is_compared_with_it(user):
    user.day(QUICK, EXAMPLE, "x")
    bench(user, "--readme", "--save", "old")
    names = ["README.md", "aoc-bench.svg", ".aoc/baselines/readme.json", ".aoc/baselines/old.json"]
    before = list(map(user.read, names))
    (user.root / "inputs/2024/day05.txt").unlink()
    ran = bench(user, "--readme", "--save", "old", "--compare", "old")
    assert list(map(user.read, names)) == before
    assert ran.code == 1
    for words in (
        "The README keeps its time",
        "only on the day's own input",
        "Nothing was compared",
    ):
        assert words in ran.text


def test_another_input_is_kept_beside_the_days_own(user):
    user.day(QUICK, None, "x")
    user.write("big.txt", "big")
    bench(user, "--input", "big.txt", "--save", "old")
    assert status_ns(user) is None
    assert "only on another input" in bench(user, "--compare", "old", "--save", "old").text
    own_ns = status_ns(user)
    ran = bench(user, "--input", "big.txt", "--compare", "old", "--save", "old", "--json")
    assert "part1" in ran.rows("changes")[0]
    assert [row["own_input"] for row in saved(user, "old")] == [True, False]
    assert status_ns(user) == own_ns > 0


@pytest.mark.parametrize(("text", "is_own"), [(b"x", True), (b"big", False)])
def test_in_a_baseline_of_version_1_the_hash_tells_the_days_own_input(user, text, is_own):
    user.day(QUICK, None, "x\n")
    timing = dict.fromkeys(["median_ns", "q1_ns", "q3_ns", "min_ns", "max_ns", "rounds"], 10**12)
    row = {
        "year": 2024,
        "day": 5,
        "variant": None,
        "case": "input",
        "at": 1,
        "sha256": hashlib.sha256(text).hexdigest(),
        "machine": {"python": "CPython 3.11.7", "cpu": "Abacus", "system": "Linux"},
        "timings": {"part1": timing},
    }
    user.write(".aoc/baselines/old.json", json.dumps({"version": 1, "measurements": [row]}))
    assert status_ns(user) == (10**12 if is_own else None)
    assert bench(user, "--compare", "old", "--save", "old").code == (0 if is_own else 1)
    kept = [each["own_input"] for each in saved(user, "old")]
    assert kept == ([True] if is_own else [True, False])


def test_a_day_with_nothing_to_run_on_says_so(user):
    user.day(QUICK, None)
    user.write("days/y2024/day5.toml", EXAMPLE)
    ran = bench(user)
    assert (ran.code, "no solved part" in ran.text) == (1, False)
    assert "has no input, and no example" in ran.text
    assert "day5.toml" in ran.text


def test_a_folder_that_cannot_be_written_is_found_before_any_work(user):
    user.day("open('ran', 'w')\n" + QUICK, None, "x")
    user.write(".aoc", "a file")
    ran = bench(user, "--save", "old")
    assert (ran.code, "Cannot write" in ran.text, (user.root / "ran").exists()) == (2, True, False)


def test_a_title_stays_text(user):
    user.day(f'"""Day 5: ~~a~~ $b$ :cat: www.c.d @e #1: f."""\n{QUICK}', None, "x")
    bench(user, "--readme")
    assert r"| \~\~a\~\~ \$b\$ \:cat: www\.c.d \@e \#1: f |" in user.read("README.md")


def test_adopted_scripts_whole_and_by_part(user):
    user.write(
        "pyproject.toml",
        '[tool.aoc]\nsolutions = ["{year}/my ({day}).py", "{year}/{day}/part{part}.py"]',
    )
    user.write("2024/my (5).py", SCRIPT)
    for part in (1, 2):
        user.write(f"2024/6/part{part}.py", SCRIPT)
    for day in (5, 6):
        user.write(f"inputs/2024/day0{day}.txt", "abc")
    ran = bench(user, "--all", "--readme", "--json")
    assert [list(timings) for timings in ran.rows("timings")] == [["both"], ["part1", "part2"]]
    assert "the whole script's" in ran.text
    one = bench(user, "2024/6/part2.py", "--readme", "--json")
    assert list(one.rows("timings")[0]) == ["part2"]
    for words in (
        "](2024/my%20%285%29.py)",
        "| both: ",
        "s](2024/6/part1.py)",
        "s](2024/6/part2.py)",
    ):
        assert words in user.read("README.md")
    assert "the whole script's" in user.read("README.md")


def test_files_that_are_no_days_are_told_apart_in_a_baseline(user):
    user.write("in.txt", "abc")
    for name in ("a.py", "b.py"):
        user.write(name, SCRIPT)
        ran = bench(user, name, "--input", "in.txt", "--save", "old", "--json")
        assert ran.rows("year", "status", "timed") == [(None, "measured", "script")]
    assert [row["file"] for row in saved(user, "old")] == ["a.py", "b.py"]
    ran = bench(user, "a.py", "--input", "in.txt", "--compare", "old", "--json")
    assert (list(ran.rows("changes")[0]), "day 0" in ran.text) == (["both"], False)


def test_the_json_lists_each_days_notes_and_then_the_closing_ones(user):
    user.day(QUICK, None)
    user.day(QUICK, None, "x", name="2024/day06")
    first, last = bench(user, "--all", "--json").json["notes"]
    assert first.startswith("2024 day 5 has no input")
    assert last.startswith("Not in the total")


@pytest.mark.parametrize("flags", [[], ["--warm"]])
def test_adopted_functions_can_read_and_close_standard_input_in_every_round(user, flags):
    user.write("a.py", "def part1(): return len(open(0).read())")
    user.write("in.txt", "abc")
    ran = user.aoc("bench", "a.py", "--input", "in.txt", "--budget", 0.1, "--json", *flags)
    assert ran.rows("status", "timed", "error") == [("measured", "part", None)]
