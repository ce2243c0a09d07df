"""Finding the project's Python, and advising on a package that it lacks."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from aoc.engine.versions import python_in, python_of_version
from support.pythons import bare_environment, installed

NEEDS_Z = "import zed\ndef part1(text): return zed.N"
NEWER = """
    type Numbers = list[int]
    def parse[T](text: str) -> Numbers: return [int(f"{n + "0"}") for n in text.split()]
    def part1(numbers: Numbers): return sum(numbers)
    UNUSUAL = b"", 1j, ...
    def part2(numbers: Numbers): return max(numbers)
"""


def put_on_path(user, python):
    user.env["PATH"] = os.pathsep.join([os.path.dirname(python), user.env["PATH"]])


@pytest.mark.parametrize("name", ["venv", ".env-3", ".pixi/envs/default"])
def test_init_names_an_environment_that_would_not_be_found(user, name):
    bare_environment(user.root / name, zed="N = 7")
    user.write("2024/day05.py", NEEDS_Z)
    user.write("2024/day05.txt", "x")
    user.aoc("init")
    assert tomllib.loads(user.read("pyproject.toml"))["tool"]["aoc"]["python"] == name
    assert user.aoc("run", 5, "--part", 1, "--json").rows("answer") == ["7"]


def test_init_leaves_a_dot_venv_and_a_stated_python_alone(user):
    user.day()
    for name in ("venv", ".venv"):
        bare_environment(user.root / name)
    assert user.aoc("init", "--json").json["added"] == ""
    (user.root / ".venv").rename(user.root / "other")
    user.write("pyproject.toml", '[tool.aoc]\npython = "other"')
    assert user.aoc("init", "--json").json["added"] == ""


def test_a_version_is_found_by_the_flag_and_by_the_file(user):
    put_on_path(user, installed("python3.9"))
    user.day(text="1")

    def python(*flags):
        return user.aoc("run", 5, "--json", *flags).rows("python")[0]

    usual = python()
    assert python("--python", "3.9").startswith("CPython 3.9.")
    assert user.aoc("run", 5, "--python", "3.99").code == 2
    user.write(".python-version", "# ours\r\n3.99\r\n3.9\r\n".encode("utf-16"))
    assert python().startswith("CPython 3.9.")
    user.write(".python-version", "3.99")
    assert python() == usual
    user.write(".python-version", "3.9")
    bare_environment(user.root / ".venv")
    assert python() == usual


def test_another_python_that_has_the_package_is_named(user):
    user.day(NEEDS_Z)
    bare_environment(user.home / "theirs", zed="N = 9")
    put_on_path(user, python_in(user.home / "theirs"))
    assert "has it: run with `--python python" in user.aoc("run", 5).text
    bare_environment(user.root / "venv", zed="N = 9")
    assert "`venv` has it: run with `--python venv`" in user.aoc("run", 5).text


def test_the_projects_python_decides_what_a_source_means(user):
    subprocess.run([installed("python3.13"), "-m", "venv", "--without-pip", user.root / "env"])
    user.write("2024/day05.py", NEWER)
    user.write("2024/day05.txt", "2 3")
    assert user.aoc("init", "--json").json["days"][0]["kind"] == "functions"
    assert user.aoc("run", 5, "--json").rows("answer") == ["50", "30"]


def test_strict_points_to_fetch_where_there_is_a_token(user, site):
    site.user.stars[2024, 5] = 2
    user.day()
    ran = user.aoc("run", 5, "--strict")
    assert (ran.code, "`aoc fetch" in ran.text, "--record" in ran.text) == (1, True, False)
    user.aoc("fetch", 5)
    assert user.aoc("run", 5, "--strict").code == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX folder of commands")
def test_a_version_is_found_where_uv_keeps_it(user):
    home = Path(installed("python3.9")).resolve().parents[1]
    (user.home / "uv").mkdir()
    (user.home / "uv/cpython-3.9.1-linux").symlink_to(home)
    user.env |= {"PATH": "", "PYENV_ROOT": "none", "UV_PYTHON_INSTALL_DIR": str(user.home / "uv")}
    user.day()
    assert user.aoc("run", 5, "--python", "3.9", "--json").rows("python")[0][:11] == "CPython 3.9"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX folder of commands")
def test_a_free_threaded_python_is_told_from_the_usual_one(user):
    def add(folder, is_free):
        path = user.home / "uv" / folder / "bin/python"
        path.parent.mkdir(parents=True)
        path.write_text(f"#!/bin/sh\necho {is_free} cpython 3 41 0 {folder}")
        path.chmod(0o755)

    def found(request):
        return python_of_version(request, {"UV_PYTHON_INSTALL_DIR": str(user.home / "uv")})

    free, usual = "cpython-3.41.0+freethreaded-linux", "cpython-3.41.0-linux"
    add(free, True)
    assert found("3.41") == free
    add(usual, False)
    assert [found(each) for each in ("3.41", "3.41t", "3.41.0+freethreaded")] == [usual, free, free]
    assert found("3.11t") is None
