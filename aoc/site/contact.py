"""The user's contact for the User-Agent, kept once for all workspaces and accounts."""

import re
from pathlib import Path

from aoc.errors import SetupError
from aoc.site.folders import Folders
from aoc.storage import records

_LONGEST = 200


def clean_contact(text: str) -> str:
    """`text` on one line. It is shown and sent in clear, so what looks like a token is refused."""
    contact = " ".join(text.split())
    if len(contact) > _LONGEST or re.search(r"[0-9a-f]{48}|session=", contact, re.I):
        raise SetupError(
            "That looks like a token or a pasted text, so it was not kept as your contact.",
            "Give an email address or your repository's URL: `aoc login --contact ADDRESS`.",
        )
    return contact


def stored_contact(folders: Folders) -> str | None:
    contact = records.load_cache(
        _path(folders), lambda record: records.expect(record["contact"], str)
    )
    return contact or None


def store_contact(contact: str, folders: Folders) -> None:
    """An empty contact takes the stored one away."""
    folders.prepare()
    records.save(_path(folders), {"contact": contact})


def _path(folders: Folders) -> Path:
    return folders.ours / "contact.json"
