"""`aoc login` and `aoc fetch`."""

import stat
import sys

import pytest

from support.standin import TOKEN


def test_login_checks_the_token_and_stores_it_privately(user):
    user.write(user.aocd / "token", "old").chmod(0o644)
    ran = user.aoc("login", stdin=f"session={TOKEN}\r\n".encode("utf-16"))
    path = user.aocd / "token"
    assert (ran.code, ran.err, path.read_text()) == (0, "", TOKEN + "\n")
    assert "Cookies" in ran.out
    assert "Logged in as tester" in ran.out
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600


def test_login_stores_it_in_aocds_config_folder(user):
    user.env["AOCD_CONFIG_DIR"] = str(user.home / "config")
    user.aoc("login", stdin=TOKEN.encode())
    assert (user.home / "config/token").exists()


@pytest.mark.parametrize("typed", [b"abcdef", b"", "tökén".encode()])
def test_a_bad_token_leaves_the_stored_one(user, typed):
    path = user.write(user.aocd / "token", "old")
    assert (user.aoc("login", stdin=typed).code, path.read_text()) == (2, "old")


def test_login_warns_when_the_variable_hides_the_token(user):
    user.env["AOC_SESSION"] = "beef"
    assert "AOC_SESSION is set" in user.aoc("login", stdin=TOKEN.encode()).err


@pytest.mark.parametrize("argument", [TOKEN, f"--token={TOKEN}"], ids=["bare", "flag"])
def test_a_token_as_an_argument_is_refused_and_not_repeated(user, argument):
    assert user.aoc("login", argument).code == 2


def test_login_hides_what_is_typed(user, terminal):
    screen = terminal("login")
    screen.wait_for("Token (hidden):")
    screen.press(TOKEN + "\n")
    screen.wait_for("Contact (Enter to skip):")
    screen.press("\n")
    assert screen.wait_for_exit() == 0
    assert TOKEN[:20] not in screen.raw


def test_fetch_brings_inputs_and_answers_with_few_requests(user, site):
    site.user.stars = {(2024, 1): 2, (2024, 2): 1}
    assert user.aoc("fetch", "2024/1-4").code == 0
    assert 'part2 = "6000"' in user.read("inputs/2024/day01.toml")
    assert "part2" not in user.read("inputs/2024/day02.toml")
    assert user.read("inputs/2024/day04.txt") == "10\n20\n30\n"
    assert [path for path in site.paths if path[-1].isdigit()] == [
        "/2024",
        "/2024/day/1",
        "/2024/day/2",
    ]
    site.requests.clear()
    user.aoc("fetch", "2024/1-4")
    assert site.paths == ["/2024"]


def test_fetch_all_stops_at_the_last_open_day(user, site):
    user.clock.set("2025-12-03T06:00:00")
    assert user.aoc("fetch", "--all", "--year", 2025).code == 0
    assert len(list(user.root.glob("inputs/2025/*.txt"))) == 3
    assert user.aoc("fetch", "2025/3", "2025/4").code == 3
    assert not any("/4" in path for path in site.paths)


def test_fetch_shows_a_progress_bar(user, site, terminal):
    screen = terminal("fetch", "2024/1-3")
    assert screen.wait_for_exit() == 0
    assert " 2/3" in screen.raw
    assert "░" not in screen.text


def test_only_refresh_replaces_an_input_and_it_keeps_copies(user, site):
    for number, bad in enumerate(["edited", "<html>"], start=1):
        user.write("inputs/2024/day05.txt", bad)
        assert "--refresh" in user.aoc("fetch", "2024/5").out
        assert user.read("inputs/2024/day05.txt") == bad
        assert user.aoc("fetch", "2024/5", "--refresh").code == 0
        assert user.read("inputs/2024/day05.txt") == "10\n20\n30\n"
        assert user.read(f"inputs/2024/day05.txt.{number}.bak") == bad


def test_refresh_repairs_aocds_cache_too(user, site):
    cached = user.write(user.aocd / "github.tester.4242/2024_05_input.txt", "10\n2")
    user.aoc("fetch", "2024/5", "--refresh")
    assert cached.read_text() == "10\n20\n30\n"


def test_a_failed_refresh_changes_nothing(user, site):
    user.write("inputs/2024/day05.txt", "mine")
    site.fail("/input", (200, ""))
    assert user.aoc("fetch", "2024/5", "--refresh").code == 3
    assert user.read("inputs/2024/day05.txt") == "mine"


def test_typed_answers_keep_their_comments_and_a_copy_if_the_site_differs(user, site):
    site.user.stars[2024, 5] = 2
    user.write("inputs/2024/day05.toml", "# mine\npart1 = 61\n")
    user.aoc("fetch", "2024/5")
    assert user.read("inputs/2024/day05.toml").startswith('# mine\npart1 = "60"\n')
    assert user.read("inputs/2024/day05.toml.1.bak") == "# mine\npart1 = 61\n"


def test_another_accounts_answers_are_left_alone(user, site):
    site.user.stars[2024, 5] = 2
    user.write("inputs/2024/day05.txt", "theirs")
    user.write("inputs/2024/day05.toml", "part1 = 1")
    user.aoc("fetch", "2024/5")
    assert user.read("inputs/2024/day05.toml") == "part1 = 1"


def test_fetch_needs_a_token(user):
    assert (user.aoc("fetch", "2024/5").code, user.site.requests) == (2, [])


def test_typed_answers_do_not_pass_to_a_repaired_input(user, site):
    user.day(examples=None, text="1\n2")
    user.write("inputs/2024/day05.toml", "part1 = 3\npart2 = 2\n")
    user.aoc("fetch", "--refresh")
    assert user.aoc("run", "--json").rows("expected") == [None, None]
