"""Files as version 1 wrote them. Later releases must open them: add cases here, and change none."""

import hashlib
import json
from pathlib import Path

from support.standin import TOKEN
from support.user import REPOSITORY

SHA256 = hashlib.sha256(b"10\n20\n30").hexdigest()
GUESS = {"year": 2024, "day": 5, "part": 2, "at": 1733375000.5, "wait": 60}
VERDICTS = "wrong too_soon wrong_level empty unrecognised unknown pending".split()  # noqa: SIM905
LEDGER = {
    "version": 1,
    "guesses": [
        {**GUESS, "part": 1, "answer": "60", "verdict": "right", "wait": 0},
        {**GUESS, "answer": "100", "verdict": "too_low"},
        {**GUESS, "answer": "9000", "verdict": "too_high"},
        *({**GUESS, "answer": "500", "verdict": verdict} for verdict in VERDICTS),
    ],
}
TIMING = {
    "median_ns": 5000,
    "q1_ns": 4000,
    "q3_ns": 6000,
    "min_ns": 3000,
    "max_ns": 9000,
    "rounds": 9,
}
BASELINE = {
    "version": 1,
    "measurements": [
        {
            "year": 2024,
            "day": 5,
            "variant": None,
            "case": "input",
            "sha256": SHA256,
            "machine": {"python": "CPython 3.11.7", "cpu": "Abacus", "system": "Linux"},
            "at": 1733375000.5,
            "timings": {"parse": TIMING, "part1": TIMING},
        }
    ],
}


def test_examples_input_and_answers(user):
    user.day(
        "def part1(text, *, times=1): return len(text) * times\ndef part2(text): return 'abc'",
        "[[example]]\ninput = '''\nab\n'''\npart1 = 6\npart2 = \"abc\"\n"
        "params = {times = 3}\nguessed = true\n",
        "10\n20\n30\n",
    )
    user.write("inputs/2024/day05.toml", f'part1 = "8"\npart2 = "abc"\nsha256 = "{SHA256}"\n')
    assert user.aoc("run", "--json").rows("status") == ["correct"] * 4


def test_ledger(user, site):
    site.user.stars[2024, 5] = 1
    path = user.write(user.aocd / "aoc-runner/accounts/4242/ledger.json", json.dumps(LEDGER))
    codes = [
        user.aoc("submit", "2024/5", "--answer", answer).code for answer in (99, 9001, 500, 6000)
    ]
    assert (codes, site.guesses) == ([1, 1, 1, 0], [(2, "6000")])
    assert json.loads(path.read_text())["guesses"][:9] == LEDGER["guesses"][:9]


def test_baseline_and_stars(user, site):
    user.day()
    user.write(".aoc/baselines/old.json", json.dumps(BASELINE))
    owners = {hashlib.sha256(TOKEN.encode()).hexdigest(): "github.tester.4242"}
    user.write(user.aocd / "aoc-runner/tokens.json", json.dumps({"version": 1, "owners": owners}))
    user.write(
        user.aocd / "aoc-runner/accounts/4242/stars.json", '{"version": 1, "stars": {"2024/5": 2}}'
    )
    day = user.aoc("status", "--json").json["years"][0]["days"][4]
    assert (day["bench_ns"], day["stars"], site.requests) == (10_000, 2, [])


def restore(user, version):
    """Put the files that a released version wrote in place, and return the workspace's."""
    released = REPOSITORY / "tests/released" / version
    homes = {"workspace": user.root, "account": user.aocd / "aoc-runner/accounts/4242"}
    for name, home in homes.items():
        for path in filter(Path.is_file, (released / name).rglob("*")):
            user.write(home / path.relative_to(released / name), path.read_bytes())
    return {path: path.read_bytes() for path in user.root.rglob("*.*") if path.is_file()}


