"""`aoc leaderboard`."""

import pytest

from aoc.core.puzzle import Puzzle
from support.user import DEAD_PROXY

KEY = "5ec2e7ab"
LINK = f"https://adventofcode.com/2025/leaderboard/private/view/77?view_key={KEY}"


def member(number, name, score, times, year=2025, kind=int):
    days = {}
    for (day, part), seconds in times.items():
        won = kind(int(Puzzle(year, day).unlock) + seconds)
        days.setdefault(str(day), {})[str(part)] = {"get_star_ts": won}
    row = {"id": kind(number), "name": name, "local_score": score, "completion_day_level": days}
    return {str(number): row}


@pytest.fixture(autouse=True)
def _a_board(user):
    members = member(3, None, 0, {}) | member(4, "[red]雪だるま\x1b[2J\n" + "長" * 40, 0, {})
    members |= member(2, "Slow", 5, {(1, 1): 30, (2, 1): 100_000})
    members |= member(1, "Quick", 9, {(1, 1): 65, (1, 2): 3725})
    user.site.boards[2025, "77"] = {"event": "2025", "num_days": 12, "members": members}
    user.site.view_keys["77"] = KEY


def asked(site):
    return sum("leaderboard" in path for path in site.paths)


def test_rank_score_and_stars(user, site):
    ran = user.aoc("leaderboard", 77, "--all")
    assert (
        "1) 9 ★··········· Quick 2) 5 ++·········· Slow 3) 0 ············ (anonymous user #3) 3)"
        in ran.text
    )
    assert r"[red]雪だるま\x1b[2J\n" in ran.out
    assert user.aoc("leaderboard", 77, "--json").json["members"][0] == {
        "rank": 1,
        "id": 1,
        "name": "Quick",
        "score": 9,
        "stars": 2,
        "days": [2] + [0] * 11,
    }


def test_a_days_times_and_gaps(user, site):
    assert (
        "1) 00:01:05 01:02:05 01:01:00 Quick 2) 00:00:30 - - Slow"
        in user.aoc("leaderboard", 77, "--day", 1).text
    )
    assert "27:46:40" in user.aoc("leaderboard", 77, "--day", 2).out
    assert (
        user.aoc("leaderboard", 77, "--day", 1, "--json").json["members"][0]["gap_seconds"] == 3660
    )
    assert user.aoc("leaderboard", 77, "--day", 13).code == 2


def test_a_days_json_has_the_same_members_as_the_seasons(user, site):
    def members(*flags):
        rows = user.aoc("leaderboard", 77, "--json", *flags).json["members"]
        return {row["id"] for row in rows}

    assert members("--day", 2) == members()


def test_wide_names_fit_the_terminal(user, site, terminal):
    screen = terminal("leaderboard", 77, "--all", columns=60)
    assert screen.wait_for_exit() == 0
    assert len(screen.text.splitlines()) == 8
    assert "\x1b[2J" not in screen.raw


def test_the_older_shape(user, site):
    site.boards[2019, "77"] = {"members": member(1, "Old", 1, {(25, 1): 61}, 2019, str)}
    assert "·" * 24 + "+" in user.aoc("leaderboard", 77, "--year", 2019).out
    assert "00:01:01" in user.aoc("leaderboard", 77, "--year", 2019, "--day", 25).out


def test_a_read_only_link_needs_no_token_and_stays_secret(user):
    runs = [
        user.aoc("leaderboard", *words)
        for words in ([LINK], [LINK, "--json"], [LINK, LINK], [LINK[25:40] + KEY])
    ]
    assert [ran.code for ran in runs] == [0, 0, 2, 2]
    assert "Cookie" not in user.site.requests[0].headers
    user.clock.advance(900)
    user.env["https_proxy"] = DEAD_PROXY
    runs.append(user.aoc("leaderboard", LINK))
    assert not any(KEY in ran.text for ran in runs)
    assert not any(
        KEY.encode() in path.read_bytes() for path in user.aocd.rglob("*") if path.is_file()
    )


def test_the_default_board_comes_from_the_settings(user, site):
    assert user.aoc("leaderboard").code == 2
    user.write("pyproject.toml", "[tool.aoc]\nleaderboard = 77")
    assert "Quick" in user.aoc("leaderboard").out


def test_the_site_is_asked_once_in_15_minutes_across_processes(user, site):
    children = [user.start("leaderboard", 77) for _ in range(3)]
    assert [user.finish(child).code for child in children] == [0, 0, 0]
    user.clock.advance(840)
    assert "fetched 14m" in user.aoc("leaderboard", LINK).out
    assert asked(site) == 1
    user.clock.advance(60)
    user.aoc("leaderboard", 77)
    assert asked(site) == 2


@pytest.mark.parametrize("effect", [(503, ""), "drop", (200, "<html>Busy")])
def test_the_copy_is_shown_when_the_site_is_down_and_that_request_counts(user, site, effect):
    user.aoc("leaderboard", 77)
    user.clock.advance(3600)
    site.fail("leaderboard", effect)
    for _ in range(2):
        ran = user.aoc("leaderboard", 77)
        assert (ran.code, asked(site)) == (0, 2)
        assert "fetched 1h 00m" in ran.out
        assert "last copy" in ran.err


def test_with_no_copy_an_outage_is_not_now(user, site):
    site.fail("leaderboard", (503, ""))
    assert ([user.aoc("leaderboard", 77).code for _ in range(2)], asked(site)) == ([3, 3], 1)


@pytest.mark.parametrize("refusal", [(400, "No permission"), (302, "")])
def test_a_refusal_is_remembered_until_there_is_a_new_key(user, site, refusal):
    site.fail("leaderboard", refusal)
    assert ([user.aoc("leaderboard", 77).code for _ in range(2)], asked(site)) == ([2, 2], 1)
    assert user.aoc("leaderboard", LINK).code == 0


def test_the_own_row_is_marked_and_members_with_no_star_are_folded(user, site):
    site.boards[2025, "77"]["members"] |= member(site.user.number, "Me", 0, {})
    ran = user.aoc("leaderboard", 77)
    assert "Slow 3) 0 ············ Me (you) and 2 members with no star" in ran.text
    record = user.aoc("leaderboard", 77, "--json").json
    assert (len(record["members"]), record["own_id"]) == (5, site.user.number)


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ([], ["Quick", "Slow", "Late", "Busy"]),
        (["--by", "stars"], ["Busy", "Quick", "Slow", "Late"]),
        (["--by", "gap"], ["Late", "Quick", "Busy", "Slow"]),
        (["--by", "gap", "--day", 1], ["Late", "Quick", "Slow", "Busy"]),
    ],
)
def test_the_orders(user, site, flags, names):
    members = site.boards[2025, "77"]["members"]
    members |= member(5, "Late", 4, {(1, 1): 50_000, (1, 2): 50_010})
    members |= member(6, "Busy", 3, {(day, 1): 90_000 for day in (1, 2, 3)})
    listed = user.aoc("leaderboard", 77, "--json", *flags).json["members"]
    assert [each["name"] for each in listed[:4]] == names
    assert user.aoc("leaderboard", 77, *flags).code == 0
