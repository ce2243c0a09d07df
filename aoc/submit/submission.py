"""Submitting: which part is due, what its answer is, and what came of sending it."""

from collections.abc import Callable
from typing import NamedTuple, NoReturn

from aoc.core.formatting import display_path, format_wait, truncate
from aoc.core.puzzle import Puzzle
from aoc.engine.cache import ResultCache
from aoc.engine.context import Context
from aoc.engine.fetching import keep_answers, page_to_read
from aoc.engine.runner import Runner
from aoc.engine.selection import solution_for
from aoc.errors import FAILED, OK, TRY_LATER, AocError
from aoc.examples.from_page import add_examples
from aoc.site.ledger import bounds
from aoc.site.pages import PuzzlePage
from aoc.site.verdicts import Verdict
from aoc.submit.checks import Candidate, Computed, Objection, WayOn, changed_file, objections
from aoc.submit.sender import AlreadyWon, CoolingDown, Sender, SubmitBlocked

HELD, DONE, COOLDOWN = "held", "done", "cooldown"
_CLAIM = "0"  # what the site's own button sends
_MAX_SENDS = 3


class SubmitPolicy(NamedTuple):
    """How a submit deals with the reasons to hold an answer back."""

    force: bool = False
    cache: ResultCache | None = None
    """Without one, everything is computed afresh."""
    confirm: Callable[[Objection, list[str]], bool] | None = None
    """Shown an objection and the notes so far, it returns whether the user says to go on."""
    is_watch: bool = False


class SubmitRequest(NamedTuple):
    puzzle: Puzzle
    part: int | None = None
    answer: str | None = None
    variant: str | None = None
    checks: SubmitPolicy = SubmitPolicy()
    countdown: Callable[[float], None] | None = None
    """With one, a cooldown is sat out, and this is shown the seconds left."""
    before_send: Callable[[], None] = lambda: None
    """Called just before a guess leaves. It may raise to stop it."""


