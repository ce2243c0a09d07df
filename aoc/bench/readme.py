"""The table of timings in a workspace's README."""

import re
from collections.abc import Sequence
from pathlib import Path

from aoc.bench.chart import SIGNATURE, draw_chart
from aoc.bench.timings import Measurement
from aoc.errors import SetupError
from aoc.puzzles.case import CaseKind
from aoc.puzzles.units import format_ns
from aoc.storage import files
from aoc.storage.text import encoding_of, line_end_of, shown
from aoc.workspace.layout import Layout
from aoc.workspace.solution import Solution

START, END = "<!-- aoc-bench:start -->", "<!-- aoc-bench:end -->"
_CHART = "aoc-bench.svg"


class Readme:
    """Making one checks the markers and the chart, so that no long run is wasted."""

    def __init__(self, workspace: Layout) -> None:
        self._root = workspace.root
        found = (path for path in sorted(self._root.iterdir()) if path.name.lower() == "readme.md")
        self.path: Path = next(found, self._root / "README.md")
        self.chart_path = self._root / _CHART
        self._around_table()
        if self.chart_path.exists() and SIGNATURE.encode() not in self.chart_path.read_bytes():
            raise SetupError(
                f"{shown(self.chart_path)} was not drawn by aoc bench.", "Move it away."
            )

    def publish(self, rows: Sequence[tuple[Solution, Measurement]]) -> None:
        bars = [(_label(m), m.total_ns, m.variant is not None) for _, m in rows]
        files.replace(self.chart_path, draw_chart(bars).encode())
        before, after, encoding = self._around_table()
        table = "\n".join(["", *self._table(rows), ""]).replace("\n", line_end_of(before + after))
        files.replace(self.path, (before + table + after).encode(encoding, "surrogateescape"))

    def _around_table(self) -> tuple[str, str, str]:
        """The text up to the table and after it, and its encoding. Markers are added if absent."""
        data = self.path.read_bytes() if self.path.exists() else b""
        encoding = encoding_of(data)
        try:
            text = data.decode(encoding, "surrogateescape")  # which gives back any byte as it was
        except UnicodeDecodeError:
            raise SetupError(f"{shown(self.path)} is not text.", "Save it as UTF-8.") from None
        if START not in text and END not in text:
            line_end = line_end_of(text)
            gap = line_end * (1 if text.endswith("\n") else 2) if text else ""
            return text + gap + START, END + line_end, encoding
        if (text.count(START), text.count(END)) != (1, 1) or text.index(START) > text.index(END):
            raise SetupError(
                f"The markers in {shown(self.path)} do not make one pair.",
                f"It needs one `{START}` and, further down, one `{END}`.",
            )
        return text[: text.index(START) + len(START)], text[text.index(END) :], encoding

    def _table(self, rows: Sequence[tuple[Solution, Measurement]]) -> list[str]:
        lines = [
            "",
            "| Day | Puzzle | Parse | Part 1 | Part 2 | Total |",
            "|:--|:--|--:|--:|--:|--:|",
        ]
        for solution, measurement in rows:
            path = solution.path.relative_to(self._root).as_posix()
            link = f"[{_escaped(_label(measurement))}]({path})"
            timings = measurement.timings
            times = [
                format_ns(timings[p].median_ns) if p in timings else ""
                for p in ("parse", "part1", "part2")
            ]
            cells = [
                link,
                _escaped(solution.title() or ""),
                *times,
                format_ns(measurement.total_ns),
            ]
            lines.append(f"| {' | '.join(cells)} |")
        machines = "; ".join(dict.fromkeys(str(m.machine) for _, m in rows))
        footer = f"Medians from `aoc bench`, with {_escaped(machines)}."
        return [*lines, "", f"![Time per day]({_CHART})", "", footer, ""]


def _label(measurement: Measurement) -> str:
    tags = [measurement.variant, None if measurement.case == CaseKind.INPUT else "example"]
    return str(measurement.puzzle) + (f" ({', '.join(filter(None, tags))})" if any(tags) else "")


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&])", r"\\\1", "".join(filter(str.isprintable, text)))
