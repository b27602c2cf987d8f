import numpy as np
import pytest

from jeeves_tui.assistant import Grid
from jeeves_tui.assistant.box_photo import too_small, turn_corners, turned_to_fit, way_up_like
from jeeves_tui.assistant.grids.from_count import likely_grids
from jeeves_tui.errors import InputError

ART = (0, 0), (380, 0), (380, 270), (0, 270)


def test_round_counts_stand_for_the_common_cuts():
    assert likely_grids(500, 49 / 36)[0] == (19, 27)
    assert {(27, 38), (28, 36), (25, 40)} <= set(likely_grids(1000, 1.4))
    assert likely_grids(1000, 1 / 1.4)[0] == (38, 27)
    assert likely_grids(49, 1) == [(7, 7)]
    assert max(grid.cells for grid in likely_grids(10_000, 1.5)) <= 10_000


@pytest.mark.parametrize("count", [0, 10_001])
def test_a_count_past_the_limits_is_refused(count):
    with pytest.raises(InputError):
        likely_grids(count, 1.4)


def test_a_small_box_photo_is_warned_of():
    assert "10 pixels across" in too_small(ART, Grid(27, 38))[0]
    assert too_small(ART, Grid(10, 15)) == []


def test_turned_art_is_noticed_and_can_be_turned_back():
    turned = turn_corners(ART, 1)
    assert turned[0] == (0, 270)
    assert "the grid is 27x38" in turned_to_fit(turned, Grid(38, 27))[0]
    assert turned_to_fit(ART, Grid(27, 38)) == []
    assert way_up_like(turned, np.add(ART, 9)) == ART
