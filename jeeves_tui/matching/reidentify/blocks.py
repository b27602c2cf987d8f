"""Part a block of a free cut. Its cuts follow no rule and seldom show, so it is filled with pieces seen before."""

import cv2
import numpy as np

from jeeves_tui.matching.alignment import Prints
from jeeves_tui.matching.free.contacts import BESIDE, facing
from jeeves_tui.matching.free.cutouts import DEPTHS, RING, areas_of
from jeeves_tui.matching.free.evidence import FreeEvidence
from jeeves_tui.matching.free.picture import read_at
from jeeves_tui.matching.free.poses import Poses, aligned
from jeeves_tui.matching.free.room import OVERLAP, Room
from jeeves_tui.matching.free.windows import Windows, open_windows, proposals
from jeeves_tui.matching.lid import MARGIN, Lid, in_pixels
from jeeves_tui.matching.patch import CELL, to_lab
from jeeves_tui.parallel import Tick
from jeeves_tui.vision.outline import as_complex, as_points, outward

COUNTS = 1.3 ** np.arange(13)  # areas in mean pieces that a block is tried as: up to two dozen
PLAY = 0.03  # widths: a block's outline is rougher than a piece's
COMPARED = 30  # poses whose print is looked at, at a time
GIVE = 0.06  # share by which a print may swell or squeeze
BY_PRINT = -6.0, 15.0  # the range of its log odds
BELONGS, BEYOND_DOUBT = 7.0, 22.0  # log odds from which a piece is laid in the block, and no other scale is tried
TOUCHING = 5  # points of an outline that make a join: more than meet at a corner
FILLED, SNUG = 0.93, 0.78  # shares of the block that its pieces must cover, and of each one's outline that must meet


class _Hole:
    """A block at one scale, as room to be filled: all round it counts as laid."""

    def __init__(self, photo: np.ndarray, ring: np.ndarray, width: float) -> None:
        self.origin, self.width = complex(ring.real.min(), ring.imag.min()), width
        self.ring = (ring - self.origin) / width
        size = [int((side + 2 * MARGIN) * CELL) for side in (self.ring.real.max(), self.ring.imag.max())]
        to_photo = as_points(
            np.array([width / CELL, 1j * width / CELL, self.origin - in_pixels(np.array(0j)) * width / CELL])
        ).T
        finer = max(round(width / CELL), 1)
        to_photo[:, 2] -= (finer - 1) / 2 * width / CELL / finer
        to_photo[:, :2] /= finer
        seen = cv2.warpAffine(
            photo, to_photo, [side * finer for side in size], flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        )
        self.image = cv2.resize(seen, size, interpolation=cv2.INTER_AREA)
        self.room = Room.within(self.image.shape[:2], self.ring)
        self.lid = Lid(self.image, self.room.gaps > 0)

    def best(self, known: FreeEvidence, pieces: np.ndarray, tick: Tick) -> tuple[Poses, np.ndarray]:
        """Poses along its open room, likeliest first, and their log odds."""
        points, cutouts, room = open_windows(self.room.gaps, 0), known.cutouts, self.room
        inward = -outward(points) * DEPTHS[1]
        inward[:, [0, -1]] = inward[:, [1, -2]]
        windows = Windows.of(
            points, to_lab(read_at(self.image, points + inward)) if len(points) else np.zeros((*points.shape, 3))
        )
        poses = proposals(windows, pieces, known.windows[pieces], lambda places: known.by_colour(pieces, places), tick)
        poses = poses[room.overlaps(poses.laid(cutouts.samples)) < 2 * OVERLAP]
        poses = room.fitted(poses, cutouts.rings, np.zeros(len(cutouts), bool))
        odds = room.odds(poses, cutouts, np.full(len(cutouts), PLAY))
        kept = poses.distinct(odds)
        if not len(kept := kept[np.argsort(-odds[kept], kind="stable")[:COMPARED]]):
            return poses, odds
        poses, prints = poses[kept], Prints.of(cutouts.faces.patches[poses.pieces[kept]], np.full(len(kept), GIVE))
        fits = aligned(prints, self.lid, np.arange(len(kept)), poses.places[:, None], poses.spins[:, None]).fits
        order = np.argsort(-(odds := odds[kept] + fits.clip(*BY_PRINT)), kind="stable")
        return poses[order], odds[order]


def part_block(
    photo: np.ndarray, outline: np.ndarray, known: FreeEvidence, tick: Tick
) -> tuple[np.ndarray, list[tuple[int, int]]] | None:
    """The complex outlines of the known pieces that fill this one, if two or more do, and which pairs touch."""
    ring, pieces, rings = as_complex(outline), np.arange(len(known.photos)), known.cutouts.rings
    leads = [(BELONGS, 0.0)]
    for width in np.sqrt(areas_of(ring) / COUNTS):
        poses, odds = _Hole(photo, ring, width).best(known, pieces, tick)
        leads += zip(odds[:1].tolist(), (width * np.abs(poses.spins[:1])).tolist(), strict=True)
        if max(leads)[0] > BEYOND_DOUBT:
            break
    if not (width := max(leads)[1]):
        return None
    hole, laid = _Hole(photo, ring, width), Poses.none()
    inside = hole.room.gaps > BESIDE
    while len((found := hole.best(known, np.setdiff1d(pieces, laid.pieces), tick))[0]) and found[1][0] > BELONGS:
        laid += found[0][:1]
        hole.room.lay(int(laid.pieces[-1]), laid[-1:].laid(rings)[0])
    if len(laid) < 2 or (hole.room.gaps[inside] < BESIDE).mean() < FILLED:
        return None
    for piece, own in zip(laid.pieces.tolist(), laid.laid(rings), strict=True):
        others = Room.within(hole.room.gaps.shape, hole.ring)
        for other in hole.room.rings.keys() - {piece}:
            others.lay(other, hole.room.rings[other])
        if (np.abs(read_at(others.gaps, own[None])) < BESIDE).mean() < SNUG:
            return None
    mine, theirs, _, gaps = facing(laid.laid(rings), BESIDE)
    pairs, points = np.unique(
        np.c_[mine, theirs][(mine < theirs) & (np.abs(gaps) < BESIDE)] // RING, axis=0, return_counts=True
    )
    return hole.origin + width * laid.laid(rings), list(map(tuple, pairs[points > TOUCHING].tolist()))
