"""Four pieces that close round a corner are seldom chance, and need no help from the picture."""

import numpy as np

TRIED = 6  # mates of each side
AT_ONCE = 1024  # sides, to bound memory
FALSE_SHARE = 0.12  # of the loops kept


def _paths(mates: np.ndarray, ratios: np.ndarray, sides: int) -> tuple[np.ndarray, np.ndarray]:
    """The walks round a corner that come home to their first piece, and the log ratio of each.

    A walk is nine sides: four pairs that meet, each left by the next side of its second piece, and where that ends.
    """
    mates, scores = mates[:sides, :TRIED], np.log(ratios[:sides, :TRIED] + 1e-9)
    starts = np.array_split(np.arange(sides), 1 + sides // AT_ONCE)
    paths, totals = zip(*(_paths_from(some, mates, scores) for some in starts), strict=True)
    return np.concatenate(paths), np.concatenate(totals)


def _paths_from(starts: np.ndarray, mates: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    paths, total, sides = starts[:, None], np.zeros(len(starts)), len(mates)
    for step in range(4):
        ahead = mates[paths[:, -1]]
        possible = (scores[paths[:, -1]] > 0) & (ahead < sides)
        path, mate = np.nonzero(possible & (ahead // 4 == paths[:, :1] // 4) if step == 3 else possible)
        met = ahead[path, mate]
        fresh = (met[:, None] // 4 != paths[path, ::2] // 4).all(1) | (step == 3)
        path, mate, met = path[fresh], mate[fresh], met[fresh]
        total = total[path] + scores[paths[path, -1], mate]
        paths = np.column_stack([paths[path], met, met - met % 4 + (met + 1) % 4])
    return paths, total


def closed_loops(mates: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """(loops, 4, 2) pairs of sides, each loop once, from each side's best mates and their ratios."""
    paths = _paths(mates, ratios, len(mates))[0]
    loops = paths[paths[:, -1] == paths[:, 0], :-1].reshape(-1, 4, 2)
    from_least = (loops[..., 0].argmin(1)[:, None] + np.arange(4)) % 4
    return np.unique(np.take_along_axis(loops, from_least[..., None], 1), axis=0)


def believable_pairs(mates: np.ndarray, ratios: np.ndarray, pieces: int) -> np.ndarray:
    """(n, 2) sides that meet in loops, from the fields of Seams. It needs only their order, and not their scale."""
    paths, total = _paths(mates, ratios, 4 * pieces)
    paths = paths[np.argsort(-total, kind="stable")]
    # A path that comes home to the opposite side cannot be real, and is as likely by chance. It counts the false ones.
    closed, impossible = paths[:, -1] == paths[:, 0], paths[:, -1] == paths[:, 0] ^ 2
    believable = np.flatnonzero(np.cumsum(impossible) + 1 <= FALSE_SHARE * np.cumsum(closed))
    kept = paths[: believable.max(initial=-1) + 1]
    pairs = kept[kept[:, -1] == kept[:, 0], :-1].reshape(-1, 2)
    # Each side keeps the mate from its best loop.
    mate_of = dict(pairs[::-1].tolist()) | dict(pairs[::-1, ::-1].tolist())
    return np.array([pair for pair in mate_of.items() if mate_of.get(pair[1]) == pair[0]], int).reshape(-1, 2)


def connected(pairs: np.ndarray) -> list[np.ndarray]:
    """The groups of pieces that these (n, 2) pairs of pieces hold together."""
    pieces, numbers = np.unique(pairs, return_inverse=True)
    links, groups = numbers.reshape(-1, 2), np.arange(len(pieces))
    # Each group takes the lowest number that it is linked to, and its members follow.
    while ((ends := groups[links])[:, 0] != ends[:, 1]).any():
        np.minimum.at(groups, ends.max(1), ends.min(1))
        while (groups != groups[groups]).any():
            groups = groups[groups]
    return [pieces[groups == group] for group in np.unique(groups)]
