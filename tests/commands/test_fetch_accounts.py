"""`aoc fetch --account`."""

import json

import pytest

from support.standin import TOKEN, User

JOES, EXPIRED = "ab" * 64, "cd" * 64
INPUT, ANSWERS = "inputs/2024/day05_joe.txt", "inputs/2024/day05_joe.toml"


def list_tokens(user, text):
    user.aocd.mkdir(exist_ok=True)
    (user.aocd / "tokens.json").write_text(text)


@pytest.fixture
def joe(user):
    user.day()
    list_tokens(user, json.dumps({"old": EXPIRED, "joe": JOES}))
    user.site.users[JOES] = User(7, "joe", {(2024, 5): 1})
    return user.site.users[JOES]


def test_a_named_input_comes_with_its_answers_and_gains_later_ones(user, joe):
    assert "input joe fetched part 1: 60" in user.aoc("fetch", 5, "--account", "joe").text
    joe.stars[2024, 5] = 2
    user.aoc("fetch", 5, "--account", "joe")
    ran = user.aoc("run", 5, "--input", "joe", "--no-examples", "--json")
    assert ran.rows("case", "status", "recorded") == [("input joe", "correct", False)] * 2
    assert not (user.root / "inputs/2024/day05.txt").exists()
    user.site.requests.clear()
    assert "already here" in user.aoc("fetch", 5, "--account", "joe").text
    assert user.site.requests == []


def test_a_refused_account_stops_no_other_and_no_token_is_shown_or_written(user, joe):
    ran = user.aoc("fetch", 5, "--all-accounts")
    assert (ran.code, user.read(INPUT)) == (2, "10\n20\n30\n")
    assert "refused the token from `old`" in ran.text
    files = [p for p in user.home.rglob("*") if p.is_file() and p != user.aocd / "tokens.json"]
    everything = ran.text.encode() + b"".join(path.read_bytes() for path in files)
    assert JOES.encode() not in everything
    assert EXPIRED.encode() not in everything


@pytest.mark.parametrize(
    "files",
    [{INPUT: "1\n"}, {ANSWERS: "part1 = 1\n"}, {INPUT: "10\n20\n30\n", ANSWERS: "part1 = 1\n"}],
)
def test_nothing_is_overwritten(user, joe, files):
    for name, text in files.items():
        user.write(name, text)
    ran = user.aoc("fetch", 5, "--account", "joe", "--refresh")
    assert "is not joe's" in ran.text or "left as it is" in ran.text
    assert {
        name: user.read(name) for name in (INPUT, ANSWERS) if (user.root / name).exists()
    } == files


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "There is no"),
        (f'{{"joe": "{TOKEN}"', "not valid JSON"),
        (f'{{"{TOKEN}": "joe"}}', "a token for each name"),
        ('{"joe": 5}', "no session token for `joe`"),
        (f'{{"joey": "{TOKEN}"}}', "Did you mean `joey`?"),
    ],
)
def test_a_bad_list_of_tokens_is_named_and_not_quoted(user, text, words):
    if text:
        list_tokens(user, text)
    ran = user.aoc("fetch", "2024/5", "--account", "joe")
    assert (ran.code, words in ran.text, user.site.requests) == (2, True, [])
