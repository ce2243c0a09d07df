"""The less usual ways out of a copy, and what a solution must still find inside one."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from aoc.engine.copies import Copies, Placement
from support.scripts import contents
from support.standin import TOKEN

EXAMPLE = '[[example]]\ninput = "3 4"\npart1 = 7\npart2 = 7\n'
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links or sh")


def statuses(user):
    return user.aoc("run", 5, "--examples", "--json").rows("status", "error")


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_joblibs_workers_are_in_the_copy(user, no_fork):
    user.env["AOC_NO_FORK"] = no_fork
    kept = user.write(user.home / "kept", "1")
    code = f"""
from joblib import Parallel, delayed
def work(word):
    open({str(kept)!r}, 'w').close()
    return int(word)
def part1(text): return sum(Parallel(2)(map(delayed(work), text.split())))
"""
    user.day(code, EXAMPLE)
    assert user.aoc("run", 5, "-p1", "--json").rows("answer") == ["7"]
    assert kept.read_text() == "1"


@posix
def test_part_2_finds_part_1s_programs_and_empty_folders(user):
    code = """
import os, subprocess
def part1(text):
    os.mkdir('frames'); open('tool', 'w').write('#!/bin/sh'); os.chmod('tool', 0o755)
    return 7
def part2(text):
    open('frames/1', 'w'); subprocess.run(['./tool'], check=True)
    return 7
"""
    user.day(code, EXAMPLE)
    assert statuses(user) == [("correct", None)] * 2


@posix
def test_compiled_code_finds_a_file_in_any_folder(user):
    user.write("assets/fonts/a.ttf", "")
    code = """
import ctypes
def part1(text):
    if ctypes.CDLL(None).access(b'assets/fonts/a.ttf', 0): raise OSError('cannot open resource')
    return 7
part2 = part1
"""
    user.day(code, EXAMPLE)
    assert statuses(user) == [("correct", None)] * 2


@posix
def test_a_link_to_days_leads_into_the_copy(user):
    code = """
import subprocess, pathlib
HERE = pathlib.Path(__file__).resolve().parent
def part1(text):
    (HERE / 'picture.txt').write_text(text); subprocess.run(['touch', HERE / 'other.txt'])
    return 7
part2 = part1
"""
    user.day(code, EXAMPLE)
    shutil.move(user.root / "days", elsewhere := user.home / "elsewhere")
    (user.root / "days").symlink_to(elsewhere)
    before = contents(elsewhere)
    assert statuses(user) == [("correct", None)] * 2
    assert contents(elsewhere) == before
    assert user.read(".aoc/output/2024/day05/example1/days/y2024/picture.txt") == "3 4"


def test_a_cache_that_two_days_share_hides_neither_days_example(user):
    code = """
import json, os
def part1(text):
    known = json.load(open('c.json')) if os.path.exists('c.json') else {}
    answer = known.setdefault(__name__, sum(map(int, text.split())))
    open('c.json', 'w').write(json.dumps(known))
    return answer
"""
    for name in ("2024/day05", "2024/day06"):
        user.day(code, EXAMPLE, "20 30", name)
    user.aoc("run", "--all", "-p1")
    assert user.aoc("run", "--all", "-p1", "--examples", "--json").rows("answer") == ["7", "7"]


@pytest.mark.parametrize(
    ("name", "content", "reading"),
    [("c.txt", "7", "int(open('c.txt').read())"), ("kept.py", "N = 50", "__import__('kept').N")],
)
def test_a_cache_that_plain_python_filled_is_not_recorded(user, name, content, reading):
    user.day(f"def part1(text): return {reading}", "", "20 30")
    user.write(name, content)
    user.write("inputs/2024/day05.toml", "part1 = 50")
    user.write("inputs/2024/day05_joe.txt", "1 2")
    assert "was not recorded" in user.aoc("run", 5, "-p1", "--input", "joe", "--record").text
    assert not (user.root / "inputs/2024/day05_joe.toml").exists()


LOADED = """
import atexit, bz2, importlib.util, shelve
spec = importlib.util.spec_from_file_location('q', __file__ + '/../../../lib/q.py')
spec.loader.exec_module(importlib.util.module_from_spec(spec))
class Grid:
    def draw(self): open('picture.txt', 'w').close()
    def __del__(self): open('last.txt', 'w').close()
def parse(text):
    global shelf
    bz2.open(OUTSIDE + '.bz2', 'wb').close()
    shelf = shelve.open(OUTSIDE + '.shelf'); shelf['text'] = text
    atexit.register(lambda: open(OUTSIDE, 'w').close())
    return Grid()
