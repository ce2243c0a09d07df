"""The ways in which solutions write, cache and send, and a solution of each kind made of them.

In the code, ROOT, HOME and TEMP stand for whole paths, and NAME for the name of the way.
"""

import json
import shutil
import sys
from textwrap import indent

POSIX = sys.platform != "win32"
# Each finds a file NAME in the current folder, in ROOT/data and in HOME, and a folder NAME.d.
RELATIVE_WRITES = {
    "open": "open('NAME', 'w').write(text)",
    "append": "open('NAME', 'a').write(text)",
    "new": "Path('NAME.new').write_text(text)",
    "remove": "os.remove('NAME'); assert not os.path.exists('NAME') and 'NAME' not in os.listdir()",
    "replace": "Path('NAME.tmp').write_text(text); os.replace('NAME.tmp', 'NAME')",
    "rmtree": "shutil.rmtree('NAME.d'); os.mkdir('NAME.d'); assert os.listdir('NAME.d') == []",
    "move": "os.rename('NAME.d', 'NAME.e'); assert open('NAME.e/inner/file').read() == 'kept'",
    "temporary": "Path(tempfile.gettempdir(), 'NAME').write_text(text)",
    "system": "os.system('echo 1 > NAME')",
    "subprocess": "subprocess.run([sys.executable, '-Sc', 'open(\"NAME\", \"w\")'], check=True)",
    "sqlite": "sqlite3.connect('NAME.db').executescript('create table t (n); vacuum')",
    "attach": "sqlite3.connect('').executescript('attach \"NAME.db\" as a; create table a.t (n)')",
}
ABSOLUTE_WRITES = {
    "root": "open('ROOT/data/NAME', 'r+').write(text)",
    "home": "(Path.home() / 'NAME').write_text(text); assert open('HOME/NAME').read() == text",
    "tilde": "json.dump(text, open(os.path.expanduser('~/NAME'), 'w'))",
    "temp": "open('TEMP/NAME', 'w').write(text)",
    "folders": "os.makedirs('HOME/NAME.d/a/b'); assert len(os.listdir('HOME/NAME.d')) == 2",
    "copy": "shutil.copytree('NAME.d', 'HOME/NAME.copy')",
    "tree": "shutil.rmtree('HOME/NAME.d'); assert not glob.glob('HOME/NAME.*')",
    "prune": "os.makedirs('HOME/NAME.d/a'); os.removedirs('HOME/NAME.d/a'); os.remove('HOME/NAME')",
    "chdir": "old = os.getcwd(); os.chdir('HOME'); os.system('echo 1 > NAME'); os.chdir(old)",
    "uri": "sqlite3.connect(Path('HOME/NAME.db').as_uri(), uri=True).execute('create table t (n)')",
    "connection": "sqlite3.Connection('HOME/NAME.db').execute('create table t (n)')",
    "shelve": "shelve.open('HOME/NAME.shelf').close()",
    "logging": "logging.FileHandler('HOME/NAME.log').close()",
    "thread": "ThreadPoolExecutor().submit(Path('HOME/NAME').write_text, text).result()",
}
if POSIX:
    RELATIVE_WRITES["pwd"] = (
        "Path(os.getenv('PWD') if 'aoc-copy' in os.getcwd() else '', 'NAME.x').touch()"
    )
    ABSOLUTE_WRITES |= {
        "command": "subprocess.run(['rm', 'ROOT/data/NAME'], check=True)",
        "handed": "Path('TEMP/NAME').write_text(text); assert os.popen('cat TEMP/NAME').read()",
        "link": "os.symlink('HOME/NAME', 'NAME.link'); open('NAME.link', 'w').write(text)",
        "relative": "os.symlink('inner/file', 'NAME.d/l'); open('NAME.d/l', 'r+').write(text)",
        "descriptor": "os.unlink('NAME', dir_fd=os.open('HOME', os.O_RDONLY))",
        "spawn": "os.waitpid(os.posix_spawn('/bin/rm', ['rm', 'NAME'], os.environ), 0)",
    }

# Each gives the first text that it ever saw.
_CACHED = """
def cached(path, text):
    if not os.path.exists(path):
        Path(path).write_bytes(pickle.dumps(text))
    return pickle.loads(Path(path).read_bytes())
def in_folder(folder, text):
    if not os.path.isdir(folder):
        os.mkdir(folder); Path(folder, 'text').write_text(text)
    return Path(folder, 'text').read_text()
def renamed(folder, text):
    if not os.path.isdir(folder):
        Path(new := tempfile.mkdtemp(dir='.'), 'text').write_text(text); os.rename(new, folder)
    return Path(folder, 'text').read_text()
def in_database(path, text):
    with sqlite3.connect(path) as db:
        db.execute('create table if not exists t (text)')
        db.execute('insert into t values (?)', [text])
        return db.execute('select text from t').fetchone()[0]
def on_shelf(path, text):
    with shelve.open(path) as shelf:
        return shelf.setdefault('text', text)
"""
NEARBY_CACHES = {
    "temporary": "cached(os.path.join(tempfile.gettempdir(), 'NAME.pkl'), text)",
    "here": "cached('NAME.pkl', text)",
}
CACHES = {
    **NEARBY_CACHES,
    "home": "cached(Path.home() / 'NAME.pkl', text)",
    "temp": "cached('TEMP/NAME.pkl', text)",
    "folder": "in_folder('NAME.cache', text)",
    "renamed": "renamed('NAME.cache', text)",
    "sqlite": "in_database('HOME/NAME.sqlite', text)",
    "shelve": "on_shelf('HOME/NAME.store', text)",
}

