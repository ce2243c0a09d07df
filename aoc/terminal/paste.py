"""Reading pasted text. A terminal's own line editing would cut a line at 1,024 or 4,096 bytes."""

import codecs
import os
import select
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from aoc.core.formatting import escape_controls
from aoc.core.text import normalise, read_stream
from aoc.errors import SetupError
from aoc.terminal.screen import Screen

_END_KEY = "Z" if sys.platform == "win32" else "D"
# Linux turns a Ctrl-D that was typed ahead into a null character.
_ENDS, _BACKSPACE, _ERASE_LINE = "\x04\x1a\0", "\b\x7f", "\x15\x17"
_PAUSE_AFTER_PASTE = 0.1
_SHORTEST_LIMIT = 1023

_Reader = Callable[[float | None], str]
"""Returns what has been typed, after waiting up to that many seconds for any."""


def read_pasted(screen: Screen, what: str) -> str:
    """Return the text on standard input. In a terminal, first ask for `what` to be pasted."""
    if not sys.stdin.isatty():
        return read_stream(sys.stdin.buffer, "Standard input")
    with _raw_keys() as read:
        early = read(0)
        screen.warn(f"Paste the {what}, then press Ctrl-{_END_KEY}.")
        text = _edited(read, early, lambda echo: screen.relay(echo, to_stderr=True), _ENDS)
    screen.write("" if text.endswith("\n") else "\n", sys.stderr)
    if max(map(len, early.split("\n"))) >= _SHORTEST_LIMIT:
        raise SetupError(
            "A long line was pasted before aoc asked for it, so the terminal may have cut it.",
            "Paste it once the question is there, or give a file.",
        )
    return normalise(text)


def read_secret(screen: Screen, prompt: str) -> str:
    """Return a line that is typed without echo, and any lines that were pasted along with it.

    A copied curl command has many. Left unread, they would go to the next question or the shell.
    """
    with _raw_keys() as read:
        read(0)  # What was typed ahead is no reply.
        screen.write(prompt, sys.stderr)
        try:
            return _edited(read, "", lambda _: None, _ENDS + "\n")
        finally:
            screen.write("\n", sys.stderr)


def _edited(read: _Reader, typed: str, echo: Callable[[str], None], ends: str) -> str:
    """Return the text that is typed, until one of `ends` has come and the typing pauses."""
    kept: list[str] = []
    has_ended = False
    while typed := typed or read(_PAUSE_AFTER_PASTE if has_ended else None):
        shown = []
        for key in typed:
            has_ended = has_ended or key in ends
            if key in _BACKSPACE + _ERASE_LINE:
                while kept and kept[-1] != "\n":
                    shown.append("\b \b" * len(escape_controls(kept.pop())))
                    if key in _BACKSPACE:
                        break
            elif key not in _ENDS:
                kept.append(key)
                shown.append(key if key == "\n" else escape_controls(key))
        if shown:
            echo("".join(shown))
        typed = ""
    return "".join(kept)


@contextmanager
def _raw_keys() -> Iterator[_Reader]:
    """Turn the terminal's editing and echo off in the block, and yield the reader of its keys."""
    if sys.platform == "win32":
        yield _read_console
        return

    import termios
    import tty

    terminal, decoder = sys.stdin.fileno(), codecs.getincrementaldecoder("utf-8")("replace")

    def read(seconds: float | None) -> str:
        text = ""
        while not text and select.select([terminal], [], [], seconds)[0]:
            if not (data := os.read(terminal, 1 << 16)):
                raise SetupError("The terminal was closed before the text ended.")
            text = decoder.decode(data)
        return text.replace("\r\n", "\n").replace("\r", "\n")

    usual = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        yield read
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, usual)


def _read_console(seconds: float | None) -> str:
    keys = ""
    if sys.platform == "win32":
        import msvcrt

        time.sleep(seconds or 0)
        while msvcrt.kbhit() or (seconds is None and not keys):
            key = msvcrt.getwch()
            if key == "\x03":
                raise KeyboardInterrupt
            if key in "\0\xe0":  # the first half of a special key
                msvcrt.getwch()
            else:
                keys += key
    return keys.replace("\r\n", "\n").replace("\r", "\n")
