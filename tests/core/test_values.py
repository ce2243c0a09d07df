"""The plain values: text, answers, dates, selectors and units."""

import enum
import io
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from advent_of_code_ocr.characters import ALPHABET_6
from hypothesis import given
from hypothesis import strategies as st

from aoc.core.case import answer_of
from aoc.core.formatting import format_clock, format_ns, format_wait
from aoc.core.puzzle import Calendar, Clock, Puzzle, parse_selectors
from aoc.core.text import decode, read_stream
from aoc.errors import SetupError, worst
from aoc.worker.answers import NotAnAnswer

GLYPHS = {letter: glyph.split("\n") for glyph, letter in ALPHABET_6.items()}


def selected(*words):
    return parse_selectors(words, Calendar(Clock()), lambda: 2023).puzzles


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff"), min_size=1)),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8 bom", "utf-16-le bom", "utf-16-be bom"]),
    st.integers(0, 3),
)
def test_text_is_the_same_however_it_was_saved(lines, line_end, form, final):
    saved = "\ufeff" * form.endswith("bom") + line_end.join(lines) + line_end * final
    assert decode(saved.encode(form.split()[0]), "it") == "\n".join(lines)


def test_spaces_and_leading_blank_lines_stay():
    assert decode(b"\n  a \n\n \n\n", "it") == "\n  a \n\n "


@pytest.mark.parametrize("data", [b"\x89PNG", b"caf\xe9", "ab".encode("utf-16-le"), b"\xff\xfea"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(SetupError, match="not UTF-8 or UTF-16"):
        decode(data, "it")


@pytest.mark.parametrize(("byte", "words"), [(b"\0", "not UTF-8"), (b"y", "256 MiB")])
def test_an_endless_stream_is_refused(byte, words):
    class Endless(io.BytesIO):
        given = 0

        def read(self, size):
            self.given += size
            return byte * size

    stream = Endless()
    with pytest.raises(SetupError, match=words):
        read_stream(stream, "it")
    assert stream.given <= 257 * 2**20


def test_a_stream_that_is_too_long_is_not_blamed_for_a_character_at_the_limit(monkeypatch):
    monkeypatch.setattr("aoc.core.text.SIZE_LIMIT", 4)
    with pytest.raises(SetupError, match="256 MiB"):
        read_stream(io.BytesIO("ééé".encode()), "it")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_long_stream_is_read_whole(encoding):
    text = "a\u0100é" * 2**19
    assert read_stream(io.BytesIO(text.encode(encoding)), "it") == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-7, "-7"),
        (2**200, str(2**200)),
        (13.0, "13"),
        (-0.0, "0"),
        (Fraction(26, 2), "13"),
        (Decimal("13.00"), "13"),
        (Decimal("1E+30"), str(10**30)),
        (np.uint64(2**64 - 1), str(2**64 - 1)),
        (np.float32(13), "13"),
        (np.str_("ab"), "ab"),
        (enum.IntEnum("Kind", "A").A, "1"),
        (" 1,2\n", "1,2"),
    ],
)
def test_answers_as_text(value, text):
    answer = answer_of(value).text
    assert (answer, type(answer)) == (text, str)


@pytest.mark.parametrize(
    "value",
    [
        *(13.5, float("nan"), float("inf"), 2.0**53, True, [1], b"1", 1j, (n for n in "")),
        *(Fraction(1, 2), Decimal("NaN"), np.bool_(True), np.float32(2**24), np.array([1, 2])),
    ],
)
def test_anything_else_is_refused_and_named(value):
    with pytest.raises(NotAnAnswer, match=type(value).__name__):
        answer_of(value)


@given(
    st.text(sorted(GLYPHS), min_size=1, max_size=8),
    st.sampled_from(["#.", "█ ", "# ", "10"]),
    st.integers(0, 3),
)
def test_letter_art_is_read(word, pixels, margin):
    rows = ["." * margin + ".".join(GLYPHS[letter][row] for letter in word) for row in range(6)]
    art = "\n".join(["", *rows, ""]).translate(str.maketrans("#.", pixels))
    assert answer_of(art).text == word


def test_unreadable_art_stays_a_drawing():
    assert answer_of("\n".join(["####"] * 6)) == ("\n".join(["####"] * 6),) * 2


def test_selectors():
    assert selected("4", "04", "3-5") == [(2023, 3), (2023, 4), (2023, 5)]
    assert selected("2022/7,1", "2021/1-2") == [(2021, 1), (2021, 2), (2022, 7), (2023, 1)]
    assert len(selected("2024-2025")) == 25 + 12


@given(st.one_of(st.text(), st.text("0123456789-/, ", max_size=12)))
def test_any_selector_gives_real_puzzles_or_a_clear_error(word):
    try:
        puzzles = selected(word)
    except SetupError as error:
        assert error.remedy  # noqa: PT017
    else:
        assert puzzles
        assert all(
            year >= 2015 and 1 <= day <= (25 if year < 2025 else 12) for year, day in puzzles
        )


@pytest.mark.parametrize(
    ("now", "today", "coming"),
    [
        ("2025-11-30T12:00:00", None, (2025, 1)),
        ("2025-12-02T04:59:00", (2025, 1), (2025, 2)),
        ("2025-12-12T05:00:01", (2025, 12), (2026, 1)),
        ("2025-12-13T05:00:01", None, (2026, 1)),
        ("2026-01-01T02:00:00", None, (2026, 1)),
    ],
)
def test_the_calendar_runs_on_the_sites_time(user, now, today, coming):
    user.clock.set(now)
    calendar = Calendar(user.clock)
    assert (calendar.today(), calendar.next_to_unlock()) == (today, coming)


def test_unlock_time():
    assert Puzzle(2025, 1).unlock == 1764565200


def test_units():
    times = [format_ns(ns) for ns in (87, 1900, 21_000, 999_700, 12e6, 3.04e9, 4000e9)]
    assert times == ["87 ns", "1.9 µs", "21 µs", "1.0 ms", "12 ms", "3.0 s", "4000 s"]
    assert [format_wait(s) for s in (0.2, 136, 3600, 90000)] == [
        "1s",
        "2m 16s",
        "1h 00m 00s",
        "1d 1h 00m",
    ]
    assert [format_clock(s) for s in (61, 360000)] == ["00:01:01", "100:00:00"]


def test_2_wins_over_1_and_1_over_3():
    assert [worst(codes) for codes in ([], [0, 3], [3, 1], [1, 2, 3])] == [0, 3, 1, 2]


def test_z3s_numbers_count_if_they_are_whole():
    integer = type("IntNumRef", (), {"__module__": "z3.z3", "as_long": lambda _: 13})
    ratio = type("RatNumRef", (integer,), {"__module__": "z3.z3"})()
    ratio.as_fraction = lambda: Fraction(27, 2)
    assert answer_of(integer()).text == "13"
    with pytest.raises(NotAnAnswer, match="not a whole number"):
        answer_of(ratio)
