"""Whether print runs on across a cut: its colours point by point, and the lines and edges that cross.

A strip is the print just inside one stretch of an outline, at a few depths. Mates run opposite ways along their cut.
The weights are a logistic regression over pictures in general, so they need no join to learn from.
"""

import cv2
import numpy as np

from jeeves_tui.matching.patch import to_lab
from jeeves_tui.vision.outline import sample, smoothed

DEPTHS = np.array([0.012, 0.025, 0.04, 0.06], np.float32)  # piece widths in from the cut: a worn rim hides two
SAMPLES = 4  # of the photo along the cut for each point of a strip, so that grain and halftone average out

# Colours are in Lab with these weights, since light and the rim change lightness most.
CHANNELS = np.array([[1], [2.5], [2.5]], np.float32)
LIGHT = np.array([[0.6], [0.2], [0.2]], np.float32)  # share of a step along the whole strip that is put down to light
NOISE = 40.0  # squared colour by which two photos of even print differ
TEXTURE = 2.0  # times that print's own variance near a point adds to that
SLIP = 0.45  # points along the cut by which two tracings are out of step
BROAD = 2.0  # points: a change of colour over more than these is no line
FAINT = 100.0  # squared colour of a line, or of a strip's variation, that is as likely light as print
STEP_WEIGHT, LINE_WEIGHT, EVEN_ODDS = -11.5, 4.0, 1.9  # log odds: by log step, by correlation, and at no evidence
MOST = 9.0  # log odds: a pattern may repeat, so no print proves more
BROKEN = 0.01  # share of true joins where the print does not run on: by glare, or as an edge in it follows the cut
STRANGERS, STRANGERS_IN_ALL = (16, 128), 65_000  # for each strip, and pairs in all, which bounds the time
FLATTENED = 3.2  # log odds for each factor of e in the strangers' mean, so that the true mate among them sways it less
AT_ONCE = 1000  # pairs, sized to stay in the processor's cache


def read_strips(photo: np.ndarray, cuts: np.ndarray, width: float) -> np.ndarray:
    """(n, DEPTHS, points, 3) RGB bytes inside (n, SAMPLES * points) complex places, evenly and clockwise along cuts.

    `width` is a piece's, in pixels.
    """
    cuts = cuts.astype(np.complex64)
    along = np.gradient(smoothed(cuts, SAMPLES / 4, closed=False), axis=1)
    inward = along * (1j * np.float32(width) / (np.abs(along) + np.float32(1e-6)))
    places = cuts[:, None] + inward[:, None] * DEPTHS[:, None]
    seen = sample(photo, places.reshape(len(cuts), -1))
    strips = cv2.resize(seen, None, fx=1 / SAMPLES, fy=1, interpolation=cv2.INTER_AREA)
    return strips.reshape(len(cuts), len(DEPTHS), -1, 3)


class Print:
    """Some strips of one picture, as from `read_strips`, with a point about every tenth of a piece's width."""

    def __init__(self, strips: np.ndarray) -> None:
        lab = np.ascontiguousarray(to_lab(strips).transpose(1, 0, 3, 2)) * CHANNELS
        colours = lab.mean(0)
        spreads = NOISE / 2 + TEXTURE * (lab.var(0) + np.square(SLIP * np.gradient(colours, axis=2)))
        lines = colours - smoothed(colours, BROAD, closed=False)
        lines /= np.sqrt(smoothed(np.square(lines).sum(1, keepdims=True), BROAD, closed=False) + FAINT)
        self._own = np.array([colours - LIGHT * colours.mean(2, keepdims=True), spreads, lines])
        self._facing = self._own[..., ::-1].copy()
        varied = lab[len(DEPTHS) // 2 :].mean(0).var(2).sum(1)
        self._printed = varied / (varied + FAINT)
        # Common print proves less by running on, so each strip is first tried against just any others.
        every = np.arange(len(strips))
        some = np.random.default_rng(0).permutation(every)[: np.clip(STRANGERS_IN_ALL // len(every), *STRANGERS)]
        fits = self._fits(every.repeat(len(some)), np.tile(some, len(every))).reshape(len(every), -1)
        self._usual = FLATTENED * np.log(np.exp(fits / FLATTENED).mean(1))

    def _fits(self, strips: np.ndarray, others: np.ndarray) -> np.ndarray:
        fits = np.zeros(len(strips), np.float32)
        for some in (np.s_[first : first + AT_ONCE] for first in range(0, len(strips), AT_ONCE)):
            colours, spreads, lines = self._own.take(strips[some], 1)
            steps, noise, crossing = self._facing.take(others[some], 1)
            steps -= colours
            steps *= steps
            noise += spreads
            steps /= noise
            # By the log at each point, so that a glint or an edge along the cut spoils only its own stretch.
            step = np.einsum("sp->s", np.log(np.einsum("scp->sp", steps) + 1))
            fits[some] = STEP_WEIGHT * step + LINE_WEIGHT * np.einsum("scp,scp->s", lines, crossing)
        return fits / self._own.shape[-1]

    def log_odds(self, strips: np.ndarray, others: np.ndarray) -> np.ndarray:
        """That each of some numbered strips meets its other, against their being strangers. Plain ones say nothing."""
        beyond = self._fits(strips, others) - (self._usual[strips] + self._usual[others]) / 2 - EVEN_ODDS
        beyond *= (self._printed[strips] + self._printed[others]) / 2
        return np.log(np.exp(np.minimum(beyond, MOST)) + BROKEN)
