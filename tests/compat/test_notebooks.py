"""Jupyter notebooks as solutions, run with no Jupyter."""

import json
import sys
import tomllib

import pytest

SETTINGS = '[tool.aoc]\nsolutions = "{year}/day{day:02}.ipynb"\ninputs = "{year}/input{day}.txt"\n'
READ = "numbers = [int(n) for n in open('input5.txt').read().split()]"
BY_HEADING = [READ, "numbers", "sum(numbers)", ("## Part 2",), "import math\nmath.prod(numbers)"]


def notebook(*cells, language="python"):
    """A notebook's bytes. A tuple is a Markdown cell. Every stored output is wrong on purpose.

    A cell that ends in `# tag: NAME` has that tag.
    """
    stale = [{"output_type": "stream", "name": "stdout", "text": ["Part 1: 999\n"]}]
    listed = [
        {"cell_type": "markdown", "metadata": {}, "source": list(cell)}
        if isinstance(cell, tuple)
        else {
            "cell_type": "code",
            "metadata": {"tags": cell.split("# tag: ")[1:]},
            "outputs": stale,
            "source": cell.splitlines(keepends=True),
        }
        for cell in cells
    ]
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": listed, "metadata": metadata, "nbformat": 4}).encode()


@pytest.fixture
def write(user):
    (user.root / "days").rmdir()
    user.write("pyproject.toml", SETTINGS)
    user.write("2024/input5.txt", "20 30\n")
    return lambda *cells: user.write("2024/day05.ipynb", notebook(*cells))


def add_example(user):
    user.write(".aoc/examples/2024/day05.toml", '[[example]]\ninput = "3 4"\npart1 = 7\npart2 = 12')


def answers(user):
    return user.aoc("run", 5, "--json").rows("answer")


@pytest.mark.parametrize(
    "cells",
    [
        BY_HEADING,
        [READ, "sum(numbers)", "# Part two\nnumbers[0] * numbers[1]"],
        [f"{READ}\nprint(sum(numbers))\n# Part 2\nnumbers[0] * numbers[1]"],
        [READ, "print('Part 2:', 600)", ("## Part 2",), "print('Part 1:', sum(numbers))", "1"],
        [("# Part 1", "\n# Part 2"), *BY_HEADING],
        [READ, "sum(numbers)", "7;", ("--- Part Two ---",), "_ * 12"],
        ["%matplotlib inline\n!pip install x", READ, "%%time\nsum(numbers)", "%time 20 * 30"],
        [READ, "from IPython.display import display\ndisplay(sum(numbers))", "display(600)"],
        [READ, "note = '''\n%not a magic\n'''\nsum(numbers)", "len(note) * 0 + 600"],
        [READ, "sample = [3, 4]", "sum(numbers)", "sum(sample)", "# Part 2\n600", "max(sample)"],
        ["n = 1", "# helpers for part 2\nimport os  # part 2", *BY_HEADING],
        [*BY_HEADING[:4], "# part 1 answer: 50\n600", ("Part 1 was easy",)],
        [
            READ,
            "f = lambda test: 50\nf(test=False)",
            "# Part 2\n600",
            "test = [1]\nsum(\n  test\n)",
        ],
        [READ, "test = [1]\nprint(50)\nassert test", "# Part 2\n600"],
        [READ, "print('Part 1:', 7)", "%timeit -n1 -r 1 print('Part 1:', 50)", "# Part 2\n600"],
        [*BY_HEADING, "%%capture\nprint('Part 2: 7')", "%%timeit -n 1\nnumbers = 7\nnumbers"],
        ["# \ud83d\nfrom __future__ import annotations", "def f(x: Later): ...", *BY_HEADING],
        ["from IPython.display import HTML, Markdown", f"  {READ}\n  50", "Markdown('600')"],
    ],
)
def test_the_answers_are_read_from_the_cells(user, write, cells):
    write(*cells)
    assert answers(user) == ["50", "600"]


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_examples_reach_it_and_no_file_changes(user, write, no_fork):
    user.env["AOC_NO_FORK"] = no_fork
    path = write(*BY_HEADING)
    before = path.read_bytes()
    add_example(user)
    ran = user.aoc("run", 5, "--json")
    assert (ran.code, ran.rows("answer")) == (0, ["7", "12", "50", "600"])
    assert set(ran.rows("timed")) == {"notebook"}
    assert (path.read_bytes(), user.read("2024/input5.txt")) == (before, "20 30\n")


