"""Many days in one run, and `aoc status`."""

import re

import pytest

from support.user import EXAMPLES


@pytest.fixture
def season(user):
    user.day(name="2023/day01", text="1\n2")
    user.write("inputs/2023/day01.toml", "part1 = 3\npart2 = 2")
    user.day("import nothing_of_the_kind", name="2024/day01")
    user.day("import os\ndef part1(t): os._exit(1)", None, "1", "2024/day02")
    user.day(examples=EXAMPLES.replace("24", "25"), text="1", name="2024/day03")
    user.day(text="1", name="2024/day05")


@pytest.mark.parametrize("jobs", [1, 3])
def test_one_broken_day_never_stops_another(user, site, season, jobs):
    ran = user.aoc("run", "--all", "--jobs", jobs)
    rows = [line for line in ran.out.splitlines() if line.startswith("202") and "," not in line]
    assert (ran.code, len(rows), site.requests) == (1, 5, [])
    assert rows[0].count("✓") == 3
    assert "█" in rows[0]
    for words in ("5 days in", "2024 day 3, example 1, part 2: got 24, expected 25", "exit code 1"):
        assert words in ran.text
    assert "ModuleNotFoundError" in ran.text
    assert ("less exact" in ran.text) == (jobs > 1)


@pytest.mark.parametrize(
    ("arguments", "days"),
    [
        (["--all", "--year", 2023], [(2023, 1)]),
        (["3-9"], [(2024, 3), (2024, 5)]),
        (["2023", "2024/5"], [(2023, 1), (2024, 5)]),
    ],
)
def test_ranges_and_years_pass_over_unwritten_days(user, season, arguments, days):
    assert sorted(set(user.aoc("run", "--json", *arguments).rows("year", "day"))) == days


def test_an_unwritten_day_asked_for_by_name_is_an_error_beside_the_rest(user, season):
    ran = user.aoc("run", 3, 4, "--json")
    assert (ran.code, set(ran.rows("day"))) == (2, {3})
    assert user.aoc("run", "10-20").code == 2


def test_broken_examples_cost_that_day_its_examples_only(user):
    user.day(examples="oops", text="1")
    user.day(name="2024/day06")
    ran = user.aoc("run", "--all", "--json", "-p1")
    assert (ran.code, ran.rows("day", "case")) == (2, [(5, "input"), (6, "example 1")])


def test_a_near_miss_is_pointed_out_in_a_season(user):
    user.day()
    user.write("days/y2024/day6.py", "")
    assert "rename it to days/y2024/day06.py" in user.aoc("run", "--all").text


def test_several_days_have_a_time_limit_by_default(user, monkeypatch):
    monkeypatch.setattr("aoc.terminal.flags.SEASON_TIMEOUT", 1)
    user.day("def part1(t):\n    while True: pass", None, "1")
    assert user.aoc("run", "--all", "--json").rows("status") == ["timeout", "unsolved"]


def test_a_dead_site_is_tried_once_not_once_a_day(user, site):
    for day in (1, 2, 3):
        user.day(name=f"2024/day0{day}")
    user.aoc("fetch", 3)
    (user.root / "inputs/2024/day03.txt").unlink()
    site.requests.clear()
    site.fail("GET", "drop", times=99)
    ran = user.aoc("run", "--all", "--json")
    assert (ran.code, len(site.requests), len(ran.json["errors"])) == (3, 1, 1)
    assert (3, "input") in ran.rows("day", "case")


def test_a_progress_bar_shows_while_it_runs(user, season, terminal):
    screen = terminal("run", "--all")
    assert screen.wait_for_exit() == 1
    assert "░" in screen.raw
    assert "░" not in screen.text


def days_of(ran, year):
    [days] = [each["days"] for each in ran.json["years"] if each["year"] == year]
    return days


