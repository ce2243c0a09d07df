"""The loop of `aoc watch` on one day: saves and keys come in, runs and submits go out."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress

from aoc.core.formatting import display_path, escape_controls
from aoc.engine.interpreter import InterpreterInfo
from aoc.engine.observer import Cancelled
from aoc.engine.results import Result, Task
from aoc.errors import AocError
from aoc.terminal.screen import Countdown, Line, Screen, Span, bold, dim
from aoc.watch.day import Watch
from aoc.watch.keys import (
    ANSWER,
    HELP,
    MID_RUN_KEYS,
    QUIT,
    RERUN_KEYS,
    STOP,
    SUBMIT,
    SUBMIT_IN_SEARCH,
    VIEW,
    Keys,
)
from aoc.watch.poller import Save
from aoc.watch.view import (
    Footer,
    RunView,
    Times,
    key_hints,
    show_afterword,
    show_heading,
    show_input,
    times_in,
)
from aoc.worker.wire import GLANCE
from aoc.workspace.examples import read_examples

_POLL_SECONDS = 0.008
_IDLE_HINTS = key_hints(s="submit", r="rerun", q="quit", **{"?": "more keys"})
_RUNNING_HINTS = key_hints(x="stop", **{"?": "more keys"})
_ROOM_FOR_RESULTS = 10


class WatchLoop:
    """The loop that turns saves and keys into calls of a `Watch`, and shows what comes of them."""

    def __init__(self, screen: Screen, watch: Watch) -> None:
        self._screen, self._watch, self._keys = screen, watch, Keys()
        self._footer = Footer(watch)
        self._view = RunView(screen, self._during_run, None)
        """The display of the latest run or submit."""
        self._run_view = self._view
        watch.frames = GLANCE
        self._named_pythons: set[InterpreterInfo] = set()
        self._had_keyboard = False
        self._times_ns: Times = {}
        self._next_run: str | None = ""
        """The cause to show for the run that is due, which may be empty. None if no run is due."""

    def run(self, is_new_day: bool = False) -> None:
        """Watch until the user quits or the output is closed. A new day is shown first."""
        if not is_new_day:  # Starting a day has asked for its input already.
            self._screen.conclude([], self._watch.fetch())
        keys = self._keys
        with keys.keyboard:
            if is_new_day:
                self._introduce_day()
            while not self._screen.is_output_closed:
                self._poll()
                if self._watch.saves:
                    self._after_save(self._watch.saves)
                if keys.waiting:
                    if (key := keys.waiting.popleft()) == QUIT:
                        return
                    self._handle_key(key)
                elif self._next_run is not None:
                    self._rerun(self._next_run)
                else:
                    self._footer.update()
                    hints = "" if keys.keyboard.is_ignoring else _IDLE_HINTS
                    self._screen.show_live(*self._footer.lines(), hints)
                    self._poll(wait=_POLL_SECONDS)

    def _introduce_day(self) -> None:
        context, puzzle = self._watch.context, self._watch.solution.require_puzzle()
        try:
            if context.known_account() and context.site.cached_page(puzzle):
                self._show_puzzle()
            show_input(self._screen, self._watch)
        except AocError as error:
            self._screen.error(error)

    def _poll(self, wait: float = 0, at_once: bool = False) -> None:
        """Collect new keys and saves, waiting up to `wait` seconds for a key."""
        self._keys.poll(wait)
        self._watch.poll(at_once)

    def _after_save(self, saves: list[Save]) -> None:
        if SUBMIT in self._keys.waiting and any(save.differs for save in saves):
            self._keys.discard(SUBMIT)
            self._screen.say("Not sent: a save came first.", "yellow")
        self._next_run, self._keys.is_searching = f"{display_path(saves[0].path)} changed", False

    def _handle_key(self, key: str) -> None:
        screen, watch = self._screen, self._watch
        try:
            match key:
                case "s" if self._had_keyboard:
                    self._submit_shown()
                case "s":
                    self._submit()
                case "a":
                    self._submit_typed()
                case "r":
                    watch.clear_caches()
                case "i":
                    return self._rerun("with the keyboard", with_keyboard=True)
                case "e":
                    watch.toggle_examples()
                case "f":
                    watch.move_focus()
                case "1" | "2" | "b":
                    watch.part = None if key in ("b", str(watch.part)) else int(key)
                case "o":
                    self._show_long(self._view.folded_text or "No output was folded.\n")
                case "v":
                    self._play()
                case "p":
                    self._show_puzzle()
                case "c" | "d":
                    self._change_example(drop=key == "d")
                case "?" | "h":
                    rows = [[bold(keys), does] for keys, does in HELP]
                    screen.print("", *screen.columns(rows, "  <  <"))
            if key == SUBMIT_IN_SEARCH:
                screen.say("Not sent: that key came after a `/`. Press Enter first.", "dim")
            elif key in RERUN_KEYS:
                self._next_run = ""
        except AocError as error:
            screen.error(error)
        return None

    def _rerun(self, cause: str, with_keyboard: bool = False) -> None:
        screen, watch, self._next_run = self._screen, self._watch, None
        self._had_keyboard = with_keyboard
        show_heading(screen, watch, cause)
        if with_keyboard:  # A save must not end a debugger's session, so only Ctrl-C stops it.
            self._view = RunView(screen, lambda _: None, None)
        else:
            self._view = RunView(screen, self._during_run, self._running_footer, not watch.focus)
        ending, self._run_view, self._view.earlier_ns = "", self._view, dict(self._times_ns)
        try:
            with self._keys.keyboard.lent(with_interrupt=False) if with_keyboard else nullcontext():
                watch.run(self._view, with_keyboard=with_keyboard)
        except KeyboardInterrupt:
            if not with_keyboard:
                raise
            ending = "stopped"
        except Cancelled:
            # What it had not reached is taken up again, unless something else is due by then.
            is_stopped = self._keys.has_any(STOP + ANSWER + VIEW)
            ending, self._next_run = ("stopped", None) if is_stopped else ("cancelled", "")
        self._view.show(watch.report, watch.context)
        self._times_ns |= times_in(watch.report)
        if ending:
            screen.print(Span(f"  {ending}", "yellow"))
        if self._keys.has_any(STOP + ANSWER):  # The user has thought better of it.
            self._keys.discard(SUBMIT)
        self._footer.update(at_once=True)
        show_afterword(screen, watch, self._named_pythons)
        self._named_pythons = watch.pythons or self._named_pythons
        # This comes after the run, since a large package has a thousand files to look at.
        if watch.pool.drop_outdated():
            self._next_run = "an installed package changed"
        watch.prepare_next_run()

    def _running_footer(self) -> list[Line]:
        waiting = dim(
            "  It will be sent when this part has its answer. A change of code calls that off."
        )
        self._footer.update()
        reply = [waiting] if SUBMIT in self._keys.waiting else []
        return [*reply, *self._footer.lines(), _RUNNING_HINTS]

    def _during_run(self, task: Task) -> None:
        """Raise Cancelled if the run is out of date, or stands in the way of a submit."""
        self._poll()
        keys = self._keys
        for key in [key for key in keys.waiting if key in MID_RUN_KEYS]:
            keys.waiting.remove(key)
            if key == "o":
                self._view.unfold(task)
            else:
                self._handle_key(key)
        self._watch.discard_unchanged_saves()  # They are no reason to start a long run again.
        if self._watch.saves or keys.has_any(RERUN_KEYS + QUIT + STOP + ANSWER + VIEW):
            raise Cancelled
        if SUBMIT in keys.waiting and self._watch.may_skip(task):
            raise Cancelled

    def _submit_typed(self) -> None:
        """Show the answer while it is typed, and submit it at Enter."""
        keys, part = self._keys, self._watch.due_part
        while keys.keyboard.takes_text:
            prompt = bold(f"Answer to part {part}: ")
            hint = dim("   Enter sends it, and Esc does not.")
            self._screen.show_live(*self._footer.lines(), [prompt, keys.answer, hint])
            keys.poll(wait=_POLL_SECONDS)
        if answer := keys.answer.strip():
            self._submit(answer, part)
        else:
            self._screen.say("Nothing was sent.", "dim")

    def _submit_shown(self) -> None:
        """Offer the answer of a run that had the keyboard, which another run may not give."""
        part, report = self._watch.due_part, self._watch.report
        result = report.on_input(part)
        if result and result.answer and result.task.case and result.task.case.is_own:
            self._submit(part=part, shown=report.results)
        else:
            self._screen.say("That run gave no answer to send. Type one with `a`.", "yellow")

    def _submit(
        self, typed: str | None = None, part: int | None = None, shown: Sequence[Result] = ()
    ) -> None:
        """Submit the due part's answer: a new one, a `typed` one, or one that was `shown`."""
        from aoc.submit.view import SubmitView

        screen, watch = self._screen, self._watch
        screen.print("")
        screen.show_live(dim("submitting …"))
        self._keys.discard(SUBMIT)
        self._view = RunView(screen, lambda _: self._stop_if_outdated(), self._footer.lines)
        request = watch.prepare_submit(self._view, typed, part)
        view = SubmitView(screen, watch.context, lambda question: self._ask(question) == "y")
        request = request._replace(
            shown=shown,
            confirm=view.confirm,
            countdown=self._countdown(),
            before_send=self._stop_if_outdated,
        )
        try:
            result = view.submit(request)
        except Cancelled:
            cause = f"a change of {display_path(watch.saves[0].path)}" if watch.saves else "a key"
            screen.say(f"Not sent: {cause} called it off.", "yellow")
            return
        finally:
            self._footer.update(at_once=True)
            watch.prepare_next_run()
        if result.won:
            self._after_star(result.part, result.message)

    def _after_star(self, part: int | None, verdict: str) -> None:
        watch = self._watch
        self._poll()
        watch.discard_data_changes()
        self._keys.drop_submits()  # What was pressed during part 1's submit must not send part 2.
        self._next_run = None
        page = watch.context.site.cached_page(watch.solution.require_puzzle())
        if part == 1 and page and page.articles[1:]:
            watch.part = None
            self._show_articles(page.articles[1:], f"Part 1: {verdict}")
            self._next_run = "part 2 is due"

    def _stop_if_outdated(self) -> None:
        self._poll(at_once=True)
        if self._watch.has_code_changes() or self._keys.has_any(QUIT + STOP):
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
            if self._keys.waiting or self._watch.saves:
                self._keys.clear()
                raise Cancelled
            show(seconds)

        return tick

    def _ask(self, question: str) -> str:
        """Return the key that is pressed in reply, or "" if the code is saved first.

        Keys from before are not the reply, and any that are typed along with it do nothing.
        """
        keys = self._keys
        self._poll()
        keys.drop_submits()
        earlier = list(keys.waiting)
        keys.clear()
        self._screen.say(question, "bold")
        while not (keys.waiting or self._watch.has_code_changes()):
            self._poll(wait=_POLL_SECONDS)
        reply = keys.waiting[0] if keys.waiting else ""
        keys.keyboard.ignore_until_pause()
        while keys.keyboard.is_ignoring:
            self._poll(wait=_POLL_SECONDS)
        keys.clear()
        keys.waiting = deque([*earlier, QUIT] if reply == QUIT else earlier)
        return reply

    def _play(self) -> None:
        from aoc.view.playing import require_terminal
        from aoc.watch.viewing import play

        require_terminal(self._screen)
        try:
            with self._keys.keyboard.lent(with_interrupt=False), suppress(KeyboardInterrupt):
                play(self._screen, self._watch, self._run_view)
        finally:
            self._poll()
            self._keys.clear()

    def _show_puzzle(self) -> None:
        from aoc.engine.fetching import page_to_read

        context, puzzle = self._watch.context.renewed(), self._watch.solution.require_puzzle()
        self._show_articles(page_to_read(context, puzzle, None, False).articles)
        self._screen.conclude(context.notes.take())

    def _show_articles(self, articles: list[str], headline: str = "") -> None:
        from aoc.terminal.puzzle_text import rendered

        self._show_long(rendered(self._screen, articles), headline)

    def _show_long(self, text: str, headline: str = "") -> None:
        """Show the text, in the user's pager if the next results would push it out of view."""
        from aoc.terminal.puzzle_text import is_long, show_in_pager

        screen = self._screen
        if os.isatty(0) and is_long(screen, text, _ROOM_FOR_RESULTS):
            heading = f"{escape_controls(headline)}\n\n" if headline else ""
            with self._keys.keyboard.lent():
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
