"""The part of the picture that probably holds a piece."""

import numpy as np

from jeeves_tui.hints.hint import Region

HELD = 0.92  # of the chance, by the rows and again by the columns: about 0.85 by both


def _shortest(chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row of chances, the ends of the shortest run that holds its share."""
    before = np.pad(np.cumsum(chances, 1), ((0, 0), (1, 0)))
    shares = before / (before[:, -1:] + 1e-30)
    lengths = np.arange(shares.shape[1]) - np.arange(shares.shape[1])[:, None]
    held = shares[:, None] - shares[:, :, None]
    best = np.where(held >= HELD, lengths - held, np.inf).reshape(len(chances), -1).argmin(1)
    return np.divmod(best, shares.shape[1])


def regions(chances: np.ndarray) -> list[Region | None]:
    """From (pieces, rows, cols) chances. None for a piece with no chance anywhere."""
    (tops, bottoms), (lefts, rights) = _shortest(chances.sum(2)), _shortest(chances.sum(1))
    return [
        Region(top, left, bottom - 1, right - 1, min(float(own[top:bottom, left:right].sum()), 1)) if bottom else None
        for own, (top, left, bottom, right) in zip(chances, np.c_[tops, lefts, bottoms, rights].tolist(), strict=True)
    ]
