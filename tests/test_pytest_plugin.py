"""The pytest plugin, under a real pytest."""

import json
import re
import sys

import pytest

from support.user import EXAMPLES


def outcomes(ran):
    return dict(re.findall(r"::(\S+) (PASSED|FAILED|SKIPPED)", ran.out))


def test_each_day_and_variant_is_collected_with_no_test_file(user, site):
    user.write("days/grid.py", "SEEN = []")
    user.day(text="10\n20")
    user.write("inputs/2024/day05.toml", "part1 = 30")
    user.day(
        """
        from ..grid import SEEN
        def depth(n): return n and 1 + depth(n - 1)
        def part1(text):
            SEEN.append(depth(50_000))
            return len(SEEN) + 8
        """,
        name="2024/day05_odd",
    )
    user.day("def part1(:", name="2024/day06", examples=None)
    user.day(name="2024/day07", examples="[[example]]\ninput = 1")
    user.day("import sys\ndef part1(t): sys.exit()", EXAMPLES, name="2024/day08")
    user.write("inputs/2024/day08.toml", "part1 = 30")
    ran = user.pytest("-v")
    assert outcomes(ran) == {
        "2024-day05-example1-part1": "PASSED",
        "2024-day05-example1-part2": "PASSED",
        "2024-day05-input-part1": "PASSED",
        "2024-day05_odd-example1-part1": "PASSED",
        "2024-day05_odd-example1-part2": "SKIPPED",
        "2024-day05_odd-input-part1": "FAILED",
        "2024-day06-import": "FAILED",
        "2024-day07-files1": "FAILED",
        "2024-day07-import": "PASSED",
        "2024-day08-example1-part1": "FAILED",
        "2024-day08-example1-part2": "SKIPPED",
    }
    assert "got 9, expected 30" in ran.out
    assert site.requests == []


def test_a_day_can_be_picked_by_keyword_or_by_path(user):
    user.write("days/grid.py", "NINE = 9")
    user.day("from ..grid import NINE\ndef part1(text): return NINE")
    by_path = user.pytest("-v", "days/y2024/day05.py", "-k", "2024 and day05 and part1")
    assert (by_path.code, outcomes(by_path)) == (0, {"2024-day05-example1-part1": "PASSED"})


def test_days_are_collected_beside_the_users_own_tests(user):
    user.day()
    user.write(
        "pyproject.toml", '[tool.pytest.ini_options]\ntestpaths = ["tests"]\npythonpath = ["."]'
    )
    user.write(
        "tests/test_mine.py", "from days.y2024 import day05\ndef test_it(): assert day05.part1([1])"
    )
    assert list(outcomes(user.pytest("-v")).values()) == ["PASSED"] * 3


def test_it_does_nothing_in_other_projects(user):
    user.leave_workspace()
    user.write(user.cwd / "y2024/day05.py", "raise SystemExit")
    user.write(
        user.cwd / "test_mine.py",
        "import sys\ndef test_it(): assert 'aoc.engine' not in sys.modules",
    )
    assert outcomes(user.pytest("-v")) == {"test_it": "PASSED"}


def test_days_are_benchmarks_with_pytest_benchmarks_own_flags(user):
    user.day(text="10\n20")
    user.day("def part1(text): return 1", name="2024/day05_wrong")
    user.write("inputs/2024/day05.toml", "part1 = 30")
    flags = ["--benchmark-max-time=0", "--benchmark-min-rounds=7", "--benchmark-json=out.json"]
    ran = user.pytest("--benchmark-only", *flags)
    saved = json.loads(user.read("out.json"))["benchmarks"]
    assert [(row["name"], row["stats"]["rounds"], row["extra_info"]["case"]) for row in saved] == [
        (f"2024-day05-{phase}", 7, "input") for phase in ("parse", "part1", "part2")
    ]
    assert "got 1, expected 30" in ran.out


def test_days_import_from_pytests_own_path(user):
    user.write("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["src"]')
    user.write("src/util.py", "NINE = 9")
    user.day("import util\ndef part1(text): return util.NINE")
    assert "1 passed" in user.pytest().out


def test_breakpoint_stops_under_plain_pytest(user, terminal):
    code = "def part1(text):\n    secret = 6 * 7\n    breakpoint()\n    return 9"
    user.day(code, '[[example]]\ninput = "x"\npart1 = 9')
    screen = terminal(command=[sys.executable, "-m", "pytest", "-p", "no:hypothesispytest"])
    screen.wait_for("(Pdb)")
    screen.press("p secret + 100\n")
    screen.wait_for("142")
    screen.press("c\n")
    assert (screen.wait_for_exit(), "1 passed" in screen.text) == (0, True)


@pytest.mark.parametrize(
    "settings",
    [
        '[tool]\naoc = { solutions = "{year}/{day}.py" }',
        'tool.aoc.solutions = "{year}/{day}.py"',
        '["tool"."aoc".days.2024]\nsolutions = "2024/{day}.py"',
    ],
)
def test_settings_count_however_their_table_is_written(user, settings):
    user.write("pyproject.toml", settings)
    user.write("2024/5.py", "def part1(text): return 1")
    user.write(".aoc/examples/2024/day05.toml", '[[example]]\ninput = "x"\npart1 = 2')
    assert "got 1, expected 2" in user.pytest().text
