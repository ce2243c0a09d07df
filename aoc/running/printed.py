"""Reading a script's answers from what it printed."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from aoc.puzzles.answer import Answer, answer_of


class Reading(NamedTuple):
    answer: Answer | None
    line: str | None
    way: str
    unclear: str | None


def read_answers(
    output: str, parts: tuple[int, ...], patterns: Mapping[int, str]
) -> dict[int, Reading]:
    readings = dict.fromkeys(parts, Reading(None, None, "", None))
    for line in re.finditer(r"(?im)^part ([12]): (\S+)\s*$", output):
        if int(line[1]) in parts:
            readings[int(line[1])] = Reading(answer_of(line[2]), line[0].strip(), "label", None)
    return readings
