"""An input is never offered to git, and a wrong file in its place is named."""

import shutil
import subprocess

import pytest

from aoc.core import files

SETTINGS = (
    '[tool.aoc]\nsolutions = "{year}/{day} [a]/main.py"\ninputs = "{year}/{day} [a]/in.txt"\n'
)
SCRIPT = "print('Part 1:', sum(map(int, open('in.txt').read().split())))"
INPUT, OURS = "2024/5 [a]/in.txt", "inputs/2024/day05.txt"
pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def git(folder, *words):
    settings = ["user.name=a", "user.email=a", "protocol.file.allow=always", "core.quotepath=off"]
    command = ["git", *(f for each in settings for f in ("-c", each)), *map(str, words)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def commit(folder):
    for words in (["init"], ["add", "-A"], ["commit", "--allow-empty", "-m", "."]):
        git(folder, *words)


def offered(folder):
    """The files that `git add -A` would add or change, but for answers and examples."""
    names = git(folder, "ls-files", "--others", "--modified", "--exclude-standard").splitlines()
    return [name for name in names if not name.endswith(".toml")]


@pytest.fixture
def adopted(user, site):
    (user.root / "days").rmdir()
    user.write("pyproject.toml", SETTINGS)
    user.write("2024/5 [a]/main.py", SCRIPT)
    commit(user.root)
    return user


@pytest.mark.parametrize("command", ["new", "fetch", "run", "submit", "learn"])
def test_no_command_offers_a_fetched_input_at_any_moment(adopted, monkeypatch, command):
    seen, link = [], files.os.link
    monkeypatch.setattr(files.os, "link", lambda *a: (seen.extend(offered(adopted.root)), link(*a)))
    ran = adopted.aoc(command, "2024/5")
    assert adopted.read(INPUT) == "10\n20\n30\n"
    assert [name for name in seen + offered(adopted.root) if "in.txt" in name] == []
    assert git(adopted.root, "diff", "--name-only") == ""
    assert ran.text.count("`git add -f`") == 1


def test_the_advice_comes_once_and_works(adopted):
    assert adopted.aoc("fetch", "2024/5", "2024/6").text.count("`git add -f`") == 1
    git(adopted.root, "add", "-f", f":(literal){INPUT}")
    assert INPUT in git(adopted.root, "ls-files")


def test_a_tracked_input_stays_tracked_and_its_backup_is_ignored(adopted):
    adopted.write(INPUT, "1")
    commit(adopted.root)
    adopted.aoc("fetch", "2024/5", "--refresh")
    assert adopted.read(f"{INPUT}.1.bak") == "1"
    assert offered(adopted.root) == [INPUT]


def test_a_list_of_what_to_commit_does_not_take_the_input(adopted):
    adopted.write(".gitignore", "*\n!*/\n!*.txt\n!*.py\n!.gitignore")
    commit(adopted.root)
    adopted.aoc("fetch", "2024/5")
    assert adopted.read(INPUT)
    assert offered(adopted.root) == []


def test_it_is_ignored_in_a_worktree_and_with_no_git_on_the_path(adopted):
    git(adopted.root, "worktree", "add", tree := adopted.home / "tree")
    adopted.cwd, adopted.env["PATH"] = tree, ""
    adopted.aoc("fetch", "2024/5")
    assert (tree / INPUT).exists()
    assert offered(tree) == []


def test_a_nested_repository_of_solutions_is_not_a_private_one(adopted):
    commit(adopted.root / "2024")
    adopted.aoc("fetch", "2024/5")
    assert adopted.read(INPUT)
    assert offered(adopted.root / "2024") == []


def test_a_folder_that_is_no_longer_a_submodule_takes_its_input(adopted):
    adopted.write(".gitmodules", '[submodule "a"]\n\tpath = 2024\n')
    assert adopted.aoc("fetch", "2024/5").code == 0


def test_an_inputs_folder_with_another_gitignore_is_no_way_out(user, site):
    user.day()
    user.write("inputs/.gitignore", "*.pyc")
    commit(user.root)
    user.aoc("run", 5)
    assert user.read(OURS)
    assert offered(user.root) == []


def test_an_owner_who_empties_our_gitignore_commits_inputs(user, site):
    user.day()
    user.write("inputs/.gitignore", "")
    commit(user.root)
    user.aoc("run", 5)
    assert offered(user.root) == [OURS]


@pytest.fixture
def with_submodule(user, site):
    user.day()
    user.write(user.home / "private/README", "")
    for folder in (user.home / "private", user.root):
        commit(folder)
    git(user.root, "submodule", "add", user.home / "private", "inputs")
    commit(user.root)
    return user


def test_a_submodule_is_left_to_commit_its_inputs(with_submodule):
    with_submodule.aoc("run", 5)
    assert offered(with_submodule.root / "inputs") == ["2024/day05.txt"]


@pytest.mark.parametrize("command", ["new", "fetch", "run", "submit"])
def test_a_submodule_that_is_not_checked_out_stays_empty(with_submodule, command):
    root = with_submodule.root
    git(root, "submodule", "deinit", "inputs")
    assert "git submodule update --init" in with_submodule.aoc(command, "2024/5").text
    assert list((root / "inputs").iterdir()) == []


def test_what_git_crypt_covers_is_left_to_be_committed(user, site):
    user.day()
    user.write(".gitattributes", "inputs/**/*.txt filter=git-crypt diff=git-crypt")
    commit(user.root)
    assert "Unlock git-crypt" in user.aoc("submit", 5).text
    assert offered(user.root) == [OURS]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"{\rtf1\ansi\cocoartf2761 20 30}", "rich text (RTF)"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:1\nsize 6\n", "Git LFS pointer"),
    ],
)
@pytest.mark.parametrize("flags", [["--record"], ["--input", OURS], ["--input", "-"]])
def test_a_file_that_only_stands_for_the_input_is_refused(user, text, cause, flags):
    user.day("def part1(text): return len(text)", "", text)
    ran = user.aoc("run", 5, "--json", *flags, stdin=text.encode())
    assert ran.code == 2
    assert cause in ran.text
    assert ran.rows("answer") == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("10\n20\n30", "its spaces or empty lines differ"),
        (" 10\n2", "its end is missing"),
        ("4\n5", "it is that of 2024 day 6"),
        ("1", "as it was downloaded."),
    ],
)
def test_a_run_says_when_the_input_is_not_the_download(user, site, text, words):
    site.story(2024, 5).input, site.story(2024, 6).input = " 10\n20\n30\n", "4\n5\n"
    user.day()
    user.aoc("fetch", "2024/5", "2024/6")
    assert "downloaded" not in user.aoc("run", 5).text
    (user.root / OURS).write_text(text)
    ran = user.aoc("run", 5, "--record")
    assert words in ran.text
    assert "`aoc fetch 2024/5 --refresh` restores it" in ran.text
    assert "no new answer to record" in ran.text


@pytest.mark.parametrize("name", ["day05.txt.txt", "day05.rtf", "day5.txt", "day05 (1).txt"])
@pytest.mark.parametrize("command", [["run", 5], ["run", "--all"], ["repl", 5], ["bench", 5]])
def test_a_near_miss_of_the_inputs_name_is_named(user, name, command):
    user.day(examples="")
    user.write(f"inputs/2024/{name}", "20 30")
    assert f"inputs/2024/{name} is not read" in user.aoc(*command).text


def test_other_files_of_the_day_are_no_near_misses(user):
    user.day()
    for name in ("day05.toml", "day05_joe.txt", "day15.txt", "day05.txt.1.bak"):
        user.write(f"inputs/2024/{name}", "")
    assert "is not read" not in user.aoc("run", 5).text
