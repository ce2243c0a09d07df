"""The session token: finding it, cleaning it, and keeping it out of sight."""

import re
from collections.abc import Mapping

from aoc.errors import SetupError
from aoc.site.folders import Folders
from aoc.storage import files
from aoc.storage.text import fingerprint, read_file

VARIABLE = "AOC_SESSION"
TYPED = "what you entered"


class NoToken(SetupError):
    def __init__(self) -> None:
        super().__init__("This needs your session token.", f"Run `aoc login`, or set {VARIABLE}.")


class Refused(SetupError):
    """The site does not accept the token."""


class Token:
    """A secret, and where it came from. Printing one shows only the latter."""

    def __init__(self, secret: str, source: str) -> None:
        self.secret, self.source = secret, source

    def __repr__(self) -> str:
        return f"<token from {self.source}>"

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.secret)

    @property
    def looks_right(self) -> bool:
        return re.fullmatch(r"[0-9a-fA-F]+", self.secret) is not None

    def refusal(self) -> Refused:
        remedy = {
            VARIABLE: "Set it to a new one, or unset it and run `aoc login`.",
            TYPED: "Copy the whole value of the `session` cookie, and try again.",
        }.get(self.source, "Run `aoc login` to store a new one.")
        return Refused(
            f"The site refused the token from {self.source}: it is wrong or has expired.", remedy
        )


def clean_token(text: str, source: str) -> Token | None:
    """The token in `text`, however it was copied. None if there is nothing there."""
    if not text.strip():
        return None
    if re.fullmatch(r"[0-9a-f]+", text):
        return Token(text, source)

    from aoc.site.pasted import is_blank, tokens_in

    if is_blank(text):
        return None
    secrets = tokens_in(text)
    if len(secrets) > 1:
        raise SetupError(
            f"There are {len(secrets)} tokens in {source}, and nothing tells which one is meant.",
            "Give just one of them to `aoc login`.",
        )
    if not secrets or not re.fullmatch(r"[!-~]+", secrets[0]):
        raise holds_no_token(source)
    return Token(secrets[0], source)


def holds_no_token(source: str) -> SetupError:
    then = f"set {VARIABLE} to it" if source == VARIABLE else "give it to `aoc login`"
    return SetupError(
        f"There is no session token in {source}.",
        f"Copy the whole value of the `session` cookie, which is all 0-9 and a-f, and {then}.",
    )


def find_token(environment: Mapping[str, str], folders: Folders) -> Token | None:
    """The token, from where aocd looks for it."""
    token = clean_token(environment.get(VARIABLE, ""), VARIABLE)
    if token is None and folders.token_file.exists():
        return clean_token(read_file(folders.token_file), str(folders.token_file))
    return token


def store_token(token: Token, folders: Folders) -> None:
    files.replace(folders.token_file, f"{token.secret}\n".encode(), private=True)
