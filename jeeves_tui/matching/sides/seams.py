"""How well each side fits each other side, by the outline of the cut and the colour across the seam.

Dies differ in how alike their tabs are, and photos in how well they show it. So the likelihood ratio of a good fit is
learnt for each puzzle, from the anchors that lie next to each other.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from jeeves_tui.matching.board import Anchors, upright
from jeeves_tui.matching.features import PieceFeatures
from jeeves_tui.matching.sides.built_sides import BuiltSides
from jeeves_tui.matching.sides.die import Die, learn_die
from jeeves_tui.matching.sides.loops import loops
from jeeves_tui.parallel import in_batches
from jeeves_tui.vision.pieces.shape import BLANK, SIDE_POINTS, TAB, kinds_of

MATES = 32  # kept for each side
COMPARED = 96  # the nearest in outline, whose colours are then compared too
# Log odds of being mates are a constant plus these weights of the log miss in outline, of how unusual the outline is,
# and of the log miss in colour. Known mates adjust all four, by about WEIGHTS_DOUBT.
USUAL_WEIGHTS = np.array([-3.5, 2.0, -1.0])
WEIGHTS_DOUBT = np.array([3.0, 2.0, 1.0, 1.0])
USUAL_STEP = 9.0  # in Lab: the miss in colour at which a seam speaks neither way
WELL_TAUGHT = 150  # pairs of sides known to meet; with fewer, more are sought by their outlines alone
ENOUGH = 2000  # pairs of sides known to meet; more would only take longer to teach four numbers
LEARNT = 0.003  # change in any of those numbers, under which learning stops
SAMPLED = 24  # strangers whose mean ratio stands for all the unlisted sides
SIDES_AT_ONCE = 128
MISJUDGED = 0.03  # share of true mates that do not look it


@dataclass(frozen=True)
class Seams:
    """Sides are numbered 4 * piece + side, and the built sides follow."""

    kinds: np.ndarray  # (sides,)
    mates: np.ndarray  # (sides, MATES)
    ratios: np.ndarray  # (sides, MATES) how much likelier the two are as neighbours than as strangers
    others: np.ndarray  # (sides,) the same, on average, for the unlisted sides of the right kind
    die: Die
    weights: np.ndarray  # the constant and the weights that were learnt


class _Comparer:
    def __init__(self, features: PieceFeatures, built_sides: BuiltSides, die: Die) -> None:
        traits = die.traits(_curves(features, built_sides), _kinds(features, built_sides))
        # A trait that varies little among cuts is mostly noise, and counts for less.
        useful = np.sqrt(np.clip(1 - 0.5 / die.spreads, 0.05, 1))
        self.traits = traits * useful / np.linalg.norm(useful)
        self.oddness = np.log((traits**2 / die.spreads) @ useful / useful.sum() + 0.3)
        seams = np.vstack([features.seams.reshape(-1, *features.seams.shape[2:]), built_sides.colours])[:, 1:-1]
        self.tones = seams.mean(1)
        # Two photos are lit differently, so a step along the whole seam counts for less than a broken line.
        seams = (seams - 0.6 * self.tones[:, None]) / seams.shape[1] ** 0.5
        self.colours, self.facing = seams.reshape(len(seams), -1), seams[:, ::-1].reshape(len(seams), -1)

    def misses(self, sides: np.ndarray, others: np.ndarray) -> np.ndarray:
        """(sides, others, 4): the terms that the weights apply to."""
        gaps, steps = self.traits[others] - self.traits[sides, None], self.facing[others] - self.colours[sides, None]
        outline = np.log(np.einsum("sot,sot->so", gaps, gaps) + 0.3)
        colour = np.log((np.einsum("sop,sop->so", steps, steps) + 9) / USUAL_STEP**2) / 2
        return np.dstack([np.ones_like(outline), outline, self.oddness[sides, None] + self.oddness[others], colour])


def _nearest(points: np.ndarray, among: np.ndarray, count: int) -> np.ndarray:
    apart = -2 * points @ among.T
    apart += np.einsum("ap,ap->a", among, among)
    return np.argpartition(apart, min(count, len(among)) - 1, 1)[:, :count]


def _meetings(anchors: Anchors, built_sides: BuiltSides) -> np.ndarray:
    """(n, 2) sides that meet, between anchors or between an anchor and a built side."""
    cols = built_sides.open.shape[1]
    at = {cell: index for index, cell in enumerate(anchors.cells.tolist())}
    sides = upright(4 * anchors.pieces[:, None] + np.arange(4), anchors.turns)
    across = [
        (sides[one, 1], sides[at[cell + 1], 3]) for cell, one in at.items() if cell + 1 in at and (cell + 1) % cols
    ]
    down = [(sides[one, 2], sides[at[cell + cols], 0]) for cell, one in at.items() if cell + cols in at]
    faced = built_sides.sides[:, anchors.cells].T
    return np.vstack([np.array(across + down, int).reshape(-1, 2), np.c_[sides[faced >= 0], faced[faced >= 0]]])


def _tab_first(meetings: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """(2, n): the tabs, and the blanks that they meet."""
    meetings = np.unique(np.vstack([meetings, meetings[:, ::-1]]), axis=0)
    return meetings[(kinds[meetings] == (TAB, BLANK)).all(1)].T


def _learn_weights(comparer: _Comparer, kinds: np.ndarray, tabs: np.ndarray, blanks: np.ndarray) -> np.ndarray:
    """Logistic regression of true neighbours against strangers of a like colour, as only those get mistaken."""
    every_blank = np.flatnonzero(kinds == BLANK)
    rng = np.random.default_rng(0)
    at_random = comparer.misses(rng.choice(np.flatnonzero(kinds == TAB), 200), rng.choice(every_blank, (200, 50)))
    # Any two sides taken at random have a ratio of 1 on average, which fixes the constant.
    usual = np.append(-np.log(np.exp(at_random[..., 1:] @ USUAL_WEIGHTS).mean()), USUAL_WEIGHTS)
    if not len(tabs):
        return usual
    tabs, blanks = (sides[:: -(-len(sides) // ENOUGH)] for sides in (tabs, blanks))
    strangers = every_blank[
        _nearest(comparer.tones[blanks], comparer.tones[every_blank], min(len(every_blank) // 4 + 2, 80))
    ]
    others = np.c_[blanks, strangers]
    truth = np.broadcast_to(np.arange(others.shape[1]) == 0, others.shape)
    kept = truth | ((others // 4 != blanks[:, None] // 4) & (others // 4 != tabs[:, None] // 4))
    misses, truth, weights = comparer.misses(tabs, others)[kept].T.astype(float, order="C"), truth[kept], usual.copy()
    for _ in range(20):
        odds = np.exp(np.clip(weights @ misses, -30, 30))
        share = odds / (odds + MISJUDGED)
        chance = (odds + MISJUDGED) / (odds + MISJUDGED + max(kept.sum() / len(tabs) - 1, 1))
        curvature = (misses * (chance * (1 - chance) * share)) @ misses.T + np.diag(WEIGHTS_DOUBT**-2)
        slope = misses @ ((truth - chance) * share) + (usual - weights) / WEIGHTS_DOUBT**2
        step = np.linalg.solve(curvature, slope)
        weights += step / max(1, np.abs(step).max())
        if np.abs(step).max() < LEARNT:
            break
    return weights


def fit_seams(features: PieceFeatures, anchors: Anchors, built_sides: BuiltSides) -> Seams:
    known = _meetings(anchors, built_sides)
    seams, found = _fit(features, built_sides, known, known), 0
    for _ in range(4 * (len(known) < WELL_TAUGHT)):
        closing = loops(seams.mates, seams.ratios, len(features))
        if len(closing) <= 1.1 * found:
            break
        # The first loops found are the best fits of all, and would flatter the ratio of a fit.
        both = np.vstack([known, closing])
        seams, found = (
            _fit(features, built_sides, both, both if len(closing) > 1.5 * len(features) else known),
            len(closing),
        )
    return seams


def _fit(features: PieceFeatures, built_sides: BuiltSides, meetings: np.ndarray, typical: np.ndarray) -> Seams:
    """The noise in outlines is learnt from `meetings`, and the ratio of a fit from the `typical` ones."""
    kinds = _kinds(features, built_sides)
    comparer, die, weights = None, Die.unknown(), np.zeros(4)
    if TAB in kinds and BLANK in kinds:
        die = learn_die(_curves(features, built_sides), kinds, *_tab_first(meetings, kinds))
        comparer = _Comparer(features, built_sides, die)
        weights = _learn_weights(comparer, kinds, *_tab_first(typical, kinds))
    return Seams(kinds, *_mates(comparer, kinds, weights, np.arange(len(kinds))), die, weights)


def with_newcomers(seams: Seams, features: PieceFeatures, built_sides: BuiltSides) -> Seams:
    """The seams of all these sightings, from those of the first ones. Only the others' sides are searched for."""
    first, kinds = len(seams.kinds) - len(built_sides.kinds), _kinds(features, built_sides)
    new = np.arange(first, 4 * len(features))
    mates = seams.mates + len(new) * (seams.mates >= first).astype(np.int32)
    found = _mates(
        _Comparer(features, built_sides, seams.die) if seams.weights.any() else None, kinds, seams.weights, new
    )
    mates, ratios, others = (
        np.concatenate([old[:first], more, old[first:]])
        for old, more in zip((mates, seams.ratios, seams.others), found, strict=True)
    )
    return Seams(kinds, mates, ratios, others, seams.die, seams.weights)


