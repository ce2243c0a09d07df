"""Pages as a browser reads them: their emphasis, their blocks and their examples."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.text import Text

from aoc.core.puzzle import Puzzle
from aoc.examples.editor import BLANK
from aoc.examples.from_page import add_examples, code_blocks
from aoc.site.pages import PuzzlePage, parse_html, parse_puzzle_page
from aoc.terminal.puzzle_text import as_markdown, rendered
from support import pages
from support.standin import Story, User

TERMINAL = SimpleNamespace(is_terminal=True, width=80, has_colour=True)
INLINE = st.recursive(
    st.sampled_from(["a", "7", " ", "*", "_", ".", "(", "é", "&lt;"]),
    lambda inner: st.tuples(
        st.sampled_from(["<em>{}</em>", "<code>{}</code>", "<span>{}</span>", "{}"]),
        st.lists(inner, min_size=1, max_size=3).map("".join),
    ).map(lambda pair: pair[0].format(pair[1])),
    max_leaves=6,
)


def on_the_page(html):
    """Each visible character, and whether it is emphasised."""
    texts = parse_html(html).find_all(string=True)
    return [(c, bool(t.find_parent(["em", "strong"]))) for t in texts for c in t if c.strip()]


def in_a_terminal(html):
    text = Text.from_ansi(rendered(TERMINAL, [html]))
    bold = {n for span in text.spans if span.style.bold for n in range(span.start, span.end)}
    return [(c, n in bold) for n, c in enumerate(text.plain) if c.strip()]


def page_of(*parts):
    return PuzzlePage("Title", [f"<article>{part}</article>" for part in parts], {}, 0, False)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<code>12<em>3</em>45</code>", "`12`**`3`**`45`"),
        ("<code><em>3</em></code>", "**`3`**"),
        ("<em>the <code>3</code> left</em>", "**the `3` left**"),
        ("<em>N</em>orth", "**N**orth"),
        ("the <code><em>3</em></code>rd", "the <strong>`3`</strong>rd"),
        ("<code>a</code><code>b</code>", "`ab`"),
        ('<a href="/2024">an <em>event</em></a>', "[an **event**](https://adventofcode.com/2024)"),
    ],
)
def test_markdown_emphasises_just_what_the_page_does(html, markdown):
    assert as_markdown([f"<p>{html}</p>"]) == markdown + "\n"


@given(st.lists(INLINE, min_size=1, max_size=3).map("".join))
def test_emphasis_survives_wherever_it_stands(inline):
    paragraph, block = f"<p>{inline}</p>", f"<pre><code>{inline}\n{inline}</code></pre>"
    assert on_the_page(MarkdownIt().render(as_markdown([paragraph]))) == on_the_page(paragraph)
    assert in_a_terminal(paragraph + block) == on_the_page(paragraph + block)


def test_items_and_paragraphs_that_are_left_open_end_where_a_browser_ends_them():
    assert as_markdown(["<p>a<p>b<ul><li>c<li>d</li><li>e</ul>"]) == "a\n\nb\n\n- c\n- d\n- e\n"


@pytest.mark.parametrize("tag", ["code", "em", "li", "div"])
def test_a_tag_that_the_story_leaves_open_does_not_spoil_the_answers(tag):
    story = Story(part_one=f"<p>It is <{tag}>open.</p>")
    page = parse_puzzle_page(pages.puzzle(2024, 1, story, User(stars={(2024, 1): 2})))
    assert (page.answers, len(page.articles)) == ({1: "60", 2: "6000"}, 2)


def test_code_blocks_are_listed_in_order_as_a_solution_would_get_them():
    first = "<pre><code> <em>a</em>&lt; \r\nb\n</code></pre><p><code>inline</code></p>"
    assert code_blocks(page_of(first, "<ul><li><pre>c\n\n</pre></ul>")) == [" a< \nb", "c"]


def added(tmp_path, puzzle, page):
    (tmp_path / "day.toml").write_text(BLANK)
    cases = add_examples(tmp_path / "day.toml", puzzle, page, [1, 2])
    return [(case.text, case.expected) for case in cases]


@pytest.mark.parametrize(("year", "answer"), [(2018, "240"), (2099, "24")])
def test_the_reference_holds_for_a_past_puzzle_with_no_entry(tmp_path, year, answer):
    story = "<p>For example:</p><pre>x</pre><p>At <em>24</em>, for <code>10 * 24 = 240</code>.</p>"
    assert added(tmp_path, Puzzle(year, 4), page_of(story)) == [("x", {1: answer})]


@pytest.mark.parametrize("puzzle", [Puzzle(2019, 8), Puzzle(2021, 13), Puzzle(2022, 10)], ids=str)
def test_a_placeholder_for_a_drawing_is_no_expected_answer(tmp_path, puzzle):
    story = "<pre>x</pre>" + "<p><code>1</code></p>" * 40
    assert [expected for _, expected in added(tmp_path, puzzle, page_of(story, story))] == [
        {1: "1"}
    ]
