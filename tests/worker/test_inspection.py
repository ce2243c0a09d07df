"""How far a running loop is, and the values on a failing line."""

import gc
import re
import sys
import threading
import time

import pytest

from aoc.worker.inspection.loops import LoopWatcher
from aoc.worker.inspection.pace import Pace
from aoc.worker.inspection.syntax import Trees
from aoc.worker.reporter import _collections_paused
from support.pythons import installed
from support.standin import TOKEN

FILE = "<solution>.py"


def looks_at(code):
    """Run the code, and return what another thread makes of its loops at each `look()`."""
    watcher, seen = LoopWatcher(Trees({FILE: [code.encode()]}), time.monotonic() - 10**6), []

    def look(value=True):
        frame, frames = sys._getframe(1), []
        while frame and frame.f_code.co_filename == FILE:
            frame, frames = frame.f_back, [frame, *frames]
        thread = threading.Thread(target=lambda: seen.append(watcher.progress(frames)))
        thread.start()
        thread.join()
        return value

    exec(compile(code, FILE, "exec"), {"look": look})
    return seen


@pytest.mark.parametrize(
    ("code", "last"),
    [
        (
            "for y in range(4_000_001):\n    if y == 12_345: look(); break",
            "y = 12,345 of 4,000,001",
        ),
        (
            "def f(n):\n    for y in range(1, 2 * n + 1):\n        for x in range(2): look()\nf(2)",
            "y = 4 of 4",
        ),
        ("for y in range(20, 0, -5): look()", "y = 5, step 4 of 4"),
        ("def g():\n    for x in range(9): look()\nfor y in range(2): g()", "y = 1 of 2"),
        ("n = 3\ndef f(): return sum(look() for y in range(n))\nf()", "y = 2 of 3"),
        ("def f(): return [look() for y in range(3)]\nf()", "y = 2 of 3"),
        ("for line in 'a,b,c'.split(','):\n    if line == 'b': look()", "line: 2 of 3"),
        ("for n in [7, 7, 7, 7]: look()", "n: 4 of 4"),
        ("xs = [1, 2, 3]\nfor a in xs:\n    for b in xs: look()", "a: 3 of 3"),
        ("for n, (a, b) in enumerate([(1, 2), (3, 4)]): look()", "a, b: 2 of 2"),
        ("for k, v in {'a': [], 'b': []}.items(): look()", "k, v: 2 of 2"),
        ("for p in {(0, 1), (2, 3), (4, 5)}: look()", "p: 3 of 3"),
        (
            "n, fixed, q = 0, 5, []\nwhile n < 8 + fixed:\n    n += 1; q.append(n); look()",
            "n = 13, q = list of 13",
        ),
        (
            "import itertools\nfor t in itertools.count(5):\n    if look() and t == 7: break",
            "t = 7",
        ),
        ("q = [1]\nfor n in q:\n    q += [n + 1] * (n < 3); look()", "n = 3"),
        ("n = 3\nfor y in range(n):\n    n = 9; look()", "y = 2"),
        ("for y in range(3): pass\nelse: look()", ""),
        ("for a, b in zip(range(10**9), range(3)): look()", "a = 2 of 3"),
        ("xs = [4, 5, 6]\nfor a, b in zip(xs, xs[1:]): look()", "a: 2 of 2"),
        ("for a, b in zip(range(10**9), iter([7, 7])): look()", "a = 1"),
        ("for y in reversed(range(3)): look()", "y = 0, step 3 of 3"),
        ("for row in reversed(['a', 'b', 'c']):\n    if row == 'c': look()", "row: 1 of 3"),
        ("xs, c = [1, 4], True\nfor y in range(max(xs) if c else 9): look()", "y = 3 of 4"),
        ("for _ in range(5): sum(look() for _ in range(9))", "_ = 4 of 5"),
        ("regs = [0] * 9\nwhile regs[0] < 3:\n    regs[0] += 1; look()", "regs[0] = 3"),
        (
            "class G:\n    def step(self): self.t = getattr(self, 't', 0) + 1; return self.t < 3\n"
            "g = G()\nwhile g.step(): look()",
            "g.t = 2",
        ),
    ],
)
def test_the_outermost_loop_is_described(code, last):
    assert looks_at(code)[-1] == last


