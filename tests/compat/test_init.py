"""`aoc init` on invented repositories. None of their code is run here."""

import os
import tomllib

import pytest

from aoc.compat.init import files
from aoc.compat.init.files import has_solutions

SCRIPT = "print(len(open('input.txt').read()))\n"
BOTH = "text = open('input.txt').read()\nprint('Part 1:', text)\nprint('Part 2:', text)\n"
HELPER = "def double(n):\n    return 2 * n\n"
DAYS = (1, 2, 3, 12)


@pytest.fixture
def owner(user):
    (user.root / "days").rmdir()
    return user


def lay_out(owner, *patterns, year=2022, code=SCRIPT, days=DAYS):
    slugs = {1: "lamps", 2: "odd_socks", 3: "tinsel", 12: "sleigh_2"}
    for pattern in patterns:
        for day in days:
            name = pattern.format(year=year, yy=year % 100, day=day, slug=slugs.get(day))
            owner.write(name, code if name.endswith(".py") else "1\n2\n")


def settings(owner):
    return tomllib.loads(owner.read("pyproject.toml"))["tool"]["aoc"]


def files_of(ran):
    days = ran.json["days"]
    return {(d["year"], d["day"]): (d["part1_file"], d["part2_file"]) for d in days}


@pytest.mark.parametrize(
    "pattern",
    [
        "{year}/day{day:02}.py",
        "{year}/{day}.py",
        "aoc{year}/Day {day}/main.py",
        "src/y{year}/d{day:02}/aoc{year}{day:02}.py",
        "aoc{yy}/day_{day:02}/day_{day:02}.py",
        "{yy}/{day:02}.py",
        "{year}-12-{day:02}/go.py",
        "{year}/{day:02}-{slug}/solve.py",
        "{year}/day{day}_{slug}.py",
        "{year}/day{day:02}/{slug}.py",
        "{year}/day{day:02}/__init__.py",
    ],
)
def test_a_file_for_each_day(owner, pattern):
    lay_out(owner, pattern)
    assert len(files_of(owner.aoc("init", "--json"))) == len(DAYS)
    assert settings(owner)["solutions"] == pattern.replace("{slug}", "*")
    assert "days" not in settings(owner)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("day{day}/part1.py", "day{day}/part2.py"),
        ("day{day}/1.py", "day{day}/2.py"),
        ("day{day}/day{day}-1.py", "day{day}/day{day}-2.py"),
        ("day{day}/part_one.py", "day{day}/part_two.py"),
        ("day{day}/part1/main.py", "day{day}/part2/main.py"),
        ("day{day}/solve.py", "day{day}/solve2.py"),
        ("day{day}/{slug}_part1.py", "day{day}/{slug}_part2.py"),
        ("Day{day:02}A.py", "Day{day:02}B.py"),
        ("{day}a.py", "{day}b.py"),
        ("d{day:02}p1.py", "d{day:02}p2.py"),
    ],
)
def test_a_file_for_each_part(owner, first, second):
    lay_out(owner, first, second)
    found = files_of(owner.aoc("init", "--year", "2022", "--json"))
    assert found[2022, 2] == tuple(p.format(day=2, slug="odd_socks") for p in (first, second))
    assert len(found) == len(DAYS)
    assert "days" not in settings(owner)


def test_years_with_different_conventions_and_all_that_is_no_solution(owner):
    for year in (2022, 2023):
        lay_out(owner, "{year}/day{day:02}.py", "{year}/in/{day}.txt", year=year, code=BOTH)
    lay_out(owner, "{year}/in/{day}_sample.txt", "{year}/day{day:02}_test.py", "{year}/{day}.rs")
    lay_out(owner, "old/{year}/{day}/a.py", "old/{year}/{day}/b.py", year=2019)
    lay_out(owner, "env/lib/{year}/day{day}.py", year=2020)
    owner.write("env/pyvenv.cfg", "")
    owner.write("2022/day03_fast.py", "import lamps\n" + BOTH)
    owner.write("2022/day12.py", "import lamps\n" + BOTH)
    owner.write("2022/md5.py", HELPER)
    owner.write("shared/lamps.py", HELPER)
    ran = owner.aoc("init", "--json")
    assert {year for year, _ in files_of(ran)} == {2019, 2022, 2023}
    assert files_of(ran)[2019, 3] == ("old/2019/3/a.py", "old/2019/3/b.py")
    assert [day["variants"] for day in ran.json["days"] if day["variants"]] == [["fast"]]
    assert (settings(owner)["inputs"], settings(owner)["import_path"]) == (
        "{year}/in/{day}.txt",
        "shared",
    )
    assert ran.json["passed_over"]["virtual environments"] == ["env/"]
    assert ran.json["passed_over"]["helpers and other code"] == ["2022/md5.py", "shared/lamps.py"]


