"""How well each side fits each other side: by the cut's outline, by its running on at the corners, and by print.

The likelihood ratio of a fit starts from what cuts and pictures are like in general. Dies differ in how alike their
tabs are, and photos in how well they show it, so the sides that are known to meet refine it for each puzzle.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from jeeves_tui.matching.across import Print
from jeeves_tui.matching.board import Anchors, upright
from jeeves_tui.matching.grid.features import PieceFeatures
from jeeves_tui.matching.grid.sides.built_sides import BuiltSides, read_built_sides
from jeeves_tui.matching.grid.sides.cameras import MOTIONS, motions, refit_cameras
from jeeves_tui.matching.grid.sides.die import Die, learn_die, raggedness
from jeeves_tui.matching.grid.sides.loops import believable_pairs
from jeeves_tui.parallel import Tick, in_batches, unticked
from jeeves_tui.vision.pieces.shape import BLANK, NEXT, SIDE_POINTS, TAB, kinds_of

MATES = 32  # kept for each side
# The nearest in outline and colour are compared in full: so many for each side, or in a small puzzle so many in all.
COMPARED, COMPARED_IN_ALL = 64, 250_000
BY_COLOUR = 0.07  # a trait's noise for each unit of Lab, in that search: the most true mates are then found
# Log odds of being mates are a constant plus these weights of the log miss in outline, of how unusual the outline is,
# of the log miss in colour, of the log kink in the cuts that cross, and of the print's log odds. They are a logistic
# regression over many small puzzles, real and simulated. Known mates adjust all, by about WEIGHTS_DOUBT.
USUAL_WEIGHTS = np.array([3.3, -3.6, 1.4, -0.3, -0.25, 0.9])
WEIGHTS_DOUBT = np.array([3.0, 2.0, 1.0, 1.0, 0.7, 0.3])
BUILT_WEIGHTS = np.array([-3.5, 1.4, -1.0, -0.5, 0])  # the same with a built side, less the constant
USUAL_STEP = 9.0  # in Lab: the miss in colour at which a seam speaks neither way
LEAST_STEP = 3.0  # in Lab: no two photos of one colour agree better
KINK = 0.1  # radians by which a cut may bend where it crosses another
LIKENESSES, LIKENESSES_AMONG = 3, 2500  # sides: the third nearest says how common a cut is, and a sample will do
WELL_TAUGHT = 150  # pairs of sides known to meet; with fewer, more are sought by their outlines alone
PLENTY = 1.5  # such pairs for each piece, of the 2 that there are, from which no more are sought
ENOUGH = 1000  # pairs of sides known to meet; more would only take longer to teach six numbers
FEWEST_FOR_CAMERAS = 20  # pairs of sides known to meet
LEARNT = 0.003  # change in any of those numbers, under which learning stops
SAMPLED = 24  # strangers whose mean ratio stands for all the unlisted sides
SIDES_AT_ONCE = 128
MISJUDGED = 0.03  # share of true mates that do not look it
MISTRACED = 0.03  # share whose outlines alone do not, so that their print must still be heard
BEST_FIT = 13  # log ratio: enough to pick one side out of the largest puzzle


@dataclass(frozen=True)
class SeamModel:
    """What has been learnt of this puzzle's seams."""

    die: Die
    corrections: np.ndarray  # (loose sides, MOTIONS) as from refit_cameras
    # (2, 6) the constant and the weights: between loose sides, and with a built one, whose tracing is coarser. All are
    # 0 where there is no tab and blank to compare.
    weights: np.ndarray


@dataclass(frozen=True)
class Seams:
    """Sides are numbered 4 * piece + side, and the built sides follow."""

    kinds: np.ndarray  # (sides,)
    mates: np.ndarray  # (sides, MATES)
    ratios: np.ndarray  # (sides, MATES) how much likelier the two are as neighbours than as strangers
    others: np.ndarray  # (sides,) the same, on average, for the unlisted sides of the right kind
    model: SeamModel

    def of_pairs(self, pairs: np.ndarray) -> np.ndarray:
        """The ratio of each of (n, 2) sides."""
        listed = (self.ratios[pairs] * (self.mates[pairs] == pairs[:, ::-1, None])).max((1, 2), initial=0)
        unlisted = np.where(self.kinds[pairs].sum(1) == 0, np.sqrt(self.others[pairs].prod(1)), MISJUDGED / 3)
        return np.maximum(listed, unlisted)


