"""Tell a stray that fits. Dies serve many puzzles, so only its print tells: against its cell and its neighbours."""

import numpy as np

from jeeves_tui.matching.faces import PLAIN
from jeeves_tui.matching.in_place import CERTAIN, beliefs, chance_of

SAME_DIE = 1e-4  # chance that a piece is from another puzzle with this cut, until some are evident
EVIDENT = -5.0  # log ratio, by the lid and by the neighbours that the lid knows, under which a stray is evident
BY_MISHAP = 0.03  # share of a puzzle's own pieces that seem so, as under a badge
FOR_EACH_EVIDENT = 7  # strays in all: most have no such neighbour, or are plain
LIKE_COLOUR, ROUNDS = 20.0, 3  # in Lab: the width of a bin of colours; times that each bin's share of strays is learnt
KNOWN, CONTRADICTED = 3.0, -2.0  # log ratios from which the lid knows a piece, and under which it shows another
MOST_HIDDEN = 0.25  # share of its own pieces that a lid may contradict, by badges, glare and changes
LEAST_STEP = 1.5  # in Lab: the least step across a seam of even colour
LESSER = 30  # percentile of the steps across such seams
TEXTURE = 0.7  # share of the variation along a seam that the gap between two prints adds to that step
STEP_SPREAD = 0.5  # of the log step, among neighbours and among strangers alike
BROKEN_PRINT = 0.04  # least share of true seams where the print does not run on, since an edge in it follows the cut
BY_GLARE = -5.5  # log ratio: the most that all of one piece's seams say against it
RUNS_ON = 3.0  # log ratio: the most that print running on across one seam can say


def _running_on(colours: np.ndarray, sides: np.ndarray, own: np.ndarray) -> np.ndarray:
    """The log ratio of each pair of sides being of one picture. Those in the mask `own` surely are, and teach it."""
    if own.sum() < 2:
        return np.zeros(len(sides))
    mine, theirs = colours[sides[:, 0]], colours[sides[:, 1], ::-1]
    shuffled, points = np.roll(np.arange(len(sides)), len(sides) // 2), colours.shape[1]

    def power(lab: np.ndarray) -> np.ndarray:
        return np.einsum("spc,spc->s", lab, lab) / points

    # Print adds to the step between two neighbours, by the less varied of them.
    own_print, their_print = (
        TEXTURE**2 * power(one - np.einsum("spc->sc", one)[:, None] / points) for one in (mine, theirs)
    )
    squares, texture = power(mine - theirs), np.minimum(own_print, their_print)
    # Light alone makes the step across an even seam. Half of those seams may be a stray's, so the lesser steps tell.
    even = squares[texture < PLAIN**2]
    light = max(np.percentile(even, LESSER) if len(even) else 0, LEAST_STEP**2)
    steps = np.log1p(squares / (light + texture)) / 2
    strangers = np.log1p(power(mine - theirs[shuffled]) / (light + np.minimum(own_print, their_print[shuffled]))) / 2
    near, far = np.median(steps[own]), np.median(strangers)
    logs = max(far - near, 0) / STEP_SPREAD**2 * ((near + far) / 2 - steps)
    # An even colour runs on into any piece of that colour, which the lid has counted already.
    most = np.minimum(np.log1p(texture / LEAST_STEP**2) / 2, RUNS_ON)
    broken = np.clip((logs[own] < 0).mean(), BROKEN_PRINT, 0.5)
    return np.log(broken + (1 - broken) * np.exp(np.minimum(logs, most)))


def not_strays(by_lid: np.ndarray, colours: np.ndarray, sides: np.ndarray, placed: np.ndarray) -> np.ndarray:
    """The chance that each of some pieces in their cells is of this puzzle, as those that are `placed` are.

    `by_lid` is each one's log ratio there, `colours` are as FourSides.colours, and `sides` are the (n, 2) that meet.
    """
    pairs, known = sides // 4, by_lid > KNOWN
    alike = _running_on(colours.reshape(-1, *colours.shape[2:]), sides, known[pairs].all(1))
    by_known = np.bincount(pairs.ravel(), (alike[:, None] * known[pairs[:, ::-1]]).ravel(), len(by_lid))
    evident = ((by_lid + by_known < EVIDENT) & ~placed).mean()
    unknown = ((by_lid < CONTRADICTED) & ~placed).mean()
    share = np.clip(max(FOR_EACH_EVIDENT * (evident - BY_MISHAP), 2 * (unknown - MOST_HIDDEN)), SAME_DIE, 0.5)

    # Glare on one piece breaks all its seams, and that is still only one mishap.
    against = np.bincount(pairs.ravel(), np.minimum(alike, 0).repeat(2), len(by_lid))
    alike = np.where(alike < 0, alike * (BY_GLARE / np.minimum(against, BY_GLARE))[pairs].min(1), alike)

    def given(shares: np.ndarray) -> np.ndarray:
        own = np.log((1 - shares) / shares) + by_lid + CERTAIN * placed
        doubtful = (own[pairs] < 4 * RUNS_ON).any(1)
        return chance_of(beliefs(own, pairs[doubtful], alike[doubtful]))

    chances = given(np.full(len(by_lid), share))
    if share == SAME_DIE:
        return chances
    # The other picture has colours of its own, and a piece in those needs more proof.
    tones = np.unique(np.rint(colours.mean((1, 2)) / LIKE_COLOUR), axis=0, return_inverse=True)[1].ravel()
    for _ in range(ROUNDS):
        strays, pieces = np.bincount(tones, 1 - chances)[tones] - (1 - chances), np.bincount(tones)[tones] - 1
        chances = given(np.maximum((strays + 2 * share) / (pieces + 2), share))
    return chances
