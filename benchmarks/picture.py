"""The script that draws the README's picture from real output, on a generated input."""

import io
import re

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text
from scratch import REPOSITORY, scratch


def main() -> None:
    console = Console(file=io.StringIO(), record=True, width=72, force_terminal=True)
    with scratch() as place:
        place.add_day_4("day04_fast.py", "day04_rounds.py")
        place.accept_day_4()
        place.environment["FORCE_COLOR"] = "1"
        for arguments in (["run", "4"], ["bench", "4"]):
            console.print(Text(f"$ aoc {' '.join(arguments)}", "bold"))
            console.print(Text.from_ansi(place.time("aoc", *arguments)[1].rstrip() + "\n"))
    picture = console.export_svg(title="aoc", theme=MONOKAI, unique_id="aoc")
    # Without rich's web fonts, which a README may not load.
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.S)
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    (REPOSITORY / "docs/output.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()
