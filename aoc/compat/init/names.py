"""Reading the year and the day from paths, and the pattern that each path follows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

_YEAR = r"20(?:1[5-9]|[2-4]\d)"
_NUMBER = re.compile(r"(?<!\d)\d\d?(?!\d)")
_DAY_MARK = re.compile(r"(?:day|dec|december|tag|jour|dia|dag|(?<![a-z])d)[ _.-]*$", re.I)
_OTHER_MARK = re.compile(r"(?:part|python|(?<![a-z])(?:py|pt|v)|version|week)[ _.-]*$", re.I)
_YEAR_MARK = re.compile(r"(?:aoc|advent|code|year|(?<![a-z])y)[ _'-]*$", re.I)
_PART_AFTER_DAY = re.compile(r"[ _.-]*(?:(?:part|pt|p)[ _-]?(?:[12ab]|one|two)|[12ab])$", re.I)
_ONES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = ("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen")
_WORDS = (*_ONES, *_TEENS, "eighteen", "nineteen", "twenty", *(f"twenty{w}" for w in _ONES[:5]))
_DAY_IN_WORDS = re.compile(r"day[ _-]?((?:twenty[ _-]?)?[a-z]*)", re.I)
LAST_DAY = 25


class DayPath(NamedTuple):
    """A path that names a day."""

    name: str
    year: int | None
    day: int
    template: str
    """The path with fields for its year and day, and `*` for the slug of a day's folder."""
    says_day: bool
    """Whether the number is plainly a day's, as in `day4` or `04/`, and not as in `md5`."""


class _NumberedPath(NamedTuple):
    name: str
    year: int | None
    text: str
    """The path with its year as a field."""
    numbers: list[re.Match[str]]
    """The numbers in `text`, from the day's on."""


def locate(names: Iterable[str]) -> dict[str, DayPath]:
    """Return the paths that name a day, by name. Where one is ambiguous, the others settle it."""
    usable = [name for name in names if not re.search(r"[{}*\\]", name)]
    short_years = _folders_of_short_years(usable)
    is_dated = _are_dates(usable)
    located, paths = {}, []
    for name in usable:
        year, text = _with_year_field(name, short_years)
        if numbers := _numbers_from_day(text, is_dated):
            paths.append(_NumberedPath(name, year, text, numbers))
        elif day := _day_in_words(text):
            located[name] = DayPath(name, year, day, text, says_day=True)
    paths = _with_slugs(paths)
    conventions = _NamingConventions(paths)
    for path in paths:
        first = path.numbers[0]
        before, after = path.text[: first.start()], path.text[first.end() :]
        is_alone = re.search(r"(?:^|/|\}[_-]?)$", before) and not re.match(r"[a-z]{2}", after)
        says_day = bool(_DAY_MARK.search(before) or is_alone)
        template = conventions.template(path)
        located[path.name] = DayPath(path.name, path.year, int(first[0]), template, says_day)
    return located


def year_in(text: str) -> int | None:
    """Return the year that a title or a folder's name gives, if it gives just one."""
    years = {int(year) for year in re.findall(rf"(?<!\d){_YEAR}(?!\d)", text)}
    short = re.findall(r"(?:aoc|advent|code)[ _'-]*(1[5-9]|[23]\d)(?!\d)", text, re.I)
    years |= {2000 + int(year) for year in short}
    return years.pop() if len(years) == 1 else None


class _NamingConventions:
    """The paths' votes on each position of a number: whether it is the day, and is padded."""

    def __init__(self, paths: list[_NumberedPath]) -> None:
        self._padded: dict[tuple[int | None, str], Counter[bool]] = defaultdict(Counter)
        self._is_day: dict[str, Counter[bool]] = defaultdict(Counter)
        self._not_always_day: set[str] = set()
        for path in paths:
            day = int(path.numbers[0][0])
            for number in path.numbers:
                if int(number[0]) != day:
                    self._not_always_day.add(_position(number))
                if day > 2:  # 1 and 2 may be parts
                    self._is_day[_position(number)][int(number[0]) == day] += 1
                if int(number[0]) == day < 10:
                    for year in {path.year, None}:
                        self._padded[year, _position(number)][len(number[0]) == 2] += 1

    def template(self, path: _NumberedPath) -> str:
        text = path.text
        for number in reversed(path.numbers):
            if number is path.numbers[0] or self._repeats_day(number, path.numbers[0]):
                field = "{day:02}" if self._is_padded(number, path.year) else "{day}"
                text = text[: number.start()] + field + text[number.end() :]
        return text

    def _repeats_day(self, number: re.Match[str], first: re.Match[str]) -> bool:
        before = number.string[: number.start()]
        if int(number[0]) != int(first[0]) or _OTHER_MARK.search(before):
            return False
        if votes := self._is_day[_position(number)]:
            return votes[True] >= votes[False]
        if _position(number) in self._not_always_day:
            return False
        word, first_word = (each.string[: each.start()].split("/")[-1] for each in (number, first))
        is_marked = _DAY_MARK.search(word) or word.endswith("input") or word == first_word
        return len(number[0]) == 2 or bool(is_marked)

    def _is_padded(self, number: re.Match[str], year: int | None) -> bool:
        if int(number[0]) < 10:
            return len(number[0]) == 2
        votes = self._padded[year, _position(number)] or self._padded[None, _position(number)]
        return votes[True] >= votes[False]


