"""The pipes between the command line's process and a worker."""

import os
import pickle
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

END_OF_JOB = b"\xff"
"""Written to the worker's output after each job. It is never part of UTF-8 text."""

DONE, PROGRESS, PAUSED = "done", "progress", "paused"


def send(stream: BinaryIO, *message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def messages(stream: BinaryIO) -> Iterator[tuple[Any, ...]]:
    """What arrives, until the other side closes or dies."""
    while True:
        try:
            yield pickle.load(stream)
        except (EOFError, OSError, pickle.UnpicklingError):
            return


def share(descriptors: list[int]) -> tuple[list[int], dict[str, Any]]:
    """The numbers by which a child can `adopt` the descriptors, and the Popen options for it."""
    if sys.platform == "win32":
        import msvcrt
        import subprocess

        handles = [msvcrt.get_osfhandle(descriptor) for descriptor in descriptors]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        return handles, {
            "startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
        }
    return descriptors, {"pass_fds": descriptors}


def adopt(number: int) -> int:
    descriptor = number
    if sys.platform == "win32":
        import msvcrt

        descriptor = msvcrt.open_osfhandle(number, 0)
    os.set_inheritable(descriptor, False)
    return descriptor
