"""Checking and storing a session token, and the contact that goes with requests."""

from pathlib import Path
from typing import NamedTuple

from aoc.actions.context import Context
from aoc.errors import SetupError
from aoc.site.contact import clean_contact, store_contact, stored_contact
from aoc.site.token import TYPED, VARIABLE, Token, clean_token, holds_no_token, store_token


class Login(NamedTuple):
    account_name: str
    token_file: Path
    notes: list[str]


class KeptContact(NamedTuple):
    contact: str
    """Empty if the stored one was taken away."""
    notes: list[str]


def log_in(context: Context, pasted: str) -> Login:
    """Find the token in `pasted`, and store it if the site accepts it."""
    token = clean_token(pasted, TYPED)
    if token is None:
        raise SetupError("No token was given.", "Run `aoc login` again, and paste it.")
    if not token.looks_right:  # it may be a password
        raise holds_no_token(TYPED)
    account = context.site_for(token).check_token()
    store_token(token, context.folders)
    notes = []
    if _is_hidden(token, context):
        notes.append(f"{VARIABLE} is set and hides the stored token. Unset it to use this one.")
    return Login(account.name, context.folders.token_file, notes)


def has_token(context: Context) -> bool:
    try:
        return context.token is not None
    except SetupError:
        return False


def has_contact(context: Context) -> bool:
    return bool(_overriding_contact(context) or stored_contact(context.folders))


def keep_contact(context: Context, text: str) -> KeptContact:
    contact, notes = clean_contact(text), []
    if source := _overriding_contact(context):
        notes.append(f"{source} is set, and is sent in place of the stored contact.")
    store_contact(contact, context.folders)
    return KeptContact(contact, notes)


def _overriding_contact(context: Context) -> str | None:
    """The name of what gives a contact ahead of the stored one."""
    if context.environment.get("AOC_CONTACT"):
        return "AOC_CONTACT"
    return "This workspace's `contact`" if context.settings.contact else None


def _is_hidden(token: Token, context: Context) -> bool:
    try:
        other = clean_token(context.environment.get(VARIABLE, ""), VARIABLE)
    except SetupError:
        return True
    return other is not None and other.secret != token.secret
