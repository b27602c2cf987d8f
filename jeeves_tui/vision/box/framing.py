"""Judge which quad frames the art, and not the lid, a mount or something in the picture."""

import cv2
import numpy as np

from jeeves_tui.vision.box.lines import norm, sample, within
from jeeves_tui.vision.box.quads import FAIR, Quads, frame, true_shape

SHORTLIST = 400  # quads whose colours are looked at
SAMPLES = np.linspace(0.04, 0.96, 40)  # shares of the way along a side, clear of its corners
BAND = 2.5  # pixels from a side: clear of its blur, yet within a keyline
NOISE, NOISE_SAMPLES = 3.5, 5  # Lab units by which a point of one ink differs from the mean of so many around it
SAME_INK = 14.0  # Lab units by which one ink differs from one side of a lid to another
SAME_GRADIENT = 21.0  # Lab units by which a border strays from an even gradient along one side
LIGHTING = np.array([0.4, 1, 1], np.float32)  # uneven light changes lightness far more than hue
SQUARE_CELL = 0.04  # log of a cell's width over its height; as near to square as the grid's counts can tell
CLEARLY_SIDEWAYS = 0.3  # log ratio by which cells are squarer with the art turned
FRAMED = 0.55  # share of each side that has an edge and a plain border; a badge may hide the rest
UNDER_GLARE = 36.0  # Lab units; how far glare takes one side of a border from another
AMPLE_AREA = 0.3  # of the photo; anything larger is no likelier to be the art

# Log odds for a unit of each cue. Fitted to varied simulated lids, rounded, and checked against real ones.
WEIGHTS = {
    "edge": 28.0,
    "weakest edge": 9.0,
    "ends": 4.0,  # sides that reach their corners
    "overshoot": -31.0,  # a horizon or a table's edge runs on past the corner
    "keyline inside": -9.0,  # of nested frames, the art is the innermost
    "edges inside": -15.0,
    "frame inside": -3.0,
    "sides seen": 6.0,
    "all sides seen": 1.0,
    "sides barely seen": -8.0,  # any short stroke near the photo's edge makes one
    "whole photo": 2.0,  # above its fit: missing a sliver of border costs less than cropping a bare picture
    "size": 6.0,  # a logo or an inset picture is framed as neatly, but is small
    "left out when open": -25.0,  # a photo close enough to cut the art off has little else in it
    "oblong cells": -11.0,
    "on its side": -4.0,
    "skew": -27.0,
    "plain outside": 10.0,
    "one border": 7.0,  # the same colour outside several sides, which a sky above a horizon lacks
    "plain inside": -13.0,  # the edge of a lid or a mount
    "plain where open": -1.5,
    "border inside": -3.0,
    "border on both sides": -3.0,  # some sides follow the art and others the lid
}


def best_quad(lab: np.ndarray, quads: Quads, aspect: float) -> Quads:
    """The one quad most like art whose width is about `aspect` times its height."""
    scores = _weigh(_shape_cues(lab, quads, aspect))
    shortlist = np.union1d([0], np.argsort(-scores, kind="stable")[:SHORTLIST])
    scores = scores[shortlist] + _weigh(_colour_cues(lab, quads[shortlist]))
    return quads[shortlist[[scores.argmax()]]]


def framed_quads(lab: np.ndarray, quads: Quads) -> Quads:
    """Those with an edge and one plain colour outside it all round, most like art first."""
    quads = quads[quads.edge.min(axis=1) > FRAMED]
    if not len(quads.edge):
        return quads
    colours, plain = _band(lab, quads, -BAND)
    apart = norm((colours[:, :, None] - colours[:, None]) * LIGHTING).max(axis=(1, 2))
    order = np.argsort(-_weigh(_shape_cues(lab, quads, 1) | _colour_cues(lab, quads)), kind="stable")
    return quads[order[((plain.min(axis=1) > FRAMED) & (apart < UNDER_GLARE))[order]]]


def _weigh(cues: dict[str, np.ndarray]) -> np.ndarray:
    return np.sum([WEIGHTS[name] * cue for name, cue in cues.items()], axis=0)


