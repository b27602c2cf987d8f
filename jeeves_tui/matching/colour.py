"""What a piece's overall colour says of its cell, weighed by how well each photo's colours are known.

The difference between a piece and its cell is a Bayesian linear regression, fitted to the anchors. Its terms are the
printer's colour cast, each photo's own cast and uneven light, and glare over the lid. With no anchors the prior is
all there is, and it is wide.
"""

import numpy as np

from jeeves_tui.matching.board import Anchors
from jeeves_tui.matching.faces import Faces
from jeeves_tui.matching.lid import Lid

CAST = np.array([10.0, 5.0, 6.5])  # in L, a and b: the usual difference between two photos of one print
SCATTER = np.array([3.5, 2.0, 2.5])  # what no cast explains, until anchors tell better
TEXTURE = 0.13  # share of the variation within a body by which tabs and slips move its mean
TAILS = 4  # degrees of freedom: glare on one piece is common
ANY_COLOUR = 0.003  # the density of all pictures' colours, over that of a piece's own when it is known to within a CAST


def _bumps(places: np.ndarray, across: int) -> np.ndarray:
    """Overlapping bumps that tile the square from -1 to 1, scaled to a variance of about 1."""
    along = np.exp(-(((places[..., None] - np.linspace(-1, 1, across)) * (across - 1) / 2) ** 2) / 1.4)
    bumps = (along[:, 0, :, None] * along[:, 1, None]).reshape(len(places), across**2)
    return bumps / np.linalg.norm(bumps, axis=1, keepdims=True)


def _piece_terms(faces: Faces) -> tuple[np.ndarray, np.ndarray]:
    """Terms that all photos share, and terms that each photo has of its own, each scaled to its prior in CASTs."""
    tone = (faces.tones - (50, 0, 0)) / (35, 30, 30)
    light = faces.tones[:, :1] / 50
    pairs = (tone[:, :, None] * tone[:, None])[:, *np.triu_indices(3)]
    shared = np.hstack([np.full_like(light, 0.7), 0.6 * tone, 0.25 * pairs, 3 * light * faces.shades[:, None]])
    own = [np.full_like(light, 0.7), 0.4 * tone, 0.1 * pairs, light * faces.shades[:, None]]
    return shared, np.hstack([*own, 0.15 * _bumps(faces.spots, 4), 0.1 * tone[:, :1] * _bumps(faces.spots, 3)])


def _cell_terms(lab: np.ndarray, places: np.ndarray) -> np.ndarray:
    dark = (lab[:, :1] - 50) / 35
    return np.hstack([0.25 * _bumps(places, 3), 0.18 * _bumps(places, 8), 0.12 * dark * _bumps(places, 6)])


class Colours:
    """The colours of the pieces, and of some cells or other parts of the lid."""

    def __init__(
        self, faces: Faces, photos: np.ndarray, cells: tuple[np.ndarray, np.ndarray], places: np.ndarray, slip: float
    ) -> None:
        """`cells` are their mean Lab and its spread, at `places` from -1 to 1, which may be `slip` cells off."""
        self.pieces, (self.cells, cell_spreads) = faces.tones, cells
        self.piece_rough, self.cell_rough = (
            (TEXTURE**2 + slip**2 / 2) * one**2 for one in (faces.spreads, cell_spreads)
        )
        shared, self.own = _piece_terms(faces)
        self.cell_terms = _cell_terms(self.cells, places)
        # A piece in a cell has the terms of both: the piece's shared ones, and after them the cell's.
        self.split = shared.shape[1]
        self.piece_terms = np.pad(shared, ((0, 0), (0, self.cell_terms.shape[1])))
        self.photos = [np.flatnonzero(photos == photo) for photo in np.unique(photos)]

    @classmethod
    def on_grid(cls, faces: Faces, photos: np.ndarray, lid: Lid, slip: float) -> "Colours":
        places = (np.indices(lid.grid).reshape(2, -1).T + 0.5) / lid.grid * 2 - 1
        return cls(faces, photos, lid.body_colours, places, slip)


class _Regression:
    """One weighted fit. Each photo's own terms are solved for apart, so its cost grows only with the pieces."""

    def __init__(self, colours: Colours, anchors: Anchors, gaps: np.ndarray, weights: np.ndarray) -> None:
        in_cells = np.pad(colours.cell_terms[anchors.cells], ((0, 0), (colours.split, 0)))
        terms, numbers = colours.piece_terms[anchors.pieces] + in_cells, np.full(len(colours.own), -1)
        numbers[anchors.pieces] = np.arange(len(anchors))
        # By piece: its terms less what its photo's own explain, and what those predict, and how doubtfully.
        self.terms, self.cast = colours.piece_terms.copy(), np.zeros((len(numbers), 3))
        self.own_doubt = (colours.own**2).sum(1)
        for pieces in colours.photos:
            if len(known := numbers[pieces][numbers[pieces] >= 0]):
                taught, own = colours.own[anchors.pieces[known]], colours.own[pieces]
                weighted = taught.T * weights[known]
                eased = np.linalg.solve(weighted @ taught + np.eye(len(weighted)), own.T).T
                self.terms[pieces] -= eased @ (weighted @ terms[known])
                self.cast[pieces], self.own_doubt[pieces] = eased @ (weighted @ gaps[known]), (eased * own).sum(1)
        reduced = self.terms[anchors.pieces] + in_cells
        self.doubt = np.linalg.inv((reduced.T * weights) @ terms + np.eye(terms.shape[1]))
        self.fitted = self.doubt @ ((reduced.T * weights) @ gaps)
        self.misses = gaps - reduced @ self.fitted - self.cast[anchors.pieces]
        self.sways = reduced @ self.doubt
        self.pulls = np.minimum(weights * ((self.sways * reduced).sum(1) + self.own_doubt[anchors.pieces]), 0.95)


