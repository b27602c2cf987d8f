"""From a state to its hints. The slow evidence is kept, so that after a move only the solver runs."""

from itertools import accumulate

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.scales import Scales
from jeeves_tui.errors import InputError
from jeeves_tui.hints import hint
from jeeves_tui.hints.evidence import Evidence
from jeeves_tui.hints.roster import Roster
from jeeves_tui.hints.solution import Solution
from jeeves_tui.hints.solver import HintMaker, answers
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.album import Album
from jeeves_tui.session.grid import Corners, check_corners
from jeeves_tui.session.state import State

TOP = 5  # hints for each piece, unless more or fewer are asked for


class Adviser:
    """Works out hints for the states of one session, in any thread."""

    def __init__(self, album: Album) -> None:
        self._scales = Scales(album)
        self._roster: Roster | None = None
        self._make = HintMaker()

    def advise(self, state: State, top: int, progress: Progress) -> Advice:
        if not state.pieces:
            return Advice(state, {})
        evidence = self._scales.evidence(state, stretch(progress, 0, 0.8))
        table, roster = table_for(state), self._roster
        if roster is None or not roster.suits(evidence, table.pieces):
            self._roster = roster = Roster(evidence, table.pieces)
        solution = Solution(roster, table, stretch(progress, 0.8, 1))
        by_id = dict(zip(state.pieces, answers(solution, top, self._make), strict=True))
        return Advice(
            state,
            hints={piece: answer.hints for piece, answer in by_id.items()},
            notes=tuple(map(str, evidence.notes)),
            regions={piece: answer.region for piece, answer in by_id.items() if answer.region},
            corners=_fitted_corners(evidence),
            solution=solution,
        )


def _fitted_corners(evidence: Evidence) -> Corners | None:
    try:
        return check_corners(evidence.corners.astype(float).round(1).tolist())
    except InputError:  # a fit to pieces of another puzzle can come out any shape
        return None


def table_for(state: State) -> hint.Table:
    """The state in the solver's terms."""
    firsts = [0, *accumulate(photo.pieces for photo in state.photos)]
    pieces = [
        hint.Piece(
            tuple([firsts[photo] + outline for photo, outline in one.sightings]), one.placed, one.turn, one.rejected
        )
        for one in state.pieces.values()
    ]
    sides = {side: 1 if shape == "tab" else -1 for side, shape in state.sides.items()}
    return hint.Table(pieces, frozenset(state.marks), sides)
