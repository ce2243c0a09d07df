"""Invented scripts, put together from the many ways in which real ones read and write."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

POSIX = sys.platform != "win32"
# Each sets `text`. ROOT and HERE stand for the whole paths of the workspace and the day's folder.
READINGS = [
    "text = open('input.txt').read()",
    "text = open('./input.txt', 'rb').read().decode()",
    "text = open('input.txt', 'r+').read()",
    "f = open('input.txt', 'a+'); f.seek(0); text = f.read()",
    "text = open(file=b'input.txt', mode='r').read()",
    "text = open(os.path.join(os.path.dirname(__file__), 'input.txt')).read()",
    "text = open('HERE/input.txt').read()",
    "text = Path('input.txt').read_text()",
    "text = Path('HERE/input.txt').read_text()",
    "text = (Path(__file__).resolve().parent / 'input.txt').read_bytes().decode()",
    "text = next(Path('HERE').glob('in*.txt')).open().read()",
    "os.chdir('ROOT'); text = open('HERE/input.txt').read(); os.chdir('HERE')",
    "text = os.read(os.open('input.txt', os.O_RDONLY), os.path.getsize('input.txt')).decode()",
    "text = os.read(os.open('HERE/input.txt', os.O_RDONLY), 99).decode()",
    "text = open('HERE/input.txt').read(os.stat('HERE/input.txt').st_size)",
    "text = '1 ' * os.path.getsize('input.txt')",
    "import io; text = io.FileIO('HERE/input.txt').read().decode()",
    "import codecs; text = codecs.open('input.txt', encoding='utf-8').read()",
    "import linecache; text = ' '.join(linecache.getlines('input.txt'))",
    "import fileinput; text = ''.join(fileinput.input('input.txt'))",
    "import mmap; f = open('input.txt'); text = mmap.mmap(f.fileno(), 0, access=1)[:].decode()",
    "shutil.copy('input.txt', 'work.txt'); text = open('work.txt').read()",
    "open('weights.txt').read(); text = open('input.txt').read()",
    "text = open('weights.txt').read() + ' ' + open('../../shared.txt').read() + ' ' + input()",
    "text = open('seen_dayDAY.txt').read() if os.path.exists('seen_dayDAY.txt') else input()",
    "try: text = open('cache/input.txt').read()\nexcept OSError: text = open('input.txt').read()",
    "text = open('build/table.txt').read() + ' ' + open('again.txt').read()",
    "sys.path.append('../../../outside'); import extra; text = extra.N + open('input.txt').read()",
    "import helper; text = helper.read()",
    "text = sys.stdin.read()",
    "text = open(0).read()",
    "text = sys.stdin.buffer.read().decode()",
]
if POSIX:
    READINGS += [
        "text = open('/dev/stdin').read()",
        "text = os.popen('cat input.txt').read()",
        "text = subprocess.check_output(['cat', 'HERE/input.txt'], text=True)",
        "text = subprocess.check_output('cat in*.txt', shell=True, text=True)",
        "text = subprocess.check_output('cat', text=True)",
    ]
WRITINGS = [
    "open('input.txt', 'w').write(text.strip() + '\\n')",
    "open('HERE/input.txt', 'w').write(text.strip() + '\\n')",
    "Path('HERE/best.txt').write_text(text)",
    "f = open('best.txt', 'r+'); f.write(text); f.truncate()",
    "print(text, file=open('../../log.txt', 'a'))",
    "print(text, file=open('ROOT/build/log.txt', 'a'))",
    "os.write(os.open('HERE/best.txt', os.O_WRONLY | os.O_TRUNC), b'0')",
    "import io; io.FileIO('HERE/best.txt', 'w').write(b'0')",
    "open('new.tmp', 'w').close(); os.replace('HERE/new.tmp', 'HERE/best.txt')",
    "os.remove('HERE/best.txt')",
    "Path('HERE/best.txt').rename('HERE/old.txt')",
    "shutil.rmtree('HERE/frames')",
    "shutil.rmtree('HERE/build')",
    "os.makedirs('HERE/out/deep'); shutil.copy('best.txt', 'HERE/out/deep')",
    "import pickle\n"
    "if not os.path.exists('cache.pkl'): Path('cache.pkl').write_bytes(pickle.dumps(text))\n"
    "text = pickle.loads(Path('cache.pkl').read_bytes())",
    "import sqlite3; sqlite3.connect('HERE/seen.db').execute('create table t (n)')",
    "import gzip; gzip.open('HERE/seen.gz', 'wt').close()",
    "import logging; logging.basicConfig(filename='HERE/run.log'); logging.error(text)",
    "import tempfile; tempfile.mkstemp(dir='HERE')",
]
if POSIX:
    WRITINGS += [
        "os.system('echo 0 > best.txt')",
        "os.system(\"echo 0 > 'HERE/best.txt'\")",
        "subprocess.run(['rm', 'best.txt'], cwd='HERE')",
        "open('linked.txt', 'w').write(text)",
        "open(os.path.realpath('linked.txt'), 'w').write(text)",
    ]
ENDINGS = [
    "report()",
    "report(); sys.exit()",
    "report(); sys.stdout.flush(); os._exit(0)",
    "assert __builtins__.int is int and __spec__ is None; report()",
    "import atexit; atexit.register(report)",
    "import time; from concurrent.futures import ThreadPoolExecutor\n"
    "ThreadPoolExecutor().submit(lambda: (time.sleep(0.02), report()))",
]
# These versions of Python refuse to start a thread once the main one has ended.
if not (3, 12) <= sys.version_info < (3, 12, 3):
    ENDINGS += [
        "from threading import Thread, Timer\n"
        "Timer(0.02, lambda: Thread(target=report).start()).start()"
    ]
_SCRIPT = """\
import os, shutil, subprocess, sys
from pathlib import Path
{reading}
{writing}
def report():
    print('Part 1:', sum(map(int, text.split())))
    print('Part 2:', max(map(int, text.split())))
{ending}
"""
SETTINGS = '[tool.aoc]\nsolutions = "{year}/{day}/main.py"\ninputs = "{year}/{day}/input.txt"\n'


class Script(NamedTuple):
    reading: str
    writing: str
    ending: str

    def write(self, root, year, day, text):
        """Write it as that day of the workspace, with `text` as the input. Returns its folder."""
        here = root / str(year) / str(day)
        source = _SCRIPT.format(**self._asdict()).replace("DAY", str(day))
        files = {
            "main.py": source.replace("HERE", here.as_posix()).replace("ROOT", root.as_posix()),
            "helper.py": "def read(): return open(__file__.replace('helper.py', 'input.txt')).read()",  # noqa: E501
            **dict.fromkeys(("input.txt", "again.txt"), f"{text}\n"),
            **dict.fromkeys(("weights.txt", "best.txt", "frames/1.txt", "build/table.txt"), "1 2"),
            **dict.fromkeys(("../../shared.txt", "../../build/log.txt", "../../../kept.txt"), "5"),
            "../../../outside/extra.py": "N = '100 '",
        }
        here.mkdir(parents=True)
        for name, content in files.items():
            (here / name).parent.mkdir(parents=True, exist_ok=True)
            (here / name).write_bytes(content.encode())
        if POSIX:
            (here / "linked.txt").symlink_to(root.parent / "kept.txt")
        return here


def contents(folder):
    """Every file below `folder` with its bytes, and every folder, but for the tool's own."""
    paths = (Path(top, name) for top, inner, files in os.walk(folder) for name in (*inner, *files))
    return {
        path: path.read_bytes() if path.is_file() else None
        for path in paths
        if path.name != ".aoc" and "/.aoc/output" not in path.as_posix()
    }
