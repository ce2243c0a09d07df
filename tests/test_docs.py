"""The manual keeps up with the commands."""

import os
import re
import shutil
import sys

import pytest

from aoc.cli import COMMANDS
from support.manual import PAGES
from support.user import REPOSITORY

RUSTUP_HOME = os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup"))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_the_manual(user, command):
    sections = (REPOSITORY / "docs/commands.md").read_text(encoding="utf-8").split("\n## ")
    text = "".join(s for s in sections if s.startswith((f"aoc {command}\n", "Choosing days")))
    flags = set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", user.aoc(command, "-h").out, re.M))
    assert {flag for flag in flags if flag not in text} == {"--help"}


@pytest.mark.parametrize("page", [*PAGES, REPOSITORY / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = (page.parent / name if name else page).read_text("utf-8", "replace")
        headings = re.findall(r"^#+ (.*)", target, re.M)
        assert anchor in ["", *(heading.lower().replace(" ", "-") for heading in headings)]


def test_the_files_that_the_architecture_names_exist():
    text = (REPOSITORY / "docs/architecture.md").read_text(encoding="utf-8")
    names = set(re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", text)) - {"days/", "aoc/commands/NAME.py"}
    missing = [n for n in names if not any((REPOSITORY / top / n).exists() for top in ("", "aoc"))]
    assert len(names) > 30
    assert missing == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_the_recipe_for_a_kind_of_solution_works(user):
    text = (REPOSITORY / "docs/architecture.md").read_text(encoding="utf-8")
    tool = user.home / "tool"
    shutil.copytree(REPOSITORY / "aoc", tool / "aoc")
    for name, code in re.findall(r"```python\n# (aoc/\S+)\n(.*?)```", text, re.S):
        (tool / name).write_text(code)
    kind, driver = re.findall(r"^\| `(?:KINDS|DRIVERS)` in .* \| `(.*)` \|$", text, re.M)
    kinds, drivers = tool / "aoc/registry/kinds.py", tool / "aoc/worker/bootstrap.py"
    kinds.write_text(kinds.read_text().replace("KINDS = (", f"KINDS = ({kind}, "))
    drivers.write_text(drivers.read_text().replace("DRIVERS = {", f"DRIVERS = {{{driver}, "))

    settings = 'solutions = "{year}/{day}_{part}.*"\ninputs = "{year}/{day}.txt"'
    user.write("pyproject.toml", f"[tool.aoc]\n{settings}\nanswer2 = '(\\d+) words'")
    user.write("2024/5_1.py", "print('Part 1:', len(open(0).read().split()))")
    user.write("2024/5_2.sh", 'echo "$(cat 5.txt 5.txt | wc -w) words in 2 files"')
    user.write("2024/5.txt", "a b c\n")
    user.write(".aoc/examples/2024/day05.toml", '[[example]]\ninput = "a"\npart1 = 1\npart2 = 2')
    user.env["PYTHONPATH"] = str(tool)
    ran = user.python("-m", "aoc", "run", 5, "--json")
    assert (ran.code, ran.rows("answer")) == (0, ["1", "2", "3", "6"])


@pytest.mark.parametrize(
    ("compiler", "suffix", "code"),
    [
        (
            "cc",
            "c",
            "#include <math.h>\n#include <stdio.h>\n"
            'int main() { int n; scanf("%d", &n); printf("Part 1: %.0f\\n", sqrt(n)); }',
        ),
        (
            "rustc",
            "rs",
            "fn main() { let n: u8 = std::io::read_to_string(std::io::stdin()).unwrap().len()"
            '.try_into().unwrap(); println!("Part 1: {}", n + 4); }',
        ),
    ],
)
def test_a_languages_recipe_builds_ordinary_code(user, compiler, suffix, code):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    user.env["RUSTUP_HOME"] = RUSTUP_HOME
    page = (REPOSITORY / "docs/languages.md").read_text(encoding="utf-8")
    user.write("pyproject.toml", page[page.index("[tool.aoc.languages.c]") :].split("```")[0])
    user.write(f"days/y2024/day05.{suffix}", code)
    user.write("inputs/2024/day05.txt", "49\n")
    assert user.aoc("run", 5, "-p1", "--json").rows("answer") == ["7"]
