"""Log odds packed into bytes: every piece against every cell of a 5,000-piece puzzle then takes 100 MB."""

import numpy as np

STEP = 0.25  # in log odds; the error, 12% at most, is well under the evidence's own
STRAY = 0.003  # chance that a piece is from another puzzle, a false find or an unnoticed repeat
# Odds against being a stray. A piece that matches better still may be a repeat, and so must not be sure of its second
# best cell when its best is taken.
SUREST = 2e4

_UNPACKED = np.exp(np.arange(256).astype(np.int8) * STEP).astype(np.float32)


def packed(log_odds: np.ndarray) -> np.ndarray:
    """One piece's (cells, turns) log odds."""
    log_odds = log_odds - max(log_odds.max() - np.log(SUREST * STRAY * log_odds.size), 0)
    return np.clip(np.round(log_odds / STEP), -128, 127).astype(np.int8)


def against_stray(odds: np.ndarray, pieces: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """From packed (pieces, cells, turns) odds, those of some pieces lying in some cells rather than in none."""
    by_cell = odds.view(np.int32)[..., 0][pieces].take(cells, 1)
    table = _UNPACKED / np.float32(4 * odds.shape[1] * STRAY)
    return table[by_cell.view(np.uint8)].reshape(len(pieces), len(cells), 4)
