"""The table of timings in a workspace's README."""

from collections.abc import Sequence

from aoc.bench.baselines import PUBLISHED, Baseline
from aoc.bench.chart import draw_chart
from aoc.bench.records import Measurement, Mode, Total, total_of
from aoc.core.formatting import format_ns
from aoc.engine.context import Context
from aoc.publish.markdown import Section, escaped, table_row
from aoc.publish.svg import Picture
from aoc.registry.solution import Solution
from aoc.terminal.results import TIME_MEANINGS

_CHART = "aoc-bench.svg"


class Readme:
    """A README's timings. Making one checks its markers and chart, so that no run is wasted."""

    def __init__(self, context: Context) -> None:
        self._context, workspace = context, context.require_workspace("--readme")
        self.section = Section(workspace.root, "aoc-bench")
        self.chart = Picture((self.section.site or workspace.root) / _CHART, "aoc bench")
        self.baseline = Baseline(workspace, PUBLISHED)

    def publish(self) -> None:
        """Redraw the chart and the table. An earlier run's row stays while its solution exists."""
        rows = [
            (solution, each)
            for each in self.baseline.measurements
            if each.puzzle and each.is_on_own_case
            if (solution := self._context.registry.find(each.puzzle, each.variant))
        ]
        measurements = [measurement for _, measurement in rows]
        total = total_of(measurements)
        draw_chart(self.chart, measurements, self._context.calendar)
        chart = f"![Time per day]({self.section.address_of(self.chart.path)})"
        self.section.write([*self._table(rows, total), "", chart, "", _footer(measurements, total)])

    def _table(self, rows: Sequence[tuple[Solution, Measurement]], total: Total) -> list[str]:
        has_imports = any(each.counted_import_ns for _, each in rows)
        phases = [*(["Import"] if has_imports else []), "Parse", "Part 1", "Part 2"]
        header = ["Day", "Puzzle", *phases, "Total", "Share"]
        lines = [table_row(header), "|:--|:--|" + "--:|" * (len(phases) + 2)]
        for solution, each in rows:
            day = self.section.link(_label(each), solution.path)
            title = escaped(self._context.title_of(solution) or "")
            times = self._times(solution, each)
            if has_imports:
                times.insert(0, format_ns(each.counted_import_ns) if each.counted_import_ns else "")
            whole = format_ns(each.counted_ns)
            lines.append(table_row([day, title, *times, whole, total.share_of(each)]))
        gap = [""] * len(phases)
        return [
            *lines,
            table_row(["**Total**", total.scope, *gap, f"**{format_ns(total.ns)}**", ""]),
        ]

    def _times(self, solution: Solution, measurement: Measurement) -> list[str]:
        """Return the cells of parse and both parts. A part with its own file links to it."""
        times = {phase: format_ns(each.median_ns) for phase, each in measurement.timings.items()}
        cells = [times.get("parse", "")]
        if "both" in times:
            return [*cells, f"both: {times['both']}", ""]
        for part, file in enumerate(solution.files, start=1):
            time = times.get(f"part{part}", "")
            has_own_file = time and len(solution.paths) > 1
            cells.append(self.section.link(time, file) if file and has_own_file else time)
        return cells


def _footer(measurements: Sequence[Measurement], total: Total) -> str:
    machines = "; ".join(dict.fromkeys(str(each.machine) for each in measurements))
    sentences = [f"Medians from `aoc bench`, with {escaped(machines)}."]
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
