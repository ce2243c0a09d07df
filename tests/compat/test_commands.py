"""Solutions that the settings `build` and `run` describe: C, and the owner's own runner."""

import shutil
import sys

import pytest

from support.processes import wait_until_gone

needs_c = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
C_SETTINGS = """
    [tool.aoc.languages.c]
    build = ["cc", "{file}", "-o", "{exe}"]
    run = ["{exe}", "{input}"]
"""
C = r"""
    #include <stdio.h>
    int main(int count, char **words) {
        FILE *in = %s;
        long sum = 0, product = 1, n;
        while (fscanf(in, "%%ld", &n) == 1) { sum += n; product *= n; }
        printf("Part 1: %%ld\nPart 2: %%ld\n", sum, product);
    }
"""
BY_ARGUMENT = C % 'fopen(words[1], "r")'


@pytest.fixture
def in_c(user):
    """Writes a version in C beside the day's Python."""
    user.day(text="20\n30\n")
    user.write("pyproject.toml", C_SETTINGS)
    return lambda code=BY_ARGUMENT: user.write("days/y2024/day05.c", code)


@pytest.fixture
def own_runner(user):
    """Writes the main.py of a repository whose days are run as `python main.py DAY PART`."""
    (user.root / "days").rmdir()
    user.write("2024/day05.py", "")
    user.write("in/5.txt", "20\n30\n")
    user.write(".aoc/examples/2024/day05.toml", '[[example]]\ninput = "3 4"\npart1 = 7\npart2 = 12')
    settings = """
        [tool.aoc]
        solutions = "{year}/day{day:02}.py"
        inputs = "in/{day}.txt"
        folder = "."
        run = ["{python}", "main.py", "{day}", "{part}"]
    """
    user.write("pyproject.toml", settings)
    return lambda code: user.write("main.py", code)


def run_c(user, *flags):
    return user.aoc("run", 5, "--variant", "c", "--json", *flags)


@needs_c
@pytest.mark.parametrize(
    "opens", ['fopen(words[1], "r")', "stdin", 'fopen("../../inputs/2024/day05.txt", "r")']
)
def test_each_text_reaches_the_program(user, in_c, opens):
    in_c(C % opens)
    ran = run_c(user)
    assert (ran.code, ran.rows("answer")) == (0, ["9", "24", "50", "600"])
    assert set(ran.rows("timed", "python")) == {("command", None)}
    assert user.read("inputs/2024/day05.txt") == "20\n30\n"


@needs_c
def test_a_build_leaves_nothing_in_the_workspace(user, in_c):
    in_c()
    before = sorted(user.root.rglob("*"))
    assert run_c(user, "--examples").code == 0
    assert sorted(user.root.rglob("*")) == before


@needs_c
def test_a_header_that_only_the_compiler_knows_of_is_never_stale(user, site, in_c, monkeypatch):
    monkeypatch.setattr("aoc.engine.results._SLOW_NS", 0)  # so that its answer could be reused
    user.write("days/y2024/day05.toml", "")
    user.write("inputs/2024/day05.txt", "10\n20\n30\n")
    user.env["CPATH"] = str(user.write("../include/start.h", "#define START 1000").parent)
    in_c("#include <start.h>\n" + BY_ARGUMENT.replace("sum = 0", "sum = START"))
    assert run_c(user, "-p1").rows("answer") == ["1060"]
    user.write("../include/start.h", "#define START 0")
    user.aoc("submit", 5, "--variant", "c")
    assert site.guesses == [(1, "60")]


def test_a_command_builds_once_into_the_same_place_and_with_the_network(user, own_runner):
    own_runner("print(sum(map(int, open(0).read().split())))")
    note = "import os, sys; print(sys.argv[1], os.environ['https_proxy'], file=open('log', 'a'))"
    user.write("build.py", note)
    settings = user.read("pyproject.toml") + 'build = ["{python}", "build.py", "{exe}"]'
    user.write("pyproject.toml", settings)
    for _ in range(2):
        assert user.aoc("run", 5, "-p1", "--json").rows("answer") == ["7", "50"]
    first, second = user.read("log").splitlines()
    assert first == second
    assert first.endswith(user.site.url)