def test_a_value_is_shown_by_str_and_not_by_repr(user, write):
    number = "class N(int):\n    __repr__ = lambda s: 'np.int64(5)'\n    __str__ = int.__repr__"
    write(number, READ, "N(sum(numbers))", "N(600)")
    assert answers(user) == ["50", "600"]


def test_a_list_of_rows_is_read_as_a_drawing(user, write):
    rows = ["#..#.###.", "#..#.#..#", "####.#..#", "#..#.###.", "#..#.#...", "#..#.#..."]
    write(READ, "sum(numbers)", f"# Part 2\n{rows}")
    assert answers(user) == ["50", "HP"]


def test_a_traceback_names_the_cell_and_nothing_after_it_is_believed(user, write):
    write(READ, "sum(numbers)", ("## Part 2",), "x = 1\ny = x / 0", "600")
    ran = user.aoc("run", 5, "--json")
    assert (ran.code, ran.rows("answer")) == (1, ["50", None])
    assert "cell 4, line 2" in ran.rows("error")[1]
    assert "y = x / 0" in ran.rows("error")[1]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("x = (", "SyntaxError"),
        ("x\0", "null"),
        ("n = %pwd", "`%pwd` needs IPython"),
        ("%cd ..", "`%cd` needs IPython"),
    ],
)
def test_a_cell_that_is_not_python_is_named(user, write, cell, words):
    write(READ, cell)
    text = user.aoc("run", 5).text
    assert "cell 2, line 1" in text
    assert words in text


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "it is empty"),
        (b"print(1)", "it is not JSON"),
        (b"[]", "it has no list of cells"),
        (notebook("1", language="julia"), "is a notebook in julia"),
    ],
    ids=["empty", "python", "json", "julia"],
)
def test_a_file_that_is_no_notebook_gets_a_clear_error(user, write, content, words):
    write().write_bytes(content)
    ran = user.aoc("run", 5)
    assert (ran.code, words in ran.text, "Traceback" in ran.text) == (1, True, False)


def test_a_plot_opens_no_window(user, write):
    fake = user.write("../site-packages/matplotlib.py", "def use(b):\n    globals()['backend'] = b")
    user.env["PYTHONPATH"] = str(fake.parent.resolve())
    write(READ, "import matplotlib\nmatplotlib.use('qt')", "print('Part 1:', matplotlib.backend)")
    assert answers(user)[0] == "agg"


def test_run_brings_in_another_notebook(user, write):
    user.write("2024/tools.ipynb", notebook("total = sum", "print('Part 1: 99')"))
    write("%run tools.ipynb", READ, "total(numbers)", "600")
    assert answers(user) == ["50", "600"]


def test_a_lone_notebook_runs_on_a_given_input(user):
    user.leave_workspace()
    (user.cwd / "n.ipynb").write_bytes(notebook(*BY_HEADING))
    (user.cwd / "in.txt").write_text("5 6")
    assert user.aoc("run", "n.ipynb", "--input", "in.txt", "--json").rows("answer") == ["11", "30"]


