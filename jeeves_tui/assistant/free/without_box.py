"""A free cut with no picture to go by: pieces have joins and no places, and the clusters are the board."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.free.joins import JoinsAdvice, said_in
from jeeves_tui.assistant.free.mosaic import draw_clusters
from jeeves_tui.assistant.free.sightings import Recall, Sightings
from jeeves_tui.blocks import neighbours_in
from jeeves_tui.matching.free.evidence import FreeEvidence
from jeeves_tui.matching.grid.picture.grid_check import SET_ASIDE
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.state import State
from jeeves_tui.solver.free.clusters import Clustering, Clusters, cluster_all
from jeeves_tui.solver.free.joins import Neighbours
from jeeves_tui.solver.free.study import FITTING


class JoiningSolver:
    """Keeps what the photos alone joined, and the last solution."""

    def __init__(self, state: State, sightings: Sightings, recall: Recall, progress: Progress) -> None:
        count, first = state.count or state.grid.cells, len(sightings.early)

        def make() -> Clusters:
            evidence = FreeEvidence.of_pieces(*sightings.cutouts(sightings.early), count)
            return cluster_all(evidence, np.arange(first), partial(stretch(progress, 0, 0.9), FITTING))

        clusters, self._all = recall(Clusters, sightings.inputs, make), np.arange(len(sightings.firsts))
        if close := sightings.firsts[first:]:
            more = FreeEvidence.of_pieces(*sightings.cutouts(close), count)
            clusters, tick = (
                replace(clusters, evidence=clusters.evidence.with_more(more)),
                partial(stretch(progress, 0.9, 1), FITTING),
            )
            clusters = Clustering(clusters, self._all, {}, tick).again(self._all[first:]).result()
        self._sightings, self._unmoved = sightings, (clusters, clusters.neighbours())
        self._last: tuple[object, tuple[Clusters, Neighbours]] = {}, self._unmoved

    def advise(self, state: State, top: int, progress: Progress) -> Advice:
        numbers, (clusters, neighbours) = self._sightings.numbers(state), self._unmoved
        news = neighbours.news_in(said_in(state, numbers))
        if (last := self._last)[0] != news:
            if news:
                clustering = Clustering(clusters, self._all, news, partial(progress, "Solving"))
                clusters = clustering.again(np.array(list(news))).result()
            self._last = last = news, (clusters, clusters.neighbours())
        return ClusterAdvice(
            state,
            {name: [] for name in state.pieces},
            (SET_ASIDE,) if state.box else (),
            set_aside=bool(state.box),
            _sightings=self._sightings,
            _numbers=numbers,
            _solved=last[1],
        )


@dataclass(frozen=True, kw_only=True)
class ClusterAdvice(JoinsAdvice):
    _solved: tuple[Clusters, Neighbours] = field(compare=False, repr=False)

    @property
    def _neighbours(self) -> Neighbours:
        return self._solved[1]

    @cached_property
    def mosaic(self) -> np.ndarray | None:
        clusters, joined = self._solved[0], [self._numbers[name] for name in neighbours_in(self.state.joins)]
        each = [one.poses[np.isin(one.poses.pieces, list(self._ids))] for one in clusters.each()]
        return draw_clusters([one for one in each if len(one)], clusters.evidence.cutouts, joined, self.state.grid)
