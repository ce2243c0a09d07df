"""The table and the SVG chart of timings in a workspace's README."""

import math
import os
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from aoc.bench.baselines import PUBLISHED, Baseline
from aoc.bench.records import Measurement, Mode, Total, total_of
from aoc.core import files
from aoc.core.formatting import display_path, format_ns
from aoc.core.text import encoding_of, line_end_of
from aoc.errors import SetupError
from aoc.registry.registry import Registry
from aoc.registry.solution import Solution
from aoc.terminal.results import TIME_MEANINGS
from aoc.workspace.layout import Layout

START, END = "<!-- aoc-bench:start -->", "<!-- aoc-bench:end -->"
_CHART = "aoc-bench.svg"
_SIGNATURE = "<!-- Drawn by aoc bench, which will draw over any change. -->"
# The chart's measures are in pixels.
_WIDTH, _ROW, _TOP, _BOTTOM, _RIGHT = 720, 24, 44, 34, 110
_CHARACTER_WIDTH = 7.2


class Readme:
    """A workspace's README. Making one checks its markers and chart, so that no run is wasted."""

    def __init__(self, workspace: Layout) -> None:
        self._root = workspace.root
        found = (path for path in sorted(self._root.iterdir()) if path.name.lower() == "readme.md")
        self.path: Path = next(found, self._root / "README.md")
        self.chart_path = chart = self._root / _CHART
        self._around_table()
        if chart.exists() and _SIGNATURE.encode() not in chart.read_bytes():
            raise SetupError(f"{display_path(chart)} was not drawn by aoc bench.", "Move it away.")
        self.baseline = Baseline(workspace, PUBLISHED)

    def publish(self, registry: Registry) -> None:
        """Redraw the chart and the table. An earlier run's row stays while its solution exists."""
        rows = [
            (solution, each)
            for each in self.baseline.measurements
            if each.puzzle and each.is_on_own_case
            if (solution := registry.find(each.puzzle, each.variant))
        ]
        measurements = [measurement for _, measurement in rows]
        total = total_of(measurements)
        files.replace(self.chart_path, _draw_chart(measurements, total).encode())
        chart, footer = f"![Time per day]({_CHART})", _footer(measurements, total)
        table = "\n".join(["", "", *self._table(rows, total), "", chart, "", footer, "", ""])
        with files.locked(self.path):
            before, after, encoding = self._around_table()
            table = table.replace("\n", line_end_of(before + after))
            files.replace(self.path, (before + table + after).encode(encoding, "surrogateescape"))

    def _around_table(self) -> tuple[str, str, str]:
        """Return the text before and after the table, markers included, and its encoding."""
        data = self.path.read_bytes() if self.path.exists() else b""
        encoding, name = encoding_of(data), display_path(self.path)
        try:
            text = data.decode(encoding, "surrogateescape")  # Any byte is written back as it was.
        except UnicodeDecodeError:
            raise SetupError(f"{name} is not text.", "Save it as UTF-8.") from None
        if START not in text and END not in text:
            line_end = line_end_of(text)
            gap = line_end * (1 if text.endswith("\n") else 2) if text else ""
            return text + gap + START, END + line_end, encoding
        if (text.count(START), text.count(END)) != (1, 1) or text.index(START) > text.index(END):
            raise SetupError(
                f"The markers in {name} do not make one pair.",
                f"It needs one `{START}` and, further down, one `{END}`.",
            )
        return text[: text.index(START) + len(START)], text[text.index(END) :], encoding

    def _table(self, rows: Sequence[tuple[Solution, Measurement]], total: Total) -> list[str]:
        has_imports = any(each.counted_import_ns for _, each in rows)
        phases = [*(["Import"] if has_imports else []), "Parse", "Part 1", "Part 2"]
        header = ["Day", "Puzzle", *phases, "Total", "Share"]
        lines = [_row(header), "|:--|:--|" + "--:|" * (len(phases) + 2)]
        for solution, each in rows:
            day = self._link(_escaped(_label(each)), solution.path)
            title, times = _escaped(solution.title() or ""), self._times(solution, each)
            if has_imports:
                times.insert(0, format_ns(each.counted_import_ns) if each.counted_import_ns else "")
            whole = format_ns(each.counted_ns)
            lines.append(_row([day, title, *times, whole, total.share_of(each)]))
        gap = [""] * len(phases)
        return [*lines, _row(["**Total**", total.scope, *gap, f"**{format_ns(total.ns)}**", ""])]

    def _times(self, solution: Solution, measurement: Measurement) -> list[str]:
        """Return the cells of parse and both parts. A part with its own file links to it."""
        times = {phase: format_ns(each.median_ns) for phase, each in measurement.timings.items()}
        cells = [times.get("parse", "")]
        if "both" in times:
            return [*cells, f"both: {times['both']}", ""]
        for part, file in enumerate(solution.files, start=1):
            time = times.get(f"part{part}", "")
            has_own_file = time and len(solution.paths) > 1
            cells.append(self._link(time, file) if file and has_own_file else time)
        return cells

    def _link(self, text: str, file: Path) -> str:
        path = Path(os.path.relpath(file, self._root)).as_posix()
        return f"[{text}]({quote(path, errors='surrogateescape')})"


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _footer(measurements: Sequence[Measurement], total: Total) -> str:
    machines = "; ".join(dict.fromkeys(str(each.machine) for each in measurements))
    sentences = [f"Medians from `aoc bench`, with {_escaped(machines)}."]
    kinds = {each.timed for each in measurements}
    sentences += [meaning for kind, meaning in TIME_MEANINGS.items() if kind in kinds]
    if len(total.days) < len(measurements):
        sentences.append("The total is of the rows with a share: each day's fastest solution.")
    return " ".join(sentences)


