"""Debuggers stop in the solution, and a progress bar survives the tool's own lines."""

FAILING = "def part1(text):\n    secret = 6 * 7\n    return {}[secret]\npart2 = part1"


def test_pdb_opens_where_a_part_failed_and_only_once(user, terminal):
    user.day(FAILING, text="x")
    screen = terminal("run", "--pdb")
    screen.wait_for("(Pdb)")
    screen.press("p secret + 100\n")
    screen.wait_for("142")
    screen.press("q\n")
    assert screen.wait_for_exit() == 1
    assert "KeyError: 42" in screen.text


def test_another_debugger_is_called_from_the_solutions_frame(user):
    user.write("mine.py", "import sys\ndef stop(): print('in', sys._getframe(1).f_code.co_name)")
    user.env["PYTHONBREAKPOINT"] = "mine.stop"
    user.day("def part1(text):\n    breakpoint()\n    return 9")
    assert "in part1" in user.aoc("run", "-p1").out


def test_a_result_does_not_split_a_progress_bar(user, terminal):
    user.day(
        """
        import os, sys, time
        def part1(text): return "first"
        def part2(text):
            while not os.path.exists("go"):
                print(end="\\r[=== bar", file=sys.stderr, flush=True); time.sleep(0.01)
            print("]", file=sys.stderr)
        """,
        None,
        "x",
    )
    screen = terminal("run")
    screen.wait_for("first (more to come) [=== bar")
    user.write("go", "")
    screen.wait_for_exit()
    assert screen.text.count("bar") == 1