@needs_c
def test_a_failed_build_shows_its_words_once_and_never_the_old_answer(user, in_c):
    in_c()
    text = user.aoc("run", 5, "--variant", "c").text
    assert "Built days/y2024/day05.c in" in text
    assert "includes its start-up" in text
    in_c("int main() { return missing_name; }")
    ran = user.aoc("run", 5, "--variant", "c")
    assert (ran.code, ran.text.count("could not be built"), "600" in ran.text) == (1, 1, False)
    assert "missing_name" in ran.text


@needs_c
def test_an_input_that_is_compiled_in_is_no_other_texts_answer(user, in_c):
    in_c(C % 'fmemopen("20\\n30\\n", 6, "r")')
    user.write("other.txt", "1 2")
    user.write("inputs/2024/day05.toml", "part1 = 50\npart2 = 600")
    assert run_c(user, "--examples").rows("answer") == []
    assert run_c(user, "--input", "other.txt", "--no-examples").rows("answer") == [None, None]


def test_with_nothing_to_compare_with_another_texts_answer_is_in_doubt(user, own_runner):
    own_runner("print(50)")
    user.write(".aoc/inputs/2024/day05_joe.txt", "1 2")
    ran = user.aoc("run", 5, "-p1", "--no-examples", "--input", "joe", "--record")
    assert "In doubt: nothing shows that it read this text" in ran.text
    assert "input joe, part 1 was not recorded" in ran.text


def test_a_command_that_is_stuck_on_the_example_gives_the_input_no_answer(user, own_runner):
    own_runner("print(7)")
    assert user.aoc("run", 5, "-p1", "--json").rows("answer") == ["7", None]


@needs_c
def test_bench_races_it_and_shrink_compares_with_it(user, in_c):
    in_c()
    user.write("inputs/2024/day05.toml", "part1 = 50\npart2 = 600")
    rows = user.aoc("bench", 5, "--budget", 0.01, "--json").json["results"]
    assert {row["variant"]: row["python"] is None for row in rows} == {None: False, "c": True}
    assert "8 passed" in user.pytest().text
    in_c(BY_ARGUMENT.replace("sum += n;", "sum += n == 7 ? 0 : n;"))
    user.write("inputs/2024/day05.txt", "20\n7\n30\n")
    user.aoc("shrink", 5, "--part", 1, "--against", "c")
    assert user.read("inputs/2024/day05_shrunk.txt").strip() == "7"


@needs_c
def test_alone_it_is_the_main_solution_and_can_be_sent(user, site, in_c):
    in_c()
    for name in ("days/y2024/day05.py", "inputs/2024/day05.txt"):
        (user.root / name).unlink()
    assert user.aoc("submit", 5).code == 0


@needs_c
def test_watch_builds_again_on_a_save(user, in_c, terminal):
    in_c()
    watch = terminal("watch", 5, "--variant", "c", skips_sleep=False)
    watch.wait_for("600")
    in_c(BY_ARGUMENT.replace("product = 1", "product = 7"))
    watch.wait_for("168")


def test_a_missing_compiler_is_named(user, in_c):
    in_c()
    user.write("pyproject.toml", C_SETTINGS.replace('"cc"', '"no-such-cc"'))
    assert "`no-such-cc` was not found" in user.aoc("run", 5, "--variant", "c").text


@pytest.mark.parametrize("arguments", [("run", "--profile"), ("run", "--pdb"), ("repl",)])
def test_what_needs_python_says_so(user, in_c, arguments):
    in_c()
    ran = user.aoc(*arguments, 5, "--variant", "c")
    assert (ran.code, "is run by a command" in ran.text) == (2, True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('run = "cc day.c && ./a.out"', "has a wrong `run`"),
        ("run = []", "has a wrong `run`"),
        ('run = ["{exec}"]', "unknown field `{exec}`"),
        ('build = ["cc"]', "has a `build` but no `run`"),
        ('build = ["cc", "{input}"]', "has `{input}` in `build`"),
    ],
)
def test_a_mistaken_command_is_explained(user, line, words):
    user.day()
    user.write("pyproject.toml", f"[tool.aoc.languages.c]\n{line}")
    ran = user.aoc("run", 5)
    assert (ran.code, words in ran.text) == (2, True)


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_the_owners_runner_runs_once_for_each_part(user, own_runner, no_fork):
    user.env["AOC_NO_FORK"] = no_fork
    own_runner("""
        import math, sys
        numbers = [int(n) for n in open(f"in/{sys.argv[1]}.txt").read().split()]
        print((sum if sys.argv[2] == "1" else math.prod)(numbers))
    """)
    assert user.aoc("run", 5, "--json").rows("answer") == ["7", "12", "50", "600"]


