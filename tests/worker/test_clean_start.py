"""Nothing that a part does to its interpreter reaches another part, case, day or variant."""

import sys

import pytest

from support.pythons import bare_environment

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links")
LOOK = """
    import builtins, decimal, gc, math, os, sys
    def state():
        seen = decimal.getcontext().prec, gc.isenabled(), math.pi > 3, os.environ.get("MARK")
        return repr((seen, hasattr(builtins, "mark"), os.path.basename(os.getcwd())))
"""


@pytest.fixture(params=["fork", "spawn"], autouse=True)
def _both_ways_to_start_a_process(request, user):
    if request.param == "spawn":
        user.env["AOC_NO_FORK"] = "1"
    elif sys.platform != "linux":
        pytest.skip("only Linux forks")


def answers(user, *flags):
    return user.aoc("run", "--all", "--json", *flags).rows("answer")


def test_what_a_part_changes_stays_with_it(user):
    spoil = """
    def part1(text):
        before = state()
        decimal.getcontext().prec, math.pi, builtins.mark, os.environ["MARK"] = 3, 0, 1, "1"
        gc.disable(); os.chdir("days")
        return before
    part2 = part1
    """
    for day in (2, 3):
        user.day(LOOK + spoil, None, "x", f"2024/day0{day}")
    assert answers(user) == ["((28, True, True, None), False, 'my puzzlés')"] * 4


@pytest.mark.parametrize(
    "statement",
    [
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer)",
        "os.chdir(os.path.dirname(__file__)); open('day05.toml')",
        "sys.path.clear()",
        "sys.setrecursionlimit(60)",
        "os.close(0)",
        "assert open.__name__ == 'open'",
    ],
)
def test_what_a_module_does_on_import_works_for_every_part(user, statement):
    code = (
        f"import io, os, sys\n{statement}\ndef part1(t): return print('said') or 9\npart2 = part1"
    )
    user.day(code, "", "x")
    ran = user.aoc("run", "--json")
    assert (ran.rows("answer"), ran.err.count("said")) == (["9", "9"], 2)


@posix
def test_a_helper_behind_a_link_keeps_nothing_of_the_example(user, site):
    (user.root / "days").rmdir()
    user.write(user.home / "kept/memo.py", "SEEN = []")
    (user.home / "kept/days").mkdir()
    (user.root / "days").symlink_to(user.home / "kept/days")
    user.day(
        """
        import pathlib, sys
        sys.path.append(str(pathlib.Path(__file__).resolve().parents[2]))
        from memo import SEEN
        def part1(text):
            SEEN.extend(map(int, text.split()))
            return sum(SEEN)
        """
    )
    assert (user.aoc("submit").code, site.guesses) == (0, [(1, "60")])


def test_a_library_keeps_nothing_and_its_import_reaches_no_other_day(user):
    library = "import decimal\ndecimal.DefaultContext.prec = 5\nSEEN = []"
    bare_environment(user.root / ".venv", library=library)
    use = "import library\ndef part1(t): return library.SEEN.append(1) or len(library.SEEN)\n"
    user.day(use + "part2 = part1", None, "x", "2024/day01")
    user.day("import decimal\ndef part1(t): return decimal.DefaultContext.prec", None, "x")
    assert answers(user) == ["1", "1", "28", None]


def test_a_library_is_imported_after_what_the_solution_sets_for_it(user):
    bare_environment(user.root / ".venv", library="import os\nMODE = os.environ.get('MODE')")
    user.write("days/early.py", "import os\nos.environ['MODE'] = 'set'")
    user.day("from .. import early\nimport library\ndef part1(t): return library.MODE", None, "x")
    assert answers(user, "-p1") == ["set"]


def test_a_library_that_runs_a_thread_still_has_it(user):
    library = (
        "import queue, threading\nasked, told = queue.Queue(), queue.Queue()\n"
        "threading.Thread(target=lambda: told.put(asked.get() * 2), daemon=True).start()"
    )
    bare_environment(user.root / ".venv", library=library)
    code = "from library import *\ndef part1(t): return asked.put(4) or told.get()\npart2 = part1"
    user.day(code, None, "x")
    assert answers(user, "--timeout", 20) == ["8", "8"]


def test_each_part_has_its_own_random_numbers(user):
    code = "import numpy.random as n, random\ndef part1(t): return f'{n.rand()} {random.random()}'"
    user.day(code + "\npart2 = part1", None, "x")
    assert len({number for answer in answers(user) for number in answer.split()}) == 4


def test_a_part_ends_as_a_program_would(user):
    user.day(
        """
        import atexit
        LOG = open("log", "a")
        atexit.register(print, "goodbye")
        def part1(text): return LOG.write("kept")
        """,
        None,
        "x",
    )
    assert "goodbye" in user.aoc("run", "-p1").out
    assert user.read("log") == "kept"


def test_bytes_that_are_no_text_and_dates_in_params_pass_the_pipe(user):
    user.day(
        "import os\ndef part1(t, when=None): return os.write(1, b'\\xff\\xff!') and when.year",
        '[[example]]\ninput = "x"\npart1 = 1999\nparams = { when = 1999-12-31 }',
    )
    ran = user.aoc("run")
    assert (ran.code, "!" in ran.out) == (0, True)
