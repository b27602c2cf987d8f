"""Put a state to the grid solver, and its solution into an Advice."""

import numpy as np

from jeeves_tui.assistant import cuts
from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.grids.advice import GridAdvice
from jeeves_tui.assistant.grids.open_grid import grid_notes
from jeeves_tui.errors import InputError
from jeeves_tui.hint import PROBABLE, cell_at
from jeeves_tui.matching.grid.evidence import Evidence
from jeeves_tui.matching.grid.picture.grid_check import SET_ASIDE, UNSETTLED
from jeeves_tui.matching.in_place import chance_of
from jeeves_tui.progress import Progress
from jeeves_tui.session.grid import Corners, Grid, check_corners, name_cell
from jeeves_tui.session.state import State
from jeeves_tui.solver.grid.hints import HintMaker, likely_regions, ranked_hints
from jeeves_tui.solver.grid.joins import joins
from jeeves_tui.solver.grid.mistakes import unfilled
from jeeves_tui.solver.grid.problem import Facts, PieceEvidence, PieceFacts
from jeeves_tui.solver.grid.solution import Solution
from jeeves_tui.solver.grid.study import compute_evidence as compute_evidence

EITHER_WAY_UP = 0.5  # chance that the board lies as the user means it, until they have placed a piece


class GridSolver:
    """Keeps the last solution, most of which usually holds for the next state."""

    def __init__(self) -> None:
        self._last: Solution | None = None
        self._make = HintMaker()

    def advise(
        self, state: State, evidence: Evidence, top: int, progress: Progress, by_outlines: float = -np.inf
    ) -> Advice:
        """`by_outlines` are the log odds of a free cut, as far as the pieces' shapes tell."""
        facts, last = _facts(state, evidence), self._last
        if last and not last.problem.by_piece.suits(evidence, facts.pieces):
            self._last = last = None  # to make room
        by_piece = last.problem.by_piece if last else PieceEvidence(evidence, facts.pieces)
        self._last = solution = Solution(by_piece, facts, progress, last)
        free = cuts.odds_of_free(state, by_outlines, float(evidence.calibration.lined_up)) if state.box else -np.inf
        better = evidence.calibration.better_grid.tolist()
        set_aside = SET_ASIDE in evidence.notes.tolist()
        solution.trust *= chance_of(np.array(-free)) * (EITHER_WAY_UP if set_aside and not state.board else 1)
        ids, hints, clusters = list(state.pieces), ranked_hints(solution, top, self._make), solution.doubts.clusters
        twins = {ids[earlier]: ids[later] for later, earlier in by_piece.twins.items()}
        doubts = [cuts.CONTRADICTED] if free > 0 else map(str, evidence.notes)

        def count_joins() -> int:
            return sum(join.chance >= PROBABLE for own in joins(solution).values() for _, join in own) // 2

        return GridAdvice(
            state,
            hints=dict(zip(ids, hints, strict=True)),
            notes=(*grid_notes(state), *doubts, *_twin_notes(twins, solution)),
            regions={ids[piece]: region for piece, region in likely_regions(solution, hints).items()},
            corners=_corners(evidence.corners),
            twins=twins | {later: earlier for earlier, later in twins.items()},
            set_aside=set_aside,
            numbering=float(evidence.calibration.trust) if UNSETTLED in evidence.notes.tolist() and free < 0 else 1,
            span=clusters.span if clusters else None,
            better_grid=Grid(*better) if better else None,
            better_cut="free" if free > 0 or cuts.fails_to_join(state, by_outlines, count_joins) else None,
            better_corners=_corners(evidence.calibration.better_corners),
            _solution=solution,
        )


def _facts(state: State, evidence: Evidence) -> Facts:
    firsts = np.searchsorted(evidence.photos, np.arange(evidence.photos[-1] + 1)).tolist()
    pieces = [
        PieceFacts(
            tuple(firsts[photo] + n for photo, n in one.sightings),
            one.placed and cell_at(one.placed),
            one.turn,
            frozenset(map(cell_at, one.rejected)),
        )
        for one in state.pieces.values()
    ]
    sides = {side: 1 if shape == "tab" else -1 for side, shape in state.sides.items()}
    numbers = {name: number for number, name in enumerate(state.pieces)}
    joins = {(numbers[one], numbers[other]): fits for (one, other), fits in state.joins.items()}
    return Facts(pieces, frozenset(map(cell_at, state.marks)), sides, joins)


def _twin_notes(twins: dict[str, str], solution: Solution) -> list[str]:
    if not twins:
        return []
    note = f"These look like twins, one piece packed twice: {'; '.join(map(' and '.join, twins.items()))}."
    if 0 < len(empty := unfilled(solution)) <= len(twins):
        return [f"{note} No piece fits {'; '.join(map(name_cell, empty))}."]
    return [note]


def _corners(points: np.ndarray) -> Corners | None:
    try:
        return check_corners(points.tolist()) if points.size else None
    except InputError:  # a fit to pieces of another puzzle can come out any shape
        return None
