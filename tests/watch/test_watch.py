"""`aoc watch`, in a real pseudo-terminal."""

import sys

import pytest

from support.user import EXAMPLES, SOLUTION, eventually

MODULE = "days/y2024/day05.py"
READY = "s submit r rerun q quit"


def returning(value):
    return f"def part1(text): return {value}"


def test_saves_of_the_day_its_examples_a_helper_and_the_input_rerun_it(user, site, terminal):
    user.write("days/helper.py", "WORD = 'one'")
    user.write("beside.py", "MARK = '!'")
    user.write("days/y2024/day04.py", "DOT = '.'")
    code = "import beside\nfrom . import day04\nfrom ..helper import WORD\n"
    user.day(code + returning("WORD + text[:2] + beside.MARK + day04.DOT"), "")
    screen = terminal("watch", 5)
    screen.wait_for("one10!.")
    site.requests.clear()
    for name, content, shown in [
        ("days/helper.py", "WORD = 'two'", "two10!."),
        ("beside.py", "MARK = '?'", "two10?."),
        ("days/y2024/day04.py", "DOT = ':'", "two10?:"),
        ("inputs/2024/day05.txt", "77", "two77?:"),
        ("days/y2024/day05.toml", '[[example]]\ninput = "ex"\npart1 = "twoex?:"', "twoex?: ✓"),
    ]:
        user.write(name, content)
        screen.wait_for(shown)
    user.write("days/y2024/.day05.py.swp", returning("'renamed'")).rename(user.root / MODULE)
    screen.wait_for("got renamed")
    (user.root / "inputs/2024/day05.txt").unlink()
    screen.wait_for("No input yet")
    assert site.requests == []


def test_an_input_pasted_later_is_noticed_and_another_day_is_not(user, terminal):
    user.day()
    screen = terminal("watch")
    screen.wait_for(READY)
    user.day(name="2024/day06")
    user.write("inputs/2024/day05.txt", "41\n1")
    screen.wait_for("42")
    assert "day06" not in screen.text


def test_a_part_reaches_the_input_once_its_examples_pass(user, terminal):
    user.day(examples=EXAMPLES.replace("24", "25"), text="100\n11")
    screen = terminal("watch")
    screen.wait_for(READY)
    assert "111" in screen.text
    assert "1100" not in screen.text
    user.day()
    screen.wait_for("1100")


def test_a_save_cancels_a_run_and_a_syntax_error_ends_nothing(user, terminal):
    user.day("def part1(text):\n    while True: pass", "", "x")
    screen = terminal("watch")
    screen.wait_for(" s …")
    user.write(MODULE, "def part1(:")
    screen.wait_for("SyntaxError")
    assert "cancelled" in screen.text
    (user.root / MODULE).unlink()
    screen.wait_for("day05.py is gone")
    user.write(MODULE, "def part1(text):\n    breakpoint()\n    return 'fixed'")
    screen.wait_for("fixed")
    screen.press("r")
    screen.wait_for("fixed", times=2)


def test_s_wins_both_stars_through_the_guards(user, site, terminal):
    user.aoc("new", "2024/5")
    screen = terminal("watch")
    screen.wait_for(READY)
    user.write(MODULE, returning("9 if len(text) == 5 else 99"))
    screen.wait_for(" 99 ")
    screen.press("s")
    screen.wait_for("99 is too high")
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("already rejected")
    user.clock.advance(60)
    user.write(MODULE, SOLUTION)
    screen.wait_for(" 6000 ")
    screen.press("s")
    screen.wait_for("The scale multiplies")
    screen.wait_for("24 ✓")
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("6000 is right")
    assert site.guesses == [(1, "99"), (1, "60"), (2, "6000")]


def test_s_checks_the_examples_that_the_watch_skips(user, site, terminal):
    user.day(returning(60))
    screen = terminal("watch", "--no-examples")
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("Not sent: example 1 did not pass")
    assert site.guesses == []


def test_a_failing_guessed_example_holds_nothing_back_but_s_asks(user, site, terminal):
    user.day(examples='[[example]]\ninput = "1"\npart1 = 2\nguessed = true')
    screen = terminal("watch")
    screen.wait_for(READY)
    assert " 60 " in screen.text
    for times, (key, outcome) in enumerate([("n", "Not sent"), ("y", "60 is right")], start=1):
        assert site.guesses == []
        screen.wait_for(READY)
        screen.press("s")
        screen.wait_for("anyway? [y/N]", times)
        screen.press(key)
        screen.wait_for(outcome)


@pytest.mark.parametrize(("seconds", "runs"), [(0, ".."), (1, ".")])
def test_s_computes_a_quick_answer_again_and_reuses_a_slow_one(user, site, terminal, seconds, runs):
    counted = f"open('runs', 'a').write('.'); time.sleep({seconds})"
    user.day(f"import time\ndef part1(text): {counted}; return 99", "")
    screen = terminal("watch")
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("too high")
    assert user.read("runs") == runs


def test_pasted_text_is_no_command(user, site, terminal):
    user.day()
    screen = terminal("watch")
    screen.wait_for(READY)
    screen.press("squares")
    user.write(MODULE, SOLUTION + "\n    print('still here')")
    screen.wait_for("still here")
    assert site.guesses == []


@pytest.mark.parametrize(("key", "code"), [("q", 0), ("\x03", 130)])
def test_leaving_restores_the_terminal(user, terminal, key, code):
    user.day("def part1(text):\n    while True: pass", "", "x")
    around = (
        "import signal, subprocess, sys, termios; signal.signal(2, lambda *_: None)\n"
        "before = termios.tcgetattr(0); code = subprocess.call(sys.argv[1:])\n"
        "print('exit', code, termios.tcgetattr(0) == before)"
    )
    screen = terminal(command=[sys.executable, "-c", around, *user.command("watch")])
    screen.wait_for(" s …")
    eventually(lambda: not screen.child.getecho())
    screen.press(key)
    screen.wait_for(f"exit {code} True")


def test_a_linked_module_and_an_undecodable_name_lose_no_save(user, terminal):
    user.day(examples="", text="x").unlink()
    target = user.write(user.home / "kept elsewhere/five.py", returning("'one'"))
    (user.root / MODULE).symlink_to(target)
    screen = terminal("watch")
    screen.wait_for(READY)
    target.write_text(returning("'two'"))
    screen.wait_for(" two ")
    if sys.platform == "linux":
        user.write("days/\udcff", "")
        user.write("inputs/2024/day05.txt", "")
        screen.wait_for("is empty")


def test_q_stops_a_guess_that_has_not_left(user, site, terminal):
    user.day()
    screen = terminal("watch", skips_sleep=False)
    screen.wait_for(READY)
    site.fail("GET /2024/day/5$", lambda: screen.press("q"), processed=True)
    screen.press("s")
    assert (screen.wait_for_exit(), site.guesses) == (0, [])


def test_a_double_press_sends_one_part(user, site, terminal):
    user.day()
    screen = terminal("watch")
    screen.wait_for(READY)
    screen.press("ss\r")
    screen.wait_for("The scale multiplies")
    screen.wait_for(READY)
    screen.press("q\r")
    assert (screen.wait_for_exit(), site.guesses) == (0, [(1, "60")])


def test_what_a_submit_stores_does_not_cancel_it(user, site, terminal):
    user.day()
    site.user.stars[2024, 5] = 1
    screen = terminal("watch", skips_sleep=False)
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("6000 is right")
