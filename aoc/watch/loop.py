"""The loop of `aoc watch`: saves and keys come in, runs and submits go out."""

import os
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

from aoc.core.formatting import display_path, escape_controls
from aoc.engine.job import Job
from aoc.engine.results import Task
from aoc.engine.runner import Cancelled
from aoc.errors import AocError
from aoc.terminal.keyboard import HUNG_UP, Keyboard
from aoc.terminal.results import DayView, explain_missing_input, heading, python_label
from aoc.terminal.screen import Countdown, Line, Screen, Span, bold, dim
from aoc.watch.day import Watch

_SUBMIT, _QUIT = "s", "q"
_CHANGES_THE_RUN = "re12b"
_BESIDE_THE_RUN = "?hcd"
_COMMANDS = f"{_SUBMIT}{_QUIT}p{_CHANGES_THE_RUN}{_BESIDE_THE_RUN}"
_REST_OF_REPLY = {"y": "es", "n": "o"}
_SLOWEST_TYPING = 3.0
_SUBMIT_IN_SEARCH = "/s"
_LOOK_EVERY = 0.008
KEYS: Line = [
    [bold(key), dim(f" {does}   ")]
    for key, does in (("s", "submit"), ("r", "rerun"), ("q", "quit"), ("?", "more keys"))
]
_HELP = (
    ("s", "submit the part that is due; during a run, when that ends"),
    ("r", "rerun, computing everything again"),
    ("e", "switch between examples only and everything"),
    ("1 2 b", "run only that part, or both"),
    ("p", "read the puzzle"),
    ("c d", "confirm or drop a guessed example"),
    ("q", "quit"),
)
ROOM_FOR_RESULTS = 10


