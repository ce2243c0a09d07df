"""Telling a printed answer that is sure from one that was only inferred from its wording or place.

The rules that read an answer are generous, since it is shown either way. These are strict, since
they decide whether it may be sent without asking.
"""

import re
from enum import Enum, auto

from aoc.compat.stdout.labelled import Mention, is_plain, mentions_of, without_labelled
from aoc.compat.stdout.reader import Printout, Reading
from aoc.compat.stdout.shape import shape_of
from aoc.compat.stdout.unlabelled import ABOUT_THE_RUN, names_an_answer, statements_in
from aoc.compat.stdout.values import Commas, may_be_thousands, pieces_of, without_noise
from aoc.engine.results import Doubt, DoubtCause

_MAX_LINES_SHOWN = 6
_DOTTED_THOUSAND = r"\.000(?!\d)"
"""In much of the world, `50.000` is fifty thousand."""
# This is looser than the reader's own test for a time, which needs a unit or a fraction.
_TIME_WORD = re.compile(r"tim(?:e|ing)|took|taken|elapsed|duration|\b[mnuµ]?s\b|sec", re.I)


class _Wording(Enum):
    BARE = auto()  # Part 1: 50
    PLAIN = auto()  # The answer to part 1 is 50
    FREE = auto()  # Part 1: best so far 50


def doubt_about(part: int, reading: Reading, printout: Printout, has_failed: bool) -> Doubt | None:
    """Return why the reading may not be the part's answer, or None if it is sure.

    After a failure only a bare `Part 1: 50`, printed once, is sure.
    """
    assert reading.answer is not None
    if reading.rule and not has_failed:
        return _doubt_about_rule(part, reading, printout)
    answer, pieces = reading.answer.text, pieces_of(printout.stdout)
    stating = [m for m in mentions_of(part, pieces) if re.search(r"\w", _without_time(m.after))]
    is_credible = _could_be_computed(answer, printout)
    wordings = [_wording_of(each, answer) if is_credible else None for each in stating]
    found = [wording for wording in wordings if wording]
    lines = [pieces[each.position].strip() for each in stating]
    statements = statements_in(without_labelled(pieces, {}))
    unlabelled = [each for each in statements if each.line not in lines]
    rivals = [s.line for s in unlabelled if names_an_answer(s) and answer not in s.values]
    has_rival = bool(rivals) or any(map(_is_rival, stating, wordings))
    if has_failed:
        if part == 1 and found == [_Wording.BARE] and not (has_rival or reading.follows_sample):
            return None
        reason = f"the run failed after it printed {answer}, which may not be the final answer"
        return Doubt(DoubtCause.FAILURE, reason, "Fix the failure.", _last(lines, reading))
    if reading.follows_sample:
        reason = f"it printed {answer} after opening a sample, whose result that may be"
        remedy = "Keep the sample as an example with `aoc example`, or pick it in `aoc learn`."
        return Doubt(DoubtCause.UNCLEAR_OUTPUT, reason, remedy, _last(lines, reading))
    # Free wording, or a word for a value, may be a report of progress with the answer below it.
    stands_out = any(each != _Wording.FREE for each in found) and not answer.islower()
    if found and not has_rival and (stands_out or not unlabelled):
        return None
    if found:
        reason = f"{answer} is not the only value that may be part {part}'s answer"
    else:
        reason = f"no line says plainly that {answer} is part {part}'s answer"
    others = rivals if has_rival else [each.line for each in unlabelled]
    remedy = f"Print the answer once, after `Part {part}: `, or pick it in `aoc learn`."
    return Doubt(DoubtCause.UNCLEAR_OUTPUT, reason, remedy, _last([*others, *lines], reading))


def _doubt_about_rule(part: int, reading: Reading, printout: Printout) -> Doubt | None:
    """Return why a rule may have read the wrong value. One with no `shape` may have no rivals."""
    answer, line, rule = reading.answer, reading.line or "", reading.rule
    assert answer is not None
    assert rule is not None
    shape = shape_of(printout, reading)
    if rule.shape == shape.fingerprint or not (rule.shape or shape.rivals):
        return None
    if shape.rivals:
        reason = f"{answer.text} is not the only value that the rule for part {part} may mean"
    else:
        reason = f"the output is no longer like the one that part {part}'s rule was learnt from"
    remedy = "Add an example with this part's answer, or run `aoc learn` again."
    return Doubt(DoubtCause.UNCLEAR_OUTPUT, reason, remedy, _last([*shape.rivals, line], reading))


def form_of(reading: Reading, printout: Printout) -> str:
    """Return a text that is the same for answers that were printed in the same way."""
    assert reading.answer is not None
    line = "" if reading.answer.art else without_noise(reading.line or "")
    wording = re.sub(r"[-\d,.]*\d", "#", line).replace(reading.answer.text, "#")
    is_dotted = bool(re.search(_DOTTED_THOUSAND, line))
    has_rivals = bool(reading.rule and shape_of(printout, reading).rivals)
    return f"{reading.extraction} {is_dotted} {has_rivals}: " + re.sub(r"[^\w#]", "", wording)


def _could_be_computed(answer: str, printout: Printout) -> bool:
    """Return whether the answer is neither a word of the source nor a value with unclear commas."""
    if answer.isalpha():  # as in `Part 1: timeout`
        return not re.search(rf"\b{re.escape(answer)}\b", printout.source)
    return not (may_be_thousands(answer) and printout.commas == Commas.EITHER)


def _wording_of(mention: Mention, answer: str) -> _Wording | None:
    """Return how the mention gives the answer as its one value, at its end. None if it does not."""
    before, after = _without_time(mention.before), _without_time(mention.after)
    before = re.sub(r"\b20[12]\d\b", "", before)  # the year of a title
    value = rf"(?<=[\s:=>'\"]){re.escape(answer)}(?!{_DOTTED_THOUSAND})(?:\.0+)?"
    line = re.fullmatch(rf"(\D*?){value}(?!\.\.)[^\w%?…]*", after)
    if line is None or re.search(r"\d", before):
        return None
    words = f"{before} {line[1]}"
    if _TIME_WORD.search(words) or ABOUT_THE_RUN.search(words):
        return None
    if not re.search(r"\w", words):
        # `1:` and `a)` begin the lines of many a listing.
        return _Wording.BARE if len(mention.label.lstrip("#")) > 1 else None
    if not mention.is_sure:  # among other words, `gold` or `p1` may be something in the puzzle
        return None
    if is_plain(words):
        return _Wording.PLAIN
    # `lamps lit: 50` states a value, and `gave up after 50` only has one.
    return _Wording.FREE if re.search(r"(?:[:=>]|\b(?:is|are))\W*$", line[1]) else None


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
