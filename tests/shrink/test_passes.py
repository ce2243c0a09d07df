"""Cuts follow an input's structure."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aoc.shrink.passes import shrink

NODES = "\n".join(f"{name * 3} = (BBB, CCC)" for name in "ABCDEF")


@pytest.mark.parametrize(
    ("text", "needle", "left"),
    [
        ("32T3K 765\nJJJJJ 735\nKK677 281", "JJJJJ", "JJJJJ 735"),
        ("1,2,3,4~5\n6,7,8,9~0\n1,1,1,1~1", "7", "6,7,8,9~0"),
        ("47|53\n97|13\n75|29", "97", "97|13"),
        ("1000\n2000\n3000", "2", "2000"),
        ("......\n.#..#.\n......", "#..#", "#..#"),
        ("rn=1,cm-,qp=3,cm=2,qp-", "qp=3", "qp=3"),
        ("939\n7,13,x,59", "9", "939\n7,13,x,59"),
        ("\n\n".join(f"[{n}]\n[[0]]" for n in range(6)), "4", "[4]\n[[0]]"),
        ("(()(()(()))(()(", ")))", ")))"),
        ("target area: x=20..30, y=-10..-5", "x", "target area: x=20..30, y=-10..-5"),
        ("Time: 7 15 30\nDistance: 9 40 200", "7", "Time: 7 15 30\nDistance: 9 40 200"),
        ("1 2 3 4 5\n6 7\n8 9 10", "3", "3 4"),
        ("1000\n2000\n\n30000\n40000\n\n5\n\n60\n7\n\n8", "4", "40000"),
        ("#.\n..\n\n<>v\n><>", "#", "#\n\n<"),
        (
            "    [A]\n[B] [C]\n 1   2 \n\nmove 1\nmove 2",
            "e 2",
            "    [A]\n[B] [C]\n 1   2 \n\nmove 2",
        ),
        ("##.\n..#\n\n.#.\n.x.\n\n#..\n...", "x", "x"),
        ("Game 1: 3 red\nGame 2: 4 blue\nGame 3: 1 red", "blue", "Game 1: 4 blue"),
        ("#####\n#S..#\n#...#\n#..E#\n#####", "#", "####\n#S.#\n#.E#\n####"),
        (f"LLRLRRLLRLRLR\n\n{NODES}", "DDD", "L\n\nDDD = (BBB, CCC)"),
        (
            "seeds: 1 2 3 4\n\na-to-b map:\n5 6 7\n8 9 9\n\nb-to-c map:\n1 1 1\n2 2 2",
            "8",
            "seeds: 1 2\n\na-to-b map:\n8 9 9",
        ),
    ],
)
def test_what_is_left_is_still_such_an_input(text, needle, left):
    assert shrink(text, lambda candidate: needle in candidate) == left


def test_two_lines_among_a_thousand_take_few_tries():
    tried = []

    def is_interesting(text):
        tried.append(text)
        return "a 123 b" in text and "a 877 b" in text

    assert shrink("\n".join(f"a {n} b" for n in range(1000)), is_interesting) == "a 123 b\na 877 b"
    assert len(tried) < 58


@settings(max_examples=200)
@given(text=st.text("#.S1, :\n", max_size=60), modulus=st.integers(1, 3))
def test_any_text_only_gets_shorter_and_no_try_is_blank_or_repeated(text, modulus):
    tried, accepted = [], [text]

    def is_interesting(candidate):
        tried.append(candidate)
        assert candidate.strip()
        assert len(candidate) < len(accepted[-1])
        if len(candidate) % modulus == 0:
            accepted.append(candidate)
        return accepted[-1] == candidate

    assert shrink(text, is_interesting) == accepted[-1]
    assert len(set(tried)) == len(tried)
