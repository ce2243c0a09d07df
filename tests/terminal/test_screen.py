"""A Ctrl-C that comes during a write leaves nothing stray on the screen, and erases no result."""

import io
from contextlib import redirect_stdout

import pyte
import pytest

from aoc.terminal.screen import Screen


class InterruptedTerminal(io.StringIO):
    """A terminal at which Ctrl-C can be pressed just as the next text arrives."""

    is_pressed = False

    def isatty(self):
        return True

    def write(self, text):
        super().write(text)
        if self.is_pressed:
            self.is_pressed = False
            raise KeyboardInterrupt

    def lines(self):
        shown = pyte.Screen(40, 10)
        pyte.Stream(shown).feed(self.getvalue().replace("\n", "\r\n"))
        return [line.rstrip() for line in shown.display if line.strip()]


@pytest.mark.parametrize(
    ("live", "step", "kept"),
    [
        ([], lambda screen: screen.show_live("busy"), []),
        (["busy"], lambda screen: screen.show_live("busy", "11 MiB"), []),
        (["busy", "11 MiB"], lambda screen: screen.show_live("busy"), []),
        (["busy", "11 MiB"], lambda screen: screen.clear_live(), []),
        ([], lambda screen: screen.relay("half a line", to_stderr=False), ["half a line"]),
    ],
    ids=["appearing", "growing", "shrinking", "clearing", "relaying"],
)
def test_what_follows_an_interrupted_write_starts_in_the_right_place(live, step, kept):
    terminal, screen = InterruptedTerminal(), Screen({})
    with redirect_stdout(terminal):
        screen.print("a result")
        screen.show_live(*live)
        terminal.is_pressed = True
        with pytest.raises(KeyboardInterrupt):
            step(screen)
        screen.print("interrupted")
    assert terminal.lines() == ["a result", *kept, "interrupted"]