def _position(number: re.Match[str]) -> str:
    return re.sub(r"\d+", "#", number.string[: number.start()])


def _with_year_field(name: str, short_years: set[str]) -> tuple[int | None, str]:
    if found := re.search(rf"(?<!\d)({_YEAR})(?:\d\d)?(?!\d)", name):
        text = re.sub(rf"(?<!\d){found[1]}(?=(?:\d\d)?(?!\d))", "{year}", name)
        return int(found[1]), text
    numbers = list(_NUMBER.finditer(name))
    if len(numbers) > 1 and int(numbers[0][0]) >= 15:
        before, after = name[: numbers[0].start()], name[numbers[0].end() :]
        is_marked = _YEAR_MARK.search(before) and _DAY_MARK.search(name[: numbers[1].start()])
        if (is_marked and numbers[0][0] != numbers[1][0]) or before in short_years:
            return 2000 + int(numbers[0][0]), before + "{yy}" + after
    return None, name


def _folders_of_short_years(names: list[str]) -> set[str]:
    """Return the path prefixes that a two-digit year follows: no number is below 15 there."""
    firsts: dict[str, set[int]] = defaultdict(set)
    seconds: dict[str, set[int]] = defaultdict(set)
    for name in names:
        numbers = list(_NUMBER.finditer(name))
        if numbers and not _DAY_MARK.search(before := name[: numbers[0].start()]):
            firsts[before].add(int(numbers[0][0]))
            seconds[before].update(int(n[0]) for n in numbers[1:2] if n[0] != numbers[0][0])
    return {
        before
        for before, numbers in firsts.items()
        if min(numbers) >= 15 and (max(seconds[before], default=0) > 2 or _YEAR_MARK.search(before))
    }


def _are_dates(names: list[str]) -> bool:
    """Return whether `12-04` means 4 December: only 12 ever comes before such a dash."""
    return set(re.findall(r"(?<!\d)(\d\d)[_.-]\d\d(?!\d)", "\n".join(names))) == {"12"}


def _numbers_from_day(text: str, is_dated: bool) -> list[re.Match[str]]:
    date = re.search(r"(?<!\d)12[_.-](?=\d\d(?!\d))", text) if is_dated else None
    is_month = date and not _DAY_MARK.search(text[: date.start()])
    numbers = list(_NUMBER.finditer(text, date.end() if date and is_month else 0))
    in_range = (number for number in numbers if 1 <= int(number[0]) <= LAST_DAY)
    possible = [number for number in in_range if not _OTHER_MARK.search(text[: number.start()])]
    marked = [number for number in possible if _DAY_MARK.search(text[: number.start()])]
    if not possible or (not marked and _day_in_words(text)):
        return []
    day = int((marked or possible)[0][0])
    return numbers[numbers.index(next(each for each in possible if int(each[0]) == day)) :]


def _day_in_words(text: str) -> int | None:
    words = [re.sub(r"[ _-]", "", word.lower()) for word in _DAY_IN_WORDS.findall(text)]
    return next((_WORDS.index(word) + 1 for word in words if word in _WORDS), None)


def _with_slugs(paths: list[_NumberedPath]) -> list[_NumberedPath]:
    """Put `*` for the words after the number in a day's folder, unless other days share them."""
    days_by_words: dict[str, set[int]] = defaultdict(set)
    for path in paths:
        days_by_words[_words_after_day(path)].add(int(path.numbers[0][0]))
    changed = []
    for path in paths:
        words, end = _words_after_day(path), path.numbers[0].end()
        is_slug = re.search(r"[^\W\d_]{2}", words) and not _PART_AFTER_DAY.match(words)
        if is_slug and len(days_by_words[words]) <= 2 and "{" not in words:
            joint = words[: len(words) - len(words.lstrip(" _.:-"))]
            text = f"{path.text[:end]}{joint}*{path.text[end + len(words) :]}"
            numbers = list(_NUMBER.finditer(text, path.numbers[0].start()))
            path = path._replace(text=text, numbers=numbers)
        changed.append(path)
    return changed


def _words_after_day(path: _NumberedPath) -> str:
    words, slash, _ = path.text[path.numbers[0].end() :].partition("/")
    return words if slash else ""
