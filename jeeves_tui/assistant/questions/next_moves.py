"""What should I do next?"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.hint_steps import Area, HintStep, area_of
from jeeves_tui.assistant.questions.gaps import frontier
from jeeves_tui.hint import Hint
from jeeves_tui.session.grid import Cell, Grid

OFFERED = 20  # pieces: some minutes' work, after which the board has changed
LIKELY = 0.5  # chance from which a hint is worth getting up for
FOOTHOLD = 2.0  # times as promising: a region that touches what is built has something to build on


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


def flat_sides(grid: Grid, cell: Cell) -> int:
    return (cell[0] == 0) + (cell[0] == grid.rows - 1) + (cell[1] == 0) + (cell[1] == grid.cols - 1)


def areas(grid: Grid, step: HintStep) -> dict[Cell, Area]:
    """Each cell's area at a step, worked out once an area."""
    found: dict[Cell, Area] = {}
    for cell in product(range(grid.rows), range(grid.cols)):
        if cell not in found:
            area = area_of(grid, cell, step)
            found |= dict.fromkeys(area, area)
    return found


def first_hints(advice: Advice) -> dict[str, Hint]:
    return {piece: hints[0] for piece, hints in advice.hints.items() if hints}


def suggestions(advice: Advice, step: HintStep) -> list[Suggestion]:
    """The surest pieces that touch what is built; after them, or with nothing built, corners and then edges.

    To say that a piece touches a small patch would give its cell away, so a vaguer step asks only for the same area.
    """
    grid, tiles = advice.state.grid, areas(advice.state.grid, step)
    started = {tiles[cell] for cell in frontier(advice.state)}
    near = "touches what is built" if step == "exact" else "goes near what is built"
    reasons = [near, "is a corner", "is an edge", "is among the surest"]

    def kind(hint: Hint) -> int:
        cell = hint.row, hint.col
        return 0 if tiles[cell] in started else 3 - min(flat_sides(grid, cell), 2)

    ranked = sorted(first_hints(advice).items(), key=lambda one: (one[1].chance < LIKELY, kind(one[1]), -one[1].chance))
    return [Suggestion(piece, hint, reasons[kind(hint)]) for piece, hint in ranked[:OFFERED]]


def promising(advice: Advice, step: HintStep) -> Promise | None:
    """The region where most pieces can be expected to go in at the first try."""
    tiles, hints = areas(advice.state.grid, "part" if step == "part" else "neighbourhood"), first_hints(advice)
    started, held = {tiles[cell] for cell in frontier(advice.state)}, defaultdict(list)
    for piece, hint in hints.items():
        held[tiles[hint.row, hint.col]].append(piece)

    def promise(area: Area) -> float:
        return sum(hints[piece].chance for piece in held[area]) * (FOOTHOLD if area in started else 1)

    best = max(held, key=promise, default=None)
    return Promise(best, tuple(held[best]), best in started) if best else None
