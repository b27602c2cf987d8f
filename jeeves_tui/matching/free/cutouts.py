"""What is kept of a photo for a free cut: each piece's face and outline as they lie, about the middle of its area."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from jeeves_tui.matching.faces import RIM, Faces, read_faces
from jeeves_tui.matching.patch import CELL, CLEAN, PATCH, SQUARE, to_lab
from jeeves_tui.matching.rows import Rows
from jeeves_tui.vision.outline import as_complex, as_points, outward, resampled, sample, smoothed
from jeeves_tui.vision.pieces.shape import read_shapes
from jeeves_tui.vision.pieces.tracing import trace_finely

RING = 112  # points round an outline: a seventeenth of a width apart, which shows the neck of a knob
SAMPLES = 48  # points on a face, at which its colour and its room are read
DEPTHS, ASIDE = (0.03, 0.045), (-0.02, 0, 0.02)  # widths from a point at which its print is read, past the worn edge
BEND_BLUR = 1.2  # points
CURVED = 0.02, 0.15  # radians at a point: what a straight stretch counts for, and from which more is no better
FLAT, ON_FLAT = 0.012, -0.3  # radians at a point of a ruled line, and what contact counts there: it is mostly border
MOST_TELLING = 1.3  # times the usual point
MENDS = 10  # a swell and two squeezes, each also by the place across and down the photo, and the outlines' offset
SIZES_VARY = 0.25  # log area by which one puzzle's pieces differ
SLANT = 0.07  # log area by which a hand-held camera makes those at a photo's edge differ from those in its middle


@dataclass(frozen=True)
class Cutouts(Rows):
    """One row for each sighting. A photo's mean piece is one width wide, until the lid tells better."""

    faces: Faces
    rings: np.ndarray  # (n, RING) complex, clockwise
    samples: np.ndarray  # (n, SAMPLES) complex
    steps: np.ndarray  # (n,) widths from one point of the outline to the next
    bends: np.ndarray  # (n, RING) radians by which the outline turns at each point, positive at a corner
    curves: np.ndarray  # (n, RING) how much a contact there says, 1 on the whole: a straight stretch fits too many
    rims: np.ndarray  # (n, RING, 3) Lab of the print just inside each point
    mends: np.ndarray  # (n, MENDS) how far relaxation has changed its photo's outlines

    @property
    def sizes(self) -> np.ndarray:
        return np.sqrt(areas_of(self.rings))

    def warped(self, swells: np.ndarray, squeezes: np.ndarray) -> "Cutouts":
        """Each point z goes to swell * z + squeeze * conj(z)."""
        patches, middle = np.empty_like(self.faces.patches), (PATCH - 1) / 2 * (1 + 1j)
        for patch, old, swell, squeeze in zip(patches, self.faces.patches, swells, squeezes, strict=True):
            columns = [swell + squeeze, 1j * (swell - squeeze), middle - swell * middle - squeeze * middle.conjugate()]
            cv2.warpAffine(old, as_points(np.array(columns)).T, (PATCH, PATCH), patch, cv2.INTER_CUBIC)
        rings, samples = (
            (swells[:, None] * points + squeezes[:, None] * points.conj()).astype(np.complex64)
            for points in (self.rings, self.samples)
        )
        faces, steps = replace(self.faces, patches=patches), self.steps * np.abs(swells).astype(np.float32)
        return replace(self, faces=faces, rings=rings, samples=samples, steps=steps)


def _cross(rings: np.ndarray) -> np.ndarray:
    return (rings.conj() * np.roll(rings, -1, -1)).imag


def areas_of(rings: np.ndarray) -> np.ndarray:
    return np.maximum(_cross(rings).sum(-1) / 2, 1e-9)


def middles_of(rings: np.ndarray) -> np.ndarray:
    """The centres of their areas."""
    near = rings - rings[..., :1]
    return rings[..., 0] + (_cross(near) * (near + np.roll(near, -1, -1))).sum(-1) / (6 * areas_of(near))


def evenly_round(rings: np.ndarray) -> np.ndarray:
    return resampled(list(np.hstack([rings, rings[:, :1]])), RING + 1)[:, :-1]


def _widths(areas: np.ndarray, spots: np.ndarray) -> np.ndarray:
    """The width of the mean piece where each lies: at a slant, the near ones are larger."""
    logs, spots = np.log(areas) - np.log(areas).mean(), spots - spots.mean(0)
    slope = np.linalg.solve(
        spots.T @ spots + (max(logs.std(), SIZES_VARY / 2) / SLANT) ** 2 * np.eye(2), spots.T @ logs
    )
    nearness = np.exp(spots @ slope)
    return np.sqrt(np.mean(areas / nearness) * nearness)


def _bends(rings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    steps = np.roll(rings, -1, 1) - rings
    bends = smoothed(np.angle(steps * np.roll(steps, 1, 1).conj()), BEND_BLUR).astype(np.float32)
    curves = np.minimum(smoothed(np.abs(bends), 2 * BEND_BLUR), CURVED[1]) + CURVED[0]
    turning = smoothed(np.abs(smoothed(bends, BEND_BLUR)), 1.5 * BEND_BLUR)
    flat = np.minimum(2 * smoothed((turning < FLAT).astype(np.float32), 3 * BEND_BLUR), 1)
    return bends, np.minimum(curves / np.median(curves, 1, keepdims=True), MOST_TELLING) * (1 - flat) + ON_FLAT * flat


def _rims(photo: np.ndarray, rings: np.ndarray, widths: np.ndarray) -> np.ndarray:
    inward = -outward(rings) * widths
    seen = [sample(photo, rings + inward * (depth + 1j * aside)) for depth in DEPTHS for aside in ASIDE]
    return to_lab(np.mean(seen, 0))


def cut_out_pieces(photo: np.ndarray, outlines: Sequence[np.ndarray]) -> Cutouts:
    shapes = read_shapes(outlines)
    rings = evenly_round(trace_finely(photo, shapes))
    middles = middles_of(rings)
    widths = _widths(areas_of(rings), 2 * as_points(middles) / max(photo.shape[:2]))[:, None]
    frames, rough = as_points(middles[:, None] + widths * as_complex(SQUARE)), [shape.outline for shape in shapes]
    faces = read_faces(photo, np.array(rough), frames, np.ones(len(shapes), bool), RIM)

    clean = faces.patches[..., 3].reshape(len(faces), -1) > CLEAN
    clean[~clean.any(1), PATCH * (PATCH + 1) // 2] = True
    counts = clean.sum(1, keepdims=True)
    pixels = clean.nonzero()[1][counts.cumsum(0) - counts + (2 * np.arange(SAMPLES) + 1) * counts // (2 * SAMPLES)]
    lab = to_lab(faces.patches.reshape(len(faces), -1, 4)[np.arange(len(faces))[:, None], pixels, :3])
    samples = (pixels % PATCH + 1j * (pixels // PATCH) - (PATCH - 1) / 2 * (1 + 1j)) / CELL
    return Cutouts(
        replace(faces, tones=lab.mean(1), spreads=lab.std(1)),
        ((rings - middles[:, None]) / widths).astype(np.complex64),
        samples.astype(np.complex64),
        (np.abs(np.diff(rings)) / widths).mean(1, dtype=np.float32),
        *_bends(rings),
        _rims(photo, rings, widths),
        np.zeros((len(shapes), MENDS)),
    )
