"""Tell backs from fronts where a puzzle has its picture on both. The side that more pieces show is the front.

Two neighbours fit as they lie if they show the same side, and otherwise only when one is turned over.
"""

from dataclasses import replace

import numpy as np

from jeeves_tui.matching.grid.picture.matcher import Matcher
from jeeves_tui.matching.grid.picture.misled import FIRST_GUESS, ROUNDS, agreement
from jeeves_tui.matching.grid.picture.wrong_side import both_ways
from jeeves_tui.matching.grid.sides.seams import Seams, mates_of, meetings
from jeeves_tui.matching.in_place import beliefs, chance_of
from jeeves_tui.parallel import Tick

STRANGERS = 4.0  # for each piece: a side's mate being absent weighs as much as so many fits by chance
ONE_SEAM = 5.0  # log odds: the most that one seam says of which side is up, since some tabs are their own mirror image
TELLING = 2.0  # log odds from which a piece is first sorted by its neighbours
TWO_SIDED = 8.0  # log odds that fits between fronts and turned backs must give in all: more than one fluke does


def _by_cut(matcher: Matcher, seams: Seams, tick: Tick) -> tuple[np.ndarray, np.ndarray]:
    """(n, 2) pieces that may meet, and the log ratio of each pair showing the same side."""
    count, known = len(matcher.features), meetings(matcher.anchors, matcher.lid.grid[1])
    # Print does not run on from a front to a back, so only the cuts are compared.
    uncoloured = replace(matcher.features.sides, colours=0 * matcher.features.sides.colours)
    sides = both_ways(replace(matcher.features, sides=uncoloured), matcher.photos, np.arange(count))
    mine = np.arange(4 * count)
    mates, ratios = mates_of(sides, known[seams.of_pairs(known) > 1], mine, tick)
    ratios = ratios * (mates // 4 % count != mine[:, None] // 4)
    # Each side speaks through its best mate, against all the other ways to explain it. Its mate speaks too.
    mate, best = mates[mine, ratios.argmax(1)], ratios.max(1)
    weights = np.minimum(np.log1p(best / (ratios.sum(1) - best + STRANGERS * count)), ONE_SEAM) / 2
    pairs, which = np.unique(np.sort(np.c_[mine // 4, mate // 4 % count], 1), axis=0, return_inverse=True)
    return pairs, np.bincount(which.ravel(), np.where(mate < 4 * count, weights, -weights))


def _first_sorting(count: int, pairs: np.ndarray, alike: np.ndarray) -> np.ndarray:
    """1 for a front, -1 for a back and 0 if unknown, spreading from one piece to whichever is clearest next."""
    ends, others, links = pairs.T.ravel(), pairs[:, ::-1].T.ravel(), np.tile(alike, 2)
    sides, pulls = np.zeros(count), np.zeros(count)
    pulls[np.bincount(ends, np.abs(links)).argmax()] = ONE_SEAM
    while abs(pulls[piece := np.abs(pulls).argmax()]) > TELLING:
        sides[piece] = np.sign(pulls[piece])
        np.add.at(pulls, others[ends == piece], sides[piece] * links[ends == piece])
        pulls[sides != 0] = 0
    return sides if sides.sum() >= 0 else -sides


def printed_backs(matcher: Matcher, seams: Seams, tick: Tick) -> np.ndarray:
    """The chance that each sighting is of a back."""
    count, prints = len(matcher.features), matcher.clear_prints
    (met, by_cut), (near, by_lid) = _by_cut(matcher, seams, tick), agreement(prints, seams, matcher.lid.grid)
    pairs, alike = np.vstack([met, prints.pieces[near]]), np.append(by_cut, np.minimum(by_lid, ONE_SEAM))
    start, share = 2 * ONE_SEAM * _first_sorting(count, pairs, alike), FIRST_GUESS
    for _ in range(ROUNDS):
        backs = chance_of(-beliefs(np.full(count, np.log((1 - share) / share)), pairs, alike, start))
        share = min((backs.sum() + 1) / (count + 2), 0.5)
    across = np.abs(np.diff(backs[met]))[:, 0]
    return backs * (-across @ by_cut > TWO_SIDED)