def test_status_works_offline_from_what_is_known(user, season):
    user.day(name="2024/day05_fast")
    user.write("inputs/2024/day25.toml", "part1 = 1")
    user.write("inputs/2024/day24.toml", "oops")
    user.aoc("bench", "2023/1", "--budget", 0, "--save", "old")
    ran = user.aoc("status", "--json")
    first, fifth, last = days_of(ran, 2023)[0], days_of(ran, 2024)[4], days_of(ran, 2024)[24]
    assert (first["stars"], first["written"], first["bench_case"]) == (2, True, "input")
    assert first["bench_ns"] > 0
    assert (fifth["variants"], fifth["bench_ns"], last["stars"]) == (["fast"], None, 1)
    assert "day24.toml" in ran.err
    text = user.aoc("status").text
    for words in ("2023 2/50 stars, 1 day written", "1 ★★ py", "5 ·· py +1", "25 ★·"):
        assert words in text
    assert user.site.requests == []


def test_refresh_asks_once_for_each_year_shown_and_is_remembered(user, site, season):
    site.user.stars = {(2024, 25): 2, (2024, 2): 1, (2019, 1): 2}
    user.aoc("status", "--refresh")
    assert site.paths == ["/settings", "/2023", "/2024", "/2024/leaderboard/self"]
    stars = [day["stars"] for day in days_of(user.aoc("status", "--json"), 2024)]
    assert (stars[1], stars[24], sum(stars), len(site.requests)) == (1, 2, 3, 4)


def test_recent_events_have_12_days_and_some_may_be_locked(user, site):
    user.clock.set("2026-12-03T06:00:00")
    days = days_of(user.aoc("status", "--json", "--refresh"), 2026)
    assert [day["open"] for day in days] == [True] * 3 + [False] * 9


def test_a_failed_refresh_still_shows_what_is_known(user, season):
    ran = user.aoc("status", "--refresh")
    assert ran.code == 2
    assert "★★" in ran.out


def test_an_expired_token_takes_no_stars_away(user, site):
    site.user.stars[2025, 1] = 2
    user.aoc("status", "--refresh")
    site.users.clear()
    ran = user.aoc("status", "--refresh", "--json")
    assert (ran.code, days_of(ran, 2025)[0]["stars"]) == (2, 2)


def test_an_accepted_part_that_now_has_no_answer_is_pointed_out(user, season):
    user.day("def part1(text): return 3", "", name="2023/day01")
    assert "2023 day 1, part 2 was accepted, but has no answer" in user.aoc("run", 2023).text


@pytest.fixture
def scripts(user):
    user.write("pyproject.toml", '[tool.aoc]\nsolutions = "{year}/{day}.py"')

    def write(code, *days):
        for day in days:
            user.write(f"2024/{day}.py", code)
            user.write(f"inputs/2024/day{day:02}.txt", "20 30")

    return write


def test_a_cause_is_shown_once_with_the_days_that_share_it(user, scripts):
    scripts("import nothing_of_the_kind\nprint(input())", 1, 2, 3, 5)
    scripts("print([input()][9])", 6, 7)
    text = user.aoc("run", "--all").text
    assert (text.count("ModuleNotFoundError"), text.count("IndexError")) == (1, 2)
    assert "The same in 3 more days: 2024/2-3 2024/5." in text


def test_unchecked_and_recorded_answers_are_shown_and_a_scripts_time_once(user, scripts):
    scripts("a, b = input().split()\nprint('Part 1:', a * 2)\nprint('Part 2:', b, 'lamps')", 1, 2)
    ran = user.aoc("run", "--all", "--record", "--force")
    assert "2024 day 2, input, part 2: 30, read from `Part 2: 30 lamps`" in ran.text
    time = r"[\d.]+ [µm]?s"
    assert re.search(rf"day 1 - \? 2020 \? 30 {time} █", ran.text)
    assert re.search(rf"day 1 - ✓ 2020 ✓ 30 {time} █", user.aoc("run", "--all").text)
    assert len(re.findall(time + " ", user.aoc("run", 1).text)) == 1


def test_a_misnamed_day_is_pointed_out_on_standard_error(user):
    user.day()
    user.write("days/y2024/day6.py", "")
    ran = user.aoc("run", "1-9")
    assert ("rename it" in ran.err, "rename it" in ran.out) == (True, False)
