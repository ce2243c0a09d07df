"""Finding the token in what people paste, and the contact that `aoc login` stores."""

import json
import stat
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aoc.errors import SetupError
from aoc.site.token import clean_token
from support.standin import TOKEN

OTHER = "fedcba9876543210" * 4
CURL = (
    "curl 'https://adventofcode.com/2024/day/5/input' \\\n  -H 'accept: text/html' \\\n"
    "  -b '_ga=GA1.2.3; session=@; ru=OTHER' \\\n  -H 'priority: u=0, i'"
)
# @ stands for the token, and OTHER for a secret that is not it.
FORMS = [
    "@",
    "\ufeff '@' \r\n",
    "“@”",
    "@ my github account\nOTHER my other one",
    "@  # not session=OTHER",
    "# from the browser\n@",
    "session=@",
    "Session : @",
    "session=\n@",
    'session:"@"',
    "AOC_SESSION=@",
    "export AOC_SESSION='@'",
    'set "AOC_SESSION=@"',
    "setx AOC_SESSION @",
    "set -gx AOC_SESSION @",
    '$env:AOC_SESSION = "@"',
    "${env:AOC_SESSION}='@'",
    'os.environ["AOC_SESSION"] = "@"',
    'AOC_SESSION="session=@"',
    "AOC_COOKIE=session=@",
    "ADVENT_OF_CODE_SESSION=@",
    "SESSION_COOKIE=@",
    "aoc_token: @",
    "# AOC_SESSION=OTHER\nGITHUB_TOKEN=OTHER\nSESSION=OTHER\nAOC_SESSION=@ # new\nAOC_YEAR=2024",
    "AOC_VIEW_KEY=OTHER\nsession=@",
    "AOC_SESSION=OTHER\nAOC_SESSION=@",
    "Cookie: _ga=1; my-session=OTHER; session=@; other=2",
    "Set-Cookie: session=@; Domain=.adventofcode.com; Path=/; HttpOnly",
    CURL,
    'curl ^"https://adventofcode.com/^" ^\n  -b ^"session=@^" ^\n  -H ^"a: b^"',
    "curl --cookie session=@ https://adventofcode.com/",
    '$s.Cookies.Add((New-Object System.Net.Cookie("session", "@", "/", ".adventofcode.com")))',
    '{"year": 2024, "session": "@"}',
    '{"Request Cookies": {\n"ru": "OTHER",\n"session": "@"\n}}',
    '{"headers": [{"name": "Cookie", "value": "ru=OTHER; session=@"}]}',
    '[{"domain": "example.org", "name": "session", "value": "OTHER"},'
    ' {"domain": ".adventofcode.com", "name": "session", "value": "@"}]',
    "ru\tOTHER\t.adventofcode.com\t/\t2027\nsession\t@\t.adventofcode.com\t/\t2027\t135\t✓",
    "# Netscape HTTP Cookie File\n.example.org\tTRUE\t/\tTRUE\t1\tsession\tOTHER\n"
    "#HttpOnly_.adventofcode.com\tTRUE\t/\tTRUE\t1800000000\tsession\t@",
]


def filled(form, token=TOKEN):
    return form.replace("OTHER", OTHER).replace("@", token)


@pytest.mark.parametrize("form", FORMS)
def test_the_token_is_found_however_it_was_copied(form):
    for token in (TOKEN, "0A1b" * 8):
        assert clean_token(filled(form, token), "here").secret == token


@pytest.mark.parametrize("form", ["@", "session=@", "export AOC_SESSION=@", "a=1; session=@;"])
@pytest.mark.parametrize("token", ["beef", "not-hex"])
def test_the_site_is_left_to_judge_what_is_plainly_given_as_the_token(form, token):
    assert clean_token(filled(form, token), "here").secret == token


@pytest.mark.parametrize("form", ["MINE=@", '{"github.tester.4242": "@"}', "Here it is: @."])
def test_a_token_that_begins_like_the_sites_needs_no_name(form):
    assert clean_token(filled(form), "here").secret == TOKEN


