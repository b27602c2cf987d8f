"""Poses with what speaks for them: found along what is laid, fitted to it, and judged."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from jeeves_tui.matching.free.contacts import BESIDE, FAR, across
from jeeves_tui.matching.free.cutouts import RING
from jeeves_tui.matching.free.evidence import FreeEvidence
from jeeves_tui.matching.free.picture import read_at
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.free.room import OVERLAP, Room
from jeeves_tui.matching.free.windows import Windows, proposals
from jeeves_tui.matching.rows import Rows, concatenated
from jeeves_tui.parallel import Tick, in_batches
from jeeves_tui.solver.free.links import Said, as_said

WORTH_PRINT = -1.0  # log odds by the gaps, from which a pose's print is looked at
HELD_BY_PRINT = 0.05, 12.0  # widths that fitting may move a pose for little, once its print's log odds are so high
PLENTY, BEYOND_PLENTY = 14.0, 0.3  # log odds of a contact, and the share that counts beyond: a cut may repeat a shape
AT_ONCE = 600  # poses


@dataclass(frozen=True)
class Candidates(Rows):
    poses: Poses
    picture: np.ndarray  # log odds, as from FreeEvidence.by_picture
    contact: np.ndarray  # and against the laid pieces
    chances: np.ndarray
    homes: np.ndarray  # the places that their print alone would take
    meets: np.ndarray  # a laid point amid each one's longest contact, as from Room.nearest, or -1

    @classmethod
    def of(cls, poses: Poses, picture: np.ndarray | float = 0) -> "Candidates":
        none = np.zeros(len(poses))
        return cls(poses, none + picture, none, none, poses.places, np.full(len(poses), -1))

    @property
    def odds(self) -> np.ndarray:
        return self.picture + self.contact

    @property
    def held(self) -> np.ndarray:
        """From 0 to 1, how far each one's print speaks for it."""
        return np.clip(self.poses.fits / HELD_BY_PRINT[1], 0, 1) ** 2

    def moved(self, shift: complex) -> "Candidates":
        return replace(self, poses=replace(self.poses, places=self.poses.places + shift), homes=self.homes + shift)

    def fitted(self, room: Room, evidence: FreeEvidence, said: Said) -> "Candidates":
        """Each as it is or as fitted to the room, whichever is likelier. Those that then coincide are one."""
        cutouts = evidence.cutouts

        def fit(rows: np.ndarray) -> Candidates:
            own = self[rows]
            moved = room.fitted(own.poses, cutouts.rings, evidence.scaled)
            way = np.hypot(np.abs(moved.places - own.poses.places), np.abs(moved.spins - own.poses.spins) / 3)
            cost, odds = np.square(way / HELD_BY_PRINT[0]) / 2 * own.held, room.odds(moved, cutouts, evidence.plays)
            as_it_is = np.full(len(own), -np.inf)
            as_it_is[own.held > 0] = room.odds(own.poses[own.held > 0], cutouts, evidence.plays)
            both = replace(own, contact=as_it_is) + replace(own, poses=moved, picture=own.picture - cost, contact=odds)
            return both[np.arange(len(own)) + len(own) * (odds - cost > as_it_is)]

        some = concatenated([self[:0], *in_batches(fit, np.arange(len(self)), AT_ONCE)])
        some = replace(some, meets=np.full(len(some), -1))[some.poses.distinct(some.odds)]
        touching = (some.contact > WORTH_PRINT) & (some.contact != 0)
        close = np.flatnonzero(touching | np.isin(some.poses.pieces, list(said)))
        nearest = room.nearest(some.poses.places[close])

        def look_across(rows: np.ndarray) -> None:
            poses = some.poses[rows]
            gaps = read_at(room.gaps, rings := poses.laid(cutouts.rings))
            gaps[gaps > 2 * BESIDE] = FAR
            beyond = nearest(rings, gaps < FAR)
            odds = some.contact[rows] + across(gaps, beyond, cutouts, poses.pieces, evidence.palette)
            odds -= (1 - BEYOND_PLENTY) * np.maximum(odds - PLENTY, 0)
            beyond[gaps == FAR] = -1
            some.contact[rows] = odds + as_said(said, room.rings, poses.pieces, beyond // RING)
            ranked, counts = np.sort(beyond, 1), (beyond >= 0).sum(1)
            some.meets[rows] = ranked[np.arange(len(rows)), RING - 1 - counts // 2]

        in_batches(look_across, close, AT_ONCE)
        return some


def along(
    points: np.ndarray, pieces: np.ndarray, room: Room, evidence: FreeEvidence, said: Said, tick: Tick
) -> Candidates:
    """The poses in which these pieces follow some open windows."""
    if not len(points) or not len(pieces):
        return Candidates.of(Poses.none())
    beyond = room.nearest(points[:, 0])(points, np.ones(points.shape, bool))
    windows = Windows.of(points, evidence.cutouts.rims.reshape(-1, 3)[beyond])
    found = proposals(windows, pieces, evidence.windows[pieces], partial(evidence.by_colour, pieces), tick)
    found = found[found.distinct(np.zeros(len(found)))]
    fresh = Candidates.of(found[room.overlaps(found.laid(evidence.cutouts.samples)) < 2 * OVERLAP])
    fresh = fresh.fitted(room, evidence, said)
    fresh = fresh[(fresh.contact > WORTH_PRINT) & (fresh.meets >= 0)]
    poses, homes = evidence.with_print(fresh.poses)
    return replace(fresh, poses=poses, picture=evidence.by_picture(poses), homes=homes)
