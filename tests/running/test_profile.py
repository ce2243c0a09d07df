"""Hot lines. The costly line of each solution outweighs all its others many times over."""

import builtins
import os
import signal
import sys

import pytest

from aoc.worker.profiling import MARKER, marked_code
from support.user import eventually

LOOP = """
    def cheap(n): return n + 1
    def part1(text):
        numbers, total = list(range(50_000)), 0
        for turn in {}:
            found = cheap(turn) and -1 in numbers
            total += found
            total += 1
            if turn == 200: open("underway", "w").close()
        return total
"""
COSTLY = ("day05.py:6", "found = cheap(turn) and -1 in numbers")
FOREVER = "range(10**12)"


def hottest(ran):
    line = ran.json["lines"][0]
    assert 0.5 < line["share"] <= 1
    return line["phase"], os.path.basename(line["place"]), line["source"]


@pytest.mark.parametrize(("turns", "no_fork"), [(30, ""), (700, ""), (30, "1")])
def test_the_costly_line_is_blamed_and_not_the_last_or_the_one_it_called(user, turns, no_fork):
    user.env["AOC_NO_FORK"] = no_fork
    user.day(LOOP.format(f"range({turns})"), None, "x")
    ran = user.aoc("run", "--profile", "--json", "--part", 1)
    assert hottest(ran) == ("part1", *COSTLY)
    assert COSTLY[1] in ran.text


def test_a_part_that_times_out_shows_its_lines(user):
    user.day(LOOP.format(FOREVER), None, "x")
    ran = user.aoc("run", "--profile", "--json", "--part", 1, "--timeout", 0.4)
    assert (ran.code, ran.rows("status"), hottest(ran)) == (1, ["timeout"], ("part1", *COSTLY))
    assert "until it was stopped" in ran.text


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_so_does_one_that_is_interrupted(user):
    user.day(LOOP.format(FOREVER), None, "x")
    child = user.start("run", "--profile")
    eventually((user.root / "underway").exists)
    child.send_signal(signal.SIGINT)
    ran = user.finish(child)
    assert ran.code == 130
    assert " ".join(COSTLY) in ran.text.partition("until it was stopped")[2]


def test_a_script_its_helper_and_a_statement_of_several_lines(user):
    user.write("helper.py", "import time\ndef nap():\n    time.sleep(\n        0.15)\n    return 1")
    user.write(
        "a.py", "import helper\nprint('debug')\nprint('Part 1:', helper.nap() + int(input()))"
    )
    ran = user.aoc("run", "a.py", "--input", user.write("in.txt", "1"), "--profile", "--json")
    assert hottest(ran) == ("both", "helper.py:3", "time.sleep( 0.15)")
    assert ran.rows("answer")[0] == "2"
    assert "the whole script on input" in ran.text
    assert ran.err.splitlines().count("debug") == 1


def test_marks_change_nothing_that_the_code_does(monkeypatch):
    source = b'''"""Module."""
from __future__ import annotations
import enum
class Colour(enum.Enum):
    RED = 1
    def twice(self):
        "Method."
        return 2 * self.value
def evens(n):
    global SEEN
    for SEEN in range(n):
        try:
            if SEEN % 2: continue
        finally: pass
        match SEEN:
            case 2: yield "two"
            case _: yield SEEN
    else: yield "end"
def empty(): ...
RESULT = list(evens(5)), SEEN, Colour.RED.twice(), Colour.twice.__doc__, __doc__, empty()
'''
    monkeypatch.setattr(builtins, MARKER, [0], raising=False)
    names = {"__name__": "marked"}
    exec(marked_code(source, "marked.py", 1), names)
    assert names["RESULT"] == ([0, "two", 4, "end"], 4, 2, "Method.", "Module.", None)


def test_what_a_jit_compiles_is_left_unmarked():
    source = b"import numba\n@fast\ndef a(): x()\ndef b(): x()\ndef c(): x()\nb = numba.njit()(b)"
    code = marked_code(source, "", 1, has_jit=True)
    functions = [each for each in code.co_consts if hasattr(each, "co_name")]
    assert [each.co_name for each in functions if MARKER in each.co_names] == ["c"]


def test_a_helper_that_an_example_imports_by_two_paths_hides_no_line(user):
    user.write("helper.py", "")
    user.write("slow.py", "import time\ndef nap():\n    time.sleep(0.15)")
    again = f"del sys.modules['helper']; sys.path.insert(0, {str(user.root)!r}); import helper"
    code = f"import sys, helper\n{again}\nimport slow\ndef part1(text): slow.nap(); return 7"
    user.day(code, '[[example]]\ninput = "3 4"\npart1 = 7\n')
    ran = user.aoc("run", "--examples", "--profile", "--json", "--part", 1)
    assert hottest(ran) == ("part1", "slow.py:3", "time.sleep(0.15)")