def _shape_cues(lab: np.ndarray, quads: Quads, aspect: float) -> dict[str, np.ndarray]:
    size = frame(lab)[2]
    shape, skew = true_shape(quads.corners, size)
    is_open = quads.seen == 0
    closed = ~is_open.any(axis=1)
    a, b, c, d = quads.corners.clip(0, size).transpose(1, 0, 2)
    area = (np.abs((c - a)[:, 0] * (d - b)[:, 1] - (c - a)[:, 1] * (d - b)[:, 0]) / 2 / size.prod()).clip(1e-3, 1)
    lies_flat = np.abs(quads.lines[:, 0, 1]) > np.abs(quads.lines[:, 0, 0])
    shape = np.log(np.where(lies_flat, shape, 1 / shape))
    upright, sideways = np.abs(shape - np.log(aspect)), np.abs(shape + np.log(aspect))
    return {
        "edge": (quads.seen * (quads.edge - FAIR)).mean(axis=1),
        "weakest edge": np.where(is_open, FAIR, quads.edge).min(axis=1).clip(0, FAIR),
        "ends": (quads.seen * (quads.ends - FAIR)).mean(axis=1),
        "overshoot": quads.overshoot.mean(axis=1),
        "keyline inside": (quads.keyline**2).mean(axis=1),
        "edges inside": (quads.inset**2).mean(axis=1),
        "frame inside": np.sort(quads.inset, axis=1)[:, :2].mean(axis=1),
        "sides seen": quads.seen.mean(axis=1),
        "all sides seen": 1.0 * closed,
        "sides barely seen": ((1 - quads.seen) ** 2 * ~is_open).sum(axis=1),
        "whole photo": 1.0 * is_open.all(axis=1),
        "size": np.log(np.minimum(area, AMPLE_AREA)),
        "left out when open": np.sqrt(1 - area) * is_open.mean(axis=1),
        "oblong cells": np.maximum(np.minimum(upright, sideways) - SQUARE_CELL, 0),
        "on its side": np.clip(upright - sideways, 0, CLEARLY_SIDEWAYS) / CLEARLY_SIDEWAYS,
        "skew": skew * np.where(closed, 1, 0.5),
    }


def _colour_cues(lab: np.ndarray, quads: Quads) -> dict[str, np.ndarray]:
    closed = quads.seen > 0
    (outer, plain_outside), (inner, plain_inside) = _band(lab, quads, -BAND), _band(lab, quads, BAND)
    plain_outside *= closed
    return {
        "plain outside": (quads.seen * (plain_outside - FAIR)).mean(axis=1),
        "one border": _same_ink(outer, plain_outside, outer, plain_outside).mean(axis=1),
        "plain inside": (plain_inside**2 * closed).mean(axis=1),
        "plain where open": (plain_inside**2 * ~closed).mean(axis=1),
        "border inside": (_same_ink(inner, plain_inside, inner, plain_inside) * closed).mean(axis=1),
        "border on both sides": _same_ink(inner, plain_inside, outer, plain_outside).mean(axis=1),
    }


def _band(lab: np.ndarray, quads: Quads, inward: float) -> tuple[np.ndarray, np.ndarray]:
    """So many pixels inside each side: the median colour, and the share of the side that is plain."""
    count, starts = len(SAMPLES), quads.corners + inward * quads.lines[..., :2]
    points = starts[:, :, None] + (np.roll(quads.corners, -1, axis=1) - quads.corners)[:, :, None] * SAMPLES[:, None]
    colours, shown = sample(lab, points), within(points, lab)
    local = cv2.blur(colours.reshape(-1, count, 3), (NOISE_SAMPLES, 1)).reshape(colours.shape)
    # Borders are often printed as a gradient, so the expected colour runs from one half's median to the other's.
    halves = np.sort(colours.reshape(-1, 4, 2, count // 2, 3), axis=3)[:, :, :, count // 4, None]
    share = np.linspace(-0.5, 1.5, count, dtype=np.float32)[:, None]
    expected = halves[:, :, 0] * (1 - share) + halves[:, :, 1] * share
    plain = np.exp(
        -((norm(colours - local) / NOISE) ** 2) - (norm((colours - expected) * LIGHTING) / SAME_GRADIENT) ** 2
    )
    return np.sort(colours, axis=2)[:, :, count // 2], (plain * shown).sum(axis=2) / np.maximum(shown.sum(axis=2), 1)


def _same_ink(colours: np.ndarray, plain: np.ndarray, others: np.ndarray, others_plain: np.ndarray) -> np.ndarray:
    """For each side of one band, how surely it is the same plain colour as a different side of another."""
    same = np.exp(-((norm((colours[:, :, None] - others[:, None]) * LIGHTING) / SAME_INK) ** 2))
    return (same * np.sqrt(plain[:, :, None] * others_plain[:, None]) * (1 - np.eye(4))).max(axis=2)
