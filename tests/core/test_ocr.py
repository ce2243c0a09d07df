"""Letters in drawings, in any ink and at any scale."""

import pytest
from aococr.resources import read_resource
from hypothesis import given, settings
from hypothesis import strategies as st

from aoc.core.case import answer_of
from aoc.core.ocr import read_letters

SMALL, LARGE = dict(read_resource((6, 4))), dict(read_resource((10, 6)))
INKS = [
    *(("#", "."), ("█", " "), ("▓", "▒"), ("▒", "▓"), ("⬜\ufe0f", "⬛\ufe0f"), ("⬛", "⬜")),
    *(("0", "1"), ("██", "  "), ("[]", ".."), ("# ", ". "), ("# ", "  "), (" ", "█")),
    ("\x1b[32m#\x1b[0m", " "),
]


def rows_of(word, font=SMALL):
    pitch = 5 if font is SMALL else 8
    glyphs = [font[letter] for letter in word]
    return ["".join("".join(g[n]).ljust(pitch, ".") for g in glyphs) for n in range(len(glyphs[0]))]


def flipped(rows, row, column):
    pixels = [list(each) for each in rows]
    pixels[row][column] = "#" if pixels[row][column] == "." else "."
    return "\n".join(map("".join, pixels))


@pytest.mark.parametrize(("ink", "paper"), INKS)
@settings(max_examples=20)
@given(st.data(), st.sampled_from([SMALL, LARGE]), st.integers(1, 3), st.integers(1, 2))
def test_the_ink_the_scale_and_the_font_are_worked_out(ink, paper, data, font, wide, tall):
    word = data.draw(st.text(sorted(font), min_size=2, max_size=4))
    pixels = {ord("#"): ink * wide, ord("."): paper * wide}
    rows = [f".{row}".translate(pixels) for row in rows_of(word, font) for _ in range(tall)]
    assert answer_of("\n".join(rows)).text == word


def test_a_letter_that_looks_doubled_is_not_halved():
    assert read_letters("\n".join(rows_of("XX", LARGE))) == "XX"


def test_an_indented_drawing_is_read():
    rows = ["    " + row.translate(str.maketrans("#.", "▓▒")) for row in rows_of("YAY")]
    assert read_letters("\n".join(rows)) == "YAY"


@pytest.mark.parametrize(("word", "font"), [("FLYPIE", SMALL), ("EF", SMALL), ("PRX", LARGE)])
def test_no_wrong_pixel_gives_wrong_letters(word, font):
    rows = rows_of(word, font)
    places = [(row, column) for row in range(len(rows)) for column in range(len(rows[0]))]
    assert {read_letters(flipped(rows, *place)) for place in places} <= {word, None}


def test_a_speck_between_the_letters_of_a_whole_message_is_passed_over():
    assert read_letters(flipped(rows_of("ABCEFGHJ"), 2, 39)) == "ABCEFGHJ"


@pytest.mark.parametrize("cell", ["####.", ".....", "..#.."])
def test_an_unknown_or_missing_letter_is_not_left_out(cell):
    rows = [row[:15] + cell + row[15:] for row in rows_of("ABCEFG")]
    assert read_letters("\n".join(rows)) is None


@pytest.mark.parametrize("art", ["", "\n", "..\n..", "one\ntwo", "#\n" * 6, "#\n" * 10])
def test_what_is_not_letters_is_not_read(art):
    assert read_letters(art) is None
