import numpy as np
import pytest

from jeeves_tui.solver.grid.groups import groups
from jeeves_tui.solver.grid.mistakes import suspects, unfilled
from jeeves_tui.solver.grid.problem import Facts, PieceEvidence
from jeeves_tui.solver.grid.solution import Solution
from tests.puzzles import cell_of, loose, painted, solved


@pytest.fixture(scope="module")
def whole():
    shot = painted().photograph()
    return painted().evidence(shot), [cell_of(true) for true in shot[2]]


def placing(cells):
    return Facts([piece._replace(placed=cells.get(number)) for number, piece in enumerate(loose(48))])


def test_a_gap_and_a_heat_map_name_the_same_piece(whole):
    evidence, homes = whole
    solution = solved(evidence, placing({0: homes[0]}))
    ranked = solution.fillers(homes[20], 4)
    assert ranked[0][0] == 20
    assert [hint.chance > 0.9 for _, hint in ranked] == [True, False, False, False]
    assert solution.heat(20)[homes[20]] == pytest.approx(ranked[0][1].chance)
    assert solution.fillers(homes[0], 4) == []


def test_only_swapped_pieces_are_suspected(whole):
    evidence, homes = whole
    right = dict(enumerate(homes[:40]))
    assert suspects(solved(evidence, placing(right))) == {}
    found = suspects(solved(evidence, placing(right | {19: homes[28], 28: homes[19]})))
    assert {piece: cell_of(hint) for piece, hint in found.items()} == {19: homes[19], 28: homes[28]}


def test_a_missing_piece_shows_once_the_rest_are_in(whole):
    evidence, homes = whole
    assert unfilled(solved(evidence, Facts(loose(47)))) == [homes[47]]
    assert unfilled(solved(evidence, Facts(loose(30)))) == []


def test_settled_pieces_come_in_handfuls(whole):
    evidence, homes = whole
    found = groups(solved(evidence, Facts(loose(48))))
    assert [len(group) for group in found] == [12] * 4
    assert all(cell_of(hint) == homes[piece] for group in found for piece, hint in group.items())


def test_sky_pieces_are_joined_though_their_place_is_unknown():
    puzzle = painted(rows=9, cols=10, plain_rows=8)
    shot = puzzle.photograph([(row, col) for row in range(2, 7) for col in range(2, 8)])
    found = groups(solved(puzzle.evidence(shot), Facts(loose(30))))
    assert sum(map(len, found)) >= 10
    for group in found:
        laid = np.array([complex(hint.col, hint.row) for hint in group.values()])
        true = np.array([complex(shot[2][piece].col, shot[2][piece].row) for piece in group])
        assert np.abs(laid[:, None] - laid) == pytest.approx(np.abs(true[:, None] - true))


@pytest.fixture(scope="module")
def patchy():
    """With a third of its sky missing, so that some pieces stay in doubt."""
    puzzle = painted(rows=7, cols=9, plain_rows=3)
    shot = puzzle.photograph([cell for cell in np.ndindex(7, 9) if cell[0] > 2 or sum(cell) % 3])
    return puzzle.evidence(shot), [cell_of(true) for true in shot[2]]


@pytest.mark.parametrize("seed", range(3))
def test_a_solution_that_reuses_the_last_is_as_one_made_afresh(patchy, seed):
    (evidence, homes), rng = patchy, np.random.default_rng(seed)
    pieces, closed = loose(len(homes)), frozenset()
    by_piece, last, reused = PieceEvidence(evidence, pieces), None, 0
    for number in rng.permutation(len(pieces))[:40]:
        pieces, roll = list(pieces), rng.random()
        cell = homes[number if rng.random() < 0.7 else rng.integers(len(homes))]
        if roll < 0.3:
            pieces[number] = pieces[number]._replace(rejected=frozenset([cell]))
        elif cell not in {*closed, *(piece.placed for piece in pieces)}:
            closed |= {cell} if roll > 0.9 else set()
            pieces[number] = pieces[number]._replace(placed=None if cell in closed else cell)
        kept, fresh = (Solution(by_piece, Facts(pieces, closed), last=one) for one in (last, None))
        assert all(np.array_equal(kept.heat(piece), fresh.heat(piece)) for piece in range(len(pieces)))
        last, reused = kept, reused + bool(last and kept.doubts is last.doubts)
    assert 0 < reused < 39
