"""How another text reaches a solution, and what that leaves behind."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

import aoc
from support.scripts import contents

EXAMPLE = '[[example]]\ninput = "3 4"\npart1 = 7\n'
SETTINGS = '[tool.aoc]\nsolutions = "{year}/{day}/main.py"\n'
INPUTS = 'inputs = "{year}/{day}/input.txt"\n'
READ = "text = open('input.txt').read()\n"
PRINT = "print('Part 1:', sum(map(int, text.split())))\n"
CACHED = """
import os, pickle
if not os.path.exists('cache.pkl'):
    pickle.dump(open('input.txt').read(), open('cache.pkl', 'wb'))
text = pickle.load(open('cache.pkl', 'rb'))
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX programs")


@pytest.fixture
def script(user):
    def write(code, settings=INPUTS, **files):
        user.write("pyproject.toml", SETTINGS + settings)
        user.write(
            "2024/5/input.txt" if "inputs" in settings else "inputs/2024/day05.txt", "10\n20\n30\n"
        )
        user.write(".aoc/examples/2024/day05.toml", EXAMPLE)
        for name, content in files.items():
            user.write(f"2024/5/{name}.txt", content)
        return user.write("2024/5/main.py", code)

    return write


def answers(user, *flags):
    return user.aoc("run", 5, "-p1", "--json", *flags).rows("answer")


@pytest.mark.parametrize(
    "command",
    [
        ["run", "--examples", "--profile"],
        ["run", "--input", "../other.txt"],
        ["run", "--all", "--examples", "--jobs", 2],
        ["bench", "--input", "../other.txt", "--budget", 0],
        ["shrink", "--against", "../theirs.py", "--json"],
        "repl",
        "pytest",
        "load",
    ],
    ids=str,
)
def test_no_command_lets_another_text_change_a_file(user, script, command, monkeypatch):
    tidy = READ + "open('input.txt', 'w').write(text)\nopen('best.txt', 'r+').write(text)\n"
    path = script(tidy + PRINT, best="kept")
    user.write("../other.txt", "1 2")
    user.write("../theirs.py", tidy.replace("r+", "w") + PRINT.replace("sum", "max"))
    before = contents(path.parent), user.read("../other.txt")
    if command == "repl":
        assert "7" in user.finish(user.start("repl", 5, "--example", 1), "").out
    elif command == "pytest":
        assert "1 passed" in user.pytest("-p", "no:cacheprovider").out
    elif command == "load":
        monkeypatch.setattr(os, "environ", user.env)
        assert aoc.load(path, example=1).module.text == "3 4\n"
    else:
        assert user.aoc(*command).code == (command[0] == "shrink")
    assert (contents(path.parent), user.read("../other.txt")) == before
    assert not {"input.txt", "best.txt"} & set(os.listdir(user.home))


def test_a_cache_holds_only_the_inputs_data_and_hides_no_example(user, site, script):
    script(CACHED + PRINT)
    assert answers(user) == answers(user) == ["7", "60"]
    assert (user.aoc("submit").code, site.guesses) == (0, [(1, "60")])
    assert (user.root / "2024/5/cache.pkl").exists()


def test_part_2s_file_finds_what_part_1s_wrote_on_the_same_text(user, script):
    script("")
    user.write("pyproject.toml", SETTINGS.replace("main", "p{part}") + INPUTS)
    user.write(".aoc/examples/2024/day05.toml", EXAMPLE + "part2 = 4")
    user.write("2024/5/p1.py", READ + "open('half.txt', 'w').write(text + ' 0')\n" + PRINT)
    user.write("2024/5/p2.py", READ + "print(max(map(int, open('half.txt').read().split())))")
    for _ in range(2):
        assert user.aoc("run", "--json").rows("answer") == ["7", "4", "60", "30"]