class WatchLoop:
    """Turns keys into calls of a `Watch`, and shows what comes of them."""

    def __init__(self, screen: Screen, watch: Watch) -> None:
        self._screen, self._watch = screen, watch
        self._typed: SimpleQueue[str] = SimpleQueue()
        self._keys: deque[str] = deque()
        # Other keys that arrive together are taken for a paste, and so do nothing.
        self._keyboard = Keyboard("srqyn", self._on_key)
        self._rest_of_reply, self._last_key_at = "", 0.0
        self._is_searching = False
        """Whether a `/` was typed as if a pager were open, with no Enter or save since."""
        self._next_run: str | None = ""
        """Why a run is due, if one is."""

    def run(self) -> None:
        cases = self._watch.fetch()
        self._screen.conclude([], cases.problems)
        with self._keyboard:
            while not self._screen.is_output_closed:
                self._take_in()
                if saved := self._watch.saved:
                    self._after_save(saved)
                if self._keys:
                    if (key := self._keys.popleft()) == _QUIT:
                        return
                    self._obey(key)
                elif self._next_run is not None:
                    self._rerun(self._next_run)
                else:
                    self._screen.show_live("" if self._keyboard.is_ignoring else KEYS)
                    self._take_in(wait=_LOOK_EVERY)

    def _on_key(self, typed: str) -> None:
        """Queue a key. This is called in the keyboard's thread."""
        key = _QUIT if typed in (HUNG_UP, "\x03") else typed.lower()
        gap, self._last_key_at = time.monotonic() - self._last_key_at, time.monotonic()
        if self._rest_of_reply.startswith(key) and gap < _SLOWEST_TYPING:
            self._rest_of_reply = self._rest_of_reply[1:]
            return
        self._rest_of_reply = _REST_OF_REPLY.get(key, "")
        self._is_searching = key == "/" or (self._is_searching and key not in "\r\n\x1b")
        if key == _SUBMIT and self._is_searching:
            key = _SUBMIT_IN_SEARCH
        elif key not in _COMMANDS and not key.isspace():  # the start of a word, and no command
            self._keyboard.ignore_until_pause()
        self._typed.put(key)

    def _take_in(self, wait: float = 0, at_once: bool = False) -> None:
        with suppress(Empty):
            while True:
                self._keys.append(self._typed.get(timeout=wait))
                wait = 0
        self._watch.look(at_once)

    def _after_save(self, path: str) -> None:
        if _SUBMIT in self._keys and self._watch.has_changed:
            self._forget_submits()
            self._screen.say("Not sent: a save came first.", "yellow")
        self._next_run, self._is_searching = f"{display_path(path)} changed", False

    def _forget_submits(self) -> None:
        self._keys = deque(key for key in self._keys if key != _SUBMIT)

    def _obey(self, key: str) -> None:
        watch = self._watch
        try:
            match key:
                case "s":
                    self._submit()
                case "/s":
                    self._screen.say(
                        "Not sent: that `s` came after a `/`. Press Enter first.", "dim"
                    )
                case "r":
                    watch.forget()
                    self._next_run = ""
                case "e":
                    watch.toggle_examples()
                    self._next_run = ""
                case "1" | "2" | "b":
                    watch.part = None if key in ("b", str(watch.part)) else int(key)
                    self._next_run = ""
                case "p":
                    self._read()
                case "c" | "d":
                    self._change_example(drop=key == "d")
                case "?" | "h":
                    show_help(self._screen)
        except AocError as error:
            self._screen.error(error)

    def _rerun(self, cause: str) -> None:
        screen, watch, self._next_run = self._screen, self._watch, None
        now = time.strftime("%H:%M:%S", time.localtime(watch.context.clock.now()))
        show_heading(screen, watch, now, cause)
        running = WatchView(screen, self._during_run, lambda: _SUBMIT in self._keys)
        is_cancelled = False
        try:
            watch.run(running)
        except Cancelled:
            # What it had not reached is taken up again, unless something else is due by then.
            is_cancelled, self._next_run = True, ""
        running.show(watch.report, watch.context.notes)
        if is_cancelled:
            screen.print(Span("  cancelled", "yellow"))
        show_afterword(screen, watch)
        # After the run and not before it, since a large package has a thousand files to look at.
        if watch.drop_edited_packages():
            self._next_run = "an installed package changed"

    def _during_run(self, task: Task) -> None:
        """Raises Cancelled if the run is out of date, or stands in the way of a submit."""
        self._take_in()
        for key in [key for key in self._keys if key in _BESIDE_THE_RUN]:
            self._keys.remove(key)
            self._obey(key)
        is_unwanted = any(key in _CHANGES_THE_RUN + _QUIT for key in self._keys)
        if self._watch.is_run_outdated() or is_unwanted:
            raise Cancelled
        presses = self._keys.count(_SUBMIT)
        if presses and self._watch.may_skip(task, is_urgent=presses > 1):
            raise Cancelled

    def _submit(self) -> None:
        from aoc.submit.view import SubmitView

        screen, watch = self._screen, self._watch
        screen.print("")
        screen.show_live(dim("submitting …"))
        self._forget_submits()
        running = WatchView(screen, lambda _: self._stop_if_outdated(), lambda: False)
        submit_view = SubmitView(screen, lambda question: self._ask(question) == "y")
        submission = watch.submission(
            running, submit_view.confirm, self._countdown(), self._stop_if_outdated
        )
        try:
            with submit_view.telling_notes(submission):
                submission.send()
        except Cancelled:
            cause = f"a change of {display_path(watch.saved)}" if watch.saved else "a key"
            screen.say(f"Not sent: {cause} called it off.", "yellow")
            return
        submit_view.show_verdict(submission)
        submit_view.show_follow_up(submission.follow_up())
        if submission.won:
            self._after_star(submission.part, submission.message)

    def _after_star(self, part: int | None, verdict: str) -> None:
        watch = self._watch
        self._take_in()
        watch.overlook_all_but_code()
        self._forget_submits()  # a second press while part 1 was on its way must not send part 2
        self._next_run = None
        page = watch.context.site.cached_page(watch.solution.require_puzzle())
        if part == 1 and page and page.articles[1:]:
            watch.part = None
            self._page(page.articles[1:], f"Part 1: {verdict}")
            self._next_run = "part 2 is due"

    def _stop_if_outdated(self) -> None:
        self._take_in(at_once=True)
        if self._watch.has_new_code or _QUIT in self._keys:
            raise Cancelled

    def _countdown(self) -> Callable[[float], None]:
        show = Countdown(self._screen, "Cooldown. A save or a key calls it off. Sending in")
        has_begun = False

        def tick(seconds: float) -> None:
            nonlocal has_begun
            self._stop_if_outdated()
            if not has_begun:  # what came before it is the submit's own doing, or an eager finger
                has_begun = True
                self._watch.overlook_all_but_code()
                self._keys.clear()
            if self._keys or self._watch.saved:
                self._keys.clear()
                raise Cancelled
            show(seconds)

        return tick

    def _ask(self, question: str) -> str:
        """Return the key that is pressed in reply, or "" if the code is saved first.

        Keys from before are not the reply, and any that are typed along with it do nothing.
        """
        self._take_in()
        self._forget_submits()
        earlier, self._keys = self._keys, deque()
        self._screen.say(question, "bold")
        while not (self._keys or self._watch.has_new_code):
            self._take_in(wait=_LOOK_EVERY)
        reply = self._keys[0] if self._keys else ""
        self._keyboard.ignore_until_pause()
        while self._keyboard.is_ignoring:
            self._take_in(wait=_LOOK_EVERY)
        self._keys = deque([*earlier, _QUIT] if reply == _QUIT else earlier)
        return reply

    def _read(self) -> None:
        from aoc.engine.fetching import page_to_read

        context, puzzle = self._watch.context.renewed(), self._watch.solution.require_puzzle()
        self._page(page_to_read(context, puzzle, None, False).articles)
        self._screen.conclude(context.notes.take())

    def _page(self, articles: list[str], headline: str = "") -> None:
        """Show the text, in the user's pager if the next results would push it out of view."""
        from aoc.terminal.puzzle_text import is_long, rendered, show_in_pager

        screen, text = self._screen, rendered(self._screen, articles)
        if os.isatty(0) and is_long(screen, text, ROOM_FOR_RESULTS):
            heading = f"{escape_controls(headline)}\n\n" if headline else ""
            with self._keyboard.lent():
                was_paged = show_in_pager(screen, heading + text, os.environ, waits=True)
            self._take_in()
            self._keys.clear()
            if was_paged:
                return
        screen.write("\n" + text, screen.stream)

    def _change_example(self, drop: bool) -> None:
        numbers = [case.name for case in self._watch.guessed_examples()]
        verb = "Drop" if drop else "Confirm"
        if not numbers:
            return self._screen.say("No example is a guess.", "yellow")
        if len(numbers) > 1:
            number = self._ask(f"{verb} which guessed example? [{'/'.join(numbers)}]")
        else:
            is_meant = not drop or self._ask(f"Drop example {numbers[0]}? [y/N]") == "y"
            number = numbers[0] if is_meant else ""
        if number not in numbers:
            return self._screen.say("Nothing was changed.", "dim")
        self._watch.change_example(int(number), drop)
        self._next_run = f"example {number} {'dropped' if drop else 'confirmed'}"
        return None


