"""`aoc submit` against the stand-in."""

import json
import sys
import threading

import pytest
from filelock import FileLock

from aoc.workspace.examples import read_examples
from support import pages
from support.standin import TOKEN
from support.standin import User as Player
from support.user import EXAMPLES, SOLUTION, eventually

DAY = (2024, 5)
LEDGER = "aoc-runner/accounts/4242/ledger.json"
ART = ".##..###.\n#..#.#..#\n#..#.###.\n####.#..#\n#..#.#..#\n#..#.###."


@pytest.fixture(autouse=True)
def _a_day(user, site):
    user.day()


def verdicts(user):
    rows = json.loads((user.aocd / LEDGER).read_text())["guesses"]
    return [(row["answer"], row["verdict"]) for row in rows]


def guess(user, answer, *flags):
    return user.aoc("submit", "--answer", answer, *flags)


def reply(text):
    return 200, pages.reply(text, Player())


def test_both_stars_and_then_nothing_left(user, site):
    first, second, third = (user.aoc("submit") for _ in range(3))
    assert [ran.code for ran in (first, second, third)] == [0, 0, 0]
    assert first.out == "★ 2024 day 5, part 1: 60 is right!\n"
    assert "nothing left to send" in third.out
    assert site.guesses == [(1, "60"), (2, "6000")]
    site.requests.clear()
    assert user.aoc("run", "--json").rows("status") == ["correct"] * 4
    assert site.requests == []


def test_json(user):
    assert guess(user, 99, "--json").json == {
        "schema": 1,
        "year": 2024,
        "day": 5,
        "part": 1,
        "answer": "99",
        "status": "too_high",
        "sent": True,
        "wait_seconds": 60,
        "message": "99 is too high. Wait 1m 00s.",
        "notes": [],
        "errors": [],
    }


def test_json_lists_the_notes_from_before_and_after_the_verdict(user):
    user.day(examples="")
    ran = user.aoc("submit", "--json")
    before, after = ran.json["notes"]
    assert ("has no example" in before, "Guessed part 2's example" in after) == (True, True)
    assert ran.err.index(before) < ran.err.index("60 is right") < ran.err.index(after)


def test_an_answer_by_hand_needs_no_module(user, site):
    assert user.aoc("submit", "2019/3", "--answer", " 60 ").code == 0
    assert 'part1 = "60"' in user.read("inputs/2019/day03.toml")


def test_no_other_command_submits(user, site):
    for command in ("run", "fetch", "read", "status", "new"):
        user.aoc(command, *([] if command == "status" else [5]))
    assert site.requests
    assert site.guesses == []


def test_a_failing_example_holds_the_answer_back_unless_forced(user, site):
    user.day(examples=EXAMPLES.replace("part1 = 9", "part1 = 8"))
    held = user.aoc("submit")
    assert (held.code, site.guesses) == (1, [])
    assert "got 9, expected 8" in held.text
    assert user.aoc("submit", "--force").code == 0


def test_only_the_due_parts_examples_count(user, site):
    user.day(examples=EXAMPLES.replace("24", "25"))
    assert user.aoc("submit").code == 0


def test_a_day_with_no_examples_is_sent_with_a_note(user, site):
    user.day(examples="")
    ran = user.aoc("submit")
    assert ran.code == 0
    assert "no example" in ran.out


def test_broken_examples_are_not_taken_for_none(user, site):
    user.day(examples="[[example]\n")
    assert (user.aoc("submit", "--force").code, site.guesses) == (2, [])


def test_part_1s_answer_for_part_2_is_held_back_unless_forced(user, site):
    site.story(*DAY).answers = ("60", "60")
    assert [guess(user, 60).code, guess(user, 60).code, guess(user, 60, "--force").code] == [
        0,
        1,
        0,
    ]
    assert site.guesses == [(1, "60"), (2, "60")]


def test_an_edited_input_is_held_back_even_when_forced(user, site):
    user.day(text="10\n20")
    ran = user.aoc("submit", "--force")
    assert (ran.code, site.guesses, user.read("inputs/2024/day05.txt")) == (1, [], "10\n20")
    assert "--refresh" in ran.out


