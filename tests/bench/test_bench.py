"""`aoc bench`. Nothing here depends on how fast the machine is."""

import json
from xml.etree import ElementTree

import pytest

from aoc.bench.records import Change, Timing, change_between
from support.user import SOLUTION

BASELINE = ".aoc/baselines/old.json"
START, END = "<!-- aoc-bench:start -->", "<!-- aoc-bench:end -->"
# From its second import in one process, which is while it is timed, it does what a test puts in.
WHEN_TIMED = """
    import os, sys, time
    os.environ["IMPORTS"] = os.environ.get("IMPORTS", "") + "."
    def parse(text): return [int(line) for line in text.split()]
    def part1(weights):
        if len(os.environ["IMPORTS"]) > 1: {}
        return sum(weights)
"""


def bench(user, *arguments):
    return user.aoc("bench", "--budget", 0, *arguments)


def rescale_baseline(user, factor, **changes):
    record = json.loads(user.read(BASELINE))
    for measurement in record["measurements"]:
        measurement.update(changes)
        for timing in measurement["timings"].values():
            timing.update({key: timing[key] * factor for key in timing if key != "rounds"})
    user.write(BASELINE, json.dumps(record))


def test_it_shows_the_statistics_the_machine_and_what_it_measured(user):
    user.day()
    user.write("conftest.py", "raise SystemExit")
    user.write("pytest.ini", "[pytest]\naddopts = --no-such-flag")
    ran = bench(user)
    assert ran.code == 0
    for words in (
        "CPython 3.",
        "on example 1",
        "median middle half rounds",
        "parse",
        "part1",
        "part2",
    ):
        assert words in ran.text
    assert "on other.txt" in bench(user, "--input", user.write("other.txt", "1").name).out
    assert not (user.root / ".benchmarks").exists()


def test_every_round_starts_clean(user):
    user.write("days/memo.py", "import functools\n@functools.cache\ndef seen(): return []")
    user.day(
        """
        from days.memo import seen
        def parse(text): return []
        def part1(parsed):
            assert not parsed and not seen()
            parsed.append(1); seen().append(1)
            open("rounds", "a").write(".")
            return 9
        """,
        text="x",
    )
    ran = bench(user, "--json")
    [(case, timings)] = ran.rows("case", "timings")
    assert (ran.code, case, list(timings)) == (0, "input", ["parse", "part1"])
    assert len(user.read("rounds")) > timings["part1"]["rounds"] >= 3
    assert (
        0
        < timings["part1"]["min_ns"]
        <= timings["part1"]["median_ns"]
        <= timings["part1"]["max_ns"]
    )


def test_only_right_variants_are_ranked(user):
    user.day(text="10\n20")
    user.write("inputs/2024/day05.toml", "part1 = 30")
    for variant, change in {
        "same": "",
        "example": "def part2(w): return 200",
        "accepted": "def part1(w): return 9",
        "disagrees": "def part2(w): return 24",
        "partial": "del part2",
        "broken": "import nothing_of_the_kind",
    }.items():
        user.day(f"{SOLUTION}\n    {change}", name=f"2024/day05_{variant}")
    ran = bench(user, "--json")
    ranks = dict(ran.rows("variant", "rank"))
    assert ran.code == 1
    assert {ranks.pop(None), ranks.pop("same")} == {1, 2}
    assert list(ranks.values()) == [None] * 5
    assert "got 24, but day05.py gives 200" in ran.text
    assert ran.text.count("no rank") == 5
    assert "1.0×" in ran.text


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("os._exit(3)", "crashed"),
        ("time.sleep(100)", "timed out"),
        ("return 0", "got 0"),
        ("1/0", "ZeroDiv"),
    ],
)
def test_a_failure_while_timing_costs_that_module_alone(user, action, words):
    user.day(WHEN_TIMED.format(action))
    user.day(WHEN_TIMED.format("pass"), name="2024/day05_sound")
    user.day(name="2024/day06")
    ran = bench(user, "--all", "--json", "--timeout", 2)
    assert (ran.code, ran.rows("status")) == (1, ["failed", "measured", "measured"])
    assert words in ran.rows("error")[0]


