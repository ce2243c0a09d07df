"""Windows has no process groups to kill, but a job object ends its processes with its owner."""

import ctypes
import sys
from collections.abc import Callable

_KILL_ON_CLOSE = 0x2000
_EXTENDED_LIMITS = 9
_SET_QUOTA_AND_TERMINATE = 0x0101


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
