"""Finding the session token in whatever it was copied with.

Such a text often holds other secrets. So a value is taken only if its name, its place or its first
characters show that it is this site's.
"""

import json
import re
from collections.abc import Iterator

_DOMAIN = "adventofcode.com"
_HEX = re.compile(r"[0-9a-f]+", re.I)
# Among other words, a short run of hex digits is more likely to be "bad" or "404".
_LONG_HEX = re.compile(r"[0-9a-f]{16,}", re.I)
# The site's tokens are OpenSSL ciphertexts in hex, which begin with "Salted__".
_SALTED = re.compile(r"\b53616c7465645f5f[0-9a-f]+(?![\w…])", re.I)
_QUOTES = "\"'`‘’“”"
_WRAPPING = _QUOTES + "<>;,"
_INVISIBLE = re.compile("[\ufeff\u200b-\u200d\u2060]")
_BLANK = re.compile(r"""((aoc_)?session\s*[=:])?[\s"';]*""", re.I)
_COMMENT = re.compile(r"(^|[ \t])(#(?!HttpOnly_)|// ).*|^[ \t]*(REM |::).*", re.M)
# A name, then `=`, `:`, a comma or spaces, then its value. The value is only looked ahead at,
# because it may be a name in its turn, as in COOKIE="session=...".
_NAMED_VALUE = re.compile(
    rf"(?<![\w.-])([\w.-]++)[{_QUOTES}\\\]}}]*+(?:[ \t]*+[=:,]|[ \t])[ \t]*+[{_QUOTES}\\^<]*+"
    rf"(?=([^\s{_QUOTES};,&^\\)\]}}>]{{1,4096}}))"
)
_ASSIGNED = re.compile(
    r"""(?<![\w.-])(?:aoc_)?session["']?[ \t]*[=:][ \t]*["']?([\w-]+)(?![^\s;"'])""", re.I
)
_PLAIN_NAME = re.compile(r"session([_.-]?(cookie|token|id|key))?|cookie|token")
_NAME_WITH_SITE = re.compile(rf"(aocd?|advent(_?of_?code)?)[_.-]?({_PLAIN_NAME.pattern})")
_COOKIE_FILE_ROW = re.compile(r"(\S+)\s+(?:TRUE|FALSE)\s+/\S*\s+(?:TRUE|FALSE)\s")
_DEVTOOLS_ROW = re.compile(r"[^\t]+\t[^\t]*\t([\w.-]+)\t/")


def tokens_in(text: str) -> list[str]:
    """Return the values that `text` gives as the token: several, if it is ambiguous."""
    text = _INVISIBLE.sub("", text)
    if cookies := list(_exported_cookies(text)):
        ours = [f"{name}={value}" for name, value, is_ours in cookies if is_ours]
        text = "\n".join([*ours, text] if len(ours) == len(cookies) else ours)
    surest = next(filter(None, _candidates(_without_noise(text))), [])
    return list(dict.fromkeys(surest))


def is_blank(text: str) -> bool:
    """Return whether `text` only keeps a place for a token, as `session=` does."""
    return _BLANK.fullmatch(_INVISIBLE.sub("", text).strip()) is not None


def _without_noise(text: str) -> str:
    """Remove comments, where old tokens linger, and the cookies of other sites."""
    lines = _COMMENT.sub("", text).splitlines()
    return "\n".join(line for line in lines if not _is_another_sites(line))


def _candidates(text: str) -> Iterator[list[str]]:
    """Yield the values that each rule for finding a token finds, the surest rule first."""
    named = [(name.lower(), value) for name, value in _NAMED_VALUE.findall(text)]
    in_hex = [(name, value) for name, value in named if _HEX.fullmatch(value)]
    long = [(name, value) for name, value in in_hex if _LONG_HEX.fullmatch(value)]
    words = [word.strip(_WRAPPING) for word in text.split()]
    lines = [line.strip().strip(_WRAPPING) for line in text.split("\n")]

    yield [value for name, value in in_hex if name == "aoc_session"][-1:]  # as a shell would
    yield [value for name, value in long if _NAME_WITH_SITE.fullmatch(name)]
    yield [value for name, value in long if name == "session"][:1]
    yield [word for word in words[:1] if _LONG_HEX.fullmatch(word)]  # as aocd reads its file
    yield _SALTED.findall(text)
    yield [value for name, value in long if _PLAIN_NAME.fullmatch(name)]
    yield [line for line in lines if _LONG_HEX.fullmatch(line)]
    # What is left looks like no token, but was plainly given as one.
    yield _ASSIGNED.findall(text)[:1]
    yield [word for word in words if len(words) == 1 and re.fullmatch(r"\w[\w.-]*", word)]


def _exported_cookies(text: str) -> Iterator[tuple[str, str, bool]]:
    """Yield each cookie in a browser's JSON: name, value and whether it may be this site's."""
    objects: list[dict[str, object]] = []
    try:
        json.loads(text, object_hook=objects.append)
    except (ValueError, RecursionError):
        return
    for each in objects:
        cookie = {key.lower(): str(value) for key, value in each.items()}
        if "name" in cookie and "value" in cookie:
            yield cookie["name"], cookie["value"], _is_ours(cookie.get("domain", _DOMAIN))


def _is_another_sites(line: str) -> bool:
    row = _COOKIE_FILE_ROW.match(line) or _DEVTOOLS_ROW.match(line)
    return row is not None and not _is_ours(row[1].removeprefix("#HttpOnly_"))


def _is_ours(domain: str) -> bool:
    return f".{domain}".endswith(f".{_DOMAIN}")
