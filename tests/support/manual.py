"""The workspaces in which the manual's console examples are run, by the page's name."""

import shutil

import cards
import pytest

from support.pythons import bare_environment
from support.user import REPOSITORY, SOLUTION

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
IN_C = r"""
    #include <stdio.h>
    int main(void) {
        long sum = 0, product = 1, n;
        while (scanf("%ld", &n) == 1) { sum += n; product *= n; }
        printf("Part 1: %ld\nPart 2: %ld\n", sum, product);
    }
"""
READ = "numbers = [int(n) for n in open('input.txt')]\n"
SCRIPTS = [
    "print('Part 1:', sum(numbers))\nprint('Part 2:', max(numbers))",
    "print('Checked', len(numbers), 'games, and the ids add up to', sum(numbers))\n"
    "print('Power', max(numbers), 'with', len(numbers), 'colours')",
    "print(max(numbers))",
]


def day_4(user):
    shutil.copytree(REPOSITORY / "days", user.root / "days", dirs_exist_ok=True)


def performance(user):
    day_4(user)
    (user.root / "days/y2023/day04_rounds.py").unlink()
    user.write("inputs/2023/day04.txt", cards.generate())


def simulations(user):
    page = (REPOSITORY / "docs/simulations.md").read_text(encoding="utf-8")
    user.day(page.partition("```python\n")[2].partition("```")[0])


def environments(user):
    day_4(user)
    bare_environment(user.root / ".venv")


def existing(user):
    (user.root / "days").rmdir()
    for day, script in enumerate(SCRIPTS, start=1):
        user.write(f"2023/0{day}/main.py", READ + script)
        user.write(f"2023/0{day}/input.txt", "1200\n3400\n5600\n")
        user.write(f".aoc/answers/2023/day0{day}.toml", "part1 = 10200\npart2 = 5600")


def languages(user):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    user.day(text="20\n30\n")
    user.write("days/y2024/day05.c", IN_C)
    recipes = (REPOSITORY / "docs/languages.md").read_text(encoding="utf-8")
    user.write("pyproject.toml", recipes[recipes.index("[tool.aoc.languages.c]") :].split("```")[0])


def debugging(user):
    text = "\n".join(map(str, [*range(100, 400), 250]))
    user.day(SOLUTION.replace("sum(weights)", "sum(set(weights))"), text=text)
    user.write("theirs.py", "print('Part 1:', sum(map(int, open(0))))")


def progress(user):
    user.log_in().site.user.times[2025, 2] = ["00:12:05", "00:14:30"]
    user.day(name="2025/day02")
    for moment, flags in (("10:00", ["--answer", 70]), ("12:00", []), ("14:25", [])):
        user.clock.set(f"2025-12-02T05:{moment}")
        user.aoc("submit", 2, *flags)
    user.clock.set("2025-12-13T05:00:00")


WORKSPACES = {
    "README": day_4,
    "architecture": lambda user: user.leave_workspace(),
    "commands": lambda user: None,
    "days": lambda user: user.log_in(),
    "debugging": debugging,
    "environments": environments,
    "existing": existing,
    "formats": lambda user: user.day(text="20\n30\n"),
    "languages": languages,
    "performance": performance,
    "progress": progress,
    "simulations": simulations,
    "submitting": lambda user: user.log_in().day(),
}
