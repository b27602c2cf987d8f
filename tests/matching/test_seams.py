"""Matching sides by outline alone, on exact outlines with known mates."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from jeeves_tui.demo import cut_pieces
from jeeves_tui.matching.grid.features import describe_pieces
from jeeves_tui.matching.grid.sides.built_sides import read_built_sides
from jeeves_tui.matching.grid.sides.die import learn_die
from jeeves_tui.matching.grid.sides.seams import Sides, fit_seams
from jeeves_tui.vision.pieces.shape import FLAT, kinds_of

ROWS, COLS, CELL = 8, 10, 60


@cache
def blank_pieces():
    """The features of blank pieces that lie upright, and each inner side's mate."""
    outlines = cut_pieces(COLS * CELL, ROWS * CELL, ROWS, COLS, 3)
    wobble = np.random.default_rng(0).normal
    apart = [outlines[row, col] + CELL * np.array([col + 1, row + 1]) for row, col in np.ndindex(ROWS, COLS)]
    traced = [outline + wobble(0, 0.1, outline.shape) for outline in apart]
    features = describe_pieces(np.full(((2 * ROWS + 1) * CELL, (2 * COLS + 1) * CELL, 3), 200, np.uint8), traced)
    facing = (
        4 * np.arange(ROWS * COLS)[:, None]
        + (np.arange(4) + np.rint(features.faces.tilts / 90).astype(int)[:, None]) % 4
    )
    facing = facing.reshape(ROWS, COLS, 4)
    ones = np.append(facing[:, :-1, 1], facing[:-1, :, 2])
    others = np.append(facing[:, 1:, 3], facing[1:, :, 0])
    return features, np.append(ones, others), np.append(others, ones)


@cache
def seams():
    return fit_seams(
        Sides(blank_pieces()[0], np.zeros(ROWS * COLS, int), read_built_sides([], (ROWS, COLS), 0, 4 * ROWS * COLS)),
        np.zeros((0, 2), int),
    )


def test_a_sides_true_mate_ranks_first():
    _, sides, mates = blank_pieces()
    assert np.mean(seams().mates[sides, 0] == mates) > 0.97


def test_only_a_tab_and_a_blank_of_two_pieces_are_mates():
    kinds, mates, listed = seams().kinds, seams().mates, seams().ratios > 0
    assert not listed[kinds == FLAT].any()
    assert (kinds[:, None] == -kinds[mates])[listed].all()
    assert (mates // 4 != np.arange(len(kinds))[:, None] // 4)[listed].all()


def test_a_true_mate_is_likelier_than_a_stranger_and_most_strangers_are_not():
    _, sides, _ = blank_pieces()
    assert np.median(seams().ratios[sides, 0]) > 10
    assert np.median(seams().others[sides]) < 1


@pytest.mark.parametrize("swell", [0.99, 1.01])
def test_the_dies_traits_tell_cuts_apart_and_overlook_a_change_of_scale(swell):
    features, sides, mates = blank_pieces()
    curves, kinds = features.sides.curves.reshape(4 * len(features), -1), kinds_of(features.sides.bulges).ravel()
    die = learn_die(curves, kinds, np.zeros(0, int), np.zeros(0, int))
    mine, theirs = die.traits(curves, kinds)[sides], die.traits(curves * swell, kinds)[mates]
    apart = np.linalg.norm(mine[:, None] - theirs, axis=2)
    assert np.median(apart.diagonal()) < np.median(apart) / 4


def test_refitting_the_cameras_keeps_the_sides_their_size():
    """Built sides and later close-ups are not refitted, and must still fit."""
    features, ones, others = blank_pieces()
    noise = np.random.default_rng(0).normal(0, 0.01, (*features.sides.curves.shape, 2)) @ (1, 1j)
    rough = replace(features, sides=replace(features.sides, curves=np.complex64(features.sides.curves + noise)))
    sides = Sides(rough, np.zeros(len(rough), int), read_built_sides([], (ROWS, COLS), 0, 4 * len(rough)))
    corrections = fit_seams(sides, np.c_[ones, others]).model.corrections
    assert corrections.any()
    assert np.abs(sides.curves(corrections)).mean() == pytest.approx(np.abs(rough.sides.curves).mean(), 0.01)


def test_ragged_outlines_that_are_no_pieces_teach_nothing_of_the_die():
    features, none = blank_pieces()[0], np.zeros(0, int)
    curves, kinds = features.sides.curves.reshape(4 * len(features), -1), kinds_of(features.sides.bulges).ravel()
    blots = curves[:80] + np.random.default_rng(0).normal(0, 0.05, (*curves[:80].shape, 2)) @ (1, 1j)
    with_blots = learn_die(np.vstack([curves, blots]), np.append(kinds, kinds[:80]), none, none)
    assert with_blots.spreads == pytest.approx(learn_die(curves, kinds, none, none).spreads, 0.05)
