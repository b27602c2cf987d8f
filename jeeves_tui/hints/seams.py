"""How well each side fits each other side, by the outline of the cut and the colour across the seam.

Dies differ in how alike their tabs are, and photos in how well they show it. So the worth of a good fit is learnt for
each puzzle, from the anchors that lie next to each other.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from jeeves_tui.hints.anchors import Anchors, upright
from jeeves_tui.hints.batches import in_batches
from jeeves_tui.hints.cut import Die, learn_die
from jeeves_tui.hints.looks import SIDE_POINTS, Looks
from jeeves_tui.hints.loops import loops
from jeeves_tui.hints.rims import Rims
from jeeves_tui.vision.shape import BLANK, TAB, kinds_of

MATES = 32  # kept for each side
COMPARED = 96  # the nearest in outline, whose colours are then compared too
# Log odds of being mates are a constant plus these weights of the log miss in outline, of how unusual the outline is,
# and of the log miss in colour. Known mates adjust all four, by about WORTH_DOUBT.
USUAL_WORTH = np.array([-3.5, 2.0, -1.0])
WORTH_DOUBT = np.array([3.0, 2.0, 1.0, 1.0])
USUAL_STEP = 9.0  # in Lab: the miss in colour at which a seam speaks neither way
WELL_TAUGHT = 150  # pairs of sides known to meet; with fewer, more are sought by their outlines alone
ENOUGH = 2000  # pairs of sides known to meet; more would only take longer to teach four numbers
LEARNT = 0.003  # change in any of those numbers, under which learning stops
SAMPLED = 24  # strangers whose mean worth stands for all the unlisted sides
SIDES_AT_ONCE = 128
MISJUDGED = 0.03  # share of true mates that do not look it


@dataclass(frozen=True)
class Seams:
    """Sides are numbered 4 * piece + side, and the rims follow."""

    kinds: np.ndarray  # (sides,)
    mates: np.ndarray  # (sides, MATES)
    worths: np.ndarray  # (sides, MATES) how much likelier the two are as neighbours than as strangers
    others: np.ndarray  # (sides,) the same, on average, for the unlisted sides of the right kind
    die: Die
    worth: np.ndarray  # the constant and the weights that were learnt


class _Judge:
    def __init__(self, looks: Looks, rims: Rims, die: Die) -> None:
        traits = die.traits(_curves(looks, rims), _kinds(looks, rims))
        # A trait that varies little among cuts is mostly noise, and counts for less.
        useful = np.sqrt(np.clip(1 - 0.5 / die.spreads, 0.05, 1))
        self.traits = traits * useful / np.linalg.norm(useful)
        self.oddness = np.log((traits**2 / die.spreads) @ useful / useful.sum() + 0.3)
        seams = np.vstack([looks.seams.reshape(-1, *looks.seams.shape[2:]), rims.colours])[:, 1:-1]
        self.tones = seams.mean(1)
        # Two photos are lit differently, so a step along the whole seam counts for less than a broken line.
        seams = (seams - 0.6 * self.tones[:, None]) / seams.shape[1] ** 0.5
        self.colours, self.facing = seams.reshape(len(seams), -1), seams[:, ::-1].reshape(len(seams), -1)

    def misses(self, sides: np.ndarray, others: np.ndarray) -> np.ndarray:
        """(sides, others, 4): what the worths weigh."""
        gaps, steps = self.traits[others] - self.traits[sides, None], self.facing[others] - self.colours[sides, None]
        outline = np.log(np.einsum("sot,sot->so", gaps, gaps) + 0.3)
        colour = np.log((np.einsum("sop,sop->so", steps, steps) + 9) / USUAL_STEP**2) / 2
        return np.dstack([np.ones_like(outline), outline, self.oddness[sides, None] + self.oddness[others], colour])


def _nearest(points: np.ndarray, among: np.ndarray, count: int) -> np.ndarray:
    apart = -2 * points @ among.T
    apart += np.einsum("ap,ap->a", among, among)
    return np.argpartition(apart, min(count, len(among)) - 1, 1)[:, :count]


def _meetings(anchors: Anchors, rims: Rims) -> np.ndarray:
    """(n, 2) sides that meet, between anchors or between an anchor and a rim."""
    cols = rims.open.shape[1]
    at = {cell: index for index, cell in enumerate(anchors.cells.tolist())}
    sides = upright(4 * anchors.pieces[:, None] + np.arange(4), anchors.turns)
    across = [
        (sides[one, 1], sides[at[cell + 1], 3]) for cell, one in at.items() if cell + 1 in at and (cell + 1) % cols
    ]
    down = [(sides[one, 2], sides[at[cell + cols], 0]) for cell, one in at.items() if cell + cols in at]
    faced = rims.sides[:, anchors.cells].T
    return np.vstack([np.array(across + down, int).reshape(-1, 2), np.c_[sides[faced >= 0], faced[faced >= 0]]])


def _tab_first(meetings: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """(2, n): the tabs, and the blanks that they meet."""
    meetings = np.unique(np.vstack([meetings, meetings[:, ::-1]]), axis=0)
    return meetings[(kinds[meetings] == (TAB, BLANK)).all(1)].T


def _learn_worth(judge: _Judge, kinds: np.ndarray, tabs: np.ndarray, blanks: np.ndarray) -> np.ndarray:
    """Logistic regression of true neighbours against strangers of a like colour, as only those get mistaken."""
    every_blank = np.flatnonzero(kinds == BLANK)
    rng = np.random.default_rng(0)
    at_random = judge.misses(rng.choice(np.flatnonzero(kinds == TAB), 200), rng.choice(every_blank, (200, 50)))
    # Any two sides taken at random are worth 1 on average, which fixes the constant.
    usual = np.append(-np.log(np.exp(at_random[..., 1:] @ USUAL_WORTH).mean()), USUAL_WORTH)
    if not len(tabs):
        return usual
    tabs, blanks = (sides[:: -(-len(sides) // ENOUGH)] for sides in (tabs, blanks))
    strangers = every_blank[_nearest(judge.tones[blanks], judge.tones[every_blank], min(len(every_blank) // 4 + 2, 80))]
    others = np.c_[blanks, strangers]
    truth = np.broadcast_to(np.arange(others.shape[1]) == 0, others.shape)
    kept = truth | ((others // 4 != blanks[:, None] // 4) & (others // 4 != tabs[:, None] // 4))
    misses, truth, worth = judge.misses(tabs, others)[kept].T.astype(float, order="C"), truth[kept], usual.copy()
    for _ in range(20):
        odds = np.exp(np.clip(worth @ misses, -30, 30))
        share = odds / (odds + MISJUDGED)
        chance = (odds + MISJUDGED) / (odds + MISJUDGED + max(kept.sum() / len(tabs) - 1, 1))
        curvature = (misses * (chance * (1 - chance) * share)) @ misses.T + np.diag(WORTH_DOUBT**-2)
        slope = misses @ ((truth - chance) * share) + (usual - worth) / WORTH_DOUBT**2
        step = np.linalg.solve(curvature, slope)
        worth += step / max(1, np.abs(step).max())
        if np.abs(step).max() < LEARNT:
            break
    return worth


def fit_seams(looks: Looks, anchors: Anchors, rims: Rims) -> Seams:
    known = _meetings(anchors, rims)
    seams, found = _fit(looks, rims, known, known), 0
    for _ in range(4 * (len(known) < WELL_TAUGHT)):
        closing = loops(seams.mates, seams.worths, len(looks))
        if len(closing) <= 1.1 * found:
            break
        # The first loops found are the best fits of all, and would flatter what a fit is worth.
        both = np.vstack([known, closing])
        seams, found = _fit(looks, rims, both, both if len(closing) > 1.5 * len(looks) else known), len(closing)
    return seams


def _fit(looks: Looks, rims: Rims, meetings: np.ndarray, typical: np.ndarray) -> Seams:
    """The noise in outlines is learnt from `meetings`, and the worth of a fit from the `typical` ones."""
    kinds = _kinds(looks, rims)
    judge, die, worth = None, Die.unknown(), np.zeros(4)
    if TAB in kinds and BLANK in kinds:
        die = learn_die(_curves(looks, rims), kinds, *_tab_first(meetings, kinds))
        judge = _Judge(looks, rims, die)
        worth = _learn_worth(judge, kinds, *_tab_first(typical, kinds))
    return Seams(kinds, *_mates(judge, kinds, worth, np.arange(len(kinds))), die, worth)


def with_newcomers(seams: Seams, looks: Looks, rims: Rims) -> Seams:
    """The seams of all these sightings, from those of the first ones. Only the others' sides are searched for."""
    first, kinds = len(seams.kinds) - len(rims.kinds), _kinds(looks, rims)
    new = np.arange(first, 4 * len(looks))
    mates = seams.mates + len(new) * (seams.mates >= first).astype(np.int32)
    found = _mates(_Judge(looks, rims, seams.die) if seams.worth.any() else None, kinds, seams.worth, new)
    mates, worths, others = (
        np.concatenate([old[:first], more, old[first:]])
        for old, more in zip((mates, seams.worths, seams.others), found, strict=True)
    )
    return Seams(kinds, mates, worths, others, seams.die, seams.worth)


