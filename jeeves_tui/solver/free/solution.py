"""What the photos settled, brought into line with the moves.

Most moves only confirm a settled piece, and change nothing. After any other, the pieces near it are grown again.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from jeeves_tui import science
from jeeves_tui.matching.free.pictured import PictureEvidence
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.free.room import OVERLAP, Room
from jeeves_tui.parallel import Tick, unticked
from jeeves_tui.solver.free.candidates import Candidates
from jeeves_tui.solver.free.clusters import Clustering, Clusters
from jeeves_tui.solver.free.growth import CLEAR_PRINT, ON_THE_SPOT, Growth
from jeeves_tui.solver.free.joins import MOST_SURE, Joins, Neighbours
from jeeves_tui.solver.free.links import Said
from jeeves_tui.solver.free.study import Study
from jeeves_tui.vision.outline import as_points

HOLDING = 9.0  # log odds of a print that holds its piece in place on the picture
DRIFT = 0.03  # widths that grown pieces stray for each width from one so held
BESIDE = 1.5  # widths between middles, within which a grown piece may rest on another
LIKELY_ENOUGH = 0.02  # chance from which a pose is taken for the one that the user means
HOLE = 0.15, 2.0  # square widths of room that one piece or two would fill, less a sliver all round


@dataclass(frozen=True)
class Facts:
    """By piece. A placed piece's spin is None where it is not known how it lies."""

    placed: Mapping[int, tuple[complex, complex | None]] = field(default_factory=dict)
    ruled_out: Mapping[int, tuple[complex, ...]] = field(default_factory=dict)
    said: Said = field(default_factory=dict)


class Solver:
    """Keeps the room that the photos settled, and the last solution."""

    def __init__(self, study: Study) -> None:
        self.study, poses = study, study.settled.poses
        self._room = Growth(study.evidence, study.settled, study.doubts).room
        self._settled = dict(zip(poses.pieces.tolist(), poses.places.tolist(), strict=True))
        self.unmoved = Solution(Growth(study.evidence, study.settled, study.doubts, self._room), study.clusters)
        self._last = Facts(), self.unmoved

    def solve(self, facts: Facts, tick: Tick = unticked) -> "Solution":
        news, last = self._news(facts), self._last
        if last[0] != news:
            self._last = last = news, self.unmoved if news == Facts() else self._regrown(news, tick)
        return last[1]

    def _agrees(self, piece: int, place: complex) -> bool:
        return abs(self._settled.get(piece, np.inf) - place) < ON_THE_SPOT

    def _news(self, facts: Facts) -> Facts:
        """Those that the photos had not settled already."""
        placed = {piece: pose for piece, pose in facts.placed.items() if not self._agrees(piece, pose[0])}
        ruled_out = {
            piece: places
            for piece, places in facts.ruled_out.items()
            if piece not in self._settled or piece in placed or any(self._agrees(piece, place) for place in places)
        }
        return Facts(placed, ruled_out, self.unmoved.neighbours.news_in(facts.said) if facts.said else {})

    def _regrown(self, news: Facts, tick: Tick) -> "Solution":
        study, evidence = self.study, self.study.evidence
        growth = Growth(evidence, study.settled, study.doubts, self._room.copy())
        growth.ruled_out, growth.said, settled = news.ruled_out, news.said, study.settled
        placed = Poses.none()
        for piece, (place, spin) in news.placed.items():
            if spin is not None:
                placed += Poses.at(np.array([piece]), np.array([place]), np.array([spin]))
            else:  # it was photographed again, or put where it had no hint
                own = study.doubts[(study.doubts.poses.pieces == piece) & (study.doubts.chances > LIKELY_ENOUGH)]
                placed += own.poses[np.abs(own.poses.places - place) < ON_THE_SPOT][:1]
        placed = replace(placed, fits=np.full(len(placed), CLEAR_PRINT))  # the user holds it in place
        taken = Room(self._room.gaps.shape)
        for piece, ring in enumerate(placed.laid(evidence.cutouts.rings)):
            taken.lay(piece, ring)
        wrong = taken.overlaps(settled.poses.laid(evidence.cutouts.samples)) > 3 * OVERLAP
        wrong |= np.isin(settled.poses.pieces, [*news.placed, *news.ruled_out, *news.said])
        if wrong.any():
            near = science.spatial.KDTree(as_points(settled.poses.places[wrong])).query(as_points(settled.poses.places))
            growth.lift(settled.poses.pieces[wrong | (near[0] < BESIDE) & (settled.picture < CLEAR_PRINT)])
        growth.sought[list(news.placed)] = False
        growth.lay(replace(Candidates.of(placed, placed.fits), chances=np.ones(len(placed))))
        if news.said:
            growth.seek(np.intersect1d(growth.loose, list(news.said)), Poses.none(), tick)
        growth.grow(tick)
        clusters = study.clusters.without(np.setdiff1d(np.arange(len(evidence.photos)), growth.loose))
        if len(left := np.intersect1d(growth.loose, list(news.said)).astype(int)):
            clusters = Clustering(clusters, growth.loose, news.said, tick).again(left).result()
        return Solution(growth, clusters)


class Solution:
    def __init__(self, growth: Growth[PictureEvidence], clusters: Clusters) -> None:
        self._clusters = clusters
        self.evidence, self._growth, both = growth.evidence, growth, growth.settled + growth.doubts
        # Grown pieces fit each other, but their errors add up.
        held = growth.settled.poses.places[growth.settled.poses.fits > HOLDING]
        far = science.spatial.KDTree(as_points(held)).query(as_points(both.poses.places))[0] if len(held) else 0
        on_the_spot = 1 - np.exp(
            -np.square(0.5 / (DRIFT * far * (both.contact > 0) * (both.poses.fits < HOLDING) + 1e-3))
        )
        both = replace(both, chances=np.minimum(both.chances, MOST_SURE) * on_the_spot)
        both = both[np.lexsort((-both.chances, both.poses.pieces))]
        self.poses, self.chances = both.poses, both.chances
        self._starts = np.searchsorted(self.poses.pieces, np.arange(len(self.evidence.photos) + 1)).tolist()

    def rows(self, piece: int) -> range:
        """Of a piece's poses, likeliest first."""
        return range(self._starts[piece], self._starts[piece + 1])

    def near(self, piece: int, place: complex, reach: float = ON_THE_SPOT) -> int | None:
        return next((row for row in self.rows(piece) if abs(self.poses.places[row] - place) < reach), None)

    def elsewhere(self, pieces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Open places, and the (pieces, places) chances of lying near each in none of the poses."""
        is_open = self.evidence.open_spots(self._growth.room.gaps)
        spots, odds = self.evidence.picture.spots[is_open], self.evidence.by_spot[pieces][:, is_open]
        left = 1 - np.bincount(self.poses.pieces, self.chances, len(self.evidence.photos))[pieces, None]
        return spots, np.maximum(left, 0) * odds / (odds.sum(1, keepdims=True) + 1)

    @property
    def is_whole(self) -> bool:
        """Whether every piece is settled, and they leave no room."""
        growth, depths = self._growth, self.evidence.picture.depths
        return not (len(growth.loose) or (growth.room.open_parts(depths)[0] > HOLE[0]).any())

    @cached_property
    def neighbours(self) -> Neighbours:
        return self._clusters.neighbours(Joins.of(self._growth))

    def holes(self) -> np.ndarray:
        """The middles of the open rooms that one piece or two would fill."""
        areas, middles = self._growth.room.open_parts(self.evidence.picture.depths)
        return middles[(areas > HOLE[0]) & (areas < HOLE[1])]
