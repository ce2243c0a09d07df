"""`aoc example`."""

import os

import pytest

from aoc.examples.editor import BLANK
from aoc.workspace.examples import read_examples

FILE = "days/y2024/day05.toml"
FIRST = "[[example]]\ninput = '''\n[[example]]\n# a grid\n'''\npart1 = 1\nguessed = true\n"
SECOND = "# About the second.\n[[example]]\ninput = 'b'  # short\npart2 = 2\n"
BOTH = f"# At the top.\n\n{FIRST}\n{SECOND}# At the end.\n"


def listed(ran, *keys):
    return [tuple(row[key] for key in keys) for row in ran.json["examples"]]


def test_the_listing_needs_no_token_and_then_no_site(user):
    user.day()
    ran = user.aoc("example", 5, "--json")
    assert listed(ran, "number", "text", "part1", "guessed") == [(1, "2\n3\n4", "9", False)]
    assert [block["text"] for block in ran.json["blocks"]] == ["2\n3\n4", "[weight]"]
    user.site.fail(".", "drop", times=9)
    assert "block 1 in use as example 1" in user.aoc("example", 5).text
    ran = user.aoc("example", 5, "--refresh")
    assert (ran.code, "part 1: 9" in ran.text, "cannot be listed" in ran.text) == (0, True, True)


def test_an_added_block_replaces_the_blank_and_runs(user):
    user.day("def part1(text, n=0, s=''): return len(text) + n + len(s)", BLANK)
    user.aoc("example", 5, "--add", 1, "--part1", 13, "--param", "n=6", "--param", "s=ab")
    assert user.aoc("run", 5, "-e", "--json").rows("case", "status") == [("example 1", "correct")]
    assert "Paste" not in user.read(FILE)


def test_an_adopted_repository_gets_its_first_examples_file(user):
    user.write("pyproject.toml", '[tool.aoc]\nsolutions = "{year}/{day}.py"')
    user.write("2024/5.py", "print('Part 1:', len(input()))")
    assert user.aoc("example", "2024/5.py", "--add", "-", "--part1", 4, stdin=b" abc\r\n").code == 0
    assert user.aoc("run", 5, "-e", "--json").rows("status") == ["correct"]
    assert user.site.requests == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize(
    ("flags", "after"),
    [
        (["--drop", 1], BOTH.replace(f"{FIRST}\n", "")),
        (["--drop", 2], BOTH.replace(SECOND, "# About the second.\n")),
        (["--confirm", 1], BOTH.replace("guessed = true\n", "")),
        (["--confirm", 1, "--part2", "007"], BOTH.replace("guessed = true", 'part2 = "007"')),
        (["--add", "-"], f"{BOTH}\n[[example]]\ninput = '''\nc\n'''\n"),
    ],
    ids=["drop first", "drop last", "confirm", "answer", "add"],
)
def test_comments_encoding_and_line_ends_stay(user, encoding, flags, after):
    def encoded(text):
        return f"\ufeff{text}".replace("\n", "\r\n").encode(encoding)

    user.day(examples=encoded(BOTH))
    assert user.aoc("example", 5, *flags, stdin=b"c").code == 0
    assert (user.root / FILE).read_bytes() == encoded(after)


def test_inline_examples_can_be_changed_too(user):
    user.day(examples='example = [{input = "a"}, {input = "b", part1 = 1, guessed = true}]')
    ran = user.aoc("example", 5, "--confirm", 2, "--drop", 1, "--add", "-", "--json", stdin=b"c")
    assert listed(ran, "text", "guessed") == [("b", False), ("c", False)]


def test_a_guessed_answer_is_confirmed_only_by_giving_it(user):
    user.day(examples="[[example]]\ninput = 'a'\npart1 = 1\nguessed = true # hm\n")
    user.write("a.txt", "a\n")
    ran = user.aoc("example", 5, "--add", "a.txt", "--part2", 2, "--json")
    assert listed(ran, "part1", "part2", "guessed") == [("1", None, True), (None, "2", False)]
    ran = user.aoc("example", 5, "--add", "a.txt", "--part1", 3, "--json")
    assert listed(ran, "part1", "part2", "guessed") == [("3", None, False), (None, "2", False)]
    assert "# hm" in user.read(FILE)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--confirm", 1, "--drop", 3], "no example 3"),
        (["--drop", 1, "--add", 9], "no block 9"),
        (["--drop", 1, "--add", "-"], "is empty"),
        (["--add", "missing.txt"], "Cannot read"),
        (["--confirm", 1, "--drop", 1], "contradict"),
        (["--part1", 5], "not clear which"),
        (["--confirm", 1, "--part1", ""], "--part1 is empty"),
        (["--confirm", 1, "--param", "steps"], "--param steps=6"),
    ],
)
def test_a_mistake_changes_nothing(user, flags, words):
    user.day(examples=BOTH)
    ran = user.aoc("example", 5, *flags)
    assert (ran.code, words in ran.text, user.read(FILE)) == (2, True, BOTH)


def test_examples_that_are_added_at_the_same_time_are_all_kept(user):
    user.day(examples=None)
    paths = [user.write(f"{number}.txt", f"text {number}") for number in range(6)]
    # Each waits before it writes, so that without a lock all would have read the same file.
    slow = "import os, time; sync = os.fsync; os.fsync = lambda f: (time.sleep(0.2), sync(f))\n"
    commands = [user.command("example", 5, "--add", path) for path in paths]
    children = [user.spawn([*each[:3], slow + each[3], *each[4:]]) for each in commands]
    assert [user.finish(child).code for child in children] == [0] * 6
    assert sorted(case.text for case in read_examples(user.root / "days/y2024/day05.toml")) == [
        path.read_text() for path in paths
    ]
    assert sorted(os.listdir(user.root / "days/y2024")) == ["day05.py", "day05.toml"]
