"""The pipes to one worker, and the threads that turn what comes down them into events."""

from __future__ import annotations

import codecs
import os
import re
import subprocess
import sys
from contextlib import suppress
from queue import Empty, Full, Queue
from threading import Event, Thread
from typing import TYPE_CHECKING

from aoc.engine import suspension
from aoc.worker import wire

if TYPE_CHECKING:
    from aoc.worker.messages import Message

WORKER_SCRIPT = os.path.join(os.path.dirname(os.path.abspath(wire.__file__)), "main.py")
_MARK = re.compile(b"(%s|%s)" % (wire.END_OF_JOB, wire.NEW_SECTION))
STDOUT, STDERR, PRINTED = "stdout", "stderr", "printed"
"""A worker's outputs. The last is the standard output of a solution that prints its answers."""


class Connection:
    """A worker's process, with its messages and its output as one queue of events."""

    def __init__(self, python: str, forks: bool, stdin: int | None) -> None:
        # Bounded, so that a solution cannot print faster than the terminal shows it.
        self._events: Queue[Message] = Queue(maxsize=64)
        self._closed = Event()
        their_orders, orders = os.pipe()
        replies, their_replies = os.pipe()
        printed, their_printed = os.pipe()
        outputs, their_outputs = zip(*_output_channels(), strict=True)
        pipes, options = wire.share([their_orders, their_replies, their_printed])
        if sys.platform == "win32":
            options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
        else:
            # A session rather than a group: a background group could not read the debugger's keys.
            options["start_new_session"] = True
        try:
            self.process = subprocess.Popen(
                [python, WORKER_SCRIPT, "fork" if forks else "spawn", *pipes],
                env=wire.without_token(os.environ),
                stdin=stdin,
                stdout=their_outputs[0],
                stderr=their_outputs[-1],
                **options,
            )
        except OSError:
            for descriptor in (orders, replies, printed, *outputs):
                os.close(descriptor)
            raise
        finally:
            for descriptor in (their_orders, their_replies, their_printed, *their_outputs):
                os.close(descriptor)
        if sys.platform == "win32":
            self._kill_tree = wire.end_with_us(self.process.pid)
        suspension.workers.add(self.process.pid)
        self._orders = wire.Writer(orders)
        streams = [*zip(outputs, (STDOUT, STDERR), strict=False), (printed, PRINTED)]
        self._relays = [Thread(target=self._read_output, args=s, daemon=True) for s in streams]
        self._relays.append(Thread(target=self._read, args=[replies], daemon=True))
        for thread in self._relays:
            thread.start()

    @property
    def is_relaying(self) -> bool:
        """Whether any of the worker's messages or output is still to come."""
        return any(relay.is_alive() for relay in self._relays) or not self._events.empty()

    @property
    def is_alive(self) -> bool:
        return not self._closed.is_set() and self.process.poll() is None

    def send(self, message: Message) -> None:
        with suppress(OSError):  # a dead worker is noticed by whoever waits for it
            self._orders.send(message)

    def next_event(self, seconds: float) -> Message | None:
        """Return the next event, or None if there is none within that many seconds."""
        try:
            return self._events.get(timeout=seconds)
        except Empty:
            return None

    def close(self) -> None:
        """End the worker. Its spare processes follow by themselves."""
        if self._closed.is_set():
            return
        self._closed.set()
        suspension.workers.discard(self.process.pid)
        os.close(self._orders.descriptor)
        self.process.kill()
        if sys.platform == "win32":
            self._kill_tree()
        # The system takes a millisecond to clear it away, which nobody need wait for.
        Thread(target=self.process.wait, daemon=True).start()

    def _post(self, event: Message) -> None:
        while not self._closed.is_set():
            with suppress(Full):
                return self._events.put(event, timeout=0.05)
        return None

    def _read(self, descriptor: int) -> None:
        with os.fdopen(descriptor, "rb") as stream, suppress(OSError):
            for message in wire.receive(stream):
                self._post(message)

    def _read_output(self, descriptor: int, name: str) -> None:
        decoder, held = codecs.getincrementaldecoder("utf-8")("replace"), b""
        # A pseudo-terminal raises where a pipe would end.
        with os.fdopen(descriptor, "rb", buffering=0) as stream, suppress(OSError):
            while data := stream.read(65536):
                *complete, rest = _MARK.split(held + data)
                # A mark may have been cut in two by the end of the read.
                cut = next((n for n in (2, 1) if rest.endswith(wire.END_OF_JOB[:n])), 0)
                rest, held = rest[: len(rest) - cut], rest[len(rest) - cut :]
                for piece, mark in zip(complete[::2], complete[1::2], strict=True):
                    self._post_output(name, decoder.decode(piece, final=True))
                    self._post({"message": "flushed" if mark == wire.END_OF_JOB else "divided"})
                self._post_output(name, decoder.decode(rest))

    def _post_output(self, stream: str, text: str) -> None:
        if text:
            self._post({"message": "output", "stream": stream, "text": text})


def _output_channels() -> list[tuple[int, int]]:
    """Return our end and the worker's of two pipes, or of one terminal for both outputs."""
    if sys.platform != "win32" and os.isatty(1) and os.isatty(2):
        import termios
        import tty

        # A terminal of its own keeps colours, progress bars and the debugger's line editing.
        with suppress(OSError):
            ours, theirs = os.openpty()
            tty.setraw(theirs)
            termios.tcsetwinsize(theirs, termios.tcgetwinsize(1))
            return [(ours, theirs)]
    return [os.pipe(), os.pipe()]
