"""Judge how an outline lies against its neighbours: by the gap along the cut, and by what meets across it.

Arrays run over poses, and then over the points of each one's outline. A point `beyond` is the nearest of a laid piece,
as piece * RING + point. The weights are log odds, from a logistic fit to true and false contacts.
"""

import numpy as np

from jeeves_tui import science
from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.parallel import CORES
from jeeves_tui.vision.outline import as_points, outward

FAR = 0.25  # widths, beyond which a laid piece has no bearing
SLIVER = 0.12  # widths: a narrower gap no piece could fill
BESIDE = 0.03  # widths of gap, across which two pieces are compared
CONTACT = 0.18  # widths of outline that two neighbours share at least
FACING = 0.12  # widths between two points that are as bad as a radian between their directions
MANY = 5000  # points, from which more threads pay
PLAY = 0.02  # widths: the usual gap or overlap between true neighbours' outlines, until their own joins tell
CLOSE, LOOSE, PRESSED = 7.5, -5.0, -15.0  # for each width of close contact at that play, of sliver, and of overlap
TOUCHING = -2.0  # for any contact at all, which fitting will find for any piece
MISTRACED = -5.0  # that a poor fit is only a poor outline
CORNERS, ASKEW = 1.3, -0.5  # for each radian of two corners that meet, and of a bend that the other side lacks
CAST = np.array([3, 1.5, 1.5], np.float32)  # Lab by which one print differs between two places or photos
GRAIN, ROUGH = 6.0, 0.1  # variance in Lab that is mere noise; share of a print's variance by which its mean errs
LEVEL = 0.45  # for the mean colour
PATTERN, DETAIL = 1.8, -1.4  # for each width, by how well the print runs across, and by how much of it there is
NEW_COLOUR = -4.0  # that the colour changes just at the cut


def by_gaps(gaps: np.ndarray, cutouts: Cutouts, pieces: np.ndarray, plays: np.ndarray) -> np.ndarray:
    """`cutouts` are of all the pieces. The truer the outlines, the more a close contact says."""
    apart, steps = gaps / plays[:, None].astype(np.float32), cutouts.steps[pieces]
    close = np.exp(-np.square(apart) / 2)
    loose = (1 - close) * np.clip(3 * (1 - gaps / SLIVER), 0, 1) * (gaps > 0)
    pressed = np.log1p(np.square(np.minimum(apart, 0)) / 4) / 2
    snug = (close * cutouts.curves[pieces]).sum(1) * np.sqrt(PLAY / plays)
    odds = (CLOSE * snug + LOOSE * loose.sum(1) + PRESSED * pressed.sum(1)) * steps
    return np.logaddexp(odds + TOUCHING * np.minimum(2 * close.sum(1) * steps, 1), MISTRACED)


def across(
    gaps: np.ndarray, beyond: np.ndarray, cutouts: Cutouts, pieces: np.ndarray, palette: np.ndarray
) -> np.ndarray:
    """By the corners and the print each side of the cut. The `palette` shows which colours are common."""
    weights = np.exp(-np.square(np.minimum(np.abs(gaps), SLIVER) / BESIDE) / 2) * (gaps < SLIVER) + np.float32(1e-6)
    own, theirs = cutouts.bends[pieces], cutouts.bends.take(beyond)
    by_bends = (weights * (CORNERS * np.minimum(own, theirs).clip(0) + ASKEW * np.abs(own + theirs))).sum(1)
    lengths, shares = weights.sum(1) * cutouts.steps[pieces], (weights / weights.sum(1, keepdims=True))[:, None]
    own, theirs = cutouts.rims[pieces], cutouts.rims.reshape(-1, 3).take(beyond, 0)
    own_mean, their_mean = shares @ own, shares @ theirs
    powers = shares @ (own * own + theirs * theirs) - own_mean**2 - their_mean**2
    power, left = powers.sum((1, 2)), (shares @ np.square(own - theirs) - (own_mean - their_mean) ** 2).sum((1, 2))
    others = np.concatenate([own_mean, np.broadcast_to(palette, (len(own), *palette.shape))], 1)
    likes = (1 + (np.square(others - their_mean) / (CAST**2 + ROUGH * powers)).sum(2) / 4) ** -3.5  # Student's t
    level = np.maximum(LEVEL * np.log(likes[:, 0] / likes.mean(1)), NEW_COLOUR)
    pattern = PATTERN * np.log((power + GRAIN) / (left + GRAIN)) + DETAIL * power / (power + GRAIN)
    return by_bends + np.minimum(lengths, 1) * level + lengths * pattern


def facing(rings: np.ndarray, reach: float, every: int = 1) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of points that face each other, of every so many: each one's flat index, the way across, and the gap."""
    points, normals, size = rings.ravel(), outward(rings).ravel(), rings.shape[1]
    tree = science.spatial.KDTree(
        np.c_[as_points(points), as_points(FACING * normals)], compact_nodes=False, balanced_tree=False
    )
    mine = np.arange(0, len(points), every)
    sought = np.c_[as_points(points[mine]), as_points(-FACING * normals[mine])]
    apart, theirs = tree.query(
        sought, distance_upper_bound=reach + FACING / 2, workers=CORES if len(mine) > MANY else 1
    )
    mine, theirs = (one[np.isfinite(apart) & (mine // size != theirs // size)] for one in (mine, theirs))
    ways = np.exp(1j * np.angle(normals[mine] - normals[theirs]))
    return mine, theirs, ways, ((points[theirs] - points[mine]) * ways.conj()).real
