"""This repository's solutions, against naive ones. Their examples run through the plugin."""

import re
from unittest import mock

import pytest
from cards import generate
from hypothesis import example, given
from hypothesis import strategies as st

from days.y2023 import day01, day02, day03, day04, day04_fast, day04_rounds

WAYS = (day04, day04_rounds, day04_fast)
NUMBERS = st.lists(st.integers(0, 12), max_size=4)
SPACE = st.text(" \t\xa0", max_size=2)


def answers(day, text):
    """Each part's answer, or its error."""
    results = []
    for part in (day.part1, day.part2):
        try:
            results.append(part(day.parse(text)))
        except ValueError as error:
            results.append(str(error))
    return results


def simulated(cards):
    """Day 4 by scratching one card at a time. Part 2 is None if a win runs off the table."""
    matches = [len({n for n in winning if n in held}) for winning, held in cards]
    pile, scratched = list(range(len(cards))), 0
    while pile and max(pile) < len(cards):
        card = pile.pop()
        scratched += 1
        pile += range(card + 1, card + 1 + matches[card])
    return sum(2 ** (k - 1) for k in matches if k), None if pile else scratched


def assert_all_ways_give(text, cards):
    points, count = simulated(cards)
    first, *others = (answers(way, text) for way in WAYS)
    assert others == [first, first]
    assert first[0] == points
    assert first[1] == count if count is not None else "cut off" in first[1]


@given(st.lists(st.tuples(NUMBERS, NUMBERS), max_size=9), st.data())
def test_day_4_in_any_spelling(cards, data):
    def gap():
        return data.draw(SPACE)

    def row(numbers):
        return "".join(f"{'0' * data.draw(st.integers(0, 2))}{n} {gap()}" for n in numbers)

    lines = [
        f"{gap()}{data.draw(st.sampled_from(['Card', 'CARD', 'card']))}{gap()}{n}{gap()}:"
        f"{gap()}{row(winning)}|{row(held)}" + data.draw(st.sampled_from(["", "\n", "\n \n"]))
        for n, (winning, held) in enumerate(cards, 1)
    ]
    assert_all_ways_give("\n".join(lines), cards)


@given(st.integers(1, 4), st.integers(1, 5), st.sampled_from(["2", "02"]), st.data())
def test_day_4_in_fixed_columns_takes_the_fast_path(winning, held, form, data):
    def side(size):
        return st.lists(
            st.sampled_from([0, 1, 9, 10, 11, 19, 90, 99]), min_size=size, max_size=size
        )

    def row(numbers):
        return " ".join(format(n, form) for n in numbers)

    cards = data.draw(st.lists(st.tuples(side(winning), side(held)), min_size=1, max_size=11))
    text = "\n".join(f"Card {n:3}: {row(a)} | {row(b)}" for n, (a, b) in enumerate(cards, 1))
    with mock.patch.object(day04_fast, "BLOCK", 4):
        assert isinstance(day04_fast.parse(text), bytes)
        assert_all_ways_give(text, cards)


def test_day_4_agrees_after_any_one_character_is_changed():
    text = "Card   9: 41  8 | 83  8 41\nCard  10: 13 32 | 61 30  1\nCard 111:  1 21 | 69 82 63"
    for at in range(len(text)):
        for character in " 07:|x\n\0é٣":
            changed = text[:at] + character + text[at + 1 :]
            assert answers(day04_fast, changed) == answers(day04, changed), changed


@given(st.one_of(st.text(), st.text("Card 0123:|\n", max_size=30)))
@example("Card 1: 1 | 2\n\nCard 2: 1 2")
def test_day_4_gives_any_text_an_answer_or_a_line_number(text):
    first, *others = (answers(way, text) for way in WAYS)
    assert others == [first, first]
    assert isinstance(first[0], int) or re.match(r"line \d+ ", first[0])


@pytest.mark.parametrize("way", WAYS)
def test_day_4_counts_2_to_the_60_cards_without_holding_them(way):
    numbers = [" ".join(map(str, range(k))) for k in reversed(range(60))]
    text = "\n".join(f"Card {n}: {row} | {row}" for n, row in enumerate(numbers, 1))
    assert way.part2(way.parse(text)) == 2**60 - 1


@pytest.mark.parametrize("cards", [1, 200, 2500])
def test_generated_inputs_are_real_shaped(cards):
    text = generate(cards)
    assert text == generate(cards)
    assert {len(line) for line in text.split("\n")} == {113 + max(3, len(str(cards)))}
    assert isinstance(day04_fast.parse(text), bytes)
    points, count = answers(day04, text)
    assert answers(day04_fast, text) == answers(day04_rounds, text) == [points, count]
    assert count < cards * 2**26


@pytest.mark.parametrize(
    ("day", "text", "line"),
    [
        (day01, "1\n\nnothing", 3),
        (day02, "Game 1: 1 red\n\nGame 2: 1 pink", 3),
        (day02, "Game: 1 red", 1),
        (day02, "Game 1: 1 red;", 1),
        (day03, "1..\n.*\n...", 2),
        *((way, "Card 1: 1 | 2\n\nCard 2: 1 x | 2", 3) for way in WAYS),
        (day04, "Card 1: -1 | 2", 1),
        (day04, "Card 1: 1 | 2 | 3", 1),
    ],
)
def test_bad_input_is_an_error_with_its_line_number(day, text, line):
    assert all(error.startswith(f"line {line} ") for error in answers(day, text))


@given(st.lists(st.sampled_from([*day01.WORDS, "ight", "wo", "ne", "x", "0", "7"]), min_size=1))
def test_day_1_finds_overlapping_words(pieces):
    line = "".join(pieces) + "3" + "".join(reversed(pieces))
    names = {**{str(n): n for n in range(10)}, **{w: n + 1 for n, w in enumerate(day01.WORDS)}}
    found = [n for at in range(len(line)) for name, n in names.items() if line.startswith(name, at)]
    assert day01.part2(day01.parse(line)) == found[0] * 10 + found[-1]


@pytest.mark.parametrize(
    ("text", "expected"), [("2*2", [4, 4]), ("#5#", [5, 0]), ("..1\n*..", [0, 0]), ("2 3", [5, 0])]
)
def test_day_3_edges(text, expected):
    assert answers(day03, text) == expected