def part1(grid): return 7
"""


def test_nothing_of_a_loaded_example_changes_a_file_later(user):
    (outside := user.home / "outside").mkdir()
    user.write("lib/q.py", "")
    user.day(f"OUTSIDE = {str(outside / 'cache')!r}{LOADED}", EXAMPLE)
    before = contents(user.root)
    ran = user.python("-c", "import aoc, bz2; aoc.load('2024/5', example=1).data.draw()")
    assert ran.code == 0, ran.err
    assert contents(outside) == {}
    assert contents(user.root) == before


def test_a_folder_that_served_a_thousand_jobs_is_removed():
    copies, program = Copies(), {"path": "", "folder": ""}
    for _ in range(1100):
        with copies.staged(program, Placement(is_in_copy=False), [], {}) as stage:
            folder = Path(stage.place["mirror"]).parent
    assert folder.is_dir()
    copies.close()
    assert not folder.exists()


@pytest.mark.parametrize(
    "statement",
    [
        """f"attach '{OUTSIDE}/old.db' as other; drop table other.kept" """,
        """f"attach '{OUTSIDE}/' || 'old.db' as other; drop table other.kept" """,
        """f"vacuum into '{OUTSIDE}/new.db'" """,
    ],
)
@pytest.mark.parametrize(
    "opening", ["connect('')", "Connection('')", "connect(''); db.set_authorizer(lambda *_: 0)"]
)
def test_sqlite_cannot_attach_a_real_file(user, opening, statement):
    (outside := user.home / "outside").mkdir()
    with closing(sqlite3.connect(outside / "old.db")) as database:
        database.execute("create table kept (n)")
    before = contents(outside)
    code = f"import sqlite3\nOUTSIDE = {outside.as_posix()!r}\n"
    code += f"def part1(text): db = sqlite3.{opening}; db.executescript({statement})"
    user.day(code, EXAMPLE)
    ran = user.aoc("run", 5, "--examples")
    assert contents(outside) == before
    assert "SQL may not name a file outside" in ran.text


def test_a_token_is_hidden_wherever_it_is_in_a_large_file(user):
    user.write(".env", "#" * (64 * 1024 - 20) + f"\nAOC={TOKEN}")
    user.day("def part1(text): return open('.env').read()[-40:].count('0')", EXAMPLE)
    assert user.aoc("run", 5, "-p1", "--examples", "--json").rows("answer") == ["40"]


@pytest.mark.skipif(not shutil.which("pypy3"), reason="needs PyPy")
def test_pypys_sqlite_attaches_only_inside_the_copy(user):
    code = f"""
import sqlite3
def part1(text): sqlite3.connect('a').executescript("vacuum; attach 'b' as b"); return 7
def part2(text): sqlite3.connect('a').execute("attach '{user.home.as_posix()}/b' as b"); return 7
"""
    user.day(code, EXAMPLE)
    ran = user.aoc("run", 5, "--examples", "--json", "--python", "pypy3")
    assert ran.rows("answer") == ["7", None]
    assert not (user.home / "b").exists()


def test_a_solutions_own_authorizer_holds_in_a_copy(user):
    code = "import sqlite3\ndef part1(text):\n    db = sqlite3.connect('')\n"
    user.day(code + "    db.set_authorizer(lambda *_: 1); db.execute('select 1')", EXAMPLE)
    assert "not authorized" in statuses(user)[0][1]


def test_part_2_finds_more_of_part_1s_files_than_are_kept(user):
    code = """
import os
def part1(text):
    os.mkdir('frames')
    for number in range(2100): open(f'frames/{number}', 'w').close()
    return 7
def part2(text): return len(os.listdir('frames'))
"""
    user.day(code, EXAMPLE.replace("part2 = 7", "part2 = 2100"))
    assert user.aoc("run", 5, "--examples", "--json").rows("answer") == ["7", "2100"]
    assert len(os.listdir(user.root / ".aoc/output/2024/day05/example1/frames")) == 2000


@pytest.mark.parametrize(
    ("change", "look"),
    [
        ("os.remove('data/old')", "os.listdir('data') == []"),
        ("os.rename('data', 'moved')", "not os.path.exists('data') and os.listdir('moved')"),
        ("shutil.rmtree('data'); os.mkdir('data')", "os.listdir('data') == []"),
        pytest.param("os.system('rm data/old')", "not os.path.exists('data/old')", marks=posix),
        pytest.param("os.symlink('data/old', 'l')", "open('l').read() == 'kept'", marks=posix),
        pytest.param("os.symlink('data', 'l')", "os.path.islink('l')", marks=posix),
    ],
)
def test_part_2_finds_part_1s_removals_and_links(user, change, look):
    user.write("data/old", "kept")
    code = f"import os, shutil\ndef part1(text): {change}; return 7\n"
    user.day(code + f"def part2(text): return 7 if {look} else 0", EXAMPLE)
    assert statuses(user) == [("correct", None)] * 2
    assert user.read("data/old") == "kept"
