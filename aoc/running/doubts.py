"""Withdrawing printed answers that may be a sample's, or may be the other part's."""

from collections.abc import Callable

from aoc.running.labelled import LABEL
from aoc.running.output import EXAMPLE_WORD
from aoc.running.printed import PATTERN, Reading, unclear
from aoc.workspace.habits import Clues

Readings = dict[int, Reading]


def trusted_readings(
    read: Callable[[str], Readings], output: str, late_lines: int, clues: Clues
) -> Readings:
    """What `read` finds in the output, whose last `late_lines` came after a sample was opened."""
    readings = read(output)
    if late_lines:
        readings = _beside_a_sample(read, readings, output, late_lines, clues)
    by_place = [each for each in readings.values() if _is_by_place(each)]
    if clues.prints_part2_first and len(by_place) == 2:
        lines = [each.line or "" for each in by_place]
        why = "The source seems to print part 2 first. "
        return dict.fromkeys(readings, unclear(list(readings), lines, why))
    return readings


def _beside_a_sample(
    read: Callable[[str], Readings], readings: Readings, output: str, count: int, clues: Clues
) -> Readings:
    lines = output.removesuffix("\n").split("\n")
    before = read("\n".join(lines[:-count]))
    # Then the sample's results are set apart from the input's, or are not printed.
    is_accounted_for = clues.checks_itself or EXAMPLE_WORD.search("\n".join(lines[-count:]))

    def trusted(part: int, reading: Reading) -> Reading:
        if reading.way == PATTERN:
            return reading
        if before[part].way == LABEL:
            return before[part]
        if not reading.answer or reading == before[part] or is_accounted_for:
            return reading
        rivals = [reading.line or ""]
        if reading.way == LABEL:
            other = read("\n".join(line for line in lines if line.strip() != reading.line))[part]
            if other.way != LABEL or other.answer == reading.answer:
                return reading
            rivals.insert(0, other.line or "")
        return unclear([part], rivals, why="A sample was read too, and this may be its result. ")

    return {part: trusted(part, reading) for part, reading in readings.items()}


def _is_by_place(reading: Reading) -> bool:
    return reading.answer is not None and reading.way not in (LABEL, PATTERN)
