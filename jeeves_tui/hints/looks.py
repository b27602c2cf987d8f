"""What the matcher keeps of a photo: each piece squared up to a cell, and its four sides."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import cv2
import numpy as np

from jeeves_tui.vision.outline import as_complex, as_points, evenly, filled
from jeeves_tui.vision.shape import Shape, read_shape

CELL = 32  # pixels to a side of a squared piece; boxes are rarely photographed sharper
PATCH = 52  # pixels, so that the tabs fit too
SIDE_POINTS = 36
SEAM_POINTS = 12
RIM = 0.035  # of a side: the die rounds and darkens this much of the print

SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


@dataclass(frozen=True)
class Looks:
    """One row for each sighting. Side 0 is at the top of the patch, and the others follow clockwise."""

    patches: np.ndarray  # (n, PATCH, PATCH, 4) bytes: RGB, and how much of the pixel is clean print
    tilts: np.ndarray  # (n,) clockwise degrees from the photo to the patch
    bulges: np.ndarray  # (n, 4) as Shape.bulges; NaN for tiles, whose sides say nothing
    sides: np.ndarray  # (n, 4, SIDE_POINTS) complex, in sides of the usual piece, level and centred
    seams: np.ndarray  # (n, 4, SEAM_POINTS, 3) Lab just inside each side
    oblongs: np.ndarray  # (n,) log of the patch's true width over its height
    spots: np.ndarray  # (n, 2) place in the photo, from -1 to 1
    shades: np.ndarray  # (n,) log of the table's brightness here over its usual brightness
    clipped: np.ndarray  # (n,) whether the piece runs off the photo
    misfits: np.ndarray  # (n,) as Shape.misfit

    def __len__(self) -> int:
        return len(self.tilts)

    def __getitem__(self, which: np.ndarray) -> "Looks":
        return Looks(*(getattr(self, field.name)[which] for field in fields(Looks)))

    @property
    def are_tiles(self) -> bool:
        return bool(np.isnan(self.bulges).all())


def joined(looks: Sequence[Looks]) -> Looks:
    return Looks(*(np.concatenate([getattr(one, field.name) for one in looks]) for field in fields(Looks)))


def to_lab(rgb: np.ndarray) -> np.ndarray:
    """Bytes of any shape (..., 3) as CIE Lab, with L from 0 to 100."""
    return cv2.cvtColor(rgb.reshape(1, -1, 3).astype(np.float32) / 255, cv2.COLOR_RGB2Lab).reshape(rgb.shape)


def _squared(photo: np.ndarray, shape: Shape, rim: float) -> tuple[np.ndarray, np.ndarray, float]:
    """A piece's patch, the colours along its seams, and the brightness of the table around it."""
    fine = int(np.clip(round(shape.size / CELL), 2, 4))
    size, middle = PATCH * fine, shape.corners.mean(0)
    to_patch = np.linalg.inv((shape.corners - middle).T @ SQUARE / (CELL * fine))

    low = np.maximum(middle - 1.5 * shape.size, 0).astype(int)
    crop = photo[low[1] : int(middle[1] + 1.5 * shape.size) + 1, low[0] : int(middle[0] + 1.5 * shape.size) + 1]
    shrink = max(int(shape.size / (CELL * fine)), 1)
    if shrink > 1:
        crop = cv2.resize(crop, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    shift = (size - 1) / 2 + to_patch @ (low + (shrink - 1) / 2 - middle)
    image = cv2.warpAffine(crop, np.c_[to_patch * shrink, shift], (size, size), borderMode=cv2.BORDER_REPLICATE)

    def in_patch(points: np.ndarray) -> np.ndarray:
        return (points - middle) @ to_patch.T + (size - 1) / 2

    inside = filled(in_patch(shape.outline), size, size)
    clean = np.uint8(cv2.distanceTransform(inside, cv2.DIST_L2, 3) > rim * CELL * fine + 0.5) * np.uint8(255)
    patch = cv2.resize(np.dstack([image, clean]), (PATCH, PATCH), interpolation=cv2.INTER_AREA)

    weight = (patch[..., 3:] / np.float32(255)) ** 4 + np.float32(1e-6)
    spread = cv2.GaussianBlur(np.dstack([patch[..., :3] * weight, weight]), (0, 0), 1.2)
    along = (in_patch(as_points(shape.sides(SEAM_POINTS))) + 0.5) / fine - 0.5
    seam = cv2.remap(spread, along.astype(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    table = image[::fine, ::fine, 1][inside[::fine, ::fine] == 0]
    return (
        patch,
        to_lab(seam[..., :3] / seam[..., 3:]),
        float(np.log(np.percentile(table, 65) + 8)) if table.size else 0,
    )


def _usual_sizes(shapes: list[Shape], spots: np.ndarray) -> np.ndarray:
    """The size that an average piece would have at each spot, given the camera's slant."""
    sizes = np.log([shape.size for shape in shapes])
    terms = np.c_[np.ones(len(spots)), spots]
    usual = np.full(len(sizes), np.median(sizes))
    for _ in range(3):
        trusted = terms.T / (1 + ((sizes - usual) / 0.06) ** 2)
        usual = terms @ np.linalg.solve(trusted @ terms + np.diag([0, 0.2, 0.2]), trusted @ sizes)
    return np.exp(usual)


def _sides(shape: Shape) -> np.ndarray:
    sides = shape.sides(SIDE_POINTS)
    sides[:, 0], sides[:, -1] = as_complex(shape.corners), np.roll(as_complex(shape.corners), -1)
    return sides


def levelled(sides: np.ndarray) -> np.ndarray:
    """Complex curves, each centred and turned so that its ends are level."""
    chords = sides[:, -1:] - sides[:, :1]
    return (sides - sides.mean(1, keepdims=True)) * np.exp(-1j * np.angle(chords))


def _touches_edge(shape: Shape, photo: np.ndarray) -> bool:
    return bool(np.minimum(shape.outline, photo.shape[1::-1] - shape.outline).min() < RIM * shape.size)


def _tile(corners: np.ndarray) -> Shape:
    outline = evenly(corners - 0.5)
    at = np.abs(as_complex(outline) - as_complex(corners - 0.5)[:, None]).argmin(1)
    return Shape(outline, at, corners - 0.5, 0)


def look_at(photo: np.ndarray, outlines: Sequence[np.ndarray], tiles: bool = False) -> Looks:
    """Describe one photo's pieces. Tiles are given by their corners, from the top left, and are never turned."""
    shapes = [_tile(np.asarray(outline, float)) if tiles else read_shape(outline) for outline in outlines]
    patches, seams, tables = zip(*(_squared(photo, shape, 0 if tiles else RIM) for shape in shapes), strict=True)
    corners = as_complex(np.array([shape.corners for shape in shapes]))
    across = corners[:, 1] - corners[:, 0] + corners[:, 2] - corners[:, 3]
    down = corners[:, 3] - corners[:, 0] + corners[:, 2] - corners[:, 1]
    spots = 2 * as_points(corners.mean(1)) / photo.shape[1::-1] - 1
    sides = np.array([levelled(_sides(shape)) for shape in shapes]) / _usual_sizes(shapes, spots)[:, None, None]
    return Looks(
        patches=np.array(patches),
        tilts=-np.degrees(np.angle(across / abs(across) - 1j * down / abs(down))) % 360,
        bulges=np.array([np.full(4, np.nan) if tiles else shape.bulges for shape in shapes]),
        sides=sides.astype(np.complex64),
        seams=np.array(seams),
        oblongs=np.log(abs(across) / abs(down)),
        spots=spots,
        shades=(tables - np.median(tables)) * (not tiles),
        clipped=np.array([_touches_edge(shape, photo) for shape in shapes]),
        misfits=np.array([shape.misfit for shape in shapes]),
    )
