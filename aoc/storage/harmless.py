"""Keeping a user's or the site's text from being obeyed by a terminal."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def defused(text: str) -> str:
    """One line of text, with anything that a terminal would obey written out instead."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text).expandtabs(4)