def test_a_pasted_input_with_other_line_ends_is_the_real_one(user, site):
    user.day(text="10\r\n20\r\n30\r\n".encode("utf-16"))
    assert user.aoc("submit").code == 0


@pytest.mark.parametrize(
    "value", ["None", "''", "' '", "13.5", "'13.5'", "'None'", "True", "'##\\n##'", "1/0", "'a\\0'"]
)
def test_what_is_no_answer_is_held_back_even_when_forced(user, site, value):
    user.day(f"def part1(text): return {value}", "")
    assert (user.aoc("submit", "--force").code, site.guesses) == (1, [])


@pytest.mark.parametrize("value", ["", "13.5", "None", "1e+16"])
def test_what_is_no_answer_is_not_sent_by_hand(user, site, value):
    assert (guess(user, value, "--force").code, site.guesses) == (1, [])


def test_a_module_that_does_not_load_is_held_back(user, site):
    user.day("def part1(:")
    ran = user.aoc("submit", "--force")
    assert (ran.code, site.guesses) == (1, [])
    assert "SyntaxError" in ran.out


def test_letter_art_is_sent_as_letters_and_zero_as_zero(user, site):
    site.story(*DAY).answers = ("AB", "0")
    user.day(f"def part1(t): return {ART!r}\ndef part2(t): return 0")
    (user.root / "days/y2024/day05.toml").unlink()
    assert [user.aoc("submit").code, user.aoc("submit").code] == [0, 0]
    assert site.guesses == [(1, "AB"), (2, "0")]


def test_rejected_guesses_and_bounds_hold_even_when_forced(user, site):
    for value in (1, 100, 20):
        assert guess(user, value, "--wait").code == 1
    user.clock.advance(3600)
    for value in (1, 100, "0100", 101, 20, 19, -5, "abc"):
        assert guess(user, value, "--force").code == 1
    assert len(site.guesses) == 3
    assert "between 20 and 99" in guess(user, 99).out


def test_aocds_guesses_count_under_an_earlier_name_too(user, site):
    def row(value, hint, when="2024-12-05 00:10:00.5-05:00", part="a"):
        message = f"That's not the right answer{hint}.  Please wait one minute before trying again."
        return {"part": part, "value": value, "when": when, "message": message}

    rows = [row("70", "; your answer is too high"), row("abc", "; your answer is too high")]
    rows += [row("7", ""), row("60", "", part="b")]
    user.write(user.aocd / "github.oldname.4242/2024_05_post.json", json.dumps(rows))
    just_now = [row("8", "", "2026-06-01 08:00:00-04:00")]
    user.write(user.aocd / "github.tester.4242/2019_01_post.json", json.dumps(just_now))
    assert [guess(user, value).code for value in (70, 71, 7, 60)] == [1, 1, 1, 3]
    assert site.guesses == []
    assert guess(user, 60, "--wait").code == 0


def test_aocds_damaged_record_is_mentioned_and_stops_nothing(user, site):
    user.write(user.aocd / "github.tester.4242/2024_05_post.json", '[{"part"')
    ran = user.aoc("submit")
    assert ran.code == 0
    assert "cannot be read" in ran.out


def test_a_cooldown_shows_the_time_left_or_is_sat_out(user, site):
    site.user.wrong_guesses = 4
    assert "Wait 5m 00s" in guess(user, 99).out
    user.clock.advance(100)
    held = user.aoc("submit", "--force")
    assert (held.code, len(site.guesses)) == (3, 1)
    assert "3m " in held.out
    assert user.aoc("submit", "--wait").code == 0
    assert site.guesses == [(1, "99"), (1, "60")]


def test_a_reply_that_names_no_wait_starts_no_cooldown(user, site):
    site.fail("POST", reply("That's not the right answer."))
    assert [guess(user, 5).code, guess(user, 60).code] == [1, 0]


