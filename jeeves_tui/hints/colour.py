"""What a piece's overall colour says of its cell, weighed by how well each photo's colours are known.

The difference between a piece and its cell is a Bayesian linear regression, fitted to the anchors. Its terms are the
printer's colour cast, each photo's own cast and uneven light, and glare over the lid. With no anchors the prior is
all there is, and it is wide.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from jeeves_tui.hints.anchors import Anchors
from jeeves_tui.hints.looks import Looks

CAST = np.array([10.0, 5.0, 6.5])  # in L, a and b: the usual difference between two photos of one print
SCATTER = np.array([3.5, 2.0, 2.5])  # what no cast explains, until anchors tell better
TEXTURE = 0.13  # share of the variation within a body by which tabs and slips move its mean
TAILS = 4  # degrees of freedom: glare on one piece is common


@dataclass(frozen=True)
class Colours:
    """Mean Lab and spread of the pieces' bodies and of the cells."""

    pieces: np.ndarray
    piece_spreads: np.ndarray
    cells: np.ndarray
    cell_spreads: np.ndarray


def _bumps(places: np.ndarray, across: int) -> np.ndarray:
    """Overlapping bumps that tile the square from -1 to 1, scaled to a variance of about 1."""
    along = np.exp(-(((places[..., None] - np.linspace(-1, 1, across)) * (across - 1) / 2) ** 2) / 1.4)
    bumps = (along[:, 0, :, None] * along[:, 1, None]).reshape(len(places), -1)
    return bumps / np.linalg.norm(bumps, axis=1, keepdims=True)


def _piece_terms(looks: Looks, lab: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Terms that all photos share, and terms that each photo has of its own, each scaled to its prior in CASTs."""
    tone = (lab - (50, 0, 0)) / (35, 30, 30)
    light = lab[:, :1] / 50
    pairs = (tone[:, :, None] * tone[:, None])[:, *np.triu_indices(3)]
    shared = np.hstack([np.full_like(light, 0.7), 0.6 * tone, 0.25 * pairs, 3 * light * looks.shades[:, None]])
    own = [np.full_like(light, 0.7), 0.4 * tone, 0.1 * pairs, light * looks.shades[:, None]]
    return shared, np.hstack([*own, 0.15 * _bumps(looks.spots, 4), 0.1 * tone[:, :1] * _bumps(looks.spots, 3)])


def _cell_terms(lab: np.ndarray, rows: int, cols: int) -> np.ndarray:
    places = (np.indices((rows, cols)).reshape(2, -1).T + 0.5) / (rows, cols) * 2 - 1
    dark = (lab[:, :1] - 50) / 35
    return np.hstack([0.25 * _bumps(places, 3), 0.18 * _bumps(places, 8), 0.12 * dark * _bumps(places, 6)])


def _log_density(miss: np.ndarray, variance: np.ndarray) -> np.ndarray:
    return -(TAILS + 3) / 2 * np.log1p((miss**2 / variance).sum(0) / TAILS) - np.log(variance.prod(0)) / 2


def colour_odds(
    looks: Looks, photos: np.ndarray, colours: Colours, grid: tuple[int, int], anchors: Anchors, slip: float
) -> np.ndarray:
    """(pieces, cells) log odds against a cell taken at random. `slip` is how far off the grid may be, in cells."""
    shared, own = _piece_terms(looks, colours.pieces)
    by_photo = own[:, None] * (photos[:, None] == np.unique(photos))[..., None]
    piece_terms, cell_terms = np.hstack([shared, by_photo.reshape(len(own), -1)]), _cell_terms(colours.cells, *grid)
    terms = np.hstack([piece_terms[anchors.pieces], cell_terms[anchors.cells]])
    split = piece_terms.shape[1]
    gaps = colours.pieces[anchors.pieces] - colours.cells[anchors.cells]
    piece_rough = (TEXTURE**2 + slip**2 / 2) * colours.piece_spreads**2
    cell_rough = (TEXTURE**2 + slip**2 / 2) * colours.cell_spreads**2
    rough = piece_rough[anchors.pieces] + cell_rough[anchors.cells]

    # The three channels share one set of weights, so that one factorisation serves them all.
    scatter, trust = SCATTER**2, np.ones(len(anchors))
    for _ in range(3):
        weights = trust / ((scatter + rough) / CAST**2).mean(1)
        factor = cho_factor((terms.T * weights) @ terms + np.eye(terms.shape[1]))
        fitted = cho_solve(factor, (terms.T * weights) @ gaps)
        pull = np.minimum(weights * np.einsum("at,ta->a", terms, cho_solve(factor, terms.T)), 0.95)
        left_out = ((gaps - terms @ fitted) / (1 - pull[:, None])) ** 2
        trust = (TAILS + 3) / (TAILS + (left_out * (1 - pull[:, None]) / (scatter + rough)).sum(1))
        plain = (trust * (1 - pull))[:, None] * (scatter / (scatter + rough)) ** 2
        excess = (plain * (left_out * (1 - pull[:, None]) - rough)).sum(0)
        scatter = np.maximum((excess + 3 * SCATTER**2) / (plain.sum(0) + 3), (SCATTER / 6) ** 2)

    doubt = cho_solve(factor, np.eye(terms.shape[1]))
    piece_doubt = ((piece_terms @ doubt[:split, :split]) * piece_terms).sum(1)
    cell_doubt = ((cell_terms @ doubt[split:, split:]) * cell_terms).sum(1)
    linked = (2 * piece_terms @ doubt[:split, split:]).astype(np.float32)
    mine, theirs = (colours.pieces - piece_terms @ fitted[:split]).T, (colours.cells + cell_terms @ fitted[split:]).T
    mine, theirs, cell_terms = mine.astype(np.float32), theirs.astype(np.float32), cell_terms.astype(np.float32)
    cast = (CAST**2).astype(np.float32)[:, None, None]
    piece_variance = (scatter + piece_rough + np.outer(piece_doubt, CAST**2)).T.astype(np.float32)
    cell_variance = (cell_rough + np.outer(cell_doubt, CAST**2)).T.astype(np.float32)
    # An anchor must not vouch for itself, so its own part in the fit is taken out again.
    own_fit, own_gap = np.zeros((len(own), terms.shape[1]), np.float32), np.zeros((3, len(own)), np.float32)
    sway = np.sqrt(weights / (1 - pull))
    own_fit[anchors.pieces] = terms @ doubt * sway[:, None]
    own_gap[:, anchors.pieces] = (gaps - terms @ fitted).T * sway
    own_share = (own_fit[:, :split] * piece_terms).sum(1, dtype=np.float32)
    odds = np.empty((len(own), len(cell_terms)), np.float32)
    for first in range(0, len(own), 64):
        some = np.s_[first : first + 64]
        echo = own_share[some, None] + own_fit[some, split:] @ cell_terms.T
        variance = (
            piece_variance[:, some, None] + cell_variance[:, None] + cast * (linked[some] @ cell_terms.T + echo**2)
        )
        miss = mine[:, some, None] - theirs[:, None] + own_gap[:, some, None] * echo
        density = _log_density(miss, np.maximum(variance, 0.05))
        density -= density.max(1, keepdims=True)
        odds[some] = density - np.log(np.exp(density).mean(1, keepdims=True))
    return odds
