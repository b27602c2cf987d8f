"""Growth trusts whatever is settled, so one wrong piece can lead a whole cluster astray. These are the signs."""

import numpy as np

from jeeves_tui.matching.board import Anchors, Settled
from jeeves_tui.matching.grid.picture.frame import borderings
from jeeves_tui.matching.in_place import HELD, Clustered
from jeeves_tui.solver.grid.cell_odds import CellOdds

POOR = 0.2  # likelihood ratio of one seam, under which it deserves a second thought
OFF_FRAME = -3.0  # log odds under which a piece's flat sides contradict its cell
FEWEST_OFF, SHARE_OFF = 4, 0.25  # of a cluster's pieces on the border, that are too many to be misread


def slid_clusters(
    settled: Settled, odds: CellOdds, pairs: np.ndarray, seams: np.ndarray, kept: np.ndarray
) -> np.ndarray:
    """A mask of the pieces of the clusters that may have slid. None of them has a piece of the mask `kept`.

    `pairs` are (n, 2) settled pieces and their neighbours, or -1 for the built part, and `seams` their log ratios.
    """
    once = pairs[:, 0] < pairs[:, 1]
    clusters, laid = Clustered(len(kept), pairs[once], seams[once]), Anchors.at(settled.placements, odds.grid[1])
    outer = (pairs[:, 1] < 0) | (np.diff(clusters.labels[pairs])[:, 0] != 0)
    bordering = borderings(*odds.grid)[laid.cells]

    def total(values: np.ndarray, pieces: np.ndarray | slice = np.s_[:]) -> np.ndarray:
        return np.bincount(clusters.labels[pieces], values, len(clusters.sizes))

    by_colour = total(~odds.vague) == 0
    by_luck = (total(~settled.grown) == 0) & (total((seams < np.log(POOR)) & outer, pairs[:, 0]) > 0)
    hold = total(seams * outer, pairs[:, 0])
    misfitting = (hold < -HELD) & (clusters.sizes < clusters.sizes.max())
    off_frame = total(odds.frames[laid.pieces, bordering, laid.turns] < OFF_FRAME, laid.pieces)
    breaks_frame = off_frame >= np.maximum(FEWEST_OFF, SHARE_OFF * total(bordering > 0, laid.pieces))
    slid = ((by_colour | by_luck) & (hold < HELD)) | misfitting | breaks_frame
    return (slid & (total(kept) == 0) & (clusters.sizes > 1))[clusters.labels]
