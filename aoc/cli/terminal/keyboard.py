"""Single key presses, with the terminal put back as it was."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

HUNG_UP = "\x04"


@contextmanager
def key_presses(known: str, on_key: Callable[[str], None]) -> Iterator[None]:
    """Meanwhile, `on_key` is called from another thread with each key."""

    def deliver(typed: str) -> None:
        # Other text that comes in one piece is a paste or a special key, and holds no commands.
        if len(typed) == 1 or set(typed) <= {*known, "\r", "\n"}:
            for key in typed.strip("\r\n") or typed:
                on_key(key)

    done = Event()
    with _unbuffered():
        Thread(target=_read_keys, args=[deliver, done], daemon=True).start()
        try:
            yield
        finally:
            done.set()


def _read_keys(deliver: Callable[[str], None], done: Event) -> None:
    is_terminal = os.isatty(0)
    if sys.platform == "win32" and is_terminal:
        import msvcrt

        # Polled, because a read that is still waiting at exit leaves the console's mode changed.
        while not done.wait(0.02):
            keys = ""
            while msvcrt.kbhit():
                keys += msvcrt.getwch()
            deliver(keys)
        return
    with suppress(OSError):
        while typed := os.read(0, 1024):
            deliver(typed.decode("latin-1"))
    if is_terminal:
        deliver(HUNG_UP)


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
