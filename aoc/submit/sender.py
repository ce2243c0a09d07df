"""Getting one guess to the site at most once, with the ledger kept true whatever happens."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from aoc.core.formatting import display_path, truncate
from aoc.core.puzzle import Clock, Locked, Puzzle
from aoc.errors import AocError, SetupError
from aoc.site.client import Unreachable
from aoc.site.ledger import Guess, Ledger, cooldown_end, guesses_by_aocd, ruled_out
from aoc.site.pages import PuzzlePage
from aoc.site.site import BadReply, Site
from aoc.site.token import Refused
from aoc.site.verdicts import SubmitResponse, Verdict

ASSUMED_COOLDOWN = 60
_UNDECIDED = (Verdict.PENDING, Verdict.UNKNOWN, Verdict.UNRECOGNISED)


class SubmitBlocked(Exception):
    """The answer is not sent. The message says why."""


class AlreadyWon(Exception):
    """The part has its star, for this answer."""

    def __init__(self, part: int, answer: str | None) -> None:
        self.part, self.answer = part, answer


class CoolingDown(Exception):
    def __init__(self, until: float) -> None:
        self.until = until


class Look(NamedTuple):
    page: PuzzlePage
    recovered: list[Guess]
    """Earlier guesses that had no verdict, now settled by the page as right or unknown."""


class Sender:
    """Sends guesses for one puzzle.

    `notes` collects what the user should also hear. `last_chance` may raise to stop a guess.
    """

    def __init__(
        self,
        site: Site,
        clock: Clock,
        puzzle: Puzzle,
        notes: list[str],
        before_send: Callable[[], None],
    ) -> None:
        self.has_sent = False
        self._before_send = before_send
        self._site, self._clock = site, clock
        self._puzzle, self._notes = puzzle, notes
        self._ledger = Ledger(self._site.account)
        # Whatever else turns up in the ledger is the work of a submit running beside this one.
        self._familiar = set(self._ledger.guesses)
        self._by_aocd, unreadable = guesses_by_aocd(self._site.account)
        if puzzle in unreadable:
            notes.append(
                f"aocd's record of guesses cannot be read: {display_path(unreadable[puzzle])}."
            )

    def guesses(self, part: int) -> list[Guess]:
        known = [*self._by_aocd, *self._ledger.guesses]
        return [guess for guess in known if (guess.puzzle, guess.part) == (self._puzzle, part)]

    def look(self) -> Look:
        """Read the page. Under the lock, so that no guess is on its way meanwhile."""
        with self._ledger.locked():
            for guess in self._rivals():
                if guess.verdict == Verdict.RIGHT:
                    raise AlreadyWon(guess.part, guess.answer)
            page = self._site.page(self._puzzle)
            return Look(page, self._settle_by(page))

    def send(self, part: int, answer: str, is_claim: bool = False) -> SubmitResponse:
        """The site's ruling. Raises Held, AlreadyWon or CoolingDown in place of sending."""
        with self._ledger.locked():
            self._require_clear(part, answer, is_claim)
            pending, ruling = self._post(part, answer)
            self.has_sent = True
            settled = pending._replace(
                verdict=ruling.verdict, at=self._clock.now(), wait=ruling.wait
            )
            try:
                self._settle(pending, settled)
            except SetupError as error:  # the user must hear the verdict all the same
                self._notes.append(f"The verdict could not be recorded. {error}")
            if ruling.verdict in (*_UNDECIDED, Verdict.WRONG_LEVEL):
                return self._ask_the_page(settled, ruling)
            return ruling

    def _require_clear(self, part: int, answer: str, is_claim: bool) -> None:
        for guess in self.guesses(part):
            if guess.verdict == Verdict.RIGHT:
                raise AlreadyWon(part, guess.answer)
        if not is_claim and (reason := ruled_out(answer, self.guesses(part))):
            raise SubmitBlocked(reason)
        until = cooldown_end([*self._by_aocd, *self._ledger.guesses], self._clock.now())
        if until > self._clock.now():
            raise CoolingDown(until)
        if any((guess.part, guess.answer) == (part, answer) for guess in self._rivals()):
            raise SubmitBlocked(f"another submit has just sent {truncate(answer)}.")

    def _post(self, part: int, answer: str) -> tuple[Guess, SubmitResponse]:
        def record() -> None:
            self._before_send()
            now = self._clock.now()
            self._ledger.add(
                Guess(self._puzzle, part, answer, Verdict.PENDING, now, ASSUMED_COOLDOWN)
            )

        try:
            ruling = self._site.answer(self._puzzle, part, answer, record)
        except KeyboardInterrupt:
            if any(guess.verdict == Verdict.PENDING for guess in self.guesses(part)):
                self._notes.append(
                    f"{truncate(answer)} may have been sent. The next submit will find out."
                )
            raise
        except (Unreachable, BadReply, Refused, Locked) as error:
            if isinstance(error, BadReply) or (isinstance(error, Unreachable) and error.sent):
                ruling = SubmitResponse(Verdict.UNKNOWN, ASSUMED_COOLDOWN, error.cause)
            else:  # it was certainly not judged
                self._ledger.settle(self._ledger.guesses[-1], None)
                raise
        return self._ledger.guesses[-1], ruling

    def _ask_the_page(self, guess: Guess, ruling: SubmitResponse) -> SubmitResponse:
        page = None
        with suppress(AocError):
            page = self._site.page(self._puzzle)
            self._settle_by(page)
        if page is None or page.stars < guess.part:
            return ruling
        if ruling.verdict != Verdict.WRONG_LEVEL and _won(guess, page):
            return SubmitResponse(Verdict.RIGHT)
        raise AlreadyWon(guess.part, page.answers.get(guess.part))

    def _settle_by(self, page: PuzzlePage) -> list[Guess]:
        recovered = []
        for guess in self._ledger.guesses:
            if guess.puzzle != self._puzzle or guess.verdict not in _UNDECIDED:
                continue
            won_before = any(other.verdict == Verdict.RIGHT for other in self.guesses(guess.part))
            if _won(guess, page) and not won_before:
                settled = guess._replace(verdict=Verdict.RIGHT, wait=0)
            elif guess.verdict == Verdict.PENDING:
                settled = guess._replace(verdict=Verdict.UNKNOWN)
            else:
                continue
            self._settle(guess, settled)
            recovered.append(settled)
        return recovered

    def _settle(self, old: Guess, new: Guess) -> None:
        self._familiar.add(new)
        self._ledger.settle(old, new)

    def _rivals(self) -> list[Guess]:
        guesses = self._ledger.guesses
        return [g for g in guesses if g.puzzle == self._puzzle and g not in self._familiar]


def _won(guess: Guess, page: PuzzlePage) -> bool:
    # The final star has no answer on the page.
    return page.stars >= guess.part and page.answers.get(guess.part) in (guess.answer, None)
