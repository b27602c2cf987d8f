"""Ease all the laid pieces together until their outlines meet, as a hand flattens a puzzle.

One sparse least-squares step moves every piece, and mends what is left of each photo's slant and of its outlines'
offset. Shadows and the cardboard's side shift all of a photo's outlines alike.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from jeeves_tui import science
from jeeves_tui.matching.free.contacts import PLAY, facing
from jeeves_tui.matching.free.cutouts import MENDS
from jeeves_tui.matching.free.evidence import UNSCALED_PLAY, Evidence
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.vision.outline import outward

CATCHES = 0.08, 0.03  # widths within which two outlines are drawn together, in each step
MEETS = 0.03  # widths by which one point of an outline errs, given that those beside it err alike
HOME = 0.04  # widths by which clear print errs
SLIDE = 0.3  # widths, or radians, that a piece may move in a step for little
SCALE, SLANT, OFFSET = 0.03, 0.015, 0.012  # shares by which a photo's scale and slant err, and widths for its outlines
SIZE = 1e-4  # share by which the mean piece may change
UNSCALED = 4  # times as much, where nothing has told the scale
FINEST_PLAY = 0.011  # widths: the room is drawn no finer
SPREADS, FEW_POINTS = 2.2, 200  # the play in median gaps, and the points that are half believed
OWN_SPREADS, FEW_OWN = 1.6, 5  # the same for one piece, in mean gaps
EVERY = 3  # points of an outline, of which one is drawn


def relaxed(poses: Poses, evidence: Evidence, homes: np.ndarray, holds: np.ndarray) -> tuple[Poses, Evidence]:
    """With the evidence mended. Each pose is held to its home, from 0 to 1 as firmly."""
    cutouts, photos, scaled = evidence.cutouts, evidence.photos, evidence.scaled
    if len(poses) < 2:
        return poses, evidence
    terms = np.c_[np.ones(len(cutouts)), cutouts.faces.spots]
    gives = np.tile(np.repeat([SCALE, SLANT, OFFSET], (3, 6, 1)), (photos.max() + 1, 1))
    gives[photos[~scaled], :9:3] *= UNSCALED
    stiffness = np.r_[np.full(3 * len(poses), SLIDE), gives.ravel()] ** -2
    # Small pieces leave small gaps, so with no print to hold them all would shrink.
    swelling = np.zeros((len(gives), MENDS))
    np.add.at(swelling[:, :3], photos[poses.pieces], terms[poses.pieces] / len(poses))
    kept = science.sparse.csr_array(np.r_[np.zeros(3 * len(poses)), swelling.ravel()][None] / SIZE / (1 + holds.sum()))
    for catch in CATCHES:
        slopes, weights, gaps, owners = _contacts(poses, cutouts.rings, photos, terms, catch, len(stiffness))
        away, held, pulls = homes - poses.places, np.zeros(len(stiffness)), slopes.T @ (weights * gaps)
        firm = holds / (HOME**2 + np.abs(away) ** 2 / 2)
        held[: 3 * len(poses)] = np.c_[firm, firm, firm / 9].ravel()
        pulls[: 3 * len(poses)] += np.c_[firm * away.real, firm * away.imag, 0 * firm].ravel()
        mended = np.zeros_like(gives)
        mended[photos] = cutouts.mends
        pulls[3 * len(poses) :] -= (mended / gives**2).ravel()
        normal = slopes.T @ slopes + kept.T @ kept + science.sparse.diags_array(stiffness + held)
        # It is symmetric and positive, so it needs no pivots, which would fill it in.
        step = science.sparse.linalg.splu(normal.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).solve(
            pulls
        )
        moves, mends = step[: 3 * len(poses)].reshape(-1, 3), step[3 * len(poses) :].reshape(-1, MENDS)[photos]
        places, spins = poses.places + moves[:, 0] + 1j * moves[:, 1], poses.spins * np.exp(1j * moves[:, 2])
        swells, along, across = (mends[:, :9].reshape(-1, 3, 3) @ terms[..., None]).transpose(1, 0, 2)
        rings = (1 + swells) * cutouts.rings + (along + 1j * across) * cutouts.rings.conj()
        poses = replace(poses, places=places, spins=spins)
        rings = (rings + mends[:, 9:] * outward(rings)).astype(np.complex64)
        cutouts = replace(cutouts, rings=rings, mends=cutouts.mends + mends)
    return poses, evidence.mended(cutouts, _plays(gaps - slopes @ step / weights, owners, scaled))


def _plays(gaps: np.ndarray, owners: np.ndarray, scaled: np.ndarray) -> np.ndarray:
    """What is left of the gaps shows how true the outlines are: all together, and each piece's own."""
    seen = max(SPREADS * float(np.median(np.abs(np.append(gaps, 0)))), FINEST_PLAY)
    usual = (seen * len(gaps) + PLAY * FEW_POINTS) / (len(gaps) + FEW_POINTS)
    sums, counts = (np.bincount(owners, one, len(scaled)) for one in (np.minimum(np.abs(gaps), 2 * PLAY), None))
    own = (OWN_SPREADS * sums + usual * FEW_OWN) / (counts + FEW_OWN)
    return np.where(scaled | (counts > FEW_OWN), np.maximum(own, usual), UNSCALED_PLAY)


def _contacts(
    poses: Poses, rings: np.ndarray, photos: np.ndarray, terms: np.ndarray, catch: float, unknowns: int
) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray]:
    """For each pair of facing points: the gap's weighted slopes, as a sparse matrix, its weight, itself and a piece."""
    size, (mine, theirs, ways, gaps) = rings.shape[1], facing(poses.laid(rings), catch, EVERY)
    weights, slopes, columns = 1 / (MEETS * (1 + np.square(gaps / catch))), [], []
    for point, way in (mine, ways), (theirs, -ways):
        pose, piece = point // size, poses.pieces[point // size]
        own, inward = rings[piece, point % size], way * poses.spins[pose].conj()
        lever, squeeze = own.conj() * inward, own * inward
        slant = np.c_[lever.real, squeeze.real, squeeze.imag][..., None] * terms[piece, None]
        slopes += [np.c_[way.real, way.imag, lever.imag, slant.reshape(-1, 9), np.ones(len(pose))]]
        columns += [3 * pose[:, None] + np.arange(3), 3 * len(poses) + MENDS * photos[piece, None] + np.arange(MENDS)]
    values, starts = np.hstack(slopes) * weights[:, None], 2 * (3 + MENDS) * np.arange(len(gaps) + 1)
    matrix = science.sparse.csr_array((values.ravel(), np.hstack(columns).ravel(), starts), (len(gaps), unknowns))
    return matrix, weights, gaps, poses.pieces[mine // size]
