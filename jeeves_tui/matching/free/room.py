"""The room that laid pieces leave, as the distance from the nearest of them, and how an outline fits into it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np

from jeeves_tui import science
from jeeves_tui.matching.free.contacts import FAR, SLIVER, by_gaps
from jeeves_tui.matching.free.cutouts import RING, Cutouts
from jeeves_tui.matching.free.picture import read_at
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.lid import in_pixels
from jeeves_tui.matching.patch import CELL
from jeeves_tui.parallel import in_batches
from jeeves_tui.vision.outline import as_complex, as_points, filled, outward

FINER = 2  # times as fine as the lid, an outline is drawn
CATCHES = 0.09, 0.05, 0.03  # widths within which a point is drawn to the contact, in each step of fitting
NEAR = 2.5  # widths between the middles of two pieces, beyond which they cannot touch
AT_ONCE = 50  # outlines
STIFFNESS = 0.2  # points' worth by which a piece holds its pose
ON_TOP = 0.02  # widths within a laid piece, from which a point lies on it
OVERLAP, OVERLAPPING = 0.1, -60.0  # the share of a face that may seem to lie on others, and the log odds for all of it


class _Tile(NamedTuple):
    left: int
    top: int
    gaps: np.ndarray

    @classmethod
    def of(cls, ring: np.ndarray) -> "_Tile":
        points = as_points(in_pixels(ring))
        low, high = (points.min(0) - FAR * CELL).astype(int), (points.max(0) + FAR * CELL).astype(int) + 2
        inside = filled((points - low + 0.5) * FINER - 0.5, *((high - low) * FINER).tolist())
        out, within = (cv2.distanceTransform(one, cv2.DIST_L2, 5) for one in (~inside, inside))
        # Each distance is to the middle of a pixel on the other side, and the drawn outline takes in its own line.
        gaps = cv2.resize(out - np.maximum(within - 1, 0), (high - low).tolist(), interpolation=cv2.INTER_AREA)
        return cls(int(low[0]), int(low[1]), np.minimum(gaps / (CELL * FINER), FAR))

    def lay_on(self, other: "_Tile") -> None:
        left, top = max(self.left, other.left), max(self.top, other.top)
        right = min(self.left + self.gaps.shape[1], other.left + other.gaps.shape[1])
        bottom = min(self.top + self.gaps.shape[0], other.top + other.gaps.shape[0])
        if right > left and bottom > top:
            mine, theirs = (
                one.gaps[top - one.top : bottom - one.top, left - one.left : right - one.left] for one in (self, other)
            )
            np.minimum(mine, theirs, out=theirs)


class Room:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self.gaps = np.full(shape, FAR, np.float32)  # widths from the nearest laid piece; negative within one
        self.rings: dict[int, np.ndarray] = {}
        self._tiles: dict[int, _Tile] = {}

    @classmethod
    def of(cls, shape: tuple[int, ...], poses: Poses, cutouts: Cutouts) -> "Room":
        room, rings = cls(shape), poses.laid(cutouts.rings)
        tiles = in_batches(lambda some: [_Tile.of(ring) for ring in some], rings, AT_ONCE)
        room.rings = dict(zip(poses.pieces.tolist(), rings, strict=True))
        room._tiles = dict(zip(room.rings, chain.from_iterable(tiles), strict=True))
        for tile in room._tiles.values():
            tile.lay_on(_Tile(0, 0, room.gaps))
        return room

    @classmethod
    def within(cls, shape: tuple[int, ...], ring: np.ndarray) -> "Room":
        """As if all round an outline were laid."""
        room = cls(shape)
        _Tile.of(ring).lay_on(_Tile(0, 0, room.gaps))
        room.gaps = np.minimum(-room.gaps, FAR)
        return room

    def copy(self) -> "Room":
        room = Room((0, 0))
        room.gaps, room.rings, room._tiles = self.gaps.copy(), dict(self.rings), dict(self._tiles)
        return room

    def lay(self, piece: int, ring: np.ndarray) -> None:
        self.rings[piece], self._tiles[piece] = ring, _Tile.of(ring)
        self._tiles[piece].lay_on(_Tile(0, 0, self.gaps))

    def lift(self, pieces: list[int]) -> None:
        tiles, whole = [self._tiles.pop(piece) for piece in pieces], _Tile(0, 0, self.gaps)
        for piece, (left, top, gaps) in zip(pieces, tiles, strict=True):
            del self.rings[piece]
            self.gaps[max(top, 0) : max(top + len(gaps), 0), max(left, 0) : max(left + gaps.shape[1], 0)] = FAR
        for tile in self._tiles.values() if pieces else ():
            tile.lay_on(whole)

    def nearest(self, places: np.ndarray) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
        """For points about these places, and a mask of those asked about: piece * RING + the nearest laid point."""
        pieces, rings = np.array(list(self.rings), int), np.array(list(self.rings.values()), complex).reshape(-1, RING)
        near = science.spatial.KDTree(as_points(places)).query(as_points(rings.mean(1)))[0] < NEAR
        names = np.append(pieces[near, None] * RING + np.arange(RING), 0)
        tree = science.spatial.KDTree(as_points(rings[near].ravel()), compact_nodes=False, balanced_tree=False)

        def find(points: np.ndarray, asked: np.ndarray) -> np.ndarray:
            found = np.zeros(points.shape, int)
            found[asked] = names[tree.query(as_points(points[asked]))[1]]
            return found

        return find

    def open_parts(self, depths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The areas and middles of the open rooms within the puzzle, each less a sliver all round."""
        room = (self.gaps > SLIVER) & (depths > 2 * SLIVER)
        _, _, stats, middles = cv2.connectedComponentsWithStats(room.view(np.uint8))
        return stats[1:, cv2.CC_STAT_AREA] / CELL**2, (as_complex(middles[1:]) - in_pixels(np.array(0j))) / CELL

    def overlaps(self, samples: np.ndarray) -> np.ndarray:
        """The share of each row of places that lies on laid pieces."""
        return (read_at(self.gaps, samples) < -ON_TOP).mean(1)

    def fitted(self, poses: Poses, rings: np.ndarray, scaled: np.ndarray) -> Poses:
        """Each slid and turned onto the contacts that it nearly makes, by point-to-line ICP.

        One that is not `scaled` may swell too.
        """
        rings, places, spins = rings[poses.pieces], poses.places, poses.spins
        rings, normals = rings[:, ::2], outward(rings)[:, ::2]
        stiffness = np.zeros((len(poses), 4, 4))
        stiffness += STIFFNESS * np.eye(4)
        stiffness[scaled[poses.pieces], 3, 3] = 1e4
        for catch in CATCHES:
            spin = spins[:, None].astype(np.complex64)
            arms, facing = spin * rings, normals * spin / np.abs(spin)
            gaps = read_at(self.gaps, places[:, None].astype(np.complex64) + arms)
            weights = np.where(gaps > 0, np.exp(-np.square(gaps / catch) / 2), 1 / (1 + np.square(gaps / catch) / 2))
            lever = arms.conj() * facing
            slopes = np.stack([facing.real, facing.imag, lever.imag, lever.real], 1).astype(np.float32)
            weighted = slopes * weights[:, None]
            step = np.linalg.solve(weighted @ slopes.mT + stiffness, weighted @ gaps[..., None])[..., 0]
            places, spins = places + step[:, 0] + 1j * step[:, 1], spins * np.exp(step[:, 3] + 1j * step[:, 2])
        return replace(poses, places=places, spins=spins)

    def odds(self, poses: Poses, cutouts: Cutouts, plays: np.ndarray) -> np.ndarray:
        """Log of how much likelier each pose is for how it lies against the laid pieces."""
        contact = by_gaps(read_at(self.gaps, poses.laid(cutouts.rings)), cutouts, poses.pieces, plays[poses.pieces])
        return contact + OVERLAPPING * np.maximum(self.overlaps(poses.laid(cutouts.samples)) - OVERLAP, 0)
