"""A real pseudo-terminal, and what a person would see on it."""

from contextlib import suppress

import pexpect
import pyte

from support.user import eventually


class Terminal:
    def __init__(self, user, *arguments, columns=80, rows=200, skips_sleep=True, command=None):
        program, *rest = command or user.command(*arguments, skips_sleep=skips_sleep)
        self.child = pexpect.spawn(
            program,
            rest,
            cwd=user.cwd,
            env=user.env | {"TERM": "xterm"},
            dimensions=(rows, columns),
            encoding="utf-8",
        )
        self.child.delaybeforesend = None
        self.child.ptyproc.delayafterclose = 0
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.Stream(self.screen)
        self._lines = [""] * rows
        self.raw = ""

    @property
    def text(self):
        with suppress(pexpect.TIMEOUT, pexpect.EOF):
            while True:
                data = self.child.read_nonblocking(65536, timeout=0)
                self.raw += data
                self._stream.feed(data)
        # Only the rows that changed, since `display` is far too slow to call while polling.
        for row in self.screen.dirty:
            cells = self.screen.buffer[row]
            self._lines[row] = "".join(cells[at].data for at in range(self.screen.columns)).rstrip()
        self.screen.dirty.clear()
        return "\n".join(self._lines).rstrip()

    def wait_for(self, words, times=1):
        eventually(lambda: " ".join(self.text.split()).count(words) >= times, lambda: self.text)

    def press(self, keys):
        self.child.send(keys)

    def wait_for_exit(self):
        eventually(lambda: self.text is not None and not self.child.isalive(), lambda: self.text)
        assert self.text is not None  # which takes in its last words
        return self.child.exitstatus

    def close(self):
        self.child.close(force=True)
