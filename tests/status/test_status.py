"""`aoc status` on a year or a day, and the personal times."""

import pytest

from aoc.site.pages import parse_times
from support import pages
from support.standin import User


def day_of(user, *arguments, day=5):
    return user.aoc("status", *arguments, "--json").json["years"][0]["days"][day - 1]


def test_years_are_chosen_as_for_run_and_their_stars_are_summed(user):
    for year in (2022, 2023, 2024):
        user.day(name=f"{year}/day05", text="20 30")
        user.write(f"inputs/{year}/day05.toml", "part1 = 50\npart2 = 600")
    user.aoc("bench", "2024/5", "--budget", 0, "--save", "now")
    assert "Total: 6 stars in 3 years" in user.aoc("status").text
    assert "s for 1 day" in user.aoc("status", 2024).text
    record = user.aoc("status", "2023-2024", "--json").json
    assert (record["stars"], [year["year"] for year in record["years"]]) == (4, [2023, 2024])
    assert record["years"][1]["bench_ns"] == record["years"][1]["days"][4]["bench_ns"]


def test_a_day_shows_its_guesses_bounds_cooldown_and_times(user, site):
    user.day()
    user.clock.set("2024-12-05T05:10:00")
    user.aoc("submit", 5, "--answer", 70)
    text = user.aoc("status", 5).text
    assert "part 1 too high 70 Part 1 is below 70. The cooldown ends in" in text
    user.clock.set("2024-12-05T05:20:00")
    user.aoc("submit", 5)
    user.aoc("submit", 5)
    ran = user.aoc("status", "2024/5", "--json")
    assert [each["verdict"] for each in ran.json["guesses"]] == ["too_high", "right", "right"]
    assert (ran.json["bounds"]["part1"], ran.json["cooldown_seconds"]) == ([None, 70], 0)
    assert 1200 <= day_of(user)["part1_seconds"] < 1260
    assert "those of your guesses" in user.aoc("status", 5).text
    site.user.times[2024, 5] = ["00:20:01", "00:25:04"]
    text = user.aoc("status", 5, "--refresh").text
    assert "star 2 00:25:04 after the unlock gap 00:05:03" in text
    assert "your guesses" not in text


@pytest.mark.parametrize("year", [2024, 2025])
def test_both_forms_of_the_times_page_are_read_once(user, site, year):
    site.user.stars = {(year, 1): 2, (year, 2): 2, (year, 3): 1}
    site.user.times = {(year, 1): ["00:01:05", "01:00:00"], (year, 2): ["23:59:59", ">24h"]}
    for _ in range(2):
        days = user.aoc("status", year, "--refresh", "--json").json["years"][0]["days"]
        times = [(day["part1_seconds"], day["part2_seconds"]) for day in days[:4]]
        assert times == [(65, 3600), (86399, None), (None, None), (None, None)]
    assert site.paths.count(f"/{year}/leaderboard/self") == 1
    assert "star 2 >24h" in user.aoc("status", f"{year}/2").text


@pytest.mark.parametrize("reply", [(200, "<main>Something new</main>"), (404, "")])
def test_a_page_that_is_not_understood_is_a_note(user, site, reply):
    site.user.stars = {(2024, 5): 2}
    site.fail("leaderboard/self", reply)
    ran = user.aoc("status", 2024, "--refresh")
    assert (ran.code, "was not understood" in ran.text, "2/50 stars" in ran.text) == (0, True, True)
    assert day_of(user, 2024)["part1_seconds"] is None


@pytest.mark.parametrize("year", [2024, 2025])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("00:01:05", "01:05"),
        ("00:01:05", "02:01:05"),
        ("00:01:05", "1d 00:01:05"),
        ("01:00:00", "01:00:00 00:58:55"),
        ("Part 2", "Delta"),
        ("Day", "Rank"),
    ],
)
def test_a_changed_page_never_gives_a_wrong_time(year, old, new):
    user = User(stars={(year, 1): 2}, times={(year, 1): ["00:01:05", "01:00:00"]})
    page = pages.personal_times(year, user)
    assert parse_times(page) == {1: {1: 65, 2: 3600}}
    assert parse_times(page.replace(old, new)) is None


def test_a_year_with_no_star_and_a_day_with_none():
    assert parse_times(pages.personal_times(2024, User())) == {}
    user = User(stars={(2025, 1): 1}, times={(2025, 1): ["-", "-"]})
    assert parse_times(pages.personal_times(2025, user)) == {1: {}}


def test_several_years_show_only_the_days_that_are_begun(user):
    for year in range(2018, 2025):
        user.day(name=f"{year}/day13")
    assert len(user.aoc("status").out.splitlines()) == 2 * 7 + 2
    assert "25 ··" in user.aoc("status", 2018).out
