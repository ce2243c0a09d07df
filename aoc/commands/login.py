"""`aoc login`: checking and storing the session token, and the contact for requests."""

import sys
from typing import Annotated

import typer

from aoc.engine.context import Context
from aoc.errors import SetupError
from aoc.site.site import clean_contact, store_contact, stored_contact
from aoc.site.token import TYPED, VARIABLE, Token, clean_token, holds_no_token, store_token
from aoc.terminal.options import begin
from aoc.terminal.paste import read_pasted, read_secret
from aoc.terminal.screen import Screen

# `command` refuses arguments itself, because typer's error would repeat a token given as one.
SETTINGS = {"context_settings": {"allow_extra_args": True, "ignore_unknown_options": True}}
_WHERE = """\
Your session token is a cookie in your browser:
  1. Log in at https://adventofcode.com.
  2. Open the developer tools (F12), then Application (in Firefox, Storage).
  3. Under Cookies, copy the value of `session`.
It works like a password, and lasts about a month."""
_WHY_CONTACT = (
    "The site's author asks that automated requests say whom to contact: an email address or a "
    "repository's URL. It goes to the site only."
)
_PROMPT = "Token (hidden): "


def command(
    call: typer.Context,
    contact: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Store an email address or URL for the User-Agent. An empty one removes it.",
        ),
    ] = None,
) -> None:
    """Check your session token and store it where aocd looks.

    \b
    Examples:
      aoc login
      aoc login < token.txt
      aoc login --contact ADDRESS
    """
    screen, context = begin(call)
    if call.args:
        raise SetupError(
            "`aoc login` takes no arguments: a token would stay in your shell's history.",
            "Run it alone and paste the token, or pipe the token in.",
        )
    can_ask = sys.stdin.isatty()
    if contact is None:
        screen.say(_WHERE)
        pasted = read_secret(screen, _PROMPT) if can_ask else read_pasted(screen, "token")
        _log_in(screen, context, pasted)
        if not (_overriding_contact(context) or stored_contact(context.folders)):
            _offer_contact(screen, context, can_ask)
        return
    _keep_contact(screen, context, contact)  # first, so that the token's check carries it
    if can_ask and contact and not _has_token(context):
        screen.say(_WHERE)
        _log_in(screen, context, read_secret(screen, _PROMPT))
    elif not can_ask and (pasted := read_pasted(screen, "token")).strip():
        _log_in(screen, context, pasted)


def _log_in(screen: Screen, context: Context, pasted: str) -> None:
    """Find the token in `pasted`, and store it if the site accepts it."""
    token = clean_token(pasted, TYPED)
    if token is None:
        raise SetupError("No token was given.", "Run `aoc login` again, and paste it.")
    if not token.looks_right:  # it may be a password
        raise holds_no_token(TYPED)
    account = context.site_for(token).check_token()
    store_token(token, context.folders)
    screen.say(f"✓ Logged in as {account.name}.", "green")
    screen.say(f"The token is in {context.folders.token_file}, for your eyes only.")
    if _is_hidden(token, context):
        screen.warn(f"{VARIABLE} is set and hides the stored token. Unset it to use this one.")


def _has_token(context: Context) -> bool:
    try:
        return context.token is not None
    except SetupError:
        return False


def _is_hidden(token: Token, context: Context) -> bool:
    """Return whether the variable holds something else, which is used in place of this token."""
    try:
        other = clean_token(context.environment.get(VARIABLE, ""), VARIABLE)
    except SetupError:
        return True
    return other is not None and other.secret != token.secret


def _keep_contact(screen: Screen, context: Context, text: str) -> None:
    contact, override = clean_contact(text), _overriding_contact(context)
    store_contact(contact, context.folders)
    stored = f"✓ Your contact is stored: {contact}" if contact else "✓ No contact is stored now."
    screen.say(stored, "green")
    if override:
        screen.warn(f"{override} is set, and is sent in place of the stored contact.")


def _offer_contact(screen: Screen, context: Context, can_ask: bool) -> None:
    screen.say(_WHY_CONTACT)
    if can_ask and screen.stream.isatty():
        screen.write("Contact (Enter to skip): ", screen.stream)
        if text := sys.stdin.readline().strip():
            _keep_contact(screen, context, text)
            return
    screen.say("To give one, run `aoc login --contact ADDRESS`.")


def _overriding_contact(context: Context) -> str | None:
    """Return the name of the variable or setting that overrides the stored contact, if any."""
    if context.environment.get("AOC_CONTACT"):
        return "AOC_CONTACT"
    return "This workspace's `contact`" if context.settings.contact else None
