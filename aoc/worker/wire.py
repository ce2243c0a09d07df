"""The messages between `aoc` and a worker: one JSON object on each line, named by its `message`.

    aoc sends     warm       imports: import these ahead of the next job
                  job        action, program, case, files...: do this in a process of its own
    the worker    hello      implementation, version, libraries, modules: it has started
                  warmed     fit, files: whether it can still be forked, and what it imported
                  started    pid: a job has its process
                  ended      status: that process is gone, and its output is complete
    a job         begun      its process has started up, so the time limit runs from now
                  loaded     phases: the solution is imported
                  read       path: the solution has fetched the case's text by itself
                  early_output      lines: it printed so many before that
                  used       path, fingerprint: it opened another file of the user's
                  probed     path, fingerprint: it asked about a file, or named it to another program
                  missing    path, relative: a file that it wanted is not there
                  wrote      path, before, appends: it is changing a real file, which had that fingerprint
                  refused    path: it was kept from changing that file, and needs a copy
                  started_program   it has started another program, whose files cannot be seen
                  submitted  part, answer: it called `aocd.submit`
                  scratch    path: a temporary folder, with the messages of spawned children
                  at         file, line: where a slow job is
                  paused     a debugger has the keyboard
                  progress   what an action has so far; it restarts the time limit
                  done       what the action gave, or `error`

A line that is not JSON is part of a stack dump, which the system writes when a job is stopped.
"""

from __future__ import annotations

import _thread
import ctypes
import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    pass


Message = dict[str, Any]
JOB = b'{"message": "job"'
"""How a job's line begins. The supervisor passes it on unread."""
END_OF_JOB = b"\xff\xfe\xfd"
"""Written to each of a worker's outputs after a job. It is never part of UTF-8 text."""
CHILD_LOG_SUFFIX = ".messages"
BOTH = "both"
"""The phase that gives the answers of both parts. The others are `parse`, `part1` and `part2`."""
NO_KEYBOARD, FOR_DEBUGGER, FOR_SOLUTION = "none", "debugger", "solution"
"""Who may read the keyboard in a job. A debugger may wherever the solution may."""
_KILL_ON_CLOSE = 0x2000
_EXTENDED_LIMITS = 9
_SET_QUOTA_AND_TERMINATE = 0x0101


class Writer:
    """One end of a pipe, which several threads and forked processes may write to."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._lock, self._pid = _thread.allocate_lock(), os.getpid()

    def send(self, message: str, /, **spec: object) -> None:
        # It begins with a line end too, in case the last writer was killed in mid-line.
        self.write(f"\n{_ENCODER.encode({'message': message, **spec})}\n".encode())

    def write(self, data: bytes) -> None:
        if self._pid != os.getpid():  # the lock may have been held at the fork
            self._lock, self._pid = _thread.allocate_lock(), os.getpid()
        with self._lock:
            rest = memoryview(data)
            while rest:
                rest = rest[os.write(self.descriptor, rest) :]


def messages(stream: BinaryIO) -> Iterator[Message]:
    """What arrives, until the other side closes or dies."""
    for line in stream:
        if line.startswith(b"{"):
            try:
                yield _DECODER.decode(line.decode())
            except ValueError:
                continue
        elif line.strip():
            yield {"message": "stack", "line": line.decode("ascii", "replace")}


def share(descriptors: list[int]) -> tuple[list[str], dict[str, Any]]:
    """The arguments by which a child can `adopt` the descriptors, and the Popen options for it."""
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
    descriptor = int(argument)
    if sys.platform == "win32":
        import msvcrt

        descriptor = msvcrt.open_osfhandle(descriptor, 0)
    os.set_inheritable(descriptor, False)
    return descriptor


def _encoded(value: Any) -> Message:
    """An example's parameters are TOML, which has dates and times where JSON has none."""
    return {"$moment": type(value).__name__, "text": value.isoformat()}


def _decoded(spec: Message) -> object:
    if "$moment" not in spec:
        return spec

    import datetime

    return getattr(datetime, spec["$moment"]).fromisoformat(spec["text"])


_ENCODER, _DECODER = json.JSONEncoder(default=_encoded), json.JSONDecoder(object_hook=_decoded)


def end_with_us(pid: int) -> Callable[[], object]:
    """The process and all that it starts end when this one does, or when the result is called."""
    if sys.platform != "win32":
        raise NotImplementedError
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
