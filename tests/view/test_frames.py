"""What `show` takes, and that a film gives back each frame as it was at the call."""

from collections import namedtuple
from dataclasses import dataclass
from enum import Enum

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

import aoc
from aoc.view import film as film_module
from aoc.view import taming
from aoc.view.film import Film
from aoc.view.recording import Recording
from aoc.view.taming import GridTamer
from aoc.worker.frames import recorder
from aoc.worker.frames.canvas import EMPTY
from aoc.worker.wire import EVERY_FRAME

Tile = Enum("Tile", {"WALL": "#", "FLOOR": "."})
Pair = namedtuple("Pair", "row column")


@dataclass(frozen=True)
class Point:
    x: int
    y: int


def camera(wanted=0):
    film = Film()
    return film, recorder.Recorder(EVERY_FRAME, wanted, film.add)


def frames(film):
    return ["/".join(film.lines(index)) for index in range(len(film))]


@pytest.mark.parametrize(
    "grid",
    [
        ["##.", "..#"],
        ("##.\r\n", "..#\r\n"),
        "\n##.\n..#\n",
        [b"##.", bytearray(b"..#")],
        [list("##."), tuple("..#")],
        map("".join, [list("##."), list("..#")]),
        [[True, True, False], [None, False, True]],
        [[Tile.WALL, Tile.WALL, Tile.FLOOR], [Tile.FLOOR, Tile.FLOOR, Tile.WALL]],
        numpy.array([list("##."), list("..#")]),
        numpy.array([[1, 1, 0], [0, 0, 1]]) == 1,
        list(numpy.array([[1, 1, 0], [0, 0, 1]]) == 1),
        {(-5, -1), (-5, 0), (-4, 1)},
        {Pair(0, 0), Pair(0, numpy.int64(1)), Pair(1.0, 2)},
        {0j, 1 + 0j, 2 + 1j},
        [(0, 0), (0, 1), (1, 2)],
        {namedtuple("P", "x y")(*each) for each in ((0, 0), (1, 0), (2, 1))},
        numpy.array([list("##."), list("..#")], "S1"),
        {Point(0, 0), Point(1, 0), Point(2, 1)},
        {(0, 0): "#", (0, 1): True, (1, 2): Tile.WALL},
        {(0, 0): 1, (0, 1): 1, (1, 2): 1}.keys(),
    ],
)
def test_each_form_of_a_grid(grid):
    film, recording = camera()
    recording.show(grid)
    assert frames(film) == ["##./..#"]


def test_a_complex_grid_may_begin_at_a_plain_zero():
    film, recording = camera()
    recording.show({0, 1, 2 + 1j})
    assert frames(film) == ["##./..#"]


def test_wide_cells_stand_in_columns_and_stay_text():
    film, recording = camera()
    recording.show([[1, 20], [-3, "\x1bc"]])
    assert frames(film) == [r"    1    20/   -3 \x1bc"]


@pytest.mark.parametrize("wrap", [lambda cell: [[cell]], lambda cell: {(0, 0): cell}])
def test_a_cell_that_is_changed_later_stays_as_it_was(wrap):
    film, recording = camera()
    grid = wrap(cell := [1])
    for _ in range(2):
        recording.show(grid)
        cell[0] += 1
    assert frames(film) == ["[1]", "[2]"]


def test_frames_line_up_by_their_coordinates():
    film, recording = camera()
    for points in ({(0, 0)}, {(-1, 1)}):
        recording.show(points, xy=True)
    assert frames(film) == [".#/..", "../#."]


@pytest.mark.parametrize(
    "grid",
    [
        5,
        None,
        [1, 2],
        {1.5},
        {3, 5},
        {0: "#.", 1: ".#"},
        {"ab"},
        {(1, 2, 3)},
        {(0.5, 1)},
        numpy.zeros((2, 2, 2)),
        [{1}],
    ],
)
def test_a_wrong_argument_says_what_show_takes(grid):
    with pytest.raises(TypeError, match="a 2-D array, a dict from points to cells"):
        camera()[1].show(grid)


@pytest.mark.parametrize("grid", [{(0, 0), (10**9, 10**9)}, ["x" * 2000] * 2000])
def test_a_frame_past_the_limits_is_left_out(grid):
    film, recording = camera()
    for each in (["a"], grid, ["b"]):
        recording.show(each)
    assert frames(film) == ["a", "b"]
    assert "was left out" in film.refusal


def test_a_thinned_frame_is_sent_as_it_was_when_no_other_follows(monkeypatch):
    monkeypatch.setattr(recorder, "MAX_FRAMES", 2)
    film, recording = camera()
    for n in range(3):
        recording.show([[cell := [n]]])
    cell.clear()
    for _ in range(2):
        recording.flush()
    assert frames(film) == ["[0]", "[1]", "[2]"]


def test_too_many_frames_are_thinned_but_for_the_wanted_and_the_last(monkeypatch):
    monkeypatch.setattr(recorder, "MAX_FRAMES", 100)
    film, recording = camera(wanted=4321)
    grid = [[0]]
    for grid[0][0] in range(1, 10_002):
        recording.show(grid)
    grid[0][0] = 0
    recording.finish()
    assert len(film) < 250
    assert frames(film)[film.index_of(4321)] == "4321"
    assert frames(film)[-1] == "10001"