SPY = """
class Meta(type):
    def __getattribute__(cls, name): raise SystemExit('ran')
    def __eq__(cls, other): raise SystemExit('ran')
class Spy(list, metaclass=Meta):
    def __len__(self): raise SystemExit('ran')
    __repr__ = __str__ = __eq__ = __bool__ = __len__
    __getattr__ = __getitem__ = lambda *_: Spy.__len__(0)
    size = property(__len__)
"""


def test_looking_runs_none_of_the_solutions_code():
    loop = (
        "spy = Spy([1] * 9)\nfor n, s in enumerate([spy, spy]):\n    look() or spy.size or spy[n]"
    )
    assert looks_at(SPY + loop) == ["s: 1 of 2", "s: 2 of 2"]


def test_looking_keeps_nothing_alive():
    code = """
import weakref
class File: pass
def part():
    for y in range(2):
        file = File()
        alive = weakref.ref(file)
        look()
        del file
        assert alive() is None
part()
"""
    assert looks_at(code) == ["y = 0 of 2", "y = 1 of 2"]


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="It then collects only between bytecodes.")
@pytest.mark.parametrize("is_enabled", [True, False])
def test_no_collection_starts_while_frames_are_read(is_enabled):
    (gc.enable if is_enabled else gc.disable)()
    try:
        with _collections_paused():
            assert not gc.isenabled()
        assert gc.isenabled() == is_enabled
    finally:
        gc.enable()


def outlooks(steps_by, total):
    pace = Pace(0)
    return [pace.outlook(t / 4, int(steps_by(t / 4)), total) for t in range(4, 100)]


def test_a_steady_loop_gets_its_time_left():
    assert outlooks(lambda t: 1000 * t, 73_750)[-1] == ", about 49 s left"
    assert set(outlooks(lambda t: t / 3, 30)[40:]) <= {
        "",
        *(f", about {n} s left" for n in range(55, 100)),
    }


def test_a_quick_start_is_not_taken_for_slowing():
    seen = outlooks(lambda t: 50_000 + 1000 * t, 123_750)
    assert seen[-1] == ", about 49 s left"
    assert not any("slower" in each for each in seen)


def test_steps_that_grow_slowly_get_no_estimate_either():
    assert not any("left" in each for each in outlooks(lambda t: 1000 * t**0.5, 10**6))


@pytest.mark.parametrize("growth", [1.09, 2, 3])
def test_steps_that_keep_getting_slower_get_no_estimate(growth):
    from math import log

    seen = outlooks(lambda t: log(t * 1e6, growth), 256)
    assert set(seen) == {"", ", and its steps keep getting slower"}


LOOP = "import time\nfor y in range(100_000):\n    time.sleep(0.001)\n"
REACHED = r"y = [\d,]+ of 100,000"


@pytest.mark.parametrize(("name", "no_fork"), [("py", ""), ("ipynb", "1")])
def test_a_timeout_says_how_far_it_was(user, name, no_fork):
    user.env["AOC_NO_FORK"] = no_fork
    cells = '{"cells": [{"cell_type": "code", "source": "%s"}]}' % LOOP.replace("\n", "\\n")  # noqa: UP031
    user.write("pyproject.toml", f'[tool.aoc]\nsolutions = "{{year}}/{{day}}.{name}"')
    user.write(f"2024/5.{name}", LOOP if name == "py" else cells)
    assert re.search(f"It had reached {REACHED}", user.aoc("run", "--timeout", 1.6).text)


