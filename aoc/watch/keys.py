"""The keys of `aoc watch`, told apart from words and pastes that were not meant for it."""

import time
from collections import deque
from contextlib import suppress
from queue import Empty, SimpleQueue

from aoc.terminal.keyboard import HUNG_UP, Keyboard

SUBMIT, ANSWER, STOP, QUIT, VIEW = "s", "a", "x", "q", "v"
SUBMIT_IN_SEARCH = "/s"
RERUN_KEYS = "re12bfi"
MID_RUN_KEYS = "?hcdo"
HELP = (
    ("s", "submit the part that is due, as soon as it has its answer"),
    ("a", "type an answer, and submit it with Enter"),
    ("r", "rerun, computing everything again"),
    ("i", "rerun with the keyboard, for input() and breakpoint()"),
    ("x", "stop the run"),
    ("o", "show the output that was folded"),
    ("v", "play the grids that were shown or printed"),
    ("f", "focus on one example, then on the next"),
    ("e", "switch between examples only and everything"),
    ("1 2 b", "run only that part, or both"),
    ("p", "read the puzzle"),
    ("c d", "confirm or drop a guessed example"),
    ("q", "quit"),
)
_COMMANDS = f"{SUBMIT}{ANSWER}{STOP}{QUIT}{VIEW}p{RERUN_KEYS}{MID_RUN_KEYS}"
_BURSTS = r"[srqyn\r\n]*|a[0-9]+[\r\n]*"
"""The keys that may arrive together. Any others are taken for a paste, and so do nothing."""
_REST_OF_REPLY = {"y": "es", "n": "o"}
"""The letters that may follow a reply's first, and must not be taken for commands."""
_SLOWEST_TYPING = 3.0
_ENTER, _ESCAPE, _BACKSPACE, _ERASE_LINE = "\r\n", "\x1b", "\b\x7f", "\x15"


class Keys:
    """The keys that wait to be handled. They are read in a thread while `keyboard` is entered."""

    def __init__(self, takes_answers: bool = True) -> None:
        self.keyboard = Keyboard(_BURSTS, self._on_key)
        self.waiting: deque[str] = deque()
        self.answer = ""
        """The text that has been typed since the key `a`, which is complete at Enter."""
        self.is_searching = False
        """Whether a `/` was typed as if a pager were open, with no Enter or save since."""
        self._takes_answers = takes_answers
        self._typed: SimpleQueue[str] = SimpleQueue()
        self._rest_of_reply, self._last_key_at = "", 0.0

    def poll(self, wait: float = 0) -> None:
        """Add the new keys to `waiting`, and wait up to that many seconds for the first."""
        with suppress(Empty):
            while True:
                self.waiting.append(self._typed.get(timeout=wait))
                wait = 0

    def discard(self, key: str) -> None:
        """Forget every waiting press of the key."""
        self.waiting = deque(each for each in self.waiting if each != key)

    def drop_submits(self) -> None:
        """Forget the waiting keys that would submit, and any answer that is being typed."""
        if self.keyboard.takes_text:
            self.keyboard.ignore_until_pause()
        self.keyboard.takes_text, self.answer = False, ""
        self.discard(SUBMIT)
        self.discard(ANSWER)

    def clear(self) -> None:
        """Forget all waiting keys, and any answer that one of them has begun."""
        self.waiting.clear()
        self.keyboard.takes_text, self.answer = False, ""

    def has_any(self, keys: str) -> bool:
        return any(key in keys for key in self.waiting)

    def _on_key(self, typed: str) -> None:
        key = QUIT if typed in (HUNG_UP, "\x03") else typed.lower()
        if self.keyboard.takes_text:
            self._edit_answer(typed)
            if typed not in (HUNG_UP, "\x03"):
                return
        gap, self._last_key_at = time.monotonic() - self._last_key_at, time.monotonic()
        if self._rest_of_reply.startswith(key) and gap < _SLOWEST_TYPING:
            self._rest_of_reply = self._rest_of_reply[1:]
            return
        self._rest_of_reply = _REST_OF_REPLY.get(key, "")
        self.is_searching = key == "/" or (self.is_searching and key not in _ENTER + _ESCAPE)
        if key in (SUBMIT, ANSWER) and self.is_searching:
            key = SUBMIT_IN_SEARCH
        elif key == ANSWER and self._takes_answers:  # at once, since the next key may be a digit
            self.answer, self.keyboard.takes_text = "", True
        elif key not in _COMMANDS and not key.isspace():  # It starts a word, and is no command.
            self.keyboard.ignore_until_pause()
        self._typed.put(key)

    def _edit_answer(self, typed: str) -> None:
        if typed in _BACKSPACE:
            self.answer = self.answer[:-1]
        elif typed.isprintable():
            self.answer += typed
        elif typed == _ERASE_LINE:
            self.answer = ""
        elif typed in _ENTER + _ESCAPE + HUNG_UP + "\x03":
            self.answer = self.answer if typed in _ENTER else ""
            self.keyboard.takes_text = False
