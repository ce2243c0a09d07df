"""Reading a script's answers from its output."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aoc.compat.stdout.reader import Printout, Rule, read_answers, source_text
from aoc.compat.stdout.values import commas_in, plain_text

UNCLEAR = "?"
HI = "#..#..###\n#..#...#.\n####...#.\n#..#...#.\n#..#...#.\n#..#..###\n"
CHATTER = "".join(f"step {n} at ({n}, {n + 1})\n{n} {n}\n" for n in range(15_000))


def readings_of(output, parts=(1, 2), patterns=None, source=""):
    rules = {part: Rule(pattern) for part, pattern in (patterns or {}).items()}
    return read_answers(Printout(plain_text(output), "", commas_in(source, "")), parts, rules)


def read(output, parts=(1, 2), patterns=None, source=""):
    readings = readings_of(output, parts, patterns, source).values()
    return [each.answer.text if each.answer else each.unclear and UNCLEAR for each in readings]


@pytest.mark.parametrize(
    "output",
    [
        "Part 1: 41\nPart 2: 907",
        "Part 2: 907\r\nPart 1: 41\r\n",
        "part_one = 41\npart_two = 907",
        "PART A 41\nPART B 907",
        "Part I - 41\nPart II - 907",
        "Part 1: 41, Part 2: 907",
        "p1=41 p2=907",
        "Part 1: 41 (test: 7)\nPart 2: 907\nPart 2: 8 (example)",
        "Part 1: How many after 80 days?\n41\nPart 2: And after 256?\n907",
        "answer_a: 41\nanswer_b: 907",
        "Solution 1: 41\nSolution 2: 907",
        "1: 41\n2: 907",
        "Day 12.1: 41\nDay 12.2: 907",
        "First star: 41\nSecond star: 907",
        "2024 day 5 part 1: 41\n2024 day 5 part 2: 907",
        "The answer to part 1 is 41.\nThe answer to part 2 is 907!",
        "Part 1: there are 41 lamps\nPart 2: the 3 brightest give: 907",
        "Part 1: 41 (0.3 ms)\nPart 2: 907 in 12ms",
        "Part 1: 41\nPart 1 took 3 ms\nPart 2: 907\nPart 2 time: 0.52",
        "Part 1: 41 [1.2s]\nPart 2: 907.0\nTotal time: 3",
        "\x1b[32mPart 1:\x1b[0m \x1b[1m41\x1b[0m ⭐\nPart 2: 907 ✅",
        "Part 1: 7\nPart 2: 8\nPart 1: 41\nPart 2: 907",
        "Part 1: 41\nPart 1 (example): 7\nPart 2: 907\nTest part 2: 8",
        "--- Part 1 ---\n41\n--- Part 2 ---\nThe lamps give 907",
        "{'part1': 41, 'part2': 907}",
        CHATTER + "Part 1: 41\n" + CHATTER + "Part 2: 907",
    ],
    ids=lambda output: ascii(output[-40:]),
)
def test_labels(output):
    assert read(output) == ["41", "907"]
    assert readings_of(output)[1].extraction == "label"


@pytest.mark.parametrize(
    ("output", "extraction"),
    [
        ("41\n907\n", "bare"),
        ("Day 5\n\n41\n907\nDone in 0.4 s", "bare"),
        ("[1, 2, 3]\n41\n{'a': 1}\n907", "bare"),
        ("41\nPart 1 done\n907\nPart 2 done", "bare"),
        ("7\n8\nTests passed\n41\n907", "bare"),
        ("(41, 907)", "tuple"),
        ("(np.int64(41), '907')", "tuple"),
        ("41 907", "tuple"),
        ("41\n907\n0.003127", "bare"),
        ("Lamps lit: 41\nBrightness: 907", "sentence"),
        ("Read 300 lines\nLamps lit: 41\nBrightness: 907", "sentence"),
        ("width 4\nThe result is 41\nseen 19\nThe result is 907", "sentence"),
    ],
)
def test_two_answers_by_their_place(output, extraction):
    assert read(output) == ["41", "907"]
    assert readings_of(output)[2].extraction == extraction


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("7\n907", "907"),
        ("-907", "-907"),
        ("QZTW", "QZTW"),
        ("ab,cd,ef", "ab,cd,ef"),
        ("4,0,7,1", "4,0,7,1"),
        ("2=-01", "2=-01"),
        ("The code is: fgqxz", "fgqxz"),
        ("1,034,567", "1034567"),
        ("235,146", "235,146"),
        ("Part 2: 235,146", "235,146"),
        ("There are 907 lamps.\nFinished", "907"),
        (CHATTER + "SOLUTION: 907", "907"),
        (HI, "HI"),
    ],
    ids=lambda text: ascii(text[-20:]),
)
def test_a_file_of_one_part(output, answer):
    assert read(output, (2,)) == [answer]


@pytest.mark.parametrize(
    "output",
    [
        "907",
        "The answer is 907",
        "7\n41\n907",
        "7\n41\n8\n907",
        "Read 300 lines\nBrightness: 907",
        "free space: 41\nresult: 907",
        "lamps: 41\n907",
        "1 2\n3 4\n5 6",
        HI + "41",
        "41\n907\n[1, 2, 3]",
    ],
)
def test_what_may_be_either_part_is_neither(output):
    assert read(output) == [UNCLEAR, UNCLEAR]


@pytest.mark.parametrize(
    "output",
    [
        "Part 2: min=3 max=907",
        "Part 2: the 3 brightest give 907 lumens",
        "Part 2: after 40 moves QZTW remains",
        "Part 2: (41, 907)",
        "Part 2: 0.25",
        "Part 2: ['Q', 'Z']",
        "Part 2 - 500 rounds\n907",
        "Part 2: 907 seconds",
        "Part 2: 907\nExample:\nPart 2: 8",
        "Part 1: 907",
        "907\nvisited 5000 nodes",
        "round 1\nround 2\nround 3",
    ],
)
def test_doubt_about_one_part(output):
    assert read(output, (2,)) == [UNCLEAR]


def test_a_part_that_printed_nothing_is_unsolved():
    assert read("") == read("Day 5\nStarting...\n") == [None, None]
    assert read("Part 1: 41") == read("Part 1: 41\nPart 2: None") == ["41", None]
    assert read("Part 1: 41\nPart 2:") == ["41", None]
    assert read("Part 1: 41\n907") == ["41", UNCLEAR]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("print(f'{x},{y}')", ["335,146", "233,250,112"]),
        ("print(f'Part 1: {total:,}')", ["335146", "233250112"]),
        ("print(f'{total:,}', ','.join(corner))", ["335146", "233,250,112"]),
    ],
)
def test_commas_stay_unless_the_source_writes_thousands(source, expected):
    assert read("Part 1: 335,146\nPart 2: 233,250,112", source=source) == expected
    assert read("1,000,000 steps done\n335,146\n233,250,112", source=source) == expected


@pytest.mark.parametrize("answer", ["907", "fir,holly,ivy", "QZTW", "235,146"])
@pytest.mark.parametrize(
    "time",
    [
        " ; wall time: 3ms",
        "; cpu 0.003 s",
        " | runtime = 0:00:01.25",
        " (took 2 min)",
        " (1m 3.5s elapsed)",
        " [time: 0.52]",
        ", computed in 12 µs",
        " solved in 1.2e-05 seconds",
        " - all in all 12ms",
        "\t3 ms",
        " wall time: 3ms",
        " " * 150 + "3.1ms",
    ],
)
def test_an_answer_does_not_depend_on_how_its_time_is_written(answer, time):
    assert read(f"Part 1: 41{time}\nPart 2: {answer}{time}") == ["41", answer]


@pytest.mark.parametrize("output", ["Part 2 - QZTW in 3ms", "Part 2 | QZTW 3ms"])
def test_a_word_before_a_time_may_be_the_answer(output):
    assert read(output, (2,)) == ["QZTW"]


def test_drawings():
    assert read(f"Part 1: 41\nPart 2:\n{HI}") == read(f"41\n{HI}") == ["41", "HI"]
    assert read(f"Part 1: 41\n{HI}") == read(f"{HI}Part 1: 41") == ["41", "HI"]
    assert read(f"Part 2: {HI.replace('#', '█').replace('.', ' ')}", (2,)) == ["HI"]


def test_what_is_not_clear_is_quoted_and_a_setting_settles_it():
    output, pattern = "3 4\nBrightness:  907\n", r"ness: +(\d+)"
    assert readings_of(output)[2].unclear.endswith("  Brightness:  907\n`aoc learn` settles this.")
    assert read(output, patterns={1: "", 2: pattern}) == [None, "907"]
    assert readings_of(output, (2,), {2: pattern})[2][1:3] == ("Brightness:  907", "pattern")
    assert "matches nothing" in readings_of("12", (2,), {2: pattern})[2].unclear


@given(st.lists(st.sampled_from([*"12ab:,.#( \n\r\x1b[", "Part ", "test", "ms", "907"])))
def test_any_output_gives_a_reading_for_each_part(pieces):
    readings = readings_of("".join(pieces))
    assert list(readings) == [1, 2]
    assert not any(each.answer and each.unclear for each in readings.values())


@pytest.mark.parametrize(
    "after",
    [
        "Time required: 1.23 ms",
        "Took 0.01 min",
        "0.0",
        "5e-06",
        "2022-12-04 10:11:12",
        "12.5 ms CPU",
        "halted",
    ],
)
def test_a_last_word_about_the_run_is_no_answer(after):
    assert read(f"907\n{after}", (2,)) == ["907"]
    assert read(f"41\n907\n{after}") == ["41", "907"]
    assert read(f"907\n{after}") == [UNCLEAR, UNCLEAR]


@pytest.mark.parametrize("after", ["main 0.12s", "100%", "Peak 120 KiB", "999 is too high"])
def test_what_may_be_about_the_run_leaves_a_doubt(after):
    assert read(f"Lamps: 907\n{after}", (2,)) == [UNCLEAR]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_source_has_the_lines_that_python_sees(tmp_path, end):
    """Otherwise a comment would hide the rest of the file from `aoc learn`."""
    (tmp_path / "main.py").write_bytes(f"# part 1{end}print(6000){end}".encode())
    assert source_text(str(tmp_path / "main.py")) == "# part 1\nprint(6000)\n"
