"""Find a piece that the factory packed twice, which usually means that it left another out."""

import numpy as np

from jeeves_tui.matching.board import upright
from jeeves_tui.matching.grid.evidence import Evidence
from jeeves_tui.matching.grid.odds import STEP

ONE_CELL = 0.99  # share of its odds, over its likeliest cells, that a piece has in the one that its print names
RECOGNISED = 50.0  # likelihood ratio of that cell and turn against any other, from which it is the print that speaks


def find_twins(evidence: Evidence, leads: np.ndarray) -> dict[int, int]:
    """For each later twin, the earlier. Pieces are numbered as in `leads`, which has a sighting of each."""
    cells = evidence.likeliest[leads]
    odds = np.exp(STEP * evidence.odds[leads[:, None], cells].reshape(len(leads), -1).astype(np.float32))
    best, turns = np.divmod(odds.argmax(1), 4)
    homes = cells[np.arange(len(leads)), best]
    clear = (odds.max(1) > ONE_CELL * odds.sum(1)) & (odds.max(1) > min(RECOGNISED, evidence.odds.shape[1]))
    sides = upright(4 * leads[:, None] + np.arange(4), turns)
    firsts, twins = dict[int, int](), {}
    for piece in np.flatnonzero(clear).tolist():
        if (first := firsts.setdefault(homes[piece], piece)) != piece:
            kinds, mates = evidence.seams.kinds[sides[[first, piece]]], evidence.seams.mates[sides[[first, piece]], :2]
            # Print can repeat, but then the cuts differ, and so do the sides that fit them best.
            shared = (mates[0, :, :1] == mates[1]).any(1) | (kinds[0] == 0)
            if kinds.any() and np.array_equal(*kinds) and shared.sum() >= 3:
                twins[piece] = first
    return twins
