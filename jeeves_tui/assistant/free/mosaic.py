"""The board's picture for a free cut with no box: the clusters side by side, with what the user has joined lit."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import cv2
import numpy as np

from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.patch import CELL, PATCH, softened
from jeeves_tui.matching.rows import concatenated
from jeeves_tui.session.grid import Grid
from jeeves_tui.vision.outline import as_points, filled

GROUND = 48  # grey, of 255
UNJOINED = 0.35  # share of a piece's print that shows until it is joined
SEAM = 0.6  # brightness of the line round a piece
BETWEEN = 0.5  # widths round each cluster
LONGEST = 1600  # pixels


def _lying_flat(cluster: Poses, cutouts: Cutouts) -> tuple[Poses, complex]:
    """Turned to fill its bounds best, with those at the origin, and their size."""
    rings = cluster.laid(cutouts.rings)
    _, (width, height), degrees = cv2.minAreaRect(as_points(rings.ravel()).astype(np.float32))
    spin = np.exp(-1j * np.radians(degrees + 90 * (height > width)))
    points = as_points((rings * spin).ravel())
    low, size = complex(*points.min(0) - BETWEEN / 2), complex(*np.ptp(points, axis=0) + BETWEEN)
    return replace(cluster, places=cluster.places * spin - low, spins=cluster.spins * spin), size


def _side_by_side(clusters: Sequence[Poses], cutouts: Cutouts, shape: float) -> tuple[Poses, complex]:
    """In rows that make about this width over height."""
    flat = [_lying_flat(one, cutouts) for one in clusters]
    room = max([np.sqrt(shape * sum(size.real * size.imag for _, size in flat)), *(size.real for _, size in flat)])
    laid, at, width, height = [Poses.none()], 0j, 1.0, 0.0
    for cluster, size in flat:
        at = at if at.real + size.real <= room else 1j * height
        laid.append(replace(cluster, places=cluster.places + at))
        at, width, height = at + size.real, max(width, at.real + size.real), max(height, at.imag + size.imag)
    return concatenated(laid), complex(width, height)


def draw_clusters(clusters: Sequence[Poses], cutouts: Cutouts, joined: Collection[int], grid: Grid) -> np.ndarray:
    """As RGB, in the proportions of the grid."""
    poses, used = _side_by_side(clusters, cutouts, shape := grid.cols / grid.rows)
    size = max(used.real / shape, used.imag) * complex(shape, 1)
    scale = min(CELL, LONGEST / max(size.real, size.imag))
    poses = replace(poses, places=(poses.places + (size - used) / 2) * scale, spins=poses.spins * scale)
    canvas = np.full((round(size.imag * scale), round(size.real * scale), 3), GROUND, np.uint8)
    lit = np.isin(poses.pieces, list(joined))
    for piece, place, spin, ring, bright in zip(
        poses.pieces, poses.places, poses.spins / CELL, as_points(poses.laid(cutouts.rings)), lit, strict=True
    ):
        left, top = low = ring.min(0).astype(int).clip(0)
        under = canvas[top : int(ring[:, 1].max()) + 2, left : int(ring[:, 0].max()) + 2]
        warp = as_points(np.array([spin, 1j * spin, place - complex(*low) - spin * (PATCH - 1) / 2 * (1 + 1j)])).T
        face = softened(cutouts.faces.patches[[piece]])[0]
        face = cv2.warpAffine(face, warp, under.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        inside = filled(ring - low, *under.shape[1::-1])
        face[inside > cv2.erode(inside, None, borderValue=0)] *= SEAM
        under[inside > 0] = (GROUND + (face - GROUND) * (1 if bright else UNJOINED))[inside > 0].clip(0, 255)
    return canvas
