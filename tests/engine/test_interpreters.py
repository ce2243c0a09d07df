"""Which Python runs a solution."""

import os
import sys

import pytest

from support.pythons import bare_environment, installed
from support.user import REPOSITORY, SOLUTION

NAMED = "import os, sys\ndef part1(text): return os.path.basename(sys.prefix)"
OTHERS = ["pypy3", "python3.9", "python3.10", "python3.13", "python3.15"]


def environment_used(user, *flags):
    [name] = user.aoc("run", "-p1", "--json", *flags).rows("answer")
    return name


def test_the_first_that_names_a_python_has_it(user):
    user.day(NAMED, None, "x")
    assert environment_used(user) == os.path.basename(sys.prefix)
    for name in ("conda", "active", ".venv", "setting", "variable", "flag"):
        bare_environment(user.root / f"{name}-")
    user.env["VIRTUAL_ENV"] = str(user.root / "deleted")
    user.env["CONDA_PREFIX"] = str(user.root / "conda-")
    assert environment_used(user) == "conda-"
    user.env["VIRTUAL_ENV"] = str(user.root / "active-")
    assert environment_used(user) == "active-"
    (user.root / ".venv-").rename(user.root / ".venv")
    assert environment_used(user) == ".venv"
    user.write("pyproject.toml", '[tool.aoc]\npython = "setting-"')
    user.cwd = user.root / "days"
    assert environment_used(user) == "setting-"
    user.env["AOC_PYTHON"] = str(user.root / "variable-")
    assert environment_used(user) == "variable-"
    assert environment_used(user, "--python", "../flag-") == "flag-"


def test_every_command_follows_the_workspaces_environment(user, site):
    bare_environment(user.root / ".venv", only_here="total = sum")
    user.day(
        SOLUTION.replace("import math", "import math, only_here").replace(
            "sum(", "only_here.total("
        )
    )
    ran = user.aoc("run", "--profile")
    assert (ran.code, "(CPython 3." in ran.out, ".venv" in ran.out) == (0, True, True)
    assert all(".venv" in path for path in user.aoc("run", "--json").rows("python_path"))
    assert user.aoc("bench", "--budget", 0).code == 0
    assert "2 passed" in user.pytest().out
    assert (user.aoc("submit").code, site.guesses) == (0, [(1, "60")])


def test_the_tools_own_python_goes_unmentioned(user):
    user.day()
    user.env["VIRTUAL_ENV"] = sys.prefix
    assert "CPython" not in user.aoc("run").text
    assert user.aoc("run", "--json").rows("python")[0].startswith("CPython 3.")


@pytest.mark.parametrize(
    "code",
    [
        "import typer\ndef part1(text): return 9",
        "from aoc.protocol import Day\ndef part1(text): return 9",
        "def part1(text):\n    import typer\n    return 9",
    ],
)
def test_a_day_that_needs_the_tools_environment_still_runs_there(user, code):
    bare_environment(user.root / ".venv")
    user.day(code)
    found = user.aoc("run", "-p1")
    assert (found.code, "ran in the tool's own Python" in found.text) == (0, True)
    asked_for = user.aoc("run", "-p1", "--python", ".venv")
    assert (asked_for.code, "ModuleNotFoundError" in asked_for.text) == (1, True)


def test_a_package_that_is_nowhere_is_to_go_into_the_workspaces_environment(user):
    bare_environment(user.root / ".venv")
    user.day("import z3")
    ran = user.aoc("run")
    assert ran.code == 1
    assert "with: .venv/" in ran.text
    assert ran.text.endswith("-m pip install z3-solver")


