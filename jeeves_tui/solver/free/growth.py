"""Settle the pieces that are sure, fit the others against them, and go round again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from jeeves_tui import science
from jeeves_tui.matching.free.contacts import open_windows, proposals
from jeeves_tui.matching.free.evidence import FreeEvidence
from jeeves_tui.matching.free.picture import read_at
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.free.room import FAR, OVERLAP, Room, contact_odds
from jeeves_tui.matching.rows import Rows, concatenated
from jeeves_tui.parallel import Tick, in_batches
from jeeves_tui.solver.free.chances import chances
from jeeves_tui.vision.outline import as_points

LEVELS = 0.995, 0.97, 0.9  # chances from which a piece is settled: a lower one is used when none reaches the higher
POSES_A_PLACE = 12.0  # poses of a piece in the room of one that print or contact would take for different
STRAYS = 0.004  # share of the pieces that have no place in the room that is left
ON_THE_SPOT = 0.4  # widths within which two poses are the same hint
WORTH_PRINT = -1.0  # log odds by contact, from which a proposed pose is compared with the lid
HOPELESS = -12.0  # log odds against lying elsewhere, under which a pose is dropped
KEPT = 24  # poses for each piece
REACH = 1.6  # widths between middles, within which a newly laid piece may bear on a pose
HELD_BY_PRINT = 0.05, 12.0  # widths that fitting may move a pose for little, once its print's log odds are so high
PLAIN_PRINT, CLEAR_PRINT = 3.0, 14.0  # log odds that no print at all can score, and that need no contact
MISFIT = -2.0  # log odds against all its neighbours, under which a grown piece is taken up again
AT_ONCE = 600  # poses


@dataclass(frozen=True)
class Candidates(Rows):
    poses: Poses
    picture: np.ndarray  # log odds, as from FreeEvidence.by_picture
    contact: np.ndarray  # and from Room.odds
    chances: np.ndarray

    @classmethod
    def of(cls, poses: Poses, evidence: FreeEvidence) -> "Candidates":
        return cls(poses, evidence.by_picture(poses), np.zeros(len(poses)), np.zeros(len(poses)))


class Growth:
    """`settled` has at most one pose for each piece, and `doubts` the poses of all the others."""

    def __init__(
        self, evidence: FreeEvidence, settled: Candidates, doubts: Candidates, room: Room | None = None
    ) -> None:
        self.evidence, self.settled, self.doubts = evidence, settled, doubts
        self.room = room or Room(evidence.picture.lid.art.shape)
        self.ruled_out: Mapping[int, Sequence[complex]] = {}  # places, by piece
        self.sought = np.ones(len(evidence.cutouts), bool)
        self._spots = science.spatial.KDTree(as_points(evidence.picture.spots))
        self._sizes, self._changed = evidence.cutouts.sizes, list[complex]()
        # What a piece's print scores wherever its colour is: a plain one suits all of the sky.
        self._anywhere = np.zeros(len(self._sizes))
        self._anywhere[evidence.poses.pieces] = evidence.poses.fits.clip(
            0, PLAIN_PRINT
        )  # each piece's last is its worst
        for piece, ring in zip(settled.poses.pieces.tolist(), settled.poses.laid(evidence.cutouts.rings), strict=True):
            if piece not in self.room.rings:
                self.room.lay(piece, ring)

    @property
    def loose(self) -> np.ndarray:
        return np.setdiff1d(np.flatnonzero(self.sought), self.settled.poses.pieces)

    def open_spots(self) -> np.ndarray:
        """Which of the picture's spots no settled piece covers."""
        return read_at(self.room.gaps, self.evidence.picture.spots[:, None])[:, 0] > 0

    def elsewhere(self) -> np.ndarray:
        """Each piece's log odds of lying in none of its poses."""
        picture = self.evidence.picture
        odds = self.evidence.by_spot @ self.open_spots().astype(np.float32) * picture.area / len(picture.spots)
        return np.log(POSES_A_PLACE * (odds * np.exp(self._anywhere) + STRAYS * picture.area + 1))

    def grow(self, tick: Tick) -> None:
        while True:
            tick(len(self.settled) / len(self._sizes))
            self._look_round(lambda _: tick(len(self.settled) / len(self._sizes)))
            self._weigh()
            if not any(self._settle(level) for level in LEVELS):
                return

    def lay(self, new: Candidates) -> None:
        for piece, ring in zip(new.poses.pieces.tolist(), new.poses.laid(self.evidence.cutouts.rings), strict=True):
            self.room.lay(piece, ring)
        self._note(new)

    def lift(self, pieces: np.ndarray) -> None:
        """They are in doubt again, with the poses that they had and those that their print gave."""
        lifted, evidence = np.isin(self.settled.poses.pieces, pieces), self.evidence
        self.room.lift(self.settled.poses.pieces[lifted].tolist())
        back = concatenated([self.settled.poses[lifted], evidence.poses[np.isin(evidence.poses.pieces, pieces)]])
        self._changed += self.settled.poses.places[lifted].tolist()
        self.settled, self.doubts = self.settled[~lifted], self.doubts + self._fitted(Candidates.of(back, evidence))

    def seek(self, pieces: np.ndarray, more: Poses, tick: Tick) -> None:
        """Try these pieces all along what is laid, and some `more` poses."""
        windows = open_windows(self.room.gaps, self.evidence.picture.depths)
        self.doubts += self._fitted(Candidates.of(more, self.evidence)) + self._along(windows, pieces, tick)

    def misfits(self) -> np.ndarray:
        """The settled pieces that needed a contact to settle, and now fit badly among all their neighbours."""
        poses, cutouts = self.settled.poses, self.evidence.cutouts
        around = self.room.neighbours()
        alone = np.full(cutouts.rings.shape[1], FAR, np.float32)
        gaps = np.array([np.min([alone, *around[piece].values()], 0) for piece in poses.pieces.tolist()])
        odds = contact_odds(gaps.reshape(len(poses), len(alone)), cutouts, poses.pieces, self.evidence.plays)
        return poses.pieces[(odds < MISFIT) & (self.settled.picture < CLEAR_PRINT)]

    def _note(self, new: Candidates) -> None:
        self.settled, self._changed = self.settled + new, self._changed + new.poses.places.tolist()
        self.doubts = self.doubts[~np.isin(self.doubts.poses.pieces, new.poses.pieces)]

    def _fitted(self, some: Candidates) -> Candidates:
        """Each as it is or as fitted to the room, whichever is likelier."""
        cutouts, plays, room = self.evidence.cutouts, self.evidence.plays, self.room

        def fit(rows: np.ndarray) -> Candidates:
            own = some[rows]
            moved, as_it_is = room.fitted(own.poses, cutouts, plays), room.odds(own.poses, cutouts, plays)
            way = np.hypot(np.abs(moved.places - own.poses.places), np.abs(moved.spins - own.poses.spins) / 3)
            cost = np.square(way / HELD_BY_PRINT[0]) / 2 * np.clip(own.poses.fits / HELD_BY_PRINT[1], 0, 1) ** 2
            odds = room.odds(moved, cutouts, plays)
            both = replace(own, contact=as_it_is) + replace(own, poses=moved, picture=own.picture - cost, contact=odds)
            return both[np.arange(len(own)) + len(own) * (odds - cost > as_it_is)]

        return concatenated([some[:0], *in_batches(fit, np.arange(len(some)), AT_ONCE)])

    def _look_round(self, tick: Tick) -> None:
        """Judge again the poses near what has changed, and seek more there."""
        if not self._changed:
            return
        changed, self._changed = science.spatial.KDTree(as_points(np.array(self._changed))), []
        near = changed.query(as_points(self.doubts.poses.places))[0] < REACH
        windows = open_windows(self.room.gaps, self.evidence.picture.depths)
        fresh = self._along(windows[changed.query(as_points(windows.mean(1)))[0] < REACH / 2], self.loose, tick)
        self.doubts = concatenated([self.doubts[~near], self._fitted(self.doubts[near]), fresh])

    def _along(self, windows: np.ndarray, pieces: np.ndarray, tick: Tick) -> Candidates:
        evidence = self.evidence

        def by_colour(places: np.ndarray) -> np.ndarray:
            return np.log(evidence.by_spot[pieces[:, None], self._spots.query(as_points(places))[1]] + 1e-9)

        found = proposals(windows, pieces, evidence.windows[pieces], by_colour, tick)
        found = found[self.room.overlaps(found.laid(evidence.cutouts.samples)) < 2 * OVERLAP]
        found = found[found.distinct(np.zeros(len(found)))]
        fresh = self._fitted(Candidates(found, *np.zeros((3, len(found)))))
        fresh = fresh[fresh.contact > WORTH_PRINT]
        poses = evidence.with_print(fresh.poses)
        return replace(fresh, poses=poses, picture=evidence.by_picture(poses))

    def _weigh(self) -> None:
        doubts, elsewhere = self.doubts, self.elsewhere()
        allowed = self.sought[doubts.poses.pieces]
        for piece, places in self.ruled_out.items():
            own = np.flatnonzero(doubts.poses.pieces == piece)
            allowed[own] &= np.abs(doubts.poses.places[own, None] - places).min(1) > ON_THE_SPOT
        doubts = doubts[allowed]
        doubts = doubts[doubts.poses.distinct(doubts.picture + doubts.contact)]
        odds, ranks = doubts.picture + doubts.contact, doubts.poses.ranks()
        kept = (ranks == 0) | (ranks < KEPT) & (odds - elsewhere[doubts.poses.pieces] > HOPELESS)
        self.doubts = replace(doubts[kept], chances=chances(doubts.poses[kept], odds[kept], elsewhere, self._sizes))

    def _settle(self, level: float) -> bool:
        """The surest first, so that one which would lie on another waits for the next round."""
        sure = self.doubts[self.doubts.chances > level]
        sure, cutouts, taken = sure[np.argsort(-sure.chances, kind="stable")], self.evidence.cutouts, []
        rings, samples = sure.poses.laid(cutouts.rings), sure.poses.laid(cutouts.samples)
        before = self.room.overlaps(samples)
        for row, piece in enumerate(sure.poses.pieces.tolist()):
            if self.room.overlaps(samples[[row]])[0] < before[row] + OVERLAP:
                self.room.lay(piece, rings[row])
                taken.append(row)
        self._note(sure[np.array(taken, int)])
        return bool(taken)
