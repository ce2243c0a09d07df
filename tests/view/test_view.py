"""`show` under each command, `aoc view` without a terminal, and letters."""

import json
import shutil

import pytest
from PIL import Image, ImageSequence

from support.pythons import bare_environment, installed

WALKER = """
from aoc import show

def part1(text, steps=40):
    grid = [list("....."), list("#####")]
    for step in range(steps):
        grid[0] = ["o" if n == step % 5 else "." for n in range(5)]
        show(grid, f"step {step}")
    return 9

def part2(text):
    show(["second"])
    return 24
"""
HI = ["#..#..###", "#..#...#.", "####...#.", "#..#...#.", "#..#...#.", "#..#..###"]
POINTS = [(r, c) for r, row in enumerate(HI) for c, cell in enumerate(row) if cell == "#"]


@pytest.fixture
def walker(user):
    user.day(WALKER, text="1")
    return user


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_a_run_shows_a_few_frames_and_a_command_that_works(walker, no_fork):
    walker.env["AOC_NO_FORK"] = no_fork
    ran = walker.aoc("run", "-p1", "--examples")
    assert ran.out.count("#####") == 3
    assert "frame 40 of 40 step 39 ....o" in ran.text
    command = ran.text.partition("To play: `aoc ")[2].partition("`")[0]
    assert walker.aoc(*command.split(), "--frame", 2).out == ".o...\n#####\n"


@pytest.mark.parametrize("python", ["bare", "pypy3"])
def test_it_needs_nothing_installed(walker, python):
    bare_environment(walker.home / "env")
    path = walker.home / "env" if python == "bare" else installed(python)
    assert walker.aoc("view", "--python", path, "--frame", -1).out == "....o\n#####\n"


def test_the_tools_other_names_stay_and_a_helper_named_aoc_wins(user):
    code = "import aoc, aoc.protocol\ndef part1(text): return aoc.__version__"
    user.day(code, "", "1")
    assert user.aoc("run", "-p1", "--json").rows("answer")[0].startswith("1.")
    user.write("aoc.py", "def show(grid): return 5")
    user.day("from aoc import show\ndef part1(text): return show(0)", "")
    assert user.aoc("run", "-p1", "--json").rows("answer") == ["5"]


@pytest.mark.parametrize(
    "command", [["run", "--all"], ["submit"], ["bench", "--budget", 0], ["shrink"]]
)
def test_where_nobody_looks_the_grid_is_not_touched(user, site, command):
    user.day("from aoc import show\ndef part1(text): show(None); return 60", "", "10\n20\n30")
    assert user.aoc(*command).code == 0
    assert "show() was given None" in user.aoc("run").text


def test_a_frame_is_no_answer_and_its_cost_no_part_of_the_time(user):
    user.write("pyproject.toml", '[tool.aoc]\nsolutions = "{year}/{day}.py"')
    user.write("inputs/2024/day05.txt", "1")
    slow = "class Slow:\n    def __str__(self): time.sleep(0.5); return 'Part 1: 7'\n"
    user.write(
        "2024/5.py", f"import aoc, time\n{slow}print('Part 1:', input())\naoc.show([[Slow()]])"
    )
    [(answer, nanoseconds)] = user.aoc("run", "-p1", "--json").rows("answer", "part_ns")
    assert answer == "1"
    assert nanoseconds < 500_000_000


def test_a_hot_loop_is_thinned_and_that_is_said(user):
    user.day(WALKER.replace("40", "300_000"), "", "1")
    assert "300,000 frames, thinned out" in user.aoc("run", "-p1").text


def test_it_views_the_part_that_is_due_on_the_text_that_is_named(walker):
    assert walker.aoc("view", "--frame", -1, "--param", "steps=2").out == ".o...\n#####\n"
    walker.write("inputs/2024/day05.toml", "part1 = 9")
    assert walker.aoc("view", "--frame", 1).out == "second\n"