# Each makes one request, with a token that it has from somewhere else.
_URL = "https://adventofcode.com/2024/day/5/answer"
SENDS = {
    "post": f"urllib.request.urlopen('{_URL}', b'level=1&answer=7')",
    "get": "urllib.request.urlopen('https://adventofcode.com/2024/day/5/input')",
    "child": "subprocess.run([sys.executable, '-Sc', "
    f'\'import urllib.request as r; r.urlopen("{_URL}", b"level=1")\'], capture_output=True)',
    "aoc": "subprocess.run([*AOC, '2024/5', '--answer', '7'], capture_output=True)",
}
if shutil.which("curl"):
    SENDS["curl"] = f"os.system('curl -sk -o {'/dev/null' if POSIX else 'nul'} -d level=1 {_URL}')"

KINDS = ("day", "script", "functions", "notebook", "command", "plugin")
_IMPORTS = """\
import glob, json, logging, os, pickle, shelve, shutil, sqlite3, subprocess, sys, tempfile
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
"""
_SCRIPT = "print('Part 1:', work(open('../../inputs/2024/day05.txt').read()))"
_ADOPTED = '[tool.aoc]\nsolutions = "code/{year}/day{day}.%s"\n'


class Solution:
    """A solution of one kind for 2024 day 5, whose part 1 runs some lines and adds up `text`."""

    def __init__(self, user, kind):
        self.user, self.kind = user, kind
        self.home, self.temp = user.home / "home", user.home / "temp"
        self.folder = user.root if kind in ("day", "plugin") else user.root / "code/2024"
        """The folder that it runs in."""
        self.flags = ["--plugin", "mine"] if kind == "plugin" else []
        for folder in (self.home, self.temp):
            folder.mkdir()
        user.env |= dict.fromkeys(("HOME", "USERPROFILE"), str(self.home))
        user.env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.temp))
        user.write("inputs/2024/day05.txt", "20 30\n")
        user.write("inputs/2024/day05_joe.txt", "1 2\n")
        user.write("inputs/.gitignore", "*")
        examples = "days/y2024" if kind in ("day", "plugin") else ".aoc/examples/2024"
        user.write(f"{examples}/day05.toml", '[[example]]\ninput = "3 4"\npart1 = 7\n')

    def write(self, lines, template="{}"):
        """Write it with each of these ways, by name, put into the template."""
        body = "\n".join(
            template.format(code).replace("NAME", name) for name, code in lines.items()
        )
        for word, path in (("ROOT", self.user.root), ("HOME", self.home), ("TEMP", self.temp)):
            body = body.replace(word, path.as_posix())
        body = body.replace("*AOC", f"*{self.user.command('submit')!r}")
        work = f"def work(text):\n{indent(body, '    ')}\n    return sum(map(int, text.split()))\n"
        self._write_kind(_IMPORTS + _CACHED + work)

    def run(self, *flags):
        return self.user.aoc("run", "2024/5", "-p1", "--json", *self.flags, *flags)

    def _write_kind(self, code):
        user, kind = self.user, self.kind
        if kind == "day":
            user.write("days/y2024/day05.py", code + "def part1(text): return work(text)")
        elif kind == "plugin":
            user.write("../packages/mine.py", code + "def solve(data, **_): return work(data), 0")
            user.write("../packages/mine-1.dist-info/METADATA", "Name: mine\nVersion: 1\n")
            points = "[adventofcode.user]\nmine = mine:solve\n"
            user.write("../packages/mine-1.dist-info/entry_points.txt", points)
            user.env["PYTHONPATH"] = str(user.home / "packages")
        elif kind == "notebook":
            cells = [{"cell_type": "code", "source": each} for each in (code, _SCRIPT)]
            user.write("code/2024/day5.ipynb", json.dumps({"cells": cells, "nbformat": 4}))
            user.write("pyproject.toml", _ADOPTED % "ipynb")
        else:
            end = (
                "def part_one(text): return work(text.strip())" if kind == "functions" else _SCRIPT
            )
            user.write("code/2024/day5.py", code + end)
            run = 'run = ["{python}", "{file}"]' if kind == "command" else ""
            user.write("pyproject.toml", _ADOPTED % "py" + run)
