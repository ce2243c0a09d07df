"""`aoc new` and `aoc read`."""

import ast
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aoc.core.case import Case, CaseKind
from aoc.core.puzzle import Puzzle
from aoc.core.text import normalise
from aoc.examples.editor import BLANK, write_examples
from aoc.workspace.examples import read_examples
from support.user import SOLUTION

MODULE, EXAMPLES, INPUT = "days/y2024/day05.py", "days/y2024/day05.toml", "inputs/2024/day05.txt"
GUESSED = {"input": "2\n3\n4\n", "part1": 9, "guessed": True}


def examples(user, name=EXAMPLES):
    return tomllib.loads(user.read(name))["example"]


def test_new_makes_a_workspace_with_a_day_that_runs(user, site):
    user.leave_workspace()
    user.root = user.cwd
    ran = user.aoc("new", "2024/5")
    assert ran.code == 0
    assert "guessed part 1 = 9 for: 2 3 4" in ran.text
    assert examples(user) == [GUESSED]
    assert user.read(INPUT) == "10\n20\n30\n"
    run = user.aoc("run")
    assert (run.code, run.out.splitlines()[0]) == (0, "2024 day 5: Parcel Scale")


def test_with_no_token_it_writes_blanks_and_fills_them_in_later(user):
    ran = user.aoc("new", "2024/5")
    assert (ran.code, user.site.requests, user.read(EXAMPLES)) == (0, [], BLANK)
    assert user.aoc("run").code == 0
    user.write(MODULE, "# mine")
    assert user.log_in().aoc("new", 5).code == 0
    assert (user.read(MODULE), examples(user)) == ("# mine", [GUESSED])
    assert user.read(INPUT)


def test_it_never_overwrites(user, site):
    mine = {MODULE: "# mine", EXAMPLES: '[[example]]\ninput = "1"\npart1 = 1', INPUT: "mine"}
    for name, content in mine.items():
        user.write(name, content)
    assert user.aoc("new", 5).out.count("kept") == 3
    assert {name: user.read(name) for name in mine} == mine


def test_it_points_out_a_misnamed_solution(user):
    user.write("days/y2024/day5.py", SOLUTION)
    assert "rename it to days/y2024/day05.py" in user.aoc("new", 5).text


def test_outside_a_workspace_it_says_when_the_year_is_not_the_latest(user):
    user.leave_workspace()
    assert "This starts 2023. For the latest event: `aoc new 2025/7`." in user.aoc("new", 7).err


def test_the_workspaces_template_is_used(user, site):
    user.write("days/template.py", '"""Day ${day}: ${title} (${year})"""\nX = f"{1}$$"\n')
    user.aoc("new", "2024/5")
    assert user.read(MODULE) == '"""Day 5: Parcel Scale (2024)"""\nX = f"{1}$$"\n'


def test_a_title_cannot_become_code(user, site):
    site.story(2024, 5).title = 'Elf\'s """;import os#\\N \x1b[2J'
    user.aoc("new", "2024/5")
    docstring, *rest = ast.parse(user.read(MODULE)).body
    assert docstring.value.value.startswith("Day 5: Elf's ")
    assert [node.name for node in rest] == ["parse", "part1", "part2"]


def test_the_last_day_has_no_second_part(user, site):
    user.aoc("new", "2025/12")
    assert "part2" not in user.read("days/y2025/day12.py")


def test_a_puzzle_that_the_reference_knows_gets_its_example_and_params(user, site):
    # The reference has fixed positions, where our own guess would take the second block.
    site.story(2025, 8).part_one = (
        "<pre><code>first\n</code></pre><p>For example:</p><pre><code>second\n</code></pre>"
        + "<p><code>40</code></p>" * 30
    )
    user.aoc("new", "2025/8")
    [example] = examples(user, "days/y2025/day08.toml")
    assert (example["input"], example["params"]) == ("first\n", {"n_pairs": 10})


def test_a_locked_day_gives_the_time_left_and_writes_nothing(user, site):
    user.clock.set("2026-12-01T03:29:29.5")
    ran = user.aoc("new", "2026/1")
    assert (ran.code, site.requests, list(user.root.rglob("*.*"))) == (3, [], [])
    assert "unlocks in 1h 30m" in ran.err


def test_no_day_means_todays_whatever_the_default_year_or_time_zone(user, site):
    user.env |= {"AOC_YEAR": "2019", "TZ": "Pacific/Kiritimati"}
    assert user.aoc("new").code == 3
    user.clock.set("2026-12-03T04:00:00")
    assert user.finish(user.start("new")).out.startswith("2026 day 2")


def test_wait_checks_the_token_first_and_asks_for_nothing_early(user, site):
    user.env["AOC_YEAR"] = "2019"
    user.clock.set("2026-12-03T04:59:30")
    ran = user.aoc("new", "--wait")
    assert ran.code == 0
    assert "2026 day 2 is open already" in ran.err
    assert site.paths == ["/settings", "/2026/day/3", "/2026/day/3/input"]
    unlock = Puzzle(2026, 3).unlock
    assert site.requests[0].at < unlock <= site.requests[1].at


def test_wait_with_a_bad_token_stops_at_once(user):
    user.clock.set("2026-12-03T04:00:00")
    assert user.aoc("new", "--wait").code == 2
    user.env["AOC_SESSION"] = "beef"
    assert user.aoc("new", "--wait").code == 2
    assert user.clock.now() < Puzzle(2026, 3).unlock