def test_init_finds_notebooks_and_passes_over_checkpoints(user):
    for day in (1, 2, 3):
        user.write(f"2024/day{day}/input.txt", "20 30\n")
        content = notebook(*BY_HEADING).replace(b"input5", b"input")
        for name in ("solve", "solve-checkpoint", ".ipynb_checkpoints/solve-checkpoint"):
            user.write(f"2024/day{day}/{name}.ipynb", content)
    user.write("2024/day4/julia.ipynb", notebook("println(1)", language="julia"))
    found = user.aoc("init", "--json").json
    assert found["settings"]["solutions"] == "{year}/day{day}/solve.ipynb"
    assert [day["kind"] for day in found["days"]] == ["notebook"] * 3
    assert {reason: len(names) for reason, names in found["passed_over"].items()} == {
        "checkpoints": 3,
        "other languages": 1,
    }
    assert user.aoc("run", "--all", "--json").rows("answer") == ["50", "600"] * 3


def test_learn_names_cells_so_that_new_cells_do_no_harm(user, write):
    cells = [READ, "len(numbers)", "sum(numbers)", "numbers[0] * numbers[1]", "max(numbers)"]
    write(*cells)
    assert answers(user) == [None, None]
    user.write(".aoc/answers/2024/day05.toml", "part1 = 50\npart2 = 600")
    assert user.aoc("learn").code == 0
    learnt = tomllib.loads(user.read("pyproject.toml"))["tool"]["aoc"]["days"]["2024/5"]
    assert (learnt["cell1"], learnt["cell2"]) == ("sum(numbers)", "numbers[0] * numbers[1]")
    write("import math", *cells)
    add_example(user)
    assert answers(user) == ["7", "12", "50", "600"]
    write(READ, "sum(numbers)")
    assert "No cell is `numbers[0] * numbers[1]`" in user.aoc("run", 5).text


def test_a_rule_keeps_no_word_that_was_computed(user, write):
    letters = "letters = ''.join(chr(45 + numbers[0] + i) for i in range(6))"
    write(READ, letters, "for n in range(3, 7):\n    print(letters[:n])")
    user.write(".aoc/answers/2024/day05.toml", 'part1 = "ABCDEF"')
    user.aoc("learn")
    user.write("2024/input5.txt", "21 30\n")
    assert answers(user)[0] == "BCDEFG"


def test_only_a_sure_answer_is_sent(user, site, write):
    (user.root / "2024/input5.txt").unlink()
    write(READ, "len(numbers)", "sum(numbers)", ("## Part 2",), "1")
    assert user.aoc("submit", 5).code != 0
    write(READ, "print('Part 1:', sum(numbers))")
    assert "60 is right" in user.aoc("submit", 5).text


def test_the_other_commands_take_a_notebook(user, write):
    write(*BY_HEADING)
    add_example(user)
    user.write(".aoc/answers/2024/day05.toml", "part1 = 50\npart2 = 600")
    assert "that of all its cells" in user.aoc("bench", 5, "--budget", 0.01).text
    assert user.aoc("run", 5, "--profile").code == 0
    assert user.aoc("status").code == 0
    assert "4 passed" in user.pytest().text


def test_new_writes_a_notebook_that_reads_the_input(user, write):
    write(*BY_HEADING)
    user.write("2024/input6.txt", "1")
    assert user.aoc("new", "2024/6").code == 0
    assert "open('input6.txt')" in user.read("2024/day06.ipynb")
    assert user.aoc("run", 6, "--json").rows("status") == ["unsolved"] * 2


def test_an_answer_above_a_failed_cell_is_shown_but_not_sent_as_part_2(user, site, write):
    (user.root / "2024/input5.txt").unlink()
    write(READ, "print('Part 1:', sum(numbers))", "print('Part 2:', 17)", "1 / 0")
    assert user.aoc("submit", 5).code == 0
    assert user.aoc("run", 5).text.count("ZeroDivisionError") == 1
    assert "the run failed after it printed 17" in user.aoc("submit", 5).text
    assert site.guesses == [(1, "60")]