def _label(measurement: Measurement) -> str:
    case = None if measurement.is_on_input else "example"
    mode = "warm" if measurement.mode == Mode.WARM else None
    tags = ", ".join(filter(None, [measurement.variant, case, mode]))
    return f"{measurement.puzzle} ({tags})" if tags else str(measurement.puzzle)


def _escaped(text: str) -> str:
    """Return the text with a backslash before each sign that has a meaning in GitHub's Markdown.

    A colon has one only where it could begin an emoji's name or be part of an address.
    """
    printable = "".join(filter(str.isprintable, text))
    return re.sub(r"[\\`*_\[\]<>|&~$^={}#@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", printable)


def _draw_chart(bars: Sequence[Measurement], total: Total) -> str:
    """Return the SVG. Its scale is logarithmic, as a season runs from microseconds to seconds."""
    exponents = [math.log10(max(bar.counted_ns, 1)) for bar in bars]
    first, last = math.floor(min(exponents) - 0.3), math.floor(max(exponents)) + 1
    left = 24 + min(300, round(_CHARACTER_WIDTH * max(len(_label(bar)) for bar in bars)))
    bottom = _TOP + _ROW * len(bars)
    caption = f"Total: {format_ns(total.ns)} for {total.scope}"

    def x(exponent: float) -> float:
        return round(left + (_WIDTH - left - _RIGHT) * (exponent - first) / (last - first), 1)

    def text(x: float, y: float, content: str, attributes: str = "") -> str:
        content = escape("".join(filter(str.isprintable, content)))
        return f'<text x="{x:g}" y="{y:g}"{attributes}>{content}</text>'

    # It has a background of its own, so that it reads in a light page and in a dark one.
    shapes = [
        f'<rect width="{_WIDTH}" height="{bottom + _BOTTOM}" rx="6" fill="#fff" stroke="#d0d7de"/>',
        text(16, 26, "Time per day (median, log scale)", ' font-size="14" font-weight="bold"'),
        text(_WIDTH - 16, 26, caption, ' font-size="14" text-anchor="end"'),
    ]
    for power in range(first, last + 1):
        tick = format_ns(10**power).replace(".0 ", " ")
        shapes.append(f'<path d="M{x(power):g} {_TOP - 4}V{bottom + 2}" stroke="#e3e7eb"/>')
        shapes.append(text(x(power), bottom + 18, tick, ' text-anchor="middle" fill="#57606a"'))
    for row, (bar, exponent) in enumerate(zip(bars, exponents, strict=True)):
        top, colour = _TOP + _ROW * row, "#9ecae1" if bar.variant else "#2171b5"
        shapes += [
            text(left - 8, top + 16, _label(bar), ' text-anchor="end"'),
            f'<path d="M{left} {top + 4}H{x(exponent):g}v16H{left}z" fill="{colour}"/>',
            text(x(exponent) + 6, top + 16, format_ns(bar.counted_ns)),
            text(_WIDTH - 16, top + 16, total.share_of(bar), ' text-anchor="end" fill="#57606a"'),
        ]
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{bottom + _BOTTOM}" '
        f'viewBox="0 0 {_WIDTH} {bottom + _BOTTOM}" role="img" aria-label="Time per day" '
        'font-family="sans-serif" font-size="12" fill="#1f2328">'
    )
    return "\n".join([opening, _SIGNATURE, *shapes, "</svg>", ""])
