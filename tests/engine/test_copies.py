"""How another text reaches a solution, and what that leaves behind."""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import aoc
from aoc.worker import interception
from aoc.worker.compat.script import is_sample, may_be_data
from aoc.worker.network import guard_sockets
from aoc.worker.overlay import MAX_FILE_BYTES
from support.processes import wait_until_gone
from support.scripts import contents
from support.user import eventually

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


def test_a_file_that_is_too_large_for_other_programs_is_read_but_not_changed(user, script):
    zero = "\n0" + " " * MAX_FILE_BYTES
    update = (
        "import os; os.system('')\nf = open('zero.txt', 'r+'); text += f.read(); f.write('9')\n"
    )
    script(READ + update + PRINT, zero=zero)
    assert answers(user, "--examples") == ["7"]
    assert user.read("2024/5/zero.txt") == zero


def test_an_error_in_the_copy_names_the_real_files(user, script):
    script(READ + "import os\nopen(os.path.abspath('gone.txt'))")
    ran = user.aoc("run", "--examples")
    assert 'File "2024/5/main.py", line 3' in ran.text
    assert "/aoc-" not in ran.text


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
            "import ctypes, os; text = os.read(ctypes.CDLL(None).open(b'input.txt', 0), 99)",
            marks=posix,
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
def test_a_reading_that_nothing_shows_leaves_a_doubt(user, site, script):
    script("import os; text = os.popen('cat in*').read()\n" + PRINT)
    user.write(".aoc/examples/2024/day05.toml", "")
    assert "nothing shows that it read the input" in user.aoc("submit").text
    assert site.guesses == []


@pytest.mark.parametrize("start", ["", "import numpy", "import os; os.system('')"])
def test_a_script_that_is_stuck_on_the_example_gives_the_input_no_answer(user, script, start):
    script(f"{start}\nTEST = True\ntext = '3 4' if TEST else open('input.txt').read()\n{PRINT}")
    assert answers(user, "--no-examples") == [None]


def test_writing_the_input_is_no_sign_of_reading(user, script):
    script("open('input.txt', 'w').close()\nprint('Part 1:', open('other.txt').read())", other="7")
    assert answers(user, "--examples") == [None]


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
    screen.wait_for("Record it anyway? [y/N]")
    screen.press("\n")
    assert screen.wait_for_exit() == 0
    assert (" 60 " in screen.text, "unsolved" in screen.text) == (True, True)
    assert not Path(user.root, ".aoc/answers").exists()


DRAWS = """
    import os
    def part1(text):
        os.makedirs("frames", exist_ok=True)
        open(f"frames/{text[0]}.txt", "w").write(text)
        return sum(map(int, text.split()))
"""


def kept(user):
    top = user.root / ".aoc/output"
    files = (path for path in top.rglob("*") if path.is_file())
    return {path.relative_to(top).as_posix(): path.read_text()[-3:] for path in files}


def test_what_an_example_draws_is_kept_out_of_git_and_named(user):
    user.day(DRAWS, EXAMPLE)
    ran = user.aoc("run", "--examples")
    assert kept(user) == {".gitignore": "\n*\n", "2024/day05/example1/frames/3.txt": "3 4"}
    assert "Written to .aoc/output/2024/day05/example1/frames/: 3.txt" in ran.text


def test_each_run_replaces_what_was_kept_and_never_reads_it(user):
    user.day(DRAWS, EXAMPLE)
    user.aoc("run", "--examples")
    user.day(
        "import pathlib\ndef part1(t): return 7 + len([*pathlib.Path().rglob('3.txt')])", EXAMPLE
    )
    assert answers(user, "--examples") == ["7"]
    assert kept(user).keys() == {".gitignore"}


@pytest.mark.parametrize("command", ["bench", "shrink", "pytest"])
def test_commands_that_run_many_times_keep_nothing(user, command):
    user.day(DRAWS, EXAMPLE)
    user.day(DRAWS, EXAMPLE, name="2024/day05_other")
    other = user.write("other.txt", "1 2")
    flags = {"bench": ["--budget", 0], "shrink": ["--against", "other", "--input", other]}
    ran = user.pytest() if command == "pytest" else user.aoc(command, 5, *flags[command])
    assert ran.code == 0
    assert kept(user) == {}