@pytest.mark.parametrize(
    ("ending", "words"), [("1 / 0", "ZeroDivision"), ("while 1: 0", "timed out")]
)
def test_a_part_that_fails_leaves_its_frames(user, ending, words):
    user.day(WALKER.replace("return 9", ending), "", "1")
    ran = user.aoc("view", "--frame", -1, "--timeout", 0.5)
    assert ran.code == 1
    assert ran.out == "....o\n#####\n"
    assert words in ran.err


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_c_programs_grids_are_frames(user):
    recipe = 'build = ["cc", "{file}", "-o", "{exe}"]\nrun = ["{exe}"]'
    user.write("pyproject.toml", f"[tool.aoc.languages.c]\n{recipe}")
    user.write("inputs/2024/day05.txt", "1")
    code = 'int main() { for (int n = 0; n < 3; n++) printf("t=%d\\n#%d\\n..\\n##\\n", n, n); }'
    user.write("days/y2024/day05.c", f"#include <stdio.h>\n{code}")
    assert user.aoc("view", 5, "--frame", 2).out == "#1\n..\n##\n"


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "needs a terminal"),
        (["--frame", 0], "Count from 1"),
        (["--frame", 41], "from 1 to 40"),
        (["--frame", -41], "from 1 to 40"),
        (["--seconds", 3], "Add `--gif FILE`"),
        (["--gif", "a.gif", "--seconds", "nan"], "Give a number"),
        (["--gif", "a.gif", "--frame", 1], "--frame"),
        (["--gif", "days"], "did not make it"),
    ],
)
def test_bad_flags_are_explained(walker, flags, words):
    ran = walker.aoc("view", *flags)
    assert ran.code == 2
    assert words in ran.text
    assert ran.out == ""


@pytest.mark.parametrize(
    ("code", "words"), [("pass", "made no frames"), ("show({(0, 0), (10**9, 10**9)})", "left out")]
)
def test_with_no_frames_it_says_why(user, code, words):
    user.day(f"from aoc import show\ndef part1(text): {code}", "", "1")
    ran = user.aoc("view", "--gif", "a.gif")
    assert ran.code == 1
    assert words in ran.text
    assert not (user.root / "a.gif").exists()


def pictures(path):
    with Image.open(path) as gif:
        return [
            (each.convert("RGB"), each.info["duration"]) for each in ImageSequence.Iterator(gif)
        ]


def test_a_gif_has_square_cells_in_steady_colours_and_a_pause(walker):
    assert walker.aoc("view", "--gif", "a.gif").code == 0
    frames = pictures(walker.root / "a.gif")
    assert len(frames) == 40
    assert frames[-1][1] > 5 * frames[0][1]
    side, colours = frames[0][0].width // 5, {}
    for step, (picture, _) in enumerate(frames):
        assert picture.size == (5 * side, 2 * side)
        for place, cell in enumerate("." * (step % 5) + "o" + "." * (4 - step % 5) + "#####"):
            x, y = place % 5 * side, place // 5 * side
            [(_, colour)] = picture.crop((x, y, x + side, y + side)).getcolors()
            assert colours.setdefault(cell, colour) == colour
    assert len(set(colours.values())) == 3


def test_a_gif_is_thinned_to_its_length_and_keeps_the_last_frame(walker):
    walker.aoc("view", "--gif", "long.gif")
    walker.aoc("view", "--gif", "short.gif", "--seconds", 1)
    short = pictures(walker.root / "short.gif")
    assert sum(duration for _, duration in short) == 1000
    assert len(short) < 40
    assert short[-1][0].tobytes() == pictures(walker.root / "long.gif")[-1][0].tobytes()


def test_only_our_own_unedited_gif_is_replaced(walker):
    path = walker.root / "a.gif"
    assert [walker.aoc("view", "--gif", path).code for _ in range(2)] == [0, 0]
    path.write_bytes(edited := path.read_bytes().replace(b"GIF89a", b"GIF87a"))
    assert walker.aoc("view", "--gif", path).code == 2
    assert path.read_bytes() == edited


@pytest.mark.parametrize("point", ["(r, c)", "(c - 50, r - 9)", "complex(c, r)", "complex(c, -r)"])
def test_a_set_of_points_is_read_as_letters(user, point):
    user.day(f"def part1(text): return {{{point} for r, c in {POINTS}}}", "", "1")
    assert user.aoc("run", "-p1", "--json").rows("answer", "art") == [("HI", "\n".join(HI))]


@pytest.mark.parametrize(
    "value", ["{(0, 1), (0, 2)}", "{1, 2, 3}", "set()", "{(0, 0), (10**9, 9)}"]
)
def test_any_other_set_is_no_answer(user, value):
    user.day(f"def part1(text): return {value}", "", "1")
    assert user.aoc("run", "-p1", "--json").rows("status") == ["error"]


@pytest.mark.parametrize("code", [f"show(set({POINTS}))", f"print(*{json.dumps(HI)}, sep='\\n')"])
def test_letters_in_a_last_frame_are_pointed_out_but_are_no_answer(user, code):
    user.day(f"from aoc import show\ndef part1(text): {code}", "", "1")
    ran = user.aoc("run", "-p1", "--json")
    assert ran.rows("answer") == [None]
    assert "its last frame reads HI" in ran.text
