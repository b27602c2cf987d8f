"""Loose pieces that probably join."""

import numpy as np

from jeeves_tui import science
from jeeves_tui.hint import SURE, Hint
from jeeves_tui.solver.grid.clusters import QUARTERS, STEPS
from jeeves_tui.solver.grid.solution import Solution

HANDFUL = 3, 4  # rows and columns: a larger patch is offered in blocks that two hands can move

Block = dict[int, tuple[complex, int]]  # each piece's place and turn, from the first piece's


def _settled_groups(solution: Solution) -> list[dict[int, Hint]]:
    settled, (rows, cols) = solution.settled, solution.problem.grid
    pieces = np.flatnonzero((settled.placements >= 0) & ~solution.problem.placed & (solution.belonging > SURE))
    holders = np.full((rows, cols), -1)
    holders.flat[settled.placements[pieces] // 4] = pieces
    labels = science.ndimage.label(holders >= 0)[0]
    large = np.bincount(labels.ravel())[labels] > HANDFUL[0] * HANDFUL[1]
    patches = [holders[labels == label] for label in np.unique(labels[~large & (labels > 0)])]
    for top, left in np.ndindex(-(-rows // HANDFUL[0]), -(-cols // HANDFUL[1])):
        block = np.s_[top * HANDFUL[0] : (top + 1) * HANDFUL[0], left * HANDFUL[1] : (left + 1) * HANDFUL[1]]
        parts, count = science.ndimage.label(large[block] & (holders[block] >= 0))
        patches += [holders[block][parts == part + 1] for part in range(count)]
    return [
        {
            one: solution.hint(one, settled.placements[one] // 4, settled.placements[one] % 4, settled.chances[one])
            for one in patch
        }
        for patch in map(np.ndarray.tolist, patches)
    ]


def _clear_mates(solution: Solution) -> dict[int, int]:
    """Among the pieces in doubt, the sides that surely meet."""
    clusters = solution.doubts.clusters
    if clusters is None or not len(solution.doubts.cells):
        return {}
    sides = clusters.made.sides[clusters.made.chances > SURE]
    sides = sides[np.isin(sides // 4, solution.doubts.pieces).all(1)]
    return dict(sides.tolist()) | dict(sides[:, ::-1].tolist())


def _laid_out(first: int, mates: dict[int, int], taken: set[int]) -> Block:
    block, waiting = {first: (0j, 0)}, [first]
    while waiting and len(block) < HANDFUL[0] * HANDFUL[1]:
        piece = waiting.pop(0)
        place, turn = block[piece]
        for direction, step in enumerate(STEPS.tolist()):
            other, side = divmod(mates.get(4 * piece + (direction - turn) % 4, -4), 4)
            if other >= 0 and other not in {*taken, *block} and all(at != place + step for at, _ in block.values()):
                block[other] = place + step, (direction + 2 - side) % 4
                waiting.append(other)
    return block


def _best_placed(solution: Solution, block: Block) -> dict[int, Hint]:
    """The block where its pieces' chances together are highest; empty if it fits nowhere."""
    rows, cols = solution.problem.grid
    starts = (np.arange(cols) + 1j * np.arange(rows)[:, None]).reshape(-1, 1)
    total, laid = np.zeros((len(starts), 4)), {}
    for piece, (place, turn) in block.items():
        at = starts + place * QUARTERS
        inside = (at.real >= 0) & (at.real < cols) & (at.imag >= 0) & (at.imag < rows)
        placements = 4 * np.where(inside, at.imag * cols + at.real, 0).astype(int) + (turn + np.arange(4)) % 4
        chances = solution.placements(piece).ravel()[placements] * inside
        total += np.where(chances > 0, np.log(chances + 1e-30), -np.inf)
        laid[piece] = placements.ravel(), chances.ravel()
    if total.max() == -np.inf:
        return {}
    best = total.argmax()
    return {
        one: solution.hint(one, placements[best] // 4, placements[best] % 4, own[best])
        for one, (placements, own) in laid.items()
    }


def groups(solution: Solution) -> list[dict[int, Hint]]:
    """Largest first. The pieces of a group lie rightly to each other, even where their chances are low."""
    found, mates, taken = _settled_groups(solution), _clear_mates(solution), set[int]()
    for first in sorted({side // 4 for side in mates}):
        if first not in taken:
            block = _laid_out(first, mates, taken)
            taken |= set(block)
            found.append(_best_placed(solution, block))
    return sorted((group for group in found if len(group) > 1), key=len, reverse=True)