@pytest.mark.parametrize("command", ["run", "bench", "submit", "watch"])
@pytest.mark.parametrize("name", ["no-such-python", "days", "days/y2024/day05.toml"])
def test_a_python_that_is_none_is_named(user, site, command, name):
    user.day()
    ran = user.aoc(command, "--python", name)
    assert (ran.code, site.guesses) == (2, [])
    assert f"The Python `{name}`" in ran.text


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and shell scripts")
@pytest.mark.parametrize("fault", ["ends at once", "dead link", "made on Windows"])
def test_an_environment_that_does_not_start_is_passed_over_with_a_note(user, site, fault):
    user.day()
    user.write(".venv/pyvenv.cfg", "")
    if fault == "ends at once":
        user.write(".venv/bin/python", "#!/bin/sh\necho no libpython >&2; exit 127").chmod(0o755)
    elif fault == "dead link":
        (user.root / ".venv/bin").mkdir()
        (user.root / ".venv/bin/python").symlink_to("/gone/python")
    else:
        user.write(".venv/Scripts/python.exe", "MZ")
    for ran in (user.finish(user.start("run")), user.aoc("submit"), user.pytest()):
        assert (ran.code, "`.venv/bin/python`" in ran.text) == (0, True)
        assert "ran in the tool's own Python" in ran.text
    asked_for = user.aoc("run", "--python", ".venv")
    assert (asked_for.code, "no libpython" in asked_for.text) == (2, fault == "ends at once")


def test_a_python_that_is_too_old_is_refused_unless_it_was_only_found(user):
    old = installed("python3.8")
    user.day()
    asked_for = user.aoc("run", "--python", old)
    assert (asked_for.code, "too old: it is Python 3.8" in asked_for.text) == (2, True)
    user.finish(user.spawn([old, "-m", "venv", "--without-pip", ".venv"]))
    found = user.aoc("run")
    assert (found.code, "ran in the tool's own" in found.text) == (0, True)


@pytest.mark.parametrize("name", OTHERS)
def test_the_bundled_days_run_in_other_pythons(user, name):
    python = installed(name)
    files = sorted((REPOSITORY / "days/y2023").glob("*.py"))
    ran = user.aoc("run", *files, "--examples", "--json", "--python", python)
    [(status, path)] = set(ran.rows("status", "python_path"))
    assert (status, os.path.samefile(path, python)) == ("correct", True)
    assert len(set(ran.rows("day", "variant"))) == len(files)


@pytest.mark.parametrize("name", OTHERS)
@pytest.mark.parametrize("forks", [True, False])
def test_faults_read_alike_in_other_pythons(user, name, forks):
    user.env |= {"AOC_PYTHON": installed(name), "AOC_NO_FORK": "" if forks else "1"}
    user.write("days/grid.py", "x = 1")
    user.day("from days.gird import x", None, "x", "2024/day01")
    user.day("def part1(t): return 1 // 0\ndef part2(t): return 2.5", None, "x", "2024/day02")
    deep = "def depth(n): return n and 1 + depth(n - 1)\ndef part1(t): return depth(50_000)"
    user.day(deep, None, "x", "2024/day03")
    typo, zero, fraction, deep, _ = user.aoc("run", "--all", "--json").rows("error", "answer")
    assert "No module named 'days.gird'" in typo[0]
    assert "Check the name" in typo[0]
    assert 'day01.py", line 1' in typo[0]
    assert 'day02.py", line 1, in part1' in zero[0]
    assert "worker" not in typo[0] + zero[0]
    assert fraction[0] == "part2 returned 2.5 (float), which is not a whole number."
    assert deep == (None, "50000")


def test_a_new_day_runs_in_the_oldest_python(user):
    user.aoc("new", "2024/5")
    assert user.aoc("run", "--python", installed("pypy3")).code == 0


@pytest.mark.parametrize("helper", ["aoc.py", "aoc/__init__.py", "aoc/tools.py"])
def test_a_helper_named_aoc_is_the_users(user, helper):
    user.write(helper, "NINE = 9")
    module = "aoc.tools" if "tools" in helper else "aoc"
    user.day(f"from {module} import NINE\ndef part1(text): return NINE")
    assert user.aoc("run", "-p1", "--json").rows("status") == ["correct"]
