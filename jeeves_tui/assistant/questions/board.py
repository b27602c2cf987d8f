"""Questions about the board: what fills this gap, what should I do next, and did I go wrong?"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.hint_steps import CANDIDATES, STEPS, Area, HintStep, area_of
from jeeves_tui.assistant.layout import Layout
from jeeves_tui.assistant.questions.doubt import WORTH_TRYING, worth_trying
from jeeves_tui.hint import PROBABLE, SURE, Hint, Spot, cell_at
from jeeves_tui.session.grid import Cell, Grid

# Pieces listed: a trayful, a handful, a few, and at the last step as many as have any chance to speak of.
MOST_FILLERS: dict[HintStep, int] = {"part": 20, "neighbourhood": 10, "candidates": CANDIDATES, "exact": 10}


MOST_SUGGESTIONS = 20  # pieces: some minutes' work, after which the board has changed
STARTED = 2.0  # times as promising: a region that touches what is built has something to build on


def fillers(advice: Advice, cell: Spot, step: HintStep) -> list[tuple[str, Hint]]:
    """Pieces for a gap: ranked at the last step, and before it in the photos' order, which says nothing.

    There are none if even the likeliest is not worth trying.
    """
    ranked = advice.fillers(cell, MOST_FILLERS[step])
    if not any(hint.chance >= WORTH_TRYING for _, hint in ranked):
        return []
    return ranked if step == "exact" else sorted(ranked, key=lambda one: advice.state.pieces[one[0]].sightings)


@dataclass(frozen=True)
class Suggestion:
    piece: str
    hint: Hint
    reason: str


@dataclass(frozen=True)
class Promise:
    """A region to work on, and the loose pieces that probably go there."""

    area: Area
    pieces: tuple[str, ...]
    touches: bool


@lru_cache(len(STEPS))
def areas(grid: Grid, step: HintStep) -> Mapping[Cell, Area]:
    """Each cell's area at a step, worked out once an area."""
    found: dict[Cell, Area] = {}
    for cell in product(range(grid.rows), range(grid.cols)):
        if cell not in found:
            area = area_of(grid, cell, step)
            found |= dict.fromkeys(area, area)
    return found


def first_hints(advice: Advice) -> dict[str, Hint]:
    """Of the pieces that have one worth trying."""
    return {piece: hint for piece, hints in advice.spots.items() for hint in worth_trying(hints)[:1]}


class Nearness:
    """How handy a cell is to what is built. Before the last step it goes by areas, so that the order tells no more."""

    def __init__(self, layout: Layout, step: HintStep) -> None:
        self._layout, self._built, self._last = layout, layout.built, layout.last[-1] if layout.last else None
        self._just_filled = set(layout.last)
        self._tiles = None if step == "exact" else areas(layout.state.grid, step)
        self._started = {self._tiles[cell_at(cell)] for cell in self._built} if self._tiles else set()

    def touches(self, cell: Spot) -> bool:
        if self._tiles:
            return self._tiles[cell_at(cell)] in self._started
        return not self._built.isdisjoint(self._layout.touching(cell))

    def rank(self, cell: Spot) -> tuple[float, ...]:
        """Least is best: beside the last move, in the snuggest gap, along the border. At first, a corner."""
        flats, last = self._layout.on_border(cell), self._last
        if self._tiles:
            return not (last and self._tiles[cell_at(cell)] == self._tiles[cell_at(last)]), 0 if self._built else -flats
        steps = abs(cell[0] - last[0]) + abs(cell[1] - last[1]) if last else 0
        held = self._built.intersection(self._layout.touching(cell))
        return 0 if held & self._just_filled else steps, -len(held) - flats, *cell


def suggestions(advice: Advice, step: HintStep, last: Sequence[Spot] = ()) -> list[Suggestion]:
    """The surest pieces that touch what is built; after them, or with nothing built, corners and then edges.

    To say that a piece touches a small patch would give its cell away, so a vaguer step asks only for the same area.
    """
    tiles = areas(advice.state.grid, step)
    started = {tiles[cell] for cell in advice.layout.frontier()}
    near = "touches what is built" if step == "exact" else "goes near what is built"
    reasons = [near, "is a corner", "is an edge", "is among the surest"]

    def kind(hint: Hint) -> int:
        touches = nearness.touches(hint.spot) if step == "exact" else tiles[hint.row, hint.col] in started
        return 0 if touches else 3 - min(advice.layout.on_border(hint.spot), 2)

    def rank(hint: Hint) -> tuple[object, ...]:
        """Among the sure ones, the nearest to the latest move."""
        handy = nearness.rank(hint.spot) if last else ()
        return hint.chance < PROBABLE, kind(hint), -min(hint.chance, SURE), handy, -hint.chance

    nearness = Nearness(advice.layout_for(advice.state, last), step)
    ranked = sorted(first_hints(advice).items(), key=lambda one: rank(one[1]))
    return [Suggestion(piece, hint, reasons[kind(hint)]) for piece, hint in ranked[:MOST_SUGGESTIONS]]


def promising(advice: Advice, step: HintStep) -> Promise | None:
    """The region where most pieces can be expected to go in at the first try."""
    tiles, hints = areas(advice.state.grid, "part" if step == "part" else "neighbourhood"), first_hints(advice)
    started, held = {tiles[cell] for cell in advice.layout.frontier()}, defaultdict(list)
    for piece, hint in hints.items():
        held[tiles[hint.row, hint.col]].append(piece)

    def promise(area: Area) -> float:
        return sum(hints[piece].chance for piece in held[area]) * (STARTED if area in started else 1)

    best = max(held, key=promise, default=None)
    return Promise(best, tuple(held[best]), best in started) if best else None


def mistakes(advice: Advice) -> tuple[dict[str, Hint | None], list[Spot]]:
    """The placed pieces in doubt, each with any better place, and the cells that no piece fits.

    A misplaced piece's own cell is not among those: it has a piece, and to list it would give the place away.
    """
    suspects = advice.suspects()
    spoken_for = {(better.row, better.col) for better in suspects.values() if better}
    return suspects, [cell for cell in advice.unfilled() if cell not in spoken_for]
