"""Each mistake gets its cause, its remedy and its exit code, and loses nothing."""

import errno
import os
import sys

import pytest

from aoc.cli import COMMANDS
from aoc.core import files
from aoc.errors import SetupError
from support.standin import TOKEN
from support.user import EXAMPLES, SOLUTION

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")
TEXT = "10\n20\n30\n"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run four", "does not name a day"),
        ("run 0", "Its days are 1 to 25"),
        ("run 2025/13", "Its days are 1 to 12"),
        ("run 5-1", "Write 1-5"),
        ("run 5 --year 23", "in full"),
        ("run 5 --all", "Give one of them"),
        ("run --part 3", "--part"),
        ("run --prat 1", "--part"),
        ("run --timeout -1", "Give a number"),
        ("run --timeout nan", "Give a number"),
        ("run --jobs 0", "--jobs"),
        ("run --examples --no-examples", "contradict"),
        ("run 1-9 --input days", "single day"),
        ("run --all --profile", "single day"),
        ("run --input missing.txt", "Cannot read missing.txt"),
        ("run --input days", "Cannot read days"),
        ("run --input -", "Standard input is empty"),
        ("run 6", "aoc new 2024/6"),
        ("run --variant fast", "day05_fast.py"),
        ("submit 1-2", "several days"),
        ("watch 6 --variant x", "aoc new 2024/6"),
        ("status --year 1999", "no Advent of Code 1999"),
        ("leaderboard mine", "not a leaderboard"),
        ("rnu", "run"),
        ("run 2024 5", "Write 2024/5"),
        ("submit 5 55", "--answer 55"),
        ("run --input ~nobody-here.txt", "Cannot read"),
        ("status https://adventofcode.com/?view_key=5ec2e7", "view_key=[hidden]"),
        pytest.param(f"run {TOKEN}", "[hidden]", id="a token"),
        ("run --\x1b[2J", "\\x1b[2J"),
    ],
)
def test_a_bad_call(user, line, words):
    user.day()
    ran = user.aoc(*line.split())
    assert (ran.code, ran.out, user.site.requests) == (2, "", [])
    assert words in ran.text


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("days/y2024/day05.toml", "[[example]]\ninput = abc", "line 2"),
        ("days/y2024/day05.toml", '[[examples]]\ninput = "1"', "Did you mean `example`?"),
        ("days/y2024/day05.toml", '[example]\ninput = "1"', "double brackets"),
        ("days/y2024/day05.toml", 'input = "1"', "Put a line `[[example]]` above"),
        ("days/y2024/day05.toml", '[[example]]\ninput = "1"\npart_1 = 1', "Did you mean `part1`?"),
        ("days/y2024/day05.toml", '[[example]]\ninput = "1"\npart1 = 1.5', "whole number"),
        ("days/y2024/day05.toml", "[[example]]\npart1 = 1", "no `input`"),
        ("days/y2024/day05.toml", '[[example]]\ninput = "1"\nparams = 6', "steps = 6"),
        ("inputs/2024/day05.toml", "part1 =\xa01", "no-break space"),
        ("inputs/2024/day05.toml", "prat1 = 1", "Did you mean `part1`?"),
        ("inputs/2024/day05.txt", "", "is empty"),
        ("inputs/2024/day05.txt", b"\x89PNG\0", "not UTF-8"),
        ("inputs/2024/day05.txt", "Puzzle inputs differ by user.  Please log in", "error message"),
        ("pyproject.toml", "[tool.aoc]\nyaer = 2024", "Did you mean `year`?"),
        ("pyproject.toml", "[tool.aoc]\nyear = 24", "year = 2023"),
        ("pyproject.toml", "[tool.aoc]\nevent_days = 3", "event_days ="),
        ("pyproject.toml", "[tool.aoc", "not valid TOML"),
    ],
)
def test_a_bad_file(user, name, content, words):
    user.day(text=TEXT)
    path = user.write(name, content)
    before = path.read_bytes()
    ran = user.aoc("run")
    assert (ran.code, path.read_bytes()) == (2, before)
    assert name in ran.text
    assert words in ran.text


@pytest.mark.parametrize(("name", "value"), [("AOC_YEAR", "last"), ("AOC_HTTP_TIMEOUT", "soon")])
def test_a_bad_variable(user, site, name, value):
    user.env[name] = value
    ran = user.aoc("fetch", 5)
    assert ran.code == 2
    assert name in ran.err


