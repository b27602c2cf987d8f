import re
from dataclasses import replace
from itertools import pairwise, product

import pytest

from jeeves_tui.assistant import STEPS, Advice, Grid, Hint, Piece, Sighting, State, area_of
from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.assistant.questions.next_piece import next_piece
from jeeves_tui.session.events import Place
from jeeves_tui.session.rules import play
from jeeves_tui.wording import ordinal

GRID = Grid(10, 15)
RING = [(3, 4), (5, 4), (4, 3), (4, 5)]


def cells_of(grid):
    return list(product(range(grid.rows), range(grid.cols)))


def layout(grid, built, just=None):
    state = State(
        None, grid, None, board={just: "A1"} if just else {}, marks=dict.fromkeys(set(built) - {just}, "built")
    )
    return layout_of(state, [just] if just else [])


def follow(words, grid, just):
    """The cell that a reader of the words arrives at."""
    words, at = words.removeprefix("in the only one-piece hole, ").split(",")[0], [0, 0]
    if "just placed" in words:
        ways = {"above": "1 up", "below": "1 down", "left of": "1 left", "right of": "1 right"}
        words = ways.get(words.removesuffix(" the piece you just placed"), words)
        steps = {way: int(count) for count, way in re.findall(r"(\d+) (\w+)", words)}
        return just[0] + steps.get("down", 0) - steps.get("up", 0), just[1] + steps.get("right", 0) - steps.get(
            "left", 0
        )
    for count, side in re.findall(r"(?:(\d+)\w\w (?:row )?from the )?(top|bottom|left|right)", words):
        axis, count = side in ("left", "right"), int(count or 1)
        at[axis] = count - 1 if side in ("top", "left") else grid[axis] - count
    return tuple(at)


@pytest.mark.parametrize("grid", [Grid(*size) for size in [(1, 1), (1, 7), (6, 1), (2, 2), (2, 5), (7, 7), (24, 27)]])
def test_the_words_lead_to_the_cell_on_any_grid(grid):
    cells = cells_of(grid)
    for just in [None, *cells[:: 1 + len(cells) // 20]]:
        built = {just, *cells[::3]} - {None}
        board = layout(grid, built, just)
        for cell in set(cells) - {just}:
            assert follow(board.directions(cell), grid, just) == cell, board.directions(cell)


@pytest.mark.parametrize(
    ("cell", "built", "just", "words"),
    [
        ((9, 14), [], None, "in the bottom right corner"),
        ((0, 12), [], None, "3rd from the right on the top edge"),
        ((3, 4), [(4, 4)], (4, 4), "above the piece you just placed"),
        ((5, 6), [(4, 4)], (4, 4), "1 down and 2 right from the piece you just placed"),
        ((3, 4), [(4, 4)], None, "5th from the left in the 4th row from the top, with a piece below it"),
        ((4, 4), RING, None, "in the only one-piece hole, 5th from the left in the 5th row from the top"),
        ((4, 4), RING[1:], None, "5th from the left in the 5th row from the top, in a gap open to the top"),
        (
            (0, 1),
            [(0, 2), (1, 1), (1, 0)],
            None,
            "2nd from the left on the top edge, with pieces on its right and below it",
        ),
    ],
)
def test_the_nearest_landmark_is_used(cell, built, just, words):
    assert layout(GRID, built, just).directions(cell) == words


def test_a_hole_is_not_the_only_one_if_there_is_another():
    assert "only" not in layout(GRID, [*RING, (0, 1), (1, 0)]).directions((4, 4))


def test_ordinals():
    assert " ".join(map(ordinal, (2, 3, 11, 12, 13, 21, 100))) == "2nd 3rd 11th 12th 13th 21st 100th"


@pytest.mark.parametrize("step", STEPS[:-1])
def test_a_vague_step_says_the_same_of_its_whole_area(step):
    board = layout(GRID, RING, RING[0])
    assert len({board.directions(cell, step) for cell in area_of(GRID, (4, 4), step)}) == 1


@pytest.fixture
def advice():
    """Every piece is sure. A1 is in the middle, and no two neighbours have neighbouring ids."""
    homes = [cells_of(GRID)[(67 + 37 * number) % GRID.cells] for number in range(GRID.cells)]
    pieces = {f"A{number + 1}": Piece((Sighting(0, number),)) for number in range(GRID.cells)}
    hints = {name: [Hint(*home, 0, 0.99)] for name, home in zip(pieces, homes, strict=True)}
    return Advice(State("box.jpg", GRID, None, pieces=pieces), hints)


def placed(advice, state, piece):
    cell = advice.hints[piece][0][:2]
    return play(state, [Place(piece=piece, cell=cell)]), [cell]


def test_only_one_known_piece_is_the_one_just_placed(advice):
    state, last = placed(advice, advice.state, "A1")
    marked = replace(state, marks={(0, 0): "built"})
    assert [layout_of(marked, cells).just for cells in (last, [*last, (0, 0)], [(0, 0)], [])] == [
        last[0],
        None,
        None,
        None,
    ]


def test_the_next_piece_starts_at_a_corner_and_stays_beside_the_last(advice):
    state, last, path = advice.state, [], []
    while piece := next_piece(advice, state, last=last):
        state, last = placed(advice, state, piece)
        path += last
    assert (path[0], len(path)) == ((0, 0), GRID.cells)
    assert all(abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 for a, b in pairwise(path))


def test_unsure_and_skipped_pieces_wait(advice):
    state, last = placed(advice, advice.state, "A1")
    best = next_piece(advice, state, last=last)
    assert next_piece(advice, state, last=last, skipped=[best]) != best
    doubted = replace(advice, hints={**advice.hints, best: [advice.hints[best][0]._replace(chance=0.6)]})
    assert next_piece(doubted, state, last=last, shown=best) != best


def test_at_a_vague_step_the_choice_does_not_give_the_cell_away(advice):
    state, last = placed(advice, advice.state, "A1")
    area = area_of(GRID, last[0], "part")
    first = next(name for name, hints in advice.hints.items() if name != "A1" and hints[0][:2] in area)
    assert next_piece(advice, state, "part", last) == first
