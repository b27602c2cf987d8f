"""Trace outlines again at the photo's full size, to a fraction of a pixel, and cut them into sides.

The finder's outline is right to about a fiftieth of a side, and one die's tabs differ by little more. Each point moves
across the outline to where the piece's colour there turns fastest into the table's there, so print needs no threshold.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from jeeves_tui.vision.outline import as_complex, as_points, outward, resampled, sample, smoothed
from jeeves_tui.vision.pieces.network import BEST_SIDE
from jeeves_tui.vision.pieces.shape import NEXT, SIDE_POINTS, Shape, misfit_with, read_shapes
from jeeves_tui.vision.pixels import scaled

POINTS = 280  # round an outline: a fortieth of a side apart
ACROSS = 17  # samples across the outline at each point
REACH = 0.06  # sides each way that are searched
LEAST_REACH = 3.0  # pixels: a sharp edge is blurred over about this
NORMAL_BLUR, SHIFT_BLUR = 1.5, 0.7  # points along the outline: of its direction, and of the way to the edge
HOMING = 0.6  # share by which a slope at the furthest reach counts for less
LARGEST = 260  # pixels to a side, above which a photo is shrunk first: the samples would miss most of its pixels
FAINT = 10  # levels of 255 between piece and table, under which the finder's outline stands
EVEN = 20  # levels of 255 within which a plain piece's rim keeps to one colour
SHOULDER = 0.06, 0.2  # sides from a corner between which the cut is straight, past any wear and before the tab
FURTHEST_CORNER = 0.09  # sides by which the meeting of two shoulders may lie off the outline
ODD = 6.0  # misfit from which a piece's corners are read again
ANOTHER_CORNER = 0.15  # sides between two readings of a corner, from which they differ
LEAD = 2.0  # misfit by which other corners must fit the fine outline better: its noise can look like a corner
AT_ONCE = 16  # outlines, sized to stay in the processor's cache


def _evenly(rings: np.ndarray) -> np.ndarray:
    return resampled(list(np.hstack([rings, rings[:, :1]])), POINTS + 1)[:, :-1]


def _onto_edge(photo: np.ndarray, rings: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Arrays run over red, green and blue, then across the outline, then over the rings and their points."""
    across, steps = (
        outward(smoothed(rings, NORMAL_BLUR)) * reach,
        np.linspace(-1, 1, ACROSS, dtype=np.float32)[:, None, None],
    )
    places = rings.astype(np.complex64) + across.astype(np.complex64) * steps
    colours = np.array(cv2.split(sample(photo, places.reshape(-1, POINTS))), np.float32).reshape(3, *places.shape)
    own = colours[:, :3].mean(1)
    contrast = smoothed(colours[:, -3:].mean(1) - own, 2)
    size = np.linalg.norm(contrast, axis=0)
    apart = np.einsum("carp,crp->arp", colours, contrast / (size + 1e-3))
    # A shadow can lie towards the piece's colour from the table's. With no print, any other colour is past the edge.
    plain = np.percentile(np.linalg.norm(own - np.median(own, 2, keepdims=True), axis=0), 90, 1) < EVEN
    apart[:, plain] = np.linalg.norm(colours[:, :, plain] - smoothed(own[:, None, plain], 1), axis=0)
    slopes = smoothed(np.maximum(apart[2:] - apart[:-2], 0), SHIFT_BLUR) * (1 - HOMING * steps[1:-1] ** 2)
    weights = np.square(np.square(slopes)) + np.float32(1e-6)
    shift, trust = (weights * steps[1:-1]).sum(0) / weights.sum(0), size**2 / (size**2 + FAINT**2)
    return rings + across * smoothed(shift * trust, SHIFT_BLUR)


