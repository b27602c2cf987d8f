"""Questions about the board: what fills this gap, what should I do next, and did I go wrong?"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.hint_steps import CANDIDATES, STEPS, Area, HintStep, area_of
from jeeves_tui.assistant.questions.doubt import WORTH_TRYING, worth_trying
from jeeves_tui.hint import SURE, Hint
from jeeves_tui.session.grid import Cell, Grid, neighbours
from jeeves_tui.session.state import State

# Pieces listed: a trayful, a handful, a few, and at the last step as many as have any chance to speak of.
MOST_FILLERS: dict[HintStep, int] = {"part": 20, "neighbourhood": 10, "candidates": CANDIDATES, "exact": 10}


MOST_SUGGESTIONS = 20  # pieces: some minutes' work, after which the board has changed
LIKELY = 0.5  # chance from which a hint is worth getting up for
FOOTHOLD = 2.0  # times as promising: a region that touches what is built has something to build on


def is_open(state: State, cell: Cell) -> bool:
    return state.grid.holds(cell) and cell not in state.board and cell not in state.marks


def built_cells(state: State) -> set[Cell]:
    return {*state.board, *(cell for cell, mark in state.marks.items() if mark == "built")}


def frontier(state: State) -> set[Cell]:
    """The open cells that touch what is built."""
    return {beside for cell in built_cells(state) for beside in neighbours(cell) if is_open(state, beside)}


def gaps(state: State) -> list[Cell]:
    """The cells worth asking about, in reading order: those that touch what is built, or else every open one."""
    everywhere = product(range(state.grid.rows), range(state.grid.cols))
    return sorted(frontier(state)) or [cell for cell in everywhere if is_open(state, cell)]


def fillers(advice: Advice, cell: Cell, step: HintStep) -> list[tuple[str, Hint]]:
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


def flat_sides(grid: Grid, cell: Cell) -> int:
    return (cell[0] == 0) + (cell[0] == grid.rows - 1) + (cell[1] == 0) + (cell[1] == grid.cols - 1)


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
    return {piece: hint for piece, hints in advice.hints.items() for hint in worth_trying(hints)[:1]}


class Nearness:
    """How handy a cell is to what is built. Before the last step it goes by areas, so that the order tells no more."""

    def __init__(self, state: State, step: HintStep, last: Sequence[Cell]) -> None:
        """`last` are the cells that the latest move filled."""
        self._grid, self._built, self._last = state.grid, built_cells(state), last[-1] if last else None
        self._beside_last = {beside for cell in last for beside in neighbours(cell)}
        self._tiles = None if step == "exact" else areas(state.grid, step)
        self._started = {self._tiles[cell] for cell in self._built} if self._tiles else set()

    def touches(self, cell: Cell) -> bool:
        return self._tiles[cell] in self._started if self._tiles else not self._built.isdisjoint(neighbours(cell))

    def rank(self, cell: Cell) -> tuple[int, ...]:
        """Least is best: beside the last move, in the snuggest gap, along the border. At first, a corner."""
        flats, last = flat_sides(self._grid, cell), self._last
        if self._tiles:
            return not (last and self._tiles[cell] == self._tiles[last]), 0 if self._built else -flats
        steps = abs(cell[0] - last[0]) + abs(cell[1] - last[1]) if last else 0
        held = sum(beside in self._built for beside in neighbours(cell))
        return 0 if cell in self._beside_last else steps, -held - flats, *cell


def suggestions(advice: Advice, step: HintStep, last: Sequence[Cell] = ()) -> list[Suggestion]:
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

    def rank(hint: Hint) -> tuple[object, ...]:
        """Among the sure ones, the nearest to the latest move."""
        handy = nearness.rank((hint.row, hint.col)) if last else ()
        return hint.chance < LIKELY, kind(hint), -min(hint.chance, SURE), handy, -hint.chance

    nearness = Nearness(advice.state, step, last)
    ranked = sorted(first_hints(advice).items(), key=lambda one: rank(one[1]))
    return [Suggestion(piece, hint, reasons[kind(hint)]) for piece, hint in ranked[:MOST_SUGGESTIONS]]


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


def mistakes(advice: Advice) -> tuple[dict[str, Hint | None], list[Cell]]:
    """The placed pieces in doubt, each with any better place, and the cells that no piece fits.

    A misplaced piece's own cell is not among those: it has a piece, and to list it would give the place away.
    """
    suspects = advice.suspects()
    spoken_for = {(better.row, better.col) for better in suspects.values() if better}
    return suspects, [cell for cell in advice.unfilled() if cell not in spoken_for]