@pytest.mark.parametrize("check", ["", "assert numbers"])
def test_a_label_that_follows_a_sample_is_not_sent(user, site, write, check):
    (user.root / "2024/input5.txt").unlink()
    user.write("2024/sample.txt", "3 4")
    write(READ, "text = open('sample.txt').read()", check, "print('Part 1:', len(text))")
    assert "after opening a sample" in user.aoc("submit", 5).text
    assert site.guesses == []


HELPER = "k = 50\ndef f(): return k\nseen = 7 if 'numbers' in globals() else 50"
needs_sh = pytest.mark.skipif(sys.platform == "win32", reason="needs sh")


@pytest.mark.parametrize(
    "cells",
    [
        ["x = 50", "x = 7  # tag: skip-execution"],
        ["x = 50\n1 / 0\n# Part 2\nx = 7  # tag: raises-exception"],
        ["x = 50", "def (:  # tag: raises-exception"],
        ["%run helper.py", "x = seen"],
        ["%run -i helper.py", "x = seen + 43"],
        ["%run pickling.py"],
        ["%run helper", "k = 7\nx = f()"],
        ["get_ipython().run_line_magic('matplotlib', 'inline')", "x = 50"],
        ["from IPython import get_ipython\nget_ipython().run_cell_magic('time', '', 'x = 50')"],
        ["import asyncio\nt = asyncio.create_task(asyncio.sleep(0, 50))", "x = await t"],
        *(
            pytest.param(cells, marks=needs_sh)
            for cells in (
                ["!sort input5.txt > old.txt", "x = sum(map(int, open('old.txt').read().split()))"],
                ["n = 50\n!echo {n} \\\n > old.txt", "x = open('old.txt').read()"],
                ["def f(n):\n    !echo $n > old.txt\nf(50)", "x = open('old.txt').read()"],
                ["!pip install x && echo 50 > old.txt", "x = open('old.txt').read()"],
                ["%cat input5.txt > old.txt", "x = len(open('old.txt').read()) + 44"],
                ["x = !echo 5; echo 0 >&2", "x = ''.join(x)"],
                ["[x] = !awk '{print $1 + $2}' input5.txt"],
            )
        ),
    ],
)
def test_it_gives_what_jupyter_gives(user, write, cells):
    user.write("2024/helper.py", HELPER)
    user.write("2024/old.txt", "7")
    user.write("2024/pickling.py", "import pickle\nclass A: pass\npickle.dumps(A())\nx = 50")
    write(READ, *cells, "print('Part 1:', x)")
    assert answers(user)[0] == "50"


@needs_sh
@pytest.mark.parametrize(
    "line",
    [
        "!curl -s localhost:9 > input5.txt",
        "!echo no network > ./input5.txt",
        "!sh get.sh",
        "!rm input5.txt; wget localhost:9",
        "!head input5.txt",
    ],
)
def test_a_line_that_gets_or_looks_at_the_input_changes_nothing(user, write, line):
    user.write("2024/get.sh", "false > input5.txt")
    write(line, *BY_HEADING)
    assert answers(user) == ["50", "600"]
    assert user.read("2024/input5.txt") == "20 30\n"


@needs_sh
def test_after_a_shell_line_has_failed_the_answer_is_in_doubt(user, write):
    write(READ, "!false", "print('Part 1:', sum(numbers))")
    assert "`!false` failed" in user.aoc("run", 5, "--json").rows("doubt")[0]


@pytest.mark.parametrize(
    ("cell", "feature"),
    [
        ("get_ipython().kernel", "get_ipython().kernel"),
        ("get_ipython().run_line_magic('cd', '..')", "%cd"),
        ("%run -m json  # tag: raises-exception", "%run -m json"),
    ],
)
def test_what_needs_ipython_is_named_as_unsupported(user, write, cell, feature):
    write(cell, *BY_HEADING)
    text = user.aoc("run", 5).text
    assert f"uses `{feature}" in text
    assert "which needs IPython" in text
