"""Every part starts clean, and a crash or a hang costs that part alone."""

import os
import py_compile
import signal
import sys
from importlib.machinery import EXTENSION_SUFFIXES

import pytest

from aoc.worker.limits import in_deep_thread
from support.processes import wait_until_gone
from support.user import eventually

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
SPAWNER = """
    import os, pathlib, subprocess, sys, time
    def part1(text):
        nap = [sys.executable, "-c", "import time; time.sleep(100)"]
        children = [subprocess.Popen(nap), subprocess.Popen(nap, start_new_session=DETACH)]
        pids = [os.getpid(), *(child.pid for child in children)]
        pathlib.Path("pids.tmp").write_text(" ".join(map(str, pids)))
        os.rename("pids.tmp", "pids")
        time.sleep(100)
    def part2(text): return 2
"""
WAITER = """
    import os, time
    def part1(text): return "first"
    def part2(text):
        while not os.path.exists("go"): time.sleep(0.01)
        return "second"
"""


def results(user, code, *flags):
    user.day(code, None, "x")
    return user.aoc("run", "--json", *flags).rows("status", "answer", "error")


def test_no_state_passes_between_parts_or_cases(user):
    user.write("days/grid.py", "SEEN = []")
    user.write("days/y2024/near.py", "SEEN = []")
    user.write("beside.py", "SEEN = []")
    user.day(
        """
        import functools, os, beside
        from days import grid
        from ..grid import SEEN
        from . import near

        @functools.cache
        def calls(): return []
        def parse(text): return []
        def part1(parsed):
            assert SEEN is grid.SEEN and os.path.isdir("days")
            os.chdir("days")
            states = [parsed, SEEN, near.SEEN, beside.SEEN, calls()]
            for state in states: state.append(1)
            return sum(map(len, states))
        part2 = part1
        """,
        '[[example]]\ninput=""\npart1=5\npart2=5\n' * 2,
        "x",
    )
    assert user.aoc("run", "--json").rows("answer") == ["5"] * 6


def test_init_files_are_optional_and_run(user):
    user.write("days/__init__.py", "A = 4")
    user.write("days/y2024/__init__.py", "B = 5")
    assert (
        results(user, "from .. import A\nfrom . import B\ndef part1(t): return A + B")[0][1] == "9"
    )


def test_an_edit_of_the_same_length_and_time_runs_the_new_code(user):
    path = user.day("def part1(t): return 1", None, "x")
    py_compile.compile(path)
    before = path.stat()
    path.write_text("def part1(t): return 2")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert user.aoc("run", "--json", "-p1").rows("answer") == ["2"]


def test_imports_are_outside_the_timed_spans(user):
    # On a counterfeit clock, so that nothing here depends on the machine's speed.
    user.day(
        """
        import _aoc_worker.stopwatch as stopwatch
        now = vars(stopwatch).setdefault("now", [0])
        stopwatch.perf_counter_ns = lambda: now[0]
        now[0] += 1000
        def parse(text): now[0] += 20
        def part1(parsed): now[0] += 3
        """,
        None,
        "x",
    )
    assert user.aoc("run", "--json", "-p1").rows("parse_ns", "part_ns") == [(20, 3)]


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("sys.exit(3)", "rather than calling sys.exit"),
        ("print('last words'); os._exit(7)", "exit code 7"),
        ("sys.stdout.close(); 1/0", "ZeroDivisionError"),
        ("raise KeyboardInterrupt", "in part1"),
        ("part1(t)", "RecursionError"),
        pytest.param("__import__('signal').raise_signal(11)", "SIGSEGV", marks=posix),
        pytest.param(
            "os.fork() or __import__('time').sleep(100); os._exit(1)", "code 1", marks=posix
        ),
    ],
)
def test_a_crash_costs_that_part_alone(user, statement, words):
    first, second = results(
        user, f"import os, sys\ndef part1(t): {statement}\ndef part2(t): return 2"
    )
    assert first[0] == "error"
    assert words in first[2]
    assert len(first[2]) < 2000
    assert second == ("unchecked", "2", None)


def test_prints_before_a_crash_are_shown(user):
    user.day("import os\ndef part1(t): print('last words'); os._exit(7)")
    assert "last words" in user.aoc("run").out


def test_tracebacks_show_the_users_frames_only(user):
    user.write("days/helper.py", "import json\ndef load(t): return json.loads(t)")
    [(_, _, error), _] = results(user, "from days.helper import load\ndef part1(t): return load(t)")
    files = [line.split('"')[1] for line in error.splitlines() if line.startswith("  File")]
    assert [file.replace(os.sep, "/") for file in files] == [
        "days/y2024/day05.py",
        "days/helper.py",
    ]
    assert "JSONDecodeError" in error


