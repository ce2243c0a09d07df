"""`aoc repl`."""

import shutil
import sys

import pytest

PYTHONS = [sys.executable, *filter(None, [shutil.which("pypy3")])]


def repl(user, typed, *flags):
    return user.finish(user.start("repl", 5, *flags), typed)


@pytest.mark.parametrize("python", PYTHONS)
def test_the_prompt_has_the_days_names_and_survives_ctrl_c(user, terminal, python):
    user.day(text="10\n20")
    prompt = terminal("repl", 5, "--python", python)
    prompt.wait_for("data = [10, 20] Also here: parse, part1, part2")
    prompt.press("print('busy', part2(data)); import time; time.sleep(60)\r")
    prompt.wait_for("busy 200")
    prompt.press("\x03")
    prompt.wait_for("KeyboardInterrupt")
    prompt.press("exit(7)\r")
    assert prompt.wait_for_exit() == 7


def test_ipython_is_used_where_there_is_one(user, terminal):
    user.day()
    user.write("lib/IPython.py", "def start_ipython(argv, user_ns): print('In', user_ns['data'])")
    user.env["PYTHONPATH"] = str(user.root / "lib")
    terminal("repl", 5, "--example", 1).wait_for("In [2, 3, 4]")


def test_a_failing_parse_still_gives_a_prompt(user):
    user.day(text="ten")
    ran = repl(user, "print(text.upper())\n")
    assert (ran.code, "ValueError" in ran.err, "TEN" in ran.out) == (0, True, True)


def test_a_script_reads_the_example_and_leaves_its_variables(user):
    user.write("pyproject.toml", '[tool.aoc]\nsolutions = "{year}/{day}.py"')
    user.write("2024/5.py", "data = open(0).read().split()\ntotal = sum(map(int, data))")
    user.write("2024/notes.txt", "mine")
    user.write(".aoc/examples/2024/day05.toml", '[[example]]\ninput = "2 3"')
    ran = repl(user, "print(total, data, open('notes.txt').read())\n", "--example", 1)
    assert "5 ['2', '3'] mine" in ran.out


def test_a_missing_input_is_an_error(user):
    user.day()
    ran = user.aoc("repl", 5)
    assert (ran.code, "has no input yet" in ran.text) == (2, True)


@pytest.mark.parametrize("flags", [[], ["--example", 1]])
def test_reload_takes_up_edits_and_keeps_what_was_typed(user, flags):
    user.write("days/helper.py", "K = 1")
    user.day("from days.helper import K\nM = 1\ndef part1(text): return K * M", text="1")
    prompt = user.start("repl", 5, *flags)
    prompt.stdin.write("mine = 5\nagain = lambda: part1(data)\nprint('first', part1(data))\n")
    prompt.stdin.flush()
    while "first 1" not in prompt.stdout.readline():
        assert prompt.poll() is None
    user.write("days/helper.py", "K = 20")
    user.day("from days.helper import K\nM = 1\ndef part1(text): return K + M", None)
    ran = user.finish(prompt, "reload()\nM = 3\nprint('then', part1(data), mine, again())\n")
    assert "then 23 5 23" in ran.out
