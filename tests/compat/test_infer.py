"""Telling from a file's source how it expects to be run."""

import sys

import pytest

from aoc.compat.infer import infer_run_config
from aoc.compat.syntax import read_source
from aoc.workspace.settings import RunConfig

PARTS = "def part1(text): return len(text)\ndef part2(text): return len(text.split())\n"
GUARD = "if __name__ == '__main__':\n    "


@pytest.fixture
def config_of(tmp_path):
    def config_of(code, parts=(1, 2), **stated):
        (tmp_path / "day.py").write_text(code, encoding="utf-8")
        source = read_source(tmp_path / "day.py", sys.executable)
        run_config = infer_run_config(source, parts, RunConfig(**stated))
        return {key: value for key, value in run_config._asdict().items() if value}

    return config_of


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        (PARTS, "functions"),
        (PARTS + "print(part1(open('in').read()))", "script"),
        (PARTS + "def main(): print(part1('x'))\n" + GUARD + "main()", "script"),
        (PARTS + GUARD + "assert part1('ab') == 2; print('fine')", "functions"),
        (PARTS + "def test_it(): print(part1('x'))\n" + GUARD + "test_it()", "functions"),
        (PARTS + "import unittest\n" + GUARD + "unittest.main()", "functions"),
        (PARTS + "import mine\n" + GUARD + "mine.submit(part1(mine.get()))", "functions"),
        (PARTS + "import aocd\n" + GUARD + "aocd.submit(part1(aocd.data))", "script"),
        (PARTS + "import mine\n" + GUARD + "mine.go(part1, part2)", "script"),
        (PARTS + "import sys\nsys.setrecursionlimit(9999)", "functions"),
        ("def broken(:", "script"),
    ],
)
def test_kind(config_of, code, kind):
    assert config_of(code)["kind"] == kind


@pytest.mark.parametrize(
    ("code", "mode"),
    [
        ("print(open('input.txt').read())", "file"),
        ("print(sys.stdin.read())", "stdin"),
        ("print(open(0).read())", "stdin"),
        ("print(list(fileinput.input()))", "stdin"),
        ("print(input())", "stdin"),
        ("print(open('in').read()); input()", "file"),
        ("print(open(sys.argv[1]).read())", "argument"),
        ("name = sys.argv[1] if sys.argv[1:] else 'in'\nprint(Path(name).read_text())", "argument"),
        ("def load(p): return open(p).read()\nprint(load(sys.argv[1]))", "argument"),
        ("for name in sys.argv[1:]: print(open(name).read())", "argument"),
        ("parser.add_argument('infile'); print(parser.parse_args())", "argument"),
        ("print(open('small' if 'test' in sys.argv else 'big').read())", "file"),
        ("print(open(f'{sys.argv[1]}.txt').read())", "file"),
        ("import mine\nprint(mine.lines())", "file"),
        ("import math\nprint(math.isqrt(3017957))", "inline"),
    ],
)
def test_how_a_script_takes_its_input(config_of, code, mode):
    arguments = {"arguments": ("{input}",)} if mode == "argument" else {}
    assert config_of(code) == {"kind": "script", "input_as": mode, **arguments}


@pytest.mark.parametrize(
    "names",
    ["part_one part_two", "part_1 part_2", "solve_part_1 solve_part_2", "partA partB", "p1 p2"],
)
def test_names_of_parts(config_of, names):
    first, second = names.split()
    found = config_of(PARTS.replace("part1", first).replace("part2", second))
    assert (found["part1"], found["part2"]) == (first, second)


@pytest.mark.parametrize(
    ("code", "parser"),
    [
        ("def parse(text): return text.split()\n" + PARTS, "parse"),
        ("def parse_data(text): return text.split()\n" + PARTS, "parse_data"),
        ("from mine import parse\n" + PARTS, "parse"),
        ("from parse import parse\n" + PARTS, None),
        ("def parse_line(line): return line\n" + PARTS, None),
        ("def parse(text): return text\ndef part1(text): return len(parse(text))", None),
        ("def parse(s): return s\ndef load(p): return parse(open(p).read())\n" + PARTS, "load"),
    ],
)
def test_parser(config_of, code, parser):
    assert config_of(code).get("parse") == parser


@pytest.mark.parametrize(
    ("function", "mode"),
    [
        ("(data): return len(data.splitlines())", "text"),
        ("(data): return sum(c == '(' for c in data)", "text"),
        ("(data): return sum(len(x.split()) for x in data)", "lines"),
        ("(data: list[str]): return 1", "lines"),
        ("(data: str): return len(open(data).read())", "path"),
        ("(source): return len(source.read_text())", "path"),
        ("(f): return len(f.readlines())", "stream"),
        ("(): return len(open('in').read())", "file"),
        ("(data: list[int]): return max(data)", None),
    ],
)
def test_how_a_function_takes_its_input(config_of, function, mode):
    assert config_of(f"def part1{function}").get("input_as") == mode


def test_one_function_for_the_whole_file(config_of):
    assert config_of("def solve(text): return 1, 2")["both"] == "solve"
    assert config_of("def solve(text): return 1", parts=(2,))["part2"] == "solve"
    assert (
        config_of("def f(x): return x\ndef lamps(text): return f(1)", parts=(1,))["part1"]
        == "lamps"
    )
    assert "parse" not in config_of("def process_lines(text): return 1", parts=(1,))
    assert config_of("def solve(text, part): return part")["part2"] == "solve"


def test_a_class(config_of):
    code = "class Solution:\n def __init__(self, lines): pass\n def part_one(self): return 1"
    expected = {"class_name": "Solution", "part1": "part_one", "input_as": "lines"}
    assert config_of(code) == {"kind": "functions", **expected}


def test_what_is_stated_stays(config_of):
    code = "def lamps(rows): return 1\n" + PARTS + "print(part1('x'))"
    found = config_of(code, part1="lamps", part2="")
    assert found == {"kind": "functions", "part1": "lamps", "input_as": "lines"}
    assert config_of(code, input_as="argument")["arguments"] == ("{input}",)
