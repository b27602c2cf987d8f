"""The room that laid pieces leave, as the distance from the nearest of them, and how an outline fits into it."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.matching.free.picture import read_at
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.lid import in_pixels
from jeeves_tui.matching.patch import CELL
from jeeves_tui.vision.outline import as_complex, as_points, filled, outward, sample

FAR = 0.25  # widths, beyond which a laid piece has no bearing
FINER = 2  # times as fine as the lid, an outline is drawn
CATCHES = 0.09, 0.06, 0.04, 0.03  # widths within which a point is drawn to the contact, in each step of fitting
STIFFNESS = 0.2  # points' worth by which a piece holds its pose
PLAY = 0.02  # widths: the usual gap or overlap between true neighbours' outlines
SLIVER = 0.12  # widths: a narrower gap no piece could fill
# Log odds: for each width of close contact, each radian that it bends, each width of sliver, and each of overlap.
CLOSE, BENT, LOOSE, PRESSED = 8.0, 0.4, -9.0, -22.0
TOUCHING = -4.0  # log odds of any contact at all, which fitting will find for any piece
MISTRACED = -5.0  # log odds that a poor fit is only a poor outline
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

    def at(self, places: np.ndarray) -> np.ndarray:
        return sample(self.gaps, in_pixels(places[None]) - complex(self.left, self.top))[0]


class Room:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self.gaps = np.full(shape, FAR, np.float32)  # widths from the nearest laid piece; negative within one
        self.rings: dict[int, np.ndarray] = {}
        self._tiles: dict[int, _Tile] = {}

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

    def neighbours(self) -> dict[int, dict[int, np.ndarray]]:
        """For each laid piece and each other near it, how far every point of its outline is from that one."""
        pieces, found = list(self._tiles), dict[int, dict[int, np.ndarray]]()
        lows = np.array([tile[:2] for tile in self._tiles.values()]).reshape(-1, 2)
        highs = lows + np.array([tile.gaps.shape[::-1] for tile in self._tiles.values()]).reshape(-1, 2)
        for piece, low, high in zip(pieces, lows + FAR * CELL, highs - FAR * CELL, strict=True):
            near = np.flatnonzero(((lows < high) & (highs > low)).all(1)).tolist()
            found[piece] = {
                pieces[one]: self._tiles[pieces[one]].at(self.rings[piece]) for one in near if pieces[one] != piece
            }
        return found

    def open_parts(self, depths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The areas and middles of the open rooms within the puzzle, each less a sliver all round."""
        room = (self.gaps > SLIVER) & (depths > 2 * SLIVER)
        _, _, stats, middles = cv2.connectedComponentsWithStats(room.view(np.uint8))
        return stats[1:, cv2.CC_STAT_AREA] / CELL**2, (as_complex(middles[1:]) - in_pixels(np.array(0j))) / CELL

    def overlaps(self, samples: np.ndarray) -> np.ndarray:
        """The share of each row of places that lies on laid pieces."""
        return (read_at(self.gaps, samples) < -PLAY).mean(1)

    def fitted(self, poses: Poses, cutouts: Cutouts, plays: np.ndarray) -> Poses:
        """Each slid and turned onto the contacts that it nearly makes, by point-to-line ICP.

        One with much more than the usual play is of unknown size, and may swell too.
        """
        rings, places, spins = cutouts.rings[poses.pieces], poses.places, poses.spins
        rings, normals = rings[:, ::2], outward(rings)[:, ::2]
        stiffness = np.zeros((len(poses), 4, 4))
        stiffness += STIFFNESS * np.eye(4)
        stiffness[plays[poses.pieces] < 1.5 * PLAY, 3, 3] = 1e4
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
        contact = contact_odds(read_at(self.gaps, poses.laid(cutouts.rings)), cutouts, poses.pieces, plays)
        return contact + OVERLAPPING * np.maximum(self.overlaps(poses.laid(cutouts.samples)) - OVERLAP, 0)


def contact_odds(gaps: np.ndarray, cutouts: Cutouts, pieces: np.ndarray, plays: np.ndarray) -> np.ndarray:
    """From the gap at each point of some pieces' outlines. `cutouts` and `plays` are of all the pieces."""
    apart, steps = gaps / plays[pieces, None].astype(np.float32), np.abs(np.diff(cutouts.rings[pieces])).mean(1)
    close = np.exp(-np.square(apart) / 2)
    loose = (1 - close) * np.clip(3 * (1 - gaps / SLIVER), 0, 1) * (gaps > 0)
    pressed = np.log1p(np.square(np.minimum(apart, 0)) / 4) / 2
    odds = (CLOSE * close + LOOSE * loose + PRESSED * pressed).sum(1) * steps + BENT * (
        close * cutouts.bends[pieces]
    ).sum(1)
    # With more play, a fit says less.
    odds = odds * np.minimum(PLAY / plays[pieces], 1) + TOUCHING * np.minimum(2 * close.sum(1) * steps, 1)
    return np.logaddexp(odds, MISTRACED)
