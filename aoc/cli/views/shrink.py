"""A search for a small input: its progress, and what it found."""

from pathlib import Path
from typing import Any

from aoc.actions.disagreement import Trial
from aoc.actions.shrink import Finding, Search
from aoc.cli.terminal.lines import Line, Span, bold, dim
from aoc.cli.terminal.screen import Screen
from aoc.cli.views.results import one_line
from aoc.puzzles.answer import shortened
from aoc.running.results import Result
from aoc.storage.text import shown

NOTHING: dict[str, Any] = dict.fromkeys(("text", "part", "answer", "other_answer", "path"))
NOTHING["tries"] = 0
_MOST_LINES, _MOST_CHARACTERS = 30, 300


def show_progress(screen: Screen, search: Search) -> None:
    if search.best is None:
        screen.show_live(dim(f"Running part {search.part} on the whole input …"))
    else:
        size = Span(f"{len(search.best.text):,} characters", "yellow")
        screen.show_live([f"Try {search.tries}: ", size, dim("  Ctrl-C keeps the best so far")])


def show(screen: Screen, search: Search, path: Path | None) -> None:
    if search.unsteady:
        side, first, second = search.unsteady
        screen.say(
            f"{side.name} gives different answers to part {search.part} on the same text: "
            f"{_gave(first)}, and then {_gave(second)}.",
            "red",
        )
        screen.say("Look for the order of a set, random numbers or the clock. Nothing was kept.")
    elif search.best and search.whole:
        _show_fault(screen, search, search.whole, search.best)
        _show_afterword(screen, search, path)
    else:
        _show_no_fault(screen, search)


def as_json(search: Search, path: Path | None) -> dict[str, Any]:
    record = NOTHING | {
        "status": search.finding.value,
        "part": search.part,
        "tries": search.tries,
        "path": path and str(path),
        "error": None,
        "stopped_by": search.stopped_by,
    }
    if best := search.best:
        record.update(
            text=best.text,
            answer=best.result.answer,
            other_answer=best.other and best.other.answer,
            error=best.result.outcome.error,
        )
    return record


def _show_no_fault(screen: Screen, search: Search) -> None:
    for part, answer in search.sound_parts.items():
        verb = "the two agree on" if search.other else "no crash, and the answer is"
        screen.say(f"Part {part}: {verb} {shortened(answer)}.")
        expected = search.case.expected.get(part, answer)
        if expected != answer:
            screen.say(f"The expected answer is {shortened(expected)}, though.", "yellow")
    hint = "" if search.other else " For a wrong answer, name another solution with --against."
    screen.say(f"There is nothing to shrink.{hint}")


def _show_fault(screen: Screen, search: Search, whole: Trial, best: Trial) -> None:
    what = "crashes" if search.finding == Finding.CRASH else "differs"
    tries = "1 try" if search.tries == 1 else f"{search.tries} tries"
    screen.say(
        f"Part {search.part} {what} on these {len(best.text):,} of {len(whole.text):,} "
        f"characters ({tries}):"
    )
    lines = best.text.split("\n")
    screen.print("")
    for line in lines[:_MOST_LINES]:
        screen.print([f"    {line[:_MOST_CHARACTERS]}", dim(" …" * (len(line) > _MOST_CHARACTERS))])
    if len(lines) > _MOST_LINES:
        screen.print(dim(f"    … and {len(lines) - _MOST_LINES:,} more"))
    rows: list[list[Line]] = [["", dim("shrunk"), dim("whole input")]]
    pairs = ((best.result, whole.result), (best.other, whole.other))
    read = []
    for side, (small, large) in zip(search.sides, pairs, strict=False):
        if small and large:
            is_accepted = large.answer is not None and large.answer == search.accepted
            mark = Span(" ✓" * is_accepted, "green")
            rows.append([side.name, bold(_gave(small)), [_gave(large), mark]])
            if source := small.outcome.read_from:
                read.append(f"The answer of {side.name} was read from `{shortened(source)}`.")
    screen.print("", *screen.columns(rows, "  <    <    <"), "")
    if error := best.result.outcome.error:
        screen.print(*(f"  {line}" for line in error.split("\n")), "")
    for sentence in read:
        screen.say(sentence, "dim")


def _show_afterword(screen: Screen, search: Search, path: Path | None) -> None:
    if search.stopped_by:
        why = "The budget ran out" if search.stopped_by == "budget" else "It was interrupted"
        name = path.stem.partition("_")[2] if path else None
        more = f" Add `--input {name}` to go on from here." if name else ""
        screen.say(f"{why}, so a smaller input may exist.{more}", "yellow")
    if path:
        check = "that it does not crash"
        if search.reference:
            check = f"it against the answer of {search.reference[0].name}, which may be wrong too"
        screen.say(f"Kept as {shown(path)}. From now on run, watch and pytest check {check}.")
    screen.say(
        "A cut may break a promise of the puzzle: work the answer out by hand, and delete the "
        "file if this is no fair input."
        if path
        else "A cut may break a promise of the puzzle.",
        "yellow",
    )


def _gave(result: Result) -> str:
    if failure := result.outcome.failure:
        return failure.type or str(result.status)
    if result.answer is None:
        return "no answer"
    return one_line(result.answer)
