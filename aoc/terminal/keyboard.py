"""Single key presses, with the terminal put back as it was."""

import os
import re
import select
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Event, Lock, Thread
from typing import Self

HUNG_UP = "\x04"
_POLL_SECONDS = 0.02
_PAUSE_SECONDS = 0.7
"""The shortest pause that ends a piece of typing."""


class Keyboard:
    """The reader of key presses, which calls `on_key` from another thread while it is entered.

    Several keys that arrive in one piece are a paste or a special key, and are dropped unless they
    match the expression `bursts`.
    """

    def __init__(self, bursts: str, on_key: Callable[[str], None]) -> None:
        self._bursts, self._on_key = bursts, on_key
        self.takes_text = False
        """Whether a line is being typed, into which text may be pasted."""
        self._is_terminal = os.isatty(0)
        self._done, self._reading, self._mode = Event(), Lock(), ExitStack()
        self._ignores_until = 0.0

    def __enter__(self) -> Self:
        self._mode.enter_context(_unbuffered())
        Thread(target=self._read_keys, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._mode.close()

    @property
    def is_ignoring(self) -> bool:
        return time.monotonic() < self._ignores_until

    def ignore_until_pause(self) -> None:
        """Drop keys until the user stops typing, since they are the rest of a word or a search."""
        if self._is_terminal:
            self._ignores_until = time.monotonic() + _PAUSE_SECONDS

    @contextmanager
    def lent(self, with_interrupt: bool = True) -> Iterator[None]:
        """Leave the terminal to another program in the block, by default along with Ctrl-C."""
        with self._reading:
            self._mode.close()
            usual = signal.getsignal(signal.SIGINT)
            signal.signal(signal.SIGINT, (lambda *_: None) if with_interrupt else usual)
            try:
                yield
            finally:
                signal.signal(signal.SIGINT, usual)
                self._mode.enter_context(_unbuffered())
                self.ignore_until_pause()

    def _read_keys(self) -> None:
        with suppress(OSError, EOFError):
            while not self._done.is_set():
                self._deliver(self._typed())
        if self._is_terminal and not self._done.is_set():
            self._on_key(HUNG_UP)

    def _typed(self) -> str:
        """Return what was typed in a short while. Raises EOFError at the end of the input."""
        if sys.platform == "win32" and self._is_terminal:
            # Polled, because a read that still waits at exit leaves the console's mode changed.
            time.sleep(_POLL_SECONDS)
            with self._reading:
                return _waiting_keys()
        if not self._is_terminal:
            return _read()
        select.select([0], [], [], _POLL_SECONDS)
        with self._reading:
            return _read() if select.select([0], [], [], 0)[0] else ""

    def _deliver(self, typed: str) -> None:
        if typed and self.is_ignoring:
            self.ignore_until_pause()
            if typed[-1] in "\r\n":  # which is no command, but ends what was being typed
                self._on_key("\n")
            return
        is_text = self.takes_text and re.fullmatch(r"[ -~\b\x7f]*[\r\n]*", typed)
        if len(typed) == 1 or is_text or re.fullmatch(self._bursts, typed):
            # A line end that came along with a command is not a key of its own.
            is_line = is_text or typed.strip("\r\n")[-1:].isdigit()
            for key in typed.replace("\r\n", "\n") if is_line else typed.strip("\r\n") or typed:
                self._on_key(key)


def drop_typed_keys() -> None:
    """Drop what was typed before now, so that it is not taken for the reply to a question."""
    if sys.platform == "win32":
        _waiting_keys()
    else:
        import termios

        with suppress(termios.error):
            termios.tcflush(sys.stdin, termios.TCIFLUSH)


def _read() -> str:
    typed = os.read(0, 1024)
    if not typed:
        raise EOFError
    return typed.decode("latin-1")


def _waiting_keys() -> str:
    keys = ""
    if sys.platform == "win32":
        import msvcrt

        # A special key comes in two halves. After `getwch`, `kbhit` would not show the second.
        while msvcrt.kbhit():
            keys += msvcrt.getch().decode("latin-1")
    return keys


@contextmanager
def _unbuffered() -> Iterator[None]:
    if sys.platform == "win32" or not os.isatty(0):
        yield
        return

    import termios
    import tty

    before = termios.tcgetattr(0)
    tty.setcbreak(0)
    on_resume = signal.signal(signal.SIGCONT, lambda *_: tty.setcbreak(0))  # after Ctrl-Z and fg
    try:
        yield
    finally:
        signal.signal(signal.SIGCONT, on_resume)
        with suppress(termios.error):  # the terminal may be gone
            termios.tcsetattr(0, termios.TCSADRAIN, before)