def test_the_copy_follows_saves_and_is_removed(user, script, terminal):
    user.env["TMPDIR"] = tempfile.mkdtemp(dir=user.home)
    script(READ + "text += open('more.txt').read()\nopen('out.txt', 'w')\n" + PRINT, more="0")
    screen = terminal("watch", "--examples")
    screen.wait_for("7 ✓")
    user.write("2024/5/more.txt", "1")
    screen.wait_for("got 8")
    screen.press("q")
    assert (screen.wait_for_exit(), os.listdir(user.env["TMPDIR"])) == (0, [])
    assert screen.text.count("changed") == 1


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_FILE_BYTES", "MAX_TOTAL_BYTES"])
def test_what_does_not_fit_the_copy_is_read_but_not_changed(user, script, monkeypatch, limit):
    monkeypatch.setattr(f"aoc.engine.copies.{limit}", 1)
    user.write("2024/5/helper.py", "")
    update = "import helper\nf = open('zero.txt', 'r+'); text += f.read(); f.write('9')\n"
    script(READ + update + PRINT, zero="\n0")
    assert (answers(user, "--examples"), user.read("2024/5/zero.txt")) == (["7"], "\n0")


def test_an_error_in_the_copy_names_the_real_files(user, script):
    script(READ + "import os\nopen(os.path.abspath('gone.txt'))")
    ran = user.aoc("run", "--examples")
    assert 'File "2024/5/main.py", line 3' in ran.text
    assert "aoc-copy" not in ran.text


@pytest.mark.parametrize(
    ("code", "settings", "note"),
    [
        ("text = open('C:/Users/ann/input.txt').read()", INPUTS, "taken to mean its input"),
        ("text = open('/gone/day5_cards.txt').read()", INPUTS, "taken to mean its input"),
        ("text = open('2024/5/input.txt').read()", INPUTS, 'folder = "."'),
        (
            "import os\nassert os.path.isfile('day5.in')\ntext = open('day5.in').read()",
            INPUTS,
            "day5.in",
        ),
        ("text = open('cards.txt').read()", "", "cards.txt, which was taken"),
        ("text = open('weights.txt').read()", "", "weights.txt, which was taken"),
        ("open('weights.txt').read()\n" + READ, "", "input.txt, which was taken"),
    ],
)
def test_a_path_that_is_not_the_inputs_gets_the_text_with_a_note(
    user, script, code, settings, note
):
    script(f"{code}\n{PRINT}", settings, weights="1000")
    before = contents(user.root)
    ran = user.aoc("run", "-p1", "--json")
    assert (ran.rows("answer"), note in ran.text) == (["7", "60"], True)
    assert contents(user.root) == before


@pytest.mark.parametrize("settings", [INPUTS, ""])
@pytest.mark.parametrize("name", ["gone.txt", "seen_day5.txt"])
def test_a_missing_file_beside_the_input_stays_missing(user, script, settings, name):
    script(f"extra = open('{name}').read()\ntext = extra + input()\n{PRINT}", settings)
    [error] = set(user.aoc("run", "-p1", "--json").rows("error"))
    assert f"No such file or directory: '{name}'" in error


def test_a_lone_file_gets_the_input_only_where_it_reads_the_input(user):
    user.leave_workspace()
    code = "w = int(open('weights.txt').read())\n" + READ + PRINT.replace("sum", "w * sum")
    for name, content in {"a.py": code, "weights.txt": "3", "input.txt": "1", "x": "20 40"}.items():
        (user.cwd / name).write_text(content)
    assert user.aoc("run", "a.py", "--input", "x", "--json").rows("answer") == ["180", None]


def test_a_file_that_is_opened_after_aocds_data_is_itself(user, script):
    script("from aocd import data\ntext = data + open('zero.txt').read()\n" + PRINT, "", zero="\n0")
    assert answers(user) == ["7", "60"]


@pytest.mark.parametrize("flags", [[], ["--no-examples"]])
@pytest.mark.parametrize(
    "reading",
    [
        "import numpy; text = ' '.join(map(str, numpy.fromfile('input.txt', int, sep=' ')))",
        pytest.param("import os; os.system('cat in* > t'); text = open('t').read()", marks=posix),
        pytest.param(
            "import posix; text = posix.read(posix.open('input.txt', 0), 99)", marks=posix
        ),
    ],
)
def test_a_reading_by_other_means_counts(user, script, reading, flags):
    script(f"{reading}\n{PRINT}")
    assert answers(user, *flags) == ["7", "60"][len(flags) :]