def test_what_is_kept_has_a_limit_that_is_named(user, monkeypatch):
    monkeypatch.setattr("aoc.engine.outputs.MAX_KEPT_BYTES", 2)
    user.day(DRAWS, EXAMPLE)
    assert "wrote frames/3.txt, beyond the" in user.aoc("run", "--examples").text
    assert kept(user) == {}


def test_a_days_part_2_finds_what_part_1_wrote_on_the_same_text(user):
    user.day(DRAWS + "    def part2(text): return len(os.listdir('frames'))", EXAMPLE + "part2 = 1")
    assert user.aoc("run", "--examples", "--json").rows("answer") == ["7", "1"]


def test_an_answer_from_the_cache_of_an_earlier_input_is_neither_sent_nor_recorded(user, site):
    code = "import os\ndef part1(text):\n    if not os.path.exists('first'):\n"
    code += "        open('first', 'w').write(text.split()[0])\n"
    user.day(code + "    return int(open('first').read()) + int(text.split()[1])", EXAMPLE, "1 2")
    user.aoc("run", "-p1")
    user.write("inputs/2024/day05.txt", "10\n20\n30\n")
    for command in (["run", "-p1", "--record"], ["submit"]):
        assert "it read first, which a run on another text wrote" in user.aoc(*command).text
    assert site.guesses == []
    assert not (user.root / "inputs/2024/day05.toml").exists()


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
def test_an_examples_data_never_joins_the_inputs(user, site, code):
    user.day(code, EXAMPLE)
    for command in ("run", "submit"):
        user.aoc(command, "-p1")
    assert site.guesses == [(1, "60")]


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


DAY_CACHE = """
    import os
    def part1(text, k=1):
        if not os.path.exists("c.txt"):
            open("c.txt", "w").write(str(k * sum(map(int, text.split()))))
        return open("c.txt").read()
"""


def test_a_cache_that_was_filled_under_param_is_never_sent(user, site):
    user.day(DAY_CACHE, EXAMPLE)
    assert answers(user, "--param", "k=2") == ["7", "120"]
    user.aoc("submit")
    assert site.guesses == [(1, "60")]


def test_a_cancelled_run_on_the_input_hides_its_cache_too(user, terminal):
    user.day(
        DAY_CACHE.replace("return", "print('cached'); __import__('time').sleep(60) #"), "", "50"
    )
    screen = terminal("run", "-p1")
    screen.wait_for("cached")
    screen.press("\x03")
    screen.wait_for_exit()
    user.day(DAY_CACHE, EXAMPLE)
    assert answers(user, "--examples") == ["7"]


def test_a_function_of_a_loaded_example_still_runs_in_its_copy(user, monkeypatch):
    path = user.day(DAY_CACHE, EXAMPLE)
    monkeypatch.setattr(os, "environ", user.env)
    monkeypatch.chdir(user.root)
    day = aoc.load(path, example=1)
    assert day.module.part1(day.data) == "7"
    assert not (user.root / "c.txt").exists()
    assert Path.cwd() == user.root


def test_the_prompt_on_an_example_changes_no_file_and_keeps_what_it_draws(user):
    user.day(DAY_CACHE, EXAMPLE)
    ran = user.finish(user.start("repl", 5, "--example", 1), "part1(data)\n")
    assert not (user.root / "c.txt").exists()
    assert "example1/: c.txt" in ran.text


def test_a_dry_run_of_learn_changes_no_file(user, script):
    script(READ + "open('best.txt', 'w').write(text)\nprint(sum(map(int, text.split())), 'it is')")
    user.write(".aoc/answers/2024/day05.toml", "part1 = 60")
    before = contents(user.root)
    assert "60 ✓" in user.aoc("learn", "--dry-run").text
    assert contents(user.root) == before