def test_a_baseline_shows_a_real_slowdown_and_the_threshold_is_settable(user):
    user.day(WHEN_TIMED.format("time.sleep(0.001)"), text="1")
    assert bench(user, "--save", "old").code == 0
    rescale_baseline(user, 1e-4)
    slower = bench(user, "--compare", "old", "--json")
    assert (slower.code, slower.rows("changes")[0]["part1"]["verdict"]) == (1, "slower")
    assert "another" not in slower.err
    assert bench(user, "--compare", "old", "--threshold", 1e12).code == 0
    rescale_baseline(user, 1e9, sha256="0", machine={"python": "P", "cpu": "C", "system": "S"})
    faster = bench(user, "--compare", "old")
    assert faster.code == 0
    for words in ("faster", "another input", "another machine: P on C"):
        assert words in faster.text


@pytest.mark.parametrize(
    ("microseconds", "change"),
    [
        ((150, 145, 155, 140), Change.SLOWER),
        ((50, 45, 55, 40), Change.FASTER),
        ((108, 107, 109, 106), Change.NOISE),  # under the threshold
        ((150, 100, 190, 99.9), Change.NOISE),  # the middle halves overlap
        ((150, 145, 155, 91), Change.NOISE),  # the best round is as good as ever
    ],
)
def test_noise_is_told_from_a_change(microseconds, change):
    def timing(median, q1, q3, least, unit=1000):
        return Timing(median * unit, q1 * unit, q3 * unit, least * unit, 1e9, 50)

    assert change_between(timing(100, 95, 105, 90), timing(*microseconds), 0.1) == change
    assert (
        change_between(timing(100, 95, 105, 90, 1), timing(*microseconds, 1), 0.1) == Change.NOISE
    )


def test_baseline_mistakes_are_refused_before_any_work(user):
    user.day("raise SystemExit")
    damaged = user.write(BASELINE, "{")
    for flags in (
        ["--compare", "olf"],
        ["--save", "../x"],
        ["--save", "old"],
        ["--threshold", "nan"],
    ):
        ran = bench(user, *flags)
        assert (ran.code, ran.out) == (2, "")
    assert damaged.read_text() == "{"


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1", "utf-16"])
def test_the_readme_changes_between_the_markers_only(user, encoding):
    user.day('"""Day 5: A | <b>."""\ndef part1(t): return 9', text="1")
    before, after = f"# Café\r\nmixed\n{START}", f"{END}  \r\nno final newline"
    path = user.write("README.md", f"{before}\r\nOLD\r\n{after}".encode(encoding))
    assert bench(user, "--readme").code == 0
    text = path.read_bytes().decode(encoding)
    assert text.startswith(before)
    assert text.endswith(after)
    assert "OLD" not in text
    assert r"| [2024 day 5](days/y2024/day05.py) | A \| \<b\> |" in text


def test_the_table_and_chart_keep_days_that_were_published_before(user):
    user.write("README.md", "Mine")
    for day in (5, 6):
        user.day(name=f"2024/day0{day}", text="1")
        bench(user, day, "--readme")
    assert user.read("README.md").startswith(f"Mine\n\n{START}")
    assert user.read("README.md").count("| [2024 day") == 2
    labels = set(ElementTree.fromstring(user.read("aoc-bench.svg")).itertext())
    assert {"2024 day 5", "2024 day 6"} <= labels


@pytest.mark.parametrize(
    ("name", "content"),
    [("README.md", START), ("README.md", END + START), ("aoc-bench.svg", "<svg/>")],
)
def test_what_is_not_ours_is_not_written_over(user, name, content):
    user.day()
    user.write(name, content)
    assert (bench(user, "--readme").code, user.read(name)) == (2, content)


def test_a_module_that_fails_keeps_its_saved_timing(user):
    user.day()
    user.day(name="2024/day05_other")
    bench(user, "--save", "old")
    user.day("def part1(:")
    assert bench(user, "--save", "old").code == 1
    assert len(json.loads(user.read(BASELINE))["measurements"]) == 2