def _kinds(features: PieceFeatures, built_sides: BuiltSides) -> np.ndarray:
    return np.append(kinds_of(features.bulges), built_sides.kinds)


def _curves(features: PieceFeatures, built_sides: BuiltSides) -> np.ndarray:
    return np.vstack([features.sides.reshape(-1, SIDE_POINTS), built_sides.curves])


def _mates(
    comparer: _Comparer | None, kinds: np.ndarray, weights: np.ndarray, wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mates, ratios and others of Seams, for the wanted sides."""
    mates = np.zeros((len(wanted), MATES), np.int32)
    ratios, others = np.zeros(mates.shape, np.float32), np.ones(len(wanted), np.float32)
    if comparer is None:
        return mates, ratios, others
    # Colour joins the search at about the weight it has in the ratio.
    blend = np.float32(0.5 * np.clip(weights[3] / weights[1], 0, 1) ** 0.5 / USUAL_STEP)

    def ratios_of(sides: np.ndarray, against: np.ndarray) -> np.ndarray:
        return np.exp(np.minimum(comparer.misses(sides, against) @ weights.astype(np.float32), 9)) + MISJUDGED

    def search(fitting: np.ndarray, theirs: np.ndarray, rows: np.ndarray) -> None:
        sides = wanted[rows]
        near = fitting[_nearest(np.hstack([comparer.traits[sides], blend * comparer.colours[sides]]), theirs, COMPARED)]
        values = np.where(near // 4 == sides[:, None] // 4, 0, ratios_of(sides, near))
        best = np.argsort(-values, 1, kind="stable")[:, :MATES]
        mates[rows, : best.shape[1]] = np.take_along_axis(near, best, 1)
        ratios[rows, : best.shape[1]] = np.take_along_axis(values, best, 1)
        # The unlisted are judged by a sample of those of a like colour.
        sample = np.random.default_rng(sides[0]).choice(fitting, 4 * SAMPLED)
        unlisted = ratios_of(sides, sample[_nearest(comparer.tones[sides], comparer.tones[sample], SAMPLED)])
        others[rows] = np.minimum(unlisted, ratios[rows, -1:] + MISJUDGED).mean(1)

    for kind in (TAB, BLANK):
        fitting = np.flatnonzero(kinds == -kind)
        theirs = np.hstack([comparer.traits[fitting], blend * comparer.facing[fitting]])
        in_batches(partial(search, fitting, theirs), np.flatnonzero(kinds[wanted] == kind), SIDES_AT_ONCE)
    return mates, ratios, others
