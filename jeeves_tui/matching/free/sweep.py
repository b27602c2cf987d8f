"""The first, rough look: correlate each piece with the whole lid, at every angle at once.

Pieces and the lid's neighbourhoods are expanded in a Fourier-Bessel basis. Turning a piece then only shifts the phase
of each term, so that all the angles come from one short sum.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jeeves_tui import science
from jeeves_tui.matching.colour import CAST, TAILS
from jeeves_tui.matching.lid import KNOWN, MARGIN, SOFT, A, B, Lid
from jeeves_tui.matching.patch import CELL, CLEAN, PATCH, to_lab

STEPS = 8  # places to a width: alignment brings a piece the rest of the way
ANGLES = 32
RADIUS = 0.75  # widths: the disc that is compared, which holds all of a piece but the tips of its knobs
COVERED = (
    (0.4, 0.6, RADIUS, 0.85),
    (1, 0.4, 0.2, 0),
)  # by widths from its middle, the share of angles that a piece covers
FINEST, FINEST_COLOUR = 19.0, 11.0  # radians of phase from the middle to the rim; the lid's samples show no more
BLUR = 1.6  # pixels of a patch: about as soft as the lid's samples
FLOOR = 1.0  # variance in Lab that is mere noise
AGREEMENT, CONTRAST, COLOUR = 14.0, 1.2, 0.5  # weights of the correlation, the square log contrast and the colour
OFF_THE_LID = 0.5  # widths beyond the art that are searched, for a lid that trims it
AT_ONCE = 512  # places, sized to stay in the processor's cache

_PHASES = np.linspace(0, FINEST, 400)  # at which the Bessel functions are tabulated
_REACH = int(RADIUS * STEPS)
_ORDERS = 13  # of the basis round the circle: higher ones live only at the rim


@cache
def _bessel(order: int) -> np.ndarray:
    return science.special.jv(order, _PHASES)


@cache
def _terms() -> list[list[tuple[int, np.ndarray]]]:
    """For each order, each channel's zeros of the Bessel function."""
    zeros = [science.special.jn_zeros(order, 8) for order in range(_ORDERS)]
    return [list(enumerate(one[one < finest] for finest in (FINEST, FINEST_COLOUR, FINEST_COLOUR))) for one in zeros]


@cache
def _basis(pixels: int, to_width: float) -> list[np.ndarray]:
    """For each order, its orthonormal functions on a square of so many pixels, as (3 * pixels ** 2, terms)."""
    line = (np.arange(pixels) - (pixels - 1) / 2) / to_width / RADIUS
    places, basis = (line + 1j * line[:, None]).ravel(), []
    for order, channels in enumerate(_terms()):
        columns = []
        for channel, zeros in channels:
            radial = np.interp(np.abs(places)[:, None] * zeros, _PHASES, _bessel(order)) / science.special.jv(
                order + 1, zeros
            )
            own = np.zeros((3, len(places), len(zeros)), np.complex64)
            own[channel] = radial * (np.exp(-1j * order * np.angle(places)) * (np.abs(places) < 1))[:, None]
            columns.append(own.reshape(3 * len(places), len(zeros)))
        basis.append(np.hstack(columns) / np.float32(np.sqrt(np.pi) * RADIUS * to_width**2))
    return basis


class _Piece(NamedTuple):
    rows: list[np.ndarray]  # for each order: they take the lid's terms to the two parts of their product with its own
    tone: np.ndarray
    spread: float
    scale: float

    @classmethod
    def of(cls, patch: np.ndarray, scale: float) -> "_Piece":
        clean = (patch[..., 3] > CLEAN) + np.float32(1e-6)
        lab = cv2.GaussianBlur(to_lab(patch[..., :3]) * clean[..., None], (0, 0), BLUR).reshape(-1, 3)
        lab, clean = lab / cv2.GaussianBlur(clean, (0, 0), BLUR).reshape(-1, 1), clean.ravel()
        tone, area = clean @ lab / clean.sum(), clean.sum() * (scale / CELL) ** 2
        spread = float(np.sqrt(clean @ np.square(lab - tone).sum(1) / clean.sum() + FLOOR))
        own = ((lab - tone) * clean[:, None]).T.ravel() * np.float32(AGREEMENT / (spread * area))
        terms = [own @ one for one in _basis(PATCH, CELL / scale)]
        rows = [np.array([np.r_[one.real, one.imag], np.r_[-one.imag, one.real]], np.float32) for one in terms]
        return cls(rows, tone, spread, scale)