def test_the_live_line_and_ctrl_c_say_the_same(user, terminal):
    user.day("def part1(text):\n    " + LOOP.replace("\n", "\n    "), "", "1")
    screen = terminal("run", "-p1")
    screen.wait_for(" left")
    assert re.search(rf"day05\.py:\d  {REACHED}, about \d+ (s|min) left", screen.raw)
    screen.press("\x03")
    screen.wait_for("It had reached y = ")


MACHINE = """
class Machine:
    def __init__(self): self.pointer, self.memory = 2, [1, 0, 4, 99, 0, 0, 0]
    def read(self, offset):
        return self.memory[self.memory[self.pointer + offset]]
def part1(text):
    machine, opcode = Machine(), 4
    return opcode + machine.read(1)
"""


@pytest.mark.parametrize("python", [sys.executable, "pypy3"])
def test_a_traceback_has_the_values_on_its_last_lines(user, python):
    user.day(MACHINE, "", "1")
    flags = "--python", python if python == sys.executable else installed(python)
    assert user.aoc("run", "-p1", "--json", *flags).rows("values") == [
        [
            "In part1: opcode = 4",
            "In read: self.memory = list of 7, self.pointer = 2, offset = 1, "
            "self.memory[self.pointer + offset] = 99",
        ]
    ]


KEY = """
class Key:
    def __hash__(self): return 1
    def __eq__(self, other): raise SystemExit('ran')
"""


@pytest.mark.parametrize(
    ("body", "values"),
    [
        ("if n > 1: return 1 / 0", ["In part1: n = 3"]),
        ("m = n; 1 / 0", ["In part1: n = 3"]),
        ("try: {}[n]\n    except KeyError: raise OSError", ["In part1: n = 3"]),
        ("return [1 / n for n in [0]]", ["In part1: n = 0"] * (sys.version_info < (3, 12))),
        ("d = {Key(): 5}\n    return 1 / 0, d[1]", ["In part1: d = dict of 1"]),
        ("return 1 / 0, late\n    late = 2", []),
    ],
)
def test_the_values_are_those_of_the_failing_line(user, body, values):
    user.day(f"{KEY}late = 1\ndef part1(text):\n    n = 3\n    {body}\n", "", "1")
    [shown] = user.aoc("run", "-p1", "--json").rows("values")
    assert (shown or [])[-1:] == values


def test_a_debuggers_assignment_is_not_undone(user, terminal):
    code = "def part1(text):\n    for n in [1]:\n        breakpoint()\n        return 1000 + n"
    user.day(code, "", "1")
    screen = terminal("run", "-p1")
    screen.wait_for("(Pdb)")
    screen.press("!n = 42; import time; time.sleep(1.6)\nc\n")  # past the first look
    screen.wait_for("1042")


def test_values_are_cut_hide_the_token_and_run_no_code(user):
    user.write(".env", f"AOC={TOKEN}")
    code = "def part1(text):\n    key, spy, big = open('.env').read(), Spy([1] * 9), 9**999\n"
    user.day(
        SPY + code + "    return 1 / 0, key, text, spy, spy.size, spy[0], big", "", "ab" * 30 + "z"
    )
    text = user.aoc("run", "-p1").text
    assert (
        f"key = str of 132, text = '{'ab' * 15}'… (61 long), spy = Spy of 9, big = an int" in text
    )
    assert TOKEN[:20] not in text


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_ctrl_c_under_pdb_opens_the_debugger_where_the_part_is(user, terminal, no_fork):
    user.env["AOC_NO_FORK"] = no_fork
    user.day("def part1(text):\n    secret = 42\n    print('begun')\n    while text: pass", "", "1")
    screen = terminal("run", "--pdb")
    screen.wait_for("begun")
    screen.press("\x03")
    screen.wait_for("(Pdb)")
    screen.press("p secret * 2\n")
    screen.wait_for("84")
    screen.press("q\n")
    assert screen.wait_for_exit() == 130