@pytest.mark.parametrize(
    "form",
    [
        "GITHUB_TOKEN=OTHER",
        "SESSION_SECRET=OTHER",
        "# AOC_SESSION=@",
        "AOC_SESSION=\nKEY=OTHER",
        "AOC_SESSION=$(cat token)",
        "Cookie: _ga=1; ru=OTHER",
        "a bad paste",
        "https://adventofcode.com/settings",
        "session=53616c7465645f5f0123…",
        '{"year": 2024}',
        '[{"domain": "example.org", "name": "session", "value": "@"}]',
        ".example.org\tTRUE\t/\tTRUE\t1\tsession\tOTHER",
        "session\tOTHER\texample.org\t/",
    ],
)
def test_what_holds_no_token_is_refused_without_being_repeated(form):
    with pytest.raises(SetupError, match=r"^There is no session token in here\. Copy"):
        clean_token(filled(form), "here")


def test_one_of_several_accounts_is_not_picked_blindly():
    with pytest.raises(SetupError, match="2 tokens"):
        clean_token(json.dumps({"mine": TOKEN, "theirs": TOKEN + "00"}), "here")


@pytest.mark.parametrize("text", ["", " \n", "\ufeff", '""', "session=", "AOC_SESSION=''"])
def test_a_blank_is_no_token(text):
    assert clean_token(text, "here") is None


@settings(max_examples=50)
@given(st.lists(st.sampled_from([*FORMS, *"\n\t \"'=:{[é"])).map("".join))
def test_any_text_gives_a_token_that_is_safe_in_a_header_or_an_error(text):
    try:
        token = clean_token(filled(text), "here")
    except SetupError as error:
        token, message = None, str(error)
        assert TOKEN[:20] not in message
    assert token is None or not set(token.secret) & set("\r\n\t ;")


def test_login_the_variable_and_the_file_all_take_a_pasted_line(user):
    line = f"AOC_SESSION={TOKEN}\n"
    assert user.aoc("login", stdin=line.encode()).code == 0
    user.write(user.aocd / "token", f"YEAR=2024\nexport {line}")
    assert user.aoc("fetch", "2024/1").code == 0
    user.env["AOC_SESSION"] = filled(CURL)
    assert user.aoc("fetch", "2024/2").code == 0
    assert {request.headers["Cookie"] for request in user.site.requests} == {f"session={TOKEN}"}


@pytest.mark.parametrize("typed", ["hunter2", f"KEY={OTHER}"])
def test_login_sends_nothing_that_is_not_a_token(user, typed):
    ran = user.aoc("login", stdin=typed.encode())
    assert (ran.code, user.site.requests) == (2, [])
    assert "no session token" in ran.err
    assert typed not in ran.text


def agent(user):
    return user.site.requests[-1].headers["User-Agent"]


def test_login_says_how_to_give_a_contact_where_it_cannot_ask(user):
    assert "`aoc login --contact ADDRESS`" in user.aoc("login", stdin=TOKEN.encode()).out
    user.site.requests.clear()
    assert (user.aoc("login", "--contact", "tester").code, user.site.requests) == (0, [])
    assert "--contact" not in user.aoc("login", stdin=TOKEN.encode()).out
    assert agent(user).endswith(" (tester)")
    mode = (user.aocd / "aoc-runner/contact.json").stat().st_mode
    assert sys.platform == "win32" or stat.S_IMODE(mode) == 0o600


def test_the_stored_contact_yields_to_the_variable_and_can_be_removed(user):
    user.aoc("login", "--contact", "tester", stdin=TOKEN.encode())
    assert agent(user).endswith(" (tester)")
    user.env["AOC_CONTACT"] = "other"
    assert "AOC_CONTACT is set" in user.aoc("login", "--contact=tester", stdin=TOKEN.encode()).err
    assert agent(user).endswith(" (other)")
    del user.env["AOC_CONTACT"]
    user.aoc("login", "--contact", "", stdin=TOKEN.encode())
    assert "(" not in agent(user)


def test_a_token_is_not_kept_as_the_contact(user):
    assert user.aoc("login", "--contact", TOKEN).code == 2
    assert not (user.aocd / "aoc-runner/contact.json").exists()


def test_login_takes_a_paste_of_many_lines_and_then_asks_for_a_contact(user, terminal):
    screen = terminal("login")
    screen.wait_for("Token (hidden):")
    screen.press(filled(CURL))
    screen.wait_for("Contact (Enter to skip):")
    screen.press("tester\n")
    assert screen.wait_for_exit() == 0
    assert TOKEN[:20] not in screen.raw
    user.aoc("fetch", "2024/1")
    assert agent(user).endswith(" (tester)")
