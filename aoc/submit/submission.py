"""Submitting: which part is due, what its answer is, and what came of sending it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from aoc.core.case import Case, answer_of
from aoc.core.formatting import display_path, format_wait, truncate
from aoc.core.puzzle import Puzzle
from aoc.engine.cache import ResultCache
from aoc.engine.candidates import Candidate, Keyed, SiteRecord
from aoc.engine.context import Context
from aoc.engine.fetching import keep_answers, page_to_read
from aoc.engine.gate import Objection, Override, changed_file, objections
from aoc.engine.results import Result
from aoc.engine.runner import Runner
from aoc.engine.selection import solution_for
from aoc.errors import FAILED, OK, TRY_LATER, AocError
from aoc.examples.editor import confirm_example, confirm_part_1
from aoc.examples.from_page import add_examples
from aoc.site.ledger import bounds
from aoc.site.pages import PuzzlePage
from aoc.site.verdicts import SubmitResponse, Verdict
from aoc.submit.answers import AnswerToSend
from aoc.submit.sender import AlreadyWon, CoolingDown, Sender, SubmitBlocked
from aoc.workspace.examples import read_examples

HELD, DONE, COOLDOWN = "held", "done", "cooldown"
_CLAIM = "0"  # The site's own button for the last star sends this.
_MAX_SENDS = 3


class SubmitRequest(NamedTuple):
    """What to submit, and how to deal with an objection or a cooldown."""

    puzzle: Puzzle
    make_runner: Callable[[], Runner]
    part: int | None = None
    answer: str | None = None
    """The answer that the user typed. Without one, the solution computes it."""
    variant: str | None = None
    force: bool = False
    cache: ResultCache | None = None
    confirm: Callable[[Objection], bool] | None = None
    """A function that asks the user whether to send in spite of an objection."""
    is_watch: bool = False
    examples: Sequence[Case] = ()
    """The examples that an answer which was typed in `aoc watch` is compared with."""
    shown: Sequence[Result] = ()
    """The results of a run that had the keyboard, whose answer is the one to send."""
    countdown: Callable[[float], None] | None = None
    """A function that shows the seconds of cooldown left. Without one, there is no waiting."""
    before_send: Callable[[], None] = lambda: None
    """A function that is called just before a guess leaves, and may raise to stop it."""


class SubmitResult(NamedTuple):
    """The outcome of a submit."""

    puzzle: Puzzle
    part: int | None
    answer: str | None
    status: str
    """A Verdict, or HELD, DONE or COOLDOWN."""
    message: str
    exit_code: int
    sent: bool
    wait: float = 0.0
    won: bool = False
    """Whether `answer` turned out to have the star, by this guess or by an earlier one."""
    objection: Objection | None = None
    """The objection that blocked the answer."""
    computed: AnswerToSend | None = None
    """The solution's answer, if that is what has just won the star."""


