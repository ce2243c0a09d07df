"""`aoc watch`: the files that it tracks, the results that it reuses, and its keys."""

import shlex
import shutil
import sys
import time

import pytest

from support.pythons import bare_environment
from support.user import EXAMPLES, SOLUTION, eventually

MODULE = "days/y2024/day05.py"
READY = "s submit r rerun q quit"
GUESSED = EXAMPLES + "guessed = true\n"
BY_SPEC = (
    "import importlib.util as u; spec = u.spec_from_file_location('m', '05.py'); "
    "m = u.module_from_spec(spec); spec.loader.exec_module(m); return m.N"
)
# Each part notes that it ran on the input, and then waits for a file that lets it go on.
GATED = """
    import os, time
    SECONDS = 0
    def slowly(part, answer):
        with open("runs", "a") as runs: runs.write(part)
        time.sleep(SECONDS)
        while not os.path.exists("go" + part): time.sleep(0.01)
        return answer
    def part1(text): return slowly("1", 60)
    def part2(text): return slowly("2", 6000)
"""
SLOW = GATED.replace("SECONDS = 0", "SECONDS = 1")


def type_slowly(screen, keys):
    """One key at a time, as a person types, so that they are not taken for a paste."""
    for key in keys:
        screen.press(key)
        time.sleep(0.05)


def has_run(user, parts):
    return eventually(lambda: (user.root / "runs").exists() and user.read("runs") == parts)


@pytest.mark.parametrize(
    ("name", "reading"),
    [
        ("days/y2024/day04.py", "from . import day04; return day04.N"),
        ("src/lib/u.py", "import sys; sys.path.append('src'); from lib.u import N; return N"),
        ("../outside/u.py", "import sys; sys.path.append('../outside'); from u import N; return N"),
        ("05.py", "import runpy; return runpy.run_path('05.py')['N']"),
        ("05.py", BY_SPEC),
        ("table.txt", "return open('table.txt').read()[4:]"),
    ],
)
def test_every_file_that_a_run_used_is_tracked(user, site, terminal, name, reading):
    user.write(name, "N = 99")
    user.day(f"def part1(text): {reading}", "")
    screen = terminal("watch", 5)
    screen.wait_for(" 99 ")
    user.write(name, "N = 60")
    screen.wait_for(" 60 ")
    screen.press("s")
    screen.wait_for("60 is right")


def test_a_linked_helper_and_folders_that_are_made_again(user, terminal):
    target = user.write(user.home / "kept/helper.py", "N = 11")
    (user.root / "days/helper.py").symlink_to(target)
    user.day("from ..helper import N\ndef part1(text): return N + int(text)", "", "100")
    screen = terminal("watch")
    screen.wait_for(" 111 ")
    target.write_text("N = 22")
    screen.wait_for(" 122 ")
    for folder in ("days", "inputs"):
        shutil.rmtree(user.root / folder)
    screen.wait_for("is gone")
    user.day("def part1(text): return text", "", "back")
    screen.wait_for(" back ")
    user.write("inputs/2024/day05.txt", "again")
    screen.wait_for(" again ")


def test_what_was_missing_and_what_was_upgraded_are_noticed(user, terminal):
    packages = bare_environment(user.root / ".venv")
    user.day("from .. import helper\nimport library\ndef part1(t): return library.N", "", "x")
    screen = terminal("watch")
    screen.wait_for("ImportError")
    user.write("days/helper.py", "")
    screen.wait_for("No module named 'library'")
    (packages / "library.py").write_text("N = 111")
    screen.wait_for(" 111 ")
    (packages / "library.py").write_text("N = 2222")
    (packages / "library-2.dist-info").mkdir()
    screen.press("r")
    screen.wait_for(" 2222 ")


def test_a_library_is_imported_once_for_many_saves(user, terminal):
    bare_environment(user.root / ".venv", library="open('imports', 'a').write('.')")
    user.day("import library\ndef part1(t): return 111", "", "x")
    screen = terminal("watch")
    screen.wait_for(" 111 ")
    user.write(MODULE, "import library\ndef part1(t): return 222")
    screen.wait_for(" 222 ")
    assert user.read("imports") == "." or sys.platform != "linux"


def test_s_during_a_run_sends_when_it_ends_and_the_star_reruns_nothing(user, site, terminal):
    user.day(SLOW, "")
    user.write("go2", "")
    site.story(2024, 5).part_two = "<p>No example.</p>"
    screen = terminal("watch")
    has_run(user, "1")
    screen.press("s")
    screen.wait_for("will be sent when this part has its answer")
    user.write("go1", "")
    screen.wait_for("60 ✓")
    screen.wait_for(READY)
    assert (site.guesses, user.read("runs")) == ([(1, "60")], "12")


