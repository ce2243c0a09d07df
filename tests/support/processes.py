"""Checking that a run leaves no process behind."""

import psutil

from support.user import eventually


def wait_until_gone(*pids):
    """Wait until these processes have ended, and fail if one goes on."""
    eventually(lambda: all(map(_is_gone, pids)))


def _is_gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
