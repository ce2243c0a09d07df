"""`aoc submit` reuses a slow answer, but only while nothing that it depends on has changed."""

import pytest

from support.pythons import bare_environment

COUNTED = """
    import pathlib
    from ..helper import BASE
    def part1(text):
        open("runs", "a").write(".")
        return BASE + int(pathlib.Path("table.txt").read_text())
"""


@pytest.fixture(autouse=True)
def _a_day_that_counts_as_slow(user, site, monkeypatch):
    monkeypatch.setattr("aoc.running.results._SLOW_NS", 0)
    user.write("days/helper.py", "BASE = 50")
    user.write("table.txt", "10")
    user.day(COUNTED, "")


def test_run_then_submit_computes_once_and_says_so(user, site):
    user.aoc("run", "-p1")
    ran = user.aoc("submit")
    assert (site.guesses, user.read("runs")) == ([(1, "60")], ".")
    assert "--fresh" in ran.text


def test_run_and_fresh_always_compute(user):
    for arguments in (["run", "-p1"], ["run", "-p1"], ["submit", "--fresh"]):
        user.aoc(*arguments)
    assert user.read("runs") == "..."


def test_a_quick_answer_is_computed_again(user, monkeypatch):
    monkeypatch.setattr("aoc.running.results._SLOW_NS", 10**12)
    user.aoc("run", "-p1")
    user.aoc("submit")
    assert user.read("runs") == ".."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("days/helper.py", "BASE = 51"),
        ("table.txt", "11"),
        ("days/y2024/day05.py", COUNTED.replace("BASE +", "1 + BASE +")),
    ],
)
def test_any_changed_file_has_it_computed_again(user, site, name, content):
    user.aoc("run", "-p1")
    user.write(name, content)
    user.aoc("submit")
    assert site.guesses == [(1, "61")]


def test_so_do_another_input_another_python_and_a_new_package(user, site):
    user.write("days/helper.py", "BASE = 0")
    user.aoc("run", "-p1", "--input", user.write("other.txt", "1"))
    user.aoc("submit")
    packages = bare_environment(user.root / ".venv")
    user.aoc("submit")
    assert user.read("runs") == "..."
    user.aoc("submit")
    (packages / "new-1.dist-info").mkdir()
    user.aoc("submit")
    assert user.read("runs") == "...."


def test_an_answer_is_not_sent_once_its_code_has_changed(user, site):
    user.aoc("submit", "--answer", 1)
    sleep = user.clock.sleep
    user.clock.sleep = lambda seconds: (
        (user.root / "runs").exists() and user.write("days/helper.py", "BASE = 1"),
        sleep(seconds),
    )
    ran = user.aoc("submit", "--wait")
    assert (ran.code, site.guesses) == (1, [(1, "1")])
    assert "has changed since it was computed" in ran.text


def test_bytecode_that_an_import_leaves_is_no_change(user, site):
    packages = bare_environment(user.root / ".venv", library="")
    del user.env["PYTHONPYCACHEPREFIX"]
    user.write("days/helper.py", "import library\nBASE = 50")
    assert (user.aoc("submit").code, site.guesses) == (0, [(1, "60")])
    assert (packages / "__pycache__").exists()


def test_a_trial_by_a_variable_or_the_keyboard_is_not_reused(user, site):
    user.day("import os\ndef part1(text): return int(os.environ.get('LIMIT', 60))", "")
    user.env["LIMIT"] = "2"
    user.aoc("run", "-p1")
    del user.env["LIMIT"]
    user.aoc("submit")
    user.day("def part1(t): pass\ndef part2(t):\n    if not t: input()\n    return 6000", "")
    user.aoc("run", "-p2")
    assert "Reusing" not in user.aoc("submit").text
    assert site.guesses == [(1, "60"), (2, "6000")]
