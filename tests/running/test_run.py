"""`aoc run` on one day: results, output and exit codes."""

import hashlib
import sys

import pytest

from support.user import EXAMPLES, REPOSITORY, SOLUTION

TEXT = "10\n20\n30"
SHA = hashlib.sha256(TEXT.encode()).hexdigest()
ART = ".##..###.\n#..#.#..#\n#..#.###.\n####.#..#\n#..#.#..#\n#..#.###."


def test_a_newcomer_sees_day_4_checked_and_how_to_add_an_input(user):
    for name in ("day04.py", "day04.toml"):
        user.write(f"days/y2023/{name}", (REPOSITORY / "days/y2023" / name).read_bytes())
    ran = user.finish(user.start("run", 4))
    heading, _, example, *advice = ran.out.splitlines()
    assert (ran.code, ran.err, heading) == (0, "", "2023 day 4: Scratchcards")
    assert "13 ✓" in example
    assert "30 ✓" in example
    assert len(advice) == 2
    assert "aoc login" in ran.text
    assert "inputs/2023/day04.txt" in ran.text
    assert user.site.requests == []


def test_json_is_the_contract(user):
    user.day(text=TEXT)
    user.write("inputs/2024/day05.toml", "part1 = 60")
    ran = user.aoc("run", 5, "--json")
    assert (ran.code, ran.json["schema"]) == (0, 1)
    assert ran.rows(
        "year", "day", "variant", "case", "part", "status", "answer", "expected", "error"
    ) == [
        (2024, 5, None, "example 1", 1, "correct", "9", "9", None),
        (2024, 5, None, "example 1", 2, "correct", "24", "24", None),
        (2024, 5, None, "input", 1, "correct", "60", "60", None),
        (2024, 5, None, "input", 2, "unchecked", "6000", None, None),
    ]
    assert all(type(ns) is int and ns > 0 for row in ran.rows("parse_ns", "part_ns") for ns in row)


def test_a_pasted_input_is_kept_out_of_git(user):
    user.day(text=TEXT)
    user.aoc("run")
    assert "*" in user.read("inputs/.gitignore").split()


def test_json_stays_alone_on_standard_output(user):
    user.day("import os\nprint('top')\ndef part1(t):\n    os.write(1, b'raw')\n    return 9")
    ran = user.aoc("run", "--json", "--part", 1)
    assert ran.rows("status") == ["correct"]
    assert "top" in ran.err
    assert "raw" in ran.err


def test_json_is_printed_when_the_command_cannot_start(user):
    ran = user.aoc("run", 9, "--json")
    assert (ran.code, ran.json["results"]) == (2, [])
    assert "not written" in ran.json["errors"][0]


def test_a_failing_example_shows_got_and_expected_and_the_input_still_runs(user):
    user.day(examples=EXAMPLES.replace("24", "25"), text=TEXT)
    ran = user.aoc("run", 5)
    assert ran.code == 1
    assert "example 1, part 2: got 24, expected 25" in ran.text
    assert "6000" in ran.out


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--examples"], [("example 1", 1), ("example 1", 2)]),
        (["--no-examples"], [("input", 1), ("input", 2)]),
        (["--part", 2], [("example 1", 2), ("input", 2)]),
    ],
)
def test_flags_narrow_the_run(user, flags, expected):
    user.day(text=TEXT)
    assert user.aoc("run", 5, "--json", *flags).rows("case", "part") == expected


def test_an_example_runs_only_the_parts_that_it_has_an_answer_for(user):
    user.day(examples='[[example]]\ninput="1"\n[[example]]\ninput="2 2"\npart2="4"')
    assert user.aoc("run", "--json").rows("case", "part", "status") == [
        ("example 1", 1, "unchecked"),
        ("example 1", 2, "unchecked"),
        ("example 2", 2, "correct"),
    ]


def test_an_example_with_no_answer_is_pointed_out(user):
    user.day(examples='[[example]]\ninput = "1"')
    assert "example 1, has no `part1` or `part2` answer" in user.aoc("run").text


def test_an_absent_or_unfinished_part_is_unsolved_and_no_failure(user):
    user.day("def part1(text): pass", text=TEXT)
    ran = user.aoc("run", "--json")
    assert (ran.code, ran.rows("status")) == (0, ["unsolved"] * 4)


def test_the_last_day_has_no_row_for_a_second_part(user):
    user.day("def part1(text): return 1", None, TEXT, "2025/day12")
    assert user.aoc("run", "--json").rows("part") == [1]


def test_params_go_to_the_functions_that_declare_them(user):
    user.day(
        """
        def parse(text, base=10): return int(text, base)
        def part1(n, *, steps=64, seen=None):
            seen.append(1)
            return n * steps + len(seen)
        def part2(n, **rest): return n + len(rest["seen"])
        """,
        '[[example]]\ninput="11"\npart1=19\npart2=3\nparams={base=2, steps=6, seen=[]}',
    )
    assert user.aoc("run", "--json").rows("status") == ["correct", "correct"]


def test_a_failure_points_out_a_parameter_that_nothing_takes(user):
    user.day(
        "def part1(t, steps=64): return steps", '[[example]]\ninput=""\npart1=6\nparams={step=6}'
    )
    assert "parameter `step`" in user.aoc("run").text


@pytest.mark.parametrize("sha", [f'sha256 = "{SHA}"', ""])
def test_accepted_answers_apply_to_their_own_text_and_no_other(user, sha):
    user.day(examples=None, text=TEXT)
    user.write("inputs/2024/day05.toml", f"part1 = 60\npart2 = 7\n{sha}")
    same = user.aoc("run", "--json", "--input", "-", stdin=b"10\r\n20\r\n30\r\n")
    other = user.aoc("run", "--json", "--input", user.write("other.txt", "1\n2"))
    assert (same.code, same.rows("status")) == (1, ["correct", "wrong"])
    assert (other.code, other.rows("status")) == (0, ["unchecked", "unchecked"])


