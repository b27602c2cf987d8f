"""The ways that a block of joined pieces can lie. A join says which two pieces meet, and not by which sides.

A beam search lays an arrangement a piece at a time. Its weight is the product of all its seams, and of
the number of places that its flat sides leave it on the board.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from jeeves_tui.blocks import laying_order, neighbours_in
from jeeves_tui.solver.grid.clusters import OFF_FRAME, STEPS
from jeeves_tui.solver.grid.seam_ratios import DENIED, WRONG_KIND, SeamRatios

BEAM = 128  # arrangements kept after each piece
FAINTEST = 1e-8  # of the best arrangement's weight: two misjudged seams in a row still leave the true one above it
# Likelihood ratio of a arrangement that goes against what the user has said. A saved session may hold joins that cannot
# all be true, and then the arrangements that break the fewest remain.
BROKEN = 1e-12
AGREED = 1000.0  # likelihood ratio of two sides that already meet among the settled pieces

Pair = tuple[int, int]

_DIRECTIONS, _TURNS = np.divmod(np.arange(16), 4)  # the ways to lay a piece beside another


@dataclass(frozen=True)
class Arrangements:
    """Of one block. The pieces are in the order in which they were laid."""

    pieces: list[int]
    places: np.ndarray  # (arrangements, pieces) complex, in cells
    turns: np.ndarray
    chances: np.ndarray  # (arrangements,)
    against: np.ndarray  # (pieces,) the earlier piece that each was laid against
    unsearched: np.ndarray  # (pieces,) the chance, lost from the beam, that it lies against that one in another way

    def sides(self, pairs: Iterable[Pair]) -> Iterator[np.ndarray]:
        """For two joined pieces, the chance of each 4 * side of the first + side of the second."""
        columns = {piece: column for column, piece in enumerate(self.pieces)}
        for pair in pairs:
            one, other = columns[pair[0]], columns[pair[1]]
            arrangement, direction = np.nonzero((self.places[:, other] - self.places[:, one])[:, None] == STEPS)
            mine, theirs = (
                (direction - self.turns[arrangement, one]) % 4,
                (direction + 2 - self.turns[arrangement, other]) % 4,
            )
            yield np.bincount(4 * mine + theirs, self.chances[arrangement], 16) + self.unsearched[max(one, other)] / 16

    def unreached(self) -> np.ndarray:
        """For each piece, the chance that its place beside the first piece is in none of the arrangements."""
        chances = self.unsearched.copy()
        for column, earlier in enumerate(self.against[1:].tolist(), 1):
            chances[column] += chances[earlier]
        return chances


def _limits(flat: np.ndarray, places: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """(..., 2, directions): how far out the border lies at least, and minus how far at most, for one piece."""
    reach, flat = (places[..., None] * STEPS.conj()).real, flat[(np.arange(4) - turns[..., None]) % 4]
    return np.stack([reach + ~flat, np.where(flat, -reach, -np.inf)], -2)


def _room(limits: np.ndarray, grid: tuple[int, int] | None) -> np.ndarray:
    """The number of places on the board within these limits. With no grid, whether any board has one."""
    least, most = limits[..., 0, :], -limits[..., 1, :]
    if grid is None:
        return np.asarray((least <= most).all(-1))
    last = np.array([grid, grid[::-1]]).reshape(2, *[1] * (least.ndim - 1), 2) - 1
    room = np.minimum(most[..., :2], last - least[..., 2:]) - np.maximum(least[..., :2], last - most[..., 2:]) + 1
    return room.clip(0).prod(-1).sum(0)


def _ratios(seams: SeamRatios, piece: int, laid: list[int], joins: Mapping[Pair, bool], met: np.ndarray) -> np.ndarray:
    """(sides, laid pieces, sides) log ratios of this piece's seams. A last piece is nobody."""
    mine, theirs = 4 * piece + np.arange(4), (4 * np.array(laid)[:, None] + np.arange(4)).ravel()
    kinds = seams.kinds[mine, None] * seams.kinds[theirs]
    # The ratios are among sides of fitting kinds, so a seam has that to its credit too. A flat side pays at the border.
    ratios = np.select([kinds < 0, kinds > 0], [2 * seams.of_all(mine, theirs).clip(DENIED), WRONG_KIND], 1)
    logs = np.log(ratios * np.where(met[mine, None] == theirs, AGREED, 1)).reshape(4, -1, 4)
    for column, other in enumerate(laid):
        if (fits := joins.get((min(piece, other), max(piece, other)))) is not None:
            logs[:, column] += -np.log(BROKEN) if fits else np.log(DENIED)
    return np.pad(logs, ((0, 0), (0, 1), (0, 0)))


