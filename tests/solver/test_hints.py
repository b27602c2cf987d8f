import numpy as np
import pytest

from jeeves_tui.solver.grid.problem import Facts
from tests.puzzles import cell_of, loose, painted, solve


@pytest.fixture(scope="module")
def sky():
    """Only the featureless pieces away from the border, so that nothing is settled by the photos."""
    puzzle = painted(rows=7, cols=9, plain_rows=6)
    shot = puzzle.photograph([(row, col) for row in range(2, 5) for col in range(2, 6)])
    return puzzle.evidence(shot), shot[2]


def test_placed_pieces_sharpen_the_hints_around_them(sky):
    evidence, answers = sky
    pieces = loose(len(answers))

    def chance_of_the_second_row():
        hints = solve(evidence, Facts(pieces), 63)
        return sum(hint.chance for n in range(4, 8) for hint in hints[n] if cell_of(hint) == cell_of(answers[n]))

    before = chance_of_the_second_row()
    for number, true in enumerate(answers[:4]):
        pieces[number] = pieces[number]._replace(placed=cell_of(true), turn=true.turn)
    assert chance_of_the_second_row() > 2 * before


def test_a_noted_side_favours_pieces_that_have_it(sky):
    evidence, answers = sky
    closed = frozenset(np.ndindex(7, 9)) - {(3, 3)}
    four_alike = [kinds.tolist() for kinds in evidence.seams.kinds.reshape(-1, 4)]
    wanted = min(four_alike, key=lambda kinds: sum(sorted(kinds) == sorted(other) for other in four_alike))
    hints = solve(evidence, Facts(loose(len(answers)), closed, {((3, 3), side): wanted[side] for side in range(4)}), 1)
    best = max(range(len(hints)), key=lambda number: hints[number][0].chance)
    assert sorted(four_alike[best]) == sorted(wanted)


@pytest.mark.parametrize("seed", range(12))
def test_hints_obey_any_moves(sky, seed):
    evidence, answers = sky
    rng = np.random.default_rng(seed)
    cells = [divmod(int(cell), 9) for cell in rng.permutation(63)]
    pieces, placed = loose(len(answers)), int(rng.integers(len(answers) + 1))
    for number, piece in enumerate(pieces):
        rejected = frozenset(cells[index] for index in rng.choice(63, 3))
        pieces[number] = piece._replace(placed=cells[number]) if number < placed else piece._replace(rejected=rejected)
    table = Facts(pieces, frozenset(cells[placed : placed + int(rng.integers(40))]))
    hints = solve(evidence, table, 5)
    assert hints == solve(evidence, table, 5)
    firsts = [cell_of(own[0]) for own in hints[placed:] if own[0].chance > 0.3]
    assert len(set(firsts)) == len(firsts)
    for piece, own in zip(pieces, hints, strict=True):
        named = {cell_of(hint) for hint in own}
        assert len(named) == len(own) == (0 if piece.placed else 5)
        assert not named & {*cells[:placed], *table.closed, *piece.rejected}
        assert 0 <= sum(hint.chance for hint in own) <= 1.002


def test_no_open_cell_leaves_no_hints(sky):
    evidence, answers = sky
    assert solve(evidence, Facts(loose(len(answers)), frozenset(np.ndindex(7, 9))), 3) == [[]] * len(answers)