def test_a_huge_input_is_refused_unread(user):
    user.day()
    with user.write("huge.txt", "").open("wb") as file:
        file.truncate(256 * 2**20 + 1)
    assert "over 256 MiB" in user.aoc("run", "--input", "huge.txt").err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_give_the_same_results(user, encoding):
    def results(encode):
        user.day(name="2025/day05")
        user.day(encode(SOLUTION.replace("\n    ", "\n")), encode(EXAMPLES), encode(TEXT))
        user.write(
            "days/y2024/day05.toml", encode("[[example]]\ninput = '''\n2\n3\n'''\npart1 = 5\n")
        )
        user.write("inputs/2024/day05.toml", encode("part1 = 60\n"))
        user.write("pyproject.toml", encode("[tool.aoc]\nyear = 2024\n"))
        return user.aoc("run", 5, "--json").rows("year", "case", "answer", "status")

    clean = results(str.encode)
    assert [row[-1] for row in clean] == ["correct", "correct", "unchecked"]
    assert results(lambda text: text.replace("\n", "\r\n").encode(encoding)) == clean


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS, errno.EACCES])
def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path, monkeypatch, code):
    def refuse(_):
        raise OSError(code, os.strerror(code))

    path = tmp_path / "kept"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(SetupError, match=f"Cannot write .*kept: {os.strerror(code)}"):
        files.replace(path, b"new")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_files_are_created_where_there_are_no_hard_links(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    assert [files.create(tmp_path / "new", data) for data in (b"1", b"2")] == [True, False]
    assert (tmp_path / "new").read_bytes() == b"1"


@posix
def test_a_guess_that_cannot_be_recorded_is_not_sent(user, site):
    import resource

    user.aoc("submit", "2024/5", "--answer", "x" * 5000, "--force")
    user.clock.advance(60)
    ledger = user.aocd / "aoc-runner/accounts/4242/ledger.json"
    before = ledger.read_bytes()

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    user.env["PYTHONDONTWRITEBYTECODE"] = "1"  # Python would cache cut-off bytecode
    ran = user.finish(user.start("submit", "2024/5", "--answer", 60, preexec_fn=fill_the_disk))
    assert (ran.code, len(site.guesses), ledger.read_bytes()) == (2, 1, before)
    assert "Free some disk space" in ran.err


def test_a_run_goes_on_if_the_fetched_input_cannot_be_kept(user, site):
    user.day()
    user.write("inputs", "a file in the way")
    ran = user.aoc("run")
    assert ran.code == 0
    assert "6000" in ran.out
    assert "not kept" in ran.out


@posix
def test_a_closed_pipe_is_quiet(user):
    user.day("def part1(text):\n    print('x' * 10**6)\n    return 9")
    child = user.start("run")
    child.stdout.close()
    child.stdout = None
    assert (child.wait(), child.stderr.read()) == (0, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["run"], ["--help"]])
def test_output_to_a_full_disk(user, arguments):
    user.day()
    with open("/dev/full", "w") as full:
        ran = user.finish(user.start(*arguments, stdout=full))
    assert ran.code == 2
    assert ran.err.endswith("Free some disk space and try again.\n")


@posix
@pytest.mark.parametrize("closed", [0, 1, 2])
def test_a_closed_standard_stream(user, closed):
    user.day()
    assert user.finish(user.start("run", preexec_fn=lambda: os.close(closed))).code == 0


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_an_example(user, command):
    assert f"Examples: aoc {command}" in user.aoc(command, "--help").text
    assert f" {command} " in user.aoc().text


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("aoc su", ["submit"]), ("aoc run 2", ["2024/5"]), ("aoc run --variant ", ["fast"])],
)
def test_shell_completion(user, typed, offered):
    user.day()
    user.day(name="2024/day05_fast")
    user.env |= {
        "_AOC_COMPLETE": "complete_bash",
        "COMP_WORDS": typed,
        "COMP_CWORD": str(typed.count(" ")),
    }
    assert user.finish(user.start()).out.split() == offered


@pytest.mark.parametrize(
    ("word", "message"),
    [("rn", "No such command 'rn'. Did you mean 'run'?"), ("zzz", "No such command 'zzz'.")],
)
def test_a_misspelt_command(user, word, message):
    assert user.aoc(word).err.splitlines()[0] == message


def test_a_command_is_completed_with_its_summary(user):
    user.env |= {"_AOC_COMPLETE": "complete_zsh", "_TYPER_COMPLETE_ARGS": "aoc rep"}
    assert "Open a Python prompt with a day and its" in user.finish(user.start()).out
