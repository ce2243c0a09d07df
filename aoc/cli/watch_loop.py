"""The loop of `aoc watch`: saves and keys come in, runs and submits go out."""

import os
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

from aoc.actions.watch import Reuse, Watch
from aoc.cli.terminal.keyboard import HUNG_UP, key_presses
from aoc.cli.terminal.lines import Line, Span, dim
from aoc.cli.terminal.progress import Countdown
from aoc.cli.terminal.screen import Screen
from aoc.cli.views import watch as view
from aoc.errors import AocError
from aoc.running.results import Result, Task
from aoc.running.runner import Cancelled
from aoc.storage.text import shown

_SUBMIT, _QUIT = "s", "q"
_CHANGES_THE_RUN = "re12b"
_BESIDE_THE_RUN = "?hcd"
_LOOK_EVERY = 0.008


class WatchLoop:
    """Turns keys into calls of a `Watch`, and shows what comes of them."""

    def __init__(self, screen: Screen, watch: Watch) -> None:
        self._screen, self._watch = screen, watch
        self._typed: SimpleQueue[str] = SimpleQueue()
        self._keys: deque[str] = deque()
        self._next_run: tuple[Reuse, str] | None = (Reuse.SLOW, "")
        """What the run that is due may reuse, and why it is due."""

    def run(self) -> None:
        cases = self._watch.fetch()
        self._screen.conclude([], cases.problems)
        # Other keys that arrive together are taken for a paste, and so do nothing.
        with key_presses("srqyn", self._typed.put):
            while not self._screen.reader_left:
                self._take_in()
                if saved := self._watch.saved:
                    self._after_save(saved)
                if self._keys:
                    if (key := self._keys.popleft()) == _QUIT:
                        return
                    self._obey(key)
                elif self._next_run:
                    self._rerun(*self._next_run)
                else:
                    self._screen.show_live(view.KEYS)
                    self._take_in(wait=_LOOK_EVERY)

    def _take_in(self, wait: float = 0, at_once: bool = False) -> None:
        with suppress(Empty):
            while True:
                key, wait = self._typed.get(timeout=wait), 0
                self._keys.append(_QUIT if key in (HUNG_UP, "\x03") else key.lower())
        self._watch.look(at_once)

    def _after_save(self, path: str) -> None:
        if _SUBMIT in self._keys and self._watch.has_changed:
            self._forget_submits()
            self._screen.say("Not sent: a save came first.", "yellow")
        self._next_run = Reuse.SLOW, f"{shown(path)} changed"

    def _forget_submits(self) -> None:
        self._keys = deque(key for key in self._keys if key != _SUBMIT)

    def _obey(self, key: str) -> None:
        watch = self._watch
        try:
            match key:
                case "s":
                    self._submit()
                case "r":
                    self._next_run = Reuse.NONE, ""
                case "e":
                    watch.toggle_examples()
                    self._next_run = Reuse.SLOW, ""
                case "1" | "2" | "b":
                    watch.part = None if key in ("b", str(watch.part)) else int(key)
                    self._next_run = Reuse.SLOW, ""
                case "p":
                    self._read()
                case "c" | "d":
                    self._change_example(drop=key == "d")
                case "?" | "h":
                    view.show_help(self._screen)
        except AocError as error:
            self._screen.error(error)

    def _rerun(self, reuse: Reuse, cause: str) -> None:
        screen, watch, self._next_run = self._screen, self._watch, None
        now = time.strftime("%H:%M:%S", time.localtime(watch.context.clock.now()))
        view.show_heading(screen, watch, now, cause)
        running = view.WatchView(screen, self._during_run, lambda: _SUBMIT in self._keys)
        is_cancelled = False
        try:
            watch.run(running, reuse)
        except Cancelled:
            # What it had not reached is taken up again, unless something else is due by then.
            is_cancelled, self._next_run = True, (Reuse.ALL, "")
        running.show(watch.report)
        if is_cancelled:
            screen.print(Span("  cancelled", "yellow"))
        view.show_afterword(screen, watch)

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
        from aoc.cli.views import submit as submit_view

        screen, watch = self._screen, self._watch
        screen.print("")
        screen.show_live(dim("submitting …"))
        self._forget_submits()
        running = view.WatchView(screen, lambda _: self._stop_if_outdated(), lambda: False)
        submission = watch.submission(
            running, self._confirm, self._countdown(), self._stop_if_outdated
        )
        try:
            with submit_view.telling_notes(screen, submission):
                submission.send()
        except Cancelled:
            cause = f"a change of {shown(watch.saved)}" if watch.saved else "a key"
            screen.say(f"Not sent: {cause} called it off.", "yellow")
            return
        submit_view.show_verdict(screen, submission)
        submit_view.show_follow_up(screen, submission.follow_up())
        if submission.won:
            self._after_star(submission.part)

    def _after_star(self, part: int | None) -> None:
        watch = self._watch
        self._take_in()
        watch.overlook_all_but_code()
        self._forget_submits()  # a second press while part 1 was on its way must not send part 2
        self._next_run = None
        page = watch.context.site.cached_page(watch.solution.puzzle)
        if part == 1 and page and page.articles[1:]:
            watch.part = None
            self._page(page.articles[1:])
            self._next_run = Reuse.ALL, "part 2 is due"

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

    def _confirm(self, unmet: list[Result]) -> bool:
        for result in unmet:
            self._screen.say(f"{result.task} (guessed): {result.fault()}", "yellow")
        return self._ask("Only a guessed example fails. Send the answer anyway? [y/N]") == "y"

    def _ask(self, question: str) -> str:
        self._take_in()
        earlier, self._keys = self._keys, deque()  # keys from before are not the reply
        self._screen.say(question, "bold")
        reply = self._next_key("")
        self._keys.extendleft(reversed([*earlier, *[_QUIT] * (reply == _QUIT)]))
        return reply

    def _next_key(self, hint: Line) -> str:
        """The next key, or "" if the code is saved first."""
        while not self._keys:
            if self._watch.has_new_code:
                return ""
            self._screen.show_live(hint)
            self._take_in(wait=_LOOK_EVERY)
        return self._keys.popleft()

    def _read(self) -> None:
        from aoc.actions.read import page_to_read

        notes: list[str] = []
        context, puzzle = self._watch.context.renewed(), self._watch.solution.puzzle
        self._page(page_to_read(context, puzzle, None, False, notes).articles)
        self._screen.conclude(notes, [])

    def _page(self, articles: list[str]) -> None:
        from aoc.cli.views.read import rendered

        text = rendered(self._screen, articles)
        if self._screen.is_terminal and os.isatty(0):
            view.page(self._screen, text, self._next_key)
        else:
            self._screen.write("\n" + text, self._screen.stream)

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
        self._next_run = Reuse.ALL, f"example {number} {'dropped' if drop else 'confirmed'}"
        return None