def test_a_save_calls_off_a_waiting_s(user, site, terminal):
    user.day(GATED, "")
    screen = terminal("watch")
    has_run(user, "1")
    screen.press("s")
    screen.wait_for("will be sent")
    user.write(MODULE, SOLUTION)
    screen.wait_for("Not sent")
    screen.wait_for(READY)
    assert site.guesses == []


def test_the_due_part_goes_first_and_the_starred_one_is_not_waited_for(user, site, terminal):
    user.aoc("submit", "2024/5", "--answer", 60)
    user.day(SLOW, "")
    user.write("go2", "")
    screen = terminal("watch")
    has_run(user, "21")
    screen.wait_for(" 6000 ")
    screen.press("s")
    screen.wait_for("6000 is right")
    assert user.read("runs") == "21"


def test_a_failure_of_the_due_part_shows_while_the_starred_one_runs(user, site, terminal):
    user.aoc("submit", "2024/5", "--answer", 60)
    user.day(GATED + "\n    def part2(text): return 1 // 0", "")
    terminal("watch").wait_for("ZeroDivisionError")


def test_a_save_that_changes_nothing_does_not_cancel_a_run(user, terminal):
    user.day(GATED, "", "x")
    screen = terminal("watch", "-p1")
    has_run(user, "1")
    user.write(MODULE, GATED)
    screen.wait_for(" s …")
    user.write("go1", "")
    screen.wait_for(READY)
    assert (user.read("runs"), "cancelled" in screen.text) == ("1", False)


@pytest.mark.parametrize("how", ["wait", "key", "save"])
def test_s_counts_a_cooldown_down_unless_it_is_called_off(user, site, terminal, how):
    user.aoc("submit", "2024/5", "--answer", 1)
    user.day()
    screen = terminal("watch", skips_sleep=False)
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("Sending in")
    if how == "wait":
        user.clock.advance(60)
    elif how == "key":
        screen.press("x")
    else:
        user.write("days/y2024/day05.toml", EXAMPLES * 2)
    screen.wait_for("60 is right" if how == "wait" else "called it off")
    assert len(site.guesses) == (2 if how == "wait" else 1)


def test_keys_choose_the_cases_and_the_part(user, terminal):
    user.day(text="100\n11")
    screen = terminal("watch", "--examples")
    screen.wait_for(READY)
    assert ("9 ✓" in screen.text, "111" in screen.text) == (True, False)
    for key, words in [("2", "part 2 only"), ("e", " 1100 "), ("?", "confirm or drop")]:
        screen.press(key)
        screen.wait_for(words)
    assert "111" not in screen.text
    screen.press("b")
    screen.wait_for(" 111 ")


def test_another_input_is_tracked_but_never_sent(user, site, terminal):
    user.day()
    user.write("other.txt", "100\n11")
    screen = terminal("watch", "--input", "other.txt")
    screen.wait_for(" 111 ")
    user.write("other.txt", "100\n22")
    screen.wait_for(" 122 ")
    screen.press("s")
    screen.wait_for("Not sent")
    assert site.guesses == []


@pytest.mark.parametrize("has_workspace", [True, False])
def test_every_key_works_or_says_why_not_on_a_file_of_no_day(user, site, terminal, has_workspace):
    if not has_workspace:
        user.leave_workspace()
    user.write(user.cwd / "loose.py", SOLUTION)
    user.write(user.cwd / "other.txt", "100\n11")
    screen = terminal("watch", "loose.py", "--input", "other.txt")
    screen.wait_for(READY)
    for times, key in enumerate("epcd", start=1):
        screen.press(key)
        screen.wait_for("loose.py is not known as the solution of a day", times)
    for key, words, times in [
        ("s", "Not sent: this watch is on --input", 1),
        ("?", "confirm or drop", 1),
        ("r", " 1100 ", 2),
        ("2", " 1100 ", 3),
        ("1", "part 1 only", 1),
        ("b", " 1100 ", 4),
    ]:
        screen.press(key)
        screen.wait_for(words, times)
    screen.press("q")
    assert (screen.wait_for_exit(), site.requests) == (0, [])


def test_keys_confirm_and_drop_guessed_examples(user, terminal):
    user.day(examples="# mine\n" + GUESSED + GUESSED.replace("24", "25"))
    screen = terminal("watch")
    screen.wait_for("got 24, expected 25")
    for key, words in [("d", "[1/2]"), ("2", "example 2 dropped"), ("c", "example 1 confirmed")]:
        screen.press(key)
        screen.wait_for(words)
    assert user.read("days/y2024/day05.toml").strip() == "# mine\n" + EXAMPLES.strip()


PAGER = """
    import os, sys
    print(sys.stdin.read().split("filler")[0], "in the pager", flush=True)
    with open("/dev/tty") as keys:
        while keys.readline().strip() != "q": pass
"""


