"""Measuring, suspending and ending a job's process together with all that it started."""

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from aoc.worker.wire import STACK_BYTES

_SHARE_OF_FREE_MEMORY = 0.75


def memory_of(pid: int) -> int:
    """Return the bytes that the tree holds. On Linux, pages that forks share count once."""
    members = _members(pid)
    total = 0
    for member in members:
        with suppress(psutil.Error):
            total += _held_by(member, is_alone=len(members) == 1)
    return total


def _held_by(process: psutil.Process, is_alone: bool) -> int:
    """Return a process's bytes. macOS and Windows take pages out of the resident set early."""
    if sys.platform == "linux" and not is_alone:
        return int(process.memory_full_info().pss)
    memory = process.memory_info()
    if sys.platform == "darwin":
        return physical_footprint(process.pid) or memory.rss
    # Only Windows has private bytes. They count all of a deep stack, whether or not it is used.
    return int(max(getattr(memory, "private", 0) - STACK_BYTES, memory.rss))


def physical_footprint(pid: int) -> int:
    """Return macOS's own count of a process's bytes, with compressed pages. It is 0 if unknown."""
    import ctypes

    # rusage_info_v0 is a 16-byte id and ten counters, of which the footprint is the eighth.
    usage = (ctypes.c_uint64 * 12)()
    has_failed = ctypes.CDLL("/usr/lib/libproc.dylib").proc_pid_rusage(pid, 0, usage)
    return 0 if has_failed else int(usage[2 + 7])


def safe_limit(held: int) -> int:
    """Return the most that a job holding `held` bytes may hold before memory runs short."""
    free = min([psutil.virtual_memory().available, *_free_in_control_groups()])
    return int((free + held) * _SHARE_OF_FREE_MEMORY)


def kill(pid: int) -> None:
    """Kill the process and all its descendants."""
    members = _members(pid)  # listed first, as some may have left the group
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    for member in members:
        with suppress(psutil.Error):
            member.kill()


@contextmanager
def descendants_suspended(pids: Sequence[int]) -> Iterator[None]:
    """Suspend all that these processes have started, for the block."""
    suspended: set[psutil.Process] = set()
    try:
        # Again and again, since one may have started another before it was stopped.
        while running := {each for pid in pids for each in _members(pid)[1:]} - suspended:
            suspended |= running
            for process in running:
                with suppress(psutil.Error):
                    process.suspend()
        yield
    finally:
        for process in suspended:
            with suppress(psutil.Error):
                process.resume()


def _members(pid: int) -> list[psutil.Process]:
    try:
        head = psutil.Process(pid)
        return [head] if _is_childless(pid) else [head, *head.children(recursive=True)]
    except psutil.Error:
        return []


def _is_childless(pid: int) -> bool:
    """Return True if Linux says at once that there is no child. psutil takes far longer."""
    with suppress(OSError), os.scandir(f"/proc/{pid}/task") as threads:
        return not any(Path(thread, "children").read_bytes() for thread in threads)
    return False


def _free_in_control_groups() -> list[int]:
    """Return the bytes that a container's limit leaves, under either version of cgroups."""
    free = []
    for limit, statistics, used in (
        ("memory.max", "memory.stat", "anon"),
        ("memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss"),
    ):
        with suppress(OSError, ValueError):  # there is none, or it says "max"
            words = Path("/sys/fs/cgroup", statistics).read_text().split()
            held = int(words[words.index(used) + 1])
            free.append(int(Path("/sys/fs/cgroup", limit).read_text()) - held)
    return free
