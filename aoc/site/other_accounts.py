"""The accounts that aocd's tokens.json names."""

import json
import re
from collections.abc import Sequence

from aoc.errors import SetupError, suggest
from aoc.site.folders import Folders
from aoc.site.token import Refused, Token, clean_token
from aoc.storage.text import read_file

_FORM = 'Write it as {"joe": "TOKEN", "ann": "TOKEN"}, and let nobody else read it.'
_LIKE_A_TOKEN = re.compile(r"[0-9a-fA-F]{32}")


class _ListedToken(Token):
    """One that `aoc login` cannot renew."""

    def refusal(self) -> Refused:
        return Refused(super().refusal().cause, "Put a new one in that file.")


def account_tokens(folders: Folders, names: Sequence[str] | None) -> dict[str, Token]:
    """The tokens of those accounts, or without names of them all."""
    path = folders.config / "tokens.json"
    if not path.exists():
        raise SetupError(f"There is no {path}, in which aocd names accounts.", _FORM)
    try:
        listed = json.loads(read_file(path))
    except (ValueError, RecursionError):  # no error may quote the file
        raise SetupError(f"{path} is not valid JSON.", _FORM) from None
    if not (isinstance(listed, dict) and listed) or any(map(_LIKE_A_TOKEN.search, listed)):
        raise SetupError(f"{path} does not give a token for each name.", _FORM)
    tokens: dict[str, Token] = {}
    for name in names or listed:
        if name not in listed:
            word = "of that name" if _LIKE_A_TOKEN.search(name) else f"`{name}`"
            raise SetupError(f"There is no account {word} in {path}.", suggest(name, listed))
        source = f"`{name}` in {path}"
        secret = _secret(listed[name], source)
        if not (secret and name):
            raise SetupError(f"There is no session token for {source}.", _FORM)
        tokens[name] = _ListedToken(secret, source)
    return tokens


def _secret(value: object, source: str) -> str | None:
    try:
        token = clean_token(value, source) if isinstance(value, str) else None
    except SetupError:
        return None
    return token.secret if token else None
