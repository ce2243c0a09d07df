"""Reading the site's reply to a guess."""

import re
from enum import StrEnum
from typing import NamedTuple

from aoc.core.formatting import format_wait, truncate


class Verdict(StrEnum):
    """The outcome of a guess."""

    RIGHT = "right"
    WRONG = "wrong"
    TOO_HIGH = "too_high"
    TOO_LOW = "too_low"
    # The rest say nothing about the value.
    TOO_SOON = "too_soon"
    WRONG_LEVEL = "wrong_level"
    EMPTY = "empty"
    UNRECOGNISED = "unrecognised"
    PENDING = "pending"
    UNKNOWN = "unknown"

    @property
    def rejects(self) -> bool:
        """Whether the site has said that the answer is not right."""
        return self in (Verdict.WRONG, Verdict.TOO_HIGH, Verdict.TOO_LOW)


class SubmitResponse(NamedTuple):
    """The site's reply to a guess."""

    verdict: Verdict
    wait: float = 0
    """The cooldown that the reply named, in seconds."""
    message: str = ""

    def summary(self, answer: str | None, bounds: tuple[int | None, int | None]) -> str:
        """Describe the reply in one line. No answer means the claim of an event's last star."""
        verdict, subject = self.verdict, truncate(answer or "The claim")
        wait = f" Wait {format_wait(self.wait)}." if self.wait else ""
        if verdict == Verdict.RIGHT:
            return f"{subject} is right!" if answer else "The last star is yours!"
        if verdict.rejects:
            low, high = (truncate(str(bound)) for bound in bounds)
            between = "" if None in bounds else f" (it is between {low} and {high})"
            other = ", but right for someone else" if "for someone else" in self.message else ""
            return f"{subject} is {verdict.replace('_', ' ')}{between}{other}.{wait}"
        if verdict == Verdict.UNKNOWN:
            cause = f"{subject} was sent, but its outcome is unknown. {self.message}"
            return f"{cause}{wait} Then submit again."
        said = {
            Verdict.TOO_SOON: "you gave an answer too recently",
            Verdict.WRONG_LEVEL: "the site is not taking this part",
            Verdict.EMPTY: "the site saw no answer",
        }.get(verdict)
        if said:
            return f"{subject} was not judged: {said}.{wait}"
        reply = self.message[:200]
        return f'{subject} was sent, but the reply was not recognised ("{reply}").{wait}'


_PHRASES = (
    (r"that's not the right answer.*your answer is too high", Verdict.TOO_HIGH),
    (r"that's not the right answer.*your answer is too low", Verdict.TOO_LOW),
    (r"that's not the right answer", Verdict.WRONG),
    (r"you gave an answer too recently", Verdict.TOO_SOON),
    (r"you don't seem to be solving the right level", Verdict.WRONG_LEVEL),
    (r"you need to actually provide an answer", Verdict.EMPTY),
    (r"that's the right answer|you've finished every puzzle", Verdict.RIGHT),
)
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "five": 5, "ten": 10, "fifteen": 15}


def parse_reply(html: str) -> SubmitResponse:
    """Return the verdict and the cooldown in the page that the site sends after a guess."""
    # This is late because every `aoc run` reads the ledger, and needs no HTML parser.
    from aoc.site.pages import parse_html, words_of

    page = parse_html(html)
    content = page.select_one("main") or page.body or page
    if article := content.select_one("article"):
        return parse_message(words_of(article))
    return SubmitResponse(Verdict.UNRECOGNISED, message=words_of(content))


def parse_message(message: str) -> SubmitResponse:
    """Return the verdict and the cooldown in a reply's text, which is what aocd stores."""
    # The echo of the guess is the player's text, and could say anything.
    message = re.sub(r"\(You guessed .*\.\)", "", " ".join(message.split()))
    text = message.lower().replace("’", "'")
    verdict = next((v for phrase, v in _PHRASES if re.search(phrase, text)), Verdict.UNRECOGNISED)
    return SubmitResponse(verdict, _wait_in(text), message)


def _wait_in(text: str) -> int:
    if left := re.search(r"you have ((?:[0-9]{1,6}[hms] ?)+) left to wait", text):
        return sum(int(n) * _SECONDS[unit] for n, unit in re.findall(r"([0-9]+)(\w)", left[1]))
    number = "|".join(["[0-9]{1,6}", *_NUMBERS])
    if penalty := re.search(rf"please wait ({number}) (hour|minute|second)", text):
        return (_NUMBERS.get(penalty[1]) or int(penalty[1])) * _SECONDS[penalty[2][0]]
    return 0
