"""The manual's console examples give the output that they show."""

import re
import shlex
import subprocess

import pytest

from support.manual import PAGES, WORKSPACES

# What differs between two runs or two machines.
VARYING = re.compile(
    r"(?:[\d.]+ - )?[\d.]+ (?:[nµm]?s|MiB)\b(?: +\d+\b(?![.:]))?|█+|[\d.]+×|(?:\d+m )?\d+s\b"
    r"|Python [\d.]+(?: on .*)?|\d{4}-\d\d-\d\d [\d:]+|(?:bin|Scripts)[/\\]python(?:\.exe)?"
)


def examples_in(page):
    """Each command line of a page's console blocks, with the output below it."""
    blocks = re.findall(r"^```console\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    pieces = "".join(blocks).removeprefix("$ ").split("\n$ ")
    return [piece.partition("\n")[::2] for piece in pieces]


def output_of(user, line):
    program, *arguments = shlex.split(line)
    assert program == "aoc"
    return user.finish(user.start(*arguments, stderr=subprocess.STDOUT)).out


def steady(output):
    output = re.sub(r".*\(more to come\)", "", output)  # which a slow run prints into a pipe
    return " ".join(VARYING.sub("", output).replace("\\", "/").split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_opens_with_a_command_and_its_outputs_are_real(user, page):
    assert "```console" in page.read_text(encoding="utf-8").partition("\n## ")[0]
    WORKSPACES[page.stem](user)
    for line, shown in examples_in(page):
        output = steady(output_of(user, line))
        if line.startswith("aoc bench"):  # A busy machine adds rows and notes.
            words = iter(output.split())
            assert all(word in words for word in steady(shown).split() if word != "-"), output
        else:
            assert output == steady(shown), line
    for session in re.findall(r"^```pycon\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        ran = user.python("-m", "doctest", user.write("../session.txt", session))
        assert (ran.code, ran.out) == (0, "")