def test_someone_elses_answer_is_wrong(user, site):
    site.fail(
        "POST",
        reply("That's not the right answer.  Curiously, it's the right answer for someone else."),
    )
    ran = guess(user, 5)
    assert (ran.code, verdicts(user)) == (1, [("5", "wrong")])
    assert "someone else" in ran.out


def test_too_recently_is_no_verdict(user, site):
    site.user.free_at = user.clock.now() + 136
    assert [guess(user, 60).code, guess(user, 60).code] == [3, 3]
    assert len(site.guesses) == 1
    assert guess(user, 60, "--wait").code == 0


def test_wait_sends_again_after_too_recently_but_not_for_ever(user, site):
    site.fail("POST", reply(pages.too_soon(16)), times=99)
    assert (guess(user, 60, "--wait").code, len(site.guesses)) == (3, 3)


@pytest.mark.parametrize(
    ("effect", "code"),
    [
        (reply(f"New! \x1b[2J {TOKEN}"), 3),
        ((200, "?"), 3),
        (reply(pages.EMPTY), 1),
        (reply(pages.WRONG_LEVEL), 3),
    ],
)
def test_a_reply_that_is_no_verdict_blocks_nothing(user, site, effect, code):
    site.fail("POST", effect)
    ran = guess(user, 60)
    assert ran.code == code
    assert "\x1b" not in ran.out
    assert guess(user, 60).code == 0


@pytest.mark.parametrize("effect", ["drop", "cut", (500, ""), (503, ""), (200, "?")])
def test_the_page_tells_that_a_lost_reply_won_the_star(user, site, effect):
    site.fail("POST", effect, processed=True)
    assert (user.aoc("submit").code, site.guesses) == (0, [(1, "60")])
    assert verdicts(user) == [("60", "right")]
    assert user.aoc("submit").code == 0


@pytest.mark.parametrize("effect", ["drop", (502, ""), (429, "")])
def test_a_lost_reply_that_won_nothing_is_unknown_and_may_be_sent_again(user, site, effect):
    site.fail("POST", effect)
    lost = user.aoc("submit", "--wait")
    assert (lost.code, len(site.guesses)) == (3, 1)
    assert "unknown" in lost.out
    assert (user.aoc("submit").code, len(site.guesses)) == (3, 1)
    user.clock.advance(60)
    assert (user.aoc("submit").code, len(site.guesses)) == (0, 2)
    assert "6000 is right" in user.aoc("submit").out


@pytest.mark.parametrize(("effect", "code"), [((302, ""), 2), ((400, ""), 2), ((404, ""), 3)])
def test_a_guess_that_was_not_judged_leaves_no_trace(user, site, effect, code):
    site.fail("POST", effect)
    assert (user.aoc("submit").code, len(site.guesses), verdicts(user)) == (code, 1, [])


@pytest.mark.parametrize("won", [True, False])
def test_after_a_kill_the_page_settles_the_recorded_guess(user, site, won):
    site.fail("POST", "hang", processed=won)
    child = user.start("submit")
    eventually(lambda: site.guesses and site.user.stars.get(DAY, 0) == won)
    child.kill()
    child.wait()
    assert verdicts(user) == [("60", "pending")]
    again = user.aoc("submit")
    assert (again.code, len(site.guesses)) == (0 if won else 3, 1)
    assert verdicts(user) == [("60", "right" if won else "unknown")]
    assert ("was right" if won else "unknown") in again.out


@pytest.mark.parametrize("flags", [[], ["--answer", 99]])
def test_two_submits_at_once_send_one_guess(user, site, flags):
    user.aoc("fetch")
    # Each waits in its solution, or at the site, until the other is under way too.
    user.day(
        SOLUTION
        + """
    import os, time
    if os.environ["AOC_CASE"] == "input":
        open(f"ready{os.getpid()}", "w").close()
        while sum(name.startswith("ready") for name in os.listdir()) < 2: time.sleep(0.01)
    """
    )
    site.fail("POST", lambda: threading.Event().wait(0.5) or None, processed=True)
    children = [user.start("submit", *flags) for _ in range(2)]
    codes = [user.finish(child).code for child in children]
    assert (len(site.guesses), codes) == (1, [1, 1] if flags else [0, 0])