def test_an_edited_input_loses_its_answers_and_says_so(user):
    user.day(examples=None, text="10")
    user.write("inputs/2024/day05.toml", f'part1 = 60\nsha256 = "{SHA}"')
    ran = user.aoc("run")
    assert ran.code == 0
    assert "not the text that the accepted answers belong to" in ran.text


def test_letter_art_is_shown_as_drawn_and_compared_as_letters(user):
    user.day(f"def part1(t): return {ART!r}", '[[example]]\ninput=""\npart1="AB"')
    ran = user.aoc("run")
    assert "AB ✓" in ran.out
    assert "\n".join(f"  {row}" for row in ART.split("\n")) in ran.out


def test_a_value_that_is_no_answer_is_that_parts_error(user):
    user.day("def part1(t): return 13.5\ndef part2(t): return 10**5000", None, TEXT)
    first, second = user.aoc("run", "--json").rows("status", "answer", "error")
    assert first == ("error", None, "part1 returned 13.5 (float), which is not a whole number.")
    assert second == ("unchecked", "1" + "0" * 5000, None)


def test_variants_run_only_when_asked_for(user):
    user.day()
    user.day("def part1(t): return 0", name="2024/day05_zero")
    assert user.aoc("run", "--json", "-p1").rows("variant", "answer") == [(None, "9")]
    assert user.aoc("run", "--json", "-p1", "--variant", "zero").rows("variant", "answer") == [
        ("zero", "0")
    ]
    assert "Did you mean `zero`?" in user.aoc("run", "--variant", "zer").err


def test_markup_and_escape_codes_stay_text(user):
    user.day(
        '"""Day 5: [red]\x1b[2J"""\ndef part1(t): return "[bold]\\x1b[31m"\n'
        'def part2(t): raise ValueError("\\x1b]0;title\\x07")'
    )
    ran = user.aoc("run")
    assert "\x1b" not in ran.out + ran.err
    assert "[bold]\\x1b[31m" in ran.out
    assert "[red]" in ran.out


@pytest.mark.parametrize(("encoding", "unit"), [("cp1252", "µs"), ("ascii", "us")])
def test_narrow_encodings_get_plain_signs(user, encoding, unit):
    user.day(SOLUTION + "\n    print('█')", text=TEXT)
    ran = user.aoc("run", encoding=encoding)
    assert ran.code == 0
    assert "9 ok" in ran.out
    assert unit in ran.out


@pytest.mark.parametrize("no_colour", [False, True])
def test_a_terminal_gets_colour_unless_asked_not_to(user, terminal, no_colour):
    user.day()
    if no_colour:
        user.env["NO_COLOR"] = "1"
    screen = terminal("run")
    assert screen.wait_for_exit() == 0
    assert "9 ✓" in screen.text
    assert ("\x1b[32m" in screen.raw) != no_colour


def test_long_answers_fit_80_columns_uncut(user, terminal):
    user.day("def part1(t): return 10**30\ndef part2(t): return 10**31", None, TEXT)
    screen = terminal("run")
    screen.wait_for_exit()
    assert [line.split()[-1] for line in screen.text.splitlines()[2:]] == [str(10**30), str(10**31)]


def modules_of_a_quick_run(user):
    user.log_in().day(text=TEXT)
    code = (
        # Following a slow part takes more modules, so no part may seem slow on a busy machine.
        "import queue, subprocess, time; time.monotonic = lambda: 1.0\n"
        "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
        "from aoc.launcher import main; main()"
    )
    return user.python("-c", code, "run", 5).out.splitlines()[-1].split()


def test_a_run_with_its_input_on_disk_imports_nothing_slow(user):
    names = {name.partition(".")[0] for name in modules_of_a_quick_run(user)}
    assert "tomllib" in names
    assert not names & {"typer", "aocd", "pytest", "rich", "bs4", "urllib3", "psutil", "pydantic"}


def test_a_plain_run_imports_at_most_65_modules_and_none_for_other_peoples_scripts(user):
    ours = [name for name in modules_of_a_quick_run(user) if name.partition(".")[0] == "aoc"]
    assert "aoc.engine.day" in ours
    assert len(ours) <= 65
    assert not [name for name in ours if "compat" in name]


def test_the_tool_itself_can_be_profiled(user):
    user.day(text=TEXT)
    assert user.python("-m", "cProfile", "-o", "out.prof", "-m", "aoc", "run", 5).code == 0
    assert (user.root / "out.prof").stat().st_size


def test_profile_names_the_users_functions_only(user):
    user.day(
        """
        import fractions
        def costly(n): return sum(fractions.Fraction(1, k) for k in range(1, n))
        def part1(text): return int(costly(300))
        """,
        None,
        TEXT,
    )
    ran = user.aoc("run", "--profile", "--json")
    functions = {row["function"]: row for row in ran.json["profile"]}
    assert functions.keys() == {"part1", "costly", "costly.<genexpr>"}
    assert functions["costly"]["calls"] == 1
    assert "days/y2024/day05.py:3" in ran.text
    assert "fractions.py" not in ran.text


@pytest.mark.skipif(sys.platform == "win32", reason="other file names")
def test_a_workspaces_own_modules_do_not_hide_the_standard_library(user):
    user.day("import random, queue\ndef part1(t): return random.choice([9])")
    for name in ("random", "queue", "typer"):
        user.write(f"{name}.py", "raise SystemExit('hidden')")
    assert "9 ✓" in user.python("-m", "aoc", "run").out
    user.write("aoc.py", "raise SystemExit('hidden')")
    assert "9 ✓" in user.aoc("run").out
