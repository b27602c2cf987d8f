"""Two pieces of a free cut, and two holes that either may fill."""

import numpy as np
import pytest

from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.solver.free.chances import chances


def shares(odds):
    poses = Poses.at(np.array([0, 0, 1, 1]), np.array([0, 5, 0, 5], complex), np.ones(4, complex))
    return chances(poses, np.array(odds, float), np.zeros(2), np.ones(2))


def test_look_alikes_are_no_surer_of_their_places_than_their_lead_allows():
    assert shares([20.5, 20, 20, 20.5]) == pytest.approx([0.73, 0.27, 0.27, 0.73], abs=0.02)


def test_a_piece_that_suits_both_holes_takes_the_one_that_is_left():
    assert shares([20, 5, 20, 20]) == pytest.approx([1, 0, 0, 1], abs=0.02)
