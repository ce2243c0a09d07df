"""The pipes between `aoc` and a worker, and the constants that both sides share.

Each line on a pipe is one JSON object, of a type that `messages.py` lists. A line that is not JSON
is part of a stack dump, which Python writes when a job is stopped.
"""

from __future__ import annotations

import _thread
import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    from .messages import Message


JOB = b'{"message": "job"'
"""The start of a job's line, by which the supervisor passes it on unread."""
END_OF_JOB = b"\xff\xfe\xfd"
"""The mark that ends a job on each of a worker's outputs. It is never part of UTF-8 text."""
NEW_SECTION = b"\xff\xfe\xfc"
"""The mark that comes before each section of a notebook's output."""
CHILD_LOG_SUFFIX = ".messages"
BOTH = "both"
"""The phase that gives the answers of both parts. The others are `parse`, `part1` and `part2`."""
BUILD = "build"
"""The one phase of a build, whose output is shown only if it fails."""
NO_KEYBOARD, FOR_DEBUGGER, FOR_SOLUTION = "none", "debugger", "solution"
"""The choices of who may read the keyboard. A debugger may wherever the solution may."""
DEEP_THREAD, MAIN_THREAD, MAIN_THREADS = "deep", "main", "main in pools too"
"""The choices of where a solution runs, if the main thread's stack cannot be made deep."""
STACK_BYTES = (255 if sys.platform == "win32" else 1024) * 1024 * 1024
"""The size of a deep stack."""
JOB_VARIABLE = "AOC_JOB"
"""The variable by which `aoc submit` knows that a solution has started it."""
GLANCE, EVERY_FRAME, PRINT = "glance", "every frame", "print"
"""The choices of what `show` does: record what is cheap, record all, or print the grid."""
DUMMY_TOKEN = "1" + "0" * 127
_TOKEN = re.compile(r"53616c7465645f5f[0-9a-f]{48,}", re.I)
"""The site's tokens are hexadecimal, and begin with the bytes of `Salted__`."""
_KILL_ON_CLOSE = 0x2000
_EXTENDED_LIMITS = 9
_SET_QUOTA_AND_TERMINATE = 0x0101


class Writer:
    """One end of a pipe, which several threads and forked processes may write to."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._lock, self._pid = _thread.allocate_lock(), os.getpid()

    def send(self, message: Message) -> None:
        # It begins with a line end too, in case the last writer was killed in mid-line.
        self.write(f"\n{_ENCODER.encode(message)}\n".encode())

    def write(self, data: bytes) -> None:
        if self._pid != os.getpid():  # the lock may have been held at the fork
            self._lock, self._pid = _thread.allocate_lock(), os.getpid()
        with self._lock:
            rest = memoryview(data)
            while rest:
                rest = rest[os.write(self.descriptor, rest) :]


def receive(stream: BinaryIO) -> Iterator[Message]:
    """Yield the messages that arrive, until the other side closes or dies."""
    for line in stream:
        if line.startswith(b"{"):
            try:
                yield _DECODER.decode(line.decode())
            except ValueError:
                continue
        elif line.strip():
            yield {"message": "stack", "line": line.decode("ascii", "replace")}


def interrupt_file(scratch: str) -> str:
    """Return the file that `aoc` makes to have a job under `--pdb` stop where it is."""
    return os.path.join(scratch, "interrupt")


def without_token(environment: Mapping[str, str]) -> dict[str, str]:
    """Return the variables for a solution's process. A dummy stands wherever the token did."""
    given = environment.get("AOC_SESSION", "").strip()
    variables = {
        name: DUMMY_TOKEN if given and value.strip() == given else with_dummy_tokens(value)
        for name, value in environment.items()
    }
    return {**variables, JOB_VARIABLE: "1"}


def with_dummy_tokens(text: str) -> str:
    """Return the text with a dummy of the same length for each of the site's tokens."""
    return _TOKEN.sub(lambda token: "1".ljust(len(token[0]), "0"), text)


def share(descriptors: list[int]) -> tuple[list[str], dict[str, Any]]:
    """Return the arguments by which a child can `adopt` the descriptors, and Popen's options."""
    if sys.platform == "win32":
        import msvcrt
        import subprocess

        handles = [msvcrt.get_osfhandle(descriptor) for descriptor in descriptors]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        startup = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
        return list(map(str, handles)), {"startupinfo": startup}
    return list(map(str, descriptors)), {"pass_fds": descriptors}


def adopt(argument: str) -> int:
    """Return the descriptor that a parent shared under this argument."""
    descriptor = int(argument)
    if sys.platform == "win32":
        import msvcrt

        descriptor = msvcrt.open_osfhandle(descriptor, 0)
    os.set_inheritable(descriptor, False)
    return descriptor


def _encoded(value: Any) -> dict[str, str]:
    """Encode a date or time, which an example's TOML parameters may have and JSON lacks."""
    return {"$moment": type(value).__name__, "text": value.isoformat()}


def _decoded(fields: dict[str, Any]) -> object:
    if "$moment" not in fields:
        return fields

    import datetime

    return getattr(datetime, fields["$moment"]).fromisoformat(fields["text"])


_ENCODER, _DECODER = json.JSONEncoder(default=_encoded), json.JSONDecoder(object_hook=_decoded)


def end_with_us(pid: int) -> Callable[[], object]:
    """Tie a process tree on Windows to this process, and return a function that ends it sooner.

    Windows has no process groups to kill, but a job object ends its processes with its owner.
    """
    if sys.platform != "win32":
        raise NotImplementedError
    import ctypes

    kernel, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
    kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = handle
    job = handle(kernel.CreateJobObjectW(None, None))
    # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose flags follow two 64-bit times.
    limits = ctypes.create_string_buffer(144 if ctypes.sizeof(handle) == 8 else 112)
    ctypes.c_uint32.from_buffer(limits, 16).value = _KILL_ON_CLOSE
    kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(limits))
    process = handle(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
    kernel.AssignProcessToJobObject(job, process)
    kernel.CloseHandle(process)
    return lambda: kernel.CloseHandle(job)