def test_no_shell_reads_a_command(user, own_runner):
    own_runner("import sys\nsys.stdin.read()\nprint('Part 1:', len(sys.argv[3]))")
    words = '"{part}", "$HOME * > out"]'
    user.write("pyproject.toml", user.read("pyproject.toml").replace('"{part}"]', words))
    assert user.aoc("run", 5, "--part", 1, "--no-examples", "--json").rows("answer") == ["13"]


def test_a_failure_shows_its_last_words_and_no_answer(user, own_runner):
    own_runner("import sys\nsys.stdin.read()\nprint('Part 1: 5')\nsys.exit('it broke')")
    ran = user.aoc("run", 5, "--part", 1, "--no-examples", "--json")
    assert ran.rows("answer") == [None]
    assert ran.rows("error")[0].endswith("ended with exit code 1.\nit broke")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a quick start of two Pythons")
def test_a_time_limit_ends_the_program_and_its_children(user, own_runner):
    own_runner("""
        import subprocess, sys
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        open("pid", "w").write(str(child.pid))
        child.wait()
    """)
    ran = user.aoc("run", 5, "--part", 1, "--no-examples", "--timeout", 1.5, "--json")
    assert ran.rows("status") == ["timeout"]
    wait_until_gone(user.read("pid"))


def test_init_points_to_the_recipes(user):
    user.write("2024/day05.rs", "fn main() {}")
    assert "docs/languages.md" in user.aoc("init").text
    user.write("2024/day06.py", "print(1)")
    ran = user.aoc("init")
    assert (ran.code, "docs/languages.md" in ran.text) == (0, True)


@needs_c
@pytest.mark.skipif(sys.platform == "win32", reason="the program's name has no suffix")
def test_days_that_share_a_product_each_run_their_own(user, in_c):
    in_c()
    user.write("days/y2024/day06.c", BY_ARGUMENT.replace("sum = 0", "sum = 1"))
    user.write("inputs/2024/day06.txt", "20\n30\n")
    user.write("pyproject.toml", C_SETTINGS.replace("{exe}", "./main"))
    flags = "--no-examples", "--part", 1, "--json"
    paths = [f"days/y2024/day0{day}.c" for day in (5, 6, 5)]
    assert [user.aoc("run", path, *flags).rows("answer")[0] for path in paths] == ["50", "51", "50"]


@needs_c
@pytest.mark.parametrize("name", ["start.inc", "../../build/start.h", "../../../start.def"])
def test_an_include_is_followed_under_any_name_and_watched(user, in_c, terminal, name):
    user.write("days/y2024/first.tbl", f'#include "{name}"')
    user.write(f"days/y2024/{name}", "#define START 1000")
    in_c('#include "first.tbl"\n' + BY_ARGUMENT.replace("sum = 0", "sum = START"))
    watch = terminal("watch", 5, "--variant", "c", "--no-examples")
    watch.wait_for("1050")
    user.write(f"days/y2024/{name}", "#define START 2000")
    watch.wait_for("2050")


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs a privilege")
def test_a_copy_has_the_packages_of_node(user, own_runner):
    user.write("node_modules/tools/offset", "1")
    own_runner("print(len(open(0).read()) + int(open('node_modules/tools/offset').read()))")
    assert user.aoc("run", 5, "--part", 1, "--json").rows("answer") == ["5", "7"]
    assert user.read("node_modules/tools/offset") == "1"


def test_on_its_own_input_a_command_runs_once_and_in_place(user, own_runner):
    user.write("dist/offset", "2")
    own_runner("""
        print("Part 1:", int(open("dist/offset").read()) + len(open("in/5.txt").read()))
        open("runs", "a").write(".")
    """)
    assert user.aoc("run", 5, "-p1", "--no-examples", "--json").rows("answer") == ["8"]
    assert user.read("runs") == "."
