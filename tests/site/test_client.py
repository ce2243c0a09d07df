"""Fetching an input through aocd's client, with each of its traps closed."""

import _thread
import base64
import json
import logging
import stat
import sys
import threading
from itertools import pairwise

import pytest
import truststore

import aoc
from aoc.site.client import Client, is_wine, make_pool
from support.standin import TOKEN
from support.user import DEAD_PROXY

AOCD_INPUT = "github.tester.4242/2024_05_input.txt"


@pytest.fixture(autouse=True)
def _a_day(user):
    user.day()


def kept(user):
    return [
        path
        for path in (user.root / "inputs/2024/day05.txt", user.aocd / AOCD_INPUT)
        if path.exists()
    ]


def test_the_input_is_fetched_once_and_kept_out_of_git(user, site):
    assert user.aoc("run", "--json").rows("answer")[2:] == ["60", "6000"]
    assert user.aoc("run").code == 0
    assert site.paths == ["/settings", "/2024/day/5/input"]
    assert user.read("inputs/2024/day05.txt") == "10\n20\n30\n"
    assert "*" in user.read("inputs/.gitignore").split()


def test_aocd_reads_what_we_cached(user, site):
    user.aoc("run")
    user.env["http_proxy"] = site.url
    ran = user.python("-c", "import aocd; print(aocd.get_data(year=2024, day=5))")
    assert ran.out.split() == ["10", "20", "30"]
    assert site.paths.count("/2024/day/5/input") == 1


def test_we_read_what_aocd_cached(user, site):
    user.env["http_proxy"] = site.url
    user.python("-c", "import aocd; aocd.get_data(year=2024, day=5)")
    site.requests.clear()
    assert "6000" in user.aoc("run").out
    assert site.requests == []


def test_junk_in_aocds_files_is_passed_over(user, site):
    user.write(user.aocd / AOCD_INPUT, "<!DOCTYPE html><html>")
    user.write(user.aocd / "token2id.json", '{"cut off')
    assert "6000" in user.aoc("run").out


@pytest.mark.parametrize(
    ("effect", "code"),
    [
        ((200, ""), 3),
        ((200, "\n"), 3),
        ((204, ""), 3),
        ((200, "<!DOCTYPE html><html>Busy</html>"), 3),
        ((200, b"\x00\xff"), 3),
        ((302, ""), 2),
        ((400, "Puzzle inputs differ by user."), 2),
        ((404, "404 Not Found"), 3),
        ((429, "Slow down"), 3),
        ((500, "Oops"), 3),
        ((503, "Oops"), 3),
        ("drop", 3),
        ("cut", 3),
        ("hang", 3),
        ("drip", 3),
    ],
)
def test_a_bad_reply_is_asked_for_once_and_never_kept(user, site, effect, code):
    user.aoc("login", stdin=TOKEN.encode())
    if effect in ("hang", "drip"):
        user.env["AOC_HTTP_TIMEOUT"] = "1"
    site.fail("/input", effect)
    ran = user.aoc("run")
    assert (ran.code, kept(user), site.paths.count("/2024/day/5/input")) == (code, [], 1)
    assert "24 ✓" in ran.out


def test_an_input_of_arrows_and_spaces_is_kept_whole(user, site):
    site.story(2024, 5).input = "<<>^ \n  <v\n"
    user.aoc("run")
    assert user.read("inputs/2024/day05.txt") == "<<>^ \n  <v\n"


def test_nothing_is_requested_for_a_locked_or_nonexistent_day(user, site):
    user.clock.set("2024-12-05T04:59:00")
    assert [user.aoc("run", day).code for day in (5, 26, "2025/13", "2014/1")] == [3, 2, 2, 2]
    assert site.requests == []


def test_requests_are_evenly_paced_across_commands(user, site):
    for day in range(1, 8):
        user.day(name=f"2024/day{day:02}")
        user.aoc("run", day)
    turns = [request.at for request in site.requests]
    assert len(turns) == 8
    assert turns[-1] - turns[0] > 6
    assert all(later > earlier for earlier, later in pairwise(turns))


def test_the_user_agent_names_us_and_any_contact(user, site):
    def agent():
        user.aoc("login", stdin=TOKEN.encode())
        return site.requests[-1].headers["User-Agent"]

    assert agent() == f"aoc-runner/{aoc.__version__}"
    user.write("pyproject.toml", '[tool.aoc]\ncontact = "from settings"')
    assert agent().endswith(" (from settings)")
    user.env["AOC_CONTACT"] = "zoë\r\nX: y"
    assert agent().endswith(r" (zo\xeb X: y)")


