"""Settle the pieces that are sure, fit the others against them, and go round again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Generic

import numpy as np

from jeeves_tui import science
from jeeves_tui.hint import SURE
from jeeves_tui.matching.free.cutouts import RING
from jeeves_tui.matching.free.evidence import Evidence
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.free.relaxation import relaxed
from jeeves_tui.matching.free.room import OVERLAP, Room
from jeeves_tui.matching.free.windows import open_windows
from jeeves_tui.matching.in_place import chance_of
from jeeves_tui.matching.rows import concatenated
from jeeves_tui.parallel import Tick
from jeeves_tui.solver.free.candidates import Candidates, along
from jeeves_tui.solver.free.chances import chances
from jeeves_tui.solver.free.links import Links, Said
from jeeves_tui.vision.outline import as_points

LEVELS = 0.99, SURE  # chances from which a piece is settled: the lower is used when none reaches the higher
ON_THE_SPOT = 0.4  # widths within which two poses are the same hint
HOPELESS = -12.0  # log odds against lying elsewhere, under which a pose is dropped
KEPT = 24  # poses for each piece
REACH = 1.0, 0.35  # widths from a changed outline, within which it may bear on a pose's middle, and on a window's
QUICK_ROUNDS = 5  # of settling by the known poses, after which few are left that way
SPURT, LEAST_SPURT = 0.3, 4  # share by which the settled pieces grow before they are checked, and pieces
WORTH_RELAXING = 0.12  # share of the settled pieces that are new
STALLED = 0.005  # share by which they grow in a round that counts as idle
WORTH_A_TRY, TRIES_APART = 0.02, 2.0  # chance of a pose that is laid on trial, and widths between two such
MISFIT = -2.0  # log odds against all its neighbours, under which a piece is taken up again
SUPPORTED, ALONE = 1.5, 3.0  # log odds against lying elsewhere that end a trial, and that spare a contact a loop
CLEAR_PRINT = 14.0  # log odds that need no contact
WEAK, MOST_WEAK = 0.6, 30  # share of the usual log odds under which a piece is sought again, and how many are
TEACHES = 12  # settled pieces, from which they show the photos' slants and the play
SLACK, MOST_PLAY = 1.5, 0.026  # times the play that loose pieces get after an idle round, and up to so many widths


class Growth(Generic[Evidence]):
    """`settled` has at most one pose for each piece, and `doubts` the poses of all the others."""

    def __init__(self, evidence: Evidence, settled: Candidates, doubts: Candidates, room: Room | None = None) -> None:
        self.evidence, self.settled, self.doubts = evidence, settled, doubts
        self.ruled_out: Mapping[int, Sequence[complex]] = {}  # places, by piece
        self.said: Said = {}
        self.sought = np.ones(len(evidence.cutouts), bool)
        self._changed, self._tried, self._unrelaxed = list[complex](), Poses.none(), 0
        self.room = room or self._framed()

    @property
    def loose(self) -> np.ndarray:
        return np.setdiff1d(np.flatnonzero(self.sought), self.settled.poses.pieces)

    def elsewhere(self) -> np.ndarray:
        return self.evidence.elsewhere(self.room.gaps, len(self.settled))

    def links(self) -> Links:
        return Links.of(self.settled.poses, self.evidence, self.said)

    def printed(self, poses: Poses) -> Candidates:
        return Candidates.of(poses, self.evidence.by_picture(poses))

    def _settle_surest(self) -> bool:
        """Those that are sure as things stand."""
        return any(self._settle(level) for level in LEVELS)

    def settle_known(self, tick: Tick) -> None:
        """As `grow`, but among the poses that are known already, which is far quicker. More are sought later."""
        self._weigh()
        for _ in range(QUICK_ROUNDS):
            tick(len(self.settled) / len(self.sought))
            before = len(self.settled)
            if not sum(self._settle(level) for level in LEVELS):
                return
            if len(self.settled) > 2 * before:
                self.relax()
                self.check()
            else:
                self.doubts = self._fitted(self.doubts)
            self._weigh()

    def grow(self, tick: Tick, most: float = np.inf) -> None:
        """Until nothing more is sure, or about so many pieces are settled."""
        self.look_round(tick)
        while len(self.settled) < most and self._settle_surest():
            self.look_round(tick)

    def spread(self, tick: Tick, patience: int) -> None:
        """Grow in spurts. Between them the pieces are eased together, and those that then fit badly are taken up.

        When nothing is sure, the likeliest poses are laid on trial, and stay if others close a loop with them.
        It ends after more than `patience` rounds without a gain.
        """
        most, idle = len(self.settled), 0
        while idle <= patience:
            self.grow(tick, enough := max(len(self.settled) * (1 + SPURT), len(self.settled) + LEAST_SPURT))
            stalled, eased = len(self.settled) < enough, self._unrelaxed > max(WORTH_RELAXING * len(self.settled), 1)
            if eased:
                self.relax()
            self.check()
            most, idle = max(most, len(self.settled)), (idle + 1) * (len(self.settled) <= most * (1 + STALLED))
            if idle > patience or not len(self.loose):
                break
            if idle and len(self.settled) > TEACHES:
                self._slacken()
            if stalled and not self._try(tick) and not eased:
                break
            if stalled and len(self.settled) < TEACHES:  # so few may need two trials for their first loop
                self._try(tick)
        self.look_round(tick)

    def relax(self) -> None:
        """Ease the settled pieces together, and judge every other pose again."""
        settled = self.settled
        holds = self.evidence.firmness(settled.poses) * settled.held
        poses, self.evidence = relaxed(settled.poses, self.evidence, settled.homes, holds)
        self.settled, self._unrelaxed = replace(settled, poses=poses), 0
        self.room = self._framed()
        self.doubts = self._fitted(self.doubts)

    def check(self) -> None:
        """Take up the settled pieces that fit badly among their neighbours, or that neither print nor a loop holds."""
        settled, links, count = self.settled, self.links(), len(self.settled)
        contact, elsewhere = links.totals(count), self.elsewhere()[settled.poses.pieces]
        lead, on_trial = settled.picture + contact - elsewhere, settled.chances < SURE
        bad = (contact < MISFIT) | on_trial & (lead < SUPPORTED)
        links = links[~bad[links.ends].any(1)]
        sure = links.odds + np.maximum(settled.picture, 0)[links.ends].min(1) > elsewhere[links.ends].max(1) + ALONE
        parts = links[sure | links.in_loops(count)].components(count)
        held = parts[(settled.picture > elsewhere) | (settled.meets < 0) & (settled.picture > 0)]
        bad |= ~np.isin(parts, held if len(held) else np.bincount(parts, minlength=1).argmax())
        bad[: int(bad.all() and not len(held))] = False  # a cluster keeps its seed
        # Its neighbours' contacts count for them too, so only half of the lead is its own.
        self.settled = replace(settled, chances=np.where(on_trial, chance_of(lead / 2), settled.chances))
        self.lift(settled.poses.pieces[bad])

    def second_thoughts(self, tick: Tick) -> None:
        """Take up the pieces that least holds, and seek them again.

        One that was settled early may lie in a look-alike's place, which shows only once its neighbours are there.
        """
        settled = self.settled
        support = settled.picture + self.links().totals(len(settled))
        weak = np.flatnonzero((support < WEAK * np.median(np.append(support, 0))) & (settled.picture < CLEAR_PRINT))
        if len(weak):
            self.lift(settled.poses.pieces[weak[np.argsort(support[weak], kind="stable")[:MOST_WEAK]]])
            self.seek(self.loose, Poses.none(), tick)
            self.spread(tick, 1)

    def lay(self, new: Candidates) -> None:
        for piece, ring in zip(new.poses.pieces.tolist(), new.poses.laid(self.evidence.cutouts.rings), strict=True):
            self.room.lay(piece, ring)
        self._note(new)

    def lift(self, pieces: np.ndarray) -> None:
        """They are in doubt again, with the poses that they had and those that their print gave."""
        lifted = np.isin(self.settled.poses.pieces, pieces)
        self.room.lift(self.settled.poses.pieces[lifted].tolist())
        self._mark(self.settled.poses[lifted])
        back, self.settled = self.settled[lifted] + self.printed(self.evidence.by_print(pieces)), self.settled[~lifted]
        self.doubts += self._fitted(back)

    def seek(self, pieces: np.ndarray, more: Poses, tick: Tick) -> None:
        """Try these pieces all along what is laid, and some `more` poses."""
        self.doubts += self._fitted(self.printed(more)) + self._along(self._open_windows(), pieces, tick)
        self._weigh()

    def look_round(self, tick: Tick) -> None:
        """Judge again the poses near what has changed, and seek more there."""
        tick(len(self.settled) / len(self.sought))
        if self._changed and len(self.loose):
            changed = science.spatial.KDTree(as_points(np.array(self._changed)))
            near, windows = changed.query(as_points(self.doubts.poses.places))[0] < REACH[0], self._open_windows()
            fresh = self._along(windows[changed.query(as_points(windows.mean(1)))[0] < REACH[1]], self.loose, tick)
            self.doubts = concatenated([self.doubts[~near], self._fitted(self.doubts[near]), fresh])
        self._changed = []
        self._weigh()

    def _framed(self) -> Room:
        shift, shape = self.evidence.frame(self.settled.poses.places)
        self.settled, self.doubts = self.settled.moved(shift), self.doubts.moved(shift)
        self._changed = [place + shift for place in self._changed]
        self._tried = replace(self._tried, places=self._tried.places + shift)
        return Room.of(shape, self.settled.poses, self.evidence.cutouts)

    def _fitted(self, some: Candidates) -> Candidates:
        return some.fitted(self.room, self.evidence, self.said)

    def _open_windows(self) -> np.ndarray:
        windows = open_windows(self.room.gaps, len(self.sought))
        return windows[self.evidence.holds(windows)]

    def _along(self, windows: np.ndarray, pieces: np.ndarray, tick: Tick) -> Candidates:
        """One that the user has joined to a laid piece is also sought alone, lest likelier ones crowd it out."""
        laid, share = self.room.rings, len(self.settled) / len(self.sought)
        joined = [
            one for one in pieces.tolist() if any(fits and to in laid for to, fits in self.said.get(one, {}).items())
        ]
        return concatenated(
            [
                along(windows, some, self.room, self.evidence, self.said, lambda _: tick(share))
                for some in (pieces, *np.array(joined, int)[:, None])
            ]
        )

    def _slacken(self) -> None:
        """The true outlines go first, and leave those that are hard to trace."""
        plays, loose = self.evidence.plays.copy(), self.loose
        plays[loose] = np.maximum(np.minimum(SLACK * plays[loose], MOST_PLAY), plays[loose])
        if (plays != self.evidence.plays).any():
            self.evidence = self.evidence.mended(self.evidence.cutouts, plays)
            self.doubts = self._fitted(self.doubts)

    def _mark(self, changed: Poses) -> None:
        self._changed += changed.laid(self.evidence.cutouts.rings[:, :: RING // 14]).ravel().tolist()

    def _note(self, new: Candidates) -> None:
        self.settled, self._unrelaxed = self.settled + new, self._unrelaxed + int((new.chances > SURE).sum())
        self.doubts = self.doubts[~np.isin(self.doubts.poses.pieces, new.poses.pieces)]
        self._mark(new.poses)

    def _weigh(self) -> None:
        doubts, elsewhere, sizes = self.doubts, self.elsewhere(), self.evidence.cutouts.sizes
        allowed = self.sought[doubts.poses.pieces]
        for piece, places in self.ruled_out.items():
            own = np.flatnonzero(doubts.poses.pieces == piece)
            allowed[own] &= np.abs(doubts.poses.places[own, None] - places).min(1) > ON_THE_SPOT
        doubts = doubts[allowed]
        doubts = doubts[doubts.poses.distinct(doubts.odds)]
        ranks = doubts.poses.ranks()
        doubts = doubts[(ranks == 0) | (ranks < KEPT) & (doubts.odds - elsewhere[doubts.poses.pieces] > HOPELESS)]
        self.doubts = replace(doubts, chances=chances(doubts.poses, doubts.odds, elsewhere, sizes))

    def _settle(self, level: float) -> bool:
        """The surest first. One that would lie on another, or that the user tried against it, waits a round."""
        sure = self.doubts[self.doubts.chances > level]
        sure, cutouts, taken = sure[np.argsort(-sure.chances, kind="stable")], self.evidence.cutouts, dict[int, int]()
        rings, samples = sure.poses.laid(cutouts.rings), sure.poses.laid(cutouts.samples)
        before = self.room.overlaps(samples)
        for row, piece in enumerate(sure.poses.pieces.tolist()):
            if self.room.overlaps(samples[[row]])[0] < before[row] + OVERLAP and taken.keys().isdisjoint(
                self.said.get(piece, ())
            ):
                self.room.lay(piece, rings[row])
                taken[piece] = row
        self._note(sure[np.array(list(taken.values()), int)])
        return bool(taken)

    def _try(self, tick: Tick) -> bool:
        self.look_round(tick)
        likely = self.doubts[(self.doubts.chances > WORTH_A_TRY) & (self.doubts.contact > 0)]
        likely, tried, taken = likely[np.argsort(-likely.chances, kind="stable")], self._tried, list[int]()
        pieces, places = likely.poses.pieces, likely.poses.places
        for row, (piece, place) in enumerate(zip(pieces, places, strict=True)):
            again = (np.abs(tried.places[tried.pieces == piece] - place) < ON_THE_SPOT).any()
            if not again and piece not in pieces[taken] and (np.abs(places[taken] - place) > TRIES_APART).all():
                taken.append(row)
        self.lay(trial := likely[np.array(taken, int)])
        self._tried += trial.poses
        return bool(taken)
