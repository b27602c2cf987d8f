"""Know a free cut's piece again. It has no corners to square it by, so its whole outline lines two sightings up."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.matching.reidentify.faces import Face, Likeness, compare
from jeeves_tui.matching.reidentify.repeats import DOING, OTHER_PRINT, OTHER_TINT, PLAIN_PROOF, unrivalled
from jeeves_tui.matching.rows import concatenated, photo_numbers
from jeeves_tui.parallel import in_batches
from jeeves_tui.progress import Progress, unwatched

ORDERS = np.arange(2, 15)  # of the Fourier series: they show a piece's knobs, but not the noise of tracing
SHIFTS = 120  # turns that are tried
SHORTLIST = 3  # earlier sightings that get the close comparison
ALIKE = 0.13  # of its area, over those orders: two tracings of one piece differ by less, even at a slant
SAME, LEAD = 0.016, 1.5  # of a side, between outlines as `compare` lines them up; the factor to the next likest
TWINS = 0.75  # of the least such gap between two pieces in one photo, which are surely two
TURNS = 4  # that are told apart by print, for an outline that is nearly symmetric
AT_ONCE = 16  # sightings


def _series(cutouts: Cutouts) -> np.ndarray:
    """Of how each piece's area lies round its middle. A blank that one tracing missed changes little of that."""
    rings, onward = cutouts.rings, np.roll(cutouts.rings, -1, 1)
    swept = (rings.conj() * onward).imag[:, None]
    series = swept @ np.exp(1j * np.angle(rings + onward)[..., None] * ORDERS) / swept.sum(2, keepdims=True)
    return series[:, 0].astype(np.complex64)


def _misses(mine: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """(mine, SHIFTS, theirs) between series, with mine turned."""
    turned = mine[:, None] * np.exp(2j * np.pi * np.outer(np.arange(SHIFTS), ORDERS) / SHIFTS).astype(np.complex64)
    powers = [np.square(np.abs(one)).sum(1) for one in (mine, theirs)]
    products = np.ascontiguousarray(turned).view(np.float32) @ np.ascontiguousarray(theirs).view(np.float32).T
    return np.sqrt(np.maximum(powers[0][:, None, None] + powers[1] - 2 * products, 0))


def _lined_up(mine: Cutouts, theirs: Cutouts) -> tuple[Likeness, complex]:
    """How two single sightings compare, and the spin that takes the first to the second."""
    misses = _misses(_series(mine), _series(theirs))[0, :, 0]
    least = np.flatnonzero(
        (misses <= np.minimum(np.roll(misses, 1), np.roll(misses, -1))) & (misses <= max(ALIKE, misses.min()))
    )
    face, found, none = Face.of(theirs.warped(1 / theirs.sizes, np.zeros(1)).faces.patches[0]), [], np.zeros(1)
    for spin in np.exp(2j * np.pi * least[np.argsort(misses[least])][:TURNS] / SHIFTS):
        likeness = compare(Face.of(mine.warped(spin / mine.sizes, none).faces.patches[0]), face)
        found.append((likeness, complex(spin * theirs.sizes[0] / mine.sizes[0])))
    return max(found, key=lambda one: one[0].print - one[0].outline / SAME / 4)


def spin_between(mine: Cutouts, theirs: Cutouts) -> complex:
    """What takes one sighting of a piece to another."""
    return _lined_up(mine, theirs)[1]


def _likest(
    cutouts: Cutouts, series: np.ndarray, others: np.ndarray, sightings: np.ndarray
) -> list[tuple[int, int, Likeness]]:
    misses = _misses(series[sightings], series[others]).min(1)
    misses[sightings[:, None] == others] = np.inf
    return [
        (one, int(others[column]), _lined_up(cutouts[one : one + 1], cutouts[others[[column]]])[0])
        for one, row in zip(sightings.tolist(), misses, strict=True)
        for column in np.argsort(row, kind="stable")[:SHORTLIST]
        if row[column] < ALIKE
    ]


def find_free_repeats(
    known: Sequence[Cutouts], pieces: Iterable[Sequence[int]], new: Sequence[Cutouts], progress: Progress = unwatched
) -> list[tuple[int, int]]:
    """As `find_repeats`."""
    cutouts, photos = concatenated([*known, *new]), photo_numbers([*known, *new])
    series, repeats = _series(cutouts), list[tuple[int, int]]()
    owners = {sighting: piece[0] for piece in pieces for sighting in piece}

    def likest(sightings: np.ndarray, others: np.ndarray, photo: int) -> list[tuple[int, int, Likeness]]:
        def tick(done: float) -> None:
            progress(DOING, (photo - len(known) + done) / len(new))

        return [
            one
            for part in in_batches(partial(_likest, cutouts, series, others), sightings, AT_ONCE, tick)
            for one in part
        ]

    for photo in range(len(known), len(known) + len(new)):
        sightings, claims = np.flatnonzero(photos == photo), dict[tuple[int, int], float]()
        found = likest(sightings, np.array(sorted(owners)), photo) if owners else []
        same = SAME
        if any(likeness.outline < SAME for *_, likeness in found):
            crowd = np.flatnonzero(photos == np.bincount(photos).argmax())
            same = min([SAME, *(TWINS * likeness.outline for *_, likeness in likest(crowd, crowd, photo))])
        for one, other, likeness in found:
            rivals = [like.outline for own, rival, like in found if own == one and owners[rival] != owners[other]]
            plain = bool(cutouts.faces.plain[[one, other]].any())
            by_print = likeness.proves(len(owners)) and not plain
            by_cut = likeness.outline < min([same, *(gap / LEAD for gap in rivals)]) and likeness.tint < OTHER_TINT
            if by_print or (by_cut and (plain or likeness.print > OTHER_PRINT)):
                claims[owners[other], one] = max(likeness.print, PLAIN_PROOF * by_cut)
        seen_in: dict[int, set[int]] = {}
        for sighting, piece in owners.items():
            seen_in.setdefault(piece, set()).add(photos[sighting])
        pairs = sorted(unrivalled(claims, seen_in))
        owners |= {one: one for one in sightings.tolist()} | {one: piece for piece, one in pairs}
        repeats += pairs
    return repeats
