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
from aoc.watch.poller import Save
from aoc.workspace.examples import read_examples

_SUBMIT, _QUIT = "s", "q"
_RERUN_KEYS = "re12b"
_MID_RUN_KEYS = "?hcd"
_COMMANDS = f"{_SUBMIT}{_QUIT}p{_RERUN_KEYS}{_MID_RUN_KEYS}"
_REST_OF_REPLY = {"y": "es", "n": "o"}
"""The letters that may follow a reply's first, and must not be taken for commands."""
_SLOWEST_TYPING = 3.0
_SUBMIT_IN_SEARCH = "/s"
_POLL_SECONDS = 0.008
_KEY_HINTS: Line = [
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
_ROOM_FOR_RESULTS = 10


class WatchLoop:
    """The loop that turns saves and keys into calls of a `Watch`, and shows what comes of them."""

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
        """The cause to show for the run that is due, which may be empty. None if no run is due."""

    def run(self) -> None:
        """Watch until the user quits or the output is closed."""
        self._screen.conclude([], self._watch.fetch())
        with self._keyboard:
            while not self._screen.is_output_closed:
                self._poll()
                if self._watch.saves:
                    self._after_save(self._watch.saves)
                if self._keys:
                    if (key := self._keys.popleft()) == _QUIT:
                        return
                    self._handle_key(key)
                elif self._next_run is not None:
                    self._rerun(self._next_run)
                else:
                    self._screen.show_live("" if self._keyboard.is_ignoring else _KEY_HINTS)
                    self._poll(wait=_POLL_SECONDS)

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
        elif key not in _COMMANDS and not key.isspace():  # It starts a word, and is no command.
            self._keyboard.ignore_until_pause()
        self._typed.put(key)

    def _poll(self, wait: float = 0, at_once: bool = False) -> None:
        """Collect new keys and saves, waiting up to `wait` seconds for a key."""
        with suppress(Empty):
            while True:
                self._keys.append(self._typed.get(timeout=wait))
                wait = 0
        self._watch.poll(at_once)

    def _after_save(self, saves: list[Save]) -> None:
        if _SUBMIT in self._keys and any(save.differs for save in saves):
            self._discard_submit_keys()
            self._screen.say("Not sent: a save came first.", "yellow")
        self._next_run, self._is_searching = f"{display_path(saves[0].path)} changed", False

    def _discard_submit_keys(self) -> None:
        self._keys = deque(key for key in self._keys if key != _SUBMIT)

    def _handle_key(self, key: str) -> None:
        screen, watch = self._screen, self._watch
        try:
            match key:
                case "s":
                    self._submit()
                case "/s":
                    screen.say("Not sent: that `s` came after a `/`. Press Enter first.", "dim")
                case "r":
                    watch.clear_caches()
                case "e":
                    watch.toggle_examples()
                case "1" | "2" | "b":
                    watch.part = None if key in ("b", str(watch.part)) else int(key)
                case "p":
                    self._show_puzzle()
                case "c" | "d":
                    self._change_example(drop=key == "d")
                case "?" | "h":
                    rows = [[bold(keys), does] for keys, does in _HELP]
                    screen.print("", *screen.columns(rows, "  <  <"))
            if key in _RERUN_KEYS:
                self._next_run = ""
        except AocError as error:
            screen.error(error)

    def _rerun(self, cause: str) -> None:
        screen, watch, self._next_run = self._screen, self._watch, None
        _show_heading(screen, watch, cause)
        running = _WatchView(screen, self._during_run, lambda: _SUBMIT in self._keys)
        is_cancelled = False
        try:
            watch.run(running)
        except Cancelled:
            # What it had not reached is taken up again, unless something else is due by then.
            is_cancelled, self._next_run = True, ""
        running.show(watch.report, watch.context.notes)
        if is_cancelled:
            screen.print(Span("  cancelled", "yellow"))
        _show_footer(screen, watch)
        # This comes after the run, since a large package has a thousand files to look at.
        if watch.pool.drop_outdated():
            self._next_run = "an installed package changed"

    def _during_run(self, task: Task) -> None:
        """Raise Cancelled if the run is out of date, or stands in the way of a submit."""
        self._poll()
        for key in [key for key in self._keys if key in _MID_RUN_KEYS]:
            self._keys.remove(key)
            self._handle_key(key)
        is_unwanted = any(key in _RERUN_KEYS + _QUIT for key in self._keys)
        self._watch.discard_unchanged_saves()  # They are no reason to start a long run again.
        if self._watch.saves or is_unwanted:
            raise Cancelled
        presses = self._keys.count(_SUBMIT)
        if presses and self._watch.may_skip(task, is_urgent=presses > 1):
            raise Cancelled

    def _submit(self) -> None:
        from aoc.submit.view import SubmitView

        screen, watch = self._screen, self._watch
        screen.print("")
        screen.show_live(dim("submitting …"))
        self._discard_submit_keys()
        running = _WatchView(screen, lambda _: self._stop_if_outdated(), lambda: False)
        request = watch.prepare_submit(running)
        view = SubmitView(screen, watch.context, lambda question: self._ask(question) == "y")
        request = request._replace(
            confirm=view.confirm, countdown=self._countdown(), before_send=self._stop_if_outdated
        )
        try:
            result = view.submit(request)
        except Cancelled:
            cause = f"a change of {display_path(watch.saves[0].path)}" if watch.saves else "a key"
            screen.say(f"Not sent: {cause} called it off.", "yellow")
            return
        if result.won:
            self._after_star(result.part, result.message)

    def _after_star(self, part: int | None, verdict: str) -> None:
        watch = self._watch
        self._poll()
        watch.discard_data_changes()
        self._discard_submit_keys()  # A second press during part 1's submit must not send part 2.
        self._next_run = None
        page = watch.context.site.cached_page(watch.solution.require_puzzle())
        if part == 1 and page and page.articles[1:]:
            watch.part = None
            self._show_articles(page.articles[1:], f"Part 1: {verdict}")
            self._next_run = "part 2 is due"

    def _stop_if_outdated(self) -> None:
        self._poll(at_once=True)
        if self._watch.has_code_changes() or _QUIT in self._keys:
            raise Cancelled

    def _countdown(self) -> Callable[[float], None]:
        """Return a function that shows a cooldown, and cancels at a save or a key."""
        show = Countdown(self._screen, "Cooldown. A save or a key calls it off. Sending in")
        has_begun = False

        def tick(seconds: float) -> None:
            nonlocal has_begun
            self._stop_if_outdated()
            if not has_begun:  # Earlier saves are the submit's own, and earlier keys are repeats.
                has_begun = True
                self._watch.discard_data_changes()
                self._keys.clear()
            if self._keys or self._watch.saves:
                self._keys.clear()
                raise Cancelled
            show(seconds)

        return tick

    def _ask(self, question: str) -> str:
        """Return the key that is pressed in reply, or "" if the code is saved first.

        Keys from before are not the reply, and any that are typed along with it do nothing.
        """
        self._poll()
        self._discard_submit_keys()
        earlier, self._keys = self._keys, deque()
        self._screen.say(question, "bold")
        while not (self._keys or self._watch.has_code_changes()):
            self._poll(wait=_POLL_SECONDS)
        reply = self._keys[0] if self._keys else ""
        self._keyboard.ignore_until_pause()
        while self._keyboard.is_ignoring:
            self._poll(wait=_POLL_SECONDS)
        self._keys = deque([*earlier, _QUIT] if reply == _QUIT else earlier)
        return reply

    def _show_puzzle(self) -> None:
        from aoc.engine.fetching import page_to_read

        context, puzzle = self._watch.context.renewed(), self._watch.solution.require_puzzle()
        self._show_articles(page_to_read(context, puzzle, None, False).articles)
        self._screen.conclude(context.notes.take())

    def _show_articles(self, articles: list[str], headline: str = "") -> None:
        """Show the text, in the user's pager if the next results would push it out of view."""
        from aoc.terminal.puzzle_text import is_long, rendered, show_in_pager

        screen, text = self._screen, rendered(self._screen, articles)
        if os.isatty(0) and is_long(screen, text, _ROOM_FOR_RESULTS):
            heading = f"{escape_controls(headline)}\n\n" if headline else ""
            with self._keyboard.lent():
                was_paged = show_in_pager(screen, heading + text, os.environ, waits=True)
            self._poll()
            self._keys.clear()
            if was_paged:
                return
        screen.write("\n" + text, screen.stream)

    def _change_example(self, drop: bool) -> None:
        """Drop or confirm a guessed example, and ask which if there are several."""
        examples = read_examples(self._watch.solution.examples_path)
        numbers = [case.name for case in examples if case.guessed]
        verb = "Drop" if drop else "Confirm"
        if not numbers:
            self._screen.say("No example is a guess.", "yellow")
            return
        if len(numbers) > 1:
            number = self._ask(f"{verb} which guessed example? [{'/'.join(numbers)}]")
        else:
            is_meant = not drop or self._ask(f"Drop example {numbers[0]}? [y/N]") == "y"
            number = numbers[0] if is_meant else ""
        if number in numbers:
            self._watch.change_example(int(number), drop)
            self._next_run = f"example {number} {'dropped' if drop else 'confirmed'}"
        else:
            self._screen.say("Nothing was changed.", "dim")


class _WatchView(DayView):
    """The display of a run under watch. It keeps calling `check`, which may raise to cancel."""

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


def _show_heading(screen: Screen, watch: Watch, cause: str) -> None:
    now = time.strftime("%H:%M:%S", time.localtime(watch.context.clock.now()))
    tags = [now, watch.only_examples and "examples only", watch.part and f"part {watch.part} only"]
    screen.print("", [heading(watch.solution), [dim(f"  {tag}") for tag in (*tags, cause) if tag]])


def _show_footer(screen: Screen, watch: Watch) -> None:
    """Show what follows a run's table: other Pythons, cached results and errors."""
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
