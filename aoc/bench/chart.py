"""An SVG chart of time per day."""

import math
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from aoc.puzzles.units import format_ns

SIGNATURE = "<!-- Drawn by aoc bench, which will draw over any change. -->"
_WIDTH, _ROW, _TOP, _BOTTOM, _RIGHT = 720, 24, 44, 34, 110
_CHARACTER = 7.2


class Bar(NamedTuple):
    label: str
    ns: float
    share: str
    is_variant: bool


def draw_chart(bars: Sequence[Bar], total: str) -> str:
    """The scale is logarithmic, because a season runs from microseconds to seconds."""
    exponents = [math.log10(max(bar.ns, 1)) for bar in bars]
    first, last = math.floor(min(exponents) - 0.3), math.floor(max(exponents)) + 1
    left = 24 + min(300, round(_CHARACTER * max(len(bar.label) for bar in bars)))
    bottom = _TOP + _ROW * len(bars)

    def x(exponent: float) -> float:
        return round(left + (_WIDTH - left - _RIGHT) * (exponent - first) / (last - first), 1)

    def text(x: float, y: float, content: str, attributes: str = "") -> str:
        content = escape("".join(filter(str.isprintable, content)))
        return f'<text x="{x:g}" y="{y:g}"{attributes}>{content}</text>'

    # On a background of its own, so that it reads in a light page and in a dark one.
    shapes = [
        f'<rect width="{_WIDTH}" height="{bottom + _BOTTOM}" rx="6" fill="#fff" stroke="#d0d7de"/>',
        text(16, 26, "Time per day (median, log scale)", ' font-size="14" font-weight="bold"'),
        text(_WIDTH - 16, 26, total, ' font-size="14" text-anchor="end"'),
    ]
    for power in range(first, last + 1):
        tick = format_ns(10**power).replace(".0 ", " ")
        shapes.append(f'<path d="M{x(power):g} {_TOP - 4}V{bottom + 2}" stroke="#e3e7eb"/>')
        shapes.append(text(x(power), bottom + 18, tick, ' text-anchor="middle" fill="#57606a"'))
    for row, (bar, exponent) in enumerate(zip(bars, exponents, strict=True)):
        top, colour = _TOP + _ROW * row, "#9ecae1" if bar.is_variant else "#2171b5"
        shapes += [
            text(left - 8, top + 16, bar.label, ' text-anchor="end"'),
            f'<path d="M{left} {top + 4}H{x(exponent):g}v16H{left}z" fill="{colour}"/>',
            text(x(exponent) + 6, top + 16, format_ns(bar.ns)),
            text(_WIDTH - 16, top + 16, bar.share, ' text-anchor="end" fill="#57606a"'),
        ]
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{bottom + _BOTTOM}" '
        f'viewBox="0 0 {_WIDTH} {bottom + _BOTTOM}" role="img" aria-label="Time per day" '
        'font-family="sans-serif" font-size="12" fill="#1f2328">'
    )
    return "\n".join([opening, SIGNATURE, *shapes, "</svg>", ""])
