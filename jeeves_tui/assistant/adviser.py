"""From a state to its hints. The slow evidence is kept, so that after a move only the solver runs."""

from itertools import accumulate

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.scales import Scales
from jeeves_tui.errors import InputError
from jeeves_tui.hints import hint
from jeeves_tui.hints.evidence import Evidence
from jeeves_tui.hints.roster import Roster
from jeeves_tui.hints.solution import Solution
from jeeves_tui.hints.solver import HintMaker, likely_regions, ranked_hints
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.album import Album
from jeeves_tui.session.grid import Corners, check_corners
from jeeves_tui.session.state import State

TOP = 5  # hints for each piece, unless more or fewer are asked for
MOST_HINTS = 100  # for each piece: with more, the answer for a large puzzle takes gigabytes


def check_top(top: int) -> int:
    if not 1 <= top <= MOST_HINTS:
        raise InputError(f"Ask for 1 to {MOST_HINTS} hints a piece, not {top:,}.")
    return top


class Adviser:
    """Works out hints for the states of one session, in any thread."""

    def __init__(self, album: Album) -> None:
        self._scales = Scales(album)
        self._last: Advice | None = None
        self._make = HintMaker()

    def expect_close_up(self) -> None:
        self._scales.expect_close_up()

    def advise(self, state: State, top: int, progress: Progress) -> Advice:
        if not state.pieces:
            return Advice(state, {})
        evidence = self._scales.evidence(state, stretch(progress, 0, 0.8))
        last = self._last
        table, before = table_for(state, last), last.solution if last else None
        if before and before.puzzle.roster.suits(evidence, table.pieces):
            roster = before.puzzle.roster
        else:
            self._last = last = before = None  # to make room
            roster = Roster(evidence, table.pieces)
        solution = Solution(roster, table, stretch(progress, 0.8, 1), before)
        ids, hints = list(state.pieces), ranked_hints(solution, top, self._make)
        self._last = advice = Advice(
            state,
            hints=dict(zip(ids, hints, strict=True)),
            notes=tuple(map(str, evidence.notes)),
            regions={ids[piece]: region for piece, region in likely_regions(solution, hints).items()},
            corners=_fitted_corners(evidence),
            solution=solution,
        )
        return advice


def _fitted_corners(evidence: Evidence) -> Corners | None:
    try:
        return check_corners(evidence.corners.astype(float).round(1).tolist())
    except InputError:  # a fit to pieces of another puzzle can come out any shape
        return None


def table_for(state: State, last: Advice | None = None) -> hint.Table:
    """The state in the solver's terms. A move leaves most pieces as they were for the `last` advice."""
    firsts = [0, *accumulate(photo.pieces for photo in state.photos)]
    known = {}
    if last and last.solution and last.state.photos == state.photos:
        known = dict(zip(map(id, last.state.pieces.values()), last.solution.puzzle.table.pieces, strict=True))
    pieces = [
        known.get(id(one))
        or hint.Piece(tuple(firsts[photo] + n for photo, n in one.sightings), one.placed, one.turn, one.rejected)
        for one in state.pieces.values()
    ]
    sides = {side: 1 if shape == "tab" else -1 for side, shape in state.sides.items()}
    return hint.Table(pieces, frozenset(state.marks), sides)