def test_deep_recursion(user):
    plain, cached = results(
        user,
        """
        import functools
        def depth(n): return n and 1 + depth(n - 1)
        @functools.cache
        def cached(n): return n and 1 + cached(n - 1)
        def part1(t): return depth(500_000)
        def part2(t): return cached(90_000)
        """,
    )
    assert plain[1] == "500000"
    assert cached[1] == "90000"


def test_the_portable_deep_stack_returns_and_raises():
    assert in_deep_thread(lambda: 7) == 7
    with pytest.raises(ZeroDivisionError):
        in_deep_thread(lambda: 1 / 0)


@pytest.mark.parametrize(
    "method", ["spawn", *(["fork", "forkserver"] if sys.platform == "linux" else [])]
)
def test_multiprocessing_pools(user, method):
    user.write("queue.py", "raise SystemExit('hidden')")
    user.write("days/helper.py", "def square(n): return n * n")
    first, second = results(
        user,
        f"""
        import multiprocessing
        from ..helper import square
        def work(n): return square(n) // n
        def part1(t, numbers=(1, 2, 3)):
            with multiprocessing.get_context({method!r}).Pool(2) as pool:
                return sum(pool.map(work, numbers))
        def part2(t): return part1(t, [0])
        """,
    )
    assert first == ("unchecked", "6", None)
    assert "in work" in second[2]
    assert "pool.py" not in second[2]


def test_a_timeout_ends_the_whole_tree_and_the_next_part_runs(user):
    first, second = results(user, SPAWNER.replace("DETACH", "True"), "--timeout", 2)
    assert (first[0], second[1]) == ("timeout", "2")
    wait_until_gone(*user.read("pids").split())


@posix
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
@pytest.mark.parametrize("many", [[], ["--all", "--jobs", "2"]])
def test_a_signal_ends_the_whole_tree(user, name, code, many):
    user.day(SPAWNER.replace("DETACH", str(name != "SIGKILL")), None, "x")
    user.day(name="2024/day06")
    child = user.start(
        "run", *(many or [5]), preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    eventually((user.root / "pids").exists)
    child.send_signal(getattr(signal, name))
    assert user.finish(child).code == code
    wait_until_gone(*user.read("pids").split())


def test_part_1_shows_in_a_pipe_while_part_2_runs(user):
    user.day(WAITER, None, "x")
    child = user.start("run")
    assert any("first" in line for line in iter(child.stdout.readline, ""))
    user.write("go", "")
    assert user.finish(child).code == 0


def test_an_unfinished_line_does_not_hide_part_1(user, terminal):
    user.day(WAITER.replace('return "first"', 'return print(end="?") or "first"'), None, "x")
    screen = terminal("run")
    screen.wait_for("first")
    screen.wait_for(" s …")


def test_a_slow_part_shows_its_time_live_and_leaves_one_table(user, terminal):
    user.day(WAITER, None, "x")
    screen = terminal("run")
    screen.wait_for(" s …")
    assert "first" in screen.text
    user.write("go", "")
    assert screen.wait_for_exit() == 0
    assert (screen.text.count("first"), screen.text.count("second")) == (1, 1)
    assert "…" not in screen.text


def test_breakpoint_stops_in_the_users_frame(user, terminal):
    user.day("def part1(text):\n    secret = 6 * 7\n    breakpoint()\n    return 9")
    screen = terminal("run", "-p1")
    screen.wait_for("(Pdb)")
    screen.press("p secret + 100\n")
    screen.wait_for("142")
    screen.press("c\n")
    assert screen.wait_for_exit() == 0
    assert "9 ✓" in screen.text


def test_quitting_the_debugger_ends_the_run(user, terminal):
    user.day("def part1(text):\n    breakpoint()\n    return 9", text="x")
    screen = terminal("run")
    screen.wait_for("(Pdb)")
    screen.press("q\n")
    assert screen.wait_for_exit() == 130


def test_each_part_may_set_the_start_method(user):
    code = "import multiprocessing as m\nm.set_start_method('spawn')\npart1 = part2 = len"
    assert results(user, code) == [("unchecked", "1", None)] * 2


def test_a_days_folders_offer_their_resources(user):
    user.write("days/y2024/table.txt", "9")
    code = "from importlib.resources import files\n"
    code += "def part1(t): return (files('days.y2024') / 'table.txt').read_text()"
    assert results(user, code)[0] == ("unchecked", "9", None)


def test_a_compiled_module_beside_a_day_does_not_hide_its_source(user):
    user.write(f"days/y2024/day05{EXTENSION_SUFFIXES[-1]}", "")
    assert results(user, "part1 = len")[0] == ("unchecked", "1", None)
