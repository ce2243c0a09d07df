"""`aoc.load` and `aoc.run`."""

import builtins
import dataclasses
import http.client
import io
import os
import sys
from pathlib import Path
from unittest import mock

import pytest

import aoc
from aoc.errors import AocError


@pytest.fixture(autouse=True)
def _in_the_workspace(user, monkeypatch):
    monkeypatch.chdir(user.root)
    with mock.patch.dict(os.environ, user.env, clear=True):
        yield


def process_state():
    ours = {name: sys.modules.get(name) for name in ("__main__", "aocd", "days", "helper")}
    functions = builtins.open, io.open, os.stat, http.client.HTTPConnection.putrequest
    paths = list(sys.path), list(sys.meta_path), list(sys.argv), Path.cwd()
    return ours, functions, paths, dict(os.environ), sys.stdin, os.fstat(0).st_ino


def test_load_gives_the_text_the_data_and_the_module(user, capfd):
    path = user.day(text="10\n20\n")
    day = aoc.load("2024/5")
    assert (day.text, day.data, day.module.part2(day.data)) == ("10\n20", [10, 20], 200)
    assert aoc.load(path, example=1).data == aoc.load(5, 1).data == [2, 3, 4]
    assert capfd.readouterr() == ("", "")


def test_run_gives_frozen_rows_of_the_json(user, capfd):
    user.day("def part1(text):\n    print('mine')\n    return 9", text="1")
    results = aoc.run("2024/5", part=1)
    assert capfd.readouterr() == ("mine\nmine\n", "")
    rows = user.aoc("run", 5, "--part", 1, "--json").json["results"]
    untimed = {"part_ns": None}
    assert [dataclasses.asdict(each) | untimed for each in results] == [r | untimed for r in rows]
    assert [each.status for each in results] == ["correct", "unchecked"]
    with pytest.raises(dataclasses.FrozenInstanceError):
        results[0].answer = "1"


def test_an_edit_to_a_helper_shows_in_the_next_call(user):
    user.day("from days.helper import N\ndef part1(text): return N", None, "x")
    for number in (1, 2):
        user.write("days/helper.py", f"N = {number}")
        assert (aoc.load(5).module.N, aoc.run(5)[0].answer) == (number, str(number))


@pytest.mark.parametrize("ending", ["", "raise KeyError"])
def test_a_script_leaves_the_process_as_it_was(user, ending):
    user.write("pyproject.toml", '[tool.aoc]\nsolutions = "{year}/{day}.py"')
    user.write("inputs/2024/day05.txt", "1 2")
    user.write("2024/helper.py", "")
    user.write(
        "2024/5.py",
        "import os, sys, aocd, helper\nos.environ['LEFT'] = '1'\nsys.path.append('..')\n"
        f"data = open(0).read(), open('input').read(), aocd.data\n{ending}",
    )
    before = process_state()
    if ending:
        with pytest.raises(KeyError):
            aoc.load("2024/5.py")
    else:
        assert aoc.load("2024/5.py").data == ("1 2",) * 3
    assert process_state() == before


def test_a_download_leaves_the_callers_aocd_alone(user):
    user.log_in().day()
    code = (
        "import logging, aoc, aocd.utils\n"
        "log = logging.getLogger('aocd')\n"
        "def state(): return dict(vars(aocd.utils.http)), log.propagate, list(log.handlers)\n"
        "before = state()\n"
        "print(aoc.load(5).data, state() == before, aocd.utils.http.req_count['GET'])"
    )
    ran = user.python("-c", code)
    assert (ran.out, ran.err) == ("[10, 20, 30] True 0\n", "")


def test_an_error_is_raised_with_its_remedy(user):
    user.day("def part_1(text): ...", None, "x")
    with pytest.raises(AocError, match="Rename it to `part1`"):
        aoc.load(5)
    with pytest.raises(AocError, match="aoc new 2024/6"):
        aoc.run(6)
    with pytest.raises(AocError, match="no example 2"):
        aoc.run(5, example=2)


def test_importing_aoc_imports_only_its_version(user):
    code = "import sys; old = set(sys.modules); import aoc; print(*sorted(set(sys.modules) - old))"
    assert user.python("-c", code).out == "aoc aoc.version\n"
