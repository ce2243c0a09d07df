"""Getting one guess to the site at most once, with the ledger kept true whatever happens."""

from collections.abc import Callable
from contextlib import suppress

from aoc.core.formatting import display_path, truncate
from aoc.core.puzzle import Locked, Puzzle
from aoc.engine.context import Context
from aoc.engine.gate import Objection, Override
from aoc.errors import AocError, SetupError
from aoc.site.client import Unreachable
from aoc.site.ledger import Guess, Ledger, cooldown_end, guesses_by_aocd, ruled_out
from aoc.site.pages import PuzzlePage
from aoc.site.site import BadReply
from aoc.site.token import Refused
from aoc.site.verdicts import SubmitResponse, Verdict

_ASSUMED_COOLDOWN = 60
_UNDECIDED = (Verdict.PENDING, Verdict.UNKNOWN, Verdict.UNRECOGNISED)


class SubmitBlocked(Exception):
    """The answer is not sent, because of an objection that was not overridden."""

    def __init__(self, objection: Objection, override: Override = Override.NEVER) -> None:
        force = "" if override == Override.NEVER else "`aoc submit --force` sends it all the same."
        super().__init__(" ".join(filter(None, [objection.reason, objection.remedy, force])))
        self.objection = objection


class AlreadyWon(Exception):
    """The part has its star, for this answer."""

    def __init__(self, part: int, answer: str | None) -> None:
        self.part, self.answer = part, answer


class CoolingDown(Exception):
    """No guess may be sent before the time `until`."""

    def __init__(self, until: float) -> None:
        self.until = until


class Sender:
    """The sender of one puzzle's guesses. `before_send` may raise to stop a guess."""

    def __init__(self, context: Context, puzzle: Puzzle, before_send: Callable[[], None]) -> None:
        self.has_sent = False
        self._site, self._clock, self._notes = context.site, context.clock, context.notes
        self._puzzle, self._before_send = puzzle, before_send
        self._ledger = Ledger(self._site.account)
        # Whatever else turns up in the ledger is the work of a submit running beside this one.
        self._seen = set(self._ledger.guesses)
        self._by_aocd, unreadable = guesses_by_aocd(self._site.account)
        if puzzle in unreadable:
            path = display_path(unreadable[puzzle])
            self._notes.add(f"aocd's record of guesses cannot be read: {path}.")

    def guesses(self, part: int) -> list[Guess]:
        """Return the part's guesses so far, with those that were made through aocd."""
        known = [*self._by_aocd, *self._ledger.guesses]
        return [guess for guess in known if (guess.puzzle, guess.part) == (self._puzzle, part)]

    def read_page(self) -> tuple[PuzzlePage, list[Guess]]:
        """Return the puzzle's page, and the earlier guesses without a verdict that it settles."""
        with self._ledger.locked():  # No other guess may be on its way meanwhile.
            for guess in self._concurrent_guesses():
                if guess.verdict == Verdict.RIGHT:
                    raise AlreadyWon(guess.part, guess.answer)
            page = self._site.page(self._puzzle)
            return page, self._settle_by(page)

    def send(self, part: int, answer: str, is_claim: bool = False) -> SubmitResponse:
        """Send a guess, or raise SubmitBlocked, AlreadyWon or CoolingDown."""
        with self._ledger.locked():
            self._require_sendable(part, answer, is_claim)
            response = self._post(part, answer)
            self.has_sent = True
            pending, now = self._ledger.guesses[-1], self._clock.now()
            settled = pending._replace(verdict=response.verdict, at=now, wait=response.wait)
            try:
                self._settle(pending, settled)
            except SetupError as error:  # The user must hear the verdict all the same.
                self._notes.add(f"The verdict could not be recorded. {error}")
            if response.verdict in (*_UNDECIDED, Verdict.WRONG_LEVEL):
                return self._verify_by_page(settled, response)
            return response

    def _require_sendable(self, part: int, answer: str, is_claim: bool) -> None:
        for guess in self.guesses(part):
            if guess.verdict == Verdict.RIGHT:
                raise AlreadyWon(part, guess.answer)
        if not is_claim and (reason := ruled_out(answer, self.guesses(part))):
            raise SubmitBlocked(Objection(reason))
        until = cooldown_end([*self._by_aocd, *self._ledger.guesses], self._clock.now())
        if until > self._clock.now():
            raise CoolingDown(until)
        if (part, answer) in [(guess.part, guess.answer) for guess in self._concurrent_guesses()]:
            raise SubmitBlocked(Objection(f"another submit has just sent {truncate(answer)}."))

    def _post(self, part: int, answer: str) -> SubmitResponse:
        """Add the guess to the ledger as pending, post it, and return the site's response."""

        def record() -> None:
            self._before_send()
            now = self._clock.now()
            pending = Guess(self._puzzle, part, answer, Verdict.PENDING, now, _ASSUMED_COOLDOWN)
            self._ledger.add(pending)

        try:
            return self._site.answer(self._puzzle, part, answer, record)
        except KeyboardInterrupt:
            if any(guess.verdict == Verdict.PENDING for guess in self.guesses(part)):
                note = f"{truncate(answer)} may have been sent. The next submit will find out."
                self._notes.add(note)
            raise
        except (Unreachable, BadReply, Refused, Locked) as error:
            if isinstance(error, BadReply) or (isinstance(error, Unreachable) and error.sent):
                return SubmitResponse(Verdict.UNKNOWN, _ASSUMED_COOLDOWN, error.cause)
            self._ledger.settle(self._ledger.guesses[-1], None)  # It was certainly not judged.
            raise

    def _verify_by_page(self, guess: Guess, response: SubmitResponse) -> SubmitResponse:
        """Return the response, corrected by the page if that shows the part's star."""
        page = None
        with suppress(AocError):
            page = self._site.page(self._puzzle)
            self._settle_by(page)
        if page is None or page.stars < guess.part:
            return response
        if response.verdict != Verdict.WRONG_LEVEL and _won(guess, page):
            return SubmitResponse(Verdict.RIGHT)
        raise AlreadyWon(guess.part, page.answers.get(guess.part))

    def _settle_by(self, page: PuzzlePage) -> list[Guess]:
        """Mark undecided guesses as right or unknown by the page, and return those that changed."""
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
        self._seen.add(new)
        self._ledger.settle(old, new)

    def _concurrent_guesses(self) -> list[Guess]:
        """Return the guesses that other submits have made since this one began."""
        guesses = self._ledger.guesses
        return [g for g in guesses if g.puzzle == self._puzzle and g not in self._seen]


def _won(guess: Guess, page: PuzzlePage) -> bool:
    # The final star has no answer on the page.
    return page.stars >= guess.part and page.answers.get(guess.part) in (guess.answer, None)
