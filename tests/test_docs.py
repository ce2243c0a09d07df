"""The manual keeps up with the commands."""

import re

import pytest

from aoc.cli import COMMANDS
from support.user import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_the_manual(user, command):
    sections = (REPOSITORY / "docs/commands.md").read_text(encoding="utf-8").split("\n## ")
    text = "".join(s for s in sections if s.startswith((f"aoc {command}\n", "Choosing days")))
    flags = set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", user.aoc(command, "-h").out, re.M))
    assert {flag for flag in flags if flag not in text} == {"--help"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = (page.parent / name if name else page).read_text(encoding="utf-8")
        headings = re.findall(r"^#+ (.*)", target, re.M)
        assert anchor in ["", *(heading.lower().replace(" ", "-") for heading in headings)]


def test_the_files_that_the_architecture_names_exist():
    text = (REPOSITORY / "docs/architecture.md").read_text(encoding="utf-8")
    names = set(re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", text)) - {"days/", "aoc/commands/NAME.py"}
    missing = [n for n in names if not any((REPOSITORY / top / n).exists() for top in ("", "aoc"))]
    assert len(names) > 30
    assert missing == []
