"""Slide the built parts that float inside the frame to where they belong, since nothing holds them on the grid."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from jeeves_tui.vision.built.cover import Cover
from jeeves_tui.vision.built.likeness import FEWEST, detail, find_cells
from jeeves_tui.vision.built.view import CELL, MARGIN, View

WHOLE = 0.8  # share of the border that a finished frame covers, allowing for its blanks
LEAST_SHIFT = 0.3  # cells off its place, from which an island's cells are misread
SPREAD = 0.2  # cells within which most of a part's cells agree on how far off they are; with more it is turned


@dataclass(frozen=True)
class Island:
    mask: np.ndarray  # as in Cover: the island and the table around it, which moves with it
    shift: np.ndarray  # columns and rows, to where it belongs


def find_islands(view: View, cover: Cover, lid: np.ndarray) -> list[Island]:
    """Those that are out of place in the frame. The lid is as for `read_cover`, and may be a little off for all."""
    _, parts, stats, _ = cv2.connectedComponentsWithStats(np.uint8(cover.seen & (cover.odds > 0)))
    large = np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > FEWEST * CELL**2) + 1
    border, edge = np.zeros(parts.shape, bool), MARGIN * CELL
    border[edge:-edge, edge:-edge] = True
    border[edge + CELL : -edge - CELL, edge + CELL : -edge - CELL] = False
    frame, floating = np.isin(parts, np.intersect1d(large, parts[border])), np.setdiff1d(large, parts[border])
    if not len(floating) or not frame.any():
        return []
    pixels = cv2.resize(view.pixels, lid.shape[1::-1], interpolation=cv2.INTER_AREA)
    matches = find_cells(detail(lid), detail(pixels), cover.seen)
    cols, rows = ((matches[:, :2] + MARGIN) * CELL).astype(int).T

    def shift_of(mask: np.ndarray) -> np.ndarray | None:
        shifts = (matches[:, 2:] - matches[:, :2])[mask[rows, cols]]
        if len(shifts) < FEWEST:
            return None
        usual = np.median(shifts, 0)
        return usual if np.median(np.linalg.norm(shifts - usual, axis=1)) < SPREAD else None

    islands, of_frame = [], shift_of(frame)
    if of_frame is None:
        if frame[border].mean() <= WHOLE:
            return []
        of_frame = np.zeros(2)  # too plain to match, but it spans the art
    for part in floating:
        own = shift_of(parts == part)
        if own is not None and np.linalg.norm(own - of_frame) > LEAST_SHIFT:
            around = cv2.dilate(np.uint8(parts == part), np.ones((2 * CELL + 1,) * 2, np.uint8)) > 0
            islands.append(Island(around & ~frame, own - of_frame))
    return islands


def slid_into_place(view: View, islands: list[Island]) -> View:
    pixels, size = view.pixels.copy(), view.pixels.shape[1::-1]
    for island in islands:
        slide, mask = np.c_[np.eye(2), island.shift * view.cell], cv2.resize(np.uint8(island.mask), size)
        inside = (mask & cv2.warpAffine(mask, slide, size)) > 0
        pixels[inside] = cv2.warpAffine(view.pixels, slide, size)[inside]
    return replace(view, pixels=pixels)