class Submission:
    """One submit, from the look at the puzzle's page to the verdict."""

    def __init__(self, context: Context, request: SubmitRequest) -> None:
        context.calendar.require_open(request.puzzle)
        self._context, self._request = context, request
        self._sender = Sender(context, request.puzzle, self._before_send)
        self._is_last_day = context.calendar.is_last(request.puzzle)
        self._computed: AnswerToSend | None = None
        # These two are filled in as they become known, so that any result can name them.
        self._part, self._answer = request.part, request.answer

    def send(self) -> SubmitResult:
        """Send the due part's answer, unless something stands against it."""
        try:
            return self._submit()
        except SubmitBlocked as blocked:
            # A question of its own has given the reason already.
            is_declined = blocked.objection.question is not None
            message = "Nothing was sent." if is_declined else f"Not sent: {blocked}"
            result = self._result(HELD, message, FAILED)
            return result._replace(objection=blocked.objection)
        except AlreadyWon as won:
            return self._already_won(won.part, won.answer)
        except CoolingDown as cooling:
            wait = cooling.until - self._context.clock.now()
            message = f"Not sent: {format_wait(wait)} of cooldown left."
            return self._result(COOLDOWN, message, TRY_LATER)._replace(wait=wait)

    def _submit(self) -> SubmitResult:
        page = self._read_page()
        if reason := self._why_nothing_is_due(page):
            self._part = None
            return self._result(DONE, reason, OK)
        self._part = part = page.stars + 1
        self._answer = answer = self._checked_answer(part, page)
        response = self._send_after_cooldown(part, answer)
        verdict, limits = response.verdict, bounds(self._sender.guesses(part))
        message = response.summary(None if self._is_claim() else answer, limits)
        if verdict == Verdict.RIGHT:
            return self._result(verdict, message, OK)._replace(
                wait=response.wait, won=True, computed=self._computed
            )
        exit_code = FAILED if verdict.rejects or verdict == Verdict.EMPTY else TRY_LATER
        return self._result(verdict, message, exit_code)._replace(wait=response.wait)

    def _read_page(self) -> PuzzlePage:
        """Return the puzzle's page, and catch up with what happened since it was last read."""
        context, puzzle = self._context, self._request.puzzle
        known_stars = context.site.account.stars().get(puzzle, 0)
        page, recovered = self._sender.read_page()
        _store_answers(context, puzzle, page.answers)
        if known_stars == 0 and page.stars == 1:  # It was won in the browser.
            _add_second_example(context, puzzle, page)
        for guess in recovered:
            if guess.verdict != Verdict.RIGHT:
                context.notes.add(
                    f"A submit of {guess.answer} was cut short, and its outcome is unknown. "
                    "It won no star."
                )
            elif self._part in (None, guess.part) and self._answer in (None, guess.answer):
                raise AlreadyWon(guess.part, guess.answer)  # This is that submit, tried again.
        return page

    def _why_nothing_is_due(self, page: PuzzlePage) -> str | None:
        """Return why no part is due, if none is. Raises if one was asked for out of turn."""
        asked = self._request.part
        if page.stars == 2:
            return "Both stars are in: there is nothing left to send."
        if asked == 1 and page.stars == 1:
            raise AlreadyWon(1, page.answers.get(1))
        if asked == 2 and page.stars == 0:
            raise SubmitBlocked(Objection("part 1 is not solved yet. Submit that first."))
        if asked is None and page.stars == 1 and self._is_last_day:
            claim = f"`aoc submit {self._request.puzzle.selector} --part 2`"
            return f"Nothing left to compute. Claim the last star with {claim}."
        return None

    def _checked_answer(self, part: int, page: PuzzlePage) -> str:
        """Return the answer to send. Raises at the first objection that is not overridden."""
        if self._is_claim():
            if not page.can_claim:
                reason = "the last star needs all the other stars of the year first."
                raise SubmitBlocked(Objection(reason))
            return _CLAIM
        answer = self._candidate(part, SiteRecord(page, self._sender.guesses(part)))
        for check, objection in objections(answer):
            self._answer = self._computed.known_text if self._computed else answer.text
            if not self._is_overridden(check.override, objection):
                raise SubmitBlocked(objection, check.override)
        return answer.text

    def _candidate(self, part: int, site: SiteRecord) -> Candidate:
        context, request = self._context, self._request
        if request.answer is None:
            solution = solution_for(context, request.puzzle, request.variant)
            runner = request.make_runner()
            self._computed = AnswerToSend(solution, site, runner, request.cache, request.shown)
            self._computed.names_python = not request.is_watch
            return self._computed
        kind = Keyed if request.is_watch else Candidate
        typed = kind(part, answer_of(request.answer).text, request.examples)
        typed.site = site
        return typed

    def _is_overridden(self, override: Override, objection: Objection) -> bool:
        request = self._request
        if override == Override.NEVER:
            return False
        if request.force:
            self._context.notes.add(f"Going on although {objection.reason}")
            return True
        if override == Override.ASK or (override == Override.ASK_IN_WATCH and request.is_watch):
            return request.confirm is not None and request.confirm(objection)
        return False

    def _send_after_cooldown(self, part: int, answer: str) -> SubmitResponse:
        """Send the guess. With a countdown, wait for any cooldown to end in place of raising."""
        countdown, sends = self._request.countdown, 0
        while True:
            try:
                response = self._sender.send(part, answer, self._is_claim())
            except CoolingDown as cooling:
                if countdown is None:
                    raise
                self._context.clock.wait_until(cooling.until, countdown)
                continue
            sends += 1
            # "Too recently" was not judged, so sending it again wastes nothing.
            again = countdown and response.verdict == Verdict.TOO_SOON and response.wait
            if not again or sends == _MAX_SENDS:
                return response

    def _before_send(self) -> None:
        """Stop a guess whose code was edited during a cooldown, or while the site was slow."""
        self._request.before_send()
        if self._computed and (objection := changed_file(self._computed)):
            raise SubmitBlocked(objection)

    def _is_claim(self) -> bool:
        """Return whether the part is an event's last, which is claimed and not computed."""
        return self._part == 2 and self._is_last_day

    def _already_won(self, part: int, accepted: str | None) -> SubmitResult:
        self._part = part
        if accepted is None or self._is_claim():
            return self._result(DONE, "The star is already in.", OK)
        if self._answer is None or self._answer.strip() == accepted:
            message = f"Already solved: {accepted} was right."
        else:
            message = f"Already solved, with {accepted} and not {truncate(self._answer)}."
        return self._result(DONE, message, OK)._replace(answer=accepted, won=True)

    def _result(self, status: str, message: str, exit_code: int) -> SubmitResult:
        puzzle, sent = self._request.puzzle, self._sender.has_sent
        return SubmitResult(puzzle, self._part, self._answer, status, message, exit_code, sent)


