"""The loop of the rank method. Importing this compiles it, or loads it from numba's cache."""

import numpy as np

from jeeves_tui.counting.methods.compiler import compiled, reduced


@compiled("none(i8[:, :, ::1], b1[:, ::1], b1[:, ::1], i8, i8, i8, i8, i8)")
def lay(
    tables: np.ndarray, live: np.ndarray, cells: np.ndarray, width: int, z: int, modulus: int, start: int, stop: int
) -> None:
    """Add the cells from `start` to `stop`, going to and fro between two tables.

    A table holds the weight of the orders so far. Its row says which of the last `width` cells still start an island,
    the newest in the lowest bit. Along a row go those cells' ranks, the oldest first.
    `live` says which rows are in use.
    A row of `cells` says whether the cell could start an island, touches the one above, and touches the one before.
    """
    reciprocal = 1 / modulus
    half = 1 << width - 1  # of the rows
    # Running sums over the rank of the cell above, for when it is earlier than the new cell and for when it is later.
    shape = stop + 1, stop if width > 1 else 1
    kept, beaten = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    for laid in range(start, stop):
        old, new = tables[laid & 1], tables[1 - (laid & 1)]
        was, now = live[laid & 1], live[1 - (laid & 1)]
        starter, below, beside = np.int64(cells[laid, 0]), np.int64(cells[laid, 1]), np.int64(cells[laid, 2])
        # The cell above leaves the table. A strip of three has a middle cell, and one of two or three a cell before.
        middles, befores = laid if width > 2 else 1, laid if width > 1 else 1
        new_middles, new_befores = middles + (width > 2), befores + (width > 1)
        now[:] = False
        for flags in range(half):
            # The cell above may or may not still start an island. If it does when it leaves, that is worth z.
            plain_worth, kept_worth = np.int64(was[flags]), was[flags + half] * z
            beaten_worth = np.int64(was[flags + half]) if below else kept_worth
            if not (plain_worth or kept_worth or beaten_worth):
                continue
            plain, flagged = old[flags + half * (not was[flags])], old[flags + half * was[flags + half]]
            # The new rows, when the new cell follows or precedes the cell before, and then the cell above.
            follows, precedes = 2 * flags, 2 * (flags & ~beside)
            rows = (
                follows + (starter & ~beside & ~below),
                follows + (starter & ~beside),
                precedes + (starter & ~below),
                precedes + starter,
            )
            for row in rows:
                if not now[row]:
                    now[row] = True
                    new[row, : new_middles * new_befores * (laid + 1)] = 0
            for middle in range(middles):
                for above in range(laid):
                    for before in range(befores):
                        at = np.uint64((above * middles + middle) * befores + before)
                        base = plain[at] * plain_worth
                        kept[above + 1, before] = kept[above, before] + base + flagged[at] * kept_worth
                        beaten[above + 1, before] = beaten[above, before] + base + flagged[at] * beaten_worth
                for before in range(befores):
                    total = beaten[laid, before]
                    # Ranks from the new cell's upwards move up by one, which cuts its ranks into three runs.
                    cuts = (0, min(middle, before) + 1, max(middle, before) + 1, laid + 1)
                    for run in range(3):
                        low, high = cuts[run], cuts[run + 1]
                        pushed = low <= before
                        line = (middle + (width > 2 and low <= middle)) * new_befores + before + (width > 1 and pushed)
                        line *= laid + 1
                        after_above, before_above = rows[2 * pushed], rows[2 * pushed + 1]
                        for rank in range(low, high):
                            weight = reduced(kept[np.uint64(rank), before], modulus, reciprocal)
                            new[after_above, np.uint64(line + rank)] += weight
                        for rank in range(low, high):
                            weight = reduced(total - beaten[np.uint64(rank), before], modulus, reciprocal)
                            new[before_above, np.uint64(line + rank)] += weight