@pytest.mark.parametrize("own", ["10\n20", "10\n20\n", "10\r\n20\r\n", "10\n20\n\n"])
@pytest.mark.parametrize("other", ["3\n4", "3\n4\n", "3\r\n4\r\n"])
def test_another_text_has_the_line_ends_and_the_ending_of_the_own_input(user, script, own, other):
    script("print('Part 1:', int.from_bytes(open('input.txt', 'rb').read(), 'big'))")
    user.write("2024/5/input.txt", own.encode())
    user.write("other.txt", other.encode())
    wanted = own.replace("10", "3").replace("20", "4").encode()
    assert answers(user, "--no-examples", "--input", "other.txt") == [str(int.from_bytes(wanted))]


def test_the_next_command_removes_the_copy_of_one_that_was_killed(user, monkeypatch):
    temporary = Path(tempfile.mkdtemp(dir=user.home))
    user.env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    users_own = user.write(temporary / "aoc-scratch/notes.txt", "kept").parent
    user.day("import os, time\ndef part1(t): print(os.getpid()); time.sleep(60)", EXAMPLE)
    child = user.start("run", "--examples")
    job = eventually(lambda: child.stdout.readline().strip().removeprefix("2024 day 5"))
    user.aoc("--version")
    assert len(os.listdir(temporary)) == 2, "a living command's copy stays"
    child.kill()
    wait_until_gone(child.pid, job)
    # Its lock goes with its last thread, a moment after it seems to have ended.
    eventually(lambda: user.aoc("--version") and list(temporary.iterdir()) == [users_own])


@pytest.mark.parametrize(
    ("path", "is_data"), [("/usr/src/aoc/5/test.txt", True), ("/usr/share/test.txt", False)]
)
def test_a_workspace_under_usr_has_data_and_samples(path, is_data):
    assert may_be_data(path, "/usr/src/aoc") == is_data
    assert is_sample(path, "/usr/src/aoc") == is_data


DOWNLOADS = """
import os, urllib.request
if not os.path.exists({0!r}):
    open({0!r}, 'wb').write(urllib.request.urlopen('https://adventofcode.com').read())
text = open({0!r}).read()
"""


def test_a_helper_that_downloads_finds_the_text_where_it_looks_first(user, script):
    script(DOWNLOADS.replace("open({0!r}, 'wb').write", "").format("cache/day5.txt") + PRINT)
    assert answers(user) == ["7", "60"]


def test_one_that_opens_its_cache_before_it_downloads_does_too(user, script):
    path = script(DOWNLOADS.format("day5.txt") + PRINT)
    assert answers(user, "--no-examples") == ["60"]
    assert not path.with_name("day5.txt").exists()


def test_one_that_looks_nowhere_is_told_that_there_is_no_network(user, script):
    script("import urllib.request as r\ntext = r.urlopen('https://adventofcode.com').read()")
    text = user.aoc("run", "--no-examples").text
    assert "Solutions have no network" in text
    assert "as `inputs`" in text


def test_a_setting_gives_a_day_the_network_but_not_the_token(user, site):
    page = "urlopen('https://adventofcode.com/2024/day/5').status"
    imports = "import os\nfrom urllib.request import urlopen\n"
    user.day(f"{imports}def part1(t): print(os.environ['AOC_SESSION']); return {page}", None, "1")
    assert answers(user) == [None]
    user.write("pyproject.toml", '[tool.aoc.days."2024/5"]\nnetwork = true')
    assert answers(user) == ["200"]


def test_a_client_that_ignores_the_proxy_variables_has_no_network_either():
    class Socket:
        connect = connect_ex = staticmethod(lambda _self, address: address)

    module = SimpleNamespace(socket=Socket, getaddrinfo=lambda *_: [], gethostname=lambda: "mine")
    guard_sockets(module, lambda: None)
    try:
        assert Socket().connect(("localhost", 80)) == ("localhost", 80)
        with pytest.raises(OSError, match="no network"):
            Socket().connect(("elsewhere", 443))
        with pytest.raises(OSError, match="no network"):
            module.getaddrinfo("elsewhere", 443)
    finally:
        interception.uninstall()
