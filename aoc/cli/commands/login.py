"""`aoc login`."""

import getpass
import sys

import typer

from aoc.cli.invocation import begin
from aoc.errors import SetupError
from aoc.site.token import TYPED, VARIABLE, clean_token, store_token
from aoc.storage.text import read_stream

# Taken in and refused below, because the usual error would repeat a token given as an argument.
SETTINGS = {"context_settings": {"allow_extra_args": True, "ignore_unknown_options": True}}
_WHERE = """\
Your session token is a cookie in your browser:
  1. Log in at https://adventofcode.com.
  2. Open the developer tools (F12), then Application (in Firefox, Storage).
  3. Under Cookies, copy the value of `session`.
It works like a password, and lasts about a month."""


def command(call: typer.Context) -> None:
    """Check your session token and store it where aocd looks.

    \b
    Examples:
      aoc login
      aoc login < token.txt
    """
    invocation = begin(call)
    screen, context = invocation.screen, invocation.context()
    if call.args:
        raise SetupError(
            "`aoc login` takes no arguments: a token would stay in your shell's history.",
            "Run it alone and paste the token, or pipe the token in.",
        )
    screen.say(_WHERE)
    token = clean_token(_ask(), TYPED)
    if token is None:
        raise SetupError("No token was given.", "Run `aoc login` again, and paste it.")
    account = context.site_for(token).check_token()
    store_token(token, context.folders)
    screen.say(f"✓ Logged in as {account.name}.", "green")
    screen.say(f"The token is in {context.folders.token_file}, for your eyes only.")
    variable = context.environment.get(VARIABLE, "")
    if variable.strip() and token.secret not in variable:
        screen.warn(f"{VARIABLE} is set and hides the stored token. Unset it to use this one.")


def _ask() -> str:
    if not sys.stdin.isatty():
        return read_stream(sys.stdin.buffer, "Standard input")
    try:
        return getpass.getpass("Token (hidden): ")
    except EOFError:
        return ""
