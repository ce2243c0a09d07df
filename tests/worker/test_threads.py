"""The main thread and deep stacks, where the main thread's stack cannot grow as on Linux."""

import ctypes
import sys
from types import SimpleNamespace

import pytest

from aoc.engine import process_tree
from aoc.worker.wire import STACK_BYTES
from support.pythons import installed

DEEP = "import functools\n@functools.cache\ndef depth(n): return n and 1 + depth(n - 1)\n"
ON_MAIN = """
import signal, threading
def on_main(_):
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    return int(threading.current_thread() is threading.main_thread())
"""
POOL = """
import concurrent.futures as futures, multiprocessing
spawn = multiprocessing.get_context("spawn")
def part1(text):
    with spawn.Pool(1, on_main, [0]) as pool: return pool.map(%s, [50_000])[0]
def part2(text):
    with futures.ProcessPoolExecutor(1, spawn) as pool: return pool.submit(depth, 50_000).result()
"""


@pytest.fixture(params=["python3.11", "python3.13"])
def run(request, user):
    """Runs a day without fork, and with the small stack of macOS or Windows."""
    flags = [] if sys.platform == "win32" else ["--python", installed(request.param)]
    user.env["AOC_NO_FORK"] = "1"

    def run(code, base=DEEP + ON_MAIN):
        user.day(base + code, None, "x")
        command = user.command("run", 5, "--json", "--timeout", 60, *flags)
        if sys.platform == "linux":
            command = ["sh", "-c", 'ulimit -s 4096 && exec "$@"', "sh", *command]
        return user.finish(user.spawn(command))

    return run


def test_an_overflow_of_the_main_thread_is_run_again_unless_it_wrote_a_file(run):
    ran = run("def part1(text): return depth(50_000)\npart2 = on_main")
    assert ran.rows("answer") == ["50000", "1"]
    assert "ran again in a thread" in ran.text
    ran = run("def part1(text): return open('log', 'a').write('.') and depth(50_000)")
    assert ran.rows("status")[0] == "error"


def test_any_other_solution_has_a_deep_stack_from_the_start(run):
    code = "def part1(text):\n    try: return depth(50_000)\n    except Exception: return 0"
    ran = run(f"{code}\npart2 = lambda _: __import__('signal').signal(2, print) and 7", base=DEEP)
    assert ran.rows("answer") == ["50000", "7"]
    assert (ran.text.count("ran again"), "needed the main thread" in ran.text) == (1, True)


def test_a_pools_workers_keep_their_settings_and_what_their_initializer_made(run):
    code = """
import decimal, multiprocessing, sqlite3
decimal.getcontext().prec = 100
def connect():
    global db
    db = sqlite3.connect(":memory:")
def task(n):
    return int(decimal.Decimal(10**40) + n - 10**40) + db.execute("select 1").fetchone()[0]
def part1(text):
    with multiprocessing.get_context("spawn").Pool(1, connect) as pool: return pool.apply(task, [5])
"""
    assert run(code, base="").rows("answer")[0] == "6"


def test_the_main_thread_needs_no_second_run(run):
    ran = run("import asyncio\npart1 = on_main\npart2 = lambda _: +bool(asyncio.get_event_loop())")
    assert (ran.rows("answer"), "ran again" in ran.text) == (["1", "1"], False)


def test_spawned_pools_recurse_deeply(run):
    assert run(POOL % "depth").rows("answer") == ["50000", "50000"]


def test_a_pools_task_can_have_its_main_thread(run):
    code = (POOL % "on_main").partition("def part2")[0]
    assert run(code).rows("answer") == ["1", None]


def test_memory_is_the_footprint_on_macos_and_the_private_bytes_on_windows(monkeypatch):
    def proc_pid_rusage(pid, flavour, usage):
        ctypes.c_uint64.from_buffer(usage, 72).value = 900  # ri_phys_footprint
        return 0 if (pid, flavour) == (7, 0) else -1

    def memory(platform, pid, **figures):
        process = SimpleNamespace(pid=pid, memory_info=lambda: SimpleNamespace(rss=5, **figures))
        with monkeypatch.context() as patch:
            patch.setattr(
                ctypes, "CDLL", lambda _: SimpleNamespace(proc_pid_rusage=proc_pid_rusage)
            )
            patch.setattr(process_tree, "_members", lambda _: [process])
            patch.setattr(sys, "platform", platform)
            return process_tree.memory_of(pid)

    assert [
        memory("darwin", 7),
        memory("darwin", 8),
        memory("win32", 7, private=STACK_BYTES + 60),
    ] == [
        900,
        5,
        60,
    ]
