from dataclasses import replace

import numpy as np
import pytest

from jeeves_tui.assistant import Grid, Piece, Sighting, State
from jeeves_tui.assistant.lies import IN_HAND, Spread, where_they_lie
from jeeves_tui.session.events import Place
from jeeves_tui.session.rules import play

SQUARE = np.array([(0, 0), (40, 0), (40, 40), (0, 40)])
STATE = State("box.jpg", Grid(6, 8), None, pieces={f"A{n + 1}": Piece((Sighting(0, n),)) for n in range(48)})


def spread(middles):
    return Spread({number: SQUARE + middle for number, middle in enumerate(middles)})


def in_rows(seed=0):
    """Six rows of eight, laid by hand and photographed askew."""
    rng = np.random.default_rng(seed)
    spots = np.array([70 * complex(col, row) for row in range(6) for col in range(8)])
    spots *= np.exp(1j * np.radians(rng.uniform(-9, 9)))
    return spread(np.c_[spots.real, spots.imag] + rng.normal(0, 3, (48, 2)))


@pytest.mark.parametrize("seed", range(5))
def test_pieces_in_rows_are_counted_to(seed):
    said = where_they_lie(STATE, 0, in_rows(seed), False)
    assert (said["A8"], said["A19"]) == ("1st row, 8th from the left", "3rd row, 3rd from the left")
    assert len(set(said.values())) == 48


def test_pieces_that_were_placed_or_joined_are_not_counted_past():
    state = replace(play(STATE, [Place(piece="A17", cell=(0, 0))]), tried={("A18", "A1"): True})
    said = where_they_lie(state, 0, in_rows(), False)
    assert (said["A19"], said["A18"], "A17" in said) == ("3rd row, 1st from the left", IN_HAND, False)


def test_a_scatter_is_counted_from_its_nearest_edges():
    middles = np.random.default_rng(1).uniform(50, 600, (48, 2))
    middles[0] = 650, 0
    assert where_they_lie(STATE, 0, spread(middles), False)["A1"] == "top right: 1st from the top, 1st from the right"
    assert where_they_lie(STATE, 0, spread(middles), True)["A1"].startswith("top left")
