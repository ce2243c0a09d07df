"""`aoc watch` from the unlock to the star: starting a day, long output, and solving by eye."""

from contextlib import suppress

import psutil
import pytest

from aoc.watch.folding import Fold
from support.user import EXAMPLES, SOLUTION, eventually

MODULE = "days/y2024/day05.py"
READY = "s submit r rerun q quit"
ENDLESS = "import time\ndef part1(text):\n    while True: time.sleep(0.01)"


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_wait_goes_from_an_empty_folder_to_the_star(user, site, terminal, no_fork):
    user.env["AOC_NO_FORK"] = no_fork
    (user.root / "days").rmdir()
    user.clock.set("2026-12-05T04:58:00")
    screen = terminal("watch", "--wait")
    screen.wait_for("3 lines of 2 characters")
    screen.wait_for(READY)
    assert "What do all of your parcels weigh?" in screen.text
    user.write("days/y2026/day05.py", SOLUTION)
    screen.wait_for(" 60 ")
    screen.press("s")
    screen.wait_for("60 is right")
    assert site.paths.count("/2026/day/5/input") == 1


def test_wait_just_after_the_unlock_means_that_puzzle(user, site, terminal):
    user.clock.set("2026-12-05T05:00:20")
    terminal("watch", "--wait").wait_for(READY)
    assert [path.name for path in user.root.glob("days/y2026/*.py")] == ["day05.py"]


def test_any_watch_starts_an_unwritten_day_but_leaves_a_misnamed_one_alone(user, terminal):
    terminal("watch", "2024/6").wait_for(READY)
    assert "def part1" in user.read("days/y2024/day06.py")
    user.write("days/y2024/day7.py", SOLUTION)
    assert terminal("watch", "2024/7").wait_for_exit() == 2
    assert not (user.root / "days/y2024/day07.py").exists()


def test_a_typed_answer_is_guarded_and_the_footer_keeps_its_bounds(user, site, terminal):
    user.day("def part1(text): pass", "")
    screen = terminal("watch", skips_sleep=False)
    screen.wait_for(READY)
    screen.press("a")
    screen.wait_for("Answer to part 1:")
    screen.press("70\r")
    screen.wait_for("part 1 is below 70 cooldown")
    user.clock.advance(61)
    eventually(lambda: screen.text.split("\n")[-2] == "part 1 is below 70", lambda: screen.text)
    screen.press("a80\r")
    screen.wait_for("Not sent")
    screen.press("a60\r")
    screen.wait_for("60 is right")
    assert site.guesses == [(1, "70"), (1, "60")]


@pytest.mark.parametrize("keys", [["a", "61", "\x1b"], ["a", "oc run 5", "\r", "n"]])
def test_escape_or_a_command_in_the_wrong_window_sends_nothing(user, site, terminal, keys):
    user.day("def part1(text): pass", "")
    screen = terminal("watch")
    screen.wait_for(READY)
    for key, shown in zip(keys, ["Answer to", keys[1], "", "Nothing was sent"], strict=False):
        screen.press(key)
        screen.wait_for("[y/N]" if key == "\r" else shown)
    screen.wait_for("Nothing was sent")
    assert site.guesses == []


def test_a_progress_line_hides_neither_the_table_nor_the_keys(user, site, terminal):
    user.day("""
        import time
        def part1(text):
            while len(text) > 5:
                print("\\rstep 7 of 9", end="", flush=True)
                time.sleep(0.01)
            return 9
    """)
    screen = terminal("watch")
    screen.wait_for("step 7 of 9 x stop")
    screen.press("s")
    screen.wait_for("will be sent when this part has its answer")
    assert "9 ✓" in screen.text
    screen.press("x")
    screen.wait_for("stopped")
    screen.wait_for(READY)
    assert site.guesses == []


def test_long_output_is_folded_until_it_is_asked_for(user, terminal):
    code = "def part1(text):\n    for n in range(int(text)): print(f'line {n}.')\n    return 1"
    user.day(code, '[[example]]\ninput = "2"\npart1 = 2\nguessed = true', "600")
    user.env["PAGER"] = "cat"
    screen = terminal("watch", rows=700)
    screen.wait_for(READY)
    assert "595 more lines" in screen.text
    assert ("line 599." in screen.text, "line 300." in screen.text) == (True, False)
    screen.press("o")
    screen.wait_for("line 300.")


def test_focus_goes_to_the_failing_example_first(user, terminal):
    code = "import os\ndef part1(text):\n    print('on', os.environ['AOC_CASE'])\n    return text"
    user.day(code, '[[example]]\ninput = "1"\npart1 = 1\n[[example]]\ninput = "2"\npart1 = 3', "4")
    screen = terminal("watch")
    screen.wait_for(READY)
    screen.press("f")
    screen.wait_for("on example 2", times=2)
    screen.wait_for(READY)
    assert "example 1" not in screen.text.partition("example 2 only")[2]


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_a_rerun_can_have_the_keyboard(user, terminal, no_fork):
    user.env["AOC_NO_FORK"] = no_fork
    user.day("def part1(text): return int(input('Which one? ')) * 11", "", "x")
    screen = terminal("watch")
    screen.wait_for("press `i`")
    screen.press("i")
    screen.wait_for("with the keyboard")
    eventually(lambda: screen.text.endswith("Which one?"), lambda: screen.text)
    screen.press("7\r")
    screen.wait_for(" 77 ")


