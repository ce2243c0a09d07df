"""Our parsers of the site's text: every known reply, and then damaged and random ones."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aoc.extract import guess
from aoc.leaderboard.board import parse_board
from aoc.site.pages import parse_calendar, parse_puzzle_page
from aoc.site.verdicts import Verdict, parse_reply
from aoc.terminal.puzzle_text import as_markdown
from support import pages
from support.standin import Story, User

PLAYER = User(stars={(2024, 1): 1, (2024, 2): 2, (2024, 25): 2})
REPLIES = [
    (pages.right(1), Verdict.RIGHT, 0),
    (pages.right(2), Verdict.RIGHT, 0),
    (pages.FINISHED, Verdict.RIGHT, 0),
    (pages.wrong("5", None, 1, 1), Verdict.WRONG, 60),
    (pages.wrong("5", "high", 4, 5), Verdict.TOO_HIGH, 300),
    (pages.wrong("5", "low", 12, 15), Verdict.TOO_LOW, 900),
    (
        pages.wrong("your answer is too low. That's the right answer", None, 7, 10),
        Verdict.WRONG,
        600,
    ),
    (
        "That's not the right answer; your answer is too low.  "
        "It is the right answer for someone else.",
        Verdict.TOO_LOW,
        0,
    ),
    (pages.too_soon(16), Verdict.TOO_SOON, 16),
    (pages.too_soon(60), Verdict.TOO_SOON, 60),
    (pages.too_soon(136), Verdict.TOO_SOON, 136),
    (pages.WRONG_LEVEL, Verdict.WRONG_LEVEL, 0),
    (pages.EMPTY, Verdict.EMPTY, 0),
    ("Is it the right answer?", Verdict.UNRECOGNISED, 0),
]
SAMPLES = [
    *(pages.reply(text, PLAYER) for text, _, _ in REPLIES[::3]),
    *(pages.puzzle(2024, day, Story(), PLAYER) for day in (1, 2, 3)),
    pages.calendar(2024, [1, 2, 3], [4], PLAYER),
]
SCRAPS = [
    "<article>",
    "</article>",
    "<pre>",
    "<code>",
    "<em>",
    "</p>",
    "<ul><li>",
    "<![",
    "&#x",
    "?",
    " = ",
]


@st.composite
def damaged_pages(draw):
    html = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(0, 6))):
        at = draw(st.integers(0, len(html)))
        scrap = draw(st.one_of(st.sampled_from(SCRAPS), st.text(max_size=5)))
        html = html[:at] + scrap + html[at + draw(st.integers(0, 60)) :]
    return html


@pytest.mark.parametrize(("text", "verdict", "wait"), REPLIES)
@pytest.mark.parametrize("gap", ["", "\n  "])
def test_every_reply(text, verdict, wait, gap):
    html = pages.reply(text, PLAYER).replace("<article>", "<article>" + gap)
    assert parse_reply(html)[:2] == (verdict, wait)


@pytest.mark.parametrize(
    ("day", "stars", "answers", "can_claim"),
    [
        (3, 0, {}, False),
        (1, 1, {1: "60"}, False),
        (2, 2, {1: "60", 2: "6000"}, False),
        (25, 2, {1: "60"}, True),
    ],
)
def test_a_puzzle_page_whose_story_imitates_the_players_state(day, stars, answers, can_claim):
    story = Story(
        part_one="<p>Your puzzle answer was <code>1</code>. "
        "Both parts of this puzzle are complete!</p>"
    )
    page = parse_puzzle_page(pages.puzzle(2024, day, story, PLAYER, last=day == 25))
    assert (page.title, page.stars, page.answers, page.can_claim) == (
        "Parcel Scale",
        stars,
        answers,
        can_claim,
    )


def test_a_calendar():
    html = pages.calendar(2024, [1, 2, 3], [4], PLAYER)
    assert parse_calendar(html) == {1: 1, 2: 2, 3: 0}
    assert parse_calendar(html.replace('"calendar"', '"calendar calendar-perfect"')) == {
        1: 2,
        2: 2,
        3: 2,
    }


@settings(max_examples=300)
@given(st.one_of(damaged_pages(), st.text(), st.lists(st.sampled_from(SCRAPS)).map("".join)))
def test_no_page_breaks_a_parser(html):
    ruling, page = parse_reply(html), parse_puzzle_page(html)
    assert ruling.wait >= 0
    assert ruling.verdict != Verdict.RIGHT or "not the right" not in ruling.message
    assert page is None or len(page.answers) <= page.stars <= 2
    assert set((parse_calendar(html) or {}).values()) <= {0, 1, 2}
    assert all(example.input and (example.part1 or example.part2) for example in guess(html))
    assert "\x1b" not in as_markdown([html])


@given(
    st.recursive(
        st.none() | st.integers() | st.floats() | st.text(max_size=2),
        lambda inner: (
            st.lists(inner, max_size=2)
            | st.dictionaries(
                st.sampled_from(["1", "id", "name", "completion_day_level", "get_star_ts"]), inner
            )
        ),
    )
)
def test_no_json_breaks_the_leaderboard_parser(member):
    board = parse_board(json.dumps({"members": {"1": member}}))
    assert board is None or [type(member.name) for member in board.members] == [str]