cells = st.sampled_from([".", "#", " ", "é", "🙂", 7, 12, "\n"])
points = st.tuples(st.integers(-3, 3), st.integers(-3, 14))
grids = st.one_of(
    st.lists(st.lists(cells, max_size=14), max_size=3),
    st.lists(st.text(".#é", max_size=14), max_size=3),
    st.dictionaries(points, cells, max_size=5),
    st.sets(points, max_size=5),
)


def cells_of(grid):
    if isinstance(grid, list):
        grid = {(r, c): cell for r, row in enumerate(grid) for c, cell in enumerate(row)}
    grid = grid if isinstance(grid, dict) else dict.fromkeys(grid, "#")
    return {point: str(cell).replace("\n", r"\n") for point, cell in grid.items()}


@given(st.lists(grids, min_size=1, max_size=8), st.randoms(use_true_random=False))
def test_any_frame_comes_back_whole_in_any_order(shown, random):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(film_module, "_RUNS_BETWEEN_KEYS", 8)
        film, recording = camera()
        for grid in shown:
            recording.show(grid)
    for index in random.choices(range(len(shown)), k=12):
        rows = enumerate(film.canvas(index).rows(film.area), film.area.top)
        found = {(r, c): code for r, row in rows for c, code in enumerate(row, film.area.left)}
        texts = {point: film.text_of(code) for point, code in found.items() if code != EMPTY}
        assert texts == cells_of(shown[index])


def test_under_plain_python_it_prints(capsys):
    aoc.show({(0, 0), (1, 1)}, "two")
    assert capsys.readouterr().out == "two\n#.\n.#\n\n"


A, B = "#.o\n...\n##.\n", "...\n.o.\n##.\n"


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(
    ("output", "found"),
    [
        (f"Step 1\n{A}\nStep 2\n\n{B}Part 1: 5\n", [("Step 1", A), ("Step 2", B)]),
        (f"1\n{A}2\n{B}".replace("\n", "\r\n"), [("1", A), ("2", B)]),
        (A.replace("o", "\x1b[31mo\x1b[0m").rstrip(), [("", A)]),
        (f"\x1b[2J\x1b[Ht=1\n#\n##\n\x1b[H\x1b[2Jt=2\n{B}", [("t=1", "#\n##\n"), ("t=2", B)]),
        ("[[1 2]\n [3 4]\n [5 6]]\n", [("", "[[1 2]\n [3 4]\n [5 6]\n")]),
        (f"\x1bc{A}\n{B}", [("", A), ("", B)]),
        ("Part 1: 50\nPart 2: 60\nTime: 1 ms\nstep 1\nstep 2\nstep 3\n##\n##\n", []),
    ],
)
def test_printed_grids_are_frames(output, found, size):
    recording = Recording(EVERY_FRAME)
    for start in range(0, len(output), size):
        recording.printed(output[start : start + size])
    recording.end()
    film = recording.film
    texts = ["".join(f"{line}\n" for line in film.lines(index)) for index in range(len(film))]
    assert list(zip((frame.label for frame in film.frames), texts, strict=True)) == found


def tamed(output, width=80):
    tamer = GridTamer(width, rows=6)
    return "".join(map(tamer.add, output)) + tamer.flush()


def test_many_printed_grids_are_hidden_with_their_labels_and_nothing_else():
    steps = [f"Step {n}\n" + "#....\n" * 3 + "\n" for n in range(50)]
    steps[30] = steps[30].replace("Step 30", "collided")
    shown = tamed("".join(steps) + "found it\nPart 1: 5").removeprefix("".join(steps[:2]))
    assert shown.startswith("… More grids are hidden")
    assert shown.split("\n")[1:] == ["collided", "Step 31", "found it", "Part 1: 5"]


def test_grids_with_nothing_between_them_do_not_flood():
    assert tamed("#....\n" * 3000).count("\n") == 201


def test_after_a_prompt_grids_are_shown_again(monkeypatch):
    monkeypatch.setattr(taming, "_MAX_HOLD_SECONDS", -1)
    tamer, step = GridTamer(80, rows=3), "print(g)\n" + "#....\n" * 3 + "(Pdb) "
    assert [tamer.add(step) + tamer.overdue() for _ in range(4)] == [step] * 4


def test_a_wide_grid_is_cut_but_a_long_line_is_not():
    assert (
        tamed("#" * 30 + "\n" + ("." * 20 + "\n") * 3, 10) == "#" * 30 + "\n" + ".........…\n" * 3
    )


@pytest.mark.parametrize(
    "line", ["{n}", "{n} {m}", "({n}, {m})", "at {n}", "[{n}, {m}]", "{n:012}", "W{n:09x}"]
)
def test_debug_output_is_no_grid_to_hide(line):
    output = "".join(line.format(n=n, m=n % 13) + "\n" for n in range(2000))
    assert tamed(output) == output