@pytest.mark.parametrize("name", ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"])
def test_the_proxy_is_honoured_in_either_case(user, site, name):
    # On the pool alone first: if this were broken, the run below would look for the real site.
    assert make_pool({name: site.url}, {}).proxy.url == site.url
    del user.env["https_proxy"]
    user.env[name] = site.url
    assert "6000" in user.aoc("run").out


def test_no_proxy_is_honoured():
    assert (
        make_pool({"https_proxy": DEAD_PROXY, "NO_PROXY": "a.b, .adventofcode.com"}, {}).proxy
        is None
    )
    assert make_pool({"https_proxy": DEAD_PROXY, "no_proxy": "ofcode.com"}, {}).proxy is not None


def test_a_proxy_may_have_a_login_and_no_scheme(user, site):
    user.env["https_proxy"] = site.url.replace("http://", "me:p%40ss@")
    assert "6000" in user.finish(user.start("run")).out
    assert site.proxy_logins[0] == "Basic " + base64.b64encode(b"me:p@ss").decode()


def test_a_proxy_of_another_kind_is_reported(user, site):
    user.env["https_proxy"] = "socks5://me:secret@127.0.0.1:9"
    ran = user.aoc("run")
    assert ran.code == 2
    assert "https_proxy does not name an http proxy" in ran.err.lower()
    assert "secret" not in ran.text


def test_a_dead_site_is_not_now(user, site):
    user.env["https_proxy"] = DEAD_PROXY
    ran = user.aoc("run")
    assert ran.code == 3
    assert "Cannot reach adventofcode.com" in ran.err


def test_an_untrusted_certificate_gets_no_token(user, site):
    del user.env["SSL_CERT_FILE"]
    ran = user.aoc("run")
    assert (ran.code, site.requests) == (3, [])
    assert "certificate" in ran.err
    assert "the system's trust store, or set SSL_CERT_FILE" in ran.text
    assert "proxy" not in ran.err


@pytest.mark.skipif(is_wine(), reason="Wine's own check of certificates is not to be trusted")
@pytest.mark.parametrize(
    "environment", [{}, {"https_proxy": DEAD_PROXY}, {"SSL_CERT_FILE": "gone"}]
)
def test_the_systems_trust_store_is_used(environment):
    context = make_pool(environment, {}).connection_pool_kw["ssl_context"]
    assert (type(context), context.check_hostname) == (truststore.SSLContext, True)


@pytest.mark.parametrize("name", ["missing.pem", "days/y2024/day05.py"])
def test_a_certificate_file_that_holds_none_is_named(user, site, name):
    user.env["SSL_CERT_FILE"] = name
    ran = user.aoc("run")
    assert (ran.code, site.requests) == (3, [])
    assert "SSL_CERT_FILE names no certificates" in ran.text


def test_ctrl_c_is_heard_during_a_request(user, site):
    heard, order = threading.Event(), []

    def interrupt_and_stall():
        _thread.interrupt_main()  # like Ctrl-C on Windows, this wakes no blocked thread
        heard.wait(5)
        order.append("replied")

    site.fail("/2024", interrupt_and_stall)
    with pytest.raises(KeyboardInterrupt):
        Client(user.env, None).get("/2024", None)
    assert order == []
    heard.set()


@pytest.mark.parametrize(
    "saved",
    [
        f"session={TOKEN}".encode(),
        f"  {TOKEN} \r\n\r\n".encode(),
        f"{TOKEN}\r\n".encode("utf-16"),
        f"{TOKEN} my github account".encode("utf-8-sig"),
        f'Cookie: _ga=1; session="{TOKEN}"; other=2'.encode(),
    ],
)
def test_a_token_is_accepted_however_it_was_saved(user, saved):
    user.write(user.aocd / "token", saved)
    assert "6000" in user.aoc("run").out


def test_an_empty_token_is_no_token(user):
    user.env["AOC_SESSION"] = " "
    user.write(user.aocd / "token", "")
    assert (user.aoc("run").code, user.site.requests) == (0, [])


@pytest.mark.parametrize("token", ["abcdef" * 8, "not-hex" * 8])
def test_a_refused_token_is_reported_with_where_it_came_from(user, token, caplog):
    caplog.set_level(logging.DEBUG)
    user.write(user.aocd / "token", token)
    from_file = user.aoc("run")
    user.env["AOC_SESSION"] = token
    from_variable = user.aoc("run")
    assert (from_file.code, from_variable.code) == (2, 2)
    assert str(user.aocd / "token") in from_file.err
    assert "from AOC_SESSION" in from_variable.err
    assert token not in from_file.text + from_variable.text


def test_the_token_reaches_no_log(user):
    user.env["AOC_SESSION"] = "abcdef" * 8
    *start, launch, _ = user.command("run")
    noisy = f"import logging; logging.basicConfig(level=0)\n{launch}"
    ran = user.finish(user.spawn([*start, noisy, "run"]))
    assert "DEBUG" in ran.err
    assert "abcdef" not in ran.text


@pytest.mark.parametrize("reply", [(503, ""), (500, ""), (200, "<html>A captive portal</html>")])
def test_an_outage_is_not_taken_for_a_dead_token(user, site, reply):
    site.fail("/settings", reply)
    assert user.aoc("run").code == 3


def test_a_token_that_expired_after_it_was_remembered(user, site):
    user.write(user.aocd / "token2id.json", json.dumps({TOKEN: "github.tester.4242"}))
    site.users.clear()
    ran = user.aoc("run")
    assert (ran.code, site.paths) == (2, ["/2024/day/5/input"])


def test_the_token_is_written_to_no_file(user, site):
    user.aoc("submit")
    files = [path for path in user.home.rglob("*") if path.is_file()]
    assert user.aocd / AOCD_INPUT in files
    assert not [path for path in files if TOKEN.encode() in path.read_bytes()]
    if sys.platform != "win32":
        assert stat.S_IMODE(user.aocd.stat().st_mode) == 0o700