class Submission:
    """One submit. After `send`, the attributes say how it ended."""

    def __init__(
        self, context: Context, make_runner: Callable[[], Runner], order: SubmitRequest
    ) -> None:
        self._context, self._make_runner, self.order = context, make_runner, order
        self._candidate: Candidate | None = None
        self.part, self.answer = order.part, order.answer
        self.status: str = HELD
        """A Verdict, or HELD, DONE or COOLDOWN."""
        self.message, self.exit_code, self.wait, self.sent = "", FAILED, 0.0, False
        self.notes: list[str] = []
        self.objection: Objection | None = None
        """What held the answer back."""
        self._accepted: dict[int, str] = {}

    @property
    def won(self) -> bool:
        """Whether the part turned out to have its star, by this guess or by an earlier one."""
        return bool(self._accepted)

    def send(self) -> None:
        context, order = self._context, self.order
        context.calendar.require_open(order.puzzle)
        sender = Sender(context.site, context.clock, order.puzzle, self.notes, self._before_send)
        try:
            page = self._look(sender)
            self.part = self._due_part(page)
            if self.part is not None:
                self.answer = self._answer_for(
                    Candidate(self.part, page, sender.guesses(self.part), order.answer or "")
                )
                self._send(sender, self.part, self.answer)
        except SubmitBlocked as held:
            self._end(HELD, f"Not sent: {held}", FAILED)
        except AlreadyWon as won:
            self._already_won(won.part, won.answer)
        except CoolingDown as cooling:
            self.wait = cooling.until - self._context.clock.now()
            self._end(COOLDOWN, f"Not sent: {format_wait(self.wait)} of cooldown left.", TRY_LATER)
        self.sent = sender.has_sent

    def follow_up(self) -> list[str]:
        """Store a new star's answer and add part 2's example. Returns what to tell the user.

        Apart from `send`, so that the verdict is not kept waiting for more requests.
        """
        context, puzzle = self._context, self.order.puzzle
        if not self._accepted or self.part is None:
            return []
        notes = self._keep(self._accepted)
        try:
            if self.part > context.site.account.stars().get(puzzle, 0):
                context.site.account.note_stars({puzzle: self.part})
            if self.part == 1:
                notes += self._add_second_example(page_to_read(context, puzzle, 2, False))
                notes += context.notes.take()
        except AocError as error:
            notes.append(f"Part 2 could not be read. {error}")
        self.notes += notes
        return notes

    def _add_second_example(self, page: PuzzlePage) -> list[str]:
        workspace, puzzle = self._context.workspace, self.order.puzzle
        path = workspace.examples_path(puzzle) if workspace else None
        if path is None or not path.exists() or self._context.calendar.is_last(puzzle):
            return []
        try:
            answers = ", ".join(case.expected[2] for case in add_examples(path, puzzle, page, [2]))
        except AocError as error:
            return [f"Part 2's example was not added. {error}"]
        return [f"Guessed part 2's example (answer {answers}): see {display_path(path)}."] * bool(
            answers
        )

    def _look(self, sender: Sender) -> PuzzlePage:
        known_stars = self._context.site.account.stars().get(self.order.puzzle, 0)
        page, recovered = sender.look()
        self.notes += self._keep(page.answers)
        if (known_stars, page.stars) == (0, 1):  # won in the browser
            self.notes += self._add_second_example(page)
        for guess in recovered:
            if guess.verdict != Verdict.RIGHT:
                self.notes.append(
                    f"A submit of {guess.answer} was cut short, and its outcome is unknown. "
                    "It won no star."
                )
            elif self.part in (None, guess.part) and self.answer in (None, guess.answer):
                raise AlreadyWon(guess.part, guess.answer)  # this is that submit, tried again
        return page

    def _due_part(self, page: PuzzlePage) -> int | None:
        asked, is_last = self.order.part, self._context.calendar.is_last(self.order.puzzle)
        if page.stars == 2:
            self._end(DONE, "Both stars are in: there is nothing left to send.", OK)
        elif asked == 1 and page.stars == 1:
            raise AlreadyWon(1, page.answers.get(1))
        elif asked == 2 and page.stars == 0:
            raise SubmitBlocked("part 1 is not solved yet. Submit that first.")
        elif is_last and page.stars == 1 and asked is None:
            claim = f"`aoc submit {self.order.puzzle.selector} --part 2`"
            self._end(DONE, f"Nothing left to compute. Claim the last star with {claim}.", OK)
        else:
            return page.stars + 1
        return None

    def _is_claim(self) -> bool:
        return self.part == 2 and self._context.calendar.is_last(self.order.puzzle)

    def _answer_for(self, due: Candidate) -> str:
        """Return the answer to send. Raises Held at the first objection that is not overruled."""
        context, order = self._context, self.order
        if self._is_claim():
            if not due.page.can_claim:
                raise SubmitBlocked("the last star needs all the other stars of the year first.")
            return _CLAIM
        self._candidate = candidate = due
        if order.answer is None:
            solution = solution_for(context, order.puzzle, order.variant)
            self._candidate = candidate = Computed(
                due, context, solution, self._make_runner, order.checks.cache, self.notes
            )
        for hold, objection in objections(candidate):
            self.answer = candidate.known_answer
            if not self._is_overruled(hold.way_on, objection):
                self._hold(objection, hold.way_on)
        return candidate.answer

    def _is_overruled(self, way_on: WayOn, objection: Objection) -> bool:
        checks = self.order.checks
        if way_on == WayOn.NOTHING:
            return False
        if checks.force:
            self.notes.append(f"Going on although {objection.reason}")
            return True
        may_ask = way_on == WayOn.YES or (way_on == WayOn.YES_IN_WATCH and checks.is_watch)
        return may_ask and checks.confirm is not None and checks.confirm(objection, self.notes)

    def _hold(self, objection: Objection, way_on: WayOn) -> NoReturn:
        self.objection = objection
        force = "" if way_on == WayOn.NOTHING else "`aoc submit --force` sends it all the same."
        raise SubmitBlocked(" ".join(filter(None, [objection.reason, objection.remedy, force])))

    def _before_send(self) -> None:
        """Stop a guess whose code was edited during a cooldown, or while the site was slow."""
        self.order.before_send()
        if isinstance(self._candidate, Computed) and (objection := changed_file(self._candidate)):
            self._hold(objection, WayOn.NOTHING)

    def _send(self, sender: Sender, part: int, answer: str) -> None:
        clock, countdown = self._context.clock, self.order.countdown
        sends = 0
        while True:
            try:
                ruling = sender.send(part, answer, self._is_claim())
            except CoolingDown as cooling:
                if countdown is None:
                    raise
                clock.wait_until(cooling.until, countdown)
                continue
            sends += 1
            # "Too recently" was not judged, so sending it again wastes nothing.
            again = countdown and ruling.verdict == Verdict.TOO_SOON and ruling.wait
            if not again or sends == _MAX_SENDS:
                break
        verdict, self.wait = ruling.verdict, ruling.wait
        if verdict == Verdict.RIGHT:
            self._accepted, code = {part: answer}, OK
        else:
            code = FAILED if verdict.rejects or verdict == Verdict.EMPTY else TRY_LATER
        sent = None if self._is_claim() else answer
        self._end(verdict, ruling.summary(sent, bounds(sender.guesses(part))), code)

    def _already_won(self, part: int, accepted: str | None) -> None:
        offered, self.part = self.answer, part
        if accepted is None or self._is_claim():
            return self._end(DONE, "The star is already in.", OK)
        self._accepted, self.answer = {part: accepted}, accepted
        if offered is None or offered.strip() == accepted:
            return self._end(DONE, f"Already solved: {accepted} was right.", OK)
        return self._end(DONE, f"Already solved, with {accepted} and not {truncate(offered)}.", OK)

    def _keep(self, answers: dict[int, str]) -> list[str]:
        puzzle = self.order.puzzle
        try:
            keep_answers(self._context, puzzle, answers)
            return self._context.notes.take()
        except AocError as error:
            return [f"The accepted answer was not stored; `aoc fetch` will do that. {error}"]

    def _end(self, status: str, message: str, exit_code: int) -> None:
        self.status, self.message, self.exit_code = status, message, exit_code
