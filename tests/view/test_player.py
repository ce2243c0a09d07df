"""The player, in a real terminal."""

import pytest

from support.user import EXAMPLES, eventually

READY = "s submit r rerun q quit"
WALKER = """
import time
from aoc import show

def part1(text):
    size = 200 if text == "large" else 9
    for step in range(30):
        grid = {(0, 0): "#", (size - 1, size - 1): "#", (step * size // 30, 3): "@"}
        show(grid, f"{text[0]} at {step}")
    if text == "endless": time.sleep(100)
    return 9 if text[0] == "2" else 1 / (text != "crash") * 5
"""


@pytest.fixture
def player(user, terminal):
    def open_player(text="small", code=WALKER):
        user.day(code, "", text)
        screen = terminal("view", rows=24)
        screen.wait_for("frame 1 of")
        return screen

    return open_player


def quit_cleanly(screen, code=0):
    screen.press("q")
    assert screen.wait_for_exit() == code
    assert screen.raw.rindex("\x1b[?1049l") > screen.raw.rindex("\x1b[?1049h")
    assert screen.raw.rindex("\x1b[?1000l") > screen.raw.rindex("\x1b[?1000h")


def test_it_steps_jumps_and_plays(player):
    screen = player()
    screen.wait_for("answer 5")
    for keys, words in [
        ("\x1b[C", "frame 2 of 30 s at 1"),
        ("]", "frame 30 of"),
        ("\x1b[D", "frame 29 of"),
        ("17\r", "frame 17 of"),
        ("[", "frame 1 of"),
        ("+++-", "(50/s)"),
        (" ", "frame 30 of"),
    ]:
        screen.press(keys)
        screen.wait_for(words)
    quit_cleanly(screen)


def test_changes_are_marked_and_the_cursor_tells_a_cell(player):
    screen = player()
    screen.wait_for("answer 5")
    screen.press("5\r")
    screen.wait_for("frame 5 of")
    screen.wait_for("...@.....")
    marked = [(y, x) for y in range(24) for x in range(80) if screen.screen.buffer[y][x].reverse]
    assert marked == [(1, 3), (2, 3)]
    screen.press("hhkkk")
    screen.wait_for("row 1, column 3: @")


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_large_grid_fits_is_followed_and_survives_a_resize(user, player, no_colour):
    user.env["NO_COLOR"] = no_colour
    screen = player("large")
    screen.wait_for("answer 5")
    screen.wait_for("zoom 1:5")
    screen.press("f]")
    screen.wait_for("...@....")
    for rows, columns in ((3, 10), (43, 120)):
        screen.screen.resize(max(rows, 24), max(columns, 80))
        screen._lines += [""] * 30
        screen.child.setwinsize(rows, columns)
    screen.press("z")
    screen.wait_for("zoom 1:3")
    assert ("38;5" in screen.raw) != bool(no_colour)
    quit_cleanly(screen)


def test_it_opens_while_the_part_runs_and_quitting_stops_that(player):
    screen = player("endless")
    screen.wait_for("frame 1 of 30")
    screen.wait_for("still running")
    quit_cleanly(screen)


def test_a_printed_grid_opens_it_although_nothing_follows(player):
    quit_cleanly(player(code="def part1(t):\n    print('#..\\n' * 3, end='')\n    while t: pass"))


def test_a_crash_leaves_its_frames_and_then_its_traceback(player):
    screen = player("crash")
    screen.wait_for("failed: ZeroDivisionError")
    quit_cleanly(screen, code=1)
    assert "in part1" in screen.text


def test_a_cell_and_a_label_stay_text(player):
    code = "from aoc import show\ndef part1(t): show([['\\x1b]0;']], '\\x1b]0;x\\x07')"
    screen = player(code=code)
    screen.wait_for(r"\x1b]0;x\x07")
    assert "\x1b]0;" not in screen.raw


@pytest.mark.parametrize(("answer", "label"), [(9, "s at 0"), (8, "2 at 0")])
def test_v_plays_a_failing_example_or_else_the_input(user, site, terminal, answer, label):
    user.day(WALKER, EXAMPLES.replace("part1 = 9", f"part1 = {answer}"), "small")
    screen = terminal("watch", "-p1", rows=50)
    screen.wait_for("Press `v` to play")
    screen.wait_for(READY)
    screen.press("v")
    screen.wait_for(f"frame 1 of 30 {label} 2024 day 5")
    screen.press("sqs")
    eventually(lambda: screen.text and READY in " ".join(screen.text.split()))
    assert "submitting" not in screen.raw
    assert site.requests == []


def test_v_runs_a_part_again_whose_frames_were_cut_short(user, terminal):
    user.day(WALKER, "", "endless")
    screen = terminal("watch", "-p1", rows=50)
    screen.wait_for("x stop")
    screen.press("v")
    screen.wait_for("frame 1 of 30 e at 0 2024 day 5")
    screen.wait_for("still running")


def test_a_run_neither_floods_nor_wraps_with_printed_grids(user, terminal):
    code = "def part1(t):\n    for n in range(300): print('Tick', n, *['.#' * 75] * 10, sep='\\n')"
    user.day(code.replace("'Tick', n", "f'Tick {n}'"), "", "1")
    screen = terminal("run", "-p1")
    assert screen.wait_for_exit() == 0
    assert screen.text.count(".#.…") == 40
    assert len(screen.text.split("\n")) < 55
    assert "300 frames" in screen.text
