"""Cutting a text down for as long as a predicate finds it interesting.

The cuts follow the text's structure (blocks, lines, a grid's rows and columns, a list's items), so
that what is left is still a puzzle input of the same kind.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby

_MARKERS = "SE^@"
"""The characters that mark a start or an end, if they occur just once in a grid."""
_LABEL = re.compile(r"[^:,]+: +")
_NUMBERED = re.compile(r"[A-Za-z]+ +#?([0-9]+):")
_NUMBER = re.compile(r"[-+]?[0-9]+")
_MAX_SECTIONS = 4
_MAX_FIELDS = 8
_WIDEST_FIELDS = 20
_WIDEST_NUMBER = 6
_SHORTEST_LIST = 4
_SHORTEST_STRING = 12
_LENGTHS_OF_FREE_TEXT = 6


def shrink(text: str, is_interesting: Callable[[str], bool]) -> str:
    """Return an interesting text, cut from `text`, of which no single member can be cut.

    `is_interesting` must be true of `text`. It is never asked about a blank text, nor twice about
    the same one. Each text that it accepts is the shortest so far, so it may raise to stop early.
    """
    structure = _structure_of(text)
    rejected: set[bytes] = set()

    def try_cut() -> bool:
        nonlocal text
        candidate = str(structure).rstrip("\n")
        key = sha256(candidate.encode()).digest()
        if key in rejected or not candidate.strip() or len(candidate) >= len(text):
            return False
        if not is_interesting(candidate):
            rejected.add(key)
            return False
        text = candidate
        return True

    before = None
    while text != before:  # A cut of columns may free a row, and so on.
        before = text
        for members in structure.members():
            _cut(members, try_cut)
    return text


def _cut(members: "_Members", try_cut: Callable[[], bool]) -> None:
    """Try to do without halves, then quarters, and so on down to single members."""
    size = len(members.kept)
    while numbers := [number for number in members.kept if number not in members.fixed]:
        size = (min(size, len(numbers)) + 1) // 2
        # The cuts start from the end, since later lines tend to depend on earlier ones.
        for end in range(len(numbers), 0, -size):
            before, chunk = members.kept, set(numbers[max(0, end - size) : end])
            members.kept = [number for number in before if number not in chunk]
            if len(members.kept) < members.fewest or not try_cut():
                members.kept = before
        if size == 1:
            return


class _Members:
    """The indices of the blocks, lines, rows, columns or items that a structure still has."""

    def __init__(self, count: int, fixed: Collection[int] = (), fewest: int = 1) -> None:
        self.kept = list(range(count))
        self.fixed = frozenset(fixed)
        """The members that are never cut, such as a heading or a wall."""
        self.fewest = fewest


@dataclass
class _Series:
    """Structures with a separator between them: blocks, lines, or the items of a list.

    `labels` stay in their places, so that `Card 1:` begins the first line whichever is cut.
    """

    children: Sequence["_Structure"]
    separator: str
    places: _Members
    labels: Sequence[str] = ()

    def __str__(self) -> str:
        texts = [str(self.children[number]) for number in self.places.kept]
        for place, label in enumerate(self.labels[: len(texts)]):
            texts[place] = label + texts[place]
        return self.separator.join(texts)

    def members(self) -> Iterator[_Members]:
        """Yield all that can be cut, the coarsest first, skipping what is cut meanwhile."""
        yield self.places
        for number in self.places.kept:
            if not isinstance(child := self.children[number], str):
                yield from child.members()


class _Grid:
    """A rectangle of characters, which loses whole rows and whole columns."""

    def __init__(self, cells: Sequence[str], rows: _Members, columns: _Members) -> None:
        self._cells, self._rows, self._columns = cells, rows, columns

    def __str__(self) -> str:
        rows = (self._cells[number] for number in self._rows.kept)
        return "\n".join("".join(row[column] for column in self._columns.kept) for row in rows)

    def members(self) -> Iterator[_Members]:
        yield self._rows
        yield self._columns


_Structure = _Series | _Grid | str
"""A piece of the text, whose `str` is what the cuts have left. A plain text stays or goes whole."""


def _structure_of(text: str) -> _Series:
    """Infer the structure of a puzzle input."""
    sections = []
    for texts in _sections(text.split("\n\n")):
        are_records = _are_records(texts)
        blocks = [each if are_records else _block(each.split("\n")) for each in texts]
        sections.append(_Series(blocks, "\n\n", _Members(len(blocks))))
    return _Series(sections, "\n\n", _Members(len(sections), fewest=len(sections)))


def _sections(blocks: list[str]) -> list[list[str]]:
    """Group the blocks into runs that are alike, so that rules and messages both keep some."""
    if len(blocks) <= _MAX_SECTIONS:
        return [list(group) for _, group in groupby(blocks, _kind_of_block)]
    first, *middle, last = blocks
    kinds = set(map(_kind_of_block, middle))
    before = [] if _kind_of_block(first) in kinds else [first]
    after = [] if _kind_of_block(last) in kinds else [last]
    return list(filter(None, [before, blocks[len(before) : len(blocks) - len(after)], after]))


def _are_records(blocks: list[str]) -> bool:
    """Return whether many blocks have the same number of lines, as pairs and bingo boards do."""
    heights = {block.count("\n") for block in blocks}
    is_regular = len(blocks) > _MAX_SECTIONS and len(heights) == 1
    return is_regular and not all(_is_grid(block.split("\n")) for block in blocks)


def _kind_of_block(block: str) -> str:
    lines = block.split("\n")
    if _is_grid(lines):
        return "map" if set(block) & set(".#") else "grid"
    return _form(lines[0])


def _form(line: str) -> str:
    """Return the line's punctuation, with `0` for numbers, `a` for words, and no repeats."""
    form = re.sub("[A-Za-z]+", "a", _NUMBER.sub("0", line[:200]))
    return "".join(dict.fromkeys(form))