class Sweep:
    def __init__(self, lid: Lid) -> None:
        *lab, known = (
            cv2.resize(lid.layers[layer], None, fx=STEPS / CELL, fy=STEPS / CELL, interpolation=cv2.INTER_AREA)
            for layer in (SOFT, A, B, KNOWN)
        )
        reach = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(OFF_THE_LID * STEPS) + 1,) * 2)
        searched = cv2.dilate((known > 0.5).view(np.uint8), reach)
        self._shape, self._searched, self._at = known.shape, searched > 0, np.flatnonzero(searched)
        disc = np.interp(np.hypot(*np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1]) / STEPS, *COVERED)

        def around(values: np.ndarray) -> np.ndarray:
            return cv2.filter2D(values * known, -1, disc) / cv2.filter2D(known, -1, disc)

        means = np.array([around(one) for one in lab])
        variances = sum(around(one * one) for one in lab) - np.square(means).sum(0)
        self._log_spreads = np.log(np.maximum(variances.ravel()[self._at], 0) + FLOOR) / 2
        self._tones = (means.reshape(3, -1)[:, self._at] / CAST[:, None]).astype(np.float32)
        self._powers = np.square(self._tones).sum(0)

        # What the lid does not show takes the colour beside it, and so agrees with nothing.
        padded = np.pad(np.array(lab) * known + means * (1 - known), ((0, 0), (_REACH,) * 2, (_REACH,) * 2), "edge")
        windows = sliding_window_view(padded, (2 * _REACH + 1,) * 2, (1, 2)).transpose(1, 2, 0, 3, 4)
        basis = _basis(2 * _REACH + 1, STEPS)
        self._ends = np.cumsum([2 * one.shape[1] for one in basis])[:-1]
        both = np.hstack([np.hstack([one.real, one.imag]) for one in basis])
        self._terms = np.empty((len(self._at), both.shape[1]), np.float32)
        for some in self._runs():
            seen = windows[np.divmod(self._at[some], self._shape[1])]
            seen -= means.reshape(3, -1).T[self._at[some], :, None, None]
            self._terms[some] = seen.reshape(len(seen), -1) @ both * np.exp(-self._log_spreads[some, None])
        phases = np.outer(np.arange(ANGLES) * 2 * np.pi / ANGLES, np.arange(_ORDERS))
        twice = np.where(np.arange(_ORDERS), 2, 1)  # each order but the first stands for its negative too
        self._waves = np.stack([np.cos(phases) * twice, -np.sin(phases) * twice], 2).reshape(ANGLES, -1).astype("f")

    def _runs(self) -> list[slice]:
        return [np.s_[first : first + AT_ONCE] for first in range(0, len(self._at), AT_ONCE)]

    def _by_angle(self, rows: list[np.ndarray], places: slice | np.ndarray) -> np.ndarray:
        """(ANGLES, pieces, places) agreements, from each order's (2, pieces, terms) rows."""
        parts = np.split(self._terms[places], self._ends, 1)
        products = np.concatenate(
            [own.reshape(-1, part.shape[1]) @ part.T for own, part in zip(rows, parts, strict=True)]
        )
        return (self._waves @ products.reshape(2 * _ORDERS, -1)).reshape(ANGLES, rows[0].shape[1], -1)

    def best(self, patches: np.ndarray, scales: Sequence[float], count: int) -> tuple[np.ndarray, np.ndarray]:
        """The (pieces, count) places and spins of some pieces' best matches, at any of these scales."""
        pieces = [_Piece.of(patch, scale) for patch in patches for scale in scales]
        rows = [np.stack(one, 1) for one in zip(*(piece.rows for piece in pieces), strict=True)]
        agreements = np.hstack([self._by_angle(rows, some).max(0) for some in self._runs()])
        peaks = [self._peaks(piece, agreement, count) for piece, agreement in zip(pieces, agreements, strict=True)]
        found = np.empty((2, len(patches), count), complex)
        for row in range(len(patches)):
            *poses, scores = map(np.concatenate, zip(*peaks[row * len(scales) : (row + 1) * len(scales)], strict=True))
            found[:, row] = np.array(poses)[:, np.resize(np.argsort(-scores, kind="stable")[:count], count)]
        return found[0], found[1]

    def _peaks(self, piece: "_Piece", agreement: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Their places, spins and scores."""
        rows, tone, spread, scale = piece
        tone = (tone / CAST).astype(np.float32)
        apart = self._powers - 2 * tone @ self._tones + tone @ tone
        scores = np.minimum(agreement, 2 * AGREEMENT - agreement)  # more is of print round the piece, not under it
        scores -= CONTRAST * np.square(self._log_spreads - np.float32(np.log(spread)))
        scores -= COLOUR * (TAILS + 3) / 2 * np.log1p(apart / TAILS)

        image = np.full(self._shape, -1e3, np.float32)
        image[self._searched] = scores
        peaks = np.flatnonzero((image >= cv2.dilate(image, None))[self._searched])
        peaks = peaks[np.argpartition(-scores[peaks], min(count, len(peaks) - 1))[:count]]
        row, col = np.divmod(self._at[peaks], self._shape[1])
        across, down = (
            _summit(*(image[row, col + step] for step in (-1, 0, 1))),
            _summit(*(image[row + step, col] for step in (-1, 0, 1))),
        )
        by_angle, each = self._by_angle([one[:, None] for one in rows], peaks)[:, 0], np.arange(len(peaks))
        angle = by_angle.argmax(0)
        angles = angle + _summit(*(by_angle[(angle + step) % ANGLES, each] for step in (-1, 0, 1)))
        places = (col + across + 0.5 + 1j * (row + down + 0.5)) / STEPS - MARGIN * (1 + 1j)
        return places, scale * np.exp(2j * np.pi * angles / ANGLES), scores[peaks]


def _summit(before: np.ndarray, here: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Of the parabola through three scores, in steps from the middle one."""
    return np.clip((after - before) / (2 * (2 * here - before - after) + 1e-6), -0.5, 0.5)
