"""Guessing a puzzle's examples from the way its page is written, with no rule for any one puzzle.

An article tells a story, shows an example, works out its answer and closes with a question. So the
answer is the last prominent value before the question, and the input is the block that was
introduced most like an example. Some parts have no example, and a wrong guess gets in the user's
way, so a value that does not read like a result is not given.
"""

import re
from typing import NamedTuple

from bs4 import Tag

from aoc.site.pages import parse_html, words_of

__all__ = ["Example", "guess"]

# Each phrase in the sentence before a block adds its weight to the block's score as an input.
_LEAD_SIGNS = (
    (r"\bfor (example|instance)\b", 2),
    (r"\bexample\b", 1),
    (r"^for example:$|^suppose\b", 2),
    (r"\b(suppose|consider|given|imagine)\b", 2),
    (r"\bthe following\b|\bmight look\b", 1),
    (r"\b(after|becomes?|then|result(s|ing)?|produces?|would|marked|shown)\b", -2),
    (r"\b(above|same|again|first|previous)\b", -2),
)
_CONVINCING = 3
_LARGER = r"larger|bigger|longer|complex|complicated|interesting"
_ANOTHER_EXAMPLE = re.compile(
    rf"\b({_LARGER}|new|another|second|third|final|different)( \w+){{0,2}} examples?\b"
    rf"|\b(this|the following|a) (\w+ )?(larger|bigger)\b"
)
_NAMED_EXAMPLE = re.compile(rf"\bthe (?:\w+ )?({_LARGER}|smaller|second|third|last) example")
_FIRST_STATE = re.compile(r"Initial[\w ]*:\n(.+?)\n\n", re.S)
_INTRODUCES = re.compile(r"\bfor example\b|\bsuppose\b", re.I)
_ANNOUNCES_RESULT = re.compile(r"(\b(total of|produces|becomes|would be|answer is|takes)|=) ?$")
_SPEAKS_OF_EXAMPLE = re.compile(r"\b(examples?|for instance|suppose|consider|above|earlier)\b")
_STATES_A_RULE = re.compile(r"\b(will|should|must)\b")
_ASKS_FOR_NUMBER = re.compile(
    r"\bhow (many|much|long|far)\b"
    r"|\b(fewest|(minimum|maximum|smallest|largest|least|total) number|what value)\b"
    r"|\bwhat is the (sum|product|total)\b"
)
_RULED_LINE = re.compile(r"-{6,}|^ {8,}\S{1,3}$", re.M)
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
# These are the levels of a value's prominence, from the lowest up.
_CODE, _NUMBER, _ANNOUNCED, _EMPHASISED = range(4)


class Example(NamedTuple):
    """An example input, with the answers that the page gives for it, as text."""

    input: str
    part1: str | None = None
    part2: str | None = None


def guess(html: str) -> list[Example]:
    """Return the examples on a puzzle's page, the likeliest first. There may be none."""
    # Each is taken out, so that a tag left open in part 1 does not enclose part 2.
    tags = [article.extract() for article in parse_html(html).find_all("article")]
    if not tags:
        return []
    first = _Article(tags[0], None)
    examples = {text: Example(text, answer) for text, answer in first.pairs()}
    if len(tags) > 1:
        for text, answer in _Article(tags[1], first).pairs():
            examples[text] = examples.get(text, Example(text))._replace(part2=answer)
    return list(examples.values())


class _Block(NamedTuple):
    text: str
    position: int
    score: int
    is_another: bool
    lead: str


class _Value(NamedTuple):
    text: str
    position: int
    prominence: int
    said_before: str