def _kinds(looks: Looks, rims: Rims) -> np.ndarray:
    return np.append(kinds_of(np.nan_to_num(looks.bulges)), rims.kinds)


def _curves(looks: Looks, rims: Rims) -> np.ndarray:
    return np.vstack([looks.sides.reshape(-1, SIDE_POINTS), rims.curves])


def _mates(
    judge: _Judge | None, kinds: np.ndarray, worth: np.ndarray, wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mates, worths and others of Seams, for the wanted sides."""
    mates = np.zeros((len(wanted), MATES), np.int32)
    worths, others = np.zeros(mates.shape, np.float32), np.ones(len(wanted), np.float32)
    if judge is None:
        return mates, worths, others
    # Colour joins the search at about the weight it has in the worth.
    blend = np.float32(0.5 * np.clip(worth[3] / worth[1], 0, 1) ** 0.5 / USUAL_STEP)

    def worth_of(sides: np.ndarray, against: np.ndarray) -> np.ndarray:
        return np.exp(np.minimum(judge.misses(sides, against) @ worth.astype(np.float32), 9)) + MISJUDGED

    def search(fitting: np.ndarray, theirs: np.ndarray, rows: np.ndarray) -> None:
        sides = wanted[rows]
        near = fitting[_nearest(np.hstack([judge.traits[sides], blend * judge.colours[sides]]), theirs, COMPARED)]
        values = np.where(near // 4 == sides[:, None] // 4, 0, worth_of(sides, near))
        best = np.argsort(-values, 1, kind="stable")[:, :MATES]
        mates[rows, : best.shape[1]] = np.take_along_axis(near, best, 1)
        worths[rows, : best.shape[1]] = np.take_along_axis(values, best, 1)
        # The unlisted are judged by a sample of those of a like colour.
        sample = np.random.default_rng(sides[0]).choice(fitting, 4 * SAMPLED)
        unlisted = worth_of(sides, sample[_nearest(judge.tones[sides], judge.tones[sample], SAMPLED)])
        others[rows] = np.minimum(unlisted, worths[rows, -1:] + MISJUDGED).mean(1)

    for kind in (TAB, BLANK):
        fitting = np.flatnonzero(kinds == -kind)
        theirs = np.hstack([judge.traits[fitting], blend * judge.facing[fitting]])
        in_batches(partial(search, fitting, theirs), np.flatnonzero(kinds[wanted] == kind), SIDES_AT_ONCE)
    return mates, worths, others
