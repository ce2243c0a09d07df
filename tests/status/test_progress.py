"""`aoc status --readme`, and the markers that it shares with `aoc bench --readme`."""

import re
import shutil
from xml.etree import ElementTree

import pytest

from support.user import SOLUTION

START, END = "<!-- aoc-progress:start -->", "<!-- aoc-progress:end -->"
PICTURE = ".aoc/progress/2024.svg"


def published(user):
    paths = [user.root / "README.md", *sorted(user.root.glob(".aoc/progress/*"))]
    return {path.name: path.read_bytes() for path in paths}


@pytest.fixture
def history(user, site):
    """Two years, of which one has a title, times and a benchmark that only this machine knows."""
    site.story(2024, 5).input, site.story(2024, 5).answers = "777001\n2\n", ("777003", "1554002")
    site.user.stars = {(2024, 5): 2, (2025, 1): 1}
    site.user.times = {(2024, 5): ["00:01:05", "01:00:00"]}
    user.day()
    user.day(name="2024/day05_fast")
    user.aoc("fetch", "2024/5")
    user.aoc("bench", "2024/5", "--budget", 0, "--save", "now")
    assert user.aoc("status", "2024-2025", "--refresh", "--readme").code == 0


def test_it_has_the_stars_links_and_times_but_no_secret(user, history):
    text = user.read("README.md")
    assert text.index("3 stars") < text.index("### 2025") < text.index("### 2024")
    assert (
        "| 5 | [Parcel Scale](https://adventofcode.com/2024/day/5) | ⭐⭐ | "
        "[day05.py](days/y2024/day05.py) · [fast](days/y2024/day05_fast.py) | 00:01:05 | 01:00:00 |"
    ) in text
    assert "Parcel Scale" in set(ElementTree.fromstring(user.read(PICTURE)).itertext())
    for secret in (b"777001", b"777003", b"1554002", b"reindeer"):
        assert secret not in b"".join(published(user).values())


def test_a_second_run_and_a_bare_clone_change_nothing(user, history):
    before = published(user)
    assert "is up to date" in user.aoc("status", "--readme").text
    for folder in (user.aocd, user.root / "inputs", user.root / ".aoc/baselines"):
        shutil.rmtree(folder)
    del user.env["AOC_SESSION"]
    assert (user.aoc("status", "--readme").code, published(user)) == (0, before)
    user.day(name="2024/day06")
    user.aoc("status", "--readme")
    assert "day06.py" in user.read("README.md")
    assert "01:00:00" in user.read("README.md")


@pytest.mark.parametrize("content", [None, "<svg/>", "cut"])
def test_a_missing_or_damaged_picture_stops_it(user, history, content):
    old, path = user.read("README.md"), user.root / PICTURE
    if content is None:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:400] if content == "cut" else content.encode())
    assert (user.aoc("status", "--readme").code, user.read("README.md")) == (2, old)


def test_a_title_stays_text(user):
    title = f"<b>]]> & | </metadata> {END}"
    user.write("days/y2024/day05.py", f'"""Day 5: {title}"""')
    user.aoc("status", "--readme")
    first = published(user)
    assert r"[\<b\>\]\]\> \& \| " in user.read("README.md")
    assert ElementTree.fromstring(user.read(PICTURE)).find(".//{*}b") is None
    user.write("days/y2024/day05.py", SOLUTION)
    assert (user.aoc("status", "--readme").code, published(user)) == (0, first)


@pytest.mark.parametrize("name", ["progress", "bench"])
@pytest.mark.parametrize(
    "quoted",
    [
        "Between `{0}` and `{1}` it writes.\n",
        "So: `` {0} then {1} ``\n",
        "```md\n{0}\nwords\n{1}\n```\n",
        "- ~~~\n  {0}\n  words\n  {1}\n  ~~~\n",
        "<details>\n```\n{0}\nwords\n{1}\n```\n</details>\n",
        "Like this:\n\n    {0}\n    {1}\n",
    ],
)
def test_quoted_markers_are_not_ours(user, name, quoted):
    user.day()
    mine = quoted.format(f"<!-- aoc-{name}:start -->", f"<!-- aoc-{name}:end -->")
    user.write("README.md", mine.encode())
    command = ["status"] if name == "progress" else ["bench", "--budget", 0]
    for _ in range(2):
        assert user.aoc(*command, "--readme").code == 0
    assert user.read("README.md").startswith(mine)
    assert user.read("README.md").count("(days/y2024/day05.py)") == 1


@pytest.mark.parametrize(
    "text", ["```\nnever closed\n", f"{START}\n<!-- AOC TILES BEGIN -->\n{END}", END + START]
)
def test_a_readme_in_which_words_could_be_lost_is_refused(user, text):
    user.day()
    user.write("README.md", text)
    assert (user.aoc("status", "--readme").code, user.read("README.md")) == (2, text)


def test_both_commands_leave_other_blocks_alone(user):
    user.day()
    theirs = "<!--- advent_readme_stars table --->\n| 1 |\n<!--- advent_readme_stars table --->\n"
    user.write("README.md", theirs)
    user.aoc("status", "--readme")
    with_progress = user.read("README.md")
    user.aoc("bench", "--budget", 0, "--readme")
    whole = user.read("README.md")
    user.aoc("status", "--readme")
    assert with_progress.startswith(theirs)
    assert whole.startswith(with_progress)
    assert user.read("README.md") == whole


def test_answers_that_follow_a_title_are_not_published(user):
    user.write("days/y2024/day05.py", '"""Day 5: Scales - part 1 = 777003"""')
    assert user.aoc("status", "--readme").code == 0
    assert b"777003" not in b"".join(published(user).values())


def test_a_column_of_nothing_but_late_stars_is_left_out(user, site):
    site.user.stars, site.user.times = {(2024, 5): 2}, {(2024, 5): ["00:01:05", ">24h"]}
    user.aoc("status", 2024, "--refresh", "--readme")
    assert "Part 1 solved" in user.read("README.md")
    assert "Part 2 solved" not in user.read("README.md")


@pytest.mark.parametrize("name", [".github/README.md", "docs/readme.md"])
def test_it_writes_to_the_readme_that_github_shows(user, name):
    user.day(text="1 2")
    user.write(name, "# Mine\n")
    user.aoc("status", "--readme")
    user.aoc("bench", "--budget", 0, "--readme")
    assert not (user.root / "README.md").exists()
    links = re.findall(r"\]\((\.[^)]*)\)", user.read(name))
    assert {"../days/y2024/day05.py", f"../{PICTURE}", "../aoc-bench.svg"} == set(links)


def test_a_readme_that_is_no_markdown_is_not_displaced(user):
    user.day()
    user.write("README.rst", "Mine")
    assert "README.rst, which is not Markdown" in user.aoc("status", "--readme").text
    assert not (user.root / "README.md").exists()


def test_for_github_pages_the_pictures_move_out_of_the_dot_folder(user, history):
    before = user.read(PICTURE)
    shutil.rmtree(user.env["AOCD_DIR"])
    user.write("_config.yml", "theme: minima")
    assert user.aoc("status", "--readme").code == 0
    assert user.read("aoc-progress/2024.svg") == before
    assert "(aoc-progress/2024.svg)" in user.read("README.md")
    assert list(user.root.glob(".aoc/progress/*")) == []