def test_no_key_that_was_meant_for_the_pager_is_a_command(user, site, terminal):
    site.story(2024, 5).part_two += "<p>filler</p>" * 12
    user.env["PAGER"] = shlex.join([sys.executable, str(user.write("pager.py", PAGER))])
    user.day()
    screen = terminal("watch", rows=24)
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("in the pager")
    assert ("60 is right" in screen.text, "The scale multiplies" in screen.text) == (True, True)
    type_slowly(screen, "/sum\rq\rsq")
    screen.wait_for("24 ✓")
    screen.wait_for(READY)
    screen.press("q")
    assert (screen.wait_for_exit(), site.guesses) == (0, [(1, "60")])


def test_a_search_typed_with_no_pager_open_sends_nothing(user, site, terminal):
    user.day()
    screen = terminal("watch")
    screen.wait_for(READY)
    screen.press("/")
    time.sleep(1)
    type_slowly(screen, "sum\r")
    screen.wait_for(READY)
    screen.press("q")
    assert (screen.wait_for_exit(), site.guesses) == (0, [])


@pytest.mark.parametrize(("reply", "guesses"), [("yes please\r", [(1, "60")]), ("sure\r", [])])
def test_the_rest_of_a_reply_is_no_command(user, site, terminal, reply, guesses):
    user.day(examples='[[example]]\ninput = "1"\npart1 = 2\nguessed = true')
    screen = terminal("watch")
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("[y/N]")
    type_slowly(screen, reply)
    screen.wait_for("60 is right" if guesses else "Not sent")
    screen.wait_for(READY)
    screen.press("q")
    assert (screen.wait_for_exit(), site.guesses) == (0, guesses)
    assert ("examples only" in screen.text, screen.text.count("[y/N]")) == (False, 1)


@pytest.mark.parametrize("key", ["r", "s"])
def test_an_edited_package_is_imported_again(user, site, terminal, key):
    packages = bare_environment(user.root / ".venv", library="N = 99")
    user.day("import library\ndef part1(t): return library.N", "")
    (packages / "tools").mkdir()
    (packages / "tools/__init__.py").write_text("N = 999")
    (packages / "library.py").write_text("from tools import N")
    screen = terminal("watch")
    screen.wait_for(" 999 ")
    screen.wait_for(READY)
    (packages / "tools/__init__.py").write_text("N = 60")
    screen.press(key)
    screen.wait_for(" 60 ")
    assert site.guesses == ([(1, "60")] if key == "s" else [])


def test_s_sees_a_flag_file_that_was_removed(user, site, terminal):
    flag = user.write("trial", "")
    user.day("import os\ndef part1(t): return 99 if os.path.exists('trial') else 60", "")
    screen = terminal("watch")
    screen.wait_for(READY)
    flag.unlink()
    screen.press("s")
    screen.wait_for("60 is right")


def test_a_guessed_example_gets_three_seconds(user, terminal):
    user.day("def part1(text):\n    while text != 'x': pass", GUESSED, "x")
    terminal("watch", "-p1").wait_for("timed out after 3 s")


def test_a_mistake_in_the_settings_ends_nothing(user, terminal):
    user.day()
    screen = terminal("watch")
    screen.wait_for(READY)
    for times, key in enumerate(["yaer", "yeer"], start=1):
        user.write("pyproject.toml", f"[tool.aoc]\n{key} = 2024")
        screen.wait_for("Did you mean `year`?", times)
    user.write("pyproject.toml", "")
    screen.wait_for("24 ✓", times=2)


def test_s_waits_neither_for_a_starred_part_nor_for_a_shrunk_input(user, site, terminal):
    user.aoc("submit", "2024/5", "--answer", 60)
    user.write("inputs/2024/day05_shrunk.txt", "1")
    user.write("inputs/2024/day05_shrunk.toml", "only_part = 1")
    user.day(GATED + "\n    def part2(text): return 0", '[[example]]\ninput = "1"\npart2 = 1')
    screen = terminal("watch", "--timeout", 0)
    screen.wait_for("input shrunk")
    screen.press("s")
    screen.wait_for("Not sent: example 1 did not pass")


def test_confirming_an_example_does_not_start_a_slow_part_again(user, terminal):
    user.day(SLOW, '[[example]]\ninput = "1"\npart2 = 6000\nguessed = true', "x")
    screen = terminal("watch", "-p1")
    has_run(user, "1")
    screen.press("c")
    eventually(lambda: "guessed" not in user.read("days/y2024/day05.toml"))
    user.write("go1", "")
    screen.wait_for("example 1 confirmed")
    screen.wait_for(READY)
    assert user.read("runs") == "1"


def test_s_on_an_unsolved_part_offers_nothing(user, site, terminal):
    user.aoc("new", "2024/5")
    screen = terminal("watch")
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("part 1 is not solved yet")