def trace_finely(photo: np.ndarray, shapes: Sequence[Shape], kept: np.ndarray | bool = False) -> np.ndarray:
    """(shapes, POINTS) complex outlines. The (shapes, 4) `kept` sides stay as they are, having no table beside them."""
    sizes = np.array([shape.size for shape in shapes])
    small = scaled(photo, LARGEST / np.median(sizes)) if np.median(sizes) > 1.5 * LARGEST else photo
    scale = small.shape[1] / photo.shape[1]
    rings = (as_complex(np.array([shape.outline for shape in shapes])) + 0.5 + 0.5j) * scale - 0.5 - 0.5j
    at = np.array([shape.at for shape in shapes]) * POINTS / rings.shape[1]
    sides = (at[..., None] <= np.arange(POINTS)).sum(1) - 1
    free = ~np.take_along_axis(np.broadcast_to(kept, at.shape), sides, 1)
    rings, reaches = _evenly(rings), np.maximum(REACH * sizes * scale, LEAST_REACH)[:, None] * free
    for some in (np.s_[first : first + AT_ONCE] for first in range(0, len(rings), AT_ONCE)):
        rings[some] = _onto_edge(small, rings[some], reaches[some])
    return (_evenly(rings) + 0.5 + 0.5j) / scale - 0.5 - 0.5j


def with_better_corners(shapes: Sequence[Shape], rings: np.ndarray) -> list[Shape]:
    """An irregular piece can be read with a corner on the lip of a blank. Its fine outline tells better."""
    better, odd = list(shapes), [number for number, shape in enumerate(shapes) if shape.misfit > ODD]
    for number, again in zip(odd, read_shapes(list(as_points(rings[odd])), fine=True), strict=True):
        first = shapes[number]
        moved = np.abs(as_complex(again.corners)[:, None] - as_complex(first.corners)).min(1).max()
        if moved <= ANOTHER_CORNER * again.size:
            continue
        gain = misfit_with(again.outline, first.corners, fine=True) - again.misfit
        if first.size < BEST_SIDE:  # then the finder saw as much, and busy print frays the fine outline
            gain -= misfit_with(first.outline, again.corners, fine=False) - first.misfit
        if gain > LEAD:
            better[number] = replace(again, misfit=min(again.misfit, first.misfit))
    return better


def _shoulders(rings: np.ndarray, at: np.ndarray, sizes: np.ndarray, onward: int) -> tuple[np.ndarray, np.ndarray]:
    """A point of the straight stretch after each corner, or before it, and its direction away from the corner."""
    step = np.abs(rings - np.roll(rings, 1, 1)).mean(1)
    spots = np.linspace(*SHOULDER, 7)
    places = at[..., None] + onward * spots * (sizes / step)[:, None, None]
    whole, each = np.floor(places).astype(int), np.arange(len(rings))[:, None, None]
    before, after = rings[each, whole % POINTS], rings[each, (whole + 1) % POINTS]
    points = before + (after - before) * (places - whole)
    heading = points @ (spots - spots.mean())
    return points.mean(2), heading / (np.abs(heading) + 1e-9)


def cut_into_sides(rings: np.ndarray, corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(n, 4, SIDE_POINTS) complex sides, and the (n, 4) radians by which each corner is blunter than a right angle.

    Corners are rounded or chipped, so each is moved from near the one given to where its two shoulders cross.
    """
    sizes = np.abs(corners - corners[:, NEXT]).mean(1)
    for _ in range(2):
        at = np.abs(rings[:, None] - corners[..., None]).argmin(2)
        (before, back), (after, ahead) = (_shoulders(rings, at, sizes, onward) for onward in (-1, 1))
        meeting = before + back * ((after - before).conj() * ahead).imag / ((back.conj() * ahead).imag + 1e-9)
        tips = np.take_along_axis(rings, at, 1)
        corners = np.where(np.abs(meeting - tips) < FURTHEST_CORNER * sizes[:, None], meeting, tips)
    worn, twice = round(SHOULDER[0] * POINTS / 7), np.tile(rings, 2)
    starts, ends = (at + worn).tolist(), (at + np.maximum((at[:, NEXT] - at) % POINTS - worn + 1, 0)).tolist()
    firsts, lasts = corners[..., None], corners[:, NEXT, None]
    runs = [
        np.concatenate([firsts[piece, side], twice[piece, starts[piece][side] : ends[piece][side]], lasts[piece, side]])
        for piece, side in np.ndindex(len(rings), 4)
    ]
    return resampled(runs, SIDE_POINTS).reshape(len(rings), 4, -1), np.angle(back * ahead.conj() * -1j)
