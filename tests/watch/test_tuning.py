"""`aoc watch` while a part is slow: it keeps out of the way, and says what has changed."""

import re

import pytest

from support.user import EXAMPLES, SOLUTION, eventually

MODULE, READY = "days/y2024/day05.py", "s submit r rerun q quit"
# It waits for a file outside the workspace, by a call that the tool does not see.
WAITING = """\
import os, posix, time
def part1(text):
    print('begun')
    while not posix.access('../go', os.F_OK): time.sleep(0.01)
    return 60 // int(text != '1')
"""


def test_a_large_change_of_time_is_shown(user, terminal):
    user.day("import time\ndef part1(text): time.sleep(0.2); return 1", "", "1")
    screen = terminal("watch", "-p1")
    screen.wait_for(READY)
    user.write(MODULE, "def part1(text): return 1")
    screen.wait_for("(was ")
    assert re.search(r"[nµm]s \(was \d+ ms\)", screen.text)


@pytest.mark.parametrize("examples", ["", EXAMPLES])
def test_s_sends_part_1_at_once_although_part_2_never_ends(user, site, terminal, examples):
    user.day(
        SOLUTION.replace("return math", "while weights: print(end='')\n        return math"),
        examples,
    )
    screen = terminal("watch")
    screen.wait_for("x stop")
    screen.press("s")
    screen.wait_for("60 is right")


def test_a_save_of_comments_lets_a_part_run_on_with_its_lines_right(user, terminal):
    user.day(WAITING, "", "1")
    screen = terminal("watch", "-p1")
    screen.wait_for("day05.py:4")
    user.write(MODULE, "# one\n\n" + WAITING.replace("'begun'", '"begun"'))
    screen.wait_for("day05.py:6")
    user.write("../go", "")
    screen.wait_for("line 7, in part1 return 60 // int")
    # A save that is noticed only once the part has ended runs it again, as any save then does.
    assert screen.text.partition("line 7")[0].count("begun") == 1


def test_the_answer_of_such_a_run_is_sent_without_computing_it_again(user, site, terminal):
    user.day(WAITING, "")
    screen = terminal("watch", "-p1")
    eventually(lambda: re.search(r"(1\.[3-9]|[2-9]\.\d) s …", screen.text), lambda: screen.text)
    user.write(MODULE, "# one\n" + user.read(MODULE))
    screen.wait_for("day05.py:5")
    user.write("../go", "")
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("60 is right")
    assert "Reusing the answer" in screen.text


def test_a_warning_that_quotes_its_line_does_not_tie_a_run_to_comments(user, terminal):
    warning = "import warnings; warnings.warn('mind'); print('begun')"
    user.day(WAITING.replace("print('begun')", warning), "", "1")
    screen = terminal("watch", "-p1")
    screen.wait_for("day05.py:4")
    user.write(MODULE, "# one\n" + user.read(MODULE))
    screen.wait_for("day05.py:5")
    assert screen.text.count("UserWarning") == 1


def test_a_solution_that_reads_its_own_comments_is_run_again(user, terminal):
    user.day(WAITING.replace("'begun'", "'size', len(open(__file__).read())"), "", "1")
    screen = terminal("watch", "-p1")
    screen.wait_for("day05.py:4")
    user.write(MODULE, "# one\n" + user.read(MODULE))
    screen.wait_for("size", times=2)


def test_focus_shows_the_output_of_an_example_that_was_reused(user, terminal):
    user.day("import time\ndef part1(text): print('look'); time.sleep(1); return 9")
    screen = terminal("watch", "-p1", "--examples")
    screen.wait_for(READY)
    screen.press("1")
    screen.wait_for("reused")
    before = screen.text.count("look")
    screen.press("f")
    eventually(lambda: "look" in screen.text.partition("example 1 only")[2], lambda: screen.text)
    assert screen.text.count("look") > before