@pytest.mark.parametrize(
    "content",
    [
        '{"version": 1, "guesses": [{"ye',
        "",
        "[]",
        '{"version": 1, "guesses": [{}]}',
        '{"version": 2}',
    ],
)
def test_a_damaged_ledger_is_reported_and_kept(user, site, content):
    path = user.write(user.aocd / LEDGER, content)
    ran = user.aoc("submit")
    assert (ran.code, site.guesses, path.read_text()) == (2, [], content)
    assert "ledger.json" in ran.err


def test_each_account_has_its_own_ledger(user, site):
    guess(user, 99)
    site.users["beef"] = Player(7, "other")
    user.env["AOC_SESSION"] = "beef"
    guess(user, 99)
    assert site.guesses == [(1, "99"), (1, "99")]


def test_a_part_solved_in_the_browser_is_learnt_and_the_next_one_sent(user, site):
    site.user.stars[DAY] = 1
    assert (user.aoc("submit").code, site.guesses) == (0, [(2, "6000")])
    assert user.aoc("run", "--json", "--no-examples").rows("expected") == ["60", "6000"]


def test_a_part_solved_in_the_browser_at_the_last_moment(user, site):
    site.fail("GET /2024/day/5$", lambda: site.user.stars.update({DAY: 1}), processed=True)
    ran = user.aoc("submit", "--json")
    assert (ran.code, site.guesses) == (0, [(1, "60")])
    assert (ran.json["status"], ran.json["sent"]) == ("done", True)
    assert "60" in user.read("inputs/2024/day05.toml")


def test_a_part_that_is_not_due_is_not_sent(user, site):
    assert user.aoc("submit", "--part", 2).code == 1
    site.user.stars[DAY] = 1
    assert (user.aoc("submit", "--part", 1).code, site.guesses) == (0, [])


@pytest.mark.parametrize(("year", "last"), [(2024, 25), (2025, 12)])
def test_the_last_star_is_claimed_only_when_asked_for(user, site, year, last):
    user.day(name=f"{year}/day{last}")
    day = f"{year}/{last}"
    assert [user.aoc("submit", day).code, user.aoc("submit", day, "--part", 2).code] == [0, 1]
    site.user.stars |= {(year, earlier): 2 for earlier in range(1, last)}
    assert "--part 2" in user.aoc("submit", day).out
    assert site.guesses == [(1, "60")]
    assert user.aoc("submit", day, "--part", 2).code == 0
    assert site.guesses == [(1, "60"), (2, "0")]
    assert "part2" not in user.read(f"inputs/{year}/day{last}.toml")
    assert "nothing left" in user.aoc("submit", day, "--part", 2).out


def test_an_unwritten_day_is_never_solved_for_its_owner(user, site):
    assert (user.aoc("submit", "2023/4").code, site.guesses) == (2, [])


def test_no_token_an_expired_one_and_a_locked_day(user, site):
    user.aoc("fetch")
    assert user.aoc("submit", "2030/1", "--answer", 1).code == 3
    site.users.clear()
    assert user.aoc("submit").code == 2
    del user.env["AOC_SESSION"]
    ran = user.aoc("submit")
    assert (ran.code, site.guesses) == (2, [])
    assert "aoc login" in ran.err


def test_the_verdict_is_told_even_if_the_answer_cannot_be_stored(user, site):
    user.write("inputs/2024/day05.toml", "broken [")
    ran = user.aoc("submit")
    assert (ran.code, user.read("inputs/2024/day05.toml")) == (0, "broken [")
    assert "60 is right" in ran.out
    assert "not stored" in ran.out


@pytest.mark.skipif(sys.platform == "win32", reason="closes a POSIX pipe")
def test_a_closed_pipe_loses_no_verdict(user, site):
    child = user.start("submit")
    child.stdout.close()
    assert (child.wait(), child.stderr.read()) == (0, "")
    child.stdout = None
    assert "60" in user.read("inputs/2024/day05.toml")