def test_a_stopped_run_leaves_the_watch_going(user, terminal):
    user.day(ENDLESS, "", "x")
    screen = terminal("watch")
    screen.wait_for("x stop")
    screen.press("x")
    screen.wait_for(READY)
    user.write(MODULE, "def part1(text): return 42")
    screen.wait_for(" 42 ")


def test_an_answer_under_a_parameter_is_not_sent(user, site, terminal):
    user.day("def part1(text, size=1): return size", "")
    screen = terminal("watch", "--param", "size=60")
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("Not sent")
    assert site.guesses == []


def test_a_saved_helper_reruns_the_days_that_use_it(user, terminal):
    user.write("days/computer.py", "def run(text): return 9")
    examples = EXAMPLES.replace("part2 = 24\n", "")
    for day in (2, 5):
        user.day("from days.computer import run as part1", examples, "x", f"2019/day0{day}")
    user.day("def part1(text): return 9", examples, "x", "2019/day03")
    screen = terminal("watch", 2019)
    screen.wait_for("r rerun all")
    user.write("days/computer.py", "def run(text): return 8")
    screen.wait_for("Broke: 2019/2 2019/5")
    assert "2 of 3 days" in screen.text
    user.write("days/computer.py", "def run(text): return 9")
    screen.wait_for("Fixed: 2019/2 2019/5")


def test_one_save_is_one_run_though_a_day_with_many_files_is_polled_less_often(user, terminal):
    user.write("days/computer.py", "def run(text): return 0")
    for number in range(900):
        user.write(f"tables/{number}.txt", "")
    code = "from days.computer import run as part1\n"
    user.day(code, "", "x", "2019/day02")
    code += "import pathlib\nfor path in pathlib.Path('tables').iterdir(): path.read_text()"
    user.day(code, "", "x", "2019/day05")
    screen = terminal("watch", 2019)
    screen.wait_for("r rerun all")
    for saves in range(1, 4):
        user.write("days/computer.py", f"def run(text): return {saves}")
        screen.wait_for("Other answers", times=saves)
        assert screen.text.count("Other answers: 2019/2 2019/5") == saves


def test_without_fork_a_whole_rerun_has_its_processes_ready(user, terminal):
    user.env["AOC_NO_FORK"] = "1"
    user.day("import os\npart1 = part2 = lambda text: os.getpid()", "[[example]]\ninput = 'a'", "b")
    screen = terminal("watch")
    screen.wait_for(READY)

    def spares():
        children = psutil.Process(screen.child.pid).children(recursive=True)
        with suppress(psutil.NoSuchProcess):
            return [c.pid for c in children if c.status() != "zombie" and "spare" in c.cmdline()]
        return []

    ready = eventually(lambda: len(found := spares()) == 5 and found)
    user.write(MODULE, user.read(MODULE) + "\n")
    eventually(lambda: sum(str(pid) in screen.text for pid in ready) == 4, lambda: screen.text)


def test_a_fold_loses_nothing_however_the_output_is_split():
    text = "".join(f"old\rline {n}\r\n" for n in range(30))
    for size in (1, 7, len(text)):
        fold = Fold(rows=5, width=80)
        shown = "".join(fold.add(text[at : at + size]) for at in range(0, len(text), size))
        assert shown.split("\n")[:-1] == [f"line {n}" for n in range(5)]
        assert fold.end() == ("", 25, ["line 27", "line 28", "line 29"])
        assert fold.whole == "".join(f"line {n}\n" for n in range(30))


def test_after_a_run_with_the_keyboard_s_offers_what_that_run_gave(user, site, terminal):
    user.day("import sys\ndef part1(text): return 60 if sys.stdin.readline() else 99", "")
    screen = terminal("watch")
    screen.wait_for(READY)
    screen.press("i")
    screen.wait_for("with the keyboard")
    eventually(lambda: screen.child.getecho())
    screen.press("y\r")
    screen.wait_for(" 60 ")
    screen.wait_for(READY)
    screen.press("s")
    screen.wait_for("Send 60 for part 1")
    screen.press("y")
    screen.wait_for("60 is right")


def test_a_typed_answer_takes_the_place_of_a_waiting_submit(user, site, terminal):
    user.day(ENDLESS, "")
    screen = terminal("watch")
    screen.wait_for("x stop")
    screen.press("s")
    screen.wait_for("will be sent")
    screen.press("a59\r")
    screen.wait_for("too low")
    assert site.guesses == [(1, "59")]


def test_a_typed_answer_goes_only_to_the_part_that_was_named(user, site, terminal):
    user.day("def part1(text): pass")
    screen = terminal("watch")
    screen.wait_for(READY)
    screen.press("a9\r")
    screen.wait_for("9 is an example's answer")
    screen.press("n")
    screen.wait_for("Nothing was sent")
    site.user.stars[2024, 5] = 1
    screen.press("a61\r")
    eventually(lambda: (user.root / "inputs/2024/day05.toml").exists(), lambda: screen.text)
    screen.wait_for("Already solved")
    assert site.guesses == []
