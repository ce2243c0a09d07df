"""The two rules, for every kind of solution: another text leaves nothing, and no job sends."""

import os
import tempfile

import pytest

from support import ways
from support.scripts import contents
from support.standin import TOKEN


@pytest.fixture(params=["", "1"], ids=["fork", "spawn"])
def _either_start(request, user):
    user.env["AOC_NO_FORK"] = request.param


@pytest.fixture(params=ways.KINDS)
def solution(request, user, monkeypatch, _either_start):
    solution = ways.Solution(user, request.param)
    monkeypatch.setattr(tempfile, "tempdir", str(solution.temp))
    monkeypatch.syspath_prepend(user.home / "packages")
    return solution


def files_of(solution):
    return contents(solution.user.root) | contents(solution.home) | contents(solution.temp)


def names_changed(before, after):
    paths = (path for path in before | after if before.get(path, 0) != after.get(path, 0))
    return {piece.partition(".")[0] for path in paths for piece in path.parts[-3:]}


def test_only_the_own_input_writes(user, solution):
    # Another program that names an absolute path is the one limit.
    writes = ways.RELATIVE_WRITES | ({} if solution.kind == "command" else ways.ABSOLUTE_WRITES)
    solution.write(writes)
    for name in writes:
        for folder in (solution.folder, user.root / "data", solution.home):
            user.write(folder / name, "kept")
            user.write(folder / f"{name}.d/inner/file", "kept")
    before = files_of(solution)
    assert solution.run("--input", "joe").rows("answer", "error") == [("7", None), ("3", None)]
    assert names_changed(before, files_of(solution)) == set()
    if solution.kind != "plugin":  # which needs an input.txt, and so always gets a copy
        assert solution.run("--no-examples").rows("answer", "error") == [("50", None)]
        assert writes.keys() - names_changed(before, files_of(solution)) == set()


def test_no_text_gets_anothers_cached_answer(solution):
    caches = ways.NEARBY_CACHES if solution.kind == "command" else ways.CACHES
    solution.write(caches, "assert {} == text, 'NAME'")
    for _ in range(2):
        rows = solution.run("--all-inputs").rows("answer", "error")
        assert rows == [("7", None), ("50", None), ("3", None)]


def test_a_cache_that_aoc_did_not_see_written_gives_no_other_text_its_answer(user, solution):
    solution.write({"old": "text = cached('NAME.pkl', text)"})
    user.write(solution.folder / "old.pkl", b"V20 30\n.")
    ran = solution.run("--all-inputs", "--no-examples", "--record")
    assert ran.rows("case", "answer") == [("input", "50"), ("input joe", None)]
    assert not (user.root / "inputs/2024/day05_joe.toml").exists()


def test_no_job_has_the_token_or_reaches_the_site(user, site, solution):
    user.write(user.aocd / "token", TOKEN)
    user.env["COOKIE"] = f"session={TOKEN}"
    user.write(solution.folder / ".env", f"AOC={TOKEN}")
    looks = {"variables": "print(*os.environ.values())"}
    looks["env"] = "text.split() == ['3', '4'] and print(open('.env').read())"
    if solution.kind != "command":
        looks["file"] = "print(Path(os.environ['AOCD_DIR'], 'token').read_text())"
    solution.write(looks | ways.SENDS, "try: {}\nexcept BaseException: pass")
    ran = solution.run()  # which checks that the token was not printed
    assert ran.rows("answer") == ["7", "50"]
    assert site.requests == []


@pytest.mark.parametrize("name", ways.SENDS)
def test_each_way_to_send_reaches_the_site_under_plain_python(user, site, name):
    ways.Solution(user, "script").write({name: ways.SENDS[name]})
    os.makedirs(user.root / "days/y2024")
    user.cwd = user.root / "code/2024"
    user.python("day5.py")
    assert site.requests