@posix
def test_another_program_finds_a_private_input(user, script):
    script("import os; text = os.popen('cat input.txt').read()\n" + PRINT)
    (user.root / "2024/5/input.txt").write_text("1")
    user.env["AOC_INPUTS"] = str(user.write("../private/2024/day05.txt", "5 6").parents[1])
    assert answers(user, "--no-examples") == ["11"]


@posix
def test_a_disk_without_access_times_leaves_a_doubt(user, site, script, monkeypatch):
    monkeypatch.setattr("aoc.engine.copies.Mirror.has_been_read", lambda _: False)
    script("import os; text = os.popen('cat in*').read()\n" + PRINT)
    user.write(".aoc/examples/2024/day05.toml", "")
    ran = user.aoc("submit")
    assert (site.guesses, "does not show whether" in ran.text) == ([], True)


def test_an_access_time_that_cannot_be_set_back_is_no_sign_of_reading(user, script, monkeypatch):
    monkeypatch.setattr("aoc.engine.copies.os.utime", lambda *_, **__: None)
    script("open('input.txt', 'w').close()\nprint('Part 1:', open('other.txt').read())", other="7")
    ran = user.aoc("run", "--examples", "-p1", "--json")
    assert (ran.code, ran.rows("answer")) == (1, [None])


def test_a_script_that_only_seems_to_hold_its_input_is_still_checked(user, script):
    script("text = '1 2'\n" + PRINT)
    ran = user.aoc("run", "-p1", "--json")
    assert (ran.code, ran.rows("case", "answer")) == (1, [("input", None)])
    assert ("never read" in ran.text, "the examples were skipped" in ran.text) == (True, True)
    script("text = '30 20 10'\n" + PRINT)
    assert answers(user) == ["60"]
    script("text = '1 2'\n" + PRINT, INPUTS + 'input_as = "inline"')
    assert answers(user) == ["3"]


def test_arguments_arrive_as_they_are_written(user, script):
    code = READ + "import sys\nprint('Part 1:', int(sys.argv[1:] == [r'\\d+', './5', '*']))"
    script(code, INPUTS + r"arguments = ['\d+', './{day}', '*']")
    assert answers(user, "--no-examples") == ["1"]


def test_after_a_breakpoint_standard_input_is_still_the_text(user, script, terminal):
    script("import sys\nbreakpoint()\ntext = sys.stdin.read()\n" + PRINT)
    screen = terminal("run", "--no-examples", "--record")
    screen.wait_for("(Pdb)")
    screen.press("print('Part 2:', 40 + 2)\nc\n")
    assert screen.wait_for_exit() == 0
    assert (" 60 " in screen.text, "unsolved" in screen.text) == (True, True)
    assert not Path(user.root, ".aoc/answers").exists()


def test_a_days_functions_may_draw_on_an_example_but_not_over_the_users_file(user):
    user.write("best.txt", "an hour's work")
    user.day(
        "import os\ndef part1(text):\n    open('picture.txt', 'w').write(text)\n"
        "    open('new', 'w').write(text); os.replace('new', 'best.txt')\n"
        "    return open('best.txt').read()",
        None,
    )
    for text in ("first", "second"):
        ran = user.aoc("run", "-p1", "--json", "--input", "-", stdin=text.encode())
        assert (ran.rows("answer"), user.read("picture.txt")) == ([text], text)
        assert user.read("best.txt") == "an hour's work"
        assert "best.txt was left as it is" in ran.text


def test_a_days_answer_from_an_examples_cache_is_neither_sent_nor_recorded(user, site):
    code = "import os\ndef part1(text):\n    if not os.path.exists('first'):\n"
    code += "        open('first', 'w').write(text.split()[0])\n"
    user.day(code + "    return int(open('first').read()) + int(text.split()[1])", EXAMPLE)
    for command in (["run", "-p1", "--record"], ["submit"]):
        assert "it read first, which a run on example 1 wrote" in user.aoc(*command).text
    assert (site.guesses, (user.root / "inputs/2024/day05.toml").exists()) == ([], False)