def test_an_input_that_is_not_committed_is_where_the_source_opens_it(owner):
    for day in DAYS:
        owner.write(f"2022/src/day{day}.py", f"print(open('../data/{day:02}.txt').read())")
    owner.write("2022/src/day3_picture.txt", "#")
    owner.aoc("init")
    assert settings(owner)["inputs"] == "{year}/data/{day:02}.txt"


def test_freely_named_parts_are_inferred_only_with_a_word_of_warning(owner):
    for name, lines in {"1/lamps": 1, "1/dimmer": 5, "2/socks": 5, "2/pairs": 5}.items():
        owner.write(f"2022/{name}.py", SCRIPT * lines)
    ran = owner.aoc("init", "--json")
    assert files_of(ran)[2022, 1] == ("2022/1/lamps.py", "2022/1/dimmer.py")
    assert "# guessed" in owner.read("pyproject.toml")
    assert "Nothing says which file is which part in 2022/2" in ran.text


def test_the_year_comes_from_the_folder_or_the_flag(owner):
    lay_out(owner, "day{day}.py", "aoc-2021/day{day}.py")
    owner.cwd = owner.root / "aoc-2021"
    assert "The year 2021 is taken from the folder's name" in owner.aoc("init", "--dry-run").text
    owner.cwd = owner.cwd.rename(owner.home / "lamps")
    ran = owner.aoc("init")
    assert (ran.code, "aoc init --year" in ran.text) == (2, True)
    assert owner.aoc("init", "--year", "1999").code == 2
    assert not (owner.cwd / "pyproject.toml").exists()
    assert owner.aoc("init", "--year", "2020", "--json").json["settings"]["year"] == 2020


@pytest.mark.parametrize(
    "before",
    [
        '# mine\r\n[project]\r\nname = "lamps"  # short\r\n',
        '[tool.aoc]\npython = "pypy3"  # quick\n\n[tool.ruff]\nline-length = 79',
    ],
)
def test_the_rest_of_the_file_stays(owner, before):
    lay_out(owner, "{year}/day{day}.py")
    path = owner.write("pyproject.toml", before.encode())
    assert "Would add" in owner.aoc("init", "--dry-run").text
    assert path.read_bytes() == before.encode()
    assert owner.aoc("init").code == 0
    after = path.read_bytes().decode()
    assert all(line in after for line in before.splitlines(keepends=True))
    assert settings(owner)["solutions"] == "{year}/day{day}.py"


def test_running_again_keeps_corrections_and_adds_what_is_new(owner):
    lay_out(owner, "{year}/day{day}.py", "{year}/day{day}.txt")
    owner.aoc("init")
    corrected = owner.read("pyproject.toml").replace("day{day}.txt", "mine/{day}.txt")
    corrected += (
        'ignore = "2022/day12.py"  # broken\n[tool.aoc.days."2022/3"]\nkind = "functions"\n'
    )
    owner.write("pyproject.toml", corrected)
    assert "Nothing to add" in owner.aoc("init").text
    assert owner.read("pyproject.toml") == corrected
    lay_out(owner, "{year}/{day:02}/go.py", year=2023)
    owner.write("2022/four/day4.py", SCRIPT)
    owner.cwd = owner.root / "2022"
    assert len(files_of(owner.aoc("init", "--json"))) == 8
    assert set(corrected.splitlines()) <= set(owner.read("pyproject.toml").splitlines())


