from dataclasses import replace
from itertools import product

import pytest

from jeeves_tui.assistant import Grid, Hint, Piece, State
from jeeves_tui.assistant.hint_steps import candidates, neighbourhood_of, part_of
from jeeves_tui.session.state import Sighting


@pytest.mark.parametrize("grid", [(1, 1), (1, 400), (3, 4), (10, 15), (19, 27), (27, 38)])
def test_every_cell_of_a_neighbourhood_gets_the_same_nudge(grid):
    grid = Grid(*grid)
    areas = {cell: neighbourhood_of(grid, cell) for cell in product(*map(range, grid))}
    for area in set(areas.values()):
        assert {cell for cell, own in areas.items() if own == area} == set(area)
        assert len({part_of(grid, cell) for cell in area}) == 1


@pytest.mark.parametrize("grid", [(10, 15), (19, 27), (27, 38), (60, 84)])
def test_a_neighbourhood_is_about_fifty_cells_and_less_than_its_part(grid):
    area, part = (set(step(Grid(*grid), (5, 5))) for step in (neighbourhood_of, part_of))
    assert 30 <= len(area) <= 75
    assert area < part


def test_parts_are_named():
    names = [part_of(Grid(27, 38), cell).words for cell in [(0, 0), (13, 19), (26, 19), (13, 37)]]
    assert names == ["top left", "centre", "bottom centre", "middle right"]
    assert part_of(Grid(10, 15), (0, 14)).words == "right half"


def test_the_answer_may_be_any_of_the_candidates_and_a_tried_one_drops_out():
    state, ranks = State("box.jpg", Grid(19, 27), ()), set()
    for col in range(1, 26):
        piece, hints = Piece((Sighting(0, col),)), [Hint(0, col, 0, 0.99)]
        cells = candidates(state, piece, hints)
        ranks.add(cells.index((0, col)))
        assert [(row == 0) != (col in (0, 26)) for row, col in cells] == [True] * 4  # edges, as the piece is
        decoy = next(cell for cell in cells if cell != (0, col))
        assert set(candidates(state, replace(piece, rejected=frozenset([decoy])), hints)) == set(cells) - {decoy}
    assert ranks == {0, 1, 2, 3}