def test_trying_again_after_an_unseen_win_does_not_send_the_next_part(user, site):
    site.fail("POST", lambda: site.fail("GET", "drop") or (503, ""), processed=True)
    assert [user.aoc("submit").code, user.aoc("submit").code] == [3, 0]
    assert site.guesses == [(1, "60")]


def test_a_star_won_in_the_browser_brings_part_2s_example_before_part_2_is_sent(user, site):
    site.user.stars[DAY] = 1
    user.day(SOLUTION.replace("math.prod", "len"), EXAMPLES.replace("part2 = 24", ""))
    ran = user.aoc("submit")
    assert (ran.code, site.guesses) == (1, [])
    assert "got 3, expected 24" in ran.text


def test_misnamed_examples_are_not_taken_for_none(user, site):
    (user.root / "days/y2024/day05.toml").rename(user.root / "days/y2024/day5.toml")
    ran = user.aoc("submit")
    assert (ran.code, site.guesses) == (1, [])
    assert ran.text.count("rename it") == 1


def test_misnamed_examples_are_named_once_with_force(user, site):
    (user.root / "days/y2024/day05.toml").rename(user.root / "days/y2024/day5.toml")
    ran = user.aoc("submit", "--force")
    assert (ran.code, ran.text.count("rename it")) == (0, 1)


def test_answers_for_a_text_that_is_gone_make_way_and_are_kept(user, site):
    old = 'part1 = "60"\npart2 = "2"\nsha256 = "another"\n'
    user.write("inputs/2024/day05.toml", old)
    assert user.aoc("submit").code == 0
    assert user.aoc("run", "--json", "--no-examples").rows("expected") == ["60", None]
    assert user.read("inputs/2024/day05.toml.1.bak") == old


def test_a_day_that_only_seems_the_last_gets_no_claim(user, site):
    user.write("pyproject.toml", "[tool.aoc]\nevent_days = { 2024 = 5 }")
    site.user.stars[DAY] = 1
    assert (user.aoc("submit", "--part", 2).code, site.guesses) == (1, [])


def test_a_ledger_that_is_held_or_unreadable_is_not_called_damaged(user, site, monkeypatch):
    monkeypatch.setattr("aoc.core.files._LOCK_TIMEOUT", 0)
    with FileLock(user.aocd / f"{LEDGER}.lock"):
        held = user.aoc("submit")
    (user.aocd / LEDGER).mkdir()
    unreadable = user.aoc("submit")
    assert (held.code, unreadable.code, site.guesses) == (3, 2, [])
    assert "Another aoc" in held.err
    assert "Cannot read" in unreadable.err


def test_outside_a_workspace_a_person_is_asked_before_a_plugins_answer_is_sent(
    user, site, terminal
):
    user.leave_workspace()
    site.story(2023, 4).input = "Card 1: 1 | 2\n"
    assert user.aoc("submit").code == 2
    for reply, guesses in [("\n", []), ("y\n", [(1, "0")])]:
        screen = terminal("submit", 4)
        screen.wait_for("Submit its answer?")
        screen.press(reply)
        assert (screen.wait_for_exit(), site.guesses) == (1, guesses)


def test_ctrl_c_says_that_the_guess_may_have_left(user, site, terminal):
    site.fail("POST", "hang")
    screen = terminal("submit")
    eventually(lambda: site.guesses)
    screen.press("\x03")
    assert screen.wait_for_exit() == 130
    assert "60 may have been sent" in screen.text


def test_a_star_confirms_the_guessed_examples_that_its_code_passes(user, site):
    entry = '[[example]]\ninput = "{}"\n{}\nguessed = true\n'
    rows = [("1 2", "part1 = 3"), ("1 3", "part1 = 5"), ("2 5", "part1 = 7\npart2 = 10")]
    user.day(examples="".join(entry.format(*row) for row in rows))

    def guessed():
        return [sorted(each.guessed) for each in read_examples(user.root / "days/y2024/day05.toml")]

    user.aoc("submit", "--force")
    assert guessed() == [[], [1, 2], [2]]
    assert "confirms part 2 of example 3." in user.aoc("submit").text
    assert guessed() == [[], [1, 2], []]