def follow_up(context: Context, result: SubmitResult) -> None:
    """Store a new star's answer, add part 2's example, and confirm the examples that passed.

    This is apart from the submit, so that the verdict is not kept waiting for more requests.
    """
    puzzle, part = result.puzzle, result.part
    if not result.won or part is None or result.answer is None:
        return
    _store_answers(context, puzzle, {part: result.answer})
    try:
        if part > context.site.account.stars().get(puzzle, 0):
            context.site.account.note_stars({puzzle: part})
        if part == 1:
            _add_second_example(context, puzzle, page_to_read(context, puzzle, 2, False))
    except AocError as error:
        context.notes.add(f"Part 2 could not be read. {error}")
    if result.computed:
        _confirm_examples(context, result.computed)


def _confirm_examples(context: Context, accepted: AnswerToSend) -> None:
    """Confirm the guessed examples that the accepted code passes."""
    path, confirmed = accepted.solution.examples_path, []
    accepted.stop_showing_runs()
    try:
        for case in filter(accepted.confirms, read_examples(path)):
            is_half = accepted.part == 1 and 2 in case.guessed.intersection(case.expected)
            (confirm_part_1 if is_half else confirm_example)(path, int(case.name))
            confirmed.append(case.name)
    except AocError as error:
        context.notes.add(f"The examples were not confirmed. {error}")
    if confirmed:
        examples = f"example{'s' * bool(confirmed[1:])} {', '.join(confirmed)}"
        context.notes.add(f"The star confirms part {accepted.part} of {examples}.")


def _store_answers(context: Context, puzzle: Puzzle, answers: dict[int, str]) -> None:
    try:
        keep_answers(context, puzzle, answers)
    except AocError as error:
        context.notes.add(f"The accepted answer was not stored; `aoc fetch` will do that. {error}")


def _add_second_example(context: Context, puzzle: Puzzle, page: PuzzlePage) -> None:
    path = context.workspace.examples_path(puzzle) if context.workspace else None
    if path is None or not path.exists() or context.calendar.is_last(puzzle):
        return
    try:
        answers = ", ".join(case.expected[2] for case in add_examples(path, puzzle, page, [2]))
    except AocError as error:
        context.notes.add(f"Part 2's example was not added. {error}")
        return
    if answers:
        context.notes.add(f"Guessed part 2's example (answer {answers}): see {display_path(path)}.")