def _partners(inner: np.ndarray, photos: np.ndarray) -> np.ndarray:
    """For each side, the one that it meets within a block, or -1."""
    partners, firsts = np.full(inner.size, -1), dict[tuple[int, int], int]()
    for side in np.flatnonzero(inner).tolist():
        if (first := firsts.setdefault((photos[side // 4], inner.flat[side]), side)) != side:
            partners[[first, side]] = side, first
    return partners


class Sides:
    """Every side, loose or built, as the photos show it."""

    def __init__(
        self,
        features: PieceFeatures,
        photos: np.ndarray,
        built: BuiltSides | None = None,
        unplaced: np.ndarray | None = None,
    ) -> None:
        """Print is compared across the sides of the sightings in the mask `unplaced`.

        Where the lid has placed two by their print, it runs on whether they are neighbours or not.
        """
        self.unplaced = np.zeros(len(features), bool) if unplaced is None else unplaced
        built = built or read_built_sides([], (1, 1), 0, 0)
        self.features, self.photos, self.built, self.loose = features, photos, built, 4 * len(features)
        self.kinds = np.append(kinds_of(features.sides.bulges), built.kinds)
        self.partners = np.append(_partners(features.sides.inner, photos), np.full(len(built.kinds), -1))
        firsts = np.flatnonzero(self.partners > np.arange(len(self.partners)))
        self.joined = np.c_[firsts, self.partners[firsts]] // 4  # (n, 2) sightings that are neighbours in a block
        # A side within a block was traced as one curve with its mate, or guessed. It teaches nothing and seeks no mate.
        self.open_kinds = self.kinds * (self.partners < 0)
        self.moves = motions(features)
        self.colours = np.vstack(
            [features.sides.colours.reshape(-1, *features.sides.colours.shape[2:]), built.colours]
        )[:, 1:-1]

    @cached_property
    def print(self) -> Print:
        """Of the loose sides."""
        return Print(np.concatenate(self.features.sides.strips))

    def curves(self, corrections: np.ndarray) -> np.ndarray:
        """Sides past the end of `corrections` have none."""
        curves = np.vstack([self.features.sides.curves.reshape(-1, SIDE_POINTS), self.built.curves])
        curves[: len(corrections)] += (corrections[:, None] @ self.moves[: len(corrections)])[:, 0]
        return curves

    def open_pairs(self, pairs: np.ndarray) -> np.ndarray:
        """Those of (n, 2) sides that lie within no block."""
        return pairs[(self.partners[pairs] < 0).all(1)]


class _Comparer:
    def __init__(self, sides: Sides, model: SeamModel) -> None:
        die, bends = model.die, sides.features.sides.bends
        curves = sides.curves(model.corrections)
        traits = die.traits(curves, sides.kinds)
        # A trait that varies little among cuts is mostly noise, and counts for less.
        useful = np.sqrt(np.clip(1 - 0.5 / die.spreads, 0.05, 1))
        self.traits = traits * useful / np.linalg.norm(useful)
        self.oddness = _oddness(self.traits, sides.open_kinds)
        self.tones, self.ragged = sides.colours.mean(1), raggedness(curves)
        # Two photos are lit differently, so a step along the whole seam counts for less than a broken line.
        seams = (sides.colours - 0.6 * self.tones[:, None]) / sides.colours.shape[1] ** 0.5
        self.colours, self.facing = seams.reshape(len(seams), -1), seams[:, ::-1].reshape(len(seams), -1)
        self.starts, self.ends = (
            np.pad(one.ravel() / KINK, (0, len(sides.built.kinds))) for one in (bends, bends[:, NEXT])
        )
        self.sides, self.loose = sides, sides.loose
        # A back has no print, and a built side's is not seen so finely.
        self.printed, self.unplaced = (
            np.pad(mask.repeat(4), (0, len(sides.built.kinds)))
            for mask in (~sides.features.faces.face_down, sides.unplaced)
        )

    def _by_print(self, sides: np.ndarray, others: np.ndarray) -> np.ndarray:
        mine, logs = sides[:, None], np.zeros(others.shape, np.float32)
        wanted = (self.unplaced[mine] | self.unplaced[others]) & self.printed[mine] & self.printed[others]
        if wanted.any():
            logs[wanted] = self.sides.print.log_odds(sides[wanted.nonzero()[0]], others[wanted])
        return logs

    def misses(self, sides: np.ndarray, others: np.ndarray) -> np.ndarray:
        """(sides, others, 6): the terms that the weights apply to."""
        gaps, steps = self.traits[others] - self.traits[sides, None], self.facing[others] - self.colours[sides, None]
        outline = np.log(np.einsum("sot,sot->so", gaps, gaps) + 0.3)
        colour = np.log((np.einsum("sop,sop->so", steps, steps) + LEAST_STEP**2) / USUAL_STEP**2) / 2
        kinks = (self.starts[sides, None] + self.ends[others]) ** 2 + (
            self.ends[sides, None] + self.starts[others]
        ) ** 2
        trust = 2 / (1 + (self.ragged[sides, None] + self.ragged[others]) / 2)  # a ragged tracing says less either way
        built = np.maximum(sides[:, None], others) >= self.loose
        kinks[built] = trust[built] = 1  # a built side's corners are not seen, and its weights allow for its tracing
        oddness = self.oddness[sides, None] + self.oddness[others]
        across = self._by_print(sides, others)
        return np.dstack([np.ones_like(outline), trust * outline, trust * oddness, colour, np.log1p(kinks), across])


def _oddness(traits: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """The log miss between each side and its near likenesses. Dies repeat, and a common cut proves less by fitting."""
    cut = traits[kinds != 0]
    some = cut[:: -(-len(cut) // LIKENESSES_AMONG)]
    rank, squares = min(LIKENESSES, len(some) - 1), np.square(some).sum(1)

    def misses(sides: np.ndarray) -> np.ndarray:
        return np.partition(squares - 2 * traits[sides] @ some.T, rank, 1)[:, rank] + np.square(traits[sides]).sum(1)

    return np.log(np.maximum(np.concatenate(in_batches(misses, np.arange(len(traits)), SIDES_AT_ONCE)), 0) + 0.3)


def _nearest(points: np.ndarray, among: np.ndarray, count: int) -> np.ndarray:
    apart = -2 * points @ among.T
    apart += np.einsum("ap,ap->a", among, among)
    return np.argpartition(apart, min(count, len(among)) - 1, 1)[:, :count]


def meetings(anchors: Anchors, cols: int) -> np.ndarray:
    """(n, 2) sides that meet between anchors."""
    at = np.full(anchors.cells.max(initial=0) + cols + 1, -1)
    at[anchors.cells] = np.arange(len(anchors))
    sides = upright(4 * anchors.pieces[:, None] + np.arange(4), anchors.turns)
    cells = anchors.cells[np.sort(np.unique(anchors.cells, return_index=True)[1])]
    left, upper = cells[(at[cells + 1] >= 0) & ((cells + 1) % cols > 0)], cells[at[cells + cols] >= 0]
    return np.r_[
        np.c_[sides[at[left], 1], sides[at[left + 1], 3]], np.c_[sides[at[upper], 2], sides[at[upper + cols], 0]]
    ]


def known_meetings(anchors: Anchors, built: BuiltSides) -> np.ndarray:
    """The same, and those between an anchor and a built side."""
    sides, faced = upright(4 * anchors.pieces[:, None] + np.arange(4), anchors.turns), built.sides[:, anchors.cells].T
    return np.vstack([meetings(anchors, built.open.shape[1]), np.c_[sides[faced >= 0], faced[faced >= 0]]])


def _tab_first(pairs: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """(2, n): the tabs, and the blanks that they meet."""
    pairs = np.unique(np.vstack([pairs, pairs[:, ::-1]]), axis=0)
    return pairs[(kinds[pairs] == (TAB, BLANK)).all(1)].T


def _built_weights(comparer: _Comparer, tabs: np.ndarray, blanks: np.ndarray) -> np.ndarray:
    """With the constant under which a side's ratios are 1 on average, as they must be. Its nearest hold nearly all."""
    tabs = tabs[:: -(-len(tabs) // 200)]
    near = blanks[_nearest(comparer.traits[tabs], comparer.traits[blanks], MATES)]
    sums = np.exp(comparer.misses(tabs, near)[..., 1:] @ BUILT_WEIGHTS).sum(1) / len(blanks)
    return np.append(-np.log(np.minimum(sums, np.percentile(sums, 80)).mean()), BUILT_WEIGHTS)


def _learn_weights(comparer: _Comparer, kinds: np.ndarray, pairs: np.ndarray, built: bool) -> np.ndarray:
    """Logistic regression of true neighbours against strangers of a like colour, as only those get mistaken."""
    every_tab, every_blank = np.flatnonzero(kinds == TAB), np.flatnonzero(kinds == BLANK)
    own = every_tab[every_tab >= comparer.loose] if every_tab[-1] >= comparer.loose else every_tab
    usual = _built_weights(comparer, own, every_blank) if built else USUAL_WEIGHTS
    tabs, blanks = pairs[:, (pairs >= comparer.loose).any(0) == built]
    if not len(tabs):
        return usual
    tabs, blanks = (sides[:: -(-len(sides) // ENOUGH)] for sides in (tabs, blanks))
    tones = comparer.tones
    strangers = every_blank[_nearest(tones[blanks], tones[every_blank], min(len(every_blank) // 4 + 2, 80))]
    others = np.c_[blanks, strangers]
    truth = np.broadcast_to(np.arange(others.shape[1]) == 0, others.shape)
    kept = truth | ((others // 4 != blanks[:, None] // 4) & (others // 4 != tabs[:, None] // 4))
    misses, truth, weights = comparer.misses(tabs, others)[kept].T.astype(float, order="C"), truth[kept], usual.copy()
    for _ in range(20):
        by_cut = np.exp(np.clip(weights[:-1] @ misses[:-1], -30, 30))
        odds = (by_cut + MISTRACED) * np.exp(weights[-1] * misses[-1])
        slopes = np.vstack([misses[:-1] * (by_cut / (by_cut + MISTRACED)), misses[-1]])
        share = odds / (odds + MISJUDGED)
        chance = (odds + MISJUDGED) / (odds + MISJUDGED + max(kept.sum() / len(tabs) - 1, 1))
        curvature = (slopes * (chance * (1 - chance) * share)) @ slopes.T + np.diag(WEIGHTS_DOUBT**-2)
        slope = slopes @ ((truth - chance) * share) + (usual - weights) / WEIGHTS_DOUBT**2
        step = np.linalg.solve(curvature, slope)
        weights += step / max(1, np.abs(step).max())
        if np.abs(step).max() < LEARNT:
            break
    return weights


def _learn(sides: Sides, known: np.ndarray, typical: np.ndarray) -> tuple[SeamModel, _Comparer | None]:
    """The noise in outlines is learnt from the `known` pairs, and the ratio of a fit from the `typical` ones."""
    kinds, none = sides.open_kinds, np.zeros((0, MOTIONS), np.float32)
    model = SeamModel(Die.unknown(), none, np.zeros((2, len(WEIGHTS_DOUBT))))
    if TAB not in kinds or BLANK not in kinds:
        return model, None
    pairs = _tab_first(known, kinds)
    model = replace(model, die=learn_die(sides.curves(none), kinds, *pairs))
    if (loose := pairs[:, pairs.max(0, initial=0) < sides.loose]).shape[1] >= FEWEST_FOR_CAMERAS:
        for _ in range(2):  # at first the cameras' errors pass for noise, and so hide themselves
            corrections = refit_cameras(sides.features, sides.photos, sides.moves, kinds, model.die, loose)
            model = replace(model, corrections=corrections, die=learn_die(sides.curves(corrections), kinds, *pairs))
    comparer, pairs = _Comparer(sides, model), _tab_first(typical, kinds)
    weights = [_learn_weights(comparer, kinds, pairs, built) for built in (False, True)]
    return replace(model, weights=np.array(weights)), comparer


def fit_seams(sides: Sides, known: np.ndarray, tick: Tick = unticked) -> Seams:
    """`known` are (n, 2) sides that meet."""

    def fit(pairs: np.ndarray, typical: np.ndarray) -> Seams:
        model, comparer = _learn(sides, pairs, typical)
        return Seams(sides.kinds, *_mates(comparer, sides, model.weights, np.arange(len(sides.kinds)), tick), model)

    known = sides.open_pairs(known)
    seams, found = fit(known, known), 0
    for _ in range(4 * (len(known) < WELL_TAUGHT)):
        closing = sides.open_pairs(believable_pairs(seams.mates, seams.ratios, sides.loose // 4))
        if len(closing) <= 1.1 * found:
            break
        # Loops that close are the best fits of all, and would flatter the ratio of a fit.
        seams, found = fit(np.vstack([known, closing]), known), len(closing)
        if found > PLENTY * sides.loose / 4:
            break
    return seams


def mates_of(sides: Sides, known: np.ndarray, wanted: np.ndarray, tick: Tick) -> tuple[np.ndarray, np.ndarray]:
    """The mates and ratios of only a few sides, and less finely learnt, which is far quicker in a large puzzle."""
    known = sides.open_pairs(known)
    if len(known) < WELL_TAUGHT:
        seams = fit_seams(sides, known, tick)
        return seams.mates[wanted], seams.ratios[wanted]
    some = known[:: max(len(known) // (3 * WELL_TAUGHT), 1)]
    model, comparer = _learn(sides, some, some)
    return _mates(comparer, sides, model.weights, wanted, tick)[:2]


def with_newcomers(seams: Seams, sides: Sides) -> Seams:
    """The seams of all these sides, from those of the first sightings. Only the others' sides are searched for."""
    first = len(seams.kinds) - len(sides.built.kinds)
    new = np.arange(first, sides.loose)
    mates = seams.mates + len(new) * (seams.mates >= first).astype(np.int32)
    comparer = _Comparer(sides, seams.model) if seams.model.weights.any() else None
    found = _mates(comparer, sides, seams.model.weights, new, unticked)
    mates, ratios, others = (
        np.concatenate([old[:first], more, old[first:]])
        for old, more in zip((mates, seams.ratios, seams.others), found, strict=True)
    )
    return Seams(sides.kinds, mates, ratios, others, seams.model)


def _mates(
    comparer: _Comparer | None, every: Sides, weights: np.ndarray, wanted: np.ndarray, tick: Tick
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mates, ratios and others of Seams, for the wanted sides."""
    mates, weights = np.zeros((len(wanted), MATES), np.int32), weights.astype(np.float32)
    ratios, others = np.zeros(mates.shape, np.float32), np.ones(len(wanted), np.float32)
    kinds, inner = every.open_kinds, every.partners[wanted] >= 0
    mates[inner, 0], ratios[inner, 0], others[inner] = every.partners[wanted[inner]], np.exp(BEST_FIT), MISJUDGED**2
    if comparer is None:
        return mates, ratios, others
    compared = max(COMPARED, COMPARED_IN_ALL // len(kinds))

    def ratios_of(sides: np.ndarray, against: np.ndarray) -> np.ndarray:
        misses, built = comparer.misses(sides, against), np.maximum(sides[:, None], against) >= comparer.loose
        logs = misses[..., :-1] @ weights[:, :-1].T
        by_cut = np.exp(np.minimum(np.where(built, logs[..., 1], logs[..., 0]), 2 * BEST_FIT)) + MISTRACED
        return np.minimum(by_cut * np.exp(weights[0, -1] * misses[..., -1]), np.exp(BEST_FIT)) + MISJUDGED

    def search(fitting: np.ndarray, theirs: np.ndarray, rows: np.ndarray) -> None:
        sides = wanted[rows]
        mine = np.hstack([comparer.traits[sides], BY_COLOUR * comparer.colours[sides]])
        near = fitting[_nearest(mine, theirs, compared)]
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
        theirs = np.hstack([comparer.traits[fitting], BY_COLOUR * comparer.facing[fitting]])
        in_batches(partial(search, fitting, theirs), np.flatnonzero(kinds[wanted] == kind), SIDES_AT_ONCE, tick)
    return mates, ratios, others