def _block(lines: list[str]) -> _Structure:
    if len(lines) == 1:
        return _lone_line(lines[0])
    if _is_grid(lines):
        return _grid(lines)
    if _is_record(lines) or _is_drawing(lines):
        return "\n".join(lines)
    if _has_heading(lines):
        body = _grid(lines[1:]) if _is_grid(lines[1:]) else _lines(lines[1:])
        return _Series([lines[0], body], "\n", _Members(2, fewest=2))
    return _lines(lines)


def _is_record(lines: list[str]) -> bool:
    """Return whether each line is a different field, as `Time: 7` and `Distance: 9` are."""
    if len(lines) == 2 and lines[0].isdigit() and "," in lines[1]:  # a setting, and a list
        return True
    labels = {_NUMBER.sub("", line.partition(":")[0]).strip() for line in lines if ":" in line}
    return len(labels) == len(lines) <= _MAX_FIELDS


def _is_drawing(lines: list[str]) -> bool:
    """Return whether spaces lay it out, as with stacks of crates, and it is no table of numbers."""
    return any(line.startswith("   ") and not _are_numbers(line.split()) for line in lines)


def _has_heading(lines: list[str]) -> bool:
    first, rest = lines[0], lines[1:]
    if first.endswith((":", "---")):
        return bool(rest) and not any(line.endswith(first[-1]) for line in rest)
    # A heading may also be a count or a setting, above lines that are all of another form.
    forms = {_form(line) for line in rest}
    is_other = len(forms) == 1 and set(_form(first)) != set(*forms)
    return is_other and len(rest) > _MAX_FIELDS and not first.isalpha()


def _is_grid(lines: list[str]) -> bool:
    cells = "".join(lines)
    if len(lines) < 2 or len({len(line) for line in lines}) > 1 or set(cells) & set(" ,\t"):
        return False
    columns = [set(column) for column in zip(*lines, strict=True)]
    varying = {cell for column in columns if len(column) > 1 for cell in column}
    # A sign with a column to itself, as in `47|53`, separates fields.
    has_separator = any(len(c) == 1 and not c <= varying | set(".#") for c in columns)
    are_fields = has_separator and len(columns) <= _WIDEST_FIELDS
    are_numbers = cells.isdigit() and len(columns) <= _WIDEST_NUMBER
    return len(columns) > 1 and not are_fields and not are_numbers


def _grid(lines: list[str]) -> _Grid:
    height, width = len(lines), len(lines[0])
    rows, columns = set(), set()
    if min(height, width) > 2 and all(line[0] == line[-1] == "#" for line in lines):
        rows, columns = {0, height - 1}, {0, width - 1}
    fewest = 3 if rows else 1  # Walls need something between them.
    cells = "".join(lines)
    for marker in _MARKERS:
        if cells.count(marker) == 1:
            row, column = divmod(cells.index(marker), width)
            rows.add(row)
            columns.add(column)
    return _Grid(lines, _Members(height, rows, fewest), _Members(width, columns, fewest))


def _lines(lines: list[str]) -> _Series:
    if labels := _numbered_labels(lines):
        lines = [line.removeprefix(label) for line, label in zip(lines, labels, strict=True)]
    return _Series(_varying_lists(lines), "\n", _Members(len(lines)), labels)


def _numbered_labels(lines: list[str]) -> list[str]:
    """Return the labels `Game 1:`, `Game 2:` and so on, if the lines have them.

    They must stay in sequence, because one solution reads them and another counts the lines.
    """
    labels = [label for line in lines if (label := _NUMBERED.match(line))]
    numbers = [int(label[1]) for label in labels]
    is_running = numbers in (list(range(len(lines))), list(range(1, len(lines) + 1)))
    return [label[0] for label in labels] if is_running else []


def _varying_lists(lines: list[str]) -> Sequence[_Structure]:
    """Return the lines as lists if they differ in length. None is cut below the shortest."""
    for separator in (", ", ",", " "):
        lists = [_split(line, separator) for line in lines]
        counts = {len(items) for _, items in lists}
        if len(counts) > 2 and all(_are_numbers(items) for _, items in lists):
            return [_list(label, items, separator, min(counts)) for label, items in lists]
    lengths = {len(line) for line in lines}
    is_text = all(map(str.isalnum, lines)) and not _are_numbers(lines)
    if is_text and len(lengths) >= _LENGTHS_OF_FREE_TEXT:
        return [_list("", line, "", min(lengths)) for line in lines]
    return lines


def _lone_line(line: str) -> _Structure:
    for separator in (", ", ",", " "):
        label, items = _split(line, separator)
        if len(items) < _SHORTEST_LIST or not all(items):
            continue
        if label and len(items) % 2 == 0 and _are_numbers(items):
            # They may be pairs, such as a start and a length.
            pairs = zip(items[::2], items[1::2], strict=True)
            return _list(label, [separator.join(pair) for pair in pairs], separator)
        if separator != " " or _are_numbers(items):
            return _list(label, items, separator)
    if len(line) >= _SHORTEST_STRING and not set(line) & set(" ,"):
        return _list("", line, "")
    return line


def _split(line: str, separator: str) -> tuple[str, list[str]]:
    """Return the line's label, such as `seeds: `, and its items."""
    label = match[0] if (match := _LABEL.match(line)) else ""
    return label, line.removeprefix(label).split(separator)


def _are_numbers(items: Sequence[str]) -> bool:
    return all(map(_NUMBER.fullmatch, items))


def _list(label: str, items: Sequence[str], separator: str, fewest: int = 1) -> _Series:
    return _Series(items, separator, _Members(len(items), fewest=fewest), [label])
