"""Asking the user a question that takes a yes or a no."""

import sys

from aoc.terminal.keyboard import drop_typed_keys
from aoc.terminal.screen import Screen


def can_ask(screen: Screen) -> bool:
    return sys.stdin.isatty() and screen.stream.isatty()


def ask(screen: Screen, question: str) -> bool:
    """Return whether the reply is yes. What was typed before the question does not count."""
    drop_typed_keys()
    screen.say(question, "bold", sys.stderr)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