def _regress(colours: Colours, anchors: Anchors) -> tuple[_Regression, np.ndarray, np.ndarray]:
    """The fit, the anchors' weights in it and the variance that it leaves. The channels share one set of weights."""
    gaps = colours.pieces[anchors.pieces] - colours.cells[anchors.cells]
    rough = colours.piece_rough[anchors.pieces] + colours.cell_rough[anchors.cells]
    scatter, trust = SCATTER**2, np.ones(len(anchors))
    for _ in range(3):
        weights = trust / ((scatter + rough) / CAST**2).mean(1)
        fit = _Regression(colours, anchors, gaps, weights)
        left_out = fit.misses**2 / (1 - fit.pulls[:, None])
        trust = (TAILS + 3) / (TAILS + (left_out / (scatter + rough)).sum(1))
        plain = (trust * (1 - fit.pulls))[:, None] * (scatter / (scatter + rough)) ** 2
        excess = (plain * (left_out - rough)).sum(0)
        scatter = np.maximum((excess + 3 * SCATTER**2) / (plain.sum(0) + 3), (SCATTER / 6) ** 2)
    return fit, weights, scatter


class ColourOdds:
    """What the anchors teach of the colours."""

    def __init__(self, colours: Colours, anchors: Anchors) -> None:
        (fit, weights, scatter), split = _regress(colours, anchors), colours.split
        swayed = fit.terms @ fit.doubt
        piece_doubt = (swayed * fit.terms).sum(1) + fit.own_doubt
        cell_doubt = ((colours.cell_terms @ fit.doubt[split:, split:]) * colours.cell_terms).sum(1)
        # An anchor must not confirm itself, so its own part in the fit is taken out again.
        own_fit, own_gap, own_share = np.zeros_like(fit.terms), np.zeros_like(fit.cast), np.zeros(len(fit.cast))
        sway, pieces = np.sqrt(weights / (1 - fit.pulls)), anchors.pieces
        own_fit[pieces], own_gap[pieces] = fit.sways * sway[:, None], fit.misses * sway[:, None]
        own_share[pieces] = (own_fit[pieces] * fit.terms[pieces]).sum(1) + fit.own_doubt[pieces] * sway

        def small(values: np.ndarray) -> np.ndarray:
            return np.ascontiguousarray(values, np.float32)

        self.casts = small(fit.terms @ fit.fitted + fit.cast)  # (pieces, 3) what photo and printer add to the lid's Lab
        self._lid_fit, self._lid_doubt = fit.fitted[split:], fit.doubt[split:, split:]
        # Colours are kept in CASTs.
        self._linked, self._own_fit, self._own_share = (
            small(2 * swayed[:, split:]),
            small(own_fit[:, split:]),
            small(own_share),
        )
        self._cell_terms, self._own_gap = small(colours.cell_terms.T), small(own_gap / CAST)
        self._mine = small((colours.pieces - self.casts) / CAST)
        self._theirs = small(((colours.cells + colours.cell_terms @ fit.fitted[split:]) / CAST).T)
        self._piece_variance = small((scatter + colours.piece_rough) / CAST**2 + piece_doubt[:, None])
        self._cell_variance = small((colours.cell_rough / CAST**2 + cell_doubt[:, None]).T)

    @property
    def variances(self) -> np.ndarray:
        """(pieces, 3) of each one's Lab, once its cast is taken off."""
        return self._piece_variance * CAST**2

    def lid_casts(self, lab: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What to add to these colours of the lid for its glare there, and the variance of that in squared CASTs."""
        terms = _cell_terms(lab, places)
        return terms @ self._lid_fit, ((terms @ self._lid_doubt) * terms).sum(1)

    def apart(self, pieces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(pieces, cells) squared spreads between the two colours, and the product of the channels' variances."""
        # One product, since reading the cells' terms takes longer than multiplying by them.
        echo, shared = np.split(np.vstack([self._own_fit[pieces], self._linked[pieces]]) @ self._cell_terms, 2)
        echo += self._own_share[pieces, None]
        shared += echo**2
        apart, volume = np.zeros_like(echo), np.ones_like(echo)
        for channel, cast in enumerate(CAST.tolist()):
            variance = self._piece_variance[pieces, channel, None] + self._cell_variance[channel] + shared
            miss = (
                self._mine[pieces, channel, None] - self._theirs[channel] + self._own_gap[pieces, channel, None] * echo
            )
            apart += np.square(miss, out=miss) / np.maximum(variance, 0.05 / cast**2, out=variance)
            volume *= variance
        return apart, volume

    def of(self, pieces: np.ndarray) -> np.ndarray:
        """(pieces, cells) log odds against a cell taken at random, or against any colour if no cell is like it."""
        apart, volume = self.apart(pieces)
        density = -(TAILS + 3) / 2 * np.log(1 + apart / TAILS) - np.log(volume) / 2
        return density - np.log(np.exp(density).mean(1, keepdims=True) + np.float32(ANY_COLOUR))