def test_the_countdown_is_right_after_a_laptops_sleep(user, site, terminal):
    user.clock.set("2026-12-02T20:00:00")
    screen = terminal("new", "--wait", skips_sleep=False)
    screen.wait_for("2026 day 3 unlocks in 8h 59m")
    user.clock.set("2026-12-03T05:00:00")
    assert screen.wait_for_exit() == 0
    assert "unlocks in" not in screen.text


def test_wait_retries_an_early_clock_and_a_slow_site(user, site):
    user.clock.set("2026-12-01T04:59:50")
    site.lag = 5
    site.fail("/input", (503, ""))
    assert user.aoc("new", "--wait").code == 0
    assert user.read("inputs/2026/day01.txt")
    assert len(site.requests) <= 6


def test_wait_gives_up_after_a_few_tries_and_still_writes_the_module(user, site):
    user.clock.set("2026-12-01T04:59:50")
    site.fail("/day/", (503, ""), times=99)
    assert (user.aoc("new", "--wait").code, len(site.requests)) == (3, 7)
    assert "def part1" in user.read("days/y2026/day01.py")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_part_2s_example_joins_part_1s_around_the_users_edits(user, site, encoding):
    user.aoc("new", "2024/5")
    user.write(MODULE, SOLUTION)
    edited = (
        f'# top\n{user.read(EXAMPLES)}\n# mine\n[[example]]\ninput  =  "5"  # five\npart1 = 5\n'
    )
    path = user.write(EXAMPLES, edited.replace("\n", "\r\n").encode(encoding))
    assert "part 2's example (answer 24)" in user.aoc("submit").text
    text = path.read_bytes().decode(encoding)
    edited = edited.replace("guessed = true", 'guessed = "part2"')
    assert text.replace("part2 = 24\r\n", "") == edited.replace("\n", "\r\n")
    assert [case.expected for case in read_examples(path)] == [{1: "9", 2: "24"}, {1: "5"}]


def test_a_guess_does_not_join_an_example_that_the_user_vouches_for(user, site):
    user.day(examples='[[example]]\ninput = "2\\n3\\n4"\npart1 = 9')
    user.aoc("submit")
    assert examples(user)[1:] == [{"input": "2\n3\n4\n", "part2": 24, "guessed": True}]


def test_a_failing_guess_says_that_it_may_be_the_guess(user, site):
    user.aoc("new", "2024/5")
    user.write(MODULE, "def part1(text): return 1")
    assert "the guess may be what is wrong" in user.aoc("run").text


@given(
    text=st.one_of(st.text(), st.text("'\"\\\n\t a")).map(normalise),
    answer=st.sampled_from(["0", "007", "-3", "a'b", "9" * 30]),
    start=st.sampled_from([BLANK, "", "# only a comment", 'example = [{input = "x", part1 = 1}]']),
)
def test_any_example_is_read_back_as_it_was_written(tmp_path_factory, text, answer, start):
    path = tmp_path_factory.mktemp("examples") / "day01.toml"
    path.write_text(start)
    write_examples(path, [Case(CaseKind.EXAMPLE, "", text, {2: answer}, {"n": 1})])
    assert read_examples(path)[-1][2:6] == (text, {2: answer}, {"n": 1}, {1, 2})


def test_read_gives_markdown_in_a_pipe_and_uses_its_cache(user, site):
    out = user.aoc("read", "2024/5").out
    assert out.startswith("## Day 5: Parcel Scale\n")
    for piece in ("**weighing**", "```\n2\n3\n4\n```", "```\n[weight]\n```", "4 =` **`9`**"):
        assert piece in out
    site.requests.clear()
    assert (user.aoc("read", "2024/5").out, site.requests) == (out, [])
    assert list(user.root.rglob("*.*")) == []


def test_read_follows_the_stars(user, site):
    user.day()
    assert user.aoc("read", "--part", 2).code == 3
    user.aoc("submit")
    site.requests.clear()
    assert "Part Two" in user.aoc("read").out
    assert "Parcel" not in user.aoc("read", "--part", 2).out
    assert site.requests == []


@pytest.mark.parametrize("flags", [["--part", 2], ["--refresh"]])
def test_read_finds_a_star_won_in_the_browser(user, site, flags):
    user.aoc("read", "2024/5")
    site.user.stars[2024, 5] = 1
    assert "Part Two" in user.aoc("read", "2024/5", *flags).out


def test_read_shows_part_1_with_no_token(user):
    assert "Parcel Scale" in user.aoc("read", "2024/5").out
    assert user.aoc("read", "2024/5", "--part", 2).code == 2


def test_read_in_a_terminal_wraps_emphasises_and_obeys_nothing(user, site, terminal):
    site.story(
        2024, 5
    ).part_one += (
        f"<p>{'word ' * 40}[red]x[/red] *y* &lt;b&gt; \x1b[2J</p><pre><code>  ```\n*_#</code></pre>"
    )
    screen = terminal("read", "2024/5", columns=60)
    assert screen.wait_for_exit() == 0
    assert "\x1b[1mweighing" in screen.raw
    assert "\x1b[2J" not in screen.raw
    assert "[red]x[/red] *y* <b>" in " ".join(screen.text.split())
    assert "\n    ```\n  *_#" in screen.text
    assert {"word"} == {
        w for line in screen.text.split("\n") for w in line.split() if w.startswith("wo")
    }


def test_a_long_puzzle_goes_through_the_pager(user, site, terminal):
    site.story(2024, 5).part_one += "<p>more</p>" * 200
    user.env["PAGER"] = "tee paged.txt"
    assert terminal("read", "2024/5").wait_for_exit() == 0
    assert "Parcel Scale" in user.read("paged.txt")
