"""The example guesser, on invented articles."""

import pytest

from aoc.extract import Example, guess
from support import pages

QUESTION = "<p><em>What is yours?</em></p>"


def block(lead, text):
    return f"<p>{lead}</p><pre><code>{text}\n</code></pre>"


def value(text):
    return f"<p>That gives <code><em>{text}</em></code>.</p>"


def page(*parts):
    return "".join(f"<article><h2>Title</h2>{part}{QUESTION}</article>" for part in parts)


FIRST = block("For example:", "a\nb") + value(1)


def test_the_first_block_is_not_always_the_example():
    html = f"<main><article>{pages.PART_ONE}</article><article>{pages.PART_TWO}</article></main>"
    assert guess(html) == [Example("2\n3\n4", "9", "24")]


def test_entities_are_decoded_and_spaces_kept():
    assert (
        guess(page(block("For example:", "  &lt;a&gt; \n&amp;") + value(1)))[0].input == "  <a> \n&"
    )


@pytest.mark.parametrize(
    ("closing", "answer"),
    [
        ("<p>So <em><code>7</code></em>, not <code>8</code>.</p>", "7"),
        ("<p>So <code><em>3 * 4 = 12</em></code>.</p>", "12"),
        ("<p>So <code><em>1=-2</em></code>.</p>", "1=-2"),
        ("<p>So <em>7 sleighs</em> fly.</p>", "7"),
        ("<p>A total of <code>7</code>, all but <code>2</code>.</p>", "7"),
        (value(7) + "<p>Yours needs <em>5000</em>.</p><p>What after 5000 turns?</p>", "7"),
    ],
)
def test_the_answer_is_the_last_prominent_value(closing, answer):
    question = "" if "?" in closing else QUESTION
    html = f"<article>{block('For example:', 'x')}{closing}{question}</article>"
    assert guess(html) == [Example("x", answer)]


def test_a_trace_of_the_example_is_not_the_example():
    html = page(
        block("For example:", "a") + block("After one step, the example becomes:", "b") + value(1)
    )
    assert guess(html) == [Example("a", "1")]


def test_a_larger_example_takes_over():
    assert guess(page(FIRST + block("Here is a larger example:", "c") + value(2))) == [
        Example("c", "2")
    ]


def test_part_2_may_bring_its_own_example():
    assert guess(page(FIRST, block("For example:", "c") + value(2))) == [
        Example("a\nb", "1"),
        Example("c", None, "2"),
    ]


def test_part_2_walking_through_the_same_example_reuses_its_input():
    second = block("The same example from above now looks like this:", "A\nB") + value(2)
    assert guess(page(FIRST, second)) == [Example("a\nb", "1", "2")]


def test_inline_examples_in_a_list():
    items = "".join(
        f"<li><code>{a}</code> ends on <code>{b}</code>.</li>" for a, b in [("uu", 2), ("ud", 0)]
    )
    assert guess(page(f"<p>For example:</p><ul>{items}</ul>")) == [
        Example("uu", "2"),
        Example("ud", "0"),
    ]


@pytest.mark.parametrize("html", ["", "<p>Nothing</p>", page("<p>No example here.</p>")])
def test_no_example_is_no_guess(html):
    assert guess(html) == []


def test_the_answer_may_name_its_example():
    smaller = block("Here is a smaller example:", "c")
    closing = "<p>In the smaller example it is <code><em>2</em></code>.</p>"
    assert guess(page(FIRST + smaller + closing)) == [Example("c", "2")]


def test_the_answer_may_come_before_its_example():
    second = block("For example, this one takes <code><em>2</em></code> turns:", "c")
    assert guess(page(FIRST + second)) == [Example("c", "2")]


def test_a_trace_gives_its_first_state():
    trace = block("For example:", "Initial row:\na b\n\nAfter 1 turn:\nb a")
    assert guess(page(trace + value(1))) == [Example("a b", "1")]


@pytest.mark.parametrize(
    "second",
    [
        "<p>The sleigh starts with <code>12</code> bells this time.</p>",
        "<p>As above, but a bell that cracks will count as <code>0</code>.</p>",
    ],
)
def test_a_number_in_a_new_rule_is_no_answer(second):
    assert guess(page(FIRST, second)) == [Example("a\nb", "1")]


def test_a_plain_number_that_the_example_comes_to_is_an_answer():
    second = "<p>The example will now ring <code>12</code> bells.</p>"
    assert guess(page(FIRST, second)) == [Example("a\nb", "1", "12")]


@pytest.mark.parametrize(
    ("question", "examples"),
    [
        ("What is the fewest number of hops?", []),
        ("How many hops are there?", []),
        ("Which word is spelt?", [Example("x", "hop")]),
    ],
)
def test_a_word_does_not_answer_a_question_that_asks_for_a_number(question, examples):
    html = f"<article>{block('For example:', 'x')}{value('hop')}<p>{question}</p></article>"
    assert guess(html) == examples


def test_an_input_is_not_its_own_answer():
    assert guess(page("<p>For example, <code>ab-cd</code> is a fine name.</p>")) == []
