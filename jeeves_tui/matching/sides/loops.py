"""Find sides that meet without any help from the picture: four pieces that close round a corner are seldom chance."""

import numpy as np

TRIED = 6  # mates of each side
FALSE_SHARE = 0.12  # of the loops kept


def loops(mates: np.ndarray, ratios: np.ndarray, pieces: int) -> np.ndarray:
    """(n, 2) pairs of sides, from the fields of Seams."""
    mates, scores = mates[: 4 * pieces, :TRIED], np.log(ratios[: 4 * pieces, :TRIED] + 1e-9)
    paths, total = np.arange(4 * pieces)[:, None], np.zeros(4 * pieces)
    for step in range(4):
        path, mate = np.nonzero((scores[paths[:, -1]] > 0) & (mates[paths[:, -1]] < 4 * pieces))
        met = mates[paths[path, -1], mate]
        fresh = (met[:, None] // 4 != paths[path, ::2] // 4).all(1) if step < 3 else met // 4 == paths[path, 0] // 4
        path, mate, met = path[fresh], mate[fresh], met[fresh]
        total = total[path] + scores[paths[path, -1], mate]
        paths = np.column_stack([paths[path], met, met - met % 4 + (met + 1) % 4])
    order = np.argsort(-total, kind="stable")
    paths = paths[order]
    # A path that comes home to the opposite side cannot be real, and is as likely by chance. It counts the false ones.
    closed, impossible = paths[:, -1] == paths[:, 0], paths[:, -1] == paths[:, 0] ^ 2
    believable = np.flatnonzero(np.cumsum(impossible) + 1 <= FALSE_SHARE * np.cumsum(closed))
    kept = paths[: believable.max(initial=-1) + 1]
    pairs = kept[kept[:, -1] == kept[:, 0], :-1].reshape(-1, 2)
    # Each side keeps the mate from its best loop.
    mate_of = dict(pairs[::-1].tolist()) | dict(pairs[::-1, ::-1].tolist())
    return np.array([pair for pair in mate_of.items() if mate_of.get(pair[1]) == pair[0]], int).reshape(-1, 2)
