"""What could make a benchmark mislead: caches, work at module level, JITs and other Pythons."""

import json
import shutil
import sys

import pytest

PYPY = shutil.which("pypy3")


def bench(user, *arguments):
    return user.aoc("bench", "--budget", 0, *arguments)


def library(user, name, code):
    """Install a module where the runner takes it for a library."""
    path = user.write(user.home / "site-packages" / f"{name}.py", code)
    user.env["PYTHONPATH"] = str(path.parent)


def test_the_caches_of_libraries_are_empty_in_every_round(user):
    library(user, "early", "import functools\n@functools.cache\ndef seen(): return []")
    library(user, "late", "import functools\n@functools.lru_cache(9)\ndef seen(): return []")
    user.day(
        """
        import early, os, re
        def part1(text):
            import late
            assert not early.seen() and not late.seen()
            early.seen().append(1); late.seen().append(1)
            pattern = re.compile("a+b")
            assert pattern is not getattr(os, "last", None)
            os.last = pattern
            return 9
        """,
        None,
        "x",
    )
    assert bench(user, "--json").rows("status", "error") == [("measured", None)]


def test_a_cache_that_cannot_be_emptied_gets_a_process_for_each_round(user):
    library(
        user,
        "memo",
        """
        import time
        SEEN = set()
        def slow(key):
            if key not in SEEN: time.sleep(0.03)
            SEEN.add(key)
        """,
    )
    user.day("import memo\nmemo.slow(1)\ndef part1(t): memo.slow(2); return 9", None, "x")
    ran = bench(user, "--json")
    [(timings, import_ns)] = ran.rows("timings", "import_ns")
    assert min(timings["part1"]["min_ns"], import_ns) >= 25e6
    assert "each round had a process of its own" in ran.text


def test_work_at_module_level_counts_and_is_shown(user):
    user.day("def part1(t): return 9", None, "x")
    assert bench(user, "--save", "old").code == 0
    slow = "import time\ntime.sleep(0.05)\ndef part1(t): return 9"
    user.day(slow, None, name="2024/day05_top")
    ran = bench(user, "--json")
    main, top = ran.json["results"]
    assert (main["rank"], top["rank"]) == (1, 2)
    assert top["counted_ns"] == top["total_ns"] + top["import_ns"] > 45e6
    assert "with its import" in ran.text
    compared = bench(user, user.day(slow, None), "--compare", "old", "--json")
    assert (compared.code, compared.rows("changes")[0]["import"]["verdict"]) == (1, "slower")


def test_what_one_solution_does_to_python_reaches_no_other_and_no_later_round(user):
    user.day("import gc\ndef part1(t): assert gc.isenabled(); return 9", text="x")
    user.day(
        """
        import gc, io, os, sys
        assert gc.isenabled()
        gc.disable()
        os.chdir("days")
        sys.stdout = io.TextIOWrapper(sys.stdout.buffer)
        def part1(t): print(t, flush=True); return 9
        """,
        name="2024/day05_rude",
    )
    assert bench(user, "--json").rows("status", "error") == [("measured", None)] * 2


def test_warm_rounds_keep_a_jits_work_but_not_a_cached_answer(user):
    library(
        user,
        "numba",
        """
        import time
        def njit(function):
            pending = [0.05]
            def call(*arguments):
                if pending: time.sleep(pending.pop())
                return function(*arguments)
            return call
        """,
    )
    user.day(
        """
        import functools, numba
        open("imports", "a").write(".")
        @functools.cache
        def seen(): return []
        @numba.njit
        def part1(t):
            seen().append(1)
            return len(seen())
        """,
        None,
        "x",
    )
    assert "which is what --warm measures" in bench(user, "--save", "old").text
    user.write("imports", "")
    warm = user.aoc("bench", "--budget", 0.1, "--warm", "--compare", "old", "--json")
    [(mode, timings)] = warm.rows("mode", "timings")
    assert mode == "warm"
    assert timings["part1"]["rounds"] > len(user.read("imports"))
    assert warm.code == 1
    assert "only without --warm, so it was not compared" in warm.text


def test_memory_is_each_parts_own_and_covers_children(user):
    user.day(
        """
        import subprocess, sys
        def part1(t): return 1
        def part2(t): return subprocess.call([sys.executable, "-S", "-c", "b'x' * (64 << 20)"])
        """,
        None,
        "x",
    )
    ran = bench(user, "--json")
    [(peak, by_phase)] = ran.rows("peak_bytes", "peak_bytes_by_phase")
    assert "MiB" in ran.text
    assert 0 < by_phase["part1"] < 48 << 20
    assert peak == by_phase["part2"] > 64 << 20 or sys.platform == "win32"


@pytest.mark.skipif(PYPY is None, reason="needs pypy3")
def test_the_python_that_really_ran_is_named_and_recorded(user):
    user.day("def part1(t): return 9", None, "x")
    ran = bench(user, "--python", PYPY, "--save", "old", "--json")
    assert ran.json["machine"]["python"].startswith("PyPy")
    assert ran.rows("python_path") == [PYPY]
    (user.root / ".venv/bin").mkdir(parents=True)
    (user.root / ".venv/bin/python").symlink_to(PYPY)
    user.day("import tomlkit\ndef part1(t): return 9", None)
    fallen = bench(user, "--compare", "old", "--save", "new", "--json")
    [saved] = json.loads(user.read(".aoc/baselines/new.json"))["measurements"]
    assert saved["machine"]["python"] == fallen.rows("python")[0]
    assert saved["machine"]["python"].startswith("CPython")
    assert "ran in the tool's own Python" in fallen.text
    assert "measured with another Python: PyPy" in fallen.text


def test_a_pattern_that_is_real_work_to_compile_still_counts(user):
    slowed = "import re, time\nreal = re._compile\n"
    slowed += "re._compile = lambda p, f: (p == 'slow' and time.sleep(0.03), real(p, f))[1]"
    library(user, "slowed", slowed)
    user.day("import re, slowed\nP = re.compile('slow')\ndef part1(t): return 9", None, "x")
    [import_ns] = user.aoc("bench", "--budget", 0, "--json").rows("import_ns")
    assert import_ns >= 25e6
