"""Print across a straight cut, where the two strips of each pair lie back to back."""

import cv2
import numpy as np

from jeeves_tui.matching.across import SAMPLES, Print, read_strips
from tests.puzzles import CELL, patterned

CUTS = 40
MATES = np.arange(CUTS), CUTS + np.arange(CUTS)
STRANGERS = np.arange(CUTS), CUTS + np.roll(np.arange(CUTS), 1)


def strips(picture, other=None):
    """Below each cut in the picture, and then above each in the other."""
    starts = CELL * (np.arange(CUTS) % 8 + 1j * (np.arange(CUTS) // 8 + 1))
    cuts = starts[:, None] + np.linspace(0, CELL - 1, 12 * SAMPLES)
    return np.vstack(
        [read_strips(picture, cuts, CELL), read_strips(picture if other is None else other, cuts[:, ::-1], CELL)]
    )


def test_a_strip_lies_inside_a_clockwise_outline():
    picture = np.zeros((6 * CELL, 8 * CELL, 3), np.uint8)
    picture[CELL : 2 * CELL] = 200
    assert (strips(picture)[0] == 200).all()
    assert not strips(picture)[CUTS, 1:].any()


def test_print_that_runs_on_speaks_for_a_join_and_other_print_against():
    across = Print(strips(patterned(1).picture))
    assert across.log_odds(*MATES).min() > 3
    assert np.median(across.log_odds(*STRANGERS)) < -3


def test_lines_tell_mates_apart_where_all_have_the_same_colours_in_another_light():
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(6 * CELL, 8 * CELL)), (0, 0), 3, sigmaY=12)
    picture = np.where(grain > 0, 190, 90).astype(np.uint8)[..., None].repeat(3, 2)
    across = Print(strips(picture, np.uint8(0.8 * picture)))
    assert np.median(across.log_odds(*MATES)) > 2
    assert np.median(across.log_odds(*STRANGERS)) < -2


def test_plain_strips_say_nothing_whatever_the_light():
    lit = np.linspace(150, 250, 6 * CELL).astype(np.uint8)[:, None, None] * np.ones((8 * CELL, 3), np.uint8)
    across = Print(strips(lit))
    assert np.abs([across.log_odds(*MATES), across.log_odds(*STRANGERS)]).max() < 0.1
