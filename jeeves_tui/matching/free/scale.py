"""Find how large the pieces are on the lid, and take each photo's slant out of them.

The count gives a first scale, but lids round it, and a photo's pieces are only a sample. The anchors tell the rest:
alignment says how far each had to swell and squeeze.
"""

from dataclasses import replace

import numpy as np

from jeeves_tui.matching.alignment import Prints
from jeeves_tui.matching.free.cutouts import SIZES_VARY, Cutouts
from jeeves_tui.matching.free.picture import Art, Picture
from jeeves_tui.matching.free.poses import Poses, aligned, matched
from jeeves_tui.matching.free.sweep import Sweep
from jeeves_tui.matching.lid import Lid
from jeeves_tui.parallel import Tick

SCOUTS, SCOUT_LOOKS = 20, 100  # pieces that are sought at many scales, and the places aligned for each
ZOOMS = tuple(1.12**step for step in range(-4, 5))  # from a count of 500 for 200 pieces, to 200 for 500
FEWEST = 3  # anchors that agree, from which they know better than the count
AGREE = 0.1  # log scale within which they do
ROUNDED = 0.12  # log ratio by which the area that the pieces show may differ from the count
LOOSE = 0.12  # share by which a patch may give while its shape is measured
JITTER = 0.015  # share by which one anchor's measures err
PHOTO, TILT, BEND = 0.02, 0.04, 0.02  # priors: on a photo's scale, on its squeeze, and on how both change across it
ROUNDS = 3  # of reweighting, since a few anchors are wrong


def measured(cutouts: Cutouts, lid: Lid, anchors: Poses) -> Poses:
    """The anchors, aligned again with little to hold them back."""
    if not len(anchors):
        return anchors
    prints, rows = (
        Prints.of(cutouts.faces.patches[anchors.pieces], np.full(len(anchors), LOOSE)),
        np.arange(len(anchors)),
    )
    again = aligned(prints, lid, rows, anchors.places[:, None], anchors.spins[:, None])
    return replace(again, pieces=anchors.pieces)


def to_scale(art: Art, cutouts: Cutouts, tick: Tick) -> Picture:
    """The picture at the size, and in the proportions, that some detailed pieces show."""
    picture, size = Picture.of(art, art.size), art.size
    scouts = cutouts[np.argsort(-cutouts.faces.details(), kind="stable")[:SCOUTS]]
    if len(scouts) < FEWEST:
        return picture
    prints = Prints.of(scouts.faces.patches, np.full(len(scouts), LOOSE / 2))
    poses = matched(prints, scouts.faces.patches, picture.lid, Sweep(picture.lid), ZOOMS, SCOUT_LOOKS, tick)
    anchors = measured(scouts, picture.lid, poses.anchors())
    zooms = np.log(np.abs(anchors.spins))
    agreeing = np.abs(zooms - np.median(zooms)) < AGREE if len(zooms) else np.zeros(0, bool)
    if (count := agreeing.sum()) < max(FEWEST, len(zooms) / 2):
        return picture
    # A slanted photo squeezes pieces too, but each in its own direction on the lid.
    wider = np.median((anchors.squeezes / anchors.spins.conj()).real[agreeing]) * count / (count + FEWEST)
    size = complex(size.real / (1 + wider), size.imag / (1 - wider)) / float(np.exp(np.median(zooms[agreeing])))
    picture, whole = Picture.of(art, size), size.real * size.imag
    # What seemed the puzzle's outline may be that of a motif on a plain ground.
    fills_corners = abs(np.log(whole / art.count)) < abs(np.log(picture.area / art.count)) - ROUNDED
    return Picture.of(replace(art, outline=None), size) if fills_corners else picture


def _fitted(terms: np.ndarray, priors: np.ndarray, known: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """For every row of terms, what a robust linear fit to the `known` rows gives."""
    weights, taught = np.ones(len(known)), terms[known]
    for _ in range(ROUNDS):
        weighted = taught.T * weights
        fit = np.linalg.solve(weighted @ taught + np.diag((JITTER / priors) ** 2), weighted @ seen)
        weights = 1 / (1 + np.abs(seen - taught @ fit) ** 2 / (2 * JITTER) ** 2)
    return terms @ fit


def unslanted(cutouts: Cutouts, photos: np.ndarray, anchors: Poses) -> tuple[Cutouts, np.ndarray]:
    """The pieces at the lid's scale and as seen from above, and how each was swollen, from `measured` anchors."""
    swells, squeezes = np.ones(len(cutouts)), np.zeros(len(cutouts), complex)
    for photo in np.unique(photos):
        own, its = np.flatnonzero(photos == photo), anchors[photos[anchors.pieces] == photo]
        terms, known = np.c_[np.ones(len(own)), cutouts.faces.spots[own]], np.searchsorted(own, its.pieces)
        of_sample = np.hypot(PHOTO, SIZES_VARY / np.sqrt(len(own)))
        swells[own] = np.exp(_fitted(terms, np.array([of_sample, TILT, TILT]), known, np.log(np.abs(its.spins))))
        squeezes[own] = _fitted(terms, np.array([TILT, BEND, BEND]), known, its.squeezes / its.spins)
    return cutouts.warped(swells, swells * squeezes), swells