def lay_out(
    first: int,
    joins: Mapping[Pair, bool],
    seams: SeamRatios,
    met: np.ndarray,
    grid: tuple[int, int] | None,
    placed: Mapping[int, complex] | None = None,
) -> Arrangements:
    """The block of the `first` piece, which lies upright at 0. `met` has the side that each side meets, or -1.

    If the first is among the `placed` pieces, it lies at its place in any turn, and the others at theirs.
    """
    neighbours, placed = neighbours_in(joins), placed or {}
    pieces, flat = laying_order(first, neighbours), seams.kinds == 0
    columns, count = {piece: column for column, piece in enumerate(pieces)}, 4 if placed else 1
    places = np.full((count, len(pieces)), placed.get(first, 0), np.complex64)
    turns, ways = np.zeros((2, count, len(pieces)), np.int8)
    turns[:, 0], against, unsearched = range(count), np.zeros(len(pieces), int), np.zeros(len(pieces))
    logs, chances = np.zeros(count), np.full(count, 1 / count)
    limits = _limits(flat[4 * first : 4 * first + 4], places[:, 0], turns[:, 0])
    for column, piece in enumerate(pieces[1:], 1):
        against[column] = mate = min(columns[other] for other in neighbours[piece])
        # Who lies within two cells of the mate, and so who is in and around each of the four cells beside it.
        apart, rows = places[:, :column] - places[:, mate, None], np.arange(len(logs))[:, None, None]
        arrangement, other = np.nonzero(np.abs(apart) <= 2)
        near, holders = np.unique(other), np.full((len(logs), 5, 5), -1)
        holders[arrangement, *_indices(apart[arrangement, other])] = np.searchsorted(near, other)
        around = holders[:, *_indices(STEPS[_DIRECTIONS, None] + STEPS)]
        theirs = (np.arange(2, 6) - turns[rows, near[around]]) % 4
        ratios = _ratios(seams, piece, [pieces[one] for one in near], joins, met)
        totals = logs[:, None] + ratios[(np.arange(4) - _TURNS[:, None]) % 4, around, theirs].sum(2)
        spots = places[:, mate, None] + STEPS[_DIRECTIONS]
        totals += 4 * np.log(BROKEN) * (holders[:, *_indices(STEPS[_DIRECTIONS])] >= 0)
        totals += np.log(BROKEN) * (spots != placed.get(piece, spots))

        own = _limits(flat[4 * piece : 4 * piece + 4], spots, _TURNS)
        both = np.maximum(limits[:, None], own)
        room = _room(both, grid)
        # The limits start afresh after a misread side, which would else count against every later piece.
        both[room == 0], totals[room == 0] = own[room == 0], totals[room == 0] + np.log(OFF_FRAME)
        weights = (np.exp(totals - totals.max()) * np.maximum(room, 1)).ravel()
        kept = np.argsort(-weights, kind="stable")[: min(BEAM, np.sum(weights > FAINTEST * weights.max()))]
        parents, way = np.divmod(kept, 16)
        dropped, chances = weights / weights.sum(), weights[kept] / weights[kept].sum()
        dropped[kept] = 0
        unsearched += dropped.reshape(-1, 16).sum(1) @ (ways != ways[parents[0]])
        unsearched[column] = dropped.sum()
        places, turns, ways, logs, limits = (
            places[parents],
            turns[parents],
            ways[parents],
            totals.flat[kept],
            both[parents, way],
        )
        places[:, column], turns[:, column] = spots[parents, way], _TURNS[way]
        ways[:, column] = 4 * ((_DIRECTIONS[way] - turns[:, mate]) % 4) + (_DIRECTIONS[way] - _TURNS[way]) % 4
    return Arrangements(pieces, places, turns.astype(int), chances, against, unsearched)


def _indices(places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return places.imag.astype(int) + 2, places.real.astype(int) + 2


def joined_sides(
    joins: Mapping[Pair, bool], seams: SeamRatios, met: np.ndarray, grid: tuple[int, int] | None
) -> dict[Pair, np.ndarray]:
    """For each pair that fits, the chances of its sides, as from Arrangements.sides.

    Where the two already meet among the settled pieces there is nothing to search for, which keeps a move quick.
    """
    chances, unknown = {}, []
    for pair in (pair for pair, fits in joins.items() if fits):
        sides = np.flatnonzero(met[4 * pair[0] : 4 * pair[0] + 4] // 4 == pair[1]).tolist()
        if sides:
            chances[pair] = np.where(np.arange(16) == 4 * sides[0] + met[4 * pair[0] + sides[0]] % 4, 1, 1 / AGREED)
        else:
            unknown.append(pair)
    # Their neighbours close the loops.
    near = {piece for pair in unknown for piece in pair}
    near |= {piece for pair in chances if not near.isdisjoint(pair) for piece in pair}
    searched = {pair: fits for pair, fits in joins.items() if near.issuperset(pair)}
    while unknown:
        arrangements = lay_out(min(unknown)[0], searched, seams, met, grid)
        block = set(arrangements.pieces)
        own, unknown = (
            [pair for pair in unknown if pair[0] in block],
            [pair for pair in unknown if pair[0] not in block],
        )
        chances.update(zip(own, arrangements.sides(own), strict=True))
    return chances