class WatchView(DayView):
    """`check` may raise to cancel the run."""

    def __init__(
        self, screen: Screen, check: Callable[[Task], None], will_submit: Callable[[], bool]
    ) -> None:
        super().__init__(screen)
        self._check, self._will_submit = check, will_submit

    def running(self, task: Task, job: Job | None) -> None:
        self._check(task)
        waiting = dim("  It will be sent when this run ends. A save calls that off.")
        self.footer = [waiting] if self._will_submit() else []
        super().running(task, job)


def show_heading(screen: Screen, watch: Watch, now: str, cause: str) -> None:
    tags = [now, watch.only_examples and "examples only", watch.part and f"part {watch.part} only"]
    screen.print("", [heading(watch.solution), [dim(f"  {tag}") for tag in (*tags, cause) if tag]])


def show_afterword(screen: Screen, watch: Watch) -> None:
    report = watch.report
    pythons = {result.outcome.python for result in report.results}
    for python in (each for each in pythons if each and not each.is_host):
        screen.print(dim(f"  in {python_label(python)}"))
    if slow := [str(r.task) for r in report.results if r.from_cache]:
        screen.say(f"Not computed again, as nothing changed: {'; '.join(slow)}.", "dim")
    for problem in report.problems:
        screen.error(problem)
    if report.cases.lacks_input and not report.problems:
        explain_missing_input(screen, watch.context, watch.solution.require_puzzle())


def show_help(screen: Screen) -> None:
    screen.print("", *screen.columns([[bold(key), does] for key, does in _HELP], "  <  <"))
