"""`aoc login`."""

import os
import sys
from typing import Annotated

import typer

from aoc.actions.context import Context
from aoc.actions.login import has_contact, has_token, keep_contact, log_in
from aoc.cli.invocation import begin
from aoc.cli.terminal.screen import Screen
from aoc.errors import SetupError
from aoc.storage.text import read_stream

# Taken in and refused below, because the usual error would repeat a token given as an argument.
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
_HOW_CONTACT = "To give one, run `aoc login --contact ADDRESS`."
_PROMPT = "Token (hidden): "
_PAUSE_AFTER_PASTE = 0.1

Contact = Annotated[
    str | None,
    typer.Option(
        "--contact",
        metavar="ADDRESS",
        help="Store an email address or URL for the User-Agent. An empty one removes it.",
    ),
]


def command(call: typer.Context, contact: Contact = None) -> None:
    """Check your session token and store it where aocd looks.

    \b
    Examples:
      aoc login
      aoc login < token.txt
      aoc login --contact ADDRESS
    """
    invocation = begin(call)
    screen, context = invocation.screen, invocation.context()
    if call.args:
        raise SetupError(
            "`aoc login` takes no arguments: a token would stay in your shell's history.",
            "Run it alone and paste the token, or pipe the token in.",
        )
    can_ask = sys.stdin.isatty()
    if contact is None:
        screen.say(_WHERE)
        _log_in(screen, context, _ask_for_token(screen) if can_ask else _piped())
        if not has_contact(context):
            _offer_contact(screen, context, can_ask)
        return
    _keep_contact(screen, context, contact)  # first, so that the token's check carries it
    if can_ask and contact and not has_token(context):
        screen.say(_WHERE)
        _log_in(screen, context, _ask_for_token(screen))
    elif not can_ask and (pasted := _piped()).strip():
        _log_in(screen, context, pasted)


def _log_in(screen: Screen, context: Context, pasted: str) -> None:
    login = log_in(context, pasted)
    screen.say(f"✓ Logged in as {login.account_name}.", "green")
    screen.say(f"The token is in {login.token_file}, for your eyes only.")
    screen.conclude(login.notes, [])


def _keep_contact(screen: Screen, context: Context, text: str) -> None:
    kept = keep_contact(context, text)
    stored = f"✓ Your contact is stored: {kept.contact}"
    screen.say(stored if kept.contact else "✓ No contact is stored now.", "green")
    screen.conclude(kept.notes, [])


def _offer_contact(screen: Screen, context: Context, can_ask: bool) -> None:
    screen.say(_WHY_CONTACT)
    if can_ask and screen.stream.isatty():
        screen.write("Contact (Enter to skip): ", screen.stream)
        if text := sys.stdin.readline().strip():
            _keep_contact(screen, context, text)
            return
    screen.say(_HOW_CONTACT)


def _piped() -> str:
    return read_stream(sys.stdin.buffer, "Standard input")


def _ask_for_token(screen: Screen) -> str:
    """A line that is not echoed, with any lines that were pasted along with it.

    A copied curl command has many. Left unread, they would go to the next question or the shell.
    """
    if sys.platform == "win32":
        import getpass
        import msvcrt

        typed = getpass.getpass(_PROMPT) + "\n"
        while msvcrt.kbhit():
            typed += msvcrt.getwch()
        return typed

    import select
    import termios

    terminal = sys.stdin.fileno()
    usual, mode = termios.tcgetattr(terminal), termios.tcgetattr(terminal)
    try:
        mode[3] &= ~termios.ECHO
        termios.tcsetattr(terminal, termios.TCSAFLUSH, mode)
        screen.write(_PROMPT, sys.stderr)
        pasted = os.read(terminal, 1 << 16)
        mode[3] &= ~termios.ICANON  # the last line of a paste may have no line end
        mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0
        termios.tcsetattr(terminal, termios.TCSANOW, mode)
        while select.select([terminal], [], [], _PAUSE_AFTER_PASTE)[0]:
            if not (more := os.read(terminal, 1 << 16)):
                break
            pasted += more
        return pasted.decode(errors="replace")
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, usual)
        screen.write("\n", sys.stderr)
