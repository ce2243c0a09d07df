"""The session token, and the folders in which aocd and this tool keep it."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from aoc.core import files
from aoc.core.text import read_file, text_fingerprint
from aoc.errors import SetupError

VARIABLE = "AOC_SESSION"
TYPED = "what you entered"


class Folders(NamedTuple):
    """The folders in which aocd keeps its cache and its token."""

    data: Path
    config: Path

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Folders":
        # An empty variable counts as unset, although aocd takes it for the current folder.
        data = environment.get("AOCD_DIR") or "~/.config/aocd"
        config = environment.get("AOCD_CONFIG_DIR") or data
        return cls(*(Path(os.path.expanduser(folder)).absolute() for folder in (data, config)))

    @property
    def token_file(self) -> Path:
        return self.config / "token"

    @property
    def token_files(self) -> list[str]:
        """The files in which this tool or aocd may keep a token."""
        return [str(self.config / name) for name in ("token", "tokens.json", "token2id.json")]

    @property
    def ours(self) -> Path:
        """This tool's own folder, inside aocd's."""
        return self.data / "aoc-runner"

    def prepare(self) -> None:
        """Make this tool's folder: private, and out of any git repository of dotfiles."""
        files.make_private_folder(self.ours)
        files.hide_from_git(self.ours)


class NoToken(SetupError):
    """The lack of a token where one is needed."""

    def __init__(self) -> None:
        super().__init__("This needs your session token.", f"Run `aoc login`, or set {VARIABLE}.")


class Refused(SetupError):
    """The site's refusal of a token."""


class Token:
    """A session token and where it came from. Printing one shows only the source."""

    def __init__(self, secret: str, source: str) -> None:
        self.secret, self.source = secret, source

    def __repr__(self) -> str:
        return f"<token from {self.source}>"

    @property
    def fingerprint(self) -> str:
        return text_fingerprint(self.secret)

    @property
    def looks_right(self) -> bool:
        return re.fullmatch(r"[0-9a-fA-F]+", self.secret) is not None

    def refusal(self) -> Refused:
        """Return the error to raise if the site refuses this token."""
        remedy = {
            VARIABLE: "Set it to a new one, or unset it and run `aoc login`.",
            TYPED: "Copy the whole value of the `session` cookie, and try again.",
        }.get(self.source, "Run `aoc login` to store a new one.")
        return Refused(
            f"The site refused the token from {self.source}: it is wrong or has expired.", remedy
        )


def find_token(environment: Mapping[str, str], folders: Folders) -> Token | None:
    """Return the token from where aocd looks for it: the variable, or else the file."""
    token = clean_token(environment.get(VARIABLE, ""), VARIABLE)
    if token is None and folders.token_file.exists():
        return clean_token(read_file(folders.token_file), str(folders.token_file))
    return token


def store_token(token: Token, folders: Folders) -> None:
    files.replace(folders.token_file, f"{token.secret}\n".encode(), private=True)


def clean_token(text: str, source: str) -> Token | None:
    """Return the token in `text`, however it was copied, or None if the text is blank."""
    if not text.strip():
        return None
    if re.fullmatch(r"[0-9a-f]+", text):
        return Token(text, source)

    from aoc.site.token_parser import is_blank, tokens_in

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
    """Return the error for a source that is not blank, but has no token in it."""
    then = f"set {VARIABLE} to it" if source == VARIABLE else "give it to `aoc login`"
    return SetupError(
        f"There is no session token in {source}.",
        f"Copy the whole value of the `session` cookie, which is all 0-9 and a-f, and {then}.",
    )
