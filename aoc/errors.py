"""Expected errors. Each names its cause and its remedy, and has an exit code."""

import errno
import re
from collections.abc import Iterable

OK, FAILED, BAD_SETUP, TRY_LATER = 0, 1, 2, 3
_REMEDIES = {
    errno.ENOENT: "Check the path.",
    errno.EISDIR: "A file is needed there, not a folder.",
    errno.ENOTDIR: "A file stands where a folder is needed: move it away.",
    errno.EEXIST: "A file stands where a folder is needed: move it away.",
    errno.ENOSPC: "Free some disk space and try again.",
    errno.EDQUOT: "Free some disk space and try again.",
    errno.EFBIG: "Free some disk space, or raise the file size limit, and try again.",
    errno.EACCES: "Change its permissions, or work in a folder of your own.",
    errno.EPERM: "Change its permissions, or work in a folder of your own.",
    errno.EROFS: "Work in a folder that you can write to.",
}


class AocError(Exception):
    """An error that the user can understand and act on, which is shown without a traceback."""

    exit_code = FAILED

    def __init__(self, cause: str, remedy: str = "") -> None:
        # A cause may quote the command line, where a secret can end up by mistake.
        self.cause = re.sub(r"(?<=view_key=)[\w%-]+|[0-9a-fA-F]{90,}", "[hidden]", cause)
        self.remedy = remedy
        super().__init__(f"{self.cause} {remedy}".strip())


class SetupError(AocError):
    """An error in the command line, the settings or the user's files."""

    exit_code = BAD_SETUP


class TemporaryError(AocError):
    """An error after which the same call may work later."""

    exit_code = TRY_LATER


def worst(exit_codes: Iterable[int]) -> int:
    """Return the most serious of the exit codes."""
    return max(exit_codes, key=[OK, TRY_LATER, FAILED, BAD_SETUP].index, default=OK)


def explain(error: OSError, action: str = "use", name: object = None) -> SetupError:
    """Return an operating system's error as one with a cause and a remedy in the user's terms."""
    name = name or error.filename
    cause = f"Cannot {action} {name}" if name else "The system refused"
    remedy = _REMEDIES.get(error.errno or 0, "Fix that and try again.")
    return SetupError(f"{cause}: {error.strerror or error}.", remedy)


def contradiction(one: str, other: str) -> SetupError:
    return SetupError(f"{one} and {other} contradict each other.", "Give one of them.")


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return the remedy for a misspelt name: the closest choice, or else all of them."""
    from difflib import get_close_matches

    names = sorted(choices)
    close = get_close_matches(word.lower(), names, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(names)}."
