"""The README's chart of timings: a panel for each year, which shows where its time goes."""

from collections.abc import Iterator, Sequence

from aoc.bench.records import Measurement, Total, total_of
from aoc.core.formatting import format_ns
from aoc.core.puzzle import Calendar
from aoc.publish import svg

_PHASES = {
    "import": ("import", svg.FAINT),
    "parse": ("parse", svg.BLUE),
    "part1": ("part 1", svg.SILVER),
    "part2": ("part 2", svg.GOLD),
    "both": ("both parts", svg.VIOLET),
}
"""The name and the colour of each piece of a column, from the bottom up."""
_PANEL_HEIGHT, _COLUMN_HEIGHT, _BASELINE, _LEGEND_HEIGHT = 148, 72, 128, 30
_MAX_COLUMN_WIDTH = 36
_LABELLED_SHARE = 0.05


def draw_chart(picture: svg.Picture, measured: Sequence[Measurement], calendar: Calendar) -> None:
    """Draw each day's fastest solution as a column. The scale is linear, and each year's own."""
    years = sorted({each.puzzle.year for each in measured if each.puzzle}, reverse=True)
    shapes: list[str] = []
    for number, year in enumerate(years):
        total = total_of(each for each in measured if each.puzzle and each.puzzle.year == year)
        shapes += _panel(number * _PANEL_HEIGHT, year, calendar.days_in(year), total)
    bottom = len(years) * _PANEL_HEIGHT
    phases = [phase for phase in _PHASES if any(phase in _pieces(each) for each in measured)]
    for number, (name, colour) in enumerate(_PHASES[phase] for phase in phases):
        left = svg.MARGIN + 76 * number
        shapes.append(svg.box(left, bottom + 7, 10, 10, colour))
        shapes.append(svg.text(left + 15, bottom + 16, name))
    picture.write("Time per day", bottom + _LEGEND_HEIGHT, shapes)


def _panel(top: int, year: int, days: int, total: Total) -> Iterator[str]:
    by_day = {each.puzzle.day: each for each in total.days if each.puzzle}
    slowest = max(by_day, key=lambda day: by_day[day].counted_ns)
    longest, baseline = by_day[slowest].counted_ns or 1, top + _BASELINE
    remark = f"slowest: day {slowest}, {format_ns(longest)}"
    yield from svg.heading(top, year, f"{format_ns(total.ns)} for {total.scope}", remark)
    yield svg.box(svg.MARGIN, baseline, svg.WIDTH - 2 * svg.MARGIN, 1, svg.BORDER)
    days = max(days, *by_day)
    pitch = (svg.WIDTH - 2 * svg.MARGIN) / days
    width = min(pitch - 8, _MAX_COLUMN_WIDTH)
    for day in range(1, days + 1):
        middle, measurement = svg.MARGIN + pitch * (day - 0.5), by_day.get(day)
        colour = svg.RED if day == slowest else svg.PLAIN if measurement else svg.BORDER
        yield svg.text(middle, baseline + 14, str(day), text_anchor="middle", fill=colour)
        if measurement is None:
            continue
        whole = max(1, _COLUMN_HEIGHT * measurement.counted_ns / longest)
        y, pieces = float(baseline), []
        for phase, ns in _pieces(measurement).items():
            height = whole * ns / (measurement.counted_ns or 1)
            y -= height
            if height >= 0.05:
                pieces.append(svg.box(middle - width / 2, y, width, height, _PHASES[phase][1]))
        yield svg.element("g", svg.element("title", str(measurement.puzzle)) + "".join(pieces))
        if day == slowest or (total.fraction_of(measurement) or 0) >= _LABELLED_SHARE:
            share = total.share_of(measurement)
            yield svg.text(middle, y - 4, share, text_anchor="middle", fill=colour, font_size=10)


def _pieces(measurement: Measurement) -> dict[str, float]:
    """Return the nanoseconds of each phase that counts, in the order of a column."""
    times = {phase: timing.median_ns for phase, timing in measurement.timings.items()}
    times["import"] = measurement.counted_import_ns
    return {phase: times[phase] for phase in _PHASES if times.get(phase)}