def test_an_adopted_repository_that_version_1_1_wrote(user, site):
    """It ran `init`, `example`, two submits, `run --record`, `bench --readme` and `shrink`."""
    stored = restore(user, "1.1")
    script = "import math\nn = [int(w) for w in open('input.txt')]\n"
    for day in (5, 6):
        user.write(f"2024/day0{day}/main.py", f"{script}print('p1', sum(n), 'p2', math.prod(n))")
    user.clock.set("2026-12-26T00:00:00")
    site.user.stars[2024, 5] = 1

    assert user.aoc("run", "--all", "--json").rows("case", "part", "expected", "recorded") == [
        *[("example 1", 1, "9", False), ("example 1", 2, "24", False)],
        *[("input", 1, "60", False), ("input", 2, "6000", True)],
        *[("input shrunk", 1, "0", True), ("input", 1, "60", True), ("input", 2, "6000", True)],
    ]
    flags = "--budget", 0, "--compare", "readme", "--threshold", 1e9, "--json"
    assert user.aoc("bench", 5, *flags).rows("changes")[0]["both"]["baseline_ns"] > 0
    user.aoc("read", 5)  # by which the token's account becomes known
    guesses = user.aoc("status", 5, "--json").json["guesses"]
    assert [(each["answer"], each["verdict"]) for each in guesses] == [
        ("70", "too_high"),
        ("60", "right"),
    ]
    assert {path: path.read_bytes() for path in stored} == stored

    old_row = next(line for line in user.read("README.md").split("\n") if "day 6" in line)
    assert user.aoc("bench", 5, "--budget", 0, "--readme").code == 0
    assert old_row.rsplit("|", 2)[0] in user.read("README.md")


def test_rules_and_a_picture_that_version_1_2_wrote(user):
    """It ran `learn` and `status --refresh --readme`."""
    stored = restore(user, "1.2")
    start = "import math, sys\nn = list(map(int, open(0).read().split()))\n"
    volume = "print(f'Volume {math.prod(n):_} of', len(n), file=sys.stderr)"
    user.write("2024/5.py", f"{start}print('Weight', sum(n), 'of', len(n))\n{volume}")
    user.write("2024/6.py", f"{start}print(sum(n))\nprint(math.prod(n))\nprint(len(n))")
    assert user.aoc("run", "--all", "--json").rows("status") == ["correct"] * 4
    assert user.aoc("learn").code == 0
    assert {path: path.read_bytes() for path in stored} == stored
    assert user.aoc("status", "--readme").code == 0
    assert "| 00:10:11 | 00:20:22 |" in user.read("README.md")


def test_a_workspace_ledger_and_baseline_that_version_1_0_wrote(user, site):
    """It ran `new`, two submits and `bench --readme`."""
    stored = restore(user, "1.0")
    user.day(examples=None, name="2024/day07")
    user.clock.set("2026-12-26T00:00:00")
    site.user.stars[2024, 7] = 1

    assert user.aoc("run", "--json").rows("status", "guessed") == [
        *[("correct", True)] * 2,
        ("correct", False),
        ("unchecked", False),
    ]
    compared = user.aoc("bench", "--budget", 0, "--compare", "readme", "--threshold", 1e9, "--json")
    baseline = {phase: row["baseline_ns"] for phase, row in compared.rows("changes")[0].items()}
    assert (compared.code, baseline) == (0, {"parse": 1201, "part1": 430, "part2": 421})
    assert "9000, which was too high" in user.aoc("submit", "--answer", 9001).text
    day = user.aoc("status", "--json").json["years"][0]["days"][6]
    assert (day["stars"], day["bench_ns"], site.guesses) == (1, 2052, [])
    assert {path: path.read_bytes() for path in stored} == stored

    user.day(name="2024/day08", text="1")
    assert user.aoc("bench", 8, "--budget", 0, "--readme").code == 0
    assert "| 1.2 µs | 430 ns | 421 ns | 2.1 µs |" in user.read("README.md")
