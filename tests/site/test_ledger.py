"""What is held back, and what is said of a guess whose reply is no verdict."""

import json

import pytest

from aoc.core.forms import implausible, malformed
from aoc.core.puzzle import Puzzle
from aoc.site.ledger import Guess, bounds, ruled_out, verdict_on
from aoc.site.verdicts import SubmitResponse, Verdict
from support import pages

HUGE = "1" + "0" * 100_000


def guessed(*pairs):
    return [Guess(Puzzle(2024, 5), 1, answer, Verdict(verdict), 0, 0) for answer, verdict in pairs]


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        *(("10", "too_low"), ("-3", "too_low"), ("90", "too_high"), ("91", "too_high")),
        *(("50", "wrong"), ("word", "wrong"), ("11", None), ("60", None)),
        pytest.param(HUGE, "too_high", id="huge"),
        pytest.param("-" + HUGE, "too_low", id="minus huge"),
    ],
)
def test_the_ledger_gives_a_verdict_exactly_where_it_holds_an_answer_back(answer, verdict):
    guesses = guessed(("10", "too_low"), ("90", "too_high"), ("50", "wrong"), ("60", "unknown"))
    assert verdict_on(answer, iter(guesses)) == verdict
    assert (ruled_out(answer, guesses) is None) == (verdict is None)


def test_an_answer_that_the_site_accepted_is_never_ruled_out():
    assert verdict_on("60", guessed(("50", "too_high"), ("60", "right"))) is None


def test_only_an_answer_longer_than_any_puzzle_wants_is_implausible():
    assert "too long" in implausible(HUGE)
    assert [implausible(a) for a in ("9" * 30, "abcdefg," * 12, "#.\n" * 99)] == [None] * 3


def test_every_message_shortens_a_long_answer():
    rejected = guessed((HUGE, "too_high"), ("1", "too_low"))
    messages = [
        *(SubmitResponse(verdict).summary(HUGE, bounds(rejected)) for verdict in Verdict),
        *(implausible(HUGE), ruled_out(HUGE, rejected)),
        *(malformed(HUGE + ".5"), malformed(HUGE + "\x1b")),
    ]
    assert all(len(message) < 200 and "characters)" in message for message in messages)


@pytest.mark.parametrize("body", ["", " \n", pages.reply("", None).replace("[Log In]", "")])
def test_an_empty_reply_is_a_lost_one(user, site, body):
    user.day()
    site.fail("POST", (200, body))
    lost = user.aoc("submit", "--answer", 60)
    assert lost.code == 3
    assert "its outcome is unknown" in lost.text
    assert (user.aoc("submit", "--answer", 60).code, len(site.guesses)) == (3, 1)
    user.clock.advance(60)
    assert user.aoc("submit", "--answer", 60).code == 0


def test_the_page_tells_that_an_empty_reply_won_the_star(user, site):
    user.day()
    site.fail("POST", (200, ""), processed=True)
    assert "60 is right" in user.aoc("submit", "--answer", 60).out


def test_an_unrecognised_reply_is_not_said_to_be_unjudged():
    summary = SubmitResponse(Verdict.UNRECOGNISED, 0, "Hm").summary("60", (None, None))
    assert summary == '60 was sent, but the reply was not recognised ("Hm").'


def test_reading_guesses_imports_no_parser_and_no_client(user):
    row = {"part": "a", "value": 5, "when": "2024-12-05", "message": "That's not the right answer"}
    user.write(user.aocd / "x.y.1/2024_05_post.json", json.dumps([row]))
    script = """if True:
        import os, sys
        from aoc.site import account, ledger, token
        mine = account.Account("x.y.1", token.Folders.from_environment(os.environ))
        guesses = ledger.Ledger(mine).guesses + ledger.guesses_by_aocd(mine)[0]
        heavy = {"bs4", "selectolax", "urllib3", "aocd"} & sys.modules.keys()
        print(ledger.verdict_on("5", guesses), *heavy)
    """
    assert user.python("-c", script).out.split() == ["wrong"]
