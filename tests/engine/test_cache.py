"""`aoc submit` reuses a slow answer, but only while nothing that it depends on has changed."""

import multiprocessing
import os

import pytest

from aoc.engine.cache import ResultCache
from aoc.engine.cases import CaseFilter, CaseLoader
from aoc.engine.check import DayReport, Schedule, check_day
from aoc.engine.context import Context
from aoc.engine.options import RunOptions
from aoc.engine.runner import Runner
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
    monkeypatch.setattr("aoc.engine.results._SLOW_NS", 0)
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
    monkeypatch.setattr("aoc.engine.results._SLOW_NS", 10**12)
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


def test_another_input_another_python_or_a_new_package_has_it_computed_again(user, site):
    user.write("days/helper.py", "BASE = 0")
    user.aoc("run", "-p1", "--input", user.write("other.txt", "1"))
    user.aoc("submit")
    packages = bare_environment(user.root / ".venv")
    user.aoc("submit")
    assert user.read("runs") == ".."  # The run on another input wrote only to its copy.
    user.aoc("submit")
    (packages / "new-1.dist-info").mkdir()
    user.aoc("submit")
    assert user.read("runs") == "..."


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


def guesses_after_change(user, site, code, change):
    """Run the day, make the change after which it gives 60, and submit."""
    user.day(f"import os, sys\n{code}", "")
    assert user.aoc("run", "-p1", "--json").rows("answer") == ["99"]
    change()
    user.aoc("submit")
    return site.guesses


@pytest.mark.parametrize("name", ["AOC_TEST", "_DEBUG", "TERMS", "LINES"])
def test_a_variable_of_any_name_counts(user, site, name):
    user.env[name] = "1"
    code = f"def part1(t): return 99 if '{name}' in os.environ else 60"
    assert guesses_after_change(user, site, code, lambda: user.env.pop(name)) == [(1, "60")]


LIST_ALL = "dir /b /a" if os.name == "nt" else "ls -A"


@pytest.mark.parametrize(
    ("name", "test"),
    [
        ("trial", "os.path.exists('trial')"),
        ("../trial", "os.path.exists('../trial')"),
        ("../flags/trial", "os.listdir('../flags')"),
        ("deep/.trial", f"'trial' in os.popen('{LIST_ALL} deep').read()"),
    ],
)
def test_a_flag_file_that_was_removed_counts(user, site, name, test):
    code = f"def part1(t): return 99 if {test} else 60"
    assert guesses_after_change(user, site, code, user.write(name, "").unlink) == [(1, "60")]


@pytest.mark.parametrize("folder", [".", "../lib"])
def test_an_optional_import_that_appeared_counts(user, site, folder):
    user.write("../lib/other.py", "")
    code = "sys.path.append('../lib')\ntry: from tuned import N\nexcept ImportError: N = 99\n"
    code += "def part1(t): return N"
    guesses = guesses_after_change(
        user, site, code, lambda: user.write(f"{folder}/tuned.py", "N = 60")
    )
    assert guesses == [(1, "60")]


def test_an_edit_inside_an_installed_package_counts(user, site):
    package = bare_environment(user.root / ".venv") / "tools"
    user.write(package / "__init__.py", "N = 99")
    code = "def part1(t):\n    import tools\n    return tools.N"
    guesses = guesses_after_change(
        user, site, code, lambda: user.write(package / "__init__.py", "N = 6 * 10")
    )
    assert guesses == [(1, "60")]


POOL = """
import multiprocessing
def work(_):
    sys.path.append('../lib')
    import deep
    return deep.N
def part1(t):
    with multiprocessing.get_context('{}').Pool(2) as pool: return pool.map(work, [0])[0]
"""


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_pool_is_reused_until_a_helper_of_its_children_changes(user, site, method):
    user.write("../lib/deep.py", "N = 99")
    user.day("import sys" + POOL.format(method), "")
    user.aoc("run", "-p1")
    assert "Reusing" in user.aoc("submit").text
    user.write("../lib/deep.py", "N = 60")
    user.aoc("submit", "--wait")
    assert site.guesses == [(1, "99"), (1, "60")]


def test_winning_part_1_does_not_cost_part_2s_answer(user, site):
    user.day()
    user.aoc("run")
    assert ["Reusing" in user.aoc("submit").text for _ in range(2)] == [True, True]


def test_an_answer_is_not_kept_if_a_file_changed_while_it_was_computed(user, site):
    user.day("import os\ndef part1(t): return os.system('echo 1 > changed') + 60", "")
    user.aoc("run", "-p1")
    assert "Reusing" not in user.aoc("submit").text
    assert site.guesses == [(1, "60")]


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
@pytest.mark.parametrize(
    ("name", "call"), [("build/table", "'cat build/t*'"), ("../bin/solver", "'solver'")]
)
def test_what_another_program_uses_counts(user, site, name, call):
    user.env["PATH"] += f":{user.home}/bin"
    user.write(name, "#!/bin/sh\necho 99").chmod(0o755)
    code = f"def part1(t): return os.popen({call}).read().split()[-1]"
    guesses = guesses_after_change(user, site, code, lambda: user.write(name, "#!/bin/sh\necho 60"))
    assert guesses == [(1, "60")]


def test_a_timeout_is_not_reused_once_its_limit_is_lifted(user, monkeypatch):
    user.day("import time\ndef part1(t): time.sleep(0.2); return 1", '[[example]]\ninput = "x"')
    monkeypatch.setattr(os, "environ", user.env)
    cache, options = ResultCache(), RunOptions(unverified_timeout=0.01)

    def status():
        with Context(folder=user.root) as context:
            loader = CaseLoader(context, CaseFilter(own=False))
            report = DayReport(context.registry.all_solutions[0])
            check_day(Runner(context, options=options), report, loader, Schedule(1, cache=cache))
        return report.results[0].status, report.results[0].from_cache

    assert [status(), status()] == [("timeout", False), ("timeout", True)]
    user.write("days/y2024/day05.toml", '[[example]]\ninput = "x"\npart1 = 1')
    assert status() == ("correct", False)
