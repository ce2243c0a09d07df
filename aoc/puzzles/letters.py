"""Reading the letters in a drawing."""

_DARK_PIXELS = frozenset(". _-0·░⬛\xa0")
_LETTER_HEIGHT, _LETTER_WIDTH = 6, 5


def read_letters(art: str) -> str | None:
    rows = ["".join("." if c in _DARK_PIXELS else "#" for c in row) for row in art.split("\n")]
    lit = [number for number, row in enumerate(rows) if "#" in row]
    if len(lit) != _LETTER_HEIGHT or lit[-1] - lit[0] >= _LETTER_HEIGHT:
        return None

    from advent_of_code_ocr import convert_6

    rows = ["." + rows[number] for number in lit]
    left = min(row.index("#") for row in rows)
    right = max(row.rindex("#") for row in rows) + 1
    for start in (left, left - 1):  # the letter I begins with a dark column
        width = -((start - right) // _LETTER_WIDTH) * _LETTER_WIDTH
        try:
            return convert_6("\n".join(row[start:right].ljust(width, ".") for row in rows))
        except KeyError:
            continue
    return None