class _Article:
    """One part's text. Positions count its paragraphs, lists and blocks."""

    def __init__(self, article: Tag, earlier: "_Article | None") -> None:
        self._earlier = earlier
        self._elements = [child for child in article.children if isinstance(child, Tag)]
        self._blocks = [
            self._block(position, pre)
            for position, element in enumerate(self._elements)
            for pre in ([element] if element.name == "pre" else element.select("pre"))
            if pre.get_text().strip()
        ]
        asking = [n for n, e in enumerate(self._elements) if e.name == "p" and "?" in e.get_text()]
        self._asking = asking[-1] if asking else None
        self._answer = self._last_value()

    def pairs(self) -> list[tuple[str, str]]:
        """Return each example's input with its answer."""
        if listed := self._listed():
            return listed
        subject, answer = self._subject(), self._answer
        if subject and answer and answer.text != subject and self._is_result(answer):
            return [(subject, answer.text)]
        return []

    def _is_result(self, value: _Value) -> bool:
        """Return whether the value reads like an example's result, and not like a rule."""
        if _ASKS_FOR_NUMBER.search(self._question().lower()) and not re.search("[0-9]", value.text):
            return False
        if value.prominence == _EMPHASISED:
            return True
        story = " ".join(map(words_of, self._elements)).lower()
        if not self._blocks and not _SPEAKS_OF_EXAMPLE.search(story):
            return False
        sentence = _last_sentence(value.said_before)
        return "example" in sentence or not _STATES_A_RULE.search(sentence)

    def _question(self) -> str:
        """Return the article's last question, or "" if it has none."""
        if self._asking is None:
            return ""
        return _last_sentence(words_of(self._elements[self._asking]).rpartition("?")[0])

    def _subject(self) -> str | None:
        """Return the input that the article's answer belongs to."""
        end = self._answer.position if self._answer else len(self._elements)
        for block in self._blocks:  # "For example, this one takes 6 steps:"
            introduced = block.score >= _CONVINCING and _INTRODUCES.search(block.lead)
            if introduced and block.position == end + 1:
                return block.text
        blocks = [block for block in self._blocks if block.position <= end]
        if named := self._named_by(self._answer):
            return named
        if others := [block for block in blocks if block.is_another]:
            later = [
                b for b in blocks if b.position > others[-1].position and b.score >= _CONVINCING
            ]
            return (later or others)[-1].text
        best = max(blocks, key=lambda block: block.score, default=None)
        if best and best.score >= _CONVINCING:
            return best.text
        if self._earlier and (inherited := self._earlier._subject()):
            return inherited
        inline = self._inline_subject(end)
        # A digit or two in a sentence is more often a parameter than an input.
        return best.text if best and (best.score > 0 or len(inline or "") < 3) else inline

    def _named_by(self, answer: _Value | None) -> str | None:
        """Return the block that the answer names, as in "the smaller example"."""
        if not (answer and (names := _NAMED_EXAMPLE.findall(answer.said_before))):
            return None
        for block in reversed((self._earlier or self)._blocks):
            if f"{names[-1]} example" in block.lead and not _NAMED_EXAMPLE.search(block.lead):
                return block.text
        return None

    def _block(self, position: int, pre: Tag) -> _Block:
        paragraph, text = self._paragraph_before(position), pre.get_text().rstrip("\n")
        lead = _last_sentence(paragraph)
        score = sum(weight for sign, weight in _LEAD_SIGNS if re.search(sign, lead))
        score += 2 * ("puzzle input" in paragraph) - 2 * bool(pre.em)
        score -= 3 * bool(_RULED_LINE.search(text))  # a diagram or a table
        if trace := _FIRST_STATE.match(text):
            text = trace[1]
        is_another = bool(_ANOTHER_EXAMPLE.search(lead)) and score >= 0
        if self._earlier and _NAMED_EXAMPLE.search(lead) and "following" not in lead:
            # It points back at part 1, and shows either that input or the work on it.
            is_another = any(block.text == text for block in self._earlier._blocks)
        return _Block(text, position, score, is_another, lead)

    def _paragraph_before(self, position: int) -> str:
        before = self._elements[position - 1] if position else None
        return words_of(before).lower() if before and before.name == "p" else ""

    def _last_value(self) -> _Value | None:
        values = [v for n, element in enumerate(self._elements) for v in _values_in(element, n)]
        if self._asking is not None:
            # What the question names belongs to the real input, unless it turns to the example.
            named = re.findall(r"[0-9]{2,}", self._question())
            values = [
                value
                for value in values
                if value.text not in named
                and (
                    value.position < self._asking or "example" in _last_sentence(value.said_before)
                )
            ]
        return max(reversed(values), key=lambda value: value.prominence, default=None)

    def _listed(self) -> list[tuple[str, str]]:
        """Return the inputs and answers in the items of a list, as the early years give them."""
        position = self._answer.position if self._answer else 0
        lead = self._paragraph_before(position)
        if not re.search(r"\bexamples?\b", lead[-100:]):
            return []
        subject = self._subject() or ""
        shown = any(block.score > 0 and block.text == subject for block in self._blocks)
        if "\n" in subject and (shown or self._earlier) and not re.search(r"(more|other) ex", lead):
            return []  # the list walks through that input
        items, pairs = self._elements[position].find_all("li", recursive=False), []
        for item in items:
            code = item.select_one("code")
            text = code.get_text() if code else ""
            values = [value for value in _values_in(item, position) if value.text != text]
            if text and values:
                top = max(value.prominence for value in values)
                likeliest = [value for value in values if value.prominence == top]
                pairs.append((text, likeliest[0 if top == _ANNOUNCED else -1].text))
        return pairs if len(pairs) * 2 > len(items) else []

    def _inline_subject(self, end: int) -> str | None:
        """Return the longest code in a sentence that introduces an example."""
        introduced = [
            code.get_text()
            for element in self._elements[: end + 1]
            for code in (element.select("code") if element.name == "p" else [])
            if _INTRODUCES.search(_last_sentence(_said_before(code, element)))
        ]
        return max(introduced, key=len, default=None)


def _values_in(element: Tag, position: int) -> list[_Value]:
    """Return the values that could be an answer: code, and emphasised numbers."""
    values = []
    for tag in element.select("code, em"):
        if tag.find_parent(["pre", "code"]) or (tag.name == "em" and tag.code):
            continue
        whole, before = words_of(tag), _said_before(tag, element)
        text = whole.rpartition(" = ")[2]
        if tag.name == "em":
            if number := re.fullmatch(r"(-?[0-9]+)( [a-z ]+)?", text):
                values.append(_Value(number[1], position, _EMPHASISED, before))
            elif text in _NUMBER_WORDS:
                values.append(_Value(str(_NUMBER_WORDS.index(text)), position, _NUMBER, before))
            continue
        inner, outer = tag.select("em"), tag.find_parent("em")
        if not text or " " in text or (inner and words_of(inner[-1]) not in (text, whole)):
            continue  # a phrase, or a highlight inside a longer text
        if inner or (outer and len(words_of(outer).split()) <= len(whole.split()) + 2):
            prominence = _EMPHASISED
        elif not text.lstrip("-").isdecimal():
            prominence = _CODE
        else:
            prominence = (
                _ANNOUNCED if text != whole or _ANNOUNCES_RESULT.search(before) else _NUMBER
            )
        values.append(_Value(text, position, prominence, before))
    return values


def _said_before(tag: Tag, element: Tag) -> str:
    """Return the text of `element` up to `tag`, in lower case."""
    pieces = []
    for node in element.descendants:
        if node is tag:
            break
        if isinstance(node, str):
            pieces.append(node)
    return " ".join("".join(pieces).lower().split())


def _last_sentence(text: str) -> str:
    return re.split(r"(?<=[.!?]) ", text)[-1]
