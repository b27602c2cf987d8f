"""What is kept of a photo for a free cut: each piece's face and outline as they lie, about the middle of its area."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from jeeves_tui.matching.faces import RIM, Faces, read_faces
from jeeves_tui.matching.patch import CELL, CLEAN, PATCH, SQUARE, to_lab
from jeeves_tui.matching.rows import Rows
from jeeves_tui.vision.outline import as_complex, as_points, resampled, smoothed
from jeeves_tui.vision.pieces.shape import read_shapes
from jeeves_tui.vision.pieces.tracing import trace_finely

RING = 112  # points round an outline: a seventeenth of a width apart, which shows the neck of a knob
SAMPLES = 48  # points on a face, at which its colour and its room are read
SIZES_VARY = 0.25  # log area by which one puzzle's pieces differ
SLANT = 0.15  # log area by which a hand-held camera makes those at a photo's edge differ from those in its middle


@dataclass(frozen=True)
class Cutouts(Rows):
    """One row for each sighting. A photo's mean piece is one width wide, until the lid tells better."""

    faces: Faces
    rings: np.ndarray  # (n, RING) complex, clockwise
    samples: np.ndarray  # (n, SAMPLES) complex
    bends: np.ndarray  # (n, RING) radians by which the outline turns at each point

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
        return Cutouts(replace(self.faces, patches=patches), rings, samples, self.bends)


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
    slope = np.linalg.solve(spots.T @ spots + (SIZES_VARY / SLANT) ** 2 * np.eye(2), spots.T @ logs)
    nearness = np.exp(spots @ slope)
    return np.sqrt(np.mean(areas / nearness) * nearness)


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
    steps = np.roll(rings, -1, 1) - rings
    return Cutouts(
        replace(faces, tones=lab.mean(1), spreads=lab.std(1)),
        ((rings - middles[:, None]) / widths).astype(np.complex64),
        samples.astype(np.complex64),
        np.abs(smoothed(np.angle(steps * np.roll(steps, 1, 1).conj()), 1)).astype(np.float32),
    )
