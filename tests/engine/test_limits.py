"""A part that would take the machine is stopped, and the user is told where it was."""

import os
import signal
import sys
import threading
import time

import psutil
import pytest

from aoc.engine.job import _without_pause
from aoc.worker import wire
from support.processes import wait_until_gone
from support.user import eventually

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
WALK = (
    "def walk(path): return walk(path + [0])\ndef part1(t): return walk([])\ndef part2(t): return 2"
)
BUSY = """
    import os, pathlib
    def part1(text):
        pathlib.Path("pid.tmp").write_text(str(os.getpid())); os.rename("pid.tmp", "pid")
        {}
    def part2(text): return 2
"""


def results(user, code, *flags):
    user.day(code, None, "x")
    return user.aoc("run", "--json", *flags).rows("status", "error")


def test_a_part_over_the_memory_limit_is_an_error_and_the_next_runs(user):
    (status, error), second = results(user, WALK, "--max-memory", "200M")
    assert (status, second) == ("error", ("unchecked", None))
    assert "memory limit of 200 MiB" in error
    assert sys.platform == "win32" or "day05.py:1: def walk(path)" in error


def test_with_no_flag_the_limit_is_a_share_of_what_is_free(user, monkeypatch):
    monkeypatch.setattr("aoc.engine.process_tree._SHARE_OF_FREE_MEMORY", 0.01)
    [(status, error), _] = results(user, WALK)
    assert (status, "before the machine ran short" in error) == ("error", True)


@pytest.mark.parametrize(
    "body",
    [
        "len(b'x' * 10**8)",
        "subprocess.call([sys.executable, '-c', 'import time; x=b\"x\" * 10**8; time.sleep(99)'])",
    ],
    ids=["quick", "child"],
)
def test_the_limit_holds_for_a_quick_part_and_for_children(user, body):
    code = f"import subprocess, sys\ndef part1(t): return {body}"
    assert results(user, code, "--max-memory", "80M", "-p1")[0][0] == "error"


@pytest.mark.parametrize("size", ["2", "lots", "-1G", "0M"])
def test_a_wrong_size_is_refused(user, size):
    user.day()
    ran = user.aoc("run", f"--max-memory={size}")
    assert (ran.code, "such as 500M" in ran.text) == (2, True)


@pytest.mark.parametrize(
    "statement", ["while True: pass", pytest.param("sum(range(10**13))", marks=posix)]
)
def test_a_timeout_says_where_it_was(user, statement):
    [(status, error), _] = results(user, BUSY.format(statement), "--timeout", 1)
    assert (status, error.endswith(f"day05.py:5: {statement}")) == ("timeout", True)


@posix
def test_so_does_one_that_is_slow_to_answer_on_a_busy_machine(user, monkeypatch):
    def kill_late(pid, number, kill=os.kill):
        if number == signal.SIGUSR2:
            threading.Timer(0.3, kill, (pid, number)).start()
        else:
            kill(pid, number)

    monkeypatch.setattr(os, "kill", kill_late)
    [(_, error)] = results(user, BUSY.format("sum(range(10**13))"), "--timeout", 1, "-p1")
    assert error.endswith("day05.py:5: sum(range(10**13))")


def test_ctrl_c_says_where_it_was_and_a_slow_part_shows_its_line(user, terminal):
    user.day(BUSY.format("while True: pass"), None, "x")
    screen = terminal("run")
    screen.wait_for("MiB days/y2024/day05.py:5: while True: pass")
    screen.press("\x03")
    assert screen.wait_for_exit() == 130
    assert "It was at days/y2024/day05.py:5" in screen.text
    assert "MiB" not in screen.text


def test_a_part_that_prints_for_ever_ends_with_its_reader(user):
    user.day("def part1(text):\n    while True: print('y')", None, "x")
    child = user.start("run")
    child.stdout.readline()
    child.stdout.close()
    child.stdout = None
    assert (child.wait(60), child.stderr.read()) == (141, "")


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_no_process_outlives_a_killed_aoc(user, no_fork):
    user.env["AOC_NO_FORK"] = no_fork
    user.day(BUSY.format("sum(range(10**13))"), None, "x")
    child = user.start("run")
    eventually((user.root / "pid").exists)
    pids = [process.pid for process in psutil.Process(child.pid).children(recursive=True)]
    assert int(user.read("pid")) in pids
    child.kill()
    wait_until_gone(*pids)


@posix
@pytest.mark.parametrize("delay", [0, 0.05], ids=["idle machine", "busy machine"])
def test_a_killed_worker_costs_one_part(user, monkeypatch, delay):
    def receive_late(stream, receive=wire.receive):
        for message in receive(stream):
            time.sleep(delay)
            yield message

    monkeypatch.setattr(wire, "receive", receive_late)
    kill = f"os.kill(os.getppid(), {int(signal.SIGTERM)}); __import__('time').sleep(100)"
    first, second = results(user, BUSY.format(kill))
    assert (first[0], second[0]) == ("error", "unchecked")
    wait_until_gone(user.read("pid"))


@posix
def test_time_spent_suspended_does_not_time_a_part_out(user):
    user.day(BUSY.format("while not os.path.exists('go'): pass"), None, "x")
    child = user.start("run", "--timeout", 3, "-p1")
    eventually((user.root / "pid").exists)
    child.send_signal(signal.SIGSTOP)
    user.write("go", "")
    time.sleep(3.2)
    child.send_signal(signal.SIGCONT)
    assert user.finish(child).code == 0


@posix
@pytest.mark.parametrize("no_fork", ["", "1"])
@pytest.mark.parametrize("flags", [[], ["--all", "--jobs", 2]])
def test_ctrl_z_suspends_a_part_with_its_children_and_fg_resumes_them(user, no_fork, flags):
    user.env["AOC_NO_FORK"] = no_fork
    wait = "os.system('echo $$ > t; mv t child; while [ ! -e go ]; do sleep 0.01; done'); return 1"
    user.day(BUSY.format(wait), None, "x")
    child = user.start("run", "-p1", *flags, process_group=0)
    eventually((user.root / "child").exists)
    processes = [
        psutil.Process(int(pid)) for pid in (child.pid, user.read("pid"), user.read("child"))
    ]
    child.send_signal(signal.SIGTSTP)
    eventually(lambda: all(each.status() == psutil.STATUS_STOPPED for each in processes))
    user.write("go", "")
    child.send_signal(signal.SIGCONT)
    assert user.finish(child).code == 0


@posix
def test_a_suspended_run_that_is_killed_leaves_no_process(user):
    user.day(BUSY.format("while True: pass"), None, "x")
    child = user.start("run", "-p1", process_group=0)
    eventually((user.root / "pid").exists)
    child.send_signal(signal.SIGTSTP)
    eventually(lambda: psutil.Process(child.pid).status() == psutil.STATUS_STOPPED)
    descendants = psutil.Process(child.pid).children(recursive=True)
    child.kill()
    wait_until_gone(*(each.pid for each in descendants))


def test_a_suspension_is_no_part_of_a_time():
    reply = {"load_ns": 5, "parse_ns": 2 * 10**9 + 7, "part_ns": 9}
    assert _without_pause(reply, 2) == {"load_ns": 5, "parse_ns": 7, "part_ns": 9}
