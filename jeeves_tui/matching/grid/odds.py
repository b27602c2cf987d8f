"""Log odds packed into bytes: every piece against every cell of a 5,000-piece puzzle then takes 100 MB."""

import cv2
import numpy as np

from jeeves_tui.parallel import in_batches

STEP = 0.25  # in log odds; the error, 12% at most, is well under the evidence's own
STRAY = 0.003  # chance that a piece is from another puzzle, a false find or an unnoticed repeat
# Odds against being a stray. A piece that matches better still may be a repeat, and so must not be sure of its second
# best cell when its best is taken.
MOST_ODDS = 2e4
LIKELIEST = 32  # cells kept at hand for each piece, so that its runners-up are seldom sought among all
AT_ONCE = 64  # pieces

_UNPACKED = np.exp(np.arange(256).astype(np.int8) * STEP).astype(np.float32)


def packed(log_odds: np.ndarray) -> np.ndarray:
    """Some pieces' log odds, each for all its cells and turns."""
    excess = np.maximum(
        log_odds.max((1, 2), keepdims=True) - np.float32(np.log(MOST_ODDS * STRAY * log_odds[0].size)), 0
    )
    return np.clip(np.rint((log_odds - excess) / np.float32(STEP)), -128, 127).astype(np.int8)


def at_best(odds: np.ndarray) -> np.ndarray:
    """At the best of the four turns. NumPy is several times slower along so short an axis."""
    return np.maximum(np.maximum(odds[..., 0], odds[..., 1]), np.maximum(odds[..., 2], odds[..., 3]))


def over_turns(odds: np.ndarray) -> np.ndarray:
    """Their sum, for the same reason."""
    return (odds.reshape(-1, 4) @ np.ones(4, np.float32)).reshape(odds.shape[:-1])


def by_likeness(odds: np.ndarray, pieces: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Each piece's row of cells, with those that look most like it first."""
    likeness = at_best(odds[pieces[:, None], cells]).astype(np.int16)
    return np.take_along_axis(np.broadcast_to(cells, likeness.shape), np.argsort(-likeness, 1, kind="stable"), 1)


def likeliest(odds: np.ndarray) -> np.ndarray:
    """From packed (pieces, cells, turns) odds, each piece's best cells in reading order."""
    count = min(LIKELIEST, odds.shape[1])

    def best(pieces: np.ndarray) -> np.ndarray:
        return np.sort(np.argpartition(at_best(odds[pieces]).astype(np.int32), -count, 1)[:, -count:], 1)

    return np.concatenate(in_batches(best, np.arange(len(odds)), AT_ONCE))


def against_stray(odds: np.ndarray, pieces: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """From packed (pieces, cells, turns) odds, those of some pieces lying in some cells rather than in none."""
    table, unpacked = (
        _UNPACKED / np.float32(4 * odds.shape[1] * STRAY),
        np.empty((len(pieces), len(cells), 4), np.float32),
    )
    for first in range(0, len(pieces) if len(cells) else 0, 4 * AT_ONCE):
        by_cell = odds.view(np.int32)[pieces[first : first + 4 * AT_ONCE], :, 0].take(cells, 1)
        cv2.LUT(by_cell.view(np.uint8), table, unpacked[first : first + len(by_cell)].reshape(len(by_cell), -1))
    return unpacked
