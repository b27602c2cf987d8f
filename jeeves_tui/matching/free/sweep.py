"""The first, rough look: correlate each piece with the whole lid, at every angle at once.

Pieces and the lid's neighbourhoods are expanded in a Fourier-Bessel basis. Turning a piece then only shifts the phase
of each term, so that all the angles come from one short sum.
"""

from functools import cache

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
FLOOR = 1.0  # variance in Lab that is mere noise
AGREEMENT, CONTRAST, COLOUR = 14.0, 1.2, 0.5  # weights of the correlation, the square log contrast and the colour
OFF_THE_LID = 0.5  # widths beyond the art that are searched, for a lid that trims it
AT_ONCE = 2048  # places, sized to stay in the processor's cache

_REACH = int(RADIUS * STEPS)
_ORDERS = 13  # of the basis round the circle: higher ones live only at the rim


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
            radial = science.special.jv(order, np.abs(places)[:, None] * zeros) / science.special.jv(order + 1, zeros)
            own = np.zeros((3, len(places), len(zeros)), np.complex64)
            own[channel] = radial * (np.exp(-1j * order * np.angle(places)) * (np.abs(places) < 1))[:, None]
            columns.append(own.reshape(3 * len(places), len(zeros)))
        basis.append(np.hstack(columns) / np.float32(np.sqrt(np.pi) * RADIUS * to_width**2))
    return basis


class Sweep:
    def __init__(self, lid: Lid) -> None:
        *lab, known = (
            cv2.resize(lid.layers[layer], None, fx=STEPS / CELL, fy=STEPS / CELL, interpolation=cv2.INTER_AREA)
            for layer in (SOFT, A, B, KNOWN)
        )
        reach = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(OFF_THE_LID * STEPS) + 1,) * 2)
        searched = cv2.dilate((known > 0.5).view(np.uint8), reach)
        self._shape, self._at = known.shape, np.flatnonzero(searched)
        disc = np.interp(np.hypot(*np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1]) / STEPS, *COVERED)

        def around(values: np.ndarray) -> np.ndarray:
            return cv2.filter2D(values * known, -1, disc) / cv2.filter2D(known, -1, disc)

        means = np.array([around(one) for one in lab])
        variances = sum(around(one * one) for one in lab) - np.square(means).sum(0)
        self._log_spreads = np.log(np.maximum(variances.ravel()[self._at], 0) + FLOOR) / 2
        self._tones = (means.reshape(3, -1)[:, self._at] / CAST[:, None]).astype(np.float32)

        # What the lid does not show takes the colour beside it, and so agrees with nothing.
        padded = np.pad(np.array(lab) * known + means * (1 - known), ((0, 0), (_REACH,) * 2, (_REACH,) * 2), "edge")
        windows = sliding_window_view(padded, (2 * _REACH + 1,) * 2, (1, 2)).transpose(1, 2, 0, 3, 4)
        basis = _basis(2 * _REACH + 1, STEPS)
        self._ends = np.cumsum([2 * one.shape[1] for one in basis])[:-1]
        both, self._parts = np.hstack([np.hstack([one.real, one.imag]) for one in basis]), []
        for first in range(0, len(self._at), AT_ONCE):
            seen = windows[np.divmod(self._at[first : first + AT_ONCE], self._shape[1])]
            seen -= means.reshape(3, -1).T[self._at[first : first + AT_ONCE], :, None, None]
            scaled = both.T @ seen.reshape(len(seen), -1).T * np.exp(-self._log_spreads[first : first + AT_ONCE])
            self._parts.append(np.split(scaled.astype(np.float32), self._ends))
        phases = np.outer(np.arange(ANGLES) * 2 * np.pi / ANGLES, np.arange(_ORDERS))
        twice = np.where(np.arange(_ORDERS), 2, 1)  # each order but the first stands for its negative too
        self._waves = np.stack([np.cos(phases) * twice, -np.sin(phases) * twice], 2).reshape(ANGLES, -1).astype("f")

    def best(self, patch: np.ndarray, scale: float, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The places, spins and scores of a piece's best matches at one scale. There may be fewer than `count`."""
        clean = (patch[..., 3] > CLEAN).ravel() + np.float32(1e-6)
        lab = cv2.GaussianBlur(to_lab(patch[..., :3]) * clean.reshape(PATCH, PATCH, 1), (0, 0), 1.6).reshape(-1, 3)
        lab /= cv2.GaussianBlur(clean.reshape(PATCH, PATCH), (0, 0), 1.6).reshape(-1, 1)
        tone, area = clean @ lab / clean.sum(), clean.sum() * (scale / CELL) ** 2
        spread = np.sqrt(clean @ np.square(lab - tone).sum(1) / clean.sum() + FLOOR)
        own = ((lab - tone) * clean[:, None]).T.ravel() * np.float32(AGREEMENT / (spread * area))
        terms = [own @ one for one in _basis(PATCH, CELL / scale)]
        # Each order's rows take the lid's real and imaginary parts to those of its product with the conjugate.
        rows = [np.array([np.r_[one.real, one.imag], np.r_[-one.imag, one.real]], np.float32) for one in terms]

        products, agreement = np.empty((2 * _ORDERS, len(self._at)), np.float32), np.empty(len(self._at), np.float32)
        for first, parts in zip(range(0, len(self._at), AT_ONCE), self._parts, strict=True):
            some = np.s_[first : first + AT_ONCE]
            for order, part in enumerate(parts):
                np.matmul(rows[order], part, out=products[2 * order : 2 * order + 2, some])
            (self._waves @ products[:, some]).max(0, out=agreement[some])
        apart = np.square(self._tones - (tone / CAST).astype(np.float32)[:, None]).sum(0)
        scores = np.minimum(agreement, 2 * AGREEMENT - agreement)  # more is of print round the piece, not under it
        scores -= CONTRAST * np.square(self._log_spreads - np.float32(np.log(spread)))
        scores -= COLOUR * (TAILS + 3) / 2 * np.log1p(apart / TAILS)

        image = np.full(self._shape, -1e3, np.float32)
        image.ravel()[self._at] = scores
        peaks = np.flatnonzero(scores >= cv2.dilate(image, None).ravel()[self._at])
        peaks = peaks[np.argsort(-scores[peaks], kind="stable")[:count]]
        row, col = np.divmod(self._at[peaks], self._shape[1])
        across, down = (
            _summit(*(image[row, col + step] for step in (-1, 0, 1))),
            _summit(*(image[row + step, col] for step in (-1, 0, 1))),
        )
        by_angle, each = self._waves @ products[:, peaks], np.arange(len(peaks))
        angle = by_angle.argmax(0)
        angles = angle + _summit(*(by_angle[(angle + step) % ANGLES, each] for step in (-1, 0, 1)))
        places = (col + across + 0.5 + 1j * (row + down + 0.5)) / STEPS - MARGIN * (1 + 1j)
        return places, scale * np.exp(2j * np.pi * angles / ANGLES), scores[peaks]


def _summit(before: np.ndarray, here: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Of the parabola through three scores, in steps from the middle one."""
    return np.clip((after - before) / (2 * (2 * here - before - after) + 1e-6), -0.5, 0.5)