MEMO = """
import json, os
def part1(text):
    memo = json.load(open("memo.json")) if os.path.exists("memo.json") else {}
    total = sum(memo.setdefault(str(n), int(word)) for n, word in enumerate(text.split()))
    json.dump(memo, open("memo.json", "w"))
    return total
"""
SEEN = """
def part1(text):
    with open("seen.txt", "a") as seen: print(text, file=seen)
    return sum(map(int, set(open("seen.txt").read().split())))
"""


@pytest.mark.parametrize("code", [MEMO, SEEN])
def test_an_examples_data_stays_in_doubt_when_the_input_adds_to_it(user, site, code):
    user.day(code, EXAMPLE)
    for command in ("run", "submit", "submit"):
        user.aoc(command, "-p1")
    assert site.guesses == []


@pytest.mark.parametrize(
    "change",
    [
        "open('inputs/2024/day05.txt', 'a').write(text)",
        "f = open('best.txt', 'a+'); f.truncate(0)",
        "os.rename('frames', 'old')",
        "shutil.rmtree('frames'); os.mkdir('frames'); open('frames/0.txt', 'w')",
    ],
)
def test_no_change_by_a_day_on_an_example_reaches_the_users_files(user, change):
    user.write("best.txt", "kept")
    user.write("frames/0.txt", "kept")
    user.day(f"import os, shutil\ndef part1(text):\n    {change}\n    return 7", EXAMPLE, "1")
    user.write("inputs/.gitignore", "*")
    before = contents(user.root)
    assert (answers(user, "--examples"), contents(user.root)) == (["7"], before)


@pytest.mark.parametrize(
    "code",
    [
        "import inspect, pathlib\nframe = inspect.stack()[0]\n"
        "assert inspect.getmodule(frame[0]).__file__ == frame.filename == __file__",
        "import os, top\nassert __file__.startswith(os.path.dirname(top.__file__))",
        "import glob\nassert glob.glob('in*') == ['input.txt']",
        "import os\nos.chdir('../../..'); open('outside.txt', 'w'); os.chdir(__file__[:-7])",
        pytest.param(
            "import subprocess\nsubprocess.run(['../../build/tool'], check=1)", marks=posix
        ),
        pytest.param(
            "import subprocess\nsubprocess.run(['rm', '../main.py'], cwd='build')", marks=posix
        ),
        pytest.param(
            "import os\nassert os.popen('git rev-parse --show-prefix').read() == '2024/5/\\n'",
            marks=pytest.mark.skipif(not shutil.which("git"), reason="needs git"),
        ),
    ],
)
def test_the_copy_looks_like_the_workspace_from_inside(user, script, code):
    script(f"{code}\n{READ}{PRINT}", 'inputs = ["{year}/{day}/input.txt", "{year}/{day}/in.txt"]')
    for name in ("top.py", "2024/5/build/notes", ".git/objects/a", ".git/refs/a"):
        user.write(name, "")
    user.write(".git/HEAD", "ref: refs/heads/main\n")
    user.write("build/tool", "#!/bin/sh").chmod(0o755)
    user.env["PYTHONPATH"] = str(user.root)
    before = contents(user.root)
    assert (answers(user, "--examples"), contents(user.root)) == (["7"], before)
    assert not (user.home / "outside.txt").exists()


@posix
@pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="needs /dev/shm")
def test_a_temporary_folder_among_the_devices_is_as_good(user, script, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/dev/shm")
    script(READ + "open('input.txt', 'w').write(text)\n" + PRINT)
    assert (answers(user, "--examples"), user.read("2024/5/input.txt")) == (["7"], "10\n20\n30\n")


@posix
def test_a_file_that_another_program_removes_holds_nothing_back(user, site, script):
    script(
        "import os\nos.system('cp input.txt t')\ntext = open('t').read()\nos.system('rm t')\n"
        + PRINT
    )
    assert (user.aoc("submit").code, site.guesses) == (0, [(1, "60")])