@pytest.mark.parametrize("second", ["day3_part2.py", "day3b.py"])
def test_running_again_adds_a_new_file_for_part_2(owner, second):
    lay_out(owner, "{year}/day{day}.py")
    owner.aoc("init")
    before = files_of(owner.aoc("init", "--json"))
    owner.write(f"2022/{second}", SCRIPT)
    after = files_of(owner.aoc("init", "--json"))
    assert after == before | {(2022, 3): ("2022/day3.py", f"2022/{second}")}
    assert "Nothing to add" in owner.aoc("init").text


def test_an_example_that_a_solution_was_left_on_is_not_its_input(owner):
    code = SCRIPT.replace("input.txt", "input2.txt")
    lay_out(owner, "{year}/{day}/go.py", "{year}/{day}/input2.txt", code=code)
    for day in DAYS:
        owner.write(f"2022/{day}/input.txt", "100\n" * 50)
    owner.aoc("init")
    assert settings(owner)["inputs"] == "{year}/{day}/input.txt"


def test_in_a_days_folder_it_points_to_the_top(owner):
    lay_out(owner, "day{day}/1.py", "day{day}/2.py")
    owner.cwd = owner.root / "day3"
    ran = owner.aoc("init", "--year", "2022")
    assert (ran.code, ran.text.endswith(owner.root.name)) == (2, True)


def test_folders_that_are_not_for_it(owner, monkeypatch):
    ran = owner.aoc("init", "--json")
    assert (ran.code, ran.json["written"], "aoc new" in ran.text) == (2, False, True)
    owner.day()
    assert "needs no settings" in owner.aoc("init").text
    assert not (owner.root / "pyproject.toml").exists()
    owner.leave_workspace()
    for number in range(4):
        (owner.cwd / str(number)).touch()
    monkeypatch.setattr(files, "_MAX_ENTRIES", 3)
    assert "holds over 3 files" in owner.aoc("init").text
    owner.env |= {"HOME": str(owner.cwd), "USERPROFILE": str(owner.cwd)}
    assert "is a home folder" in owner.aoc("init").text


@pytest.mark.parametrize(
    ("names", "folder", "expected"),
    [
        ("day4.py", ".", True),
        ("2022/04/main.py", ".", True),
        ("advent/p04.py", "advent", True),
        ("day4/main.py", "day4", True),
        (".git/HEAD src/day4.py notes/todo", "notes", True),
        ("notes/todo", ".", False),
        ("app/md5.py app/today.py app/migrations/0001_first.py lessons/ex1.py", ".", False),
        ("other/.git/HEAD other/day4.py", ".", False),
        ("env/pyvenv.cfg env/day4.py", ".", False),
    ],
)
def test_the_hint(owner, names, folder, expected):
    for name in names.split():
        owner.write(name, "")
    assert has_solutions(owner.root / folder) is expected


def test_each_of_a_days_many_files_is_looked_at_a_few_times(owner, monkeypatch):
    lay_out(owner, "{year}/day{day}/go.py", "{year}/day{day}/input.txt")
    for number in range(200):
        owner.write(f"2022/day3/frames/{number}.txt", "#")
    looks, getsize = [], os.path.getsize
    monkeypatch.setattr(os.path, "getsize", lambda path: looks.append(path) or getsize(path))
    owner.aoc("init")
    assert (settings(owner)["inputs"], len(looks) < 2000) == ("{year}/day{day}/input.txt", True)


def test_a_tie_between_inputs_falls_the_same_way_in_every_process(owner):
    lay_out(owner, "{year}/{day}.py", code="", days=[1, 2])
    owner.write("2022/3.py", "print(open('3a.txt').read(), open('3b.txt').read())")
    outputs = set()
    for seed in range(1, 5):
        owner.env["PYTHONHASHSEED"] = str(seed)
        outputs.add(owner.finish(owner.start("init", "--dry-run"), "").out)
    [output] = outputs
    assert "a.txt" in output
