"""Telling a printed answer that is sure from one that was only inferred from its wording or place.

The rules that read an answer are generous, since it is shown either way. These are strict, since
they decide whether it may be sent without asking.
"""

import re
from enum import Enum, auto

from aoc.running.labelled import Mention, is_about_example, is_plain, mentions_in, names_a_part
from aoc.running.output import pieces_of, plain_text, without_noise
from aoc.running.printed import PATTERN, Reading
from aoc.running.results import Doubt, DoubtCause
from aoc.running.unlabelled import statements_in

_MAX_LINES_SHOWN = 6
_TIME_WORD = re.compile(r"tim(?:e|ing)|took|taken|elapsed|duration|\b[mnuµ]?s\b|sec", re.I)


class _Wording(Enum):
    BARE = auto()
    """`Part 1: 50`."""
    PLAIN = auto()
    """`The answer to part 1 is 50`."""
    FREE = auto()
    """`Part 1: best so far 50`."""


def doubt_about(part: int, reading: Reading, output: str, has_failed: bool) -> Doubt | None:
    """Return why the reading may not be the part's answer, or None if it is sure.

    After a failure only a bare `Part 1: 50`, printed once, is sure.
    """
    assert reading.answer is not None
    if reading.way == PATTERN and not has_failed:
        return None
    answer, pieces = reading.answer.text, pieces_of(plain_text(output))
    mentions = [each for each in mentions_in(pieces) if each.part == part]
    mentions = [each for each in mentions if not is_about_example(each)]
    stating = [each for each in mentions if re.search(r"\w", _without_time(each.after))]
    wordings = [_wording_of(each, answer) for each in stating]
    rivals = [
        each for each, wording in zip(stating, wordings, strict=True) if _is_rival(each, wording)
    ]
    found = [wording for wording in wordings if wording]
    lines = [pieces[each.position].strip() for each in stating]
    remedy = f"Print it once as `Part {part}: {answer}`."
    if has_failed:
        if found == [_Wording.BARE] and not rivals:
            return None
        reason = f"the run failed after it printed {answer}, which may not be the final answer"
        return Doubt(DoubtCause.FAILURE, reason, "Mend the failure.", _last(lines, reading))
    unlabelled = [each.line for each in statements_in([p for p in pieces if not names_a_part(p)])]
    unlabelled = [line for line in unlabelled if line not in lines]
    # Free wording, or a word for a value, may be a report of progress with the answer below it.
    stands_out = any(each != _Wording.FREE for each in found) and not answer.islower()
    if found and not rivals and (stands_out or not unlabelled):
        return None
    if found:
        reason = f"{answer} is not the only value that may be part {part}'s answer"
    else:
        reason = f"no line says plainly that {answer} is part {part}'s answer"
    shown = lines if rivals else [*unlabelled[-_MAX_LINES_SHOWN + 1 :], *lines]
    return Doubt(DoubtCause.UNCLEAR_OUTPUT, reason, remedy, _last(shown, reading))


def form_of(reading: Reading) -> str:
    """Return a text that is the same for answers that were printed in the same way."""
    assert reading.answer is not None
    line = "" if reading.answer.art else without_noise(reading.line or "")
    wording = re.sub(r"[-\d,.]*\d", "#", line).replace(reading.answer.text, "#")
    return f"{reading.way}: " + re.sub(r"[^\w#]", "", wording)


def _wording_of(mention: Mention, answer: str) -> _Wording | None:
    """Return how the mention gives the answer as its one value, at its end. None if it does not."""
    before, after = _without_time(mention.before), _without_time(mention.after)
    before = re.sub(r"\b20[12]\d\b", "", before)  # the year of a title
    value = rf"(?<=[\s:=>'\"]){re.escape(answer)}(?:\.0+)?"
    line = re.fullmatch(rf"(\D*?){value}(?!\.\.)[^\w%?…]*", after)
    if line is None or re.search(r"\d", before) or _TIME_WORD.search(f"{before} {line[1]}"):
        return None
    if not re.search(r"\w", before + line[1]):
        # `1:` and `a)` begin the lines of many a listing.
        return _Wording.BARE if len(mention.label.lstrip("#")) > 1 else None
    if not mention.is_sure:  # among other words, `gold` or `p1` may be something in the puzzle
        return None
    return _Wording.PLAIN if is_plain(before + " " + line[1]) else _Wording.FREE


def _is_rival(mention: Mention, wording: _Wording | None) -> bool:
    """Return whether a line that names the part offers another value. A heading offers none."""
    rest = _without_time(mention.after)
    return wording is None and bool(re.search(r"\d|[:=]\s*\w+\W*$", rest))


def _without_time(text: str) -> str:
    """Return the text without any time or title, behind a space that sets it off from a label."""
    return f" {without_noise(text)}" if text[:1].isspace() else without_noise(text)


def _last(lines: list[str], reading: Reading) -> tuple[str, ...]:
    """Return the last few of the lines, with the one that was read among them."""
    if reading.line and reading.line not in lines[-_MAX_LINES_SHOWN:]:
        lines = [*lines, reading.line]
    return tuple(lines[-_MAX_LINES_SHOWN:])
